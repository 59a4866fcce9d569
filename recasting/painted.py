"""Turns a mask that the user painted into people, in place of a finder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..common.errors import EvenhandError, check_limit
from ..eval.people.boxes import centre
from ..eval.people.finding import Person
from ..eval.people.found import Found
from ..eval.people.shapes import box_around
from .masks import spread_outward
from .planes import Size, as_floats, size_of
from .who import MAX_PEOPLE

_SPECK = 0.02  # a region up to this share of the largest is a slip of the brush
_MAX_SHAPE_DIFFERENCE = 0.03  # in aspect ratio, as resizing to whole pixels makes it


@dataclass(frozen=True, eq=False)
class Painted(Found):
    """People whose masks the user painted. They are redrawn as painted.

    Their heads are not known, so each person's `head` is their whole box.
    """

    opacity: np.ndarray
    """[height, width], from 0 to 1."""


def people_of_masks(layers: Sequence[np.ndarray], picture: Size) -> Painted:
    """Returns the people of masks that have the picture's shape, at any size."""
    fitted = []
    for layer in layers:
        width, height = size_of(layer)
        if abs((width / height) / (picture[0] / picture[1]) - 1) > _MAX_SHAPE_DIFFERENCE:
            raise EvenhandError(
                f"Paint `mask` on this picture: it is {width} x {height}, another shape than the "
                f"picture's {picture[0]} x {picture[1]}."
            )
        # A sharper filter would ring, and so leave faint paint outside the mask.
        scaled = Image.fromarray(as_floats(layer)).resize(picture, Image.Resampling.BILINEAR)
        fitted.append(np.asarray(scaled))
    return painted_people(np.stack(fitted))


def painted_people(layers: np.ndarray) -> Painted:
    """Returns the people of a mask [layers, height, width], from left to right.

    A single layer has a person in each of its separate regions. With several layers, each
    layer is one person.
    """
    from scipy import ndimage

    opacity = layers.max(0).clip(0, 1)
    solid = opacity > opacity.max() / 2
    if len(layers) == 1:
        labels, _ = ndimage.label(solid, structure=np.ones((3, 3)))
        speck = _SPECK
    else:
        labels = np.where(solid, layers.argmax(0) + 1, 0)
        speck = 0
    sizes = np.bincount(labels.ravel())[1:]  # label 0 is the background
    kept = np.flatnonzero(sizes > speck * sizes.max(initial=0)) + 1
    check_limit(len(kept), MAX_PEOPLE, "separate regions in `mask`", "Paint one for each person.")
    if len(kept) == 0:
        return Painted(people=[], masks=np.zeros((0, *opacity.shape), bool), opacity=opacity)

    boxes = {label: box_around(labels == label) for label in kept}
    from_left = sorted(boxes, key=lambda label: centre(boxes[label]))
    # Soft edges and specks go to the person whose region is nearest.
    nearest_label = spread_outward(labels, np.isin(labels, kept))
    masks = np.stack([(nearest_label == label) & (opacity > 0) for label in from_left])
    people = [Person(box=boxes[label], head=boxes[label]) for label in from_left]
    return Painted(people=people, masks=masks, opacity=opacity)
