"""Report: the figures, drawn in the graph and saved to the output folder."""

import io
import json
import math
from typing import Any

from ..casting.cast import Cast
from ..common.files import write_atomically
from ..eval.figures.aliases import parse_aliases
from ..eval.figures.summary import audit
from ..eval.readings import Readings
from .host.folders import new_output_folder
from .images import to_tensor
from .lists import joined, single
from .node import Node
from .schema import ALIASES, CAST, READINGS, line, link, switch


class MakeReport(Node):
    """Sums up readings against the cast and a baseline. Saves a page, CSV and JSON."""

    CATEGORY = "evenhand/audit"
    FUNCTION = "report"
    OUTPUT_NODE = True
    INPUT_IS_LIST = True
    OUTPUTS = {
        "chart": ("IMAGE", "The shares that were read, beside the target."),
        "text": ("STRING", "The whole report in words, for Preview Any."),
        "figures": ("STRING", "Every figure as JSON. Undefined ones are null."),
        "sheet": ("IMAGE", "The first 64 pictures, with what was asked and what was read."),
        "hit_rate": ("FLOAT", "The share read as the cast asked. NaN if undefined."),
        "coherence": ("FLOAT", "The mean coherence. NaN if undefined."),
        "scene_kept": ("FLOAT", "How much of the scene matches the baseline. NaN if undefined."),
    }
    INPUTS = {
        "readings": link(READINGS, "From any reader."),
        "name": line("evenhand/report", "A folder under output/. A number is added to it."),
        "save": switch(True, "Off, the files go to ComfyUI's temporary folder."),
        "aliases": ALIASES,
    }
    OPTIONAL = {
        "cast": link(CAST, "The cast that the images were made with, for hit rates."),
        "baseline": link(READINGS, "Readings of the unsteered images, from the same seed."),
    }

    def report(
        self,
        readings: list[Readings],
        name: list[str],
        save: list[bool],
        aliases: list[str],
        cast: list[Cast] | None = None,
        baseline: list[Readings] | None = None,
    ) -> dict[str, Any]:
        from ..eval.pages.charts import draw_chart
        from ..eval.pages.report import Report, describe
        from ..eval.pages.sheets import contact_sheet

        known, whole = parse_aliases(single("aliases", aliases)), joined(cast)
        before = (
            audit(joined(baseline), whole, aliases=known, method="baseline") if baseline else None
        )
        after = audit(
            joined(readings), whole, before, aliases=known, method="steered" if before else ""
        )
        folder, address = new_output_folder(single("name", name), single("save", save))
        notes = whole.notes if whole else ()
        Report("Evenhand report", [before, after] if before else [after], notes).save(folder)
        images = {"chart.png": draw_chart(after), "sheet.png": contact_sheet(after)}
        for file, image in images.items():
            image.save(png := io.BytesIO(), "png")
            write_atomically(folder / file, png.getvalue())
        chart, sheet = map(to_tensor, images.values())
        figures = after.figures() | {
            f"change_{key}": value for key, value in after.changes().items()
        }
        numbers = [
            math.nan if figures.get(key) is None else figures[key] for key in self.RETURN_NAMES[4:]
        ]
        words = f"{describe(after)}\nSaved in {address['type']}/{address['subfolder']}"
        return {
            "ui": {"images": [{"filename": file, **address} for file in images]},
            "result": (chart, words, json.dumps(figures, indent=1), sheet, *numbers),
        }
