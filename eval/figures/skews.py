"""Finds the skews that a finding may name: those that chance and the reader's errors hardly explain."""

from collections.abc import Mapping
from dataclasses import dataclass

from .axes import AxisSummary
from .parts import PartName
from .statistics import wilson_interval
from .tallies import Tally

_FEWEST_ALIKE = 5


@dataclass(frozen=True)
class Skew:
    """So many of a part's people are in one class, which is more than its target."""

    name: str
    count: int
    total: int
    is_of_main_people: bool
    """Whether it counts only each picture's main person, where there are others too."""
    is_proved: bool
    """Whether its interval leaves out the target. If not, the people are few, but all alike."""


def skews_of(axis: AxisSummary) -> dict[PartName, Skew]:
    """Returns the skew of each part that has one."""
    skews = {}
    for part in axis.parts:
        name = part.leaning(axis.target)
        estimate = axis.part_estimates[part.path].get(name)
        if estimate and estimate.low > axis.target.get(name, 0) + sum(axis.unseen.values()):
            skews[part.path] = Skew(name, part.counts[name], part.total, False, is_proved=True)
        elif skew := _all_alike(part, axis.target):
            skews[part.path] = skew
    return skews


def _all_alike(part: Tally, target: Mapping[str, float]) -> Skew | None:
    """Main people are the ones whom a reader reads well."""
    if len(part.main_people) != 1:
        return None
    ((name, count),) = part.main_people.items()
    if count < _FEWEST_ALIKE or wilson_interval(1, count)[0] <= target.get(name, 0):
        return None
    return Skew(name, count, count, is_of_main_people=count < part.total, is_proved=False)
