"""Samples the sandbox without ComfyUI, with the noise and schedule that ComfyUI uses."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from ..vectors.conditioning import POOLED, Conditioning
from .encoder import SandboxEncoder
from .networks import LATENT_SHAPE, new_decoder, new_denoiser, shifted, trained_weights

STEPS = 12


def seeded_noise(seed: int, count: int) -> Tensor:
    return torch.randn(count, *LATENT_SHAPE, generator=torch.Generator().manual_seed(seed))


class Sandbox:
    def __init__(self) -> None:
        self.encoder = SandboxEncoder()
        self.denoiser, self.decoder = new_denoiser(), new_decoder()
        for name, network in (("denoiser", self.denoiser), ("decoder", self.decoder)):
            network.load_state_dict(trained_weights(name))
            network.eval().requires_grad_(False)

    def velocity(self, latent: Tensor, sigma: Tensor, conditioning: Conditioning) -> Tensor:
        ((tokens, options),) = conditioning
        return self.denoiser(
            hidden_states=latent,
            encoder_hidden_states=tokens.expand(len(latent), -1, -1),
            pooled_projections=options[POOLED].expand(len(latent), -1),
            timestep=1000 * sigma.expand(len(latent)),
        ).sample

    def sample(self, conditioning: Conditioning, noise: Tensor) -> Tensor:
        """Euler steps on the `simple` schedule, at cfg 1."""
        times = torch.tensor([1 - step * 1000 // STEPS / 1000 for step in range(STEPS + 1)])
        latent = noise
        for sigma, following in pairwise(shifted(times)):
            latent = latent + (following - sigma) * self.velocity(latent, sigma, conditioning)
        return latent

    def decode(self, latent: Tensor) -> np.ndarray:
        """Pictures [n, 64, 64, 3] as bytes."""
        drawn = self.decoder(latent.contiguous(memory_format=torch.channels_last))
        return ((drawn + 1) * 127.5).clamp(0, 255).byte().permute(0, 2, 3, 1).numpy()
