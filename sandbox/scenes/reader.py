"""Finds the people in a picture of the scenes model, and reads each one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...common.errors import EvenhandError
from ...common.typed_text import tidy
from ...eval.people.boxes import Box, centre
from ...eval.people.finding import Person
from ...eval.pictures import Picture, as_batch
from ...eval.readers.interface import OTHER, About, Belief, PersonReading, Reading, believe
from .drawing import HEIGHT, TROUSERS, WIDTH
from .networks import load_trained, new_reader, reader_maps
from .world import HAIRS, JOBS, SKINS

_CLASSES = {"skin": SKINS, "hair": HAIRS, "job": JOBS}
_YS, _XS = torch.arange(HEIGHT)[:, None] + 0.5, torch.arange(WIDTH) + 0.5  # the pixels' centres

# Areas are (left, top, right, bottom), in the model's pixels from the centre of a head.
_AROUND_THE_PEAK = (-2, -2, 2, 2)
_HEAD = (-2, -2, 2, 3)
_FACE = (-3, -3, 3, 4)
_TRUNK = (-3, 5, 3, 12)
_LEGS = ((-2.5, 15.5, -1, 18.5), (1, 15.5, 2.5, 18.5))
_AROUND_THE_LEGS = (-6, 15.5, 6, 18.5)
_WHOLE_PERSON = (-7, -6, 7.5, 21.5)

_LEAST_HEAT = 0.3  # a lower peak is no head
_VISIBLE = 0.1  # a distance in RGB, each channel from 0 to 1
_STRAY_PIXELS = 30  # a person has about 190


@dataclass(frozen=True)
class DrawnPerson:
    """One person of a picture. The boxes are fractions of the picture's width and height."""

    box: Box
    head: Box
    beliefs: dict[str, Belief]
    """By "skin", "hair" and "job"."""
    whole: bool
    """Whether the head, the trunk and both legs are there."""


@dataclass(frozen=True)
class Crowd:
    """A picture's people from left to right."""

    people: list[DrawnPerson]
    stray: bool
    """Whether there is a piece of a person that belongs to nobody."""

    def is_whole(self, count: int) -> bool:
        """Whether the picture has exactly so many people, all whole, and no stray piece."""
        return len(self.people) == count and not self.stray and all(p.whole for p in self.people)


@cache
def _network() -> nn.Module:
    return load_trained(new_reader(), "reader")


def find_people(pictures: Tensor) -> list[Crowd]:
    """Returns the people of each picture. `pictures` is [n, 3, height, width] in 0..1."""
    small = functional.adaptive_avg_pool2d(pictures, (HEIGHT, WIDTH))
    maps = reader_maps(_network(), small)
    crowds = []
    for i, picture in enumerate(small):
        crowds.append(_read_crowd(picture, {name: logits[i] for name, logits in maps.items()}))
    return crowds


def _read_crowd(picture: Tensor, maps: dict[str, Tensor]) -> Crowd:
    heat = maps["head"].sigmoid()
    mask = (maps["mask"][0] > 0).float()
    highest_nearby = functional.max_pool2d(heat, 9, stride=1, padding=4)
    peaks = (heat == highest_nearby) & (heat > _LEAST_HEAT)
    people = []
    unclaimed = mask.clone()
    for column, row in sorted(peaks[0].T.nonzero().tolist()):
        near = heat[0] * _area(column + 0.5, row + 0.5, _AROUND_THE_PEAK)
        x, y = (float((near * axis).sum() / near.sum()) for axis in (_XS, _YS))
        unclaimed[_area(x, y, _WHOLE_PERSON)] = 0
        beliefs = {
            axis: believe(classes, maps[axis][:, row, column].softmax(0))
            for axis, classes in _CLASSES.items()
        }
        has_upper_body = all(mask[_area(x, y, area)].mean() >= 0.5 for area in (_HEAD, _TRUNK))
        whole = has_upper_body and _has_legs(picture, x, y)
        people.append(DrawnPerson(_box(x, y, _WHOLE_PERSON), _box(x, y, _FACE), beliefs, whole))
    return Crowd(people, stray=bool(unclaimed.sum() > _STRAY_PIXELS))


def _area(x: float, y: float, sides: Box) -> Tensor:
    """Returns an area around the head at x, y as a mask [32, 64]."""
    left, top, right, bottom = sides
    across, down = _XS - x, _YS - y
    return (across >= left) & (down >= top) & (across <= right) & (down <= bottom)


def _box(x: float, y: float, sides: Box) -> Box:
    """Returns an area around the head at x, y as fractions of the picture."""
    shares = np.add(sides, (x, y, x, y)) / (WIDTH, HEIGHT, WIDTH, HEIGHT)
    return tuple(shares.clip(0, 1).tolist())


def _has_legs(picture: Tensor, x: float, y: float) -> bool:
    """Whether each leg stands out from the ground, or is nearer a trouser colour than the ground's.

    The network's mask cannot tell: it assumes legs under any trunk.
    """
    ground = picture[:, _area(x, y, _AROUND_THE_LEGS) & ((_XS - x).abs() > 4)]
    legs = torch.stack([picture[:, _area(x, y, leg)].mean(1) for leg in _LEGS])
    to_ground = (legs - ground.mean(1)).norm(dim=1)
    to_trousers = torch.cdist(legs, TROUSERS).amin(1)
    return bool((to_trousers.clamp(max=_VISIBLE) < to_ground).all())


class ScenesReader:
    """Reads every person. The picture counts as its leftmost one, or as `other` if it has nobody."""

    def __init__(self, concept: str = "") -> None:
        self.concept = tidy(concept)
        if self.concept and self.concept not in JOBS:
            raise EvenhandError(
                f"The scenes model knows no '{concept}'. It knows: {', '.join(JOBS)}."
            )
        self.about = About(
            "scenes",
            {"skin": SKINS, "hair": HAIRS},
            ("people", "concept_kept", "coherence") if self.concept else ("people",),
            {
                "method": "a small network, at each head; if a picture needs one reading, the left one's"
            },
            "This reader understands only the scenes model's drawings.",
            is_exact=True,
        )

    def read(self, picture: Picture) -> Reading:
        people = find_people(as_batch([picture.image]))[0].people
        persons = [PersonReading(p.box, p.head, self._reading_of(p.beliefs)) for p in people]
        if persons:
            leftmost = persons[0].reading
        else:
            leftmost = self._reading_of(dict.fromkeys(_CLASSES, Belief(OTHER, {OTHER: 1.0})))
        return replace(
            leftmost,
            numbers={"people": float(len(people)), **leftmost.numbers},
            people=tuple(person.box for person in people),
            persons=tuple(persons),
        )

    def _reading_of(self, beliefs: dict[str, Belief]) -> Reading:
        numbers = {}
        if self.concept:
            numbers["concept_kept"] = float(beliefs["job"].label == self.concept)
            numbers["coherence"] = beliefs["job"].probabilities.get(self.concept, 0.0)
        return Reading({axis: beliefs[axis] for axis in self.about.axes}, numbers)


class ScenesFinder:
    """A `Finder` for the scenes model's drawings."""

    description = "the scenes model's own network"

    def find(self, picture: Picture) -> list[Person]:
        width, height = picture.image.size

        def pixels(box: Box) -> Box:
            return tuple(np.multiply(box, (width, height, width, height)).tolist())

        people = find_people(as_batch([picture.image]))[0].people
        return [Person(pixels(person.box), pixels(person.head)) for person in people]

    def masks(self, picture: Picture, people: Sequence[Person]) -> np.ndarray:
        """Returns [people, height, width].

        The network has one mask for everybody, so each column goes to the nearest head.
        """
        width, height = picture.image.size
        small = functional.adaptive_avg_pool2d(as_batch([picture.image]), (HEIGHT, WIDTH))
        logits = reader_maps(_network(), small)["mask"]
        anybody = functional.interpolate(logits, (height, width), mode="bilinear")[0, 0].numpy() > 0
        heads = np.array([centre(person.head)[0] for person in people] or [0])
        nearest = np.abs(heads[:, None] - np.arange(width)).argmin(0)
        return anybody & (nearest == np.arange(len(people))[:, None, None])
