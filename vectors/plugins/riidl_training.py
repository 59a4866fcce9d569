"""Trains RIIDL by distillation, which needs no pictures.

The teacher is the denoiser given a prompt that names a group. The student is the same denoiser
given the neutral prompt and the group's offsets, which are all that is learned.

In a DiT the offsets go to a few text rows, each its own. The picture then attends to those as it
would to words, so they overrule what a prompt implies. One offset for all of the picture's rows
can only add to that, by the same amount for every prompt.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ...common.errors import EvenhandError
from ...common.progress import Progress, silent
from ..denoiser import MAX_TEXT_ROWS, Denoiser, is_text_site, states_at, text_site
from ..encoder import Encoder, EncoderId
from ..recipe import Recipe
from .descent import Descent, EncodedPrompts, by_row
from .riidl import Riidl
from .riidl_lessons import NOISE_LEVELS, Lesson, distinct_prompts, noise_level, plan_lessons
from .whitening import DEFAULT_WHITENING, check_share, whiten

_COPIES = 3
"""A fit by squared error falls short on the prompts that resist most. Copies of the learned rows draw
more attention, where a longer offset would only be normalised away."""
_LEARNED_ROWS = MAX_TEXT_ROWS // _COPIES
_TEXT_PACE = 3.0  # how much faster than `learning_rate` a text row's offset moves
_FIRST_SPREAD = 0.1  # of random first weights, without which equal rows of padding would stay equal
_STATES_WEIGHT = 1.0  # of the hidden states' error in the loss, beside that of the output


@dataclass(frozen=True)
class Training:
    """The settings of a training run."""

    steps: int = 900
    batch: int = 2
    learning_rate: float = 0.01
    """As a share of the size of the hidden states, which differs widely between models."""
    blocks: int = 8
    """How many of a DiT's first blocks get offsets."""
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.steps, self.batch, self.blocks) < 1 or not self.learning_rate > 0:
            raise EvenhandError(
                f"Steps, batch, blocks and the learning rate must be above 0: {self}."
            )


def train_riidl(
    denoiser: Denoiser,
    encoder: Encoder,
    recipe: Recipe,
    training: Training,
    whitening: float = DEFAULT_WHITENING,
    progress: Progress = silent,
) -> Riidl:
    """Trains a plug-in. The same settings give the same plug-in."""
    check_share(whitening, "whitening")
    encoder_id = EncoderId.from_tokens(encoder)
    batches = plan_lessons(recipe, training.steps, training.batch, training.seed)
    prompts = distinct_prompts(batches)
    total_work = len(prompts) + training.steps
    _try_one_pass(denoiser, encoder, recipe, training)
    encoded = EncodedPrompts(encoder, prompts, lambda done, _: progress(done, total_work))

    with torch.inference_mode(False), torch.enable_grad():
        trainer = _Trainer(denoiser, recipe, training, encoded, prompts[0])
        for steps_done, lessons in enumerate(batches, 1):
            trainer.step(lessons)
            progress(len(prompts) + steps_done, total_work)
        offsets = {site: offset.detach() for site, offset in trainer.student.offsets().items()}
    whitened = {
        site: whiten(offsets[site], torch.cat(trainer.mean_states[site])) for site in offsets
    }
    return Riidl(
        recipe=recipe,
        encoder=encoder_id,
        denoiser_family=denoiser.family,
        offsets=offsets,
        whitened=whitened,
        whitening=whitening,
        losses=tuple(trainer.descent.losses),
        training=str(training),
        copies=_COPIES,
    )


def _try_one_pass(denoiser: Denoiser, encoder: Encoder, recipe: Recipe, training: Training) -> None:
    """Makes a model that cannot be trained on fail at once, and not after all the encoding."""
    prompt = recipe.prompts()[0]
    encoded = EncodedPrompts(encoder, [prompt], silent)
    with torch.inference_mode(False), torch.enable_grad():
        _Trainer(denoiser, recipe, training, encoded, prompt).check_gradients(prompt)


class _Student:
    """The offsets being learned. An intersection's is the sum of its attributes', plus a remainder."""

    def __init__(
        self, recipe: Recipe, typical_states: Mapping[str, Tensor], generator: torch.Generator
    ) -> None:
        groups = recipe.groups()
        includes = [[set(other) <= set(group) for other in groups] for group in groups]
        self.includes = torch.tensor(includes).float()  # [groups, groups]
        self.scales = {}
        self.weights: dict[str, Tensor] = {}
        for site, states in typical_states.items():
            row_sizes = states[0].square().mean(-1).sqrt()
            if is_text_site(site):
                # The first rows are words. The median leaves out a start token, which can be huge.
                self.scales[site] = _TEXT_PACE * float(row_sizes[:_LEARNED_ROWS].median())
                weight = torch.zeros(len(groups), _LEARNED_ROWS, states.shape[-1])
                if not self.weights:
                    weight[: len(recipe.mix.attributes)].normal_(
                        0, _FIRST_SPREAD, generator=generator
                    )
            else:
                self.scales[site] = float(row_sizes.square().mean().sqrt())
                weight = torch.zeros(len(groups), states.shape[-1])
            self.weights[site] = weight.requires_grad_()

    def offsets(self) -> dict[str, Tensor]:
        """Returns the offsets at each site, as `Riidl` holds them."""
        return {
            site: torch.tensordot(self.includes, weight, 1) * self.scales[site]
            for site, weight in self.weights.items()
        }


class _Trainer:
    """The state of one training run: the student, its optimiser and the batch of latents."""

    def __init__(
        self,
        denoiser: Denoiser,
        recipe: Recipe,
        training: Training,
        encoded: EncodedPrompts,
        any_prompt: str,
    ) -> None:
        self.denoiser = denoiser
        self.encoded = encoded
        blocks = denoiser.sites[: training.blocks]
        self.offset_sites = list(map(text_site, blocks)) if denoiser.has_text_sites else blocks
        self.compared_sites = denoiser.sites[1 : training.blocks + 1]
        """Where the picture's states, one block after each offset, are held against the teacher's."""
        self.sigmas = denoiser.sigmas(NOISE_LEVELS)
        self.generator = torch.Generator().manual_seed(training.seed)
        self.latent = denoiser.noise(training.batch, self.generator)
        self.mean_states: dict[str, list[Tensor]] = defaultdict(list)
        """For each site, the mean states [batch, width] of every pass, which whitening needs."""
        first_pass = self.latent[:1], self.sigmas[:1], encoded.batch([any_prompt])
        typical_states = states_at(self.offset_sites, denoiser, *first_pass)
        self.student = _Student(recipe, typical_states, self.generator)
        self.descent = Descent(
            self.student.weights.values(), training.learning_rate, training.steps
        )

    def step(self, lessons: Sequence[Lesson]) -> None:
        """Updates the offsets once, and moves each latent on to its next noise level."""
        step = len(self.descent.losses)
        levels = torch.tensor([noise_level(step, row) for row in range(len(lessons))])
        noise = self.denoiser.noise(len(lessons), self.generator)
        latent = torch.where(by_row(levels == 0), noise, self.latent)
        sigma = self.sigmas[levels]

        with torch.no_grad():
            described = [lesson.described_prompt for lesson in lessons]
            wanted_slope, wanted_states = self._run(latent, sigma, described, {})
        group_indices = [lesson.group_index for lesson in lessons]
        offsets = {site: every[group_indices] for site, every in self.student.offsets().items()}
        neutral = [lesson.neutral_prompt for lesson in lessons]
        slope, states = self._run(latent, sigma, neutral, offsets)

        loss = (slope - wanted_slope).square().mean()
        for site, wanted in wanted_states.items():
            error = (states[site] - wanted).square().mean() / wanted.square().mean()
            loss = loss + _STATES_WEIGHT * error.cpu() / len(wanted_states)
        self.descent.step(loss)
        self.latent = latent + by_row(self.sigmas[levels + 1] - sigma) * slope.detach()

    def check_gradients(self, prompt: str) -> None:
        """Raises unless the denoiser's output is finite, and a gradient gets back to the offsets.

        A step would not show it: the hidden states' error has a gradient of its own, and attention
        that passes none leaves a text row's at zero.
        """
        offsets = {site: every[:1] for site, every in self.student.offsets().items()}
        slope, _ = self._run(self.latent[:1], self.sigmas[:1], [prompt], offsets)
        if not slope.isfinite().all():
            raise EvenhandError("The model's output is NaN. Load the model in bfloat16 or float32.")
        if slope.requires_grad:
            slope.square().sum().backward()
        gradients = [weight.grad for weight in self.student.weights.values()]
        if not any(gradient is not None and gradient.any() for gradient in gradients):
            raise RuntimeError("no gradient reached the offsets")

    def _run(
        self, latent: Tensor, sigma: Tensor, prompts: Sequence[str], offsets: Mapping[str, Tensor]
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """Returns the denoiser's slope with these offsets, and its states at the compared sites."""
        compared = {}

        def offset_at(site: str, states: Tensor) -> Tensor | None:
            if site in self.compared_sites:
                compared[site] = states.float().clone()  # the block may change them in place
            if site in self.offset_sites:
                self.mean_states[site].append(states.detach().float().mean(1).cpu())
            return offsets.get(site)

        return self.denoiser.slope(latent, sigma, self.encoded.batch(prompts), offset_at), compared
