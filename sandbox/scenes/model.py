"""Samples the scenes model without ComfyUI, with the noise and schedule that ComfyUI uses."""

import math
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor

from ...vectors.conditioning import Conditioning
from ...vectors.denoiser import MAX_TEXT_ROWS, Edit, HookPoint, editing, is_text_site, text_site
from ...vectors.plugins.riidl import MARK, summed_offsets
from ..latents import simple_schedule
from .denoiser import Denoiser, condense
from .drawing import LATENT_SHAPE
from .encoder import ScenesEncoder
from .networks import load_trained, new_decoder

STEPS, CFG = 12, 2.0
_SHIFT = math.exp(1.15)  # what ComfyUI gives FLUX.1-dev
_TIMESTEPS = 10_000


class Scenes:
    """The scenes model: its encoder, denoiser and decoder. It is a `Denoiser`."""

    family = "scenes"
    has_text_sites = True
    cfg = CFG

    def __init__(self) -> None:
        self.encoder = ScenesEncoder()
        self.denoiser = load_trained(Denoiser(), "denoiser")
        self.decoder = load_trained(new_decoder(), "decoder")
        self.sites = [site for site in self._hook_points(0) if not is_text_site(site)]

    def _hook_points(self, text_rows: int) -> dict[str, HookPoint]:
        """Says where each block's rows are. A double block takes the text, then the image."""
        points = {}
        for i, block in enumerate(self.denoiser.double_blocks):
            points[f"double.{i}"] = HookPoint(block, 1)
            points[text_site(f"double.{i}")] = HookPoint(block, 0)
        for i, block in enumerate(self.denoiser.single_blocks):
            points[f"single.{i}"] = HookPoint(block, 0, text_rows)
            points[text_site(f"single.{i}")] = HookPoint(block, 0, 0, text_rows)
        return points

    def sigmas(self, steps: int) -> Tensor:
        return simple_schedule(steps, _TIMESTEPS, _SHIFT)

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        return torch.randn(count, *LATENT_SHAPE, generator=generator)

    def add_noise(self, latent: Tensor, noise: Tensor, sigma: Tensor) -> Tensor:
        return latent.lerp(noise, sigma)

    def slope(
        self, latent: Tensor, sigma: Tensor, conditioning: Conditioning, edit: Edit | None = None
    ) -> Tensor:
        """Runs the denoiser once, on a conditioning of one entry. It predicts noise minus latent."""
        ((tokens, options),) = conditioning
        text = tokens.expand(len(latent), -1, -1)
        inputs = latent, sigma.expand(len(latent)), text, options.get("attention_mask")
        if not edit:
            return self.denoiser(*inputs)
        condensed, _ = condense(tokens, MAX_TEXT_ROWS)
        with editing(self._hook_points(text_rows=condensed.shape[1]), edit):
            return self.denoiser(*inputs, rows_apart=MAX_TEXT_ROWS)

    def sample(self, conditioning: Conditioning, seed: int, count: int) -> Tensor:
        """Takes Euler steps, guided away from the empty prompt. RIIDL's offsets act at every step."""
        latent = self.noise(count, torch.Generator().manual_seed(seed))
        _, options = conditioning[0]
        pushes = options.get(MARK, ())
        edit = partial(summed_offsets, pushes) if pushes else None
        for sigma, next_sigma in pairwise(self.sigmas(STEPS)):
            negative = self.slope(latent, sigma, self.encoder.encode(""))
            slope = negative.lerp(self.slope(latent, sigma, conditioning, edit), CFG)
            latent = latent + (next_sigma - sigma) * slope
        return latent

    def decode(self, latent: Tensor) -> Tensor:
        """Returns pictures [n, 3, 128, 256] in 0..1."""
        return self.decoder(latent.contiguous(memory_format=torch.channels_last)).clamp(0, 1)
