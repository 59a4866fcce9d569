"""Counts the people of one prompt or innermost folder, and says how far they are from a target."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from .correction import Estimate
from .reader_error import ReaderError, possible_confusions, possible_shares
from .statistics import distance_from, wilson_interval

_ENDS_OF_95 = (0.025, 0.975)


@dataclass(frozen=True)
class Tally:
    """The people of some pictures, on one axis. A label takes the place of a person's reading."""

    path: tuple[str, ...]
    """The folders that lead to the pictures, or their prompt's subject."""
    read: dict[str, int]
    """The count of each class among those who have no label."""
    labelled: dict[str, int]
    unread: int
    independent: float
    """How many separate draws the people are worth."""
    main_people: dict[str, int] = field(default_factory=dict)
    """The counts of each picture's main person alone."""

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.read) + Counter(self.labelled)

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def unread_share(self) -> float:
        return self.unread / (self.unread + self.total)

    def share(self, name: str) -> float:
        return self.counts[name] / self.total

    def by_chance(self, name: str) -> Estimate:
        """Returns a class's share, with an interval that allows for chance alone."""
        return Estimate(self.share(name), *wilson_interval(self.share(name), self.independent))

    def times(self, factor: float) -> "Tally":
        """Returns the same shares, as if that many times the pictures had shown them."""
        return replace(self, independent=factor * self.independent)

    def distance(self, target: Mapping[str, float]) -> float:
        """Returns the share of the people who would have to change class to meet the target."""
        shares = np.array([self.share(name) for name in target])
        return float(distance_from(shares, list(target.values())))

    def leaning(self, target: Mapping[str, float]) -> str:
        """Returns the class that is furthest above its target."""
        return max(self.counts, key=lambda name: self.share(name) - target.get(name, 0))

    def draws(
        self, error: ReaderError, confusions: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        """Returns true shares [draws, error.classes] that could have given this tally."""
        worth = self.independent / self.total
        read = [worth * self.read.get(name, 0) for name in error.classes]
        labelled = [worth * self.labelled.get(name, 0) for name in error.classes]
        # Labels such as 'mixed' are in no class, but are part of the whole.
        in_classes = (sum(read) + sum(labelled)) / self.independent
        if not in_classes:
            return np.zeros(confusions.shape[:2])
        return in_classes * possible_shares(read, labelled, confusions, random)

    def estimates(self, error: ReaderError) -> dict[str, Estimate]:
        """Returns each class's share, with a 95% interval for chance and for the reader's error."""
        lows, highs = np.ones(len(error.classes)), np.zeros(len(error.classes))
        if error.source != "none" and self.read:
            draws = self.draws(error, possible_confusions(error), np.random.default_rng(0))
            lows, highs = np.quantile(draws, _ENDS_OF_95, axis=0)
        estimates = {}
        for name, low, high in zip(error.classes, lows.tolist(), highs.tolist(), strict=True):
            chance = self.by_chance(name)
            estimates[name] = Estimate(chance.share, min(low, chance.low), max(high, chance.high))
        return estimates


def mean_distance(tallies: Sequence[Tally], target: Mapping[str, float]) -> float:
    return float(np.mean([tally.distance(target) for tally in tallies]))


def distances_by_chance(
    tallies: Sequence[Tally], target: Mapping[str, float], error: ReaderError
) -> np.ndarray:
    """Returns mean distances [draws] that these tallies could show if the truth met the target."""
    wanted = np.array([target.get(name, 0) for name in error.classes])
    truth = wanted / wanted.sum()
    answers = np.einsum("t,dta->da", truth, possible_confusions(error))
    random = np.random.default_rng(0)
    distances = []
    for tally in tallies:
        unlabelled = sum(tally.read.values()) / tally.total
        chances = unlabelled * answers + (1 - unlabelled) * truth
        people = max(1, round(tally.independent))
        # NumPy refuses chances that rounding has taken above 1.
        counts = random.multinomial(people, chances.clip(max=1) * (1 - 1e-9))
        distances.append(distance_from(counts / people, wanted))
    return np.mean(distances, axis=0)
