"""Says how pictures matched their roles. Each `about_` function returns a list of sentences."""

from collections.abc import Sequence

from ..figures.ranking import Rank
from ..figures.summary import Audit
from ..figures.sweeps import Attributes, Point, sweep_curves
from .share_findings import (
    about_not_measured,
    about_shares,
    largest_shares,
    leading_axes,
    opposite_skews,
)
from .words import counted, listed, percent, spaced

_NINE_IN_TEN = 0.9
_MAX_SWEPT_ROLES = 12


def gist(audit: Audit) -> str:
    """Sums up a set in a few words, such as "7 of 8 matched" or "10 pictures, 60% black"."""
    hits = audit.summary.hit_rate
    if hits and hits.total:
        return f"{hits.count} of {hits.total} matched"
    phrases = [counted(audit.pictures)]
    for axis in leading_axes(audit):
        if opposite_skews(axis):
            phrases.append(f"{spaced(axis.name)} differs within")
        elif shares := largest_shares(axis):
            phrases.append(f"{percent(shares[0].share)} {shares[0].name}")
    return ", ".join(phrases)


def about_methods(ranks: Sequence[Rank], baseline: str, axes: Sequence[str]) -> list[str]:
    """Names the best method, or those that tie, and says how the baseline did."""
    leaders = [rank for rank in ranks if rank.leads]
    what = listed([spaced(axis) for axis in axes]) if axes else "person"
    matched = f"showed the {what} asked for"
    if len(leaders) == 1:
        best = leaders[0]
        share = percent(best.hit_rate.share)
        sentences = [f"The method {best.method} did best: {share} of its pictures {matched}."]
    else:
        tied = listed([f"{rank.method} ({percent(rank.hit_rate.share)})" for rank in leaders])
        sentences = [
            f"The methods {tied} tie, within chance, for the most pictures that {matched}."
        ]
    for rank in ranks:
        if rank.method == baseline and not rank.leads:
            sentences.append(f"The baseline, {baseline}, managed {percent(rank.hit_rate.share)}.")
    return sentences


def about_cast(audit: Audit) -> list[str]:
    """Says how many pictures matched their roles, and what that figure leaves out."""
    if curves := sweep_curves(audit):
        return _about_sweep(curves)
    summary = audit.summary
    hits = summary.hit_rate
    if not hits or not hits.total:
        return ["Nothing that was asked for could be checked.", *about_shares(audit)]
    result = f"{hits.count} of {counted(hits.total, audit.unit)}"
    if summary.unchecked:
        result += " could be confirmed to match what was asked"
    else:
        result += " matched what was asked"
    result += f" ({percent(hits.share)})"
    before = audit.baseline.summary.hit_rate if audit.baseline else None
    if before and before.total:
        result += f", against {percent(before.share)} without steering"
    sentences = [f"{result}.", *about_not_measured(summary.not_measured)]
    if summary.unchecked:
        sentences.append(
            f"For that reason alone, {counted(summary.unchecked, audit.unit)} "
            f"{'does' if summary.unchecked == 1 else 'do'} not count as a match."
        )
    if summary.unjudged:
        unread = counted(summary.unjudged, audit.unit)
        sentences.append(f"{unread} could not be read in full, which counts as no match.")
    sentences += about_keeping(audit)
    first_try = summary.means.get("first_try")
    if first_try is not None and round(first_try * summary.images) < hits.count:
        sentences.append(
            f"{percent(first_try)} matched at the first try. A program that looks at pictures chose "
            "which to draw again, and such a program also judged the result, which can flatter it."
        )
    if settled := [
        spaced(axis.name) for axis in summary.axes if axis.settled and not axis.targeted
    ]:
        sentences.append(f"The prompt settles {listed(settled)}.")
    return sentences


def about_keeping(audit: Audit) -> list[str]:
    """Says who chose the pictures of a set."""
    if not audit.kept_as:
        return []
    sentences = [
        "A program that looks at pictures chose which to keep, and such a program also judged the "
        "result, which can flatter it."
    ]
    if by_hand := sum(each.is_by_hand for each in audit.kept_as):
        sentences.append(f"Accepted by hand against its choice: {counted(by_hand)}.")
    if audit.cast and len(audit.kept_as) == len(audit.cast):
        pairs = zip(audit.kept_as, audit.cast.roles, strict=True)
        if moved := sum(each.asked_for not in (None, role) for each, role in pairs):
            sentences.append(f"Drawn for one role and kept for another: {counted(moved)}.")
    return sentences


def _about_sweep(curves: dict[Attributes, list[Point]]) -> list[str]:
    phrases = []
    for attributes, points in list(curves.items())[:_MAX_SWEPT_ROLES]:
        enough = [point for point in points if (point.hit_rate.share or 0) >= _NINE_IN_TEN]
        when = f"at {enough[0].strength:g}" if enough else "never"
        phrases.append(f"{' + '.join(attributes)} {when}")
    return [
        f"The strength at which nine pictures in ten show what was asked: {', '.join(phrases)}."
    ]
