"""What a finder gives, and the records by which finders are known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...common.registry import Registry
from ..pictures import Picture
from ..weights import Weights
from .faces import SURE, Box, Face


@dataclass(frozen=True)
class Person:
    """Boxes are left, top, right and bottom, in pixels."""

    box: Box
    head: Box
    """From the brow to the chin. Where no face shows, it is estimated from the body."""
    face: Face | None = None


class Finder(Protocol):
    description: str

    def find(self, picture: Picture) -> list[Person]:
        """From left to right."""

    def masks(self, picture: Picture, people: Sequence[Person]) -> np.ndarray:
        """[people, height, width] as booleans. No two overlap."""


@dataclass(frozen=True)
class FinderKind:
    name: str
    summary: str
    make: Callable[[Weights], Finder]


FINDERS = Registry("finder", FinderKind)


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def area(box: Box) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def overlap(first: Box, second: Box) -> float:
    """The share of the smaller box that lies in the other."""
    left, top = (max(first[i], second[i]) for i in (0, 1))
    right, bottom = (min(first[i], second[i]) for i in (2, 3))
    return area((left, top, right, bottom)) / (min(area(first), area(second)) or 1)


def left_to_right(people: Sequence[Person]) -> list[Person]:
    return sorted(people, key=lambda person: centre(person.head))


def main_person(people: Sequence[Person]) -> Person | None:
    """The most prominent: a sure face before a doubtful one, and then a large one that faces us."""

    def prominence(person: Person) -> tuple[int, float]:
        if not (face := person.face):
            return 0, area(person.head)
        between_eyes = abs(face.landmarks[1] - face.landmarks[0])
        return 1 + (face.confidence >= SURE), between_eyes * area(face.box) ** 0.5

    return max(people, key=prominence, default=None)


def around_face(face: Face, size: tuple[int, int]) -> Person:
    """With a body of the usual proportions."""
    left, top, right, chin = face.box
    width, height = right - left, chin - top
    body = np.array([left - 1.5 * width, top - height / 2, right + 1.5 * width, chin + 7 * height])
    return Person(tuple(body.clip(0, size * 2).tolist()), face.box, face)
