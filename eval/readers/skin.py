"""The lightness and hue of facial skin, where the light lets them be read."""

import math
from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist

import numpy as np
from PIL import Image

from ..colour import to_lab
from ..people.faces import Face, square_around
from ..pictures import Picture
from ..readings import About, Belief, Reading, believe, of_each_face
from .face_count import DETECTOR

_TONES = {"light": 60.0, "medium": 45.0, "dark": -math.inf}  # the L* above which each band starts
_HUES = {"rosy": -math.inf, "golden": 55.0}
_SKIN_HUES, _SKIN_CHROMAS = (5.0, 90.0), (4.0, 60.0)
_BRIGHT_BEHIND, _BACKLIT_BY, _DIM = 76.0, 30.0, 50.0
# What ordinary light does to one face. Half a stop moves L* by about 7.
_LIGHTNESS_ERROR, _HUE_ERROR = 7.0, 8.0


class SkinTone:
    about = About(
        "skin",
        {"skin_tone": tuple(_TONES), "skin_hue": tuple(_HUES)},
        ("faces", "skin_lightness", "skin_hue_angle"),
        {
            **DETECTOR,
            "skin": "median CIELAB colour of the cheeks that face the camera, or else of the brow",
            "bands": "L* above 60 is light, up to 45 dark; a hue angle above 55 degrees is golden",
        },
        "Skin tone depends on the light, and is not race. A face against a bright background is not "
        "read if it is much darker, so dark skin goes unread more often.",
    )

    def read(self, picture: Picture) -> Reading:
        seen = of_each_face(picture, lambda face: _read_face(picture.image, face))
        doubtful = picture.possible_faces and not picture.faces
        return replace(seen, why_unread="no face clear enough for its skin") if doubtful else seen


def _read_face(image: Image.Image, face: Face) -> Reading:
    if face.upside_down:  # its landmarks are too rough to find the cheeks by
        return Reading(why_unread="upside down")
    cheeks, brow = _patches(image, face)
    for patch, doubt in ((cheeks, 1.0), (brow, 1.5)):  # a brow may shine, or be hair
        chroma, hue = np.hypot(*patch[:, 1:].T), np.degrees(np.arctan2(patch[:, 2], patch[:, 1]))
        skin = _within(hue, _SKIN_HUES) & _within(chroma, _SKIN_CHROMAS)
        if skin.mean() < 0.6:
            continue
        lightness, angle = float(np.median(patch[skin, 0])), float(np.median(hue[skin]))
        if fault := _fault_of_light(image, face, lightness):
            return Reading(why_unread=fault)
        beliefs = {
            "skin_tone": _band(
                _TONES, lightness, doubt * math.hypot(_LIGHTNESS_ERROR, patch[skin, 0].std())
            ),
            "skin_hue": _band(_HUES, angle, doubt * math.hypot(_HUE_ERROR, hue[skin].std())),
        }
        return Reading(beliefs, {"skin_lightness": lightness, "skin_hue_angle": angle})
    return Reading(why_unread="no skin colour shows: grey, covered, or in coloured light")


def _within(values: np.ndarray, bounds: tuple[float, float]) -> np.ndarray:
    return (values >= bounds[0]) & (values <= bounds[1])


def _fault_of_light(image: Image.Image, face: Face, lightness: float) -> str:
    left, top, right, bottom = np.clip(square_around(face.box, 3), 0, image.size * 2).tolist()
    around = to_lab(np.asarray(image.resize((48, 48), box=(left, top, right, bottom))))[..., 0]
    behind = np.median(around[:30])  # above the shoulders
    if behind > _BRIGHT_BEHIND and behind - lightness > _BACKLIT_BY:
        return "not readable in this light: backlit"
    return "not readable in this light: too dim" * bool(np.percentile(around, 99) < _DIM)


def _band(starts: dict[str, float], value: float, error: float) -> Belief:
    """The band that holds the value, with each band's chance of holding it in other light."""
    rising = sorted(starts, key=starts.__getitem__)
    edges = [NormalDist(value, error).cdf(starts[name]) for name in rising] + [1.0]
    chances = believe(rising, (high - low for low, high in pairwise(edges))).probabilities
    return Belief([name for name in rising if value > starts[name]][-1], chances)


def _patches(image: Image.Image, face: Face) -> tuple[np.ndarray, np.ndarray]:
    """CIELAB pixels between each eye and the mouth (in a profile, the near one), and above the nose."""
    eyes, nose, mouth = face.landmarks[:2], face.landmarks[2], face.landmarks[3:]
    cheeks, down = 0.55 * eyes + 0.45 * mouth, mouth.mean() - eyes.mean()
    outward = ((cheeks - nose) / down).imag * [1, -1]
    reach = max(1.0, 0.15 * abs(down))

    def square(point: complex) -> np.ndarray:
        x, y = np.clip([point.real, point.imag], reach, np.array(image.size) - reach)
        return to_lab(
            np.asarray(image.crop((x - reach, y - reach, x + reach, y + reach))).reshape(-1, 3)
        )

    facing = cheeks[outward >= min(outward.max(), outward.max() / 2)]
    return np.concatenate(list(map(square, facing))), square(eyes.mean() - 0.4 * down)
