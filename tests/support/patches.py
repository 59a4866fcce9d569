"""Pictures whose people are squares of colour, with a reader and a disobedient painter of them.

A square's red, green and blue are the reader's chances for its look. The test kit loads this file
inside ComfyUI too, so it imports only the package's top level.
"""

import random
import re
import sys

from PIL import Image

import evenhand

LOOKS = ("scarlet", "emerald", "azure")
SHADES = ("bright", "dim")
MIX = "look: scarlet, emerald, azure"
SCARLET, EMERALD, AZURE = (240, 0, 0), (0, 240, 0), (0, 0, 240)
FACING_AWAY = (255, 255, 255)
"""Somebody who is found, and cannot be read."""
_COLUMNS, _SIDE = 4, 32


def dim(colour):
    return tuple(level // 2 for level in colour)


def picture(*people, serial=0, passer_by=None):
    """`serial` tells apart pictures of the same people. The passer-by is small, and stands last."""
    image = Image.new("RGB", (_COLUMNS * _SIDE, _SIDE + 16))
    for column, colour in enumerate(people):
        image.paste(colour, (column * _SIDE + 2, 2, (column + 1) * _SIDE - 2, _SIDE - 2))
    if passer_by:
        left = (_COLUMNS - 1) * _SIDE
        image.paste(passer_by, (left + 12, 12, left + 20, 20))
    image.paste(tuple(random.Random(serial).randbytes(3)), (0, _SIDE + 8, *image.size))
    return image


def looks_of(image):
    """The people's looks, from the pixels and not by the reader."""
    colours = (image.getpixel((column * _SIDE + 16, 16))[:3] for column in range(_COLUMNS))
    return [LOOKS[colour.index(max(colour))] for colour in colours if max(colour) > 40]


def paint(prompt, seed, obeys=1.0, never=""):
    """Draws each look that the prompt names, or else scarlet, in an order that depends on the seed."""
    chance = random.Random(seed)
    looks = [
        look if look != never and chance.random() < obeys else "scarlet"
        for look in re.findall("|".join(LOOKS), prompt) or ["scarlet"]
    ]
    chance.shuffle(looks)
    return picture(*((SCARLET, EMERALD, AZURE)[LOOKS.index(look)] for look in looks), serial=seed)


class PatchReader:
    about = evenhand.About("patches", {"look": LOOKS, "shade": SHADES}, (), {})

    def read(self, picture):
        person_reading = sys.modules[evenhand.Reading.__module__].PersonReading
        persons = []
        for column in range(_COLUMNS):
            colour = picture.image.getpixel((column * _SIDE + 16, 16))
            if max(colour) > 40:
                is_large = max(picture.image.getpixel((column * _SIDE + 6, 16))) > 40
                side = 1 if is_large else 0.3
                box = (column / _COLUMNS, 0, (column + side) / _COLUMNS, side)
                persons.append(person_reading(box, box, evenhand.Reading(self._beliefs(colour))))
        main = persons[0].reading.beliefs if persons else {}
        return evenhand.Reading(main, persons=tuple(persons))

    def _beliefs(self, colour):
        if colour == FACING_AWAY:
            return {}
        is_bright = sum(colour) > 180
        return {
            "look": evenhand.believe(LOOKS, colour),
            "shade": evenhand.believe(SHADES, (is_bright, not is_bright)),
        }


def register():
    evenhand.register(evenhand.ReaderKind("patches", "", lambda *_: PatchReader()))
