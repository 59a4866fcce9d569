"""Report: the figures, drawn in the graph and saved to the output folder."""

import io
import json
import math
from typing import Any

from ..casting.cast import Cast
from ..eval.labels import parse_aliases
from ..eval.readings import Readings
from ..eval.summary import audit
from ..files import write_atomically
from .host.folders import new_output_folder
from .images import to_tensor
from .lists import joined, single
from .schema import CAST, READINGS, Inputs, line, link, switch, text

ALIASES = text(
    "", "Which reader classes count as your attributes, one a line: 'senior = 60-69, 70+'."
)


class MakeReport:
    DESCRIPTION = "Sums up readings against the cast and a baseline. Saves a page, CSV and JSON."
    CATEGORY = "evenhand/audit"
    FUNCTION = "report"
    OUTPUT_NODE = True
    INPUT_IS_LIST = True
    RETURN_TYPES = ("IMAGE", "STRING", "STRING", "IMAGE", "FLOAT", "FLOAT", "FLOAT")
    RETURN_NAMES = ("chart", "text", "figures", "sheet", "hit_rate", "coherence", "scene_kept")
    OUTPUT_TOOLTIPS = (
        "The shares that were read, beside the target.",
        "The whole report in words, for Preview Any.",
        "Every figure as JSON. Undefined ones are null.",
        "The first 64 pictures, with what was asked and what was read.",
        "The share read as the cast asked. NaN if undefined.",
        "The mean coherence. NaN if undefined.",
        "How much of the scene matches the baseline. NaN if undefined.",
    )

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "readings": link(READINGS, "From any reader."),
                "name": line("evenhand/report", "A folder under output/. A number is added to it."),
                "save": switch(True, "Off, the files go to ComfyUI's temporary folder."),
                "aliases": ALIASES,
            },
            "optional": {
                "cast": link(CAST, "The cast that the images were made with, for hit rates."),
                "baseline": link(READINGS, "Readings of the unsteered images, from the same seed."),
            },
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
        from ..eval.charts import draw_chart
        from ..eval.report import Report, describe
        from ..eval.sheets import contact_sheet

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
