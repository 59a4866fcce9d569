"""A picture's people together with their masks, and a preview that numbers them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..pictures import Picture
from .boxes import box_height, centre
from .finding import Finder, Person, foreground_of
from .skin_colour import skin_and_hair_by_colour

WITH_BACKGROUND = "photos with background"

# Okabe and Ito's palette, which colour-blind people can tell apart.
_TINTS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
_TINT_OPACITY = 115  # of 255
_MIN_BADGE_RADIUS = 7  # pixels
_BADGE_RADII_IN_A_PICTURE = 26
_RADII_BETWEEN_BADGES = 2.4  # from centre to centre
_FONT_SIZE_PER_RADIUS = 1.3
# Standing a whole picture's height lower then counts as much as a head twice as large.
_WEIGHT_OF_LOWNESS = 0.7


@dataclass(frozen=True, eq=False)
class Found:
    """The people of one picture from left to right, with masks as booleans [people, height, width]."""

    people: Sequence[Person]
    masks: np.ndarray
    skin_and_hair: np.ndarray | None = field(default=None, kw_only=True)
    """Booleans [height, width]: true on the people's own skin and hair, and false on clothes."""
    background: np.ndarray | None = field(default=None, kw_only=True)
    """Booleans [height, width]: true on those who were passed over as part of the background."""
    background_count: int = field(default=0, kw_only=True)

    def others_than(
        self, people: Sequence[int], part: tuple[slice, slice] = np.s_[:, :]
    ) -> np.ndarray:
        """Returns the pixels of everybody else, in a part of the picture. The background's people count."""
        rows, columns = part
        masks = self.masks[:, rows, columns]
        anybody = masks.any(0) if self.background is None else masks.any(0) | self.background[part]
        return np.asarray(anybody & ~masks[list(people)].any(0))

    def note_on_background(self) -> str:
        """Returns a clause that says how many people were passed over, or "" if none were."""
        if not self.background_count:
            return ""
        count = self.background_count
        return f"{count} more in the background, whom the finder '{WITH_BACKGROUND}' takes too"

    def back_to_front(self) -> list[int]:
        """Returns the people's indices, the farthest first.

        Somebody nearer has a larger head, and reaches lower in the picture.
        """

        def nearness(index: int) -> float:
            person = self.people[index]
            _, _, _, bottom = person.box
            lowness = bottom / self.masks.shape[1]
            return math.log(max(1, box_height(person.head))) + _WEIGHT_OF_LOWNESS * lowness

        return sorted(range(len(self.people)), key=nearness)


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
    preview = image.copy()
    for index, mask in enumerate(found.masks):
        opacity = Image.fromarray(mask * np.uint8(_TINT_OPACITY))
        preview.paste(_tint(index), mask=opacity)
    draw = ImageDraw.Draw(preview)
    radius = max(_MIN_BADGE_RADIUS, min(image.size) // _BADGE_RADII_IN_A_PICTURE)
    font = ImageFont.load_default(_FONT_SIZE_PER_RADIUS * radius)
    for index, (x, y) in enumerate(places_of_numbers(found, radius)):
        badge = (x - radius, y - radius, x + radius, y + radius)
        draw.ellipse(badge, fill="black", outline=_tint(index), width=radius // 5)
        draw.text((x, y), str(index + 1), fill="white", font=font, anchor="mm")
    return preview


def places_of_numbers(found: Found, radius: int) -> list[tuple[int, int]]:
    """Returns the centre of a round badge for each person, so that no two badges touch.

    It is the free place nearest to the chest: on the person, or off them if they have no room.
    """
    height, width = found.masks.shape[1:]
    rows, columns = np.meshgrid(_steps_within(height, radius), _steps_within(width, radius))
    far = width + height
    crowding = np.zeros(rows.shape)
    places = []
    for person, mask in zip(found.people, found.masks, strict=True):
        _, _, _, chin = person.head
        from_chest = np.hypot(columns - centre(person.head)[0], rows - (chin + 2 * radius))
        best = (from_chest + np.where(mask[rows, columns], 0, far) + crowding).argmin()
        x, y = int(columns.flat[best]), int(rows.flat[best])
        crowding[np.hypot(columns - x, rows - y) < _RADII_BETWEEN_BADGES * radius] += 2 * far
        places.append((x, y))
    return places


def _steps_within(length: int, radius: int) -> range:
    """Returns the places along one side at which a badge fits, or the middle if it is too short."""
    return range(radius, length - radius, max(1, radius // 2)) or range(
        length // 2, length // 2 + 1
    )


def _tint(index: int) -> str:
    return _TINTS[index % len(_TINTS)]
