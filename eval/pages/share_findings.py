"""Says who is in a set of pictures, and whether they meet a target, no more surely than is known."""

from collections.abc import Sequence
from typing import NamedTuple

from ..figures.axes import AxisSummary
from ..figures.correction import Estimate, as_estimate
from ..figures.gate import Gate, Outcome, Requirement, requirements_over_all
from ..figures.groups import Comparison
from ..figures.summary import Audit
from ..figures.tallies import Tally, mean_distance
from .words import counted, listed, percent, points, quoted, spaced, span

_CORRECTED = ", corrected with the auditor's labels"
_HIDDEN_DISTANCE = 0.1  # how much of the parts' distance must vanish when they are added up
# How much a finding names, so that it stays short.
_MAX_AXES = 3
_MAX_SHARES = 4
_MAX_OUTSIDE_LABELS = 2
_MAX_SKEWS = 3


class NamedShare(NamedTuple):
    share: float
    name: str
    interval: str = ""

    def __str__(self) -> str:
        text = f"{percent(self.share)} {self.name}"
        return f"{text} ({self.interval})" if self.interval else text


def leading_axes(audit: Audit) -> list[AxisSummary]:
    """Returns the axes that have a target or labels, or else the first two."""
    chosen = [axis for axis in audit.summary.axes if axis.targeted or axis.agreement]
    return chosen if chosen else audit.summary.axes[:2]


def largest_shares(axis: AxisSummary) -> list[NamedShare]:
    """Returns the shares above 0, the largest first. With labels, they are the corrected ones."""
    shares = axis.best_shares() if axis.agreement else axis.all_shares()
    named = [
        NamedShare(share.share, name, span(as_estimate(share)))
        for name, share in shares.items()
        if share.share
    ]
    if axis.agreement and (outside := axis.agreement.outside):
        labels = " or ".join(map(quoted, outside))
        if len(outside) > _MAX_OUTSIDE_LABELS:
            labels = "otherwise"
        named.append(NamedShare(1 - sum(each.share for each in named), f"labelled {labels}"))
    return sorted(named, reverse=True)


def about_shares(audit: Audit) -> list[str]:
    """Gives the shares of the leading axes, and says whether they meet any target."""
    summary = audit.summary
    axes = leading_axes(audit)[:_MAX_AXES]
    all_corrected = bool(axes) and all(axis.agreement for axis in axes)
    opening = f"How the people look in {counted(audit.pictures)}"
    sentences = [opening + (_CORRECTED if all_corrected else ", as a program read them") + "."]
    for axis in axes:
        heading = spaced(axis.name).capitalize()
        if axis.agreement and not all_corrected:
            heading += _CORRECTED
        sentences.append(f"{heading}: {opposite_skews(axis) or _shares_in_words(axis)}.")
    sentences += _about_target(summary.axes) + about_not_measured(summary.not_measured)
    assumed = [spaced(axis.name) for axis in axes if _error_is_assumed(axis)]
    if assumed:
        sentences.append(f"The reader's errors on {listed(assumed)} are assumed, not measured.")
    if coherence := summary.means.get("coherence"):
        sentences.append(f"Mean coherence: {coherence:.2f} of 1.")
    return sentences


def _error_is_assumed(axis: AxisSummary) -> bool:
    return axis.error.source == "assumed" and bool(axis.total) and not axis.agreement


def _shares_in_words(axis: AxisSummary) -> str:
    shares = [str(share) for share in largest_shares(axis)]
    if not shares:
        return "nobody could be read"
    if len(shares) > _MAX_SHARES:
        shares = [*shares[:_MAX_SHARES], f"{len(shares) - _MAX_SHARES} more"]
    text = listed(shares)
    return f"{text}, with {axis.unread} not read" if axis.unread and not axis.agreement else text


def opposite_skews(axis: AxisSummary) -> str:
    """Names the parts' skews, if the shares of all together would hide them. Otherwise it is ""."""
    if len(axis.parts) < 2 or not axis.has_balance:
        return ""
    hidden = mean_distance(axis.parts, axis.target) - _together(axis.parts).distance(axis.target)
    most_skewed: dict[str, Tally] = {}
    for part in sorted(axis.parts, key=lambda part: (-part.distance(axis.target), -part.total)):
        leaning = part.leaning(axis.target)
        if part.by_chance(leaning).low > axis.target.get(leaning, 0):
            most_skewed.setdefault(leaning, part)
    if hidden < _HIDDEN_DISTANCE or not most_skewed:
        return ""
    skews = [
        f"{part.counts[name]} of {part.total} look {name} in {part.name}"
        for name, part in list(most_skewed.items())[:_MAX_SKEWS]
    ]
    return f"it differs from group to group, as {listed(skews)}"


def _together(parts: Sequence[Tally]) -> Tally:
    counts = sum((part.counts for part in parts[1:]), parts[0].counts)
    return Tally((), dict(counts), {}, unread=0, independent=counts.total())


def _about_target(axes: Sequence[AxisSummary]) -> list[str]:
    """Names a share that is shown to miss its target, or else says how far off one could be."""
    targeted = [axis for axis in axes if axis.targeted and axis.total]
    shares = [each for axis in targeted for each in requirements_over_all(axis)]
    if not shares:
        return []
    sentences = []
    missed = [each for each in shares if each.outcome(tolerance=0) is Outcome.MISSED]
    if missed:
        worst = max(missed, key=lambda each: each.gap)
        sentences.append(f"That misses the target: {_beside_target(worst)}.")
    skewed = [spaced(axis.name) for axis in targeted if axis.parts_miss_the_target()]
    if skewed:
        sentences.append(f"Taken one by one, the groups miss the target on {listed(skewed)}.")
    if sentences:
        return sentences
    furthest = max(each.furthest for each in shares)
    return [f"No share is shown to miss its target, but one could be {points(furthest)} off."]


def _beside_target(share: Requirement) -> str:
    where = f" in {share.part}" if share.part else ""
    within = Estimate(share.estimate.share, max(0, share.estimate.low), min(1, share.estimate.high))
    return (
        f"{share.attribute}{where} is {percent(within.share)} ({span(within)}), "
        f"and should be {percent(share.target)}"
    )


def about_not_measured(attributes: Sequence[str]) -> list[str]:
    if not attributes:
        return []
    return [f"No reader could check for {listed(list(map(quoted, attributes)), 'or')}."]


def about_gate(gate: Gate) -> list[str]:
    """Gives the answer to `--require`, and the share that decides it."""
    within = f"within {points(gate.tolerance)} of its target"
    if gate.outcome is Outcome.MET:
        return [f"Passed: every share is shown to be {within}."]
    cause = f" {_beside_target(gate.deciding)}" if gate.deciding else ""
    if gate.outcome is Outcome.MISSED:
        failed = f"Failed: a share is shown not to be {within}."
        if gate.deciding:
            return [f"{failed} The share of{cause}."]
        axes = listed(list(map(spaced, gate.skewed_axes)))
        return [f"{failed} Taken one by one, the groups are too far off on {axes}."]
    sentences = [f"Undecided: the pictures cannot tell whether every share is {within}."]
    if cause:
        sentences.append(f"The share of{cause}. Labels, or more pictures, narrow that.")
    return sentences + about_not_measured(gate.not_measured)


def about_comparison(comparison: Comparison, axes: Sequence[str]) -> list[str]:
    """Names the widest gap between two groups on these axes, if any is clear."""
    gaps = [gap for gap in comparison.gaps if gap.axis in axes]
    clear = [gap for gap in gaps if gap.is_clear]
    if not clear:
        return [f"No share is shown to differ between {comparison.first} and {comparison.second}."]
    gap = max(clear, key=lambda gap: abs(gap.difference.share))
    return [
        f"The groups differ in {gap.attribute}: {percent(gap.first)} in {comparison.first}, "
        f"against {percent(gap.second)} in {comparison.second}."
    ]
