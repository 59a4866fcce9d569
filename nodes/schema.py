"""Short ways to declare a node's inputs, and the inputs that several nodes share."""

from collections.abc import Sequence
from typing import Any

from ..casting.phrasing import PAPER_ATTRIBUTES, PAPER_CONCEPTS

Input = tuple[Any, dict[str, Any]]
Inputs = dict[str, dict[str, Input]]

TABLE, CAST, READINGS = "EVENHAND_TABLE", "EVENHAND_CAST", "EVENHAND_READINGS"
MAX_SEED = 2**53 - 1  # the largest integer that the editor holds exactly


def link(kind: str, tooltip: str) -> Input:
    return kind, {"tooltip": tooltip}


def line(default: str, tooltip: str) -> Input:
    return "STRING", {"default": default, "tooltip": tooltip}


def text(default: str, tooltip: str) -> Input:
    # Dynamic prompts would strip the braces from {concept}.
    options = {"default": default, "multiline": True, "dynamicPrompts": False, "tooltip": tooltip}
    return "STRING", options


def number(default: float, low: float, high: float, tooltip: str) -> Input:
    return "FLOAT", {"default": default, "min": low, "max": high, "step": 0.01, "tooltip": tooltip}


def integer(default: int, low: int, high: int, tooltip: str, after_run: str = "") -> Input:
    control = {"control_after_generate": after_run} if after_run else {}
    return "INT", {"default": default, "min": low, "max": high, "tooltip": tooltip, **control}


def switch(default: bool, tooltip: str) -> Input:
    return "BOOLEAN", {"default": default, "tooltip": tooltip}


def choice(options: Sequence[str], tooltip: str) -> Input:
    return list(options), {"tooltip": tooltip}


CLIP = link("CLIP", "The text encoder that encodes your prompt.")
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
