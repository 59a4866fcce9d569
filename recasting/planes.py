"""Scaling and blurring of pictures and masks, as arrays [height, width] or [height, width, n]."""

import math

import numpy as np
from PIL import Image

from ..eval.people.boxes import Box, box_height, box_width

Size = tuple[int, int]
"""A width and a height in pixels."""
Window = tuple[int, int, int, int]
"""Left, top, right and bottom in whole pixels."""

_CUBIC_REACH = 2  # pixels on either side, at the coarser of the two scales
_PIXELS_PER_BAND = 2**20
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_SIGMA_WORTH_SHRINKING = 4


def size_of(planes: np.ndarray) -> Size:
    return planes.shape[1], planes.shape[0]


def slices_of(window: Window) -> tuple[slice, slice]:
    left, top, right, bottom = window
    return slice(top, bottom), slice(left, right)


def at_most(size: Size, side: int) -> Size:
    """Returns the size shrunk, if need be, to the area of a square with that side."""
    scale = min(1, side / math.sqrt(size[0] * size[1]))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def as_floats(planes: np.ndarray) -> np.ndarray:
    """Returns float32, in which a byte's 255 is 1."""
    if planes.dtype == np.uint8:
        return planes / np.float32(255)
    return planes.astype(np.float32, copy=False)


def as_rgb(pixels: np.ndarray) -> np.ndarray:
    """Converts [height, width, 1, 3 or 4] to RGB from 0 to 1, with any transparency over white."""
    pixels = np.nan_to_num(as_floats(pixels)).clip(0, 1)
    if pixels.shape[2] == 4:
        return 1 + (pixels[..., :3] - 1) * pixels[..., 3:]
    return pixels if pixels.shape[2] == 3 else pixels.repeat(3, 2)


def grey(rgb: np.ndarray) -> np.ndarray:
    return rgb @ _LUMA


def resized(planes: np.ndarray, size: Size, box: Box | None = None) -> np.ndarray:
    """Scales the planes, or what a box holds of them, to that size as float32.

    The box may have fractions, and may reach past the edges, which are then repeated. A large source
    is read in bands, so that no copy of it is made.
    """
    box = box or (0, 0, *size_of(planes))
    left, top, right, _ = box
    width, height = size
    rows_per_row = box_height(box) / height
    band = max(1, int(_PIXELS_PER_BAND / max(width, box_width(box) * rows_per_row)))
    result = np.empty((height, width, *planes.shape[2:]), np.float32)
    for start in range(0, height, band):
        end = min(height, start + band)
        band_box = left, top + start * rows_per_row, right, top + end * rows_per_row
        result[start:end] = _resized_band(planes, (width, end - start), band_box)
    return result


def _resized_band(planes: np.ndarray, size: Size, box: Box) -> np.ndarray:
    if (box_width(box), box_height(box)) == size and all(edge % 1 == 0 for edge in box):
        return _read(planes, (int(box[0]), int(box[1]), int(box[2]), int(box[3])))
    reach = _CUBIC_REACH * max(1, box_width(box) / size[0], box_height(box) / size[1])
    left, top = math.floor(box[0] - reach), math.floor(box[1] - reach)
    source = _read(planes, (left, top, math.ceil(box[2] + reach), math.ceil(box[3] + reach)))
    inside = box[0] - left, box[1] - top, box[2] - left, box[3] - top

    def scaled(plane: np.ndarray) -> np.ndarray:
        image = Image.fromarray(np.ascontiguousarray(plane))
        return np.asarray(image.resize(size, Image.Resampling.BICUBIC, inside))

    if source.ndim == 2:
        return scaled(source)
    return np.stack([scaled(plane) for plane in np.moveaxis(source, 2, 0)], 2)


def _read(planes: np.ndarray, window: Window) -> np.ndarray:
    """Returns a window as floats. Past an edge, that edge's pixels are repeated."""
    left, top, right, bottom = window
    width, height = size_of(planes)
    if left < 0 or right > width or top < 0 or bottom > height:
        rows = np.arange(top, bottom).clip(0, height - 1)
        return as_floats(planes[rows].take(np.arange(left, right), axis=1, mode="clip"))
    return as_floats(planes[top:bottom, left:right])


def sampled(mask: np.ndarray, size: Size, window: Window) -> np.ndarray:
    """Returns a window of a mask at that size, by nearest pixels. The mask's own size costs nothing."""
    left, top, _, _ = window
    columns = left + (np.arange(size[0]) + 0.5) * box_width(window) / size[0]
    rows = top + (np.arange(size[1]) + 0.5) * box_height(window) / size[1]
    return mask[np.ix_(rows.astype(int), columns.astype(int))]


def blurred(planes: np.ndarray, sigma: float) -> np.ndarray:
    """Returns a Gaussian blur of each plane, as float32. A wide one is worked out at a smaller size."""
    from scipy import ndimage

    if sigma < 2 * _SIGMA_WORTH_SHRINKING:
        sigmas = (sigma, sigma, 0)[: planes.ndim]
        return ndimage.gaussian_filter(as_floats(planes), sigmas, mode="nearest", truncate=3)
    shrink = sigma / _SIGMA_WORTH_SHRINKING
    width, height = size_of(planes)
    small = resized(planes, (math.ceil(width / shrink), math.ceil(height / shrink)))
    return resized(blurred(small, _SIGMA_WORTH_SHRINKING), (width, height))


def ramp(values: np.ndarray, zero_at: float, one_at: float) -> np.ndarray:
    """Returns values that go from 0 to 1 between those two levels, and are flat beyond them."""
    return ((values - zero_at) / (one_at - zero_at)).clip(0, 1).astype(np.float32)
