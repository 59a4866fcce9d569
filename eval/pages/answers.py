"""Answers "which is more biased?" and "did the change help?" in words, from a folder's grid."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..figures.contrasts import Contrast
from ..figures.grid import Grid
from .words import listed, percent, spaced, whole_points

_CANNOT_TELL = "These pictures cannot tell."
_GAP_WORTH_LABELLING = 0.05
_MAX_SETTINGS = 3

_ByAxis = Sequence[tuple[str, Contrast]]


@dataclass(frozen=True)
class Answer:
    """A question, its answer in a few words, and a sentence about each axis."""

    question: str
    verdict: str
    reasons: list[str]

    def sentences(self) -> list[str]:
        return [f"{self.question} {self.verdict}", *self.reasons]


def answers_from(grid: Grid) -> list[Answer]:
    answers = []
    baseline = grid.levels.baseline
    if models := [(spaced(axis.axis), axis.models) for axis in grid.axes if axis.models]:
        question = f"Which is more biased at {baseline}?" if baseline else "Which is more biased?"
        answers.append(_which_is_further(question, models))
    settings = [(spaced(axis.axis), each) for axis in grid.axes for each in axis.settings]
    if settings and not baseline:
        answers.append(_which_is_further("Which setting is more biased?", settings))
    elif settings:
        for name in list(dict.fromkeys(each.second for _, each in settings))[:_MAX_SETTINGS]:
            answers.append(_did_it_help([pair for pair in settings if pair[1].second == name]))
    return answers


def _which_is_further(question: str, contrasts: _ByAxis) -> Answer:
    axes_by_name: dict[str, list[str]] = {}
    for axis, contrast in contrasts:
        if contrast.is_clear:
            axes_by_name.setdefault(contrast.first, []).append(axis)
    verdicts = [f"{name}, on {listed(axes)}" for name, axes in axes_by_name.items()]
    reasons = []
    for axis, each in contrasts:
        figures = (
            f"{each.first} is {whole_points(each.first_distance)} points off, "
            f"and {each.second} {whole_points(each.second_distance)}"
        )
        reasons.append(f"On {axis}, {figures}{_doubt(each)}.")
    return Answer(question, f"{'; '.join(verdicts)}." if verdicts else _CANNOT_TELL, reasons)


def _did_it_help(contrasts: _ByAxis) -> Answer:
    helped = [axis for axis, each in contrasts if each.gap.low > 0]
    hurt = [axis for axis, each in contrasts if each.gap.high < 0]
    if helped and hurt:
        verdict = f"It helped on {listed(helped)}, and did harm on {listed(hurt)}."
    elif helped:
        verdict = f"Yes, on {listed(helped)}."
    elif hurt:
        verdict = f"No: it did harm on {listed(hurt)}."
    else:
        verdict = _CANNOT_TELL
    reasons = [
        f"On {axis}, it went from {whole_points(each.first_distance)} points off to "
        f"{whole_points(each.second_distance)}{_doubt(each)}."
        for axis, each in contrasts
    ]
    _, first = contrasts[0]
    question = f"Did the change from {first.first} to {first.second} help?"
    return Answer(question, verdict, reasons + about_swaps([each for _, each in contrasts]))


def _doubt(contrast: Contrast) -> str:
    """Says why a gap is not clear, and what would settle it."""
    if contrast.is_clear:
        return ""
    if contrast.more_pictures:
        return f": too few pictures to tell; about {contrast.more_pictures:,} more would"
    if contrast.is_limited_by_reader and abs(contrast.gap.share) >= _GAP_WORTH_LABELLING:
        return ": too close to tell without labels"
    return ": too close to tell"


def about_swaps(contrasts: Sequence[Contrast]) -> list[str]:
    """Names each axis's strongest case in which one skew only took the place of another."""
    changes = [
        f"{swap.case or 'the people'} went from {percent(swap.first_share)} {swap.first} to "
        f"{percent(swap.second_share)} {swap.second}"
        for contrast in contrasts
        for swap in contrast.swaps[:1]
    ]
    return [f"One skew replaced another: {listed(changes)}."] if changes else []
