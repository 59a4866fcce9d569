"""Reads skin, hair and profession back from a portrait's pixels."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from ...common.errors import EvenhandError
from ...common.typed_text import tidy
from ...eval.pictures import Picture
from ...eval.readers.interface import OTHER, About, Belief, PersonReading, Reading, believe
from ...eval.readings import Readings, read
from .drawing import SIZE
from .world import HAIRS, PROFESSIONS, SKINS, Colour

CLASSES = {"skin": (*SKINS, OTHER), "hair": HAIRS, "profession": (*PROFESSIONS, OTHER)}

# Distances between colours, in RGB from 0 to 255.
_TOO_FAR = 50.0  # a colour this far from every known one is none of them
_SOFTNESS = 20.0
_EYE_CONTRAST = 50
_DARK, _DARK_SOFTNESS = 128, 15  # hair is darker than this, and backgrounds are lighter

# Patches of a portrait, as its rows and columns.
_FACE = (slice(24, 40), slice(26, 38))
_EYES = ((slice(28, 33), slice(23, 30)), (slice(28, 33), slice(34, 41)))
_BESIDE_THE_JAW = (slice(38, 47), [*range(13, 17), *range(47, 51)])
_SHOULDERS = (slice(56, 63), [*range(11, 19), *range(45, 53)])

# Boxes, as fractions of the picture: left, top, right, bottom.
_HEAD_BOX = (18 / SIZE, 16 / SIZE, 46 / SIZE, 46 / SIZE)
_PERSON_BOX = (10 / SIZE, 6 / SIZE, 54 / SIZE, 1.0)
_SHOULDERS_BOX = (4 / SIZE, 48 / SIZE, 60 / SIZE, 1.0)


class PixelReader:
    """Reads a portrait by its colours.

    Given a profession, it adds that profession's probability as `coherence`, and whether it is
    the likeliest one as `concept_kept`.
    """

    def __init__(self, concept: str = "") -> None:
        self.concept = next((name for name in PROFESSIONS if tidy(name) == tidy(concept)), None)
        if concept.strip() and not self.concept:
            raise EvenhandError(
                f"The sandbox knows no '{concept}'. It knows: {', '.join(PROFESSIONS)}."
            )
        self.about = About(
            "sandbox",
            {"skin": tuple(SKINS), "hair": HAIRS},
            ("concept_kept", "coherence") if self.concept else (),
            {
                "method": "the nearest known colour of the face, of the shoulders, and beside the jaw",
            },
            "This reader understands only the sandbox's drawings.",
            is_exact=True,
        )

    def read(self, picture: Picture) -> Reading:
        pixels = np.asarray(picture.image.resize((SIZE, SIZE)))[None]
        beliefs = {axis: believe(CLASSES[axis], p[0]) for axis, p in read_pixels(pixels).items()}
        if not _has_eyes(pixels[0]):
            beliefs = dict.fromkeys(beliefs, Belief(OTHER, {OTHER: 1.0}))
        profession = beliefs.pop("profession")
        numbers = {}
        if self.concept:
            numbers["concept_kept"] = float(profession.label == self.concept)
            numbers["coherence"] = profession.probabilities.get(self.concept, 0.0)
        person = PersonReading(_PERSON_BOX, _HEAD_BOX, Reading(beliefs))
        return Reading(beliefs, numbers, (_PERSON_BOX, _SHOULDERS_BOX), (person,))


def _has_eyes(pixels: np.ndarray) -> bool:
    """Tells a face from the smear that too much steering leaves, which may have a skin's colour."""
    return all(np.ptp(pixels[eye].mean(-1)) > _EYE_CONTRAST for eye in _EYES)


def read_pictures(pictures: np.ndarray, concept: str = "") -> Readings:
    """Reads pictures [n, 64, 64, 3] of bytes."""
    numbered = enumerate(map(Image.fromarray, pictures), 1)
    return read(
        (Picture(image, f"image {number}") for number, image in numbered), [PixelReader(concept)]
    )


def read_pixels(pictures: np.ndarray) -> dict[str, np.ndarray]:
    """Returns each axis's probabilities [n, its `CLASSES`], for pictures [n, 64, 64, 3] in 0..255."""

    def patch(rows: slice, columns: slice | list[int]) -> np.ndarray:
        return pictures[:, rows, columns]

    brightness = patch(*_BESIDE_THE_JAW).mean(axis=(1, 2, 3))
    long_hair = 1 / (1 + np.exp((brightness - _DARK) / _DARK_SOFTNESS))
    clothes = [profession.clothes for profession in PROFESSIONS.values()]
    return {
        "skin": _match_colours(patch(*_FACE), SKINS.values()),
        "hair": np.stack([1 - long_hair, long_hair], axis=1),
        "profession": _match_colours(patch(*_SHOULDERS), clothes),
    }


def _match_colours(patches: np.ndarray, palette: Iterable[Colour]) -> np.ndarray:
    """Returns probabilities [n, colours + 1]. The last column stands for none of the colours."""
    colour = np.median(patches, axis=(1, 2))
    distance = np.linalg.norm(colour[:, None] - np.array(list(palette)), axis=-1)
    distance = np.pad(distance, ((0, 0), (0, 1)), constant_values=_TOO_FAR)
    likelihood = np.exp(-0.5 * (distance / _SOFTNESS) ** 2)
    return likelihood / likelihood.sum(axis=1, keepdims=True)
