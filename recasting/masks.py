"""Distances from boolean masks, [height, width]."""

import numpy as np


def distance_to(mask: np.ndarray) -> np.ndarray:
    """Returns each pixel's distance to the mask, which is infinite if the mask is empty."""
    from scipy import ndimage

    if not mask.any():
        return np.full(mask.shape, np.inf, np.float32)
    return ndimage.distance_transform_edt(~mask).astype(np.float32)


def spread_outward(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Returns the values, where each pixel outside the mask takes that of the nearest one inside."""
    from scipy import ndimage

    rows, columns = ndimage.distance_transform_edt(
        ~mask, return_distances=False, return_indices=True
    )
    return values[rows, columns]
