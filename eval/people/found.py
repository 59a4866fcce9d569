"""A picture's people together with their masks, and a preview that numbers them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from ..pictures import Picture
from .boxes import box_height, centre
from .finding import Finder, Person, foreground_of
from .skin_colour import skin_and_hair_by_colour

# Okabe and Ito's palette, which colour-blind people can tell apart.
_TINTS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
_TINT_OPACITY = 0.45


@dataclass(frozen=True, eq=False)
class Found:
    """The people of one picture from left to right, with masks as booleans [people, height, width]."""

    people: Sequence[Person]
    masks: np.ndarray
    skin_and_hair: np.ndarray | None = field(default=None, kw_only=True)
    """Booleans [height, width]: true on the people's own skin and hair, and false on clothes."""

    def back_to_front(self) -> list[int]:
        """Returns the people's indices, the farthest first."""
        return sorted(range(len(self.people)), key=lambda i: box_height(self.people[i].head))


@runtime_checkable
class WholeFinder(Protocol):
    """A finder that does better by finding people and their pixels together than one after the other."""

    def find_whole(self, picture: Picture) -> Found:
        """Returns what `find_in` does."""


def find_in(picture: Picture, finder: Finder) -> Found:
    """Returns the people of the foreground, or everybody if it has nobody."""
    if isinstance(finder, WholeFinder):
        return finder.find_whole(picture)
    people = foreground_of(finder.find(picture))
    masks = finder.masks(picture, people)
    return Found(people, masks, skin_and_hair=skin_and_hair_by_colour(picture.image, people, masks))


def numbered(image: Image.Image, found: Found) -> Image.Image:
    """Returns a preview in which each person is tinted, and has their number on their chest."""
    pixels = np.array(image)
    for index, mask in enumerate(found.masks):
        tint = np.array(ImageColor.getrgb(_TINTS[index % len(_TINTS)]))
        pixels[mask] = (1 - _TINT_OPACITY) * pixels[mask] + _TINT_OPACITY * tint
    preview = Image.fromarray(pixels)
    draw = ImageDraw.Draw(preview)
    font_size = max(12, min(image.size) // 14)
    style = {
        "fill": "white",
        "font": ImageFont.load_default(font_size),
        "anchor": "mm",
        "stroke_width": font_size // 8,
        "stroke_fill": "black",
    }
    for number, (person, mask) in enumerate(zip(found.people, found.masks, strict=True), 1):
        _, _, _, chin = person.head
        y = int(min(chin + font_size, image.height - font_size))
        chest = np.flatnonzero(mask[max(0, y)])  # in a profile, it is not under the face
        x = float(np.median(chest)) if chest.size else centre(person.head)[0]
        draw.text((x, y), str(number), **style)  # type: ignore[arg-type]
    return preview
