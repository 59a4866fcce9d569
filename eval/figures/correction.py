"""Corrects a reader's shares with labels, and gives intervals that include the reader's error.

This is prediction-powered inference in its stratified form (Fisch et al., 2024), with a stratum for
each thing that the reader said. Its intervals are put together from Wilson's (Zou and Donner, 2008),
since the normal ones cover too seldom with few labels. scipy has neither step, and ppi-python would
hold NumPy back.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from .statistics import Z_95, Share, pool_shares, share_of, wilson_interval

UNREAD = "not read"
_FEWEST_TO_GO_BY = 4  # with fewer labels in a stratum, they correct only their own people


@dataclass(frozen=True)
class Estimate:
    """A share, or a difference of shares, with its 95% interval."""

    share: float
    low: float
    high: float

    def among(self, comparisons: int) -> "Estimate":
        """Stretches the interval, so that 95% holds for that many together (Bonferroni)."""
        stretch = NormalDist().inv_cdf(1 - 0.025 / comparisons) / Z_95
        below, above = self.share - self.low, self.high - self.share
        return Estimate(self.share, self.share - stretch * below, self.share + stretch * above)

    def with_unread(self, unread: float) -> "Estimate":
        """Widens the interval for a further share of unread people, who could be in any class."""
        return Estimate(self.share, self.low * (1 - unread), self.high * (1 - unread) + unread)


class Worth(NamedTuple):
    """How much of a separate draw one person is worth. It is less than 1 if pictures hold several."""

    of_everybody: float = 1
    of_labelled: float = 1


_ONE_TO_A_PICTURE = Worth()


@dataclass(frozen=True)
class Agreement:
    """How a reader agrees with the labels that are one of its classes. Unread counts as wrong."""

    overall: Share
    by_label: dict[str, Share]
    confusion: dict[str, dict[str, int]]
    """For each label, how often its people were read as each class."""
    outside: dict[str, int]
    """The count of each label that is none of the classes."""
    corrected: dict[str, Estimate]
    """Each class's share of all the people, corrected with the labels."""


def agreement_of(
    read_as: Sequence[str], labels: Sequence[str | None], classes: Sequence[str], worth: Worth
) -> Agreement:
    """Compares what each person was read as with their label. Somebody must have one."""
    confusion: dict[str, Counter[str]] = {name: Counter() for name in classes}
    outside: Counter[str] = Counter()
    for answer, label in zip(read_as, labels, strict=True):
        if label in confusion:
            confusion[label][answer] += 1
        elif label is not None:
            outside[label] += 1
    by_label = {label: share_of(row[label], row.total()) for label, row in confusion.items()}
    return Agreement(
        overall=pool_shares(list(by_label.values())),
        by_label=by_label,
        confusion={label: dict(row) for label, row in confusion.items()},
        outside=dict(outside.most_common()),
        corrected={name: corrected_share(read_as, labels, name, worth) for name in classes},
    )


def corrected_share(
    read_as: Sequence[str],
    labels: Sequence[str | None],
    name: str,
    worth: Worth = _ONE_TO_A_PICTURE,
) -> Estimate:
    """Estimates the true share of the class `name`. The labels must be of a random sample.

    The people who were read alike form a stratum, whose labels tell how many are truly `name`.
    """
    total = len(read_as)
    strata: dict[str, list[bool]] = defaultdict(list)
    for answer, label in zip(read_as, labels, strict=True):
        if label is not None:
            strata[answer].append(label == name)
    labelled = [is_name for stratum in strata.values() for is_name in stratum]
    if len(labelled) == total:
        return _share_that_is_true(labelled, worth.of_labelled)

    weighted: list[tuple[float, Estimate]] = []
    for answer, size in Counter(read_as).items():
        if stratum := strata[answer]:
            estimate = _share_that_is_true(stratum, worth.of_labelled)
            if len(stratum) < _FEWEST_TO_GO_BY and answer != UNREAD:
                believed = (sum(stratum) + (size - len(stratum)) * (answer == name)) / size
                estimate = Estimate(
                    believed, min(believed, estimate.low), max(believed, estimate.high)
                )
        elif answer == UNREAD:
            estimate = Estimate(sum(labelled) / len(labelled), low=0, high=1)
        else:  # with no label to check it, the reader is believed, but anything is possible
            estimate = Estimate(float(answer == name), low=0, high=1)
        weighted.append((size / total, estimate))

    share = sum(weight * each.share for weight, each in weighted)
    # The errors are squared, so that they add up. The sizes of the strata are a sample too.
    between_strata = sum(weight * (each.share - share) ** 2 for weight, each in weighted)
    size_error = Z_95**2 * between_strata / (total * worth.of_everybody)
    error_below = sum((weight * (each.share - each.low)) ** 2 for weight, each in weighted)
    error_above = sum((weight * (each.high - each.share)) ** 2 for weight, each in weighted)
    return Estimate(
        share,
        low=max(0, share - math.sqrt(error_below + size_error)),
        high=min(1, share + math.sqrt(error_above + size_error)),
    )


def _share_that_is_true(answers: Sequence[bool], worth: float) -> Estimate:
    share = sum(answers) / len(answers)
    return Estimate(share, *wilson_interval(share, len(answers) * worth))


def narrowed(corrected: Estimate, as_read: Share, unread: float) -> Estimate:
    """Cuts a corrected interval down to what the reader's known errors allow.

    With few labels, that is the better guide. If the labels contradict it, they are believed.
    `unread` is the share of people whom `as_read` leaves out.
    """
    allowed = as_estimate(as_read).with_unread(unread)
    low, high = max(allowed.low, corrected.low), min(allowed.high, corrected.high)
    if low > high:
        return corrected
    return Estimate(corrected.share, min(low, corrected.share), max(high, corrected.share))


def difference(first: Estimate | Share, second: Estimate | Share) -> Estimate:
    """Returns the first share less the second, with Newcombe's interval."""
    first, second = as_estimate(first), as_estimate(second)
    gap = first.share - second.share
    return Estimate(
        gap,
        low=gap - math.hypot(first.share - first.low, second.high - second.share),
        high=gap + math.hypot(first.high - first.share, second.share - second.low),
    )


def as_estimate(share: Estimate | Share) -> Estimate:
    if isinstance(share, Estimate):
        return share
    return Estimate(share.share or 0, share.low or 0, share.high or 0)
