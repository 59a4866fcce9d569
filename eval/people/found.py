"""A picture's people with their masks, and a preview that numbers them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..pictures import Picture
from .finding import Finder, Person, centre

_TINTS = (
    (0, 114, 178),
    (230, 159, 0),
    (0, 158, 115),
    (204, 121, 167),
    (213, 94, 0),
    (86, 180, 233),
)


@dataclass(frozen=True, eq=False)
class Found:
    people: Sequence[Person]
    """From left to right."""
    masks: np.ndarray
    """[people, height, width] as booleans."""


def find_in(picture: Picture, finder: Finder) -> Found:
    people = finder.find(picture)
    return Found(people, finder.masks(picture, people))


def numbered(image: Image.Image, found: Found) -> Image.Image:
    pixels, size = np.array(image), max(12, min(image.size) // 14)
    for index, mask in enumerate(found.masks):
        pixels[mask] = 0.55 * pixels[mask] + 0.45 * np.array(_TINTS[index % len(_TINTS)])
    preview = Image.fromarray(pixels)
    pen, font = ImageDraw.Draw(preview), ImageFont.load_default(size)
    for number, (person, mask) in enumerate(zip(found.people, found.masks, strict=True), 1):
        row = int(min(person.head[3] + size, image.height - size))
        chest = np.flatnonzero(mask[max(0, row)])  # in a profile, it is not under the face
        at = float(np.median(chest)) if chest.size else centre(person.head)[0], row
        pen.text(at, str(number), "white", font, "mm", stroke_width=size // 8, stroke_fill="black")
    return preview
