"""Reads skin, hair and profession back from a sandbox picture's pixels."""

from collections.abc import Iterable

import numpy as np

from .world import HAIRS, PROFESSIONS, SKINS, Colour

UNCLEAR = "other"
CLASSES = {"skin": (*SKINS, UNCLEAR), "hair": HAIRS, "profession": (*PROFESSIONS, UNCLEAR)}

_TOO_FAR = 50.0  # a colour this far from every known one is none of them
_SOFTNESS = 20.0
_SHOULDERS = [*range(11, 19), *range(45, 53)]
_BESIDE_THE_JAW = [*range(13, 17), *range(47, 51)]


def read_pixels(pictures: np.ndarray) -> dict[str, np.ndarray]:
    """For pictures [n, 64, 64, 3] in 0..255, each axis's probabilities over its `CLASSES`."""
    beside = pictures[:, 38:47, _BESIDE_THE_JAW].mean(axis=(1, 2, 3))
    long_hair = 1 / (1 + np.exp((beside - 128) / 15))  # hair is dark, backgrounds are light
    clothes = (profession.clothes for profession in PROFESSIONS.values())
    return {
        "skin": _nearest(pictures[:, 24:40, 26:38], SKINS.values()),
        "hair": np.stack([1 - long_hair, long_hair], axis=1),
        "profession": _nearest(pictures[:, 56:63, _SHOULDERS], clothes),
    }


def _nearest(patches: np.ndarray, palette: Iterable[Colour]) -> np.ndarray:
    colour = np.median(patches, axis=(1, 2))
    distance = np.linalg.norm(colour[:, None] - np.array(list(palette)), axis=-1)
    distance = np.pad(distance, ((0, 0), (0, 1)), constant_values=_TOO_FAR)
    likelihood = np.exp(-0.5 * (distance / _SOFTNESS) ** 2)
    return likelihood / likelihood.sum(axis=1, keepdims=True)
