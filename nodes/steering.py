"""Steer, Apply Cast and Rewrite Prompt."""

from typing import Any

from ..casting.cast import Cast
from ..casting.rewrite import rewrite
from ..vectors.conditioning import Conditioning
from ..vectors.encoder import encode_each
from ..vectors.steering import TOKEN_MODES, apply_cast, steer
from ..vectors.table import PAPER_STRENGTH, Table
from .host.encoder import HostEncoder
from .host.progress import host_progress
from .schema import CAST_INPUT, CLIP, CONDITIONING, PROMPT, SUBJECT, Inputs, choice, line, number
from .tables import TABLE_INPUT

_STRENGTH = number(
    PAPER_STRENGTH, -10, 10,
    "How hard to push; negative pushes away. The paper uses 1.25. Too much loses the subject.",
)  # fmt: skip
_TOKENS = choice(
    TOKEN_MODES,
    "keep: your whole prompt counts, but it can drown out the steering. mute: the paper's "
    "setting; steering is strong, but only the gist of the prompt's first 75 tokens is left.",
)


class _TableSteering:
    CATEGORY = "evenhand/steering"
    FUNCTION = "apply"
    RETURN_TYPES = ("CONDITIONING",)
    RETURN_NAMES = ("conditioning",)
    OUTPUT_TOOLTIPS = ("For the sampler's positive input.",)


class Steer(_TableSteering):
    DESCRIPTION = "A slider: pushes every image toward one attribute, or away from it. Chains."

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "conditioning": CONDITIONING,
                "table": TABLE_INPUT,
                "attribute": line("female", "One of the table's attributes."),
                "strength": _STRENGTH,
                "tokens": _TOKENS,
            }
        }

    def apply(
        self, conditioning: Conditioning, table: Table, attribute: str, strength: float, tokens: str
    ) -> tuple[Conditioning]:
        return (steer(conditioning, table, attribute, strength, tokens),)


class ApplyCast(_TableSteering):
    DESCRIPTION = "Steers each image of the batch toward the attributes that the cast gives it."

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "conditioning": CONDITIONING,
                "table": TABLE_INPUT,
                "cast": CAST_INPUT,
                "strength": _STRENGTH,
                "tokens": _TOKENS,
            }
        }

    def apply(
        self, conditioning: Conditioning, table: Table, cast: Cast, strength: float, tokens: str
    ) -> tuple[Conditioning]:
        return (apply_cast(conditioning, table, cast, strength, tokens),)


class RewritePrompt:
    DESCRIPTION = (
        "Writes each image's attributes into the prompt and encodes it. It takes the place of "
        "CLIP Text Encode, and works with any model."
    )
    CATEGORY = "evenhand/baselines"
    FUNCTION = "apply"
    RETURN_TYPES = ("CONDITIONING", "STRING")
    RETURN_NAMES = ("conditioning", "prompts")
    OUTPUT_TOOLTIPS = ("For the sampler's positive input.", "Each image's prompt, one a line.")

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "clip": CLIP,
                "cast": CAST_INPUT,
                "prompt": PROMPT,
                "subject": SUBJECT,
            }
        }

    def apply(self, clip: Any, cast: Cast, prompt: str, subject: str) -> tuple[Conditioning, str]:
        encoder, prompts = HostEncoder(clip), rewrite(prompt, cast, subject)
        conditioning = encode_each(encoder, prompts, host_progress())
        return conditioning, "\n".join(" ".join(prompt.split()) for prompt in prompts)
