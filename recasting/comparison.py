"""Puts what a model drew beside the crop that it was given: in the same place and the same colours."""

from dataclasses import dataclass

import numpy as np

from ..eval.people.boxes import Box
from .alignment import Alignment, inside, line_up
from .colours import change_between, colour_distance, fit_colours
from .cut import Cut
from .masks import distance_to
from .planes import ramp, resized, size_of
from .regions import MARGIN, head_and_skin, head_height

# An editor is asked to keep clothes and other people, but often does not.
_TRUST_IN_PEOPLE = 0.3
_TRUST_IN_WHAT_CHANGES = 0.02
_ENOUGH_SURROUNDINGS = 0.05  # of the crop
_MIN_CLEAR_CHANGE, _MAX_CLEAR_CHANGE = 3.0, 8.0  # in CIELAB
_CLEAR_OVER_USUAL = 5  # times the surroundings' median change
_SLIGHT_CHANGE, _LARGE_CHANGE = 0.03, 0.12  # in a channel that runs from 0 to 1


@dataclass(frozen=True, eq=False)
class Comparison:
    """`old` and `new` are RGB at the cut's `work_size`. The masks and `change` are at `sketch_size`."""

    cut: Cut
    alignment: Alignment
    old: np.ndarray
    new: np.ndarray
    shown: np.ndarray
    """The part of the crop that the edit still shows."""
    surroundings: np.ndarray
    """What is shown, and is away from everybody."""
    change: np.ndarray
    """In CIELAB."""
    clear_change: float
    """A larger change is more than the model's own unsteadiness."""
    colour_cast: float
    """How far the correction moved the surroundings' colours on average, in CIELAB."""
    clothes_as_drawn: float
    """How far the people's clothes were from their old colours before it, at the median."""
    clothes_corrected: float
    """The same after it."""


def find_crop_in(edit: np.ndarray, cut: Cut) -> Alignment:
    """Lines an RGB edit up by all of the crop that it should have kept."""
    trust = np.where(_everybody(cut), _TRUST_IN_PEOPLE, 1)
    trust[_expected_to_change(cut)] = _TRUST_IN_WHAT_CHANGES
    return line_up(cut.crop, edit, trust)


def compare(cut: Cut, edit: np.ndarray, alignment: Alignment | None = None) -> Comparison:
    """Without an alignment, the RGB edit is taken to show exactly the cut's window."""
    alignment = alignment or Alignment((0, 0, *size_of(edit)), drift=0)
    old = cut.crop_at_work_size()
    new = resized(edit, cut.work_size, alignment.box).clip(0, 1)
    shown = inside(alignment.box, cut.sketch_size, size_of(edit))
    surroundings = shown & _away_from_people(cut)

    small_old, uncorrected = resized(old, cut.sketch_size), resized(new, cut.sketch_size)
    corrected = fit_colours(small_old, uncorrected, surroundings)
    new = _carried_past_the_edges(cut, old, corrected(new), alignment.box, size_of(edit))
    small_new = resized(new, cut.sketch_size)
    change = change_between(small_old, small_new)

    usual_change = colour_cast = 0.0
    if surroundings.any():
        usual_change = float(np.median(change[surroundings]))
        colour_cast = float(
            colour_distance(uncorrected[surroundings], small_new[surroundings]).mean()
        )
    clear_change = min(max(_MIN_CLEAR_CHANGE, _CLEAR_OVER_USUAL * usual_change), _MAX_CLEAR_CHANGE)

    clothes = shown & cut.sketch.masks[list(cut.people)].any(0) & ~_expected_to_change(cut)
    as_drawn, as_corrected = (
        float(np.median(colour_distance(small_old[clothes], each[clothes]))) if clothes.any() else 0
        for each in (uncorrected, small_new)
    )
    return Comparison(
        cut,
        alignment,
        old,
        new,
        shown,
        surroundings,
        change,
        clear_change,
        colour_cast,
        as_drawn,
        as_corrected,
    )


def _everybody(cut: Cut) -> np.ndarray:
    return cut.sketch.others_than(())


def _expected_to_change(cut: Cut) -> np.ndarray:
    return np.any([head_and_skin(cut.sketch, person) for person in cut.people], axis=0)


def _away_from_people(cut: Cut) -> np.ndarray:
    """Neighbours do not count as surroundings, since an editor may change their skin too."""
    margin = MARGIN * max(head_height(cut.sketch, person) for person in cut.people)
    away = distance_to(_everybody(cut) | _expected_to_change(cut)) > margin
    if away.mean() < _ENOUGH_SURROUNDINGS:  # in a close-up, the room for new hair is all there is
        return distance_to(_everybody(cut)) > margin / 4
    return away


def _carried_past_the_edges(
    cut: Cut, old: np.ndarray, new: np.ndarray, box: Box, edit_size: tuple[int, int]
) -> np.ndarray:
    """Fills the strips that the editor moved out of its frame.

    Where the nearest shown pixel is as it was, the old picture goes on. Where it changed, it is
    repeated within the old outline, so that an arm that runs out of the picture has its new colour
    to the end.
    """
    shown = inside(box, size_of(old), edit_size)
    if shown.all() or not shown.any():
        return new
    rows, columns = np.flatnonzero(shown.any(1)), np.flatnonzero(shown.any(0))
    nearest = np.ix_(
        np.arange(len(shown)).clip(rows[0], rows[-1]),
        np.arange(shown.shape[1]).clip(columns[0], columns[-1]),
    )
    repeated = new[nearest]
    change = np.abs(repeated - old[nearest]).max(2, keepdims=True)
    on_them = resized(np.asarray(cut.sketch.masks[list(cut.people)].any(0)), size_of(old)).clip(
        0, 1
    )[..., None]
    carried = old + on_them * ramp(change, _SLIGHT_CHANGE, _LARGE_CHANGE) * (repeated - old)
    return np.where(shown[..., None], new, carried)
