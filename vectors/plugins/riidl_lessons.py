"""Plans what each row of RIIDL's training batch learns at each step.

Each row is a picture that the student is sampling, one noise level for each training step. So the
student learns to mend its own mistakes. A finished row starts again from noise, with another lesson.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ...common.errors import EvenhandError
from ..recipe import Recipe

NOISE_LEVELS = 12
"""The steps of a whole picture. With the noisier ones alone, the offsets would spoil its finish."""


@dataclass(frozen=True)
class Lesson:
    """What one row of the batch is learning."""

    group_index: int
    neutral_prompt: str
    described_prompt: str
    """The same prompt, with the group's attributes written in."""


def plan_lessons(recipe: Recipe, steps: int, batch: int, seed: int) -> list[list[Lesson]]:
    """Returns each step's batch. Every group has its turn before any group has another."""
    groups = recipe.groups()
    if steps * batch < NOISE_LEVELS * len(groups):
        raise EvenhandError(
            f"{len(groups)} attributes and intersections need steps x batch of at least "
            f"{NOISE_LEVELS * len(groups)}, or some are never trained. Raise one, or turn "
            "intersections off."
        )
    random = Random(seed)
    neutral_prompts = recipe.prompts()
    waiting_groups: list[int] = []

    def next_lesson() -> Lesson:
        if not waiting_groups:
            waiting_groups.extend(random.sample(range(len(groups)), len(groups)))
        group_index = waiting_groups.pop()
        choice = random.randrange(len(neutral_prompts))
        described = recipe.prompts(groups[group_index])[choice]
        return Lesson(group_index, neutral_prompts[choice], described)

    lessons = [next_lesson() for _ in range(batch)]
    batches = []
    for step in range(steps):
        for row in range(batch):
            taken = _steps_taken(step, row)
            if taken > 0 and taken % NOISE_LEVELS == 0:  # the row has finished a picture
                lessons[row] = next_lesson()
        batches.append(list(lessons))
    return batches


def noise_level(step: int, row: int) -> int:
    """Returns the index of the noise level that a row is at. 0 is pure noise."""
    return _steps_taken(step, row) % NOISE_LEVELS


def _steps_taken(step: int, row: int) -> int:
    """Counts the sampling steps that a row has behind it at this training step.

    Each row waits at pure noise one step longer than the row before it, so that a batch comes to
    hold every noise level.
    """
    return max(0, step - row % NOISE_LEVELS)


def distinct_prompts(batches: Sequence[Sequence[Lesson]]) -> list[str]:
    prompts: list[str] = []
    for lessons in batches:
        for lesson in lessons:
            prompts += [lesson.neutral_prompt, lesson.described_prompt]
    return list(dict.fromkeys(prompts))
