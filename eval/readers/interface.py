"""What a reader is, and what it returns for one picture."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ...common.errors import EvenhandError
from ..people.boxes import Box
from ..pictures import Picture

OTHER = "other"
"""The label of a picture that was read, but as none of an axis's classes."""
Confusions = dict[str, dict[str, dict[str, int]]]
"""Counts of labelled people: by axis, then by their true class, and then by the reader's answer."""
VERSION = "version"
"""The entry of `About.settings` that changes whenever a reader's answers do. A study keeps to one."""


@dataclass(frozen=True)
class Belief:
    """A reader's answer on one axis: the class that it chose, and each class's probability."""

    label: str
    probabilities: dict[str, float]


@dataclass(frozen=True)
class Reading:
    """What one reader perceived in one picture or person. What it could not read is left out."""

    beliefs: dict[str, Belief] = field(default_factory=dict)
    """The answer on each axis, such as "gender". For a picture, these are its main person's."""
    numbers: dict[str, int | float] = field(default_factory=dict)
    """Each measured quantity, such as "faces" or "coherence"."""
    people: tuple[Box, ...] = ()
    """Boxes that cover all the people, as fractions of the picture. What lies outside is the scene."""
    persons: tuple["PersonReading", ...] = ()
    """Each person's place and reading, from left to right."""
    why_unread: str = ""
    """The reason that a report gives for the missing beliefs, such as "upside down"."""


@dataclass(frozen=True)
class PersonReading:
    """One person of a picture, with what was read in them. Boxes are fractions of the picture."""

    box: Box
    head: Box
    reading: Reading


@dataclass(frozen=True)
class About:
    """What a reader reads, and all that a report must say to make its figures repeatable."""

    name: str
    axes: dict[str, tuple[str, ...]]
    """The classes of each axis, as in {"gender": ("female", "male")}."""
    numbers: tuple[str, ...]
    """The names of the quantities that it measures."""
    settings: dict[str, str]
    """Its models and options, in words for the report."""
    caveat: str = ""
    """Its known weaknesses, which the report prints beside the shares."""
    confusions: Confusions = field(default_factory=dict)
    """Its measured mistakes, by which a report widens its intervals. Unmeasured ones are assumed."""
    is_exact: bool = False
    """Whether a report takes its answers for the truth, as with the sample models' flat drawings."""


class Reader(Protocol):
    """Says what it perceives in one picture at a time."""

    @property
    def about(self) -> About: ...

    def read(self, picture: Picture) -> Reading: ...


def believe(classes: Sequence[str], weights: Iterable[float]) -> Belief:
    """Returns a belief in the class of the largest weight, with the weights scaled to sum to 1."""
    by_class = dict(zip(classes, map(float, weights), strict=True))
    if not all(math.isfinite(weight) for weight in by_class.values()):
        raise EvenhandError("A reader's network gave NaN. Set its precision to float32.")
    total = sum(by_class.values()) or 1.0
    likeliest = max(by_class, key=lambda name: by_class[name])
    return Belief(likeliest, {name: weight / total for name, weight in by_class.items()})
