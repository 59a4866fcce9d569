"""The first steps of a recast, which change the picture only by the difference that the roles make.

Plain inpainting forgets the pose under its noise. So, as in FlowEdit (Kulikov et al., 2024), the
model also sees the unchanged picture under the same noise, and what it gets wrong there is put right
in the edit too. With no role, the picture comes back as it was.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from torch import Tensor

from ..eval.people.boxes import Box
from ..vectors.conditioning import Conditioning

DENOISE = 0.65
PUSH = 2.0
_HELD_SHARE = 2 / 3
_MOST_CFG_IN_GAIN = 4.0

PromptName = Literal["roles", "neutral"]
"""Names one of an `Edit`'s two conditionings."""


@dataclass(frozen=True)
class Edit:
    """What an `Inpainter` is asked to do with one view of a picture."""

    roles: Conditioning
    """The prompt with the people's roles."""
    neutral: Conditioning
    """The same prompt with no role in particular."""
    samples: Tensor
    """The encoded view, as it is before the edit."""
    mask: Tensor
    """[1, 1, height, width] of the samples: 1 where they may change."""
    push: float
    """Multiplies the roles' difference from the neutral prompt, on top of cfg."""
    window: Box
    """Where the view lies, as fractions of the picture. A ControlNet's picture is cropped to it."""
    picture_size: tuple[int, int]
    """The whole picture's width and height."""


def gain_of(push: float, cfg: float) -> float:
    """Returns what multiplies the roles' difference. A high cfg counts only in part, as it would burn."""
    return push * min(cfg, _MOST_CFG_IN_GAIN)


def count_passes(edit: Edit, steps: int, negative_entries: int) -> int:
    """Counts the model's passes for an edit, with a sampler that takes one pass for a step."""
    held = held_steps(steps)
    in_held_steps = held * len(edit.roles) + (2 * held - 1) * len(edit.neutral)
    return in_held_steps + (steps - held) * (len(edit.roles) + negative_entries)


def held_steps(steps: int) -> int:
    """Counts the steps that `hold_to_source` takes. The rest are ordinary, and mend the seams."""
    return round(_HELD_SHARE * steps)


def hold_to_source(
    source: Tensor,
    mask: Tensor,
    sigmas: Tensor,
    gain: float,
    noised: Callable[[Tensor], Tensor],
    estimate: Callable[[PromptName, Tensor, Tensor], Tensor],
    after_step: Callable[[int, Tensor, Tensor], None],
) -> Tensor:
    """Takes the first `held_steps` Euler steps of an edit, and returns the noisy state after them.

    `noised(sigma)` returns the source under that much of one fixed noise.
    `estimate(prompt, state, sigma)` returns the model's estimate of the finished samples.
    `after_step(step, finished, state)` is called after each step, counted from 0.
    `gain` multiplies the difference between the estimates with and without the roles.
    """
    state = noised(sigmas[0])
    held = held_steps(len(sigmas) - 1)
    for step, (sigma, next_sigma) in enumerate(pairwise(sigmas[: held + 1])):
        unchanged = noised(sigma)
        state = unchanged.lerp(state, mask)
        of_source = estimate("neutral", unchanged, sigma)
        # At the first step the state is still the noised source, which saves a pass.
        without_roles = of_source if step == 0 else estimate("neutral", state, sigma)
        with_roles = without_roles.lerp(estimate("roles", state, sigma), gain)
        finished = source + mask * (with_roles - of_source)
        after_step(step, finished, state)
        state = finished.lerp(state, next_sigma / sigma)
    return state
