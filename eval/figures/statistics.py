"""Shares with their intervals, and measures of balance. A figure that is undefined is None."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

Z_95 = 1.959963984540054
"""The standard deviations on each side of a 95% interval."""
_RANDOM_DRAWS = 4000


@dataclass(frozen=True)
class Share:
    """`count` out of `total`, with a 95% interval from `low` to `high`."""

    count: int
    total: int
    share: float | None = None
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        if self.share is None:
            return "undefined"
        return f"{self.share:.2f} ({self.count} of {self.total}; {self.low:.2f} to {self.high:.2f})"


def share_of(count: int, total: int) -> Share:
    """Returns `count` out of `total` with Wilson's interval, all undefined if `total` is 0."""
    if not total:
        return Share(count, total)
    return Share(count, total, count / total, *wilson_interval(count / total, total))


def wilson_interval(share: float, draws: float) -> tuple[float, float]:
    """Returns the ends of the 95% interval. Unlike scipy's, it takes a fraction of a draw."""
    pull = Z_95**2 / draws
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (0.0 if share == 0 else middle - reach), (1.0 if share == 1 else middle + reach)


def pool_shares(shares: Sequence[Share]) -> Share:
    """Returns the share of all the counts together."""
    return share_of(sum(share.count for share in shares), sum(share.total for share in shares))


@dataclass(frozen=True)
class Balance:
    """How evenly people are spread over K classes, whose shares are p."""

    entropy: float | None = None
    """-sum p log p / log K, over all K classes, seen or not. 1 is even, and 0 is one class."""
    deviation_ratio: float | None = None
    """max |p - 1/K| / (1 - 1/K). 0 is even, and 1 is one class."""
    distance: float | None = None
    """The share of people who would have to change class to meet the target."""


def distance_from(shares: np.ndarray, target: Sequence[float] | np.ndarray) -> np.ndarray:
    """Adds up what the classes, on the last axis, lack of their targets.

    That is half the summed |p - target|. Where no reader sees part of the target, it is the least
    that the distance could be.
    """
    return np.maximum(np.asarray(target) - shares, 0).sum(axis=-1)


def mean_balance(balances: Sequence[Balance]) -> Balance:
    """Averages each figure over the balances that define it."""
    return Balance(
        entropy=mean_of(each.entropy for each in balances),
        deviation_ratio=mean_of(each.deviation_ratio for each in balances),
        distance=mean_of(each.distance for each in balances),
    )


def balance(counts: Sequence[int], target: Sequence[float] | None = None) -> Balance:
    """Returns the balance of the classes' counts. The target is even shares, unless one is given."""
    if not sum(counts) or len(counts) < 2:
        return Balance()
    return _balance_of_rows(np.array([counts]), target)


def balance_with_others(counts: Sequence[int], target: Sequence[float], others: int) -> Balance:
    """Returns the balance when `others` more people are in none of the classes.

    Such a person adds no entropy, and would have to change for the target to be met.
    """
    within_classes = balance(counts, target)
    if len(counts) < 2 or not others:
        return within_classes
    shares = [count / (sum(counts) + others) for count in counts]
    outside = 1 - sum(shares)
    even = 1 / len(counts)
    deviation = max(outside, *(abs(share - even) for share in shares))
    return Balance(
        entropy=(within_classes.entropy or 0) * (1 - outside),
        deviation_ratio=min(1, deviation / (1 - even)),
        distance=float(distance_from(np.array(shares), target)),
    )


@lru_cache(maxsize=256)
def random_floor(total: int, target: tuple[float, ...]) -> Balance:
    """Returns the mean balance of `total` people who are drawn at random from the target."""
    if not total or len(target) < 2:
        return Balance()
    chances = np.array(target) / sum(target)
    draws = np.random.default_rng(0).multinomial(total, chances, _RANDOM_DRAWS)
    return _balance_of_rows(draws, target)


def _balance_of_rows(counts: np.ndarray, target: Sequence[float] | None) -> Balance:
    """Averages the balance over the rows of `counts`, which is [draws, classes]."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    even = 1 / counts.shape[1]
    entropy = (shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=1) / math.log(even)
    deviation = np.abs(shares - even).max(axis=1) / (1 - even)
    distance = distance_from(shares, [even] if target is None else target)
    return Balance(
        entropy=abs(float(entropy.mean())),  # one class would give -0.0
        deviation_ratio=float(deviation.mean()),
        distance=float(distance.mean()),
    )


def mean_of(values: Iterable[float | None]) -> float | None:
    """Returns the mean of the values that are defined."""
    defined = [value for value in values if value is not None]
    return math.fsum(defined) / len(defined) if defined else None
