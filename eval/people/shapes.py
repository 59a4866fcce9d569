"""Geometry of boolean masks [height, width]."""

import numpy as np
from PIL import Image

_ZERO_LEVEL = 128
_LEVELS_PER_LOGIT = 8


def box_around(mask: np.ndarray) -> tuple[int, int, int, int]:
    """Returns the smallest box that holds a mask, which must not be empty."""
    rows, columns = np.flatnonzero(mask.any(1)), np.flatnonzero(mask.any(0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def covers(mask: np.ndarray, place: tuple[float, float]) -> bool:
    """Whether the mask is true at an x and y, which may be on its far edges."""
    height, width = mask.shape
    x, y = place
    return bool(mask[min(int(y), height - 1), min(int(x), width - 1)])


def share_of(mask: np.ndarray, within: np.ndarray) -> float:
    """Returns how much of a mask lies within another, from 0 to 1."""
    return int(np.count_nonzero(mask & within)) / max(1, int(np.count_nonzero(mask)))


def agreement(first: np.ndarray, second: np.ndarray) -> float:
    """Returns the area that two masks share, over the area that they cover."""
    return share_of(first | second, first & second)


def pieces_of(mask: np.ndarray, least_area: float = 1) -> list[np.ndarray]:
    """Returns the connected pieces that have at least this area, the largest first."""
    from scipy import ndimage

    labels, _ = ndimage.label(mask)
    areas = np.bincount(labels.ravel())[1:]  # label 0 is the outside
    return [labels == i + 1 for i in np.argsort(-areas, kind="stable") if areas[i] >= least_area]


def innermost(mask: np.ndarray) -> tuple[float, float]:
    """Returns the x and y of the place that is farthest inside a mask."""
    from scipy import ndimage

    depths = ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]
    row, column = divmod(int(depths.argmax()), mask.shape[1])
    return column + 0.5, row + 0.5


def grown(mask: np.ndarray, steps: int) -> np.ndarray:
    from scipy import ndimage

    return ndimage.binary_dilation(mask, iterations=steps)


def without_slivers(mask: np.ndarray, steps: int) -> np.ndarray:
    """Removes whatever is no more than twice `steps` thick."""
    from scipy import ndimage

    return ndimage.binary_opening(mask, iterations=steps)


def enlarged(logits: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Returns where the logits are positive, at another width and height, in a byte for each pixel."""
    levels = np.ceil(_ZERO_LEVEL + _LEVELS_PER_LOGIT * logits).clip(0, 255).astype(np.uint8)
    return np.asarray(Image.fromarray(levels).resize(size, Image.Resampling.BILINEAR)) > _ZERO_LEVEL
