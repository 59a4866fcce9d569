"""The scenes model as an `Inpainter`. It obeys a conditioning's options as ComfyUI's sampler does."""

from functools import partial
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn import functional

from ...recasting.editing import DENOISE, Edit, count_passes, gain_of, held_steps, hold_to_source
from ...recasting.inpainter import GUESS_NOISE
from ...recasting.schedule import last_steps, noise_share
from ...sets.sampler import Latent, Watch
from ...vectors.conditioning import Conditioning
from ...vectors.rows import for_one_image
from ..latents import fold_pixels
from .drawing import HEIGHT, LATENT_SHAPE, WIDTH
from .model import CFG, STEPS, Scenes

_FINE_STEPS = 1000


class ScenesSampler:
    """Samples, edits and decodes. `denoise` applies to edits only."""

    multiple = 16
    side = 181  # a square with the area of 256 x 128

    def __init__(self, scenes: Scenes, cfg: float = CFG, denoise: float = DENOISE) -> None:
        self.scenes = scenes
        self.cfg = cfg
        self.denoise = denoise
        self.passes = 0
        """The denoiser's forward passes so far, counted for each picture."""

    def empty(self, index: int = 0) -> Latent:
        """Returns an empty latent that gets the noise of that picture of a batch."""
        return {"samples": torch.zeros(1, *LATENT_SHAPE), "batch_index": [index]}

    def encode(self, pixels: Tensor) -> Tensor:
        small = functional.adaptive_avg_pool2d(pixels.permute(0, 3, 1, 2), (HEIGHT, WIDTH))
        return fold_pixels(small)

    def decode(self, samples: Tensor) -> Tensor:
        return self.scenes.decode(samples).permute(0, 2, 3, 1)

    def token_grid(self, samples: Tensor) -> tuple[int, int]:
        return samples.shape[2] // 2, samples.shape[3] // 2

    def sample(
        self,
        positive: Conditioning,
        latent: Latent,
        seed: int,
        watch: Watch,
        only: int | None = None,
    ) -> Tensor:
        source = latent["samples"]
        mask = latent.get("noise_mask", torch.ones(()))
        noise_rows = list(latent.get("batch_index", range(len(source))))
        if only is not None:
            source = source[only, None]
            positive = for_one_image(positive, only)
            noise_rows = [0]
        noise = self._noise(seed, max(noise_rows) + 1)[noise_rows]
        sigmas = self.scenes.sigmas(STEPS)
        return self._euler(positive, noise, source, mask, noise, sigmas, watch)

    def count_passes(self, edit: Edit) -> int:
        return count_passes(edit, STEPS, negative_entries=int(self.cfg != 1))

    def edit(self, edit: Edit, seed: int, watch: Watch) -> Tensor:
        fine = self.scenes.sigmas(_FINE_STEPS)  # a flow model's sigma is its share of noise
        sigmas = last_steps(fine, fine, noise_share(self.denoise), STEPS)
        source = edit.samples
        noise = self._noise(seed, 1)

        def noised(sigma: Tensor) -> Tensor:
            return source.lerp(noise, sigma)

        def estimate(prompt: str, state: Tensor, sigma: Tensor) -> Tensor:
            return state - sigma * self._slope(state, sigma, getattr(edit, prompt))

        def after_step(step: int, finished: Tensor, _: Tensor) -> None:
            watch(step + 1, STEPS, partial(self.decode, finished))

        gain = gain_of(edit.push, self.cfg)
        state = hold_to_source(source, edit.mask, sigmas, gain, noised, estimate, after_step)
        sigmas_left = sigmas[held_steps(STEPS) :]
        return self._euler(edit.roles, state, source, edit.mask, noise, sigmas_left, watch)

    def _euler(
        self,
        positive: Conditioning,
        state: Tensor,
        source: Tensor,
        mask: Tensor,
        noise: Tensor,
        sigmas: Tensor,
        watch: Watch,
    ) -> Tensor:
        """Takes the steps that are left in `sigmas`. Outside the mask, the source is kept."""
        steps_done = STEPS - (len(sigmas) - 1)
        for step, (sigma, next_sigma) in enumerate(pairwise(sigmas), steps_done + 1):
            state = source.lerp(noise, sigma).lerp(state, mask)
            slope = self._slope(state, sigma, positive)
            if self.cfg != 1:
                negative = self._slope(state, sigma, self.scenes.encoder.encode(""))
                slope = negative.lerp(slope, self.cfg)
            finished = source.lerp(state - sigma * slope, mask)
            watch(step, STEPS, partial(self.decode, finished))
            state = finished.lerp(state, next_sigma / sigma)
        return state

    def guess(self, positive: Conditioning, samples: Tensor, seed: int) -> Tensor:
        sigma = torch.tensor(GUESS_NOISE)
        state = samples.lerp(self._noise(seed, 1), sigma)
        return state - sigma * self._slope(state, sigma, positive)

    def _noise(self, seed: int, count: int) -> Tensor:
        return self.scenes.noise(count, torch.Generator().manual_seed(seed))

    def _slope(self, state: Tensor, sigma: Tensor, conditioning: Conditioning) -> Tensor:
        """Averages the entries' slopes, each weighted by its mask and its strength."""
        total, weights = torch.zeros_like(state), torch.zeros_like(state)
        for tokens, options in conditioning:
            mask = options.get("mask", torch.ones(1, 1, 1))[None]
            weight = functional.interpolate(mask, state.shape[2:], mode="bilinear")
            weight = weight * options.get("strength", 1.0)
            total += weight * self.scenes.slope(state, sigma, [[tokens, options]])
            weights += weight
            self.passes += len(state)
        return total / weights
