"""Where a reader's network runs."""

from collections.abc import Callable

import torch

Placement = Callable[[torch.nn.Module], torch.device]
"""Called before each use. It puts the network where it should run, and says where that is."""


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def on_best_device(network: torch.nn.Module) -> torch.device:
    """The `Placement` for use outside ComfyUI."""
    if next(network.parameters()).device.type != best_device().type:
        network.to(best_device())
    return best_device()
