"""Undoes the colour cast that a model gives a whole crop, and measures what changed besides.

The cast is learned from the surroundings alone. Learned from the person too, it would pull their
new skin back to the old.
"""

from dataclasses import dataclass

import numpy as np

from ..eval.colour import to_lab
from .planes import at_most, blurred, resized, size_of

_FIT_SIDE = 128
_MIN_SURROUNDINGS = 0.01  # of the crop; less than this says too little, and nothing is corrected
_CLEAN = 0.9  # the share of a shrunken pixel that must be surroundings
_CLIPPED_BELOW, _CLIPPED_ABOVE = 0.01, 0.99
_WEIGHT_OF_CLIPPED = 0.02
_REWEIGHTINGS = 8
_MIN_SPREAD = 0.01  # of the errors, in a channel that runs from 0 to 1
_DARK = 0.3
# How firmly each of `_terms` is held to `_simplest_curve`. A wall of one colour cannot tell the
# terms apart, and they would then do harm on the person.
_STIFFNESS = np.array([3e-4, 3e-4, 3e-4, 3e-4, 1e-4])
_LOCAL_BLUR = 0.03  # of the crop's side
_LOCAL_DOUBT = 0.05  # so that the local correction fades where there are no surroundings
_MAX_LOCAL_ERROR = 0.06  # a larger error is a change of content


@dataclass(frozen=True)
class ColourCorrection:
    """One curve for the whole crop, and a smooth offset for what the curve leaves."""

    weights: np.ndarray
    """[channel, term], for `_terms`."""
    offset: np.ndarray
    """[height, width, 3], at a small size."""

    def __call__(self, rgb: np.ndarray) -> np.ndarray:
        corrected = _curved(rgb, self.weights) + resized(self.offset, size_of(rgb))
        return corrected.clip(0, 1)


def fit_colours(old: np.ndarray, new: np.ndarray, surroundings: np.ndarray) -> ColourCorrection:
    """Returns the correction that takes `new` to `old`. The three arrays have one size.

    Parts of the surroundings that changed on their own, as under new hair, are found and left out.
    """
    size = at_most(size_of(old), _FIT_SIDE)
    old, new = resized(old, size), resized(new, size)
    usable = resized(surroundings, size) > _CLEAN
    if usable.mean() < _MIN_SURROUNDINGS:
        return ColourCorrection(np.eye(3, len(_STIFFNESS), dtype=np.float32), np.zeros_like(old))
    weights = _fit_curve(old[usable], new[usable])

    error = old - _curved(new, weights)
    kept = (usable & (np.abs(error).max(2) < _MAX_LOCAL_ERROR))[..., None]
    sigma = _LOCAL_BLUR * max(size)
    offset = blurred(error * kept, sigma) / (blurred(kept, sigma) + _LOCAL_DOUBT)
    return ColourCorrection(weights, offset)


def _terms(rgb: np.ndarray, channel: int) -> np.ndarray:
    """The three channels, a constant, and a bend that is nothing at black and at white."""
    own = rgb[:, channel]
    return np.column_stack([rgb, np.ones(len(rgb)), own * (1 - own)])


def _curved(rgb: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return rgb @ weights[:, :3].T + weights[:, 3] + weights[:, 4] * rgb * (1 - rgb)


def _fit_curve(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Fits colours [n, 3] by least squares, again and again, trusting the worst fits less each time."""
    simplest = _simplest_curve(old, new)
    is_clipped = (new < _CLIPPED_BELOW) | (new > _CLIPPED_ABOVE)
    weights = simplest.copy()
    for _ in range(_REWEIGHTINGS):
        errors = np.linalg.norm(old - _curved(new, weights), axis=1)
        spread = max(_MIN_SPREAD, 2 * float(np.median(errors)))
        trust = 1 / (1 + (errors / spread) ** 2) ** 2
        for channel in range(3):
            terms = _terms(new, channel)
            shares = trust * np.where(is_clipped[:, channel], _WEIGHT_OF_CLIPPED, 1)
            weighted = terms.T * shares / shares.sum()
            weights[channel] = np.linalg.solve(
                weighted @ terms + np.diag(_STIFFNESS),
                weighted @ old[:, channel] + _STIFFNESS * simplest[channel],
            )
    return weights.astype(np.float32)


def _simplest_curve(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Explains the cast by a gain. Dark surroundings cannot show one, and get an offset instead."""
    gains = 1 + np.median((old - new) * new / (new**2 + _DARK**2), 0)
    offsets = np.median(old - gains * new, 0)
    return np.column_stack([np.diag(gains), offsets, np.zeros(3)])


def colour_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Returns each pixel's distance in CIELAB, between RGB from 0 to 1."""
    return np.linalg.norm(to_lab(255 * first) - to_lab(255 * second), axis=-1)


def change_between(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Returns how much each pixel changed, in CIELAB. Grain, and edges that moved a pixel, are 0."""
    from scipy import ndimage

    def beyond(colours: np.ndarray, others: np.ndarray) -> np.ndarray:
        lowest = ndimage.minimum_filter(others, (3, 3, 1))
        highest = ndimage.maximum_filter(others, (3, 3, 1))
        return np.linalg.norm(colours - colours.clip(lowest, highest), axis=-1)

    old, new = (to_lab(255 * blurred(rgb, 0.7)).astype(np.float32) for rgb in (old, new))
    return np.maximum(beyond(old, new), beyond(new, old))
