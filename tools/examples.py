"""Writes example_workflows/*.json: `python -m tools.examples`."""

import json
from pathlib import Path

from evenhand.study.graph import output

from .families import FLUX, SANDBOX, SD35, Example, Family

FOLDER = Path(__file__).parent.parent / "example_workflows"

_NEEDS_SANDBOX = (
    "Needs the sandbox model. In `custom_nodes`, with ComfyUI's Python: "
    "`python -m evenhand sandbox ../models`. It draws at 64 px only."
)
_TOKENS = """**tokens: mute** is the paper's setting. Steering is strong, but the model sees only \
the pooled gist of your first 75 tokens, so details, lettering and layout are lost.

**tokens: keep** leaves your whole prompt in force, which can drown out the steering."""


def table_cast(family: Family, heading: str) -> Example:
    intro = (
        "Type the mix in **Cast**, and list the same attributes in **Build Table**. "
        "A batch of 8 asks for each combination once."
    )
    graph = Example(family, f"{heading}\n\n{intro}\n\n{_TOKENS}")
    graph.prompts()
    graph.column("Evenhand")
    table = graph.add("EvenhandBuildTable", clip=graph.clip, attributes=family.mix)
    cast = graph.add("EvenhandCast", mix=family.mix, latent=graph.latent)
    steered = graph.add(
        "EvenhandApplyCast", conditioning=graph.positive, table=table, cast=cast, tokens="mute"
    )
    graph.column("Sample")
    images = graph.sample(steered)
    graph.add("PreviewAny", "Who is in each image", source=output(cast, 1))
    graph.column("Result", 480)
    graph.add("SaveImage", images=images)
    return graph


def examples() -> dict[str, Example]:
    return {
        "sandbox": table_cast(SANDBOX, f"## A mix on the sandbox\n\n{_NEEDS_SANDBOX}"),
        "flux_dev": table_cast(
            FLUX,
            "## A mix on FLUX.1-dev\n\nThe Embedding Arithmetic paper's settings: strength 1.25, "
            "26 steps, guidance 3.5, 512 px.",
        ),
        "sd35": table_cast(SD35, "## A mix on SD3.5"),
    }


def main() -> None:
    for name, graph in examples().items():
        (FOLDER / f"{name}.json").write_text(json.dumps(graph.to_editor(), indent=1) + "\n")


if __name__ == "__main__":
    main()
