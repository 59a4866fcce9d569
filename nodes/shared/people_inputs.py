"""The three ways to tell a node where the people are: a finder, Find People, or a painted mask."""

import numpy as np
from torch import Tensor

from ...backends.comfy.progress import host_progress
from ...common.errors import EvenhandError
from ...common.progress import with_progress
from ...eval.people.finding import FINDERS
from ...eval.people.found import Found, find_in
from ...eval.pictures import Picture, to_image
from ...eval.weights import Weights
from ...recasting.painted import painted_people
from ...recasting.planes import resized
from .lists import ListInputs
from .widgets import changing_choice

FINDER = changing_choice(
    lambda: list(FINDERS),
    "photos is for any real model, and downloads 540 MB when first run. scenes is for the scenes model.",
)
_MAX_SHAPE_DIFFERENCE = 0.03
"""How far a mask's aspect ratio may be from its picture's, as resizing to whole pixels makes it."""


def people_in(pictures: list[Tensor], inputs: ListInputs, weights: Weights) -> list[Found]:
    """Returns each picture's people, from the node's `people`, `mask` or `finder`."""
    people, masks = inputs.all("people"), inputs.all("mask")
    if people and masks:
        raise EvenhandError("Wire `people` or `mask`, not both.")
    if masks:
        layers = [layer for mask in masks for layer in mask.reshape(-1, *mask.shape[-2:])]
        return _people_from_masks(pictures, layers)
    if not people:
        return find_people(pictures, inputs.one("finder"), weights)
    found = [each for batch in people for each in batch]
    if [each.masks.shape[1:] for each in found] != [tuple(pixels.shape[:2]) for pixels in pictures]:
        raise EvenhandError("Wire the same images to Find People and to this node: these differ.")
    return found


def find_people(pictures: list[Tensor], finder_name: str, weights: Weights) -> list[Found]:
    finder = FINDERS.named(finder_name).make(weights)
    return [
        find_in(Picture(to_image(pixels)), finder)
        for pixels in with_progress(pictures, host_progress())
    ]


def _people_from_masks(pictures: list[Tensor], masks: list[Tensor]) -> list[Found]:
    if not any(mask.any() for mask in masks):
        raise EvenhandError("Paint over each person, or unwire `mask`: it is empty.")
    if len(pictures) == 1:  # several masks are then one for each person
        masks_by_picture = [masks]
    elif len(masks) == 1:
        masks_by_picture = [masks] * len(pictures)
    elif len(masks) == len(pictures):
        masks_by_picture = [[mask] for mask in masks]
    else:
        raise EvenhandError(
            f"Give one mask, or one for each picture: there are {len(masks)} for {len(pictures)}. "
            "From Find People, wire `people`."
        )
    found: list[Found] = []
    for pixels, its_masks in zip(pictures, masks_by_picture, strict=True):
        found.append(painted_people(np.stack([_fitted_to(pixels, mask) for mask in its_masks])))
    return found


def _fitted_to(pixels: Tensor, mask: Tensor) -> np.ndarray:
    """Returns the mask at the picture's size."""
    height, width = pixels.shape[:2]
    mask_height, mask_width = mask.shape
    if abs((mask_width / mask_height) / (width / height) - 1) > _MAX_SHAPE_DIFFERENCE:
        raise EvenhandError(
            f"Paint `mask` on this picture: it is {mask_width} x {mask_height}, another shape than "
            f"the picture's {width} x {height}."
        )
    return resized(mask.float().cpu().numpy(), (width, height)).clip(0, 1)
