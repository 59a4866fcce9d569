"""`--require`: says whether every share is shown to be near its target, or one is shown not to be."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from ...common.errors import EvenhandError
from ...common.typed_text import tidy
from .axes import AxisSummary
from .correction import Estimate, as_estimate

_ROUNDING_ERROR = 1e-9


class Outcome(IntEnum):
    """The values are the command's exit statuses."""

    MET = 0
    MISSED = 3
    CANNOT_TELL = 4


@dataclass(frozen=True)
class Requirement:
    """One share, of all the pictures or of one `part`, beside its target."""

    part: str
    attribute: str
    estimate: Estimate
    target: float
    unseen: float
    """The target of what no reader sees on its axis. Those people could be read as this class."""
    is_read: bool = True

    def outcome(self, tolerance: float) -> Outcome:
        least = self.target - tolerance - _ROUNDING_ERROR
        most = self.target + tolerance + _ROUNDING_ERROR
        if self.estimate.high < least or self.estimate.low > most + self.unseen:
            return Outcome.MISSED
        is_inside = least <= max(0, self.estimate.low) and min(1, self.estimate.high) <= most
        return Outcome.MET if is_inside else Outcome.CANNOT_TELL

    @property
    def gap(self) -> float:
        return abs(self.estimate.share - self.target)

    @property
    def furthest(self) -> float:
        """How far from its target the share could be."""
        return max(
            self.target - max(0, self.estimate.low), min(1, self.estimate.high) - self.target
        )


@dataclass(frozen=True)
class Gate:
    """The answer to `--require`."""

    tolerance: float
    outcome: Outcome
    deciding: Requirement | None
    """The share that misses most, or that is least certain."""
    not_measured: Sequence[str]
    skewed_axes: Sequence[str] = ()
    """The axes on which the parts fail together, though each is too small to fail alone."""


def read_tolerance(typed: str | float) -> float:
    """Reads '5%' or 0.05 as a share. A bare number of 1 or more, such as 5, is in percent too."""
    text = tidy(str(typed)).replace(",", ".").lstrip("\u00b1+")
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = math.nan
    share = number / 100 if text.endswith("%") or number >= 1 else number
    if not 0 < share < 1:
        raise EvenhandError(f"--require is how far a share may be off, such as 5%, not '{typed}'.")
    return share


def check_shares(
    axes: Sequence[AxisSummary], not_measured: Sequence[str], tolerance: float
) -> Gate:
    """Holds every share against its target, in each prompt or innermost folder and over them all."""
    targeted = [axis for axis in axes if axis.targeted]
    requirements = requirements_of(targeted)
    by_outcome = {
        outcome: [each for each in requirements if each.outcome(tolerance) is outcome]
        for outcome in Outcome
    }
    if missed := by_outcome[Outcome.MISSED]:
        worst = max(missed, key=lambda each: each.gap)
        return Gate(tolerance, Outcome.MISSED, worst, not_measured)
    if skewed := [axis.name for axis in targeted if axis.parts_miss_the_target(tolerance)]:
        return Gate(tolerance, Outcome.MISSED, None, not_measured, skewed)
    unsure = max(by_outcome[Outcome.CANNOT_TELL], key=lambda each: each.furthest, default=None)
    is_met = requirements and not unsure and not not_measured
    return Gate(tolerance, Outcome.MET if is_met else Outcome.CANNOT_TELL, unsure, not_measured)


def requirements_of(axes: Sequence[AxisSummary]) -> list[Requirement]:
    """Returns the shares of all the pictures together, and then those of each part."""
    over_all = [each for axis in axes for each in _requirements_over_all(axis)]
    return over_all + [each for axis in axes for each in _requirements_of_parts(axis)]


def _requirements_over_all(axis: AxisSummary) -> Iterator[Requirement]:
    """Yields the shares of all the pictures together. Unread people could be in any class."""
    unseen = sum(axis.unseen.values())
    is_read = bool(axis.total or axis.agreement)
    for name, share in (axis.best_shares() if axis.agreement else axis.all_shares()).items():
        estimate = as_estimate(share)
        if not axis.agreement:  # corrected shares include the unread already
            estimate = estimate.with_unread(axis.unread / max(1, axis.unread + axis.total))
        yield Requirement("", name, estimate, axis.target.get(name, 0), unseen, is_read)


def _requirements_of_parts(axis: AxisSummary) -> Iterator[Requirement]:
    if len(axis.parts) + len(axis.unread_parts) < 2:
        return
    unseen = sum(axis.unseen.values())
    for part in axis.parts:
        for name, estimate in axis.part_estimates[part.path].items():
            if name in axis.target or estimate.share:
                yield Requirement(part.name, name, estimate, axis.target.get(name, 0), unseen)
    for part in axis.unread_parts:
        for name, target in axis.target.items():
            yield Requirement(part.name, name, Estimate(0, 0, 1), target, unseen, is_read=False)
