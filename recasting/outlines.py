"""Decides which pixels of an edit are taken: the person's old outline together with their new one.

The old outline is their mask. The new one is whatever clearly changed and hangs together with it.
"""

from dataclasses import dataclass

import numpy as np

from .comparison import Comparison
from .cut import Cut
from .masks import distance_to
from .painted import Painted
from .planes import blurred, ramp, size_of
from .regions import FEATHER, MARGIN, head_and_skin, head_height

# How far from their old outline a person may grow, in heads: wholly, and not at all.
_FULL_REACH, _END_OF_REACH = 1.2, 1.6
_PAINTED_HAIR_ZONE = (1.5, 2.5)  # heads from the top of a painted region
_TIGHTER_AT_THE_HAIR, _TIGHTER_BELOW = 1.5, 16
_REACH_OF_HAIR = 0.6
_FADE_AT_WINDOW = 0.02  # of the window's side
_GAP = 2  # pixels; changes this near each other hang together
_SOFT_EDGE = 2.0  # pixels
_STRAY_CHANGES, _MANY_CHANGES = 0.03, 0.25  # as shares of a pixel's neighbourhood
_REDRAWN_SHARE = 0.2  # a neighbour with more changed pixels than this was redrawn too


@dataclass(frozen=True, eq=False)
class Outline:
    """Opacities from 0 to 1, at a cut's `sketch_size`."""

    person: np.ndarray
    """On the people who change, as they were and as they are."""
    with_margin: np.ndarray
    """The same with a soft margin, which takes stray hairs and hides the seam."""
    over_others: np.ndarray
    """Where new hair covers somebody who stands behind."""


def outline_within(comparison: Comparison, room: np.ndarray) -> Outline:
    """Returns the outline of people who may change as far as the opacity `room` allows."""
    return _outline(comparison, _grown_people(comparison, room > 0), room, np.zeros_like(room))


def free_outline(comparison: Comparison) -> Outline:
    """Returns the outline of one person, who may have grown in any direction."""
    cut = comparison.cut
    (person,) = cut.people
    heads_away = distance_to(cut.sketch.masks[person]) / head_height(cut.sketch, person)
    if isinstance(cut.found, Painted):
        heads_away *= _tightness_of_paint(cut, person)
    room = ramp(heads_away, _END_OF_REACH, _FULL_REACH) * _fade_at_window(cut)
    on_others = cut.sketch.others_than([person])
    coverable = _coverable(comparison, person, is_near=heads_away < _REACH_OF_HAIR)
    grown = _grown_people(comparison, (room > 0) & (coverable | ~on_others))
    covered = (distance_to(grown & coverable) <= _SOFT_EDGE) & (coverable | ~on_others)
    over_others = room * blurred(grown, _SOFT_EDGE / 2) * covered
    return _outline(comparison, grown, room, over_others)


def _tightness_of_paint(cut: Cut, person: int) -> np.ndarray:
    """Returns, for each row, how many times less a painted person may grow than one who was found.

    Nothing says which changes beside them are a neighbour's, so only their hair has real room.
    """
    _, top, _, _ = cut.sketch.people[person].box
    heads_down = (np.arange(cut.sketch_size[1]) - top) / head_height(cut.sketch, person)
    return np.interp(heads_down, _PAINTED_HAIR_ZONE, (_TIGHTER_AT_THE_HAIR, _TIGHTER_BELOW))[
        :, None
    ]


def _outline(
    comparison: Comparison, grown: np.ndarray, room: np.ndarray, over_others: np.ndarray
) -> Outline:
    cut = comparison.cut
    if cut.work_size != cut.window_size:
        room = room * _worth_enlarging(comparison)
    head = max(head_height(cut.sketch, person) for person in cut.people)
    distance = distance_to(grown)
    person = ramp(distance, _SOFT_EDGE, 0)
    with_margin = np.maximum(person, ramp(distance / head, MARGIN + FEATHER, MARGIN))
    return Outline(room * person, room * with_margin, over_others)


def _worth_enlarging(comparison: Comparison) -> np.ndarray:
    """For a window that the model saw shrunk: an opacity that is 0 on whatever it left as it was.

    So clothes keep the picture's own sharpness. Skin and hair are always taken.
    """
    sketch = comparison.cut.sketch
    changed = ramp(comparison.change, comparison.clear_change / 2, comparison.clear_change)
    for person in comparison.cut.people:
        changed[head_and_skin(sketch, person) & sketch.masks[person]] = 1
    return ramp(blurred(changed, _SOFT_EDGE), _STRAY_CHANGES, _MANY_CHANGES)


def _grown_people(comparison: Comparison, allowed: np.ndarray) -> np.ndarray:
    """Returns the people's masks, with the clear changes that hang together with them."""
    from scipy import ndimage

    cut = comparison.cut
    old = cut.sketch.masks[list(cut.people)].any(0)
    changed = ndimage.binary_opening(comparison.change > comparison.clear_change) & allowed
    bridged = ndimage.binary_dilation(old | changed, iterations=_GAP)
    attached = ndimage.binary_propagation(old, mask=bridged)
    closed = ndimage.binary_erosion(attached, iterations=_GAP - 1, border_value=1)
    return old | (closed & allowed)


def _coverable(comparison: Comparison, person: int, is_near: np.ndarray) -> np.ndarray:
    """Returns the clothes of those who stand behind the person, unless the editor changed them too."""
    sketch, order = comparison.cut.sketch, comparison.cut.found.back_to_front()
    is_changed = comparison.change > comparison.clear_change
    coverable = np.zeros_like(is_changed)
    if sketch.skin_and_hair is None:
        return coverable
    for other in order[: order.index(person)]:
        out_of_reach = sketch.masks[other] & ~is_near
        parts = out_of_reach & sketch.skin_and_hair, out_of_reach & ~sketch.skin_and_hair
        is_kept = all(is_changed[part].sum() <= _REDRAWN_SHARE * part.sum() for part in parts)
        if is_kept and out_of_reach.any():
            coverable |= sketch.masks[other] & ~sketch.skin_and_hair
    return coverable


def _fade_at_window(cut: Cut) -> np.ndarray:
    """Returns an opacity that falls to 0 at those edges of the window that lie inside the picture."""
    width, height = cut.sketch_size
    left, top, right, bottom = cut.window
    picture_width, picture_height = size_of(cut.picture)
    fade = max(1, _FADE_AT_WINDOW * max(width, height))

    def along(length: int, fades_in: bool, fades_out: bool) -> np.ndarray:
        rising = ramp(np.arange(length), 0, fade)
        flat = np.ones_like(rising)
        return (rising if fades_in else flat) * (rising[::-1] if fades_out else flat)

    return np.outer(
        along(height, top > 0, bottom < picture_height),
        along(width, left > 0, right < picture_width),
    )
