"""A report: audits set side by side, as text, a self-contained page, CSV and JSON."""

import base64
import io
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from ... import __version__
from ...common.files import write_atomically
from ..figures.groups import Comparison
from ..figures.statistics import mean_of
from ..figures.summary import Audit, Figures
from ..figures.sweeps import curves
from ..readings import MOST_THUMBNAILS, About
from .charts import draw_chart
from .drawing import shown
from .sheets import contact_sheet
from .spreadsheets import (
    PERSON_COLUMNS,
    image_records,
    person_records,
    share_records,
    summary_record,
    to_csv,
)

FORMAT_VERSION = 1
ALL = "all"
PERCEIVED = "Readers report what a model perceives in a picture, not anybody's identity."
_LEADING = ("hit_rate", "concept_kept", "coherence", "scene_kept", "scene_change")


@dataclass(frozen=True)
class Published:
    """A paper's figures for one method and concept, and the same figures as measured here."""

    source: str
    method: str
    concept: str
    theirs: dict[str, float]
    measured: Figures = field(default_factory=dict)

    MEAN: ClassVar[str] = "mean"

    def beside(self, audits: Sequence[Audit]) -> "Published":
        """The papers leave out the pictures that are none of their classes."""
        each = [
            audit.figures()
            | {
                f"{name}_{axis.name}": v
                for axis in audit.summary.axes
                for name, v in asdict(axis.within).items()
            }
            for audit in audits
        ]
        return replace(
            self, measured={n: mean_of([own.get(n) for own in each]) for n in self.theirs}
        )


@dataclass(frozen=True)
class Report:
    title: str
    audits: Sequence[Audit]
    notes: Sequence[str] = ()
    unreadable: dict[str, str] = field(default_factory=dict)
    """Each file that could not be read, with the cause."""
    most_shown: int = MOST_THUMBNAILS
    published: Sequence[Published] = ()
    whole: Audit | None = None
    """All the groups of a folder together."""
    comparison: Comparison | None = None

    def readers(self) -> list[About]:
        every = (reader for audit in self.audits for reader in audit.readings.readers)
        return list({repr(reader): reader for reader in every}.values())

    def by_method(self) -> dict[str, Figures]:
        """Each figure averaged over prompts, since pooling the pictures lets opposite skews cancel."""
        values: dict[str, dict[str, list[float | None]]] = defaultdict(lambda: defaultdict(list))
        for audit in self.audits:
            for name, value in audit.figures().items():
                values[audit.method][name].append(value)
        return {
            method: {name: mean_of(v) for name, v in figures.items()}
            for method, figures in values.items()
        }

    def groups(self) -> dict[str, Audit]:
        """By name, the whole first. A single set of pictures is the whole."""
        if len(self.audits) == 1:
            return {ALL: self.audits[0]}
        return ({ALL: self.whole} if self.whole else {}) | {
            a.title + " (group)" * (a.title == ALL): a for a in self.audits
        }

    def in_words(self) -> str:
        whole = describe(self.whole or self.audits[0])
        return whole if len(self.audits) == 1 else f"{whole}\n{self.overview()}"

    def headline_names(self) -> list[str]:
        names = dict.fromkeys(name for audit in self.audits for name in audit.figures())
        lost = [n for n in names if n.startswith(("unread", "outside_"))]
        return [
            *(n for n in _LEADING if n in names),
            *(n for n in names if n.startswith("entropy_")),
            *(n for n in lost if any(audit.figures().get(n) for audit in self.audits)),
        ]

    def overview(self) -> str:
        """The headline figures as a text table: a line for each method, or else for each set."""
        rows = (
            self.by_method()
            if self.audits[0].method
            else {a.title: a.figures() for a in self.audits}
        )
        names, width = self.headline_names(), max(map(len, rows))
        lines = [" " * width + "".join(f"  {name:>9}" for name in names)]
        for title, figures in rows.items():
            cells = (shown(figures[name], 3) if name in figures else "" for name in names)
            lines.append(
                title.ljust(width)
                + "".join(
                    f"  {cell:>{max(9, len(name))}}"
                    for cell, name in zip(cells, names, strict=True)
                )
            )
        return "\n".join(lines).encode(errors="backslashreplace").decode()

    def to_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "title": self.title,
            "software": _software(),
            "readers": [asdict(reader) for reader in self.readers()],
            "notes": [PERCEIVED, *self.notes],
            "published": list(map(asdict, self.published)),
            "unreadable": self.unreadable,
            "whole": self.whole and asdict(self.whole.summary),
            "comparison": self.comparison and asdict(self.comparison),
            "sets": [
                {
                    "method": audit.method,
                    "prompt": audit.prompt,
                    "mix": str(audit.cast.mix) if audit.cast else None,
                    "figures": audit.figures(),
                    "change_from_baseline": audit.changes(),
                    **asdict(audit.summary),
                    "sweep": {
                        " + ".join(group): list(map(asdict, points))
                        for group, points in curves(audit).items()
                    },
                }
                for audit in self.audits
            ],
        }

    def to_html(self) -> str:
        by_prompt = defaultdict(list)
        for audit in self.audits:
            by_prompt[audit.prompt].append(audit)
        return _render(
            "report.html",
            report=self,
            by_prompt=by_prompt,
            software=_software(),
            chart=lambda audit: _data_url(draw_chart(audit)),
            sheet=lambda audit: _data_url(contact_sheet(audit, self.most_shown)),
        )

    def save(self, folder: Path) -> None:
        records = [record for audit in self.audits for record in image_records(audit)]
        files = {
            "readings.csv": to_csv(records),
            "people.csv": to_csv(
                [r for audit in self.audits for r in person_records(audit)], PERSON_COLUMNS
            ),
            "shares.csv": to_csv(
                [r for group in self.groups().items() for r in share_records(*group)]
            ),
            "summary.csv": to_csv([summary_record(audit) for audit in self.audits]),
            "report.json": json.dumps(self.to_json(), indent=1, allow_nan=False).encode(),
            "report.html": self.to_html().encode(errors="backslashreplace"),
        }
        for name, data in files.items():
            write_atomically(folder / name, data)


def describe(audit: Audit) -> str:
    """One audit as plain text."""
    return _render("audit.txt", audit=audit)


def _render(template: str, **values: Any) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=template.endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["shown"] = shown
    templates.filters["signed"] = lambda value: "undefined" if value is None else f"{value:+.2f}"
    return templates.get_template(template).render(perceived=PERCEIVED, **values)


def _software() -> dict[str, str]:
    return {"evenhand": __version__} | {name: version(name) for name in ("torch", "transformers")}


def _data_url(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "webp", quality=80, method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
