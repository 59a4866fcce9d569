"""Blends what a model drew into the full-size picture. Recast and Paste People both end here."""

from collections.abc import Iterator

import numpy as np

from .comparison import Comparison
from .cut import Cut
from .outlines import Outline
from .planes import Window, as_floats, resized, size_of, slices_of

_TILE = 256  # pixels
_SOLID = 0.9999


def paste(
    comparison: Comparison, outline: Outline, into: np.ndarray, only_on_masks: bool = False
) -> None:
    """Changes `into`, which is the cut's picture or a copy that may hold other people's edits.

    Its alpha stays as it is, and so does each pixel outside the outline. Other people's pixels
    are told by their full-size masks. With `only_on_masks`, the surroundings are too.
    """
    cut = comparison.cut
    for tile in _tiles(cut.window):
        left, top, right, bottom = cut.box_in_crop(tile, cut.sketch_size)
        if outline.with_margin[int(top) : int(bottom) + 1, int(left) : int(right) + 1].any():
            person, with_margin = _opacities(cut, outline, tile, only_on_masks)
            new = _enlarged(comparison.new, cut, tile)
            _blend(new, cut.picture[slices_of(tile)], into[slices_of(tile)], person, with_margin)


def _blend(
    new: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    person: np.ndarray,
    with_margin: np.ndarray,
) -> None:
    """Changes `target`. The margin only adds its difference from `source`, so that it does not erase
    the new hair of somebody who was pasted earlier."""
    if source.shape[2] == 4:  # the model saw a transparent pixel as white
        alpha = as_floats(source[..., 3])
        person, with_margin = person * alpha, with_margin * alpha
    is_solid = person.min() > _SOLID
    for channel in range(3):
        blend = new[..., channel]
        if not is_solid:
            difference = blend - as_floats(source[..., channel])
            beneath = as_floats(target[..., channel]) + with_margin * difference
            blend = beneath + person * (blend - beneath)
        blend = blend.clip(0, 1)
        if target.dtype == np.uint8:
            blend = (255 * blend).round()
        np.copyto(target[..., channel], blend, casting="unsafe", where=with_margin > 0)


def _opacities(
    cut: Cut, outline: Outline, tile: Window, only_on_masks: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the outline's `person` and `with_margin` in a tile."""
    person, with_margin = (
        _enlarged(plane, cut, tile).clip(0, 1) for plane in (outline.person, outline.with_margin)
    )
    part = slices_of(tile)
    if only_on_masks:
        on_others = ~np.any([cut.found.masks[each][part] for each in cut.people], axis=0)
    else:
        on_others = cut.found.others_than(cut.people, part)
    if on_others.any():
        covered = _enlarged(outline.over_others, cut, tile).clip(0, 1)
        person = np.where(on_others, covered, person)
        with_margin = np.where(on_others, covered, with_margin)
    return person, with_margin


def _enlarged(planes: np.ndarray, cut: Cut, tile: Window) -> np.ndarray:
    """Returns a tile of the picture, from planes that show the cut's window at any size."""
    left, top, right, bottom = tile
    return resized(planes, (right - left, bottom - top), cut.box_in_crop(tile, size_of(planes)))


def _tiles(window: Window) -> Iterator[Window]:
    left, top, right, bottom = window
    for y in range(top, bottom, _TILE):
        for x in range(left, right, _TILE):
            yield x, y, min(right, x + _TILE), min(bottom, y + _TILE)
