"""Pictures on their way to a reader."""

import io
import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps
from torch import Tensor

from ..common.errors import EvenhandError
from .people.faces import SURE, Face, possible_faces

_BLACK_POINT_COMPENSATION: Any = 0x2000  # older Pillows have no name for it


class Picture:
    """An RGB image whose faces are found once, however many readers ask."""

    def __init__(self, image: Image.Image, file: str = "") -> None:
        self.image, self.file = image, file

    @cached_property
    def possible_faces(self) -> list[Face]:
        return possible_faces(self.image)

    @cached_property
    def faces(self) -> list[Face]:
        """Those that the detector is sure of, the largest first."""
        return [face for face in self.possible_faces if face.confidence >= SURE]


def over_white(pixels: Tensor) -> Tensor:
    """From [height, width, 1, 3 or 4] in 0..1, to three channels."""
    pixels = pixels.float().cpu().nan_to_num().clamp(0, 1)
    if pixels.shape[-1] == 4:
        pixels = torch.lerp(torch.ones(3), pixels[..., :3], pixels[..., 3:])
    return pixels.expand(-1, -1, 3)


def to_image(pixels: Tensor) -> Image.Image:
    """Rounded down as Save Image does, so that the saved file gives the same readings."""
    return Image.fromarray((over_white(pixels) * 255).byte().numpy())


def open_image(path: Path) -> Image.Image:
    """The picture as a viewer shows it: upright, in 8-bit sRGB, with transparency over white."""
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
    if image.mode == "F":
        image = _from_floats(np.nan_to_num(np.asarray(image)))
    elif image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        image = Image.fromarray((np.asarray(image) / 257).round().clip(0, 255).astype(np.uint8))
    layered = _in_srgb(image).convert("RGBA")
    layered.putalpha(image.convert("RGBA").getchannel("A"))
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), layered).convert("RGB")


def _from_floats(values: np.ndarray) -> Image.Image:
    """A floating-point file does not say what white is. It is 1, or else 255."""
    if (brightest := np.percentile(values, 99)) > 255:
        raise EvenhandError("floating-point values above 255; save it with 8 or 16 bits")
    levels = values * (255 if brightest <= 2 else 1)
    return Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))


def _in_srgb(image: Image.Image) -> Image.Image:
    if not (profile := image.info.get("icc_profile")):
        return image
    plain = image.convert(
        image.mode if image.mode == "CMYK" else Image.getmodebase(image.mode).replace("P", "RGB")
    )
    try:
        converted = ImageCms.profileToProfile(
            plain,
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            "RGB",
            flags=_BLACK_POINT_COMPENSATION,
        )
    except (ImageCms.PyCMSError, OSError):  # viewers ignore a profile that does not fit the file
        return image
    return converted or image
