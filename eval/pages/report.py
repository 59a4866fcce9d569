"""The report: one or more sets of pictures, as text, a self-contained page, CSV and JSON."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

from ...common.version import __version__
from ..figures.gate import Gate
from ..figures.grid import Grid, grid_of, grid_of_change
from ..figures.groups import Comparison
from ..figures.levels import FolderLayout
from ..figures.ranking import Rank, rank_methods
from ..figures.statistics import mean_of
from ..figures.summary import Audit, Figures
from ..figures.sweeps import sweep_curves
from ..labelling import Sample
from ..readers.interface import About
from ..readings import MAX_THUMBNAILS
from . import findings, share_findings, spreadsheets
from .answers import Answer, about_swaps, answers_from
from .layout import Layout
from .rendering import DISCLAIMER, render
from .saving import save_files
from .spreadsheets import PERSON_COLUMNS, to_csv
from .words import decimal, printable

FORMAT_VERSION = 1
ALL = "all"
"""The name of the group that holds all the others."""
_FIRST_FIGURES = ("hit_rate", "concept_kept", "coherence", "scene_kept", "scene_change")
_MAX_SETS_IN_FINDING = 3
_MIN_COLUMN_WIDTH = 9


@dataclass(frozen=True)
class Published:
    """A paper's figures for one method and concept, and the same figures as a study measured them."""

    source: str
    method: str
    concept: str
    """One concept, or `MEAN` for the mean over all of them."""
    theirs: dict[str, float]
    measured: Figures = field(default_factory=dict)

    MEAN: ClassVar[str] = "mean"

    def beside(self, audits: Sequence[Audit]) -> "Published":
        """Returns a copy in which `measured` has each figure's mean over these sets."""
        by_set = [_figures_as_in_papers(audit) for audit in audits]
        measured = {name: mean_of(figures.get(name) for figures in by_set) for name in self.theirs}
        return replace(self, measured=measured)


@dataclass(frozen=True)
class Chapter:
    """A section at the top of the demo's page. Each audit's `prompt` is the caption of its pictures."""

    title: str
    text: str
    audits: Sequence[Audit]
    only: Sequence[int] = ()
    """The rows whose pictures are shown. If it is empty, any may be."""


@dataclass(frozen=True)
class Report:
    """What `evenhand.audit`, a study and the Report node give. `save` writes it to a folder."""

    title: str
    audits: Sequence[Audit]
    """The sets of pictures: a folder's groups, a study's methods by prompts, or before and after."""
    notes: Sequence[str] = ()
    unreadable: dict[str, str] = field(default_factory=dict)
    """Each file that could not be read, with the cause."""
    most_shown: int = MAX_THUMBNAILS
    """The most pictures that the page shows of one set."""
    published: Sequence[Published] = ()
    whole: Audit | None = None
    """All the groups of a folder together."""
    comparison: Comparison | None = None
    facts: dict[str, str] = field(default_factory=dict)
    """What made the pictures, such as the prompt and the seed."""
    lead: Sequence[str] = ()
    """Sentences that take the place of the measured finding."""
    chapters: Sequence[Chapter] = ()
    heading: str = "Pictures"
    """The heading over the first pictures that are not a chapter's."""
    legend: dict[str, str] = field(default_factory=dict)
    """A line about each method, by its name."""
    saved: dict[str, str] = field(default_factory=dict)
    """What `save` returned, if `evenhand.audit` was given `out`."""
    gate: Gate | None = None
    """The answer to `require`."""
    sample: Sample | None = None
    """The people whom the page offers for labelling."""
    is_for_client: bool = False
    folder_layout: FolderLayout | None = None

    def for_client(self) -> "Report":
        """Returns the report without prompts, seeds, models, notes, or file names on its page."""
        return replace(
            self,
            audits=[_without_recipes(audit) for audit in self.audits],
            facts={},
            notes=(),
            sample=None,
            is_for_client=True,
        )

    @cached_property
    def grid(self) -> Grid | None:
        """The distances of a folder's innermost groups, or of the pictures before and after."""
        main = self.main_audit()
        if not main:
            return None
        axes = share_findings.leading_axes(main)
        if main.baseline:
            return grid_of_change(main.baseline.summary.axes, axes)
        return None if main.cast else grid_of(axes, self.folder_layout)

    def answers(self) -> list[Answer]:
        """Returns the questions that the grid answers. Pictures with roles are judged by those."""
        main = self.main_audit()
        return answers_from(self.grid) if self.grid and main and not main.cast else []

    def main_audit(self) -> Audit | None:
        """Returns the one set that the report is about, or None if it compares methods."""
        if self.whole:
            return self.whole
        first, last = self.audits[0], self.audits[-1]
        before_and_after = len(self.audits) == 2 and first.method == "baseline" and not first.prompt
        return last if first is last or before_and_after else None

    def ranks(self) -> list[Rank]:
        """Returns the methods, the best first. It is empty unless the report compares methods."""
        return [] if self.main_audit() else rank_methods(self.audits)

    def finding(self) -> list[str]:
        """Returns the sentences that open the report."""
        if self.lead:
            return list(self.lead)
        answers = [sentence for answer in self.answers() for sentence in answer.sentences()]
        return [*self.gate_finding(), *answers, *self.measured_finding()]

    def gate_finding(self) -> list[str]:
        return share_findings.about_gate(self.gate) if self.gate else []

    def measured_finding(self) -> list[str]:
        """Returns the sentences that say what the figures show."""
        if ranks := self.ranks():
            of_best = [audit for audit in self.audits if audit.method == ranks[0].method]
            cast = next(audit.cast for audit in of_best if audit.cast)
            return findings.about_methods(ranks, self.audits[0].method, cast.mix.names)
        main = self.main_audit()
        if not main:
            audits = self.audits[:_MAX_SETS_IN_FINDING]
            return [f"{audit.title}: {findings.gist(audit)}." for audit in audits]
        if main.cast:
            axes = self.grid.axes if self.grid else []
            return findings.about_cast(main) + about_swaps(s for axis in axes for s in axis.swaps)
        sentences = share_findings.about_shares(main) + findings.about_keeping(main)
        if self.comparison:
            names = [axis.name for axis in share_findings.leading_axes(main)]
            sentences += share_findings.about_comparison(self.comparison, names)
        return sentences

    def readers(self) -> list[About]:
        """Returns each reader once for each of its different settings."""
        readers = (reader for audit in self.audits for reader in audit.readings.readers)
        return list({repr(reader): reader for reader in readers}.values())

    def by_method(self) -> dict[str, Figures]:
        """Returns each method's figures, averaged over its prompts.

        Pooling the pictures instead would let the opposite skews of two prompts cancel.
        """
        sets_by_method = defaultdict(list)
        for audit in self.audits:
            sets_by_method[audit.method].append(audit.figures())
        return {method: _mean_figures(sets) for method, sets in sets_by_method.items()}

    def groups(self) -> dict[str, Audit]:
        """Returns the sets by their names in shares.csv, starting with the whole if there is one."""
        if len(self.audits) == 1:
            return {ALL: self.audits[0]}
        groups = {ALL: self.whole} if self.whole else {}
        for audit in self.audits:
            groups[f"{ALL} (group)" if audit.title == ALL else audit.title] = audit
        return groups

    def headline_names(self) -> list[str]:
        """Returns the names of the figures by which sets and methods are put side by side."""
        by_set = [audit.figures() for audit in self.audits]
        names = dict.fromkeys(name for figures in by_set for name in figures)
        headline = [name for name in _FIRST_FIGURES if name in names]
        headline += [name for name in names if name.startswith("entropy_")]
        for name in names:
            counts_lost_pictures = name.startswith(("unread", "outside_"))
            if counts_lost_pictures and any(figures.get(name) for figures in by_set):
                headline.append(name)
        return headline

    def in_words(self) -> str:
        """Returns the report as plain text."""
        sections = [" ".join(self.finding())]
        if main := self.main_audit():
            sections.append(describe(main))
        if len(self.audits) > 1:
            sections.append(self.overview())
        return printable("\n\n".join(section.strip("\n") for section in sections))

    def overview(self) -> str:
        """Returns the headline figures as a text table, a line for each method or else each set."""
        if self.audits[0].method:
            rows = self.by_method()
        else:
            rows = {audit.title: audit.figures() for audit in self.audits}
        return printable(_text_table(rows, self.headline_names()))

    def to_json(self) -> dict[str, Any]:
        """Returns the content of report.json."""
        legend = [f"{method}: {text}" for method, text in self.legend.items()]
        return {
            "format_version": FORMAT_VERSION,
            "title": self.title,
            "finding": " ".join(self.finding()),
            "facts": self.facts,
            "software": _software_versions(),
            "readers": [asdict(reader) for reader in self.readers()],
            "notes": [DISCLAIMER, *self.notes, *legend],
            "published": [asdict(row) for row in self.published],
            "unreadable": self.unreadable,
            "whole": asdict(self.whole.summary) if self.whole else None,
            "comparison": asdict(self.comparison) if self.comparison else None,
            "grid": _grid_to_json(self.grid) if self.grid else None,
            "gate": asdict(self.gate) if self.gate else None,
            "sets": [_set_to_json(audit) for audit in self.audits],
        }

    def to_html(self) -> str:
        """Returns the page, which holds its own pictures and needs no network."""
        return render("report.html", report=self, page=Layout(self), software=_software_versions())

    def save(self, folder: Path, inputs: Collection[Path] = ()) -> dict[str, str]:
        """Writes the page, the CSV files and report.json. It never overwrites one of `inputs`.

        It returns the name that each file got, which has a number if a user's file was in the way.
        """
        images = []
        people = []
        shares = []
        for audit in self.audits:
            images += spreadsheets.image_records(audit)
            people += spreadsheets.person_records(audit)
        for name, audit in self.groups().items():
            shares += spreadsheets.share_records(name, audit)
        files = {
            "readings.csv": to_csv(images),
            "people.csv": to_csv(people, headings_if_empty=PERSON_COLUMNS),
            "shares.csv": to_csv(shares),
            "summary.csv": to_csv([spreadsheets.summary_record(audit) for audit in self.audits]),
            "report.html": printable(self.to_html()).encode(),
        }
        return save_files(folder, files, self.to_json(), inputs)


def describe(audit: Audit) -> str:
    """Returns all the figures of one set as plain text."""
    return render("audit.txt", audit=audit)


def _figures_as_in_papers(audit: Audit) -> Figures:
    """Returns a set's figures, leaving pictures that are in none of the classes out of the balance."""
    figures = audit.figures()
    for axis in audit.summary.axes:
        for name, value in asdict(axis.within).items():
            figures[f"{name}_{axis.name}"] = value
    return figures


def _mean_figures(by_set: Sequence[Figures]) -> Figures:
    names = dict.fromkeys(name for figures in by_set for name in figures)
    return {name: mean_of(figures.get(name) for figures in by_set) for name in names}


def _text_table(rows: dict[str, Figures], names: list[str]) -> str:
    title_width = max(map(len, rows))

    def line(title: str, cells: list[str]) -> str:
        text = title.ljust(title_width)
        for name, cell in zip(names, cells, strict=True):
            text += "  " + cell.rjust(max(_MIN_COLUMN_WIDTH, len(name)))
        return text

    lines = [line("", names)]
    for title, figures in rows.items():
        cells = [decimal(figures[name], places=3) if name in figures else "" for name in names]
        lines.append(line(title, cells))
    return "\n".join(lines)


def _set_to_json(audit: Audit) -> dict[str, Any]:
    sweep = {}
    for attributes, points in sweep_curves(audit).items():
        sweep[" + ".join(attributes)] = [asdict(point) for point in points]
    return {
        "method": audit.method,
        "prompt": audit.prompt,
        "mix": str(audit.cast.mix) if audit.cast else None,
        "figures": audit.figures(),
        "change_from_baseline": audit.changes(),
        **asdict(audit.summary),
        "sweep": sweep,
    }


def _grid_to_json(grid: Grid) -> list[dict[str, Any]]:
    return [
        {
            "axis": axis.axis,
            "cells": {"/".join(path): asdict(cell) for path, cell in axis.cells.items()},
            "models": asdict(axis.models) if axis.models else None,
            "settings": [asdict(contrast) for contrast in axis.settings],
            "swaps": [asdict(swap) for swap in axis.swaps],
        }
        for axis in grid.axes
    ]


def _without_recipes(audit: Audit) -> Audit:
    """Drops what readings.csv says of how each picture was made."""
    rows = tuple(replace(row, made={}) for row in audit.readings.rows)
    return replace(audit, readings=replace(audit.readings, rows=rows))


def _software_versions() -> dict[str, str]:
    return {"evenhand": __version__} | {name: version(name) for name in ("torch", "transformers")}
