"""Chooses the device on which a finder's or reader's network runs, and its precision there."""

from collections.abc import Callable

import torch

Placement = Callable[[torch.nn.Module], torch.device]
"""A function that moves a network to its device and returns that device. It runs before each use."""


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def quickest_dtype(device: torch.device) -> torch.dtype:
    """Returns bfloat16 for a CPU that has instructions for it. Other CPUs emulate it, slowly."""
    if device.type != "cpu" or not hasattr(torch.cpu, "get_capabilities"):  # older torches lack it
        return torch.float32
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def on_best_device(network: torch.nn.Module) -> torch.device:
    """Moves a network to the GPU, if there is one. This is the `Placement` outside ComfyUI."""
    if next(network.parameters()).device.type != best_device().type:
        network.to(best_device())
    return best_device()
