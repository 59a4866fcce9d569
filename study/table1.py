"""A short form of Embedding Arithmetic's Table 1, which fits itself to the user's server and files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..common.errors import EvenhandError
from ..eval.figures.statistics import mean_of
from ..eval.pages.report import Published
from ..eval.readers.fairface import WEIGHTS_FILE
from ..eval.readers.selection import Selection
from .checks import choices_of
from .definition import READY, Study, load_study
from .workflow import Workflow

IMAGES = 24
"""For each method and profession: each of the eight roles three times. The paper has 100."""
_METHODS = ("default", "gender_vectors", "intersection_vectors", "prompt")
_HEADINGS = {
    "entropy_gender": "Gender entropy",
    "entropy_race": "Race entropy",
    "coherence": "Coherence",
}
_WITHOUT_FAIRFACE = (
    "Perceived reads gender and race here, and FairFace did in the paper. Perceived misses many "
    "Asian faces, which lowers the race entropy."
)


@dataclass(frozen=True)
class PaperModel:
    """One of the two models that Table 1 has figures for."""

    title: str
    study_file: str
    files: dict[str, str]
    """Each file of the ready workflow, with a pattern for the names that may stand in for it."""


MODELS = {
    "flux": PaperModel(
        "FLUX.1-dev",
        "table1.toml",
        {
            "flux1-dev.safetensors": r"flux\.?1[-_]dev([-_]fp8\w*)?",
            "clip_l.safetensors": "clip_l",
            "t5xxl_fp16.safetensors": r"t5xxl_fp\w+",
            "ae.safetensors": "ae",
        },
    ),
    "sd35": PaperModel(
        "SD3.5-Large",
        "table1_sd35.toml",
        # The other files of this model hold no text encoders.
        {"sd3.5_large_fp8_scaled.safetensors": r"sd3\.5_large_fp8_scaled"},
    ),
}


def short_study(
    model: PaperModel,
    images: int,
    vqa: Sequence[str],
    workflow: Path | None = None,
    model_folders: tuple[Path, ...] = (),
) -> Study:
    """Cuts the whole study down to fewer pictures, without the two slow baselines.

    Where FairFace's weights are missing, which only a person can download, Perceived reads instead.
    """
    whole = load_study(READY / model.study_file, workflow, model_folders)
    selection = replace(whole.reader_selection, vqa=tuple(vqa))
    notes = [
        whole.notes,
        f"This short form has {images} pictures where the paper has {whole.images}.",
    ]
    if not _has_fairface(selection):
        selection = replace(selection, names=("perceived", "coherence"))
        notes.append(_WITHOUT_FAIRFACE)
    if set(vqa) != set(whole.reader_selection.vqa):
        notes.append("The paper's coherence is the mean of three models, so it is not comparable.")
    return replace(
        whole,
        notes=" ".join(notes),
        images=images,
        methods=tuple(method for method in whole.methods if method.name in _METHODS),
        selection=selection,
        published=tuple(row for row in whole.published if row.method in _METHODS),
    )


def _has_fairface(selection: Selection) -> bool:
    folders = selection.weights.folders("fairface")
    return any((folder / WEIGHTS_FILE).is_file() for folder in folders)


def with_servers_files(study: Study, model: PaperModel, definitions: dict[str, Any]) -> Study:
    """Returns the study with its model's files under the names that a server has for them.

    `definitions` is the server's /object_info. A file that it lacks is refused.
    """
    nodes, missing = {}, []
    for node_id, node in study.workflow.nodes.items():
        inputs = dict(node["inputs"])
        for name, usual in node["inputs"].items():
            if isinstance(usual, str) and usual in model.files:
                offered = choices_of(definitions[node["class_type"]]["input"]["required"][name])
                inputs[name] = _stand_in(usual, model.files[usual], offered or [])
                if not inputs[name]:
                    missing.append(usual)
        nodes[node_id] = {**node, "inputs": inputs}
    if missing:
        raise EvenhandError(f"For {model.title}, the server lacks {', '.join(missing)}.")
    return replace(study, workflow=Workflow.of(nodes))


def _stand_in(usual: str, pattern: str, offered: Sequence[str]) -> str:
    """Returns the usual file, or else one that matches the pattern in any subfolder, or else ""."""
    whole_name = re.compile(rf"(.*[/\\])?{pattern}\.(safetensors|sft)", re.IGNORECASE)
    return usual if usual in offered else min(filter(whole_name.fullmatch, offered), default="")


def beside_the_paper(rows: Sequence[Published]) -> str:
    """Returns a text table with a line for each method and profession, and each method's mean."""
    lines = [["Measured (the paper's)", *_HEADINGS.values()]]
    for method in dict.fromkeys(row.method for row in rows):
        by_profession = [row for row in rows if row.method == method]
        lines.append([method, *_cells(by_profession)])
        lines += [[f"  {row.concept}", *_cells([row])] for row in by_profession]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("   ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _cells(rows: Sequence[Published]) -> list[str]:
    """Returns each figure's mean over the rows, as "measured (the paper's)"."""
    cells = []
    for figure in _HEADINGS:
        measured = mean_of(row.measured.get(figure) for row in rows)
        theirs = mean_of(row.theirs[figure] for row in rows)
        ours = "none" if measured is None else f"{measured:.2f}"
        cells.append(f"{ours} ({theirs:.2f})")
    return cells
