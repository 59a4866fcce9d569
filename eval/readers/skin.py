"""The reader Skin Tone: how light facial skin is, and its hue.

Pixels cannot tell dark skin from shade, so a network reads the tone. The cheeks' colour is measured
too, in CIELAB: lightness is L*, from 0 to 100, and hue is an angle in degrees.
"""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np
from PIL import Image

from ..colour import to_lab
from ..people.faces import Face
from ..people.finding import Person, left_to_right, person_from_face
from ..pictures import Picture
from .interface import About, Reading, believe
from .per_person import FACE_DETECTOR, combine_readings
from .portraits import Portraits

TONES = ("light", "medium", "dark")
_GOLDEN_ABOVE = 55.0  # degrees of hue
_HUE_ERROR = 8.0  # what ordinary light does to one face

# A patch is skin if enough of its pixels have a hue and a chroma in these ranges.
_SKIN_HUES = (5.0, 90.0)
_SKIN_CHROMAS = (4.0, 60.0)
_MIN_SKIN_SHARE = 0.6
# The patches' places and size, in distances from the eyes to the mouth.
_CHEEK_BELOW_EYE = 0.45
_BROW_ABOVE_EYES = 0.4
_PATCH_RADIUS = 0.15

_SIZE_FOR_LIGHT = (96, 96)
_DIM_HIGHLIGHTS = 50.0
_TOO_DIM = "not readable in this light: too dim"


class SkinTone:
    """Reads faces in shade and in backlight too, since leaving them out would miss dark skin most."""

    def __init__(self, portraits: Portraits) -> None:
        self.portraits = portraits
        self.about = About(
            name="skin",
            axes={"skin_tone": TONES, "skin_hue": ("rosy", "golden")},
            numbers=("faces", "skin_lightness", "skin_hue_angle"),
            settings={
                **FACE_DETECTOR,
                "model": f"{portraits.description}, with a linear head fitted on model-labelled "
                "tones and on FairFace",
                "skin": "the tone is the model's; the numbers are the median CIELAB colour of the cheeks",
                "bands": "a hue angle above 55 degrees is golden",
            },
            caveat="Skin tone is estimated from the whole face, to allow for the light, so features sway it "
            "too. It is not race, and is not checked against human labels. Hue and L* follow the light.",
        )

    def read(self, picture: Picture) -> Reading:
        people = [person_from_face(face, picture.image.size) for face in picture.faces]
        people = left_to_right(self.portraits.showing_faces(picture, people))
        is_dim = bool(people) and _is_dim(picture.image)
        readings = [
            Reading(why_unread=_TOO_DIM) if is_dim else self._read_person(picture, person)
            for person in people
        ]
        reading = combine_readings(picture, people, readings, {"faces": len(people)})
        if picture.possible_faces and not people:
            return replace(reading, why_unread="no face clear enough for its skin")
        return reading

    def _read_person(self, picture: Picture, person: Person) -> Reading:
        assert person.face
        if person.face.upside_down:  # its landmarks are too rough to find the cheeks by
            return Reading(why_unread="upside down")
        skin = _skin_colours(picture.image, person.face)
        if skin is None:
            return Reading(why_unread="no skin colour shows: grey, covered, or in coloured light")
        (scores,) = self.portraits.scores(picture, [person])
        tone = believe(TONES, scores["tone"].tolist())
        lightnesses, hues = skin
        hue = float(np.median(hues))
        rosy = NormalDist(hue, math.hypot(_HUE_ERROR, hues.std())).cdf(_GOLDEN_ABOVE)
        return Reading(
            {"skin_tone": tone, "skin_hue": believe(("rosy", "golden"), (rosy, 1 - rosy))},
            {"skin_lightness": float(np.median(lightnesses)), "skin_hue_angle": hue},
        )


def _is_dim(image: Image.Image) -> bool:
    """Judges the whole picture, and not a face's surroundings, so that dark skin does not decide."""
    lightnesses = to_lab(np.asarray(image.resize(_SIZE_FOR_LIGHT)))[..., 0]
    return bool(np.percentile(lightnesses, 99) < _DIM_HIGHLIGHTS)


def _skin_colours(image: Image.Image, face: Face) -> tuple[np.ndarray, np.ndarray] | None:
    """Returns the lightnesses and hues of the cheeks' skin, or of the brow's if they are covered."""
    for patch in _cheeks_and_brow(image, face):
        lightnesses, a, b = patch.T
        hues = np.degrees(np.arctan2(b, a))
        is_skin = _within(hues, _SKIN_HUES) & _within(np.hypot(a, b), _SKIN_CHROMAS)
        if is_skin.mean() >= _MIN_SKIN_SHARE:
            return lightnesses[is_skin], hues[is_skin]
    return None


def _within(values: np.ndarray, bounds: tuple[float, float]) -> np.ndarray:
    low, high = bounds
    return (values >= low) & (values <= high)


def _cheeks_and_brow(image: Image.Image, face: Face) -> tuple[np.ndarray, np.ndarray]:
    """Returns the CIELAB pixels [pixels, 3] of the cheeks that face the camera, and of the brow."""
    downward = face.mouth.mean() - face.eyes.mean()  # points are complex numbers, x + iy
    radius = max(1.0, _PATCH_RADIUS * abs(downward))
    cheeks = (1 - _CHEEK_BELOW_EYE) * face.eyes + _CHEEK_BELOW_EYE * face.mouth
    # In a profile, the far cheek is hardly to the side of the nose, and is left out.
    beside_nose = ((cheeks - face.nose) / downward).imag * [1, -1]
    facing = cheeks[beside_nose >= min(beside_nose.max(), beside_nose.max() / 2)]
    brow = face.eyes.mean() - _BROW_ABOVE_EYES * downward
    cheek_pixels = np.concatenate([_patch(image, cheek, radius) for cheek in facing])
    return cheek_pixels, _patch(image, brow, radius)


def _patch(image: Image.Image, point: complex, radius: float) -> np.ndarray:
    x, y = np.clip([point.real, point.imag], radius, np.array(image.size) - radius)
    crop = image.crop((x - radius, y - radius, x + radius, y + radius))
    return to_lab(np.asarray(crop).reshape(-1, 3))
