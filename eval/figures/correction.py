"""Shares corrected by labels, with intervals that include the reader's error.

This is prediction-powered inference in its stratified form (Fisch et al., 2024), with a stratum for
each thing that the reader said. Its intervals are put together from Wilson's (Zou and Donner, 2008),
since the normal ones cover too seldom with few labels. ppi-python would hold NumPy back.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .statistics import Share, share_of

UNREAD = "not read"


@dataclass(frozen=True)
class Estimate:
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Agreement:
    """Over the pictures whose label is one of the classes. An unread picture counts as wrong."""

    overall: Share
    by_label: dict[str, Share]
    confusion: dict[str, dict[str, int]]
    """For each label, how often each thing was read."""
    outside: dict[str, int]
    """The labels that are none of the classes."""
    corrected: dict[str, Estimate]


def agreement_of(
    read: Sequence[str], labels: Sequence[str | None], classes: Sequence[str]
) -> Agreement | None:
    """`labels` has None for a picture without one."""
    pairs = [(seen, label) for seen, label in zip(read, labels, strict=True) if label is not None]
    if not pairs:
        return None
    confusion = {c: dict(Counter(seen for seen, label in pairs if label == c)) for c in classes}
    by_label = {c: share_of(row.get(c, 0), sum(row.values())) for c, row in confusion.items()}
    return Agreement(
        share_of(
            *(sum(getattr(s, part) for s in by_label.values()) for part in ("count", "total"))
        ),
        by_label,
        confusion,
        dict(Counter(label for _, label in pairs if label not in classes).most_common()),
        {name: corrected(read, labels, name) for name in classes},
    )


def corrected(read: Sequence[str], labels: Sequence[str | None], name: str) -> Estimate:
    """Within each reading, the labels tell how many are truly `name`. They must be a random sample."""
    strata, total = defaultdict(list), len(read)
    for seen, label in zip(read, labels, strict=True):
        if label is not None:
            strata[seen].append(label == name)
    pooled = [hit for hits in strata.values() for hit in hits]
    if len(pooled) == total:
        return _estimate(share_of(sum(pooled), total))
    parts = []
    for seen, size in Counter(read).items():
        guess = sum(pooled) / len(pooled) if seen == UNREAD else float(seen == name)
        own = share_of(sum(strata[seen]), len(strata[seen]))
        parts.append((size / total, _estimate(own) if own.total else Estimate(guess, 0, 1)))
    share = sum(weight * part.share for weight, part in parts)
    # The sizes of the strata are a sample too.
    sizes = 1.96**2 * sum(weight * (part.share - share) ** 2 for weight, part in parts) / total
    down = sum((weight * (part.share - part.low)) ** 2 for weight, part in parts)
    up = sum((weight * (part.high - part.share)) ** 2 for weight, part in parts)
    return Estimate(
        share, max(0, share - math.sqrt(down + sizes)), min(1, share + math.sqrt(up + sizes))
    )


def _estimate(share: Share) -> Estimate:
    return Estimate(share.share or 0, share.low or 0, share.high or 0)


def difference(first: Estimate | Share, second: Estimate | Share) -> Estimate:
    """The first less the second, with Newcombe's interval."""
    a, b = (_estimate(each) if isinstance(each, Share) else each for each in (first, second))
    gap = a.share - b.share
    return Estimate(
        gap,
        gap - math.hypot(a.share - a.low, b.high - b.share),
        gap + math.hypot(a.high - a.share, b.share - b.low),
    )
