"""Methods in the order of their hit rates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .statistics import Share, share_of
from .summary import Audit


@dataclass(frozen=True)
class Rank:
    method: str
    hit_rate: Share
    """Over all its prompts."""
    fewer_axes: bool
    """It was asked for less than the others, so its hit rate does not compare with theirs."""
    leads: bool
    """It is the best, or its interval overlaps the best one's."""


def rank(audits: Sequence[Audit]) -> list[Rank]:
    """Empty unless two or more methods have a hit rate."""
    shares: dict[str, list[Share]] = defaultdict(list)
    axes: dict[str, set[str]] = defaultdict(set)
    for audit in audits:
        if audit.cast and (share := audit.summary.hit_rate) and share.total:
            shares[audit.method].append(share)
            axes[audit.method].update(audit.cast.mix.names)
    if len(shares) < 2:
        return []
    pooled = {
        method: share_of(sum(s.count for s in own), sum(s.total for s in own))
        for method, own in shares.items()
    }
    fewer = {method: len(own) < max(map(len, axes.values())) for method, own in axes.items()}
    order = sorted(pooled, key=lambda method: (fewer[method], -(pooled[method].share or 0)))
    floor = pooled[order[0]].low or 0
    return [
        Rank(m, pooled[m], fewer[m], not fewer[m] and (pooled[m].high or 0) >= floor) for m in order
    ]
