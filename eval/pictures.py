"""Pictures on their way to a reader."""

import warnings
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..common.errors import EvenhandError
from .people.faces import Face, find_faces


class Picture:
    """An RGB image whose faces are found once, however many readers ask."""

    def __init__(self, image: Image.Image, file: str = "") -> None:
        self.image, self.file = image, file

    @cached_property
    def faces(self) -> list[Face]:
        return find_faces(self.image)


def open_image(path: Path) -> Image.Image:
    """The picture as a viewer shows it: upright, in 8-bit RGB, with transparency over white."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(path) as stored:
                image = ImageOps.exif_transpose(stored)
                image.load()
    except Image.UnidentifiedImageError:
        raise EvenhandError("not an image that Pillow can open") from None
    except Exception as error:  # Pillow's decoders raise many kinds
        raise EvenhandError(getattr(error, "strerror", None) or str(error)) from error
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        image = Image.fromarray((np.asarray(image) / 257).round().clip(0, 255).astype(np.uint8))
    white = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
