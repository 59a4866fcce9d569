"""Decides which pixels of a cut may change for each person. It works on `Cut.sketch`."""

from collections.abc import Sequence

import numpy as np

from ..common.errors import EvenhandError
from ..eval.people.boxes import Box, box_height, box_width, centre
from ..eval.people.found import Found
from ..eval.people.shapes import box_around
from .masks import distance_to
from .painted import Painted
from .planes import at_most, ramp, sampled, size_of
from .windows import clipped, grown, joined

HEAD_AND_SKIN = "head and skin"
UPPER_BODY = "upper body"
WHOLE_PERSON = "whole person"
EXTENTS = (HEAD_AND_SKIN, UPPER_BODY, WHOLE_PERSON)
"""How much of a person can be redrawn."""

# These lengths are in heads, from the brow to the chin.
MARGIN = 0.08
"""Around a region, fully redrawn."""
FEATHER = 0.14
"""Beyond the margin, fading out."""
_CHIN_TO_WAIST = 2.0
_BROW_TO_EARS = 0.4  # where the hair is widest
_CHIN_TO_EARS = 0.6
_HAIR_ABOVE_BROW = 0.55
_HAIR_HALF_WIDTH = 0.8
_HAIR_BELOW_CHIN = 0.6
_NECK_HALF_WIDTH = 0.3
_NECK_BELOW_CHIN = 0.15

_MEASURING_SIDE = 1024  # a larger mask is measured at this size


def check_extent(extent: str) -> None:
    if extent not in EXTENTS:
        raise EvenhandError(f"`redraw` is one of {', '.join(EXTENTS)}, not {extent!r}.")


def head_height(found: Found, person: int) -> float:
    """Returns a head's height in pixels. For a painted person, it is guessed from their size."""
    head = found.people[person].head
    if isinstance(found, Painted):
        return max(1, min(box_width(head), box_height(head)) / 2)
    return max(1, box_height(head))


def region_box(found: Found, person: int, extent: str = WHOLE_PERSON) -> Box:
    """Returns the box, within the picture, around all that `opacities` would cover of a person."""
    if isinstance(found, Painted):
        return box_around(found.masks[person])
    size = size_of(found.masks[person])
    head, unit = found.people[person].head, head_height(found, person)
    _, brow, _, chin = head
    x, _ = centre(head)
    beside = _HAIR_HALF_WIDTH * unit
    boxes = [
        (x - beside, brow - _HAIR_ABOVE_BROW * unit, x + beside, chin + _HAIR_BELOW_CHIN * unit)
    ]

    small = at_most(size, _MEASURING_SIDE)
    mask = sampled(found.masks[person], small, (0, 0, *size))
    skin = (
        mask if found.skin_and_hair is None else sampled(found.skin_and_hair, small, (0, 0, *size))
    )
    across, down = size[0] / small[0], size[1] / small[1]
    below_chin = ((np.arange(small[1])[:, None] + 0.5) * down - chin) / unit
    mask = _within_extent(mask, skin, below_chin, extent)
    if mask.any():
        left, top, right, bottom = box_around(mask)
        boxes.append((left * across, top * down, right * across, bottom * down))
    return clipped(grown(joined(*boxes), (MARGIN + FEATHER) * unit), size)


def opacities(found: Found, chosen: Sequence[int], extent: str) -> np.ndarray:
    """Returns how fully each pixel is redrawn for each chosen person, as [chosen, height, width].

    No two layers overlap, and none covers another person.
    """
    layers = np.zeros((len(chosen), *found.masks.shape[1:]), np.float32)
    for index, person in enumerate(chosen):
        if isinstance(found, Painted):
            layers[index] = _painted_opacity(found, person)
        else:
            layers[index] = _found_opacity(found, person, extent)
    if len(chosen) > 1:  # a pixel between two people goes to the nearer
        distances = np.stack([distance_to(found.masks[person]) for person in chosen])
        distances[layers == 0] = np.finfo(np.float32).max
        nearest = distances.argmin(0)
        for index, layer in enumerate(layers):
            layer[nearest != index] = 0
    return layers


def head_and_skin(found: Found, person: int) -> np.ndarray:
    """Returns what a change of role is expected to change: the head, room for new hair, and skin."""
    if isinstance(found, Painted):
        return found.masks[person]
    return _core(found, person, HEAD_AND_SKIN)


def _painted_opacity(painted: Painted, person: int) -> np.ndarray:
    """Follows the paint, and fades in from its edge, so that nothing outside it changes."""
    feather = max(1, FEATHER * head_height(painted, person) / 2)
    fade = ramp(distance_to(painted.opacity == 0), 0, feather)
    return np.where(painted.masks[person], painted.opacity * fade, 0)


def _found_opacity(found: Found, person: int, extent: str) -> np.ndarray:
    """Covers the person's extent with a margin, and fades out beyond that."""
    heads_away = distance_to(_core(found, person, extent)) / head_height(found, person)
    return np.where(found.others_than([person]), 0, ramp(heads_away, MARGIN + FEATHER, MARGIN))


def _core(found: Found, person: int, extent: str) -> np.ndarray:
    """Returns the pixels that must be redrawn: that much of the person, and room for new hair."""
    mask, head, unit = found.masks[person], found.people[person].head, head_height(found, person)
    _, _, _, chin = head
    rows, columns = np.ogrid[: mask.shape[0], : mask.shape[1]]
    sideways = np.abs(columns + 0.5 - centre(head)[0]) / unit
    below_chin = (rows + 0.5 - chin) / unit
    skin = mask if found.skin_and_hair is None else found.skin_and_hair
    return _within_extent(mask, skin, below_chin, extent) | _room_for_hair(sideways, below_chin)


def _within_extent(
    mask: np.ndarray, skin: np.ndarray, below_chin: np.ndarray, extent: str
) -> np.ndarray:
    """`below_chin` gives each row's place in heads. Skin counts wherever it is."""
    if extent == WHOLE_PERSON:
        return mask
    lowest = _CHIN_TO_WAIST if extent == UPPER_BODY else 0
    return mask & ((below_chin < lowest) | skin)


def _room_for_hair(sideways: np.ndarray, below_chin: np.ndarray) -> np.ndarray:
    """Returns a dome over the head, whose sides fall to the shoulders but not on the chest.

    The arguments give each pixel's place in heads, from the middle of the chin.
    """
    above_ears = (below_chin + _CHIN_TO_EARS).clip(max=0)
    dome_height = _BROW_TO_EARS + _HAIR_ABOVE_BROW
    under_dome = np.hypot(sideways / _HAIR_HALF_WIDTH, above_ears / dome_height) < 1
    lowest = np.where(sideways > _NECK_HALF_WIDTH, _HAIR_BELOW_CHIN, _NECK_BELOW_CHIN)
    return under_dome & (below_chin < lowest)
