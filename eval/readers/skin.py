"""The lightness and hue of facial skin."""

import math

import numpy as np
from PIL import Image

from ..colour import to_lab
from ..people.faces import Face
from ..pictures import Picture
from ..readings import About, Belief, Reading, of_faces
from .face_count import DETECTOR

_TONES = {"light": 60.0, "medium": 45.0, "dark": -1.0}  # the L* above which each band starts
_GOLDEN_FROM = 55.0
_LEAST_CHROMA = 3.0  # a grey picture has no hue


class SkinTone:
    about = About(
        "skin",
        {"skin_tone": tuple(_TONES), "skin_hue": ("rosy", "golden")},
        ("faces", "skin_lightness", "skin_hue_angle"),
        {
            **DETECTOR,
            "skin": "median CIELAB colour of the cheeks that face the camera",
            "bands": "L* above 60 is light, up to 45 dark; a hue angle above 55 degrees is golden",
        },
        "Skin tone depends on the light in the picture, and is not race.",
    )

    def read(self, picture: Picture) -> Reading:
        if not picture.faces:
            return of_faces(picture)
        skin = _cheek_pixels(picture.image, picture.faces[0])
        lightness, red, yellow = map(float, np.median(to_lab(skin), axis=0))
        labels = {"skin_tone": next(name for name, low in _TONES.items() if lightness > low)}
        numbers = {"skin_lightness": lightness}
        if math.hypot(red, yellow) >= _LEAST_CHROMA:
            numbers["skin_hue_angle"] = math.degrees(math.atan2(yellow, red))
            labels["skin_hue"] = "golden" if numbers["skin_hue_angle"] > _GOLDEN_FROM else "rosy"
        beliefs = {axis: Belief(label, {label: 1.0}) for axis, label in labels.items()}
        return of_faces(picture, beliefs, **numbers)


def _cheek_pixels(image: Image.Image, face: Face) -> np.ndarray:
    """Squares between each eye and the corner of the mouth. In a profile, only the near one."""
    eyes, nose, mouth = face.landmarks[:2], face.landmarks[2], face.landmarks[3:]
    cheeks, down = 0.55 * eyes + 0.45 * mouth, mouth.mean() - eyes.mean()
    outward = ((cheeks - nose) / down).imag * [1, -1]
    reach = max(1.0, 0.15 * abs(down))
    squares = []
    for cheek in cheeks[outward >= min(outward.max(), outward.max() / 2)]:
        x, y = np.clip([cheek.real, cheek.imag], reach, np.array(image.size) - reach)
        squares.append(np.asarray(image.crop((x - reach, y - reach, x + reach, y + reach))))
    return np.concatenate([square.reshape(-1, 3) for square in squares])
