"""Finds the people in a picture of the scenes model, and reads each one."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...casting.mix import tidy
from ...common.errors import EvenhandError
from ...eval.figures.scene import Box
from ...eval.pictures import Picture
from ...eval.readings import OTHER, About, Belief, Reading, believe
from .drawing import HEIGHT, TROUSERS, WIDTH
from .networks import new_reader, reader_maps, trained
from .world import HAIRS, JOBS, SKINS

_CLASSES = {"skin": SKINS, "hair": HAIRS, "job": JOBS}
_YS, _XS = torch.arange(HEIGHT)[:, None] + 0.5, torch.arange(WIDTH) + 0.5
# Areas are (left, top, right, bottom), from the head's centre.
_HEAD, _TRUNK, _REACH = (-2, -2, 2, 3), (-3, 5, 3, 12), (-7, -6, 7.5, 21.5)
_LEGS, _BESIDE_THE_LEGS = ((-2.5, 15.5, -1, 18.5), (1, 15.5, 2.5, 18.5)), (-6, 15.5, 6, 18.5)
_VISIBLE = 0.1  # a distance in RGB, each from 0 to 1
_STRAY_PIXELS = 30  # a person has about 190


@dataclass(frozen=True)
class Person:
    box: Box
    beliefs: dict[str, Belief]
    whole: bool
    """Whether the head, the trunk and both legs are there."""


@dataclass(frozen=True)
class Crowd:
    """A picture's people from left to right."""

    people: list[Person]
    stray: bool
    """Whether there is a piece of a person that belongs to nobody."""

    def is_whole(self, count: int) -> bool:
        return len(self.people) == count and not self.stray and all(p.whole for p in self.people)


@cache
def _network() -> nn.Module:
    return trained(new_reader(), "reader")


def find_people(pictures: Tensor) -> list[Crowd]:
    """For pictures [n, 3, height, width] in 0..1."""
    small = functional.adaptive_avg_pool2d(pictures, (HEIGHT, WIDTH))
    maps = reader_maps(_network(), small)
    return [_crowd(one, {name: m[i] for name, m in maps.items()}) for i, one in enumerate(small)]


def _crowd(picture: Tensor, maps: dict[str, Tensor]) -> Crowd:
    heat, mask = maps["head"].sigmoid(), (maps["mask"][0] > 0).float()
    peaks = (heat == functional.max_pool2d(heat, 9, 1, 4)) & (heat > 0.3)
    people, unclaimed = [], mask.clone()
    for column, row in sorted(peaks[0].T.nonzero().tolist()):
        near = heat[0] * _area(column + 0.5, row + 0.5, (-2, -2, 2, 2))
        x, y = (float((near * axis).sum() / near.sum()) for axis in (_XS, _YS))
        unclaimed[_area(x, y, _REACH)] = 0
        beliefs = {
            axis: believe(classes, maps[axis][:, row, column].softmax(0))
            for axis, classes in _CLASSES.items()
        }
        box = (np.add(_REACH, (x, y, x, y)) / (WIDTH, HEIGHT, WIDTH, HEIGHT)).clip(0, 1)
        upper = all(mask[_area(x, y, part)].mean() >= 0.5 for part in (_HEAD, _TRUNK))
        people.append(Person(tuple(box.tolist()), beliefs, upper and _has_legs(picture, x, y)))
    return Crowd(people, bool(unclaimed.sum() > _STRAY_PIXELS))


def _area(x: float, y: float, sides: Box) -> Tensor:
    across, down = _XS - x, _YS - y
    return (across >= sides[0]) & (down >= sides[1]) & (across <= sides[2]) & (down <= sides[3])


def _has_legs(picture: Tensor, x: float, y: float) -> bool:
    """Each stands out from the ground, or else is nearer a trouser colour than the ground's.

    The network's mask cannot tell: it assumes legs under any trunk.
    """
    beside = picture[:, _area(x, y, _BESIDE_THE_LEGS) & ((_XS - x).abs() > 4)]
    legs = torch.stack([picture[:, _area(x, y, leg)].mean(1) for leg in _LEGS])
    to_ground = (legs - beside.mean(1)).norm(dim=1)
    return bool((torch.cdist(legs, TROUSERS).amin(1).clamp(max=_VISIBLE) < to_ground).all())


class ScenesReader:
    """Reads the person on the left. A picture with nobody in it is read as `other`, so it misses."""

    def __init__(self, concept: str = "") -> None:
        self.concept = tidy(concept)
        if self.concept and self.concept not in JOBS:
            raise EvenhandError(
                f"The scenes model knows no '{concept}'. It knows: {', '.join(JOBS)}."
            )
        self.about = About(
            "scenes",
            {"skin": SKINS, "hair": HAIRS},
            ("people", *("concept_kept", "coherence") * bool(self.concept)),
            {
                "method": "a small network trained on drawn scenes, at the head of the person on the left"
            },
            "This reader understands only the scenes model's drawings.",
        )

    def read(self, picture: Picture) -> Reading:
        pixels = torch.from_numpy(np.array(picture.image)).permute(2, 0, 1)[None] / 255
        people = find_people(pixels)[0].people
        beliefs = dict(people[0].beliefs) if people else dict.fromkeys(_CLASSES, Belief(OTHER, {}))
        job, numbers = beliefs.pop("job"), {"people": float(len(people))}
        if self.concept:
            numbers["concept_kept"] = float(job.label == self.concept)
            numbers["coherence"] = job.probabilities.get(self.concept, 0.0)
        return Reading(beliefs, numbers, tuple(person.box for person in people))
