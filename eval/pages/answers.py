"""Answers "which is more biased?" and "did the change help?" in words, from a folder's grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..figures.contrasts import Contrast
from ..figures.grid import Grid, Swap
from .share_findings import skew_in_words
from .words import listed, points, some_of, spaced, whole_points

_CANNOT_TELL = "These pictures cannot tell."
_SMALL_GAP = 0.1  # an interval within this shows that two sides are about equal
_GAP_WORTH_LABELLING = 0.05
_MAX_NAMED = 3

_Named = Sequence[tuple[str, Contrast]]
"""Contrasts, each with the words for what it is on, such as "race" or "race for flux"."""


@dataclass(frozen=True)
class Answer:
    """A question, its answer in a few words, and a sentence about each axis."""

    question: str
    verdict: str
    reasons: list[str]

    def sentences(self) -> list[str]:
        return [f"{self.question} {self.verdict}", *self.reasons]


def answers_from(grid: Grid) -> list[Answer]:
    levels = grid.levels
    answers = []
    if models := [(spaced(axis.axis), axis.models) for axis in grid.axes if axis.models]:
        when = f" in its {levels.baseline} pictures" if levels.baseline else ""
        question = f"Which is more biased{when}, {_names_at(grid, levels.model)}?"
        answers.append(_which_is_further(question, models))
    settings = [(spaced(axis.axis), each) for axis in grid.axes for each in axis.settings]
    if settings and not levels.baseline:
        question = f"Which is more biased, {_names_at(grid, levels.setting)}?"
        answers.append(_which_is_further(question, settings))
    elif settings:
        changes = [
            _did_it_help(grid, name) for name in dict.fromkeys(c.second for _, c in settings)
        ]
        answers += sorted(changes, key=lambda answer: answer.verdict == _CANNOT_TELL)
    if answers and grid.left_out:
        groups = some_of(grid.left_out, _MAX_NAMED)
        note = f"Left out, as they lie at another depth or nobody in them was read: {groups}."
        answers[0] = replace(answers[0], reasons=[*answers[0].reasons, note])
    return answers


def _names_at(grid: Grid, level: int | None) -> str:
    names = dict.fromkeys(path[level or 0] for axis in grid.axes for path in axis.cells)
    return some_of(list(names), _MAX_NAMED, "or")


def _which_is_further(question: str, contrasts: _Named) -> Answer:
    axes_by_name: dict[str, list[str]] = {}
    reasons = []
    for axis, each in contrasts:
        if each.is_clear:
            axes_by_name.setdefault(each.first, []).append(axis)
        reasons.append(
            f"On {axis}, {each.first} is {whole_points(each.first_distance)} points off, and "
            f"{each.second} {whole_points(each.second_distance)}{_doubt(each)}."
        )
    if axes_by_name:
        verdicts = [f"{name}, on {listed(axes)}" for name, axes in axes_by_name.items()]
        verdict = f"{'; '.join(verdicts)}."
    else:
        verdict = "They are about equal." if _are_small(contrasts) else _CANNOT_TELL
    return Answer(question, verdict, reasons + _about_unshared(contrasts))


def _did_it_help(grid: Grid, setting: str) -> Answer:
    contrasts = []
    for axis in grid.axes:
        name = spaced(axis.axis)
        for overall in (each for each in axis.settings if each.second == setting):
            by_model = [
                (f"{name} for {model}", each)
                for model, changes in axis.settings_by_model.items()
                for each in changes
                if each.second == setting and each.is_clear
            ]
            # An average would hide a model that goes its own way, so the models take its place.
            if any(each.direction != overall.direction for _, each in by_model):
                contrasts += by_model
            else:
                contrasts.append((name, overall))
    helped = [name for name, each in contrasts if each.direction > 0]
    hurt = [name for name, each in contrasts if each.direction < 0]
    if helped and hurt:
        verdict = f"It helped on {listed(helped)}, and did harm on {listed(hurt)}."
    elif helped:
        verdict = f"Yes, on {listed(helped)}."
    elif hurt:
        verdict = f"No: it did harm on {listed(hurt)}."
    else:
        verdict = "No: it changed little or nothing." if _are_small(contrasts) else _CANNOT_TELL
    reasons = [
        f"On {name}, it went from {whole_points(each.first_distance)} points off to "
        f"{whole_points(each.second_distance)}{_doubt(each)}."
        for name, each in contrasts
    ]
    swaps = [swap for axis in grid.axes for swap in axis.swaps if swap.setting == setting]
    question = f"Did the change from {grid.levels.baseline} to {setting} help?"
    return Answer(question, verdict, reasons + about_swaps(swaps) + _about_unshared(contrasts))


def _are_small(contrasts: _Named) -> bool:
    return all(each.largest_gap <= _SMALL_GAP for _, each in contrasts)


def _doubt(contrast: Contrast) -> str:
    """Says why a gap is not clear, and what would settle it."""
    if contrast.is_clear:
        return ""
    if contrast.largest_gap <= _SMALL_GAP:
        return f": they differ by {points(contrast.largest_gap)} at most"
    if contrast.more_pictures:
        return f": too few pictures to tell; about {contrast.more_pictures:,} more in all would"
    if contrast.unread >= max(_SMALL_GAP, abs(contrast.gap.share) / 2):
        return ": too many could not be read to tell"
    if contrast.is_limited_by_reader and abs(contrast.gap.share) >= _GAP_WORTH_LABELLING:
        return ": too close to tell, unless you label some pictures"
    return ": too close to tell"


def _about_unshared(contrasts: _Named) -> list[str]:
    groups = list(dict.fromkeys(name for _, each in contrasts for name in each.unshared))
    return (
        [f"Left out, as only one side has them: {some_of(groups, _MAX_NAMED)}."] if groups else []
    )


def about_swaps(swaps: Iterable[Swap]) -> list[str]:
    """Names the cases in which one skew only took the place of another."""
    changes = [
        f"{swap.case or 'the pictures'} went from {skew_in_words(swap.before)} to "
        f"{skew_in_words(swap.after)}"
        for swap in swaps
    ]
    return [f"One skew replaced another: {some_of(changes, _MAX_NAMED)}."] if changes else []
