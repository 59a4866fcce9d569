"""Turns image files and ComfyUI's tensors into the RGB pictures that finders and readers take."""

import io
import stat
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps
from torch import Tensor

from ..common.errors import EvenhandError
from .people.faces import Face, find_prominent_faces

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)
_BLACK_POINT_COMPENSATION: Any = 0x2000  # older Pillows have no name for this flag
_PHONE_SUFFIXES = (".heic", ".heif")
_16_BIT_LEVELS_PER_8_BIT_LEVEL = 257
_MAX_OVEREXPOSED_WHITE = 2  # a floating-point file whose white is 1 may have brighter highlights


class Picture:
    """An RGB image with its file's name. Its faces are found once, however many readers ask."""

    def __init__(self, image: Image.Image, file: str = "") -> None:
        self.image = image
        self.file = file

    @cached_property
    def possible_faces(self) -> list[Face]:
        """The faces that the quick search finds, doubtful ones too, the largest first."""
        return find_prominent_faces(self.image)

    @cached_property
    def faces(self) -> list[Face]:
        """The faces that the detector is sure of, the largest first."""
        return [face for face in self.possible_faces if face.is_sure]


def over_white(pixels: Tensor) -> Tensor:
    """Converts [height, width, 1, 3 or 4], in 0..1 or as bytes, to RGB in 0..1 over white."""
    if pixels.dtype == torch.uint8:
        pixels = pixels / 255
    pixels = pixels.float().cpu().nan_to_num().clamp(0, 1)
    if pixels.shape[-1] == 4:
        pixels = torch.lerp(torch.ones(3), pixels[..., :3], pixels[..., 3:])
    return pixels.expand(-1, -1, 3)


def to_image(pixels: Tensor) -> Image.Image:
    """Converts [height, width, channels] in 0..1 to an RGB image.

    It rounds down as Save Image does, so that the saved file gives the same readings.
    """
    return Image.fromarray((over_white(pixels) * 255).byte().numpy())


def as_batch(images: Sequence[Image.Image]) -> Tensor:
    """Stacks RGB images of one size as [images, 3, height, width] in 0..1."""
    pixels = np.stack([np.asarray(image) for image in images])
    return torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255


def open_image(path: Path) -> Image.Image:
    """Opens a file as a viewer shows it: upright, in 8-bit sRGB, with transparency over white."""
    return decode(identify(path))


def identify(path: Path) -> Image.Image:
    """Reads only a file's header. The caller closes the result, or gives it to `decode`."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # a pipe would be waited on for ever
            raise OSError("not a regular file")
        with warnings.catch_warnings():
            # Pillow warns from 89 megapixels, which phones exceed, and refuses twice that.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            return Image.open(path)
    except Image.UnidentifiedImageError:
        if path.suffix.lower() in _PHONE_SUFFIXES:
            raise EvenhandError("HEIC is not read; export it as a JPEG") from None
        raise EvenhandError("not an image that Pillow can open") from None
    except Exception as error:  # Pillow's decoders raise many kinds
        raise what_to_do_about(error) from error


def decode(stored: Image.Image) -> Image.Image:
    """Finishes what `identify` began, and closes the file. It may run on another thread."""
    try:
        with stored:
            image = ImageOps.exif_transpose(stored)
            image.load()
    except Exception as error:
        raise what_to_do_about(error) from error
    image = to_8_bits(image)
    if image.mode == "RGB" and "transparency" not in image.info:
        return _to_srgb(image)
    with_alpha = _to_srgb(image).convert("RGBA")
    with_alpha.putalpha(image.convert("RGBA").getchannel("A"))
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), with_alpha).convert("RGB")


def what_to_do_about(error: Exception) -> EvenhandError:
    cause = getattr(error, "strerror", None) or str(error)
    if isinstance(error, Image.DecompressionBombError):
        return EvenhandError("it has too many pixels; save a copy of 170 megapixels or fewer")
    if "MAX_TEXT" in cause or "too large" in cause:
        return EvenhandError("it holds too much text; save a copy without its metadata")
    if "truncated" in cause.lower():
        return EvenhandError(
            "it is truncated; copy it again, or open it in a viewer and save it anew"
        )
    return EvenhandError(cause)


def to_8_bits(image: Image.Image) -> Image.Image:
    """Rescales floating-point and 16-bit grey, which Pillow's `convert` would clip."""
    if image.mode == "F":
        # Such a file does not say what white is. It is taken to be 1, or else 255.
        levels = np.nan_to_num(np.asarray(image))
        brightest = np.percentile(levels, 99)
        if brightest > 255:
            raise EvenhandError("floating-point values above 255; save it with 8 or 16 bits")
        if brightest <= _MAX_OVEREXPOSED_WHITE:
            levels = levels * 255
    elif image.mode.startswith("I"):
        levels = np.asarray(image) / _16_BIT_LEVELS_PER_8_BIT_LEVEL
    else:
        return image
    return Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))


def _to_srgb(image: Image.Image) -> Image.Image:
    """Applies the image's colour profile, if it has one."""
    profile = image.info.get("icc_profile")
    if not profile:
        return image
    mode = "CMYK" if image.mode == "CMYK" else Image.getmodebase(image.mode).replace("P", "RGB")
    without_alpha = image.convert(mode)
    try:
        converted = ImageCms.profileToProfile(
            without_alpha,
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            "RGB",
            flags=_BLACK_POINT_COMPENSATION,
        )
    except (ImageCms.PyCMSError, OSError):  # viewers ignore a profile that does not fit the file
        return image
    return converted or image
