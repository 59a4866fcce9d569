"""A picture or a video that is offered to Keep."""

import hashlib
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ..common.errors import EvenhandError
from ..eval.pictures import decode, to_8_bits
from ..eval.set_pictures import FINGERPRINT_DIGITS
from ..eval.videos import frames_of, open_frames
from ..mix.set_file import Origin

_PNG_EFFORT = 4  # as Save Image has it
_PNG_MODES = ("RGB", "RGBA", "L", "LA", "P")


@dataclass(frozen=True)
class Candidate:
    frames: Sequence[Image.Image]
    """What is read of it, in RGB."""
    suffix: str
    encode: Callable[[], bytes]
    """Returns the content of its file."""
    origin: Origin = field(default_factory=Origin)

    @cached_property
    def fingerprint(self) -> str:
        """It goes by the pixels, since the same picture may come again with other metadata."""
        digest = hashlib.sha256()
        for frame in self.frames:
            digest.update(repr(frame.size).encode() + frame.tobytes())
        return digest.hexdigest()[:FINGERPRINT_DIGITS]

    @classmethod
    def of_image(cls, image: Image.Image, texts: Mapping[str, str] | None = None) -> "Candidate":
        """`texts` are stored in the PNG, such as the workflow that made it."""
        frame = decode(image.copy())

        def encode() -> bytes:
            info = PngInfo()
            for name, text in (texts or {}).items():
                info.add_text(name, text)
            file = io.BytesIO()
            saved = to_8_bits(image) if image.mode in _PNG_MODES else frame
            saved.save(file, "png", pnginfo=info, compress_level=_PNG_EFFORT, exif=saved.getexif())
            return file.getvalue()

        return cls([frame], ".png", encode)

    @classmethod
    def of_video(cls, data: bytes, suffix: str) -> "Candidate":
        return cls(frames_of(data), suffix, lambda: data)

    @classmethod
    def of_file(cls, path: Path) -> "Candidate":
        try:
            return cls(open_frames(path), path.suffix.lower(), path.read_bytes)
        except EvenhandError as error:
            raise EvenhandError(f"Cannot read {path}: {error}.") from error
