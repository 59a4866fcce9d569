"""Says whether one model or setting is further from the target than another, or cannot be told."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .axes import AxisSummary
from .correction import Estimate
from .parts import PartName
from .reader_error import ReaderError, possible_confusions
from .statistics import Z_95, distance_from, mean_of, random_floor
from .tallies import Tally, mean_distance

_ENDS_OF_95 = (0.025, 0.975)
_MAX_TIMES_THE_PICTURES = 100
_SOME_TIMES = 4  # the pictures at which chance is measured: with fewer, the prior hides part of it
_ENDLESS_TIMES = 10_000  # the pictures at which only the reader's errors are left
_SAFETY = 1.5  # since the count rests on a gap that is itself uncertain


@dataclass(frozen=True)
class Side:
    """One model or setting, with its people in each case, such as each profession."""

    name: str
    cases: Mapping[PartName, Tally]

    def shared_with(self, other: "Side") -> list[Tally]:
        """Returns the cases that the other has too. Only those make a fair comparison."""
        return [self.cases[case] for case in sorted(self.cases) if case in other.cases]

    def unshared_with(self, other: "Side") -> list[str]:
        return [part.name for case, part in self.cases.items() if case not in other.cases]


@dataclass(frozen=True)
class Contrast:
    """Two sides' distances from the target, each averaged over the cases that they share."""

    first: str
    second: str
    first_distance: float
    second_distance: float
    gap: Estimate
    """The first distance less the second."""
    unread: float
    """The shares of the two sides' people who were not read, added up."""
    unshared: list[str]
    """The groups that are left out, since the other side lacks their case."""
    more_pictures: int | None = None
    """About how many more would show a gap of this size. None if no sensible number would."""
    is_limited_by_reader: bool = False
    """Whether the reader's errors would hide a gap of this size, however many pictures there were."""

    @property
    def direction(self) -> int:
        """1 if the first is shown to be further from the target, -1 if the second is, and else 0."""
        return (self.gap.low > 0) - (self.gap.high < 0)

    @property
    def is_clear(self) -> bool:
        return self.direction != 0

    @property
    def largest_gap(self) -> float:
        return max(-self.gap.low, self.gap.high)


def contrast(axis: AxisSummary, first: Side, second: Side, comparisons: int) -> Contrast | None:
    """Compares two sides, as one of that many `comparisons`. None if they share no case."""
    ours, theirs = first.shared_with(second), second.shared_with(first)
    if not ours:
        return None
    target, error = axis.target, axis.best_error()
    distances = mean_distance(ours, target), mean_distance(theirs, target)
    gap = distances[0] - distances[1]
    # Each side has pictures of its own kind, so the reader may err differently on each.
    draws = _distances(ours, target, error, seed=1) - _distances(theirs, target, error, seed=2)
    low, high = np.quantile(draws, _ENDS_OF_95).tolist()
    reach = Z_95 * float(draws.std())
    # Fewer pictures lie further from the target by chance alone, which is no sign of bias.
    head_start = _floor(ours, target) - _floor(theirs, target)
    interval = Estimate(
        gap,
        low=min(low, gap - reach) - max(0, head_start),
        high=max(high, gap + reach) + max(0, -head_start),
    ).among(comparisons)
    # Unread people could be in any class, and so move a distance by as much as their share.
    unread = sum(mean_of(tally.unread_share for tally in side) or 0 for side in (ours, theirs))
    interval = Estimate(gap, interval.low - unread, interval.high + unread)

    unshared = first.unshared_with(second) + second.unshared_with(first)
    found = Contrast(first.name, second.name, *distances, interval, unread, unshared)
    if found.is_clear:
        return found
    return _with_what_it_would_take(found, ours, theirs, axis, comparisons)


def _with_what_it_would_take(
    found: Contrast,
    ours: Sequence[Tally],
    theirs: Sequence[Tally],
    axis: AxisSummary,
    comparisons: int,
) -> Contrast:
    """Adds how many more pictures, with the same shares, would make the gap clear.

    The gap's variance has a part from chance, which more pictures shrink, and one from the reader.
    """

    def variance(times: float) -> float:
        first, second = (
            _distances([each.times(times) for each in side], axis.target, axis.best_error(), seed)
            for seed, side in enumerate((ours, theirs), 1)
        )
        return float((first - second).var())

    from_reader = variance(_ENDLESS_TIMES)
    from_chance = _SOME_TIMES * max(0, variance(_SOME_TIMES) - from_reader)
    deviations = Estimate(0, -Z_95, Z_95).among(comparisons).high
    room = (max(0, abs(found.gap.share) - found.unread) / deviations) ** 2 - from_reader
    if room <= 0:
        return replace(found, is_limited_by_reader=axis.error.source != "none")
    times = _SAFETY * max(1, from_chance / room)
    if times > _MAX_TIMES_THE_PICTURES:
        return found
    pictures = sum(tally.independent for tally in (*ours, *theirs))
    return replace(found, more_pictures=_round_up(pictures * (times - 1)))


def _distances(
    tallies: Sequence[Tally], target: Mapping[str, float], error: ReaderError, seed: int
) -> np.ndarray:
    """Returns the true mean distances [draws] that could lie behind these tallies."""
    confusions, random = possible_confusions(error, seed), np.random.default_rng(seed)
    wanted = [target.get(name, 0) for name in error.classes]
    draws = [distance_from(tally.draws(error, confusions, random), wanted) for tally in tallies]
    return np.mean(draws, axis=0)


def _floor(tallies: Sequence[Tally], target: Mapping[str, float]) -> float:
    shares = tuple(target.values())
    return mean_of(random_floor(round(each.independent), shares).distance for each in tallies) or 0


def _round_up(count: float) -> int:
    """Rounds up to two digits, or to tens, since the count is only a guide."""
    step = 10 ** max(1, math.floor(math.log10(max(count, 1))) - 1)
    return math.ceil(count / step) * step
