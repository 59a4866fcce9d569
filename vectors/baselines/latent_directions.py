"""The self-discovered latent directions of Li et al. (CVPR 2024), learned from generated pictures.

The model draws pictures from prompts that name an attribute. It must then denoise those from the
neutral prompts, with only a vector in its middle to make up for the missing word.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import torch
from torch import Tensor

from ...common.progress import Progress, in_chunks, silent
from ..denoiser import Denoiser, Edit, states_at
from ..encoder import Encoder, EncoderId
from ..plugins.descent import Descent, EncodedPrompts, by_row
from ..plugins.riidl import Riidl
from ..recipe import Recipe

_SAMPLING_STEPS = 12
_TRAINING_NOISE_LEVELS = 100
_NEGATIVE = ""


@dataclass(frozen=True)
class Discovery:
    """The settings of a run."""

    pictures: int = 32
    """For each attribute. The authors make 1,000."""
    steps: int = 600
    batch: int = 4
    learning_rate: float = 0.03
    """As a share of the size of the hidden states."""
    seed: int = 0


@dataclass(frozen=True)
class _Example:
    group_index: int
    neutral_prompt: str
    described_prompt: str


def discover_directions(
    denoiser: Denoiser,
    encoder: Encoder,
    recipe: Recipe,
    discovery: Discovery,
    progress: Progress = silent,
) -> Riidl:
    """Returns a vector for each group, as a plug-in with a single site and no whitening."""
    examples = list(_plan_examples(recipe, discovery))
    prompts = [_NEGATIVE]
    for example in examples:
        prompts += [example.neutral_prompt, example.described_prompt]
    encoded = EncodedPrompts(encoder, list(dict.fromkeys(prompts)), progress)
    encoder_id = EncoderId.from_tokens(encoder)
    generator = torch.Generator().manual_seed(discovery.seed)
    site = denoiser.sites[len(denoiser.sites) // 2]
    sigmas = denoiser.sigmas(_TRAINING_NOISE_LEVELS)[:-1]

    with torch.inference_mode(False), torch.enable_grad():
        batches = in_chunks(examples, discovery.batch, progress)
        pictures = torch.cat(
            [_draw(denoiser, encoded, list(batch), generator) for batch in batches]
        )
        first_pass = denoiser.noise(1, generator), sigmas[:1], encoded.batch([_NEGATIVE])
        typical = states_at([site], denoiser, *first_pass)[site]
        scale = float(typical.square().mean().sqrt())
        weights = torch.zeros(len(recipe.groups()), typical.shape[-1], requires_grad=True)
        descent = Descent([weights], discovery.learning_rate, discovery.steps)
        for steps_done in range(1, discovery.steps + 1):
            rows = torch.randint(len(examples), (discovery.batch,), generator=generator)
            sigma = sigmas[torch.randint(len(sigmas), (discovery.batch,), generator=generator)]
            noise = torch.randn(pictures[rows].shape, generator=generator)
            noisy = denoiser.add_noise(pictures[rows], noise, by_row(sigma))
            chosen = [examples[row] for row in rows]
            offsets = scale * weights[[example.group_index for example in chosen]]
            neutral = encoded.batch([example.neutral_prompt for example in chosen])
            slope = denoiser.slope(noisy, sigma, neutral, _adding(offsets, site))
            descent.step((slope - (noisy - pictures[rows]) / by_row(sigma)).square().mean())
            progress(steps_done, discovery.steps)
        directions = {site: scale * weights.detach()}
    return Riidl(
        recipe=recipe,
        encoder=encoder_id,
        denoiser_family=denoiser.family,
        offsets=directions,
        whitened=directions,
        whitening=0.0,
        losses=tuple(descent.losses),
        training=str(discovery),
    )


def _adding(offsets: Tensor, site: str) -> Edit:
    return lambda reached, _: offsets if reached == site else None


def _plan_examples(recipe: Recipe, discovery: Discovery) -> Iterator[_Example]:
    random = Random(discovery.seed)
    for group_index, group in enumerate(recipe.groups()):
        pairs = list(zip(recipe.prompts(), recipe.prompts(group), strict=True))
        for neutral, described in random.choices(pairs, k=discovery.pictures):
            yield _Example(group_index, neutral, described)


@torch.no_grad()
def _draw(
    denoiser: Denoiser,
    encoded: EncodedPrompts,
    examples: list[_Example],
    generator: torch.Generator,
) -> Tensor:
    """Returns the finished latents of the prompts that name the attributes, after Euler steps."""
    positive = encoded.batch([example.described_prompt for example in examples])
    negative = encoded.batch([_NEGATIVE])
    latent = denoiser.noise(len(examples), generator)
    for sigma, next_sigma in pairwise(denoiser.sigmas(_SAMPLING_STEPS)):
        each_sigma = sigma.expand(len(latent))
        slope = denoiser.slope(latent, each_sigma, positive)
        if denoiser.cfg != 1:
            slope = denoiser.slope(latent, each_sigma, negative).lerp(slope, denoiser.cfg)
        latent = latent + (next_sigma - sigma) * slope
    return latent
