"""Writes example_workflows/*.json and study/ready/*.json: `python -m tools.examples`."""

import json
from pathlib import Path

from evenhand.study.definition import READY

from .workflows.canvas import Canvas
from .workflows.editor_format import to_editor
from .workflows.families import FLUX, SANDBOX, SD35
from .workflows.for_artists import artists_examples
from .workflows.for_papers import papers_examples, unsteered
from .workflows.for_sets import filled_set
from .workflows.with_an_editor import cut_and_paste

FOLDER = Path(__file__).resolve().parent.parent / "example_workflows"

_NAMES_IN_TEMPLATES_MENU = {
    "sandbox_before_and_after": "11_paper_table_sandbox",
    "sandbox_rice": "12_paper_rice_sandbox",
    "sandbox_blend": "13_paper_blend_sandbox",
}


def examples() -> dict[str, Canvas]:
    further = {"07_cut_edit_and_paste": cut_and_paste(), "08_fill_a_set": filled_set()}
    return artists_examples() | further | papers_examples()


def path_of(name: str) -> Path:
    """The editor lists the numbered workflows as templates. The others lie in papers/."""
    name = _NAMES_IN_TEMPLATES_MENU.get(name, name)
    folder = FOLDER if name[0].isdigit() else FOLDER / "papers"
    return folder / f"{name}.json"


def _write(path: Path, workflow: object) -> None:
    path.write_text(json.dumps(workflow, indent=1) + "\n")


def main() -> None:
    for family in (SANDBOX, FLUX, SD35):
        _write(READY / f"{family.name}.json", unsteered(family).nodes)
    for name, canvas in examples().items():
        _write(path_of(name), to_editor(canvas))


if __name__ == "__main__":
    main()
