"""The sandbox's denoiser and decoder, and its fixed latent."""

from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from .clip import WIDTH

WEIGHTS = Path(__file__).parent / "weights"
LATENT_SHAPE = (16, 8, 8)
LATENT_GAIN = 3.0
DECODER_WIDTH = 24
SHIFT = 3.0
"""The timestep shift that ComfyUI gives SD3 by default."""


def to_latent(pictures: Tensor) -> Tensor:
    """[n, 3, 64, 64] in 0..1, shrunk to 16 px and unshuffled into 12 of the 16 channels."""
    small = functional.avg_pool2d(pictures, 4)
    used = functional.pixel_unshuffle((small - 0.5) * LATENT_GAIN, 2)
    return functional.pad(used, (0, 0, 0, 0, 0, 4))


def shifted(time: Tensor) -> Tensor:
    return SHIFT * time / (1 + (SHIFT - 1) * time)


def new_denoiser() -> nn.Module:
    """The SD3.5 architecture with two layers of width 128."""
    from diffusers import SD3Transformer2DModel

    return SD3Transformer2DModel(
        sample_size=8,
        num_layers=2,
        num_attention_heads=2,
        attention_head_dim=64,
        joint_attention_dim=WIDTH,
        caption_projection_dim=128,
        pooled_projection_dim=WIDTH,
        pos_embed_max_size=16,
        qk_norm="rms_norm",
    )


def new_decoder() -> nn.Module:
    """TAESD's decoder, narrowed. It maps a latent to a picture in -1..1."""
    from diffusers.models.autoencoders.vae import DecoderTiny

    return DecoderTiny(16, 3, (3, 3, 3, 1), (DECODER_WIDTH,) * 4, 2, "relu", "nearest")


def trained_weights(part: str) -> dict[str, Tensor]:
    stored = load_file(WEIGHTS / f"{part}.safetensors")
    return {name: weight.to(torch.float32) for name, weight in stored.items()}


def freeze(network: nn.Module) -> nn.Module:
    """For inference. Linear layers go through oneDNN, which is twice as fast as MKL on AMD."""
    for layer in network.eval().requires_grad_(False).modules():
        if isinstance(layer, nn.Linear) and torch.backends.mkldnn.is_available():
            layer.forward = partial(_linear, layer, layer.weight.to_mkldnn())  # type: ignore[method-assign]
    return network


def _linear(layer: nn.Linear, packed: Tensor, states: Tensor) -> Tensor:
    if states.requires_grad or torch.is_autocast_enabled("cpu"):
        return functional.linear(states, layer.weight, layer.bias)
    bias = None if layer.bias is None else layer.bias.to_mkldnn()
    return functional.linear(states.contiguous().to_mkldnn(), packed, bias).to_dense()
