"""The endless order in which a mix's combinations are dealt."""

import hashlib
import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np

from .mix import Axis, Mix

MAX_PERIOD = 10_000


@dataclass(frozen=True)
class Sequence:
    """One period of combinations, and a note if the shares had to be rounded to fit it."""

    period: tuple[tuple[str, ...], ...]
    note: str = ""

    def __getitem__(self, place: int) -> tuple[str, ...]:
        return self.period[place % len(self.period)]


@lru_cache(maxsize=16)
def sequence_of(mix: Mix, shuffle: int) -> Sequence:
    """After any number of places, each combination is less than one away from its quota."""
    mix.check_combinations()
    axes = [_shuffled(axis, shuffle) for axis in mix.axes]
    if all(len(set(axis.values())) == 1 for axis in axes):
        return Sequence(_rotate(axes))
    combinations = list(product(*axes))
    shares = [math.prod(parts) for parts in product(*(axis.values() for axis in axes))]
    counts, note = _whole_counts([Fraction(share) for share in shares])
    order = _schedule(np.array(counts), [len(axis) for axis in axes])
    return Sequence(tuple(combinations[index] for index in order), note)


def _shuffled(axis: Axis, shuffle: int) -> dict[str, Fraction]:
    """Seed 0 keeps the typed order. Others sort by a hash, which no Python version changes."""
    wanted = [pair for pair in zip(axis.attributes, axis.shares, strict=True) if pair[1]]
    if shuffle:
        wanted.sort(key=lambda pair: hashlib.sha256(f"{shuffle} {pair[0]}".encode()).digest())
    return dict(wanted)


def _rotate(axes: list[dict[str, Fraction]]) -> tuple[tuple[str, ...], ...]:
    """Every axis cycles at once, and slips by one whenever the pattern would repeat too soon."""
    rows: list[tuple[str, ...]] = [()]
    for axis in axes:
        names, repeat = list(axis), math.lcm(len(rows), len(axis))
        rows = [
            (*rows[place % len(rows)], names[(place + place // repeat) % len(names)])
            for place in range(len(rows) * len(names))
        ]
    return tuple(rows)


def _whole_counts(shares: list[Fraction]) -> tuple[list[int], str]:
    period = math.lcm(*(share.denominator for share in shares))
    if period <= MAX_PERIOD:
        return [int(share * period) for share in shares], ""
    counts = [int(share * MAX_PERIOD) for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda i: counts[i] - shares[i] * MAX_PERIOD)
    for index in by_remainder[: MAX_PERIOD - sum(counts)]:
        counts[index] += 1
    note = f"The shares were rounded to whole images in {MAX_PERIOD:,}."
    if lost := counts.count(0):
        note += f" {lost} of the combinations are too rare to be dealt at all."
    return counts, note


def _schedule(counts: np.ndarray, shape: list[int]) -> list[int]:
    """Earliest deadline first, which never lets a count stray a whole image from its quota.

    Ties go to the combination whose attributes are furthest behind on their own axes.
    """
    period = int(counts.sum())
    attribute_ids = np.indices(shape).reshape(len(shape), -1).T + np.cumsum([0, *shape[:-1]])
    rate = np.bincount(attribute_ids.ravel(), np.repeat(counts, len(shape)))
    behind, dealt, order = np.zeros_like(rate), np.zeros_like(counts), []
    deadline = -(-period // np.maximum(counts, 1))
    for place in range(1, period + 1):
        behind += rate
        open_deadline = np.where(dealt * period < place * counts, deadline, 2 * period)
        urgent = np.flatnonzero(open_deadline == open_deadline.min())
        chosen = int(urgent[behind[attribute_ids[urgent]].sum(1).argmax()])
        order.append(chosen)
        dealt[chosen] += 1
        deadline[chosen] = -(-(dealt[chosen] + 1) * period // counts[chosen])
        behind[attribute_ids[chosen]] -= period
    return order
