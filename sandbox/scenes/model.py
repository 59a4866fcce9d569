"""Samples the scenes model without ComfyUI, with the noise and schedule that ComfyUI uses."""

import math
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor

from ...vectors.conditioning import Conditioning
from ...vectors.denoiser import Edit, HookPoint, editing
from ...vectors.plugins.riidl import MARK, summed_offsets
from .denoiser import Denoiser, condense
from .drawing import LATENT_SHAPE
from .encoder import ScenesEncoder
from .networks import new_decoder, trained

STEPS, CFG = 12, 2.0
_SHIFT = math.exp(1.15)  # what ComfyUI gives FLUX.1-dev


class Scenes:
    """The encoder, the decoder, and the denoiser as a `Denoiser`."""

    family = "scenes"

    def __init__(self) -> None:
        self.encoder = ScenesEncoder()
        self.denoiser = trained(Denoiser(), "denoiser")
        self.decoder = trained(new_decoder(), "decoder")
        self.sites = list(self._taps(0))

    def _taps(self, text_rows: int) -> dict[str, HookPoint]:
        doubles, singles = self.denoiser.double_blocks, self.denoiser.single_blocks
        return {f"double.{i}": HookPoint(block, 1) for i, block in enumerate(doubles)} | {
            f"single.{i}": HookPoint(block, 0, text_rows) for i, block in enumerate(singles)
        }

    def sigmas(self, steps: int) -> Tensor:
        """ComfyUI's `simple` schedule."""
        time = torch.tensor([1 - step * 10_000 // steps / 10_000 for step in range(steps + 1)])
        return _SHIFT * time / (1 + (_SHIFT - 1) * time)

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        return torch.randn(count, *LATENT_SHAPE, generator=generator)

    def slope(
        self, latent: Tensor, sigma: Tensor, conditioning: Conditioning, edit: Edit | None = None
    ) -> Tensor:
        ((tokens, options),) = conditioning
        taps = self._taps(len(condense(tokens)[1])) if edit else {}
        with editing(taps, edit or (lambda *_: None)):
            text, mask = tokens.expand(len(latent), -1, -1), options.get("attention_mask")
            return self.denoiser(latent, sigma.expand(len(latent)), text, mask)

    def sample(self, conditioning: Conditioning, seed: int, count: int) -> Tensor:
        """Euler steps, guided away from the empty prompt. RIIDL's marks act at every step."""
        latent = self.noise(count, torch.Generator().manual_seed(seed))
        pushes = conditioning[0][1].get(MARK, ())
        edit = partial(summed_offsets, pushes) if pushes else None
        for sigma, following in pairwise(self.sigmas(STEPS)):
            negative = self.slope(latent, sigma, self.encoder.encode(""))
            slope = negative.lerp(self.slope(latent, sigma, conditioning, edit), CFG)
            latent = latent + (following - sigma) * slope
        return latent

    def decode(self, latent: Tensor) -> Tensor:
        """Pictures [n, 3, 128, 256] in 0..1."""
        return self.decoder(latent.contiguous(memory_format=torch.channels_last)).clamp(0, 1)
