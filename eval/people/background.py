"""Marks the people who are in the background: well behind the picture's subject, or out of focus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from .boxes import Box, box_height
from .finding import Person

# A head is in the background if it is smaller than this share of the subject's. The share grows with
# the blur, but stays below 1, since a blurred head that is as large is beside or before the subject.
_SHARES_OF_SHARPNESS = (0.15, 0.35)
_SMALLEST_HEADS = (0.72, 0.5)
_WEIGHT_OF_A_FACE = 3  # in choosing the subject, against somebody whose face does not show
_MIN_SUBJECT_PROMINENCE = 0.6  # of the highest

_MAX_SIZE = 1024  # pixels; sharpness is judged in a picture no larger than this
_FINE_BLUR, _COARSE_BLUR = 0.7, 2.5  # pixels
_EDGE_PERCENTILE = 98
_LEAST_SHARPNESS = 0.01


def with_background_marked(image: Image.Image, people: Sequence[Person]) -> list[Person]:
    """Compares each head with the subject's. Of several subjects, the farthest sets the measure."""
    if len(people) < 2:
        return list(people)
    heads = np.array([box_height(person.head) for person in people])
    sharpness = np.array([_sharpness(image, person.head) for person in people])
    weights = np.array([_WEIGHT_OF_A_FACE if person.face else 1 for person in people])
    prominence = heads * sharpness * weights
    is_subject = prominence >= _MIN_SUBJECT_PROMINENCE * prominence.max()
    subject = np.where(is_subject, heads, np.inf).argmin()
    smallest = np.interp(sharpness / sharpness[subject], _SHARES_OF_SHARPNESS, _SMALLEST_HEADS)
    in_background = heads < smallest * heads[subject]
    return [
        replace(person, in_background=is_behind)
        for person, is_behind in zip(people, in_background.tolist(), strict=True)
    ]


def _sharpness(image: Image.Image, head: Box) -> float:
    """Returns how much the head's strongest edges lose by blurring, whatever their contrast."""
    from scipy import ndimage

    scale = min(1, _MAX_SIZE / max(image.size))
    crop = image.crop(head).convert("L")
    size = max(2, round(crop.width * scale)), max(2, round(crop.height * scale))
    levels = np.asarray(crop.resize(size), np.float32)
    fine, coarse = (
        np.percentile(ndimage.gaussian_gradient_magnitude(levels, blur), _EDGE_PERCENTILE)
        for blur in (_FINE_BLUR, _COARSE_BLUR)
    )
    return max(_LEAST_SHARPNESS, float(fine / coarse) - 1 if coarse else 0)
