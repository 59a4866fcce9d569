"""Chooses the window of a picture that a model is shown, and the size at which it is shown."""

import math
from collections.abc import Sequence

from ..eval.people.boxes import Box, box_height, box_width, centre
from .planes import Size, Window

EDIT_SIDE = 1024
"""Edit models work at the area of a square with this side."""

# The sizes that FLUX.1 Kontext is trained on. Every edit model that we know keeps the square, and
# most keep 2 to 3, so those are tried first.
_UPRIGHT_SIZES = (
    (1024, 1024),
    (832, 1248),
    (880, 1184),
    (944, 1104),
    (800, 1328),
    (752, 1392),
    (720, 1456),
    (688, 1504),
    (672, 1568),
)
_EDIT_SIZES = tuple(dict.fromkeys(each for size in _UPRIGHT_SIZES for each in (size, size[::-1])))
_EDIT_MULTIPLE = 16
_MAX_STRETCH = 1.05
_WORTH_OWN_SCALE = 0.8  # a window this near the crop's size grows to it, and is not resampled


def edit_window(picture: Size, needed: Box, wanted: Box, side: int) -> tuple[Window, Size]:
    """Returns a window that holds `needed` and as much of `wanted` as it can, and its crop's size.

    The size has about the area of a square with that side.
    """
    sizes = [scaled_size(size, side / EDIT_SIDE, _EDIT_MULTIPLE) for size in _EDIT_SIZES]
    for size in sizes:
        if window := window_around(picture, needed, wanted, size):
            return window, size
    whole = (0, 0, *picture)
    nearest = min(sizes, key=lambda size: _stretch(picture, size))
    if _stretch(picture, nearest) <= _MAX_STRETCH:
        return whole, nearest
    return whole, scaled_size(picture, side / math.sqrt(math.prod(picture)), _EDIT_MULTIPLE)


def closest_window(
    picture: Size, needed: Box, wanted: Box, sizes: Sequence[Size]
) -> tuple[Window, Size] | None:
    """Returns the window, of those sizes' shapes, that shows `needed` largest. None may hold it."""
    windows = [(window_around(picture, needed, wanted, size), size) for size in sizes]
    fitting = [(window, size) for window, size in windows if window]
    return max(fitting, key=lambda pair: pair[1][0] / box_width(pair[0]), default=None)


def window_around(picture: Size, needed: Box, wanted: Box, size: Size) -> Window | None:
    """Returns a window of the size's shape within the picture, or None if none holds `needed`."""
    largest = min(picture[0] / size[0], picture[1] / size[1])
    scale = max(box_width(wanted) / size[0], box_height(wanted) / size[1])
    if _WORTH_OWN_SCALE <= scale <= 1:
        scale = 1
    scale = min(scale, largest)
    width, height = (max(1, round(scale * side)) for side in size)
    if width < box_width(needed) or height < box_height(needed):
        return None
    x, y = centre(wanted)
    left = _start(x, width, needed[0], needed[2], picture[0])
    top = _start(y, height, needed[1], needed[3], picture[1])
    return left, top, left + width, top + height


def _start(middle: float, length: int, first: float, last: float, limit: int) -> int:
    """Centres a span, as far as holding `first` to `last` and staying within 0 to `limit` allow."""
    start = min(max(round(middle - length / 2), math.ceil(last) - length), math.floor(first))
    return min(max(start, 0), limit - length)


def scaled_size(size: Size, scale: float, multiple: int) -> Size:
    """Returns the scaled size, with sides that `multiple` divides."""
    width, height = (max(2, round(side * scale / multiple)) * multiple for side in size)
    return width, height


def grown(box: Box, margin: float) -> Box:
    left, top, right, bottom = box
    return left - margin, top - margin, right + margin, bottom + margin


def joined(*boxes: Box) -> Box:
    """Returns the smallest box around all of these."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def clipped(box: Box, size: Size) -> Box:
    left, top, right, bottom = box
    return max(0, left), max(0, top), min(size[0], right), min(size[1], bottom)


def _stretch(first: Size, second: Size) -> float:
    ratio = first[0] * second[1] / (first[1] * second[0])
    return max(ratio, 1 / ratio)
