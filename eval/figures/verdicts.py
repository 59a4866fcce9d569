"""Whether each picture was read as its role asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...casting.cast import Cast, Role
from ...common.errors import EvenhandError
from ..readings import Readings
from .aliases import Aliases, Match, match


@dataclass(frozen=True)
class Verdict:
    """Only attributes that a reader covers, in a picture that it could read, are judged."""

    hits: dict[str, bool]
    confidences: dict[str, float]

    @property
    def hit(self) -> bool | None:
        return all(self.hits.values()) if self.hits else None


def judges(readings: Readings, cast: Cast, aliases: Aliases) -> dict[str, Match]:
    """For each attribute, the column that judges it: of its axis's name, covering most, read first."""
    matches = filter(None, (match(column, cast.mix, aliases) for column in readings.columns()))
    chosen: dict[str, Match] = {}
    for found in sorted(matches, key=lambda found: (not found.by_name, -len(found.classes))):
        for attribute in found.classes:
            chosen.setdefault(attribute, found)
    return chosen


def judge(readings: Readings, cast: Cast, aliases: Aliases) -> Sequence[Verdict]:
    if len(readings) != len(cast):
        raise EvenhandError(
            f"There are {len(readings)} readings, but the cast is for {len(cast)} images, so rows "
            "would be scored against the wrong roles. Wire the same latent to Cast and to the "
            "sampler, and read all of its images."
        )
    chosen = judges(readings, cast, aliases)
    return [_verdict(image, role, chosen) for image, role in enumerate(cast.roles)]


def _verdict(image: int, role: Role, chosen: dict[str, Match]) -> Verdict:
    hits, confidences = {}, {}
    for attribute in role.attributes:
        if (found := chosen.get(attribute)) and (belief := found.column.beliefs[image]):
            classes = found.classes[attribute]
            hits[attribute] = belief.label in classes
            confidences[attribute] = sum(belief.probabilities.get(name, 0) for name in classes)
    return Verdict(hits, confidences)
