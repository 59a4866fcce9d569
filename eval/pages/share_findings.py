"""Says who is in a set of pictures, and whether they meet a target, no more surely than is known."""

from collections.abc import Sequence
from typing import NamedTuple

from ..figures.axes import AxisSummary
from ..figures.correction import as_estimate
from ..figures.gate import Gate, Outcome, Requirement, requirements_of
from ..figures.groups import Comparison
from ..figures.skews import Skew, skews_of
from ..figures.summary import Audit
from ..figures.tallies import Tally, mean_distance
from .words import counted, listed, percent, points, quoted, some_of, spaced, span

_CORRECTED = ", corrected with the auditor's labels"
# How much of the parts' mean distance vanishes when their people are added up.
_PARTLY_HIDDEN = 0.1
_MOSTLY_HIDDEN = 0.45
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
    text = some_of(shares, _MAX_SHARES)
    return f"{text}, with {axis.unread} not read" if axis.unread and not axis.agreement else text


def skew_in_words(skew: Skew) -> str:
    """Returns text such as "5 of 5 white"."""
    who = " (main people)" if skew.is_of_main_people else ""
    return f"{skew.count} of {skew.total} {skew.name}{who}"


def opposite_skews(axis: AxisSummary) -> str:
    """Names the parts' skews, if the shares of all together would hide them. Otherwise it is ""."""
    if len(axis.parts) < 2 or not axis.has_balance:
        return ""
    hidden = mean_distance(axis.parts, axis.target) - _together(axis.parts).distance(axis.target)
    # Among many small groups, a few are all alike by chance.
    is_no_chance = hidden >= _MOSTLY_HIDDEN or (
        hidden >= _PARTLY_HIDDEN and axis.parts_miss_the_target()
    )
    skews = sorted(
        skews_of(axis).items(),
        key=lambda pair: (
            pair[1].is_of_main_people,
            -pair[1].count / pair[1].total,
            -pair[1].total,
        ),
    )
    by_class: dict[str, str] = {}
    for path, skew in skews:
        if skew.is_proved or is_no_chance:
            by_class.setdefault(
                skew.name, f"{skew_in_words(skew)} in {'/'.join(path) or 'the top folder'}"
            )
    if len(by_class) < (1 if is_no_chance else 2):
        return ""
    return f"it differs from group to group, with {listed(list(by_class.values())[:_MAX_SKEWS])}"


def _together(parts: Sequence[Tally]) -> Tally:
    counts = sum((part.counts for part in parts[1:]), parts[0].counts)
    return Tally((), dict(counts), {}, unread=0, independent=counts.total())


def _about_target(axes: Sequence[AxisSummary]) -> list[str]:
    """Names a share that is shown to miss its target, or else says how far off one could be."""
    targeted = [axis for axis in axes if axis.targeted and axis.total]
    shares = requirements_of(targeted)
    if not shares:
        return []
    sentences = []
    missed = [each for each in shares if each.outcome(tolerance=0) is Outcome.MISSED]
    if missed:
        worst = max(missed, key=lambda each: (not each.part, each.gap))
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
    if not share.is_read:
        return f"{share.attribute}{where} is unknown, as nobody could be read"
    return (
        f"{share.attribute}{where} is {percent(share.estimate.share)} ({span(share.estimate)}), "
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
