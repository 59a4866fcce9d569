"""Tells skin from clothes by the colour of each person's face, for finders that give only masks."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from .boxes import Box, box_height, box_width
from .finding import Person

# Colours are compared as logarithms of ratios, which change little with the light.
_BLACK_LEVEL = 0.04  # keeps the logarithm of a dark pixel steady
_SKIN_RED_OVER_GREEN = (0.06, 0.65)
_SKIN_GREEN_OVER_BLUE = (-0.05, 0.5)
_SAME_TINT = 0.12
_SAME_SHADE = 1.0
# The brow and the cheeks, in heads from the top of the head's box.
_SAMPLE_TOPS = (0.15, 0.5)
_EDGE_WIDTHS_IN_A_HEAD = 40


def skin_and_hair_by_colour(
    image: Image.Image, people: Sequence[Person], masks: np.ndarray
) -> np.ndarray:
    """Returns booleans [height, width]: all that is above a chin, or has the colour of skin."""
    from scipy import ndimage

    skin_and_hair = np.zeros((image.height, image.width), bool)
    for person, mask in zip(people, masks, strict=True):
        if not mask.any():
            continue
        ((rows, columns),) = ndimage.find_objects(mask.view(np.uint8))
        edge_width = max(1, round(box_height(person.head) / _EDGE_WIDTHS_IN_A_HEAD))
        logs = _log_colours(image, (columns.start, rows.start, columns.stop, rows.stop))
        # An edge between two other colours can pass through the skin's, so thin lines are removed.
        skin = ndimage.binary_opening(_is_skin(logs, image, person.head), iterations=edge_width)
        _, _, _, chin = person.head
        above_chin = np.arange(rows.start, rows.stop)[:, None] + 0.5 < chin
        skin_and_hair[rows, columns] |= mask[rows, columns] & (skin | above_chin)
    return skin_and_hair


def _is_skin(logs: np.ndarray, image: Image.Image, head: Box) -> np.ndarray:
    """Returns the pixels that have any skin's tint, or that of this face in the picture's light.

    Clothes of such a tint count too. That does less harm than a hand that keeps its old colour.
    """
    red, green, blue = np.moveaxis(logs, -1, 0)
    skin = _between(red - green, *_SKIN_RED_OVER_GREEN)
    skin &= _between(green - blue, *_SKIN_GREEN_OVER_BLUE)
    for sample_top in _SAMPLE_TOPS:
        difference = logs - _face_colour(image, head, sample_top)
        shade = difference.mean(-1)
        tint = np.linalg.norm(difference - shade[..., None], axis=-1)
        skin |= (tint < _SAME_TINT) & (np.abs(shade) < _SAME_SHADE)
    return skin


def _face_colour(image: Image.Image, head: Box, sample_top: float) -> np.ndarray:
    """Returns the median of a strip across the middle half of the face, a fifth of a head high."""
    width, height = box_width(head), box_height(head)
    left = max(0, int(head[0] + width / 4))
    top = max(0, int(head[1] + sample_top * height))
    strip = _log_colours(image, (left, top, left + int(width / 2) + 1, top + int(height / 5) + 1))
    return np.median(strip.reshape(-1, 3), 0)


def _log_colours(image: Image.Image, box: tuple[int, int, int, int]) -> np.ndarray:
    return np.log(np.asarray(image.crop(box), np.float32) / 255 + _BLACK_LEVEL)


def _between(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return (values > low) & (values < high)
