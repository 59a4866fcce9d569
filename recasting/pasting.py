"""Blends what a model drew into the full-size picture. Recast and Paste People both end here."""

from collections.abc import Iterator

import numpy as np

from ..eval.people.boxes import Box
from .comparison import Comparison
from .cut import Cut
from .outlines import Outline
from .planes import Size, Window, as_floats, blurred, ramp, resized, size_of, slices_of

_TILE = 384  # pixels
_STEADY_CHANGE, _REAL_CHANGE = 1.5, 4.0  # in CIELAB
_DETAIL_BLUR = 2.0  # pixels of the sketch


def paste(
    comparison: Comparison, outline: Outline, into: np.ndarray, only_on_masks: bool = False
) -> None:
    """Changes `into`, which is the cut's picture or a copy that may hold other people's edits.

    Its alpha stays as it is, and so does each pixel outside the outline. Other people's pixels
    are told by their full-size masks. With `only_on_masks`, the surroundings are too.
    """
    cut = comparison.cut
    detail = _old_detail_to_keep(comparison)
    without_detail = comparison.new
    if detail is not None:
        without_detail = comparison.new - resized(detail, cut.work_size)[..., None] * comparison.old

    for tile in _tiles(cut.window):
        person, with_margin = _opacities(cut, outline, tile, only_on_masks)
        if not with_margin.any():
            continue
        source = as_floats(cut.picture[slices_of(tile)])
        old = source[..., :3]
        new = _enlarged(without_detail, cut, tile)
        if detail is not None:
            new += _enlarged(detail, cut, tile)[..., None] * old
        new = new.clip(0, 1)
        if source.shape[2] == 4:  # the model saw a transparent pixel as white
            person, with_margin = person * source[..., 3:], with_margin * source[..., 3:]

        # The margin only adds its difference, so that it does not erase a neighbour's new hair.
        target = into[slices_of(tile)][..., :3]
        blend = (as_floats(target) + with_margin * (new - old)) * (1 - person) + person * new
        blend = blend.clip(0, 1)
        if into.dtype == np.uint8:
            blend = (255 * blend).round()
        np.copyto(target, blend, casting="unsafe", where=with_margin > 0)


def _old_detail_to_keep(comparison: Comparison) -> np.ndarray | None:
    """If the model saw the window shrunk, returns where its own fine detail should show through.

    That is wherever the model changed nothing, as on clothes. Elsewhere the result is as sharp as
    the model drew it.
    """
    cut = comparison.cut
    if cut.work_size == cut.window_size:
        return None
    changed = ramp(comparison.change, _STEADY_CHANGE, _REAL_CHANGE)
    return (1 - 2 * blurred(changed, _DETAIL_BLUR)).clip(0, 1)


def _opacities(
    cut: Cut, outline: Outline, tile: Window, only_on_masks: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the outline's `person` and `with_margin` in a tile, each as [height, width, 1]."""
    left, top, right, bottom = _box_in(cut.sketch_size, cut, tile)
    if not outline.with_margin[int(top) : int(bottom) + 1, int(left) : int(right) + 1].any():
        nothing = np.zeros((0, 0, 1), np.float32)
        return nothing, nothing
    person, with_margin = (
        _enlarged(plane, cut, tile).clip(0, 1) for plane in (outline.person, outline.with_margin)
    )
    masks = cut.found.masks[(slice(None), *slices_of(tile))]
    on_these = masks[list(cut.people)].any(0)
    on_others = ~on_these if only_on_masks else masks.any(0) & ~on_these
    if on_others.any():
        covered = _enlarged(outline.over_others, cut, tile).clip(0, 1)
        person = np.where(on_others, covered, person)
        with_margin = np.where(on_others, covered, with_margin)
    return person[..., None], with_margin[..., None]


def _enlarged(planes: np.ndarray, cut: Cut, tile: Window) -> np.ndarray:
    """Returns a tile of the picture, from planes that show the cut's window at any size."""
    left, top, right, bottom = tile
    return resized(planes, (right - left, bottom - top), _box_in(size_of(planes), cut, tile))


def _box_in(size: Size, cut: Cut, tile: Window) -> Box:
    left, top, _, _ = cut.window
    across, down = np.divide(size, cut.window_size).tolist()
    return (
        (tile[0] - left) * across,
        (tile[1] - top) * down,
        (tile[2] - left) * across,
        (tile[3] - top) * down,
    )


def _tiles(window: Window) -> Iterator[Window]:
    left, top, right, bottom = window
    for y in range(top, bottom, _TILE):
        for x in range(left, right, _TILE):
            yield x, y, min(right, x + _TILE), min(bottom, y + _TILE)
