"""Samples the portraits model without ComfyUI, with the noise and schedule that ComfyUI uses."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...vectors.conditioning import POOLED, Conditioning
from ...vectors.denoiser import Edit, HookPoint, editing, text_site
from ...vectors.plugins.riidl import MARK, Window, summed_offsets
from ..latents import simple_schedule, time_to_sigma
from .encoder import SandboxEncoder
from .networks import LATENT_SHAPE, SHIFT, new_decoder, new_denoiser, trained_weights
from .speedups import fast_joint_block, freeze

STEPS = 12
_TIMESTEPS = 1000
_DECODED_AT_ONCE = 8  # larger batches fall out of the cache


def seeded_noise(seed: int, count: int) -> Tensor:
    """Returns the noise [count, 16, 8, 8] that ComfyUI draws for this seed."""
    return torch.randn(count, *LATENT_SHAPE, generator=torch.Generator().manual_seed(seed))


class Sandbox:
    """The portraits model: its encoder, denoiser and decoder. It is a `Denoiser`."""

    family = "sandbox"
    has_text_sites = True
    cfg = 1.0

    def __init__(self) -> None:
        self.encoder = SandboxEncoder()
        self.denoiser, self.decoder = new_denoiser(), new_decoder()
        for name, network in (("denoiser", self.denoiser), ("decoder", self.decoder)):
            network.load_state_dict(trained_weights(name))
            freeze(network)
        blocks: Any = self.denoiser.transformer_blocks
        for block in blocks:
            block.forward = partial(fast_joint_block, block)
        # A prompt is embedded once for all its steps, so the network is handed the result.
        self._embed_text = lru_cache(16)(partial(_embed_text, self.denoiser.context_embedder))
        self.denoiser.context_embedder = torch.nn.Identity()
        self.sites = [f"joint.{i}" for i in range(len(blocks))]
        self.hook_points = {}
        for site, block in zip(self.sites, blocks, strict=True):
            self.hook_points[site] = HookPoint(block, "hidden_states")
            self.hook_points[text_site(site)] = HookPoint(block, "encoder_hidden_states")

    def sigmas(self, steps: int) -> Tensor:
        return simple_schedule(steps, _TIMESTEPS, SHIFT)

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        return torch.randn(count, *LATENT_SHAPE, generator=generator)

    def add_noise(self, latent: Tensor, noise: Tensor, sigma: Tensor) -> Tensor:
        return latent.lerp(noise, sigma)

    def slope(
        self, latent: Tensor, sigma: Tensor, conditioning: Conditioning, edit: Edit | None = None
    ) -> Tensor:
        """Runs the denoiser once, on a conditioning of one entry. It predicts noise minus latent."""
        ((tokens, options),) = conditioning
        text, copies = self._embed_text(tokens)
        with editing(self.hook_points if edit else {}, edit or (lambda *_: None)):
            return self.denoiser(
                hidden_states=latent,
                encoder_hidden_states=text,
                pooled_projections=options[POOLED],
                timestep=_TIMESTEPS * sigma.reshape(-1),
                joint_attention_kwargs={"copies": copies},
            ).sample

    def predict(self, latent: Tensor, sigma: Tensor, conditioning: Conditioning) -> Tensor:
        """Averages the entries' slopes by strength, as ComfyUI does, each with its RIIDL offsets."""
        total, weight = torch.zeros_like(latent), 0.0
        for tokens, options in conditioning:
            pushes = [push for push in options.get(MARK, ()) if _is_in_window(push.window, sigma)]
            edit = partial(summed_offsets, pushes) if pushes else None
            strength = options.get("strength", 1)
            total += strength * self.slope(latent, sigma, [[tokens, options]], edit)
            weight += strength
        return total / weight

    def sample(self, conditioning: Conditioning, noise: Tensor) -> Tensor:
        return self.integrate(
            lambda latent, sigma: self.predict(latent, sigma, conditioning), noise
        )

    def integrate(self, slope: Callable[[Tensor, Tensor], Tensor], noise: Tensor) -> Tensor:
        """Takes Euler steps from noise to a finished latent. `slope` gets the latent and its sigma."""
        latent = noise
        for sigma, next_sigma in pairwise(self.sigmas(STEPS)):
            latent = latent + (next_sigma - sigma) * slope(latent, sigma)
        return latent

    def decode(self, latent: Tensor) -> np.ndarray:
        """Returns pictures [n, 64, 64, 3] as bytes."""
        batches = latent.contiguous(memory_format=torch.channels_last).split(_DECODED_AT_ONCE)
        pictures = torch.cat([self.decoder(batch) for batch in batches])  # in -1..1
        return ((pictures + 1) * 127.5).clamp(0, 255).byte().permute(0, 2, 3, 1).numpy()


def _embed_text(embedder: Any, tokens: Tensor) -> tuple[Tensor, int]:
    """Returns the embedded rows, and how many tokens each row stands for."""
    if tokens.any():
        return embedder(tokens), 1
    return embedder(tokens[:1, :1]), tokens.shape[1]  # muted tokens are equal, so one does for all


def _is_in_window(window: Window, sigma: Tensor) -> bool:
    first, last = time_to_sigma(1 - torch.tensor([window.start, window.end]), SHIFT)
    return bool(last <= sigma <= first)
