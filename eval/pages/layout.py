"""Decides what a report's HTML page shows, so that its templates only have to show it."""

from collections import defaultdict
from typing import TYPE_CHECKING

from ..figures.axes import AxisSummary
from ..figures.ranking import Rank
from ..figures.summary import Audit
from .grid_table import table_of
from .rendering import balance_names
from .share_findings import leading_axes
from .words import counted, listed, percent, spaced, whole_points

if TYPE_CHECKING:
    from .report import Report

_UNSTEERED_METHODS = ("default", "baseline")
_MAX_PICTURES_ON_A_PAGE = 360  # under 10 MB, even if they are all noise
_MAX_PICTURES_OF_WHOLE = 24
_MAX_OPEN_GROUPS = 12
_MAX_SETS_IN_FULL = 400
_CONCEPT_ALWAYS_KEPT = 0.99


class Layout:
    """A report as `templates/report.html` needs it. The template calls it `page`."""

    def __init__(self, report: "Report") -> None:
        self.report = report
        self.main = main = report.main_audit()
        self.ranks = report.ranks()
        self.by_prompt: dict[str, list[Audit]] = defaultdict(list)
        for audit in report.audits:
            self.by_prompt[audit.prompt].append(audit)

        self.is_sweep = bool(main and main.cast and main.cast.sweep)
        self.shows_shares = bool(main and main.summary.axes) and not self.is_sweep
        self.labelled_axes = [axis for axis in main.summary.axes if axis.agreement] if main else []

        self.answers = report.answers()
        has_table = report.grid and main and not main.cast
        self.table = table_of(report.grid) if report.grid and has_table else None

        # Under Details, a folder's groups or a study's prompts each have a section that folds.
        self.lists_sets = len(report.audits) > 1 and bool(report.whole or not main)
        self.opens_sets = bool(report.whole) and len(self.by_prompt) <= _MAX_OPEN_GROUPS
        self.shows_sets_in_full = len(report.audits) <= _MAX_SETS_IN_FULL
        self.by_method = report.by_method() if self.lists_sets and not report.whole else {}

        self.max_featured = _MAX_PICTURES_OF_WHOLE if report.whole else report.most_shown
        room_for_each = _MAX_PICTURES_ON_A_PAGE // len(report.audits)
        self.max_of_each_set = max(1, min(report.most_shown, room_for_each))

    def featured(self) -> list[Audit]:
        """Returns the sets whose pictures open the page: in a study, the baseline and the best."""
        if self.report.whole:
            return [self.report.whole]
        if self.main:
            return list(self.report.audits)
        baseline, *others = self.report.audits
        if not self.ranks:
            return [baseline]
        of_best = [audit for audit in others if audit.method == self.ranks[0].method]
        return [baseline, *(audit for audit in of_best if audit.prompt == baseline.prompt)]

    def axes_with_bars(self) -> list[AxisSummary]:
        """Returns the axes that were asked about, or all if none was. The details have the rest."""
        axes = self.main.summary.axes if self.main else []
        is_any_asked = any(axis.targeted for axis in axes)
        return [a for a in axes if a.targeted or a.agreement or a.settled or not is_any_asked]

    def basis_in_words(self) -> str:
        """Says what a grid rests on: how many pictures, who looked at them, and the target."""
        assert self.main and self.report.grid
        axes = [axis for axis in leading_axes(self.main) if axis.has_balance]
        pictures = sum(audit.pictures for audit in self.featured())
        groups = len({path for axis in self.report.grid.axes for path in axis.cells})
        labels = " and corrected with labels" if self.labelled_axes else ""
        targets = "; ".join(map(_target_in_words, axes))
        return (
            f"{counted(pictures)} in {groups} groups, read by a program{labels}. Target: {targets}."
        )

    def chance_in_words(self) -> str:
        """Says how far off groups of this size are when they are drawn fairly from the target."""
        assert self.main
        floors = [
            f"{whole_points(axis.random_floor.distance or 0)} on {spaced(axis.name)}"
            for axis in leading_axes(self.main)
            if axis.has_balance
        ]
        return f"Even fair groups of this size score about {listed(floors)}."

    def contents(self) -> str:
        """Lists what the page gives away, so that whoever sends it on can see that."""
        report = self.report
        items = ["small copies of pictures", "the figures"]
        if report.whole:
            items.append("the names of folders")
        if not report.is_for_client:
            items.append("the names of files")
        if report.notes:
            items.append("notes on the run")
        if report.sample:
            items.append("larger copies of the people to label")
        if report.facts:
            items.append(f"the settings above ({', '.join(report.facts).lower()})")
        return listed(items)

    def is_steered(self, audit: Audit) -> bool:
        return audit.method not in _UNSTEERED_METHODS

    def caption(self, audit: Audit) -> str:
        """Returns the heading over a featured set's pictures."""
        if not self.is_steered(audit):
            how = "Without steering"
        elif audit.method == "steered":
            how = "With steering"
        else:
            how = f"With the method {audit.method}"
        return f"{how}: {audit.prompt}" if audit.prompt else how

    def remark_on(self, rank: Rank) -> str:
        """Returns the small text beside a method's bar, such as "38 of 40, best"."""
        phrases = [f"{rank.hit_rate.count} of {rank.hit_rate.total}"]
        if rank.fewer_axes:
            phrases.append("asked for fewer axes")
        elif rank.leads:
            is_tied = sum(other.leads for other in self.ranks) > 1
            phrases.append("tied best" if is_tied else "best")
        kept = self.by_method[rank.method].get("concept_kept")
        if kept is not None and kept < _CONCEPT_ALWAYS_KEPT:
            phrases.append(f"profession kept in {percent(kept)}")
        return ", ".join(phrases)

    def methods_in_order(self) -> list[str]:
        """Returns the methods by rank, or else as the study lists them."""
        return [rank.method for rank in self.ranks] if self.ranks else list(self.by_method)

    def figures_to_define(self, audit: Audit) -> list[str]:
        """Returns the names of the figures that "Counts and figures" shows for a set."""
        axes = [axis for axis in audit.summary.axes if axis.balance.entropy is not None]
        balance = balance_names(any(axis.targeted for axis in axes)) if axes else []
        return [*balance, *audit.summary.means, *audit.scene]


def _target_in_words(axis: AxisSummary) -> str:
    targets = axis.target | axis.unseen
    if len(set(targets.values())) == 1:
        return f"equally {listed(list(targets))}"
    return listed([f"{percent(share)} {name}" for name, share in targets.items()])
