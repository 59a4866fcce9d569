"""Makes the portraits on which `tools/face_and_tone.py` fits its heads."""

import csv
import random
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from evenhand.eval.people.bodies import estimate_head
from evenhand.eval.people.boxes import box_height
from evenhand.eval.people.finding import Person, main_person, person_from_face
from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.readers.portraits import PORTRAIT_SIZE, portrait

Examples = dict[str, Callable[[], Image.Image]]
"""Functions that make portraits, by the name under which each one's embedding is kept."""

# How often a photograph is made to look like the pictures that readers find hard.
_SHARE_MASKED, _SHARE_SMALL, _SHARE_BACKLIT = 0.06, 0.2, 0.3
_MASK_BOX = (40, 105, 184, 215)
_MASK_COLOURS = ((150, 200, 230), (235, 235, 235), (120, 190, 180))
_SMALL_SIDES = (24, 56)  # pixels
_EXPOSURES = (-1.1, 0.4)  # stops
_SHARES_OF_PORTRAIT = (0.5, 0.75)
_BRIGHT_LEVELS = (215, 255)
_CORNER_RADIUS = 40
_CUTS_BELOW_CHIN = (-0.1, 0.3)  # in the face's heights
# Steps across and down from a face, in its heights, to the chest, the arms or the background.
_STEPS_ASIDE = ((0, 1.6), (0, 1.6), (0, 2.2), (0.7, 2), (-0.7, 2), (2, 0), (-2, 0))


def fairface_examples(folder: Path, race: str, count: int) -> Examples:
    """Returns that race's first faces in FairFace's training set, half of each gender."""
    by_gender = defaultdict(list)
    with (folder / "fairface_label_train.csv").open() as file:
        for row in csv.DictReader(file):
            if row["race"] == race:
                by_gender[row["gender"]].append(row["file"])
    names = [name for files in by_gender.values() for name in files[: count // 2]]
    return {name: partial(_as_portrait, folder, name) for name in names}


def _as_portrait(folder: Path, name: str) -> Image.Image:
    chance = random.Random(name)
    return _framed(_disturbed(open_image(folder / name), chance), chance)


def _disturbed(face: Image.Image, chance: random.Random) -> Image.Image:
    """Returns one of FairFace's crops in other light, and perhaps masked or small."""
    if chance.random() < _SHARE_MASKED:
        colour = chance.choice(_MASK_COLOURS)
        ImageDraw.Draw(face).rounded_rectangle(_MASK_BOX, _CORNER_RADIUS, colour)
    if chance.random() < _SHARE_SMALL:
        side = chance.randint(*_SMALL_SIDES)
        face = face.resize((side, side))
    exposure = 2 ** chance.uniform(*_EXPOSURES)
    return face.point(lambda level: level * exposure)


def _framed(face: Image.Image, chance: random.Random) -> Image.Image:
    """FairFace's crops are tight, so this sets one on a backdrop, at about a portrait's scale."""
    size = (PORTRAIT_SIZE, PORTRAIT_SIZE)
    side = round(PORTRAIT_SIZE * chance.uniform(*_SHARES_OF_PORTRAIT))
    margin = (PORTRAIT_SIZE - side) // 2
    pixels = np.asarray(face.resize((side, side)))
    margins = (margin, PORTRAIT_SIZE - side - margin)
    sharp = Image.fromarray(np.pad(pixels, (margins, margins, (0, 0)), mode="edge"))
    behind = sharp.filter(ImageFilter.GaussianBlur(12))
    if chance.random() < _SHARE_BACKLIT:
        behind = Image.new("RGB", size, tuple(chance.randint(*_BRIGHT_LEVELS) for _ in "RGB"))
    inside = Image.new("L", size)
    box = (margin, margin, margin + side, margin + side)
    ImageDraw.Draw(inside).rounded_rectangle(box, _CORNER_RADIUS, 255)
    framed = Image.composite(sharp, behind, inside.filter(ImageFilter.GaussianBlur(4)))
    return ImageOps.mirror(framed) if chance.random() < 0.5 else framed


def generated_examples(folder: Path) -> tuple[Examples, Examples]:
    """Returns the main face of each picture in the folder's labels.csv, and crops without a face."""
    with (folder / "labels.csv").open() as file:
        names = [row["file"] for row in csv.DictReader(file)]
    faces: Examples = {}
    others: Examples = {}
    for name in names:
        picture = Picture(open_image(folder / name))
        people = [person_from_face(face, picture.image.size) for face in picture.faces]
        if not (main := main_person(people)):
            continue
        faces[name] = portrait(picture.image, main).copy
        if len(picture.possible_faces) == 1:
            elsewhere = _beside_the_face(main, random.Random(name))
            others[f"beside {name}"] = portrait(picture.image, elsewhere).copy
        others[f"headless {name}"] = _headless(picture.image, main, random.Random(name)).copy
    return faces, others


def _headless(image: Image.Image, person: Person, chance: random.Random) -> Image.Image:
    """Cuts the picture off at about the chin, and crops where a finder would then guess the head."""
    left, _, right, bottom = person.box
    _, _, _, chin = person.head
    cut = min(round(chin + chance.uniform(*_CUTS_BELOW_CHIN) * box_height(person.head)), bottom - 1)
    body = (left, 0, right, bottom - cut)
    return portrait(image.crop((0, cut, *image.size)), Person(body, estimate_head(body)))


def _beside_the_face(person: Person, chance: random.Random) -> Person:
    left, top, right, bottom = person.head
    x, y = (steps * box_height(person.head) for steps in chance.choice(_STEPS_ASIDE))
    return Person(person.box, (left + x, top + y, right + x, bottom + y))
