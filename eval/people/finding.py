"""What a finder is, the people that it returns, and the registry of finders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...common.registry import Registry
from ..pictures import Picture
from ..weights import Weights
from .boxes import Box, area, centre, edge_limits
from .faces import Face

# A usual body, measured in the widths and heights of its face.
BODY_BESIDE_FACE = 1.5
_BODY_BELOW_CHIN = 7


@dataclass(frozen=True)
class Person:
    """Somebody whom a finder located. Boxes are left, top, right and bottom, in pixels."""

    box: Box
    head: Box
    """From the brow to the chin. Where no face shows, it is estimated from the body."""
    face: Face | None = None
    in_background: bool = False
    """Whether they are too small, blurred or cut off to be worth recasting. Audits still read them."""


class Finder(Protocol):
    """Locates the people in a picture. Its `description` is quoted in reports."""

    description: str

    def find(self, picture: Picture) -> list[Person]:
        """Returns the picture's people from left to right."""

    def masks(self, picture: Picture, people: Sequence[Person]) -> np.ndarray:
        """Returns each person's pixels, as booleans [people, height, width]. No two overlap."""


@dataclass(frozen=True)
class FinderKind:
    """A finder as users choose it: its name, a line of help, and the function that loads it."""

    name: str
    summary: str
    make: Callable[[Weights], Finder]


FINDERS = Registry("finder", FinderKind)


def left_to_right(people: Sequence[Person]) -> list[Person]:
    return sorted(people, key=lambda person: centre(person.head))


def foreground_of(people: Sequence[Person]) -> list[Person]:
    """Returns the people of the foreground, or everybody if it has nobody."""
    return [person for person in people if not person.in_background] or list(people)


def main_person(people: Sequence[Person]) -> Person | None:
    """Returns the most prominent person: the one who stands for the picture in a report.

    A sure face beats a doubtful one, which beats none. Then a large face that is turned to us wins.
    """

    def prominence(person: Person) -> tuple[bool, bool, float]:
        face = person.face
        if not face:
            return False, False, area(person.head)
        between_eyes = abs(face.eyes[1] - face.eyes[0])
        return True, face.is_sure, between_eyes * area(face.box) ** 0.5

    return max(people, key=prominence, default=None)


def person_from_face(face: Face, picture_size: tuple[int, int]) -> Person:
    """Returns the person who has this face, guessing a body of the usual proportions."""
    left, top, right, chin = face.box
    width, height = right - left, chin - top
    beside = BODY_BESIDE_FACE * width
    body = [left - beside, top - height / 2, right + beside, chin + _BODY_BELOW_CHIN * height]
    return Person(tuple(np.clip(body, 0, edge_limits(picture_size)).tolist()), face.box, face)
