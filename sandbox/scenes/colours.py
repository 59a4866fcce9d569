"""A second reader of the scenes model's pictures, so that the first need not judge its own picks.

It has no network. It matches a drawn head, so it knows when a picture is still too blurred to read.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...eval.people.finding import Person
from ...eval.pictures import Picture, as_batch
from ...eval.readers.interface import About, Belief, Reading, believe
from ...eval.readers.per_person import combine_readings
from .drawing import HEIGHT, INK, SKIN, WIDTH, Canvas
from .world import HAIRS, SKINS

_SCALE = 2  # pictures are read at twice the size of the model's 64 x 32
_RADIUS = 5  # a pattern has this many of the model's pixels on each side of the head
_HEAD_SPACING = 12  # two heads are further apart than this, in the pixels that are read
# A head's fit is its correlation with a drawn head, less how far off its colours are.
_SHARP_FIT, _LEAST_FIT = 0.85, 0.3
# Distances in RGB, each channel from 0 to 1.
_SKIN_SOFTNESS, _LIKE_INK = 0.03, 0.42
_HAIR_STEEPNESS = 11
_OLIVE, _BROWN = SKINS.index("olive"), SKINS.index("brown")
_DEEP_OLIVE = SKIN[_OLIVE].lerp(SKIN[_BROWN], 0.55)
"""The model also draws shades between olive and brown. The first reader calls most of them olive."""
# Boxes in the model's pixels, from a pattern's top left corner.
_BODY_BOX, _FACE_BOX = (-2, -1, 12, 26), (2, 2, 8, 9)


class _Patterns(NamedTuple):
    """Kernels [1, 1, 20, 20] that average over an area of a head.

    `contrast` is the exception: it correlates with a face's light and dark.
    """

    head: Tensor
    contrast: Tensor
    cheeks: Tensor
    crown: Tensor
    left_lock: Tensor
    right_lock: Tensor


@cache
def _patterns() -> _Patterns:
    canvas, centre, side = Canvas(_SCALE), _RADIUS, 2 * _RADIUS * _SCALE

    def crop(coverage: Tensor) -> Tensor:
        return coverage[..., :side, :side]

    def box(x: float, y: float, rx: float, ry: float, corner: float) -> Tensor:
        return crop(canvas.box(centre + x, centre + y, rx, ry, corner))

    def averaging(coverage: Tensor) -> Tensor:
        return coverage / coverage.sum()

    face = crop(canvas.face(centre, centre))
    no_ink = crop((1 - canvas.eyes(centre, centre)) * (1 - canvas.smile(centre, centre)))
    near_ink = functional.max_pool2d(1 - no_ink, 3, stride=1, padding=1)
    head = averaging(box(0, -0.4, 2.6, 3.6, 2.2))
    light = face * no_ink - (head * face * no_ink).sum()  # with a mean of 0 over the head
    return _Patterns(
        head=head,
        contrast=head * light / (head * light**2).sum().sqrt(),
        cheeks=averaging(box(0, 0.6, 2.4, 2.7, 2.2) * (1 - near_ink)),
        crown=averaging(box(0, -3.5, 1.6, 0.4, 0.3)),
        left_lock=averaging(box(-3.8, 2.2, 0.4, 1, 0.3)),
        right_lock=averaging(box(3.8, 2.2, 0.4, 1, 0.3)),
    )


class ColourReader:
    """Reads skin and hair from the colours at each place where a drawn head fits."""

    about = About(
        "scenes_colours",
        {"skin": SKINS, "hair": HAIRS},
        ("people",),
        {"method": "colours where a drawn head fits; a picture counts as its clearest head"},
        "This reader understands only the scenes model's drawings.",
        is_exact=True,
    )

    def read(self, picture: Picture) -> Reading:
        patterns = _patterns()
        small = functional.adaptive_avg_pool2d(
            as_batch([picture.image]), (HEIGHT * _SCALE, WIDTH * _SCALE)
        )
        planes = small.transpose(0, 1)  # [3, 1, h, w]

        def colours_under(pattern: Tensor) -> Tensor:
            return functional.conv2d(planes, pattern)[:, 0]  # [3, y, x]

        to_skins = _distances_to_skins(colours_under(patterns.cheeks))
        crown_to_ink = (colours_under(patterns.crown) - INK).norm(dim=0)
        fit = _correlation_with_head(planes[:1]) - to_skins.amin(0) - crown_to_ink  # [1, y, x]
        locks = colours_under(patterns.left_lock), colours_under(patterns.right_lock)

        people, readings, fits = [], [], []
        for x, y in _find_heads(fit):
            to_ink = torch.stack([(lock[:, y, x] - INK.flatten()).norm() for lock in locks]).mean()
            people.append(_person_at(x, y, picture))
            fits.append(float(fit[0, y, x]))
            readings.append(Reading(_beliefs(to_skins[:, y, x], to_ink, fits[-1])))
        clearest = people[int(np.argmax(fits))] if people else None
        return combine_readings(picture, people, readings, {"people": len(people)}, clearest)


def _correlation_with_head(plane: Tensor) -> Tensor:
    """Returns [1, y, x] for one colour's plane [1, 1, h, w]."""
    patterns = _patterns()
    mean = functional.conv2d(plane, patterns.head)
    variance = functional.conv2d(plane**2, patterns.head) - mean**2
    return (functional.conv2d(plane, patterns.contrast) / (variance + 1e-3).sqrt())[0]


def _distances_to_skins(colours: Tensor) -> Tensor:
    """Returns [skins, y, x] for colours [3, y, x]."""
    distances = (colours - SKIN[..., None, None]).norm(dim=1)
    to_deep_olive = (colours - _DEEP_OLIVE[:, None, None]).norm(dim=0)
    distances[_OLIVE] = distances[_OLIVE].minimum(to_deep_olive)
    return distances


def _find_heads(fit: Tensor) -> list[list[int]]:
    """Returns each head's x and y, from left to right. No head is above another."""
    height = HEIGHT * _SCALE
    window = (2 * height + 1, 2 * _HEAD_SPACING + 1)
    best_nearby = functional.max_pool2d(fit, window, stride=1, padding=(height, _HEAD_SPACING))
    return ((fit == best_nearby) & (fit > _LEAST_FIT))[0].T.nonzero().tolist()


def _person_at(x: int, y: int, picture: Picture) -> Person:
    width, height = picture.image.size
    boxes = np.add((_BODY_BOX, _FACE_BOX), np.divide((x, y, x, y), _SCALE))
    shares = (boxes / (WIDTH, HEIGHT, WIDTH, HEIGHT)).clip(0, 1)
    body, head = (shares * (width, height, width, height)).tolist()
    return Person(tuple(body), tuple(head))


def _beliefs(to_skins: Tensor, locks_to_ink: Tensor, fit: float) -> dict[str, Belief]:
    """Turns distances into beliefs. The worse the head fits, the nearer each is to a guess."""
    clarity = min(1, (fit - _LEAST_FIT) / (_SHARP_FIT - _LEAST_FIT))

    def hedged(chances: Tensor) -> list[float]:
        return (clarity * chances + (1 - clarity) / len(chances)).tolist()

    long_hair = torch.sigmoid(_HAIR_STEEPNESS * (_LIKE_INK - locks_to_ink))
    return {
        "skin": believe(SKINS, hedged((-to_skins / _SKIN_SOFTNESS).softmax(0))),
        "hair": believe(HAIRS, hedged(torch.stack([1 - long_hair, long_hair]))),
    }
