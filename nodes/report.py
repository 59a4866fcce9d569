"""Report: the figures, drawn in the graph and saved to the output folder."""

import io
import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image

from ..backends.comfy.folders import new_output_folder
from ..backends.comfy.graph import GRAPH_INPUTS
from ..backends.comfy.images import to_tensor
from ..common.files import write_atomically
from ..eval.figures.aliases import parse_aliases
from ..eval.figures.summary import Audit, audit_readings
from ..eval.readings import Readings
from ..mix.cast import Cast
from .graph.facts import facts_behind
from .graph.saved_files import with_saved_names
from .shared.inputs import ALIASES, CAST, READINGS
from .shared.lists import ListInputs
from .shared.node import Node
from .shared.widgets import line, link, switch

_FIGURE_OUTPUTS = {
    "hit_rate": ("FLOAT", "The share read as the cast asked. NaN if undefined."),
    "coherence": ("FLOAT", "The mean coherence. NaN if undefined."),
    "scene_kept": ("FLOAT", "How much of the scene matches the baseline. NaN if undefined."),
}


class MakeReport(Node):
    """Says whether the pictures show what was asked for, and saves one page that you can send on,
    with CSV and JSON. It names the prompt, the seed, the model and Save Image's files."""

    SEARCH_ALIASES = ("audit", "bias report", "diversity report", "fairness", "statistics")
    FUNCTION = "report"
    OUTPUT_NODE = True
    INPUT_IS_LIST = True
    HIDDEN = GRAPH_INPUTS
    INPUTS = {
        "readings": link(READINGS, "From any reader."),
        "name": line("evenhand/report", "A folder under output/. A number is added to it."),
        "save": switch(True, "Off, the files go to ComfyUI's temporary folder."),
        "aliases": ALIASES,
    }
    OPTIONAL = {
        "cast": link(CAST, "The cast that the images were made with, for hit rates."),
        "baseline": link(READINGS, "Readings of the unsteered images, from the same seed."),
        "for_client": switch(False, "Leave out the prompt, seed, model, notes and file names."),
    }
    ADVANCED = ("save", "aliases")
    OUTPUTS = {
        "chart": ("IMAGE", "The shares that were read, beside the target."),
        "text": ("STRING", "The whole report in words, for Preview Any."),
        "figures": ("STRING", "Every figure as JSON. Undefined ones are null."),
        "sheet": ("IMAGE", "The first 64 pictures, with what was asked and what was read."),
        **_FIGURE_OUTPUTS,
    }

    def report(self, **lists: list[Any]) -> dict[str, Any]:
        # These load matplotlib, which would slow down ComfyUI's start.
        from ..eval.pages.charts import draw_chart
        from ..eval.pages.report import Report
        from ..eval.pages.sheets import contact_sheet

        inputs = ListInputs(type(self), lists)
        cast = inputs.joined("cast")
        audits = _audits(inputs, cast)
        audit = audits[-1]
        folder, address = new_output_folder(inputs.one("name"), inputs.one("save"))
        notes = [str(note) for note in cast.notes] if cast else []
        facts = facts_behind(inputs.graph_node)
        # A set's pictures may be older than the prompt that the graph now has.
        if prompts := [each.typed_prompt for each in audit.kept_as if each.typed_prompt]:
            facts["Prompt"] = "\n".join(dict.fromkeys(prompts))
        report = Report("Evenhand report", audits, notes, facts=facts)
        if inputs.one("for_client"):
            report = report.for_client()
        report.save(folder)
        chart, sheet = draw_chart(audit), contact_sheet(audit)
        _save_png(chart, folder / "chart.png")
        _save_png(sheet, folder / "sheet.png")

        changes = {f"change_{name}": value for name, value in audit.changes().items()}
        figures = audit.figures() | changes
        numbers = [_or_nan(figures.get(name)) for name in _FIGURE_OUTPUTS]
        saved = f"Saved in {address['type']}/{address['subfolder']}"
        text = f"{report.in_words()}\n{saved}"
        return {
            "ui": {
                "images": [{"filename": "chart.png", **address}],
                "text": [" ".join(report.finding()), saved],
                "report": [{"filename": "report.html", **address}],
            },
            "result": (
                to_tensor(chart),
                text,
                json.dumps(figures, indent=1),
                to_tensor(sheet),
                *numbers,
            ),
        }


def _audits(inputs: ListInputs, cast: Cast | None) -> list[Audit]:
    """Returns the audit of the baseline, if one is wired, and then that of the readings."""
    node, aliases = inputs.graph_node, parse_aliases(inputs.one("aliases"))
    readings, baseline = inputs.joined("readings"), inputs.joined("baseline")
    if baseline is None:
        return [audit_readings(with_saved_names(readings, node, 0, cast), cast, aliases=aliases)]
    # Both sets of pictures may be saved under one prefix.
    baseline = with_saved_names(baseline, node, other_pictures=len(readings))
    readings = with_saved_names(readings, node, other_pictures=len(readings), cast=cast)
    unchecked_cast = replace(cast, first_tries=()) if cast else None
    before = audit_readings(
        _for_each_version(baseline, cast), unchecked_cast, aliases=aliases, method="baseline"
    )
    return [before, audit_readings(readings, cast, before, aliases=aliases, method="steered")]


def _for_each_version(baseline: Readings, cast: Cast | None) -> Readings:
    """Recast makes several versions of each picture, and each is compared with that picture."""
    if not (cast and cast.positions and baseline):
        return baseline
    versions = max(1, cast.picture_count // len(baseline))
    return replace(baseline, rows=tuple(row for row in baseline.rows for _ in range(versions)))


def _or_nan(figure: float | None) -> float:
    return math.nan if figure is None else figure


def _save_png(image: Image.Image, path: Path) -> None:
    png = io.BytesIO()
    image.save(png, "png")
    write_atomically(path, png.getvalue())
