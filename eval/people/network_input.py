"""Prepares a picture for the finder's networks."""

import torch
from PIL import Image
from torch import Tensor

from ..pictures import IMAGENET_MEAN, IMAGENET_STD, as_batch

MODELS_FOLDER = "people"
_MAX_ASPECT = 4  # a longer strip is scaled as if it had this shape


def size_with_area(size: tuple[int, int], area: int, least: int) -> tuple[int, int]:
    """Returns a width and height of this shape and about this area, each at least `least`."""
    width, height = size
    scale = (area / max(width * height, max(size) ** 2 / _MAX_ASPECT)) ** 0.5
    return max(least, round(width * scale)), max(least, round(height * scale))


def network_input(image: Image.Image, size: tuple[int, int]) -> Tensor:
    """Returns the image resized and normalised, as [1, 3, height, width]."""
    pixels = as_batch([image.resize(size, Image.Resampling.BILINEAR)])
    mean, deviation = torch.tensor([IMAGENET_MEAN, IMAGENET_STD])[..., None, None]
    return (pixels - mean) / deviation
