"""Short ways to declare a node's inputs, and the inputs that several nodes share."""

from collections.abc import Sequence
from typing import Any

from ..casting.mix import parse_mix
from ..casting.phrasing import PAPER_ATTRIBUTES, PAPER_CONCEPTS, Recipe, parse_lines, parse_list

Input = tuple[Any, dict[str, Any]]
Inputs = dict[str, dict[str, Input]]

TABLE, CAST, READINGS = "EVENHAND_TABLE", "EVENHAND_CAST", "EVENHAND_READINGS"
PLUGIN = "EVENHAND_PLUGIN"
MAX_SEED = 2**53 - 1  # the largest integer that the editor holds exactly


def link(kind: str, tooltip: str) -> Input:
    return kind, {"tooltip": tooltip}


def line(default: str, tooltip: str) -> Input:
    return "STRING", {"default": default, "tooltip": tooltip}


def text(default: str, tooltip: str) -> Input:
    # Dynamic prompts would strip the braces from {concept}.
    options = {"default": default, "multiline": True, "dynamicPrompts": False, "tooltip": tooltip}
    return "STRING", options


def prompt_box(default: str, tooltip: str) -> Input:
    """As in CLIP Text Encode, the editor makes its {a|b} choices and drops its comments."""
    return "STRING", {**text(default, tooltip)[1], "dynamicPrompts": True}


def number(default: float, low: float, high: float, tooltip: str, step: float = 0.01) -> Input:
    return "FLOAT", {"default": default, "min": low, "max": high, "step": step, "tooltip": tooltip}


def integer(default: int, low: int, high: int, tooltip: str, after_run: str = "") -> Input:
    control = {"control_after_generate": after_run} if after_run else {}
    return "INT", {"default": default, "min": low, "max": high, "tooltip": tooltip, **control}


def switch(default: bool, tooltip: str) -> Input:
    return "BOOLEAN", {"default": default, "tooltip": tooltip}


def choice(options: Sequence[str], tooltip: str) -> Input:
    return list(options), {"tooltip": tooltip}


def shown(notes: str, *outputs: Any) -> dict[str, Any]:
    """A node's result, with text that web/notes.js shows on the node."""
    return {"ui": {"text": [notes]}, "result": outputs}


CLIP = link("CLIP", "The text encoder that encodes your prompt.")
MODEL = link("MODEL", "The denoiser, with any LoRA or patch already applied.")
CONDITIONING = link("CONDITIONING", "The positive prompt, encoded.")
PROMPT = prompt_box("a photo portrait of a nurse", "Your prompt, with no attributes in it.")
SUBJECT = line("", "The words that the attributes go before. Empty: Evenhand looks for them.")
MIX = text(
    PAPER_ATTRIBUTES,
    "One axis a line. Shares are equal unless you give weights: 'age: young 25%, elderly 75%'.",
)
RUN = integer(
    0, 0, MAX_SEED,
    "Which batch of the sequence to deal. Leave it on increment, and the mix holds over many "
    "runs, even one image at a time.",
    after_run="increment",
)  # fmt: skip
SHUFFLE = integer(0, 0, MAX_SEED, "Changes the order of the deal. Keep it fixed.")
PICK = link("LATENT", "From Latent From Batch, to make some images of a batch again.")
GUARD = switch(True, "Off, every axis is steered whatever the prompt says.")
WORDS = text(
    "", "Corrections, one a line: 'hair: bald', 'person: orc', 'ignore: Jordan', 'always: age'."
)
CAST_INPUT = link(CAST, "Which attributes each image gets, from Cast.")


def recipe_inputs(templates: Sequence[str]) -> dict[str, Input]:
    return {
        "attributes": text(
            PAPER_ATTRIBUTES,
            "One axis a line. Attributes go before the subject; write 'mood (after): smiling' "
            "for those that follow it.",
        ),
        "concepts": text(
            ", ".join(PAPER_CONCEPTS),
            "The subjects to learn from, separated by commas or lines. Yours need not be among them.",
        ),
        "templates": text("\n".join(templates), "One prompt a line, each with {concept} once."),
        "intersections": switch(
            True,
            "Also learn each combination of attributes. Off, a combination is the sum of its parts.",
        ),
    }


def read_recipe(attributes: str, concepts: str, templates: str, intersections: bool) -> Recipe:
    return Recipe(
        parse_mix(attributes), parse_list(concepts), parse_lines(templates), intersections
    )
