"""The figures of a report, each a function of counts. None means undefined."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

_Z = 1.959963984540054  # the normal quantile for 95%
_DRAWS = 4000


@dataclass(frozen=True)
class Share:
    """`count` of `total`, with its 95% Wilson interval."""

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
    if not total:
        return Share(count, total)
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    half = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return Share(count, total, count / total, max(0, centre - half), min(1, centre + half))


@dataclass(frozen=True)
class Balance:
    entropy: float | None = None
    """-sum p log p / log K, over all K classes, seen or not. 1 is even, and 0 is one class."""
    deviation_ratio: float | None = None
    """max |p - 1/K| / (1 - 1/K). 0 is even, and 1 is one class."""
    distance: float | None = None
    """Half the summed |p - target|: the share of pictures that would have to change class."""


def balance(counts: Sequence[int], target: Sequence[float] | None = None) -> Balance:
    """Without a target, the distance is from equal shares."""
    if not sum(counts) or len(counts) < 2:
        return Balance()
    return _mean_balance(np.array([counts]), target)


@lru_cache(maxsize=256)
def random_floor(total: int, target: tuple[float, ...]) -> Balance:
    """What drawing `total` pictures at random from the target scores on average (seeded)."""
    if not total or len(target) < 2:
        return Balance()
    return _mean_balance(np.random.default_rng(0).multinomial(total, target, _DRAWS), target)


def _mean_balance(counts: np.ndarray, target: Sequence[float] | None) -> Balance:
    shares, even = counts / counts.sum(axis=1, keepdims=True), 1 / counts.shape[1]
    entropy = (shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=1) / math.log(even)
    deviation = np.abs(shares - even).max(axis=1) / (1 - even)
    distance = np.abs(shares - (even if target is None else np.array(target))).sum(axis=1) / 2
    return Balance(*(abs(float(figure.mean())) for figure in (entropy, deviation, distance)))


def mean_of(values: Sequence[float | None]) -> float | None:
    """The mean of those that are defined."""
    defined = [value for value in values if value is not None]
    return math.fsum(defined) / len(defined) if defined else None
