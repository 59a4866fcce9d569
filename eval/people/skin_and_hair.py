"""Tells a person's skin and hair from their clothes, by what each part is and not by its colour."""

import numpy as np
from PIL import Image
from torch.nn import functional

from ..weights import Weights
from .body_parts import Part, part_chances
from .shapes import box_around, enlarged

_PATCHES = 1000
_MAX_SIZE = 512  # pixels; a larger person is shrunk for this
_CONTEXT = 0.08  # around the person, as a share of their longer side
_COLOURS = 24
_NEARBY_PATCHES = 1.2
_WEIGHT_OF_COLOUR = 0.75
_MIN_CHANCE = 0.42  # less than half, since a hand left out is worse than a cuff taken in
_LOGITS_PER_CHANCE = 10
_DOUBT_OF_NOBODY = 0.8  # within a mask, what looks like nobody is mostly a patch on the outline
_WEIGHT_OF_SKIN_ELSEWHERE = 0.6


def mark_skin_and_hair(
    weights: Weights, image: Image.Image, mask: np.ndarray, skin_and_hair: np.ndarray
) -> None:
    """Sets `skin_and_hair` on one person's own. Both arrays are booleans [height, width]."""
    left, top, right, bottom = box_around(mask)
    margin = round(_CONTEXT * max(right - left, bottom - top))
    left, top = max(0, left - margin), max(0, top - margin)
    right, bottom = min(image.width, right + margin), min(image.height, bottom + margin)
    inside = mask[top:bottom, left:right]
    scale = min(1, _MAX_SIZE / max(inside.shape))
    size = max(1, round(scale * (right - left))), max(1, round(scale * (bottom - top)))
    crop = image.resize(size, Image.Resampling.BILINEAR, (left, top, right, bottom))
    small_mask = np.asarray(Image.fromarray(inside).resize(size))

    chances = part_chances(weights, crop, _PATCHES)
    patch_size = crop.width / chances.shape[2]
    parts = functional.interpolate(chances[None], small_mask.shape, mode="bilinear")[0].numpy()
    parts /= 1 - _DOUBT_OF_NOBODY * parts[Part.NOBODY]
    skin = parts[Part.SKIN] + parts[Part.FACE]
    chance = _fitted_to_colours(skin, parts[Part.HAIR], crop, small_mask, patch_size)
    logits = _LOGITS_PER_CHANCE * (chance - _MIN_CHANCE)
    skin_and_hair[top:bottom, left:right] |= inside & enlarged(logits, (right - left, bottom - top))


def _fitted_to_colours(
    skin: np.ndarray, hair: np.ndarray, crop: Image.Image, mask: np.ndarray, patch_size: float
) -> np.ndarray:
    """Averages each pixel's chance with that of the person's nearby pixels of the same colour.

    The chances come in patches. This moves their borders to the edge of a sleeve or a collar.
    A colour that is skin nearly everywhere on this person also counts where a patch missed it.
    """
    from scipy import ndimage

    chance = skin + hair
    if not mask.any():
        return chance
    palette = Image.fromarray(np.asarray(crop)[mask][None]).quantize(_COLOURS)
    colours = np.asarray(palette)[0]
    fitted = chance.copy()
    for colour in np.unique(colours):
        same = np.zeros_like(mask)
        same[mask] = colours == colour
        total = _mean_nearby(chance * same, patch_size)
        count = _mean_nearby(same.astype(np.float32), patch_size)
        fitted[same] += _WEIGHT_OF_COLOUR * (total[same] / count[same] - chance[same])
        fitted[same] = fitted[same].clip(min=_WEIGHT_OF_SKIN_ELSEWHERE * skin[same].mean())
    return ndimage.gaussian_filter(fitted, 1)


def _mean_nearby(values: np.ndarray, patch_size: float) -> np.ndarray:
    """Averages over a square twice, which is much like a Gaussian blur and far quicker."""
    from scipy import ndimage

    side = 2 * round(_NEARBY_PATCHES * patch_size) + 1
    return ndimage.uniform_filter(ndimage.uniform_filter(values, side), side)
