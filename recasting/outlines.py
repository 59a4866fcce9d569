"""Decides which pixels of an edit are taken: the person's old outline together with their new one.

The old outline is their mask. The new one is whatever clearly changed and hangs together with it.
"""

from dataclasses import dataclass

import numpy as np

from .comparison import Comparison
from .cut import Cut
from .masks import distance_to
from .planes import blurred, ramp, size_of
from .regions import FEATHER, MARGIN, head_and_skin, head_height

# How far from their old outline a person may grow, in heads: wholly, and not at all.
_FULL_REACH, _END_OF_REACH = 1.2, 1.6
_FADE_AT_WINDOW = 0.02  # of the window's side
_GAP = 2  # pixels; changes this near each other hang together
_SOFT_EDGE = 2.0  # pixels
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
    cut = comparison.cut
    return _outline(cut, _grown_people(comparison, room > 0), room, np.zeros_like(room))


def free_outline(comparison: Comparison) -> Outline:
    """Returns the outline of one person, who may have grown in any direction."""
    cut = comparison.cut
    (person,) = cut.people
    heads_away = distance_to(cut.sketch.masks[person]) / head_height(cut.sketch, person)
    room = ramp(heads_away, _END_OF_REACH, _FULL_REACH) * _fade_at_window(cut)
    on_others = cut.sketch.masks.any(0) & ~cut.sketch.masks[person]
    coverable = _coverable(comparison, person)
    grown = _grown_people(comparison, (room > 0) & (coverable | ~on_others))
    over_others = room * blurred(grown & coverable, _SOFT_EDGE / 2) * coverable
    return _outline(cut, grown, room, over_others)


def _outline(cut: Cut, grown: np.ndarray, room: np.ndarray, over_others: np.ndarray) -> Outline:
    head = max(head_height(cut.sketch, person) for person in cut.people)
    distance = distance_to(grown)
    person = ramp(distance, _SOFT_EDGE, 0)
    with_margin = np.maximum(person, ramp(distance / head, MARGIN + FEATHER, MARGIN))
    return Outline(room * person, room * with_margin, over_others)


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


def _coverable(comparison: Comparison, person: int) -> np.ndarray:
    """Returns the clothes of those who stand behind the person, unless the editor changed them too."""
    cut = comparison.cut
    order = cut.found.back_to_front()
    beside_the_head = head_and_skin(cut.sketch, person)
    is_changed = comparison.change > comparison.clear_change
    coverable = np.zeros_like(beside_the_head)
    for other in order[: order.index(person)]:
        mask = cut.sketch.masks[other]
        out_of_the_way = mask & ~beside_the_head
        if out_of_the_way.any() and is_changed[out_of_the_way].mean() < _REDRAWN_SHARE:
            coverable |= mask & ~head_and_skin(cut.sketch, other)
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
