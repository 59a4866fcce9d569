"""Steer, Apply Cast and Rewrite Prompt."""

from typing import Any

from ...backends.comfy.encoder import HostEncoder
from ...backends.comfy.graph import GraphNode
from ...backends.comfy.pooled_check import check_samplers_read_pooled
from ...backends.comfy.progress import host_progress
from ...mix.cast import Cast
from ...prompting.stated import keeping_stated
from ...prompting.writing.rewrite import rewrite
from ...vectors.conditioning import Conditioning
from ...vectors.encoder import encode_each
from ...vectors.methods.built_in import TABLE
from ...vectors.steering import apply_cast, cast_of_one
from ...vectors.table import Table
from ...vectors.weighting import Gammas
from ..graph.checks import (
    ReadsGraph,
    cast_to_steer,
    check_minors_in_prompts,
    check_minors_in_steering,
)
from ..shared.inputs import CAST_INPUT, CLIP, CONDITIONING, POSITIVE_OUTPUT, PROMPT, SUBJECT
from ..shared.prompt_inputs import on_one_line
from ..shared.widgets import line, widgets_for
from .tables import TABLE_INPUT

_SETTINGS = widgets_for(TABLE.settings)


class _TableSteering(ReadsGraph):
    CATEGORY = "evenhand/papers/steering"
    FUNCTION = "apply"
    OUTPUTS = POSITIVE_OUTPUT


class Steer(_TableSteering):
    """A slider: pushes every image toward one attribute, or away from it. Chains."""

    INPUTS = {
        "conditioning": CONDITIONING,
        "table": TABLE_INPUT,
        "attribute": line("female", "One of the table's attributes."),
        **_SETTINGS,
    }

    def apply(
        self,
        conditioning: Conditioning,
        table: Table,
        attribute: str,
        strength: float,
        tokens: str,
        **hidden: Any,
    ) -> tuple[Conditioning]:
        cast = cast_of_one(attribute, table)
        check_minors_in_steering(GraphNode.of(**hidden), "", cast.mix, [strength])
        check_samplers_read_pooled(GraphNode.of(**hidden))
        return (apply_cast(conditioning, table, cast, strength, tokens),)


class ApplyCast(_TableSteering):
    """Steers each image of the batch toward the attributes that the cast gives it."""

    INPUTS = {
        "conditioning": CONDITIONING,
        "table": TABLE_INPUT,
        "cast": CAST_INPUT,
        **_SETTINGS,
    }

    def apply(
        self,
        conditioning: Conditioning,
        table: Table,
        cast: Cast,
        strength: float,
        tokens: str,
        **hidden: Any,
    ) -> tuple[Conditioning]:
        cast = cast_to_steer(GraphNode.of(**hidden), cast, Gammas(strength).on(cast))
        check_samplers_read_pooled(GraphNode.of(**hidden))
        return (apply_cast(conditioning, table, cast, strength, tokens),)


class RewritePrompt(ReadsGraph):
    """Writes each image's attributes into the prompt and encodes it. It takes the place of CLIP
    Text Encode, and works with any model."""

    CATEGORY = "evenhand/papers/baselines"
    FUNCTION = "apply"
    OUTPUTS = {
        "conditioning": ("CONDITIONING", "For the sampler's positive input."),
        "prompts": ("STRING", "Each image's prompt, one a line."),
    }
    INPUTS = {
        "clip": CLIP,
        "cast": CAST_INPUT,
        "prompt": PROMPT,
        "subject": SUBJECT,
    }

    def apply(
        self, clip: Any, cast: Cast, prompt: str, subject: str, **hidden: Any
    ) -> tuple[Conditioning, str]:
        check_minors_in_prompts(GraphNode.of(**hidden), [prompt], cast.writable_mix)
        prompts = rewrite(prompt, keeping_stated(cast, prompt), subject)
        conditioning = encode_each(HostEncoder(clip), prompts, host_progress())
        return conditioning, "\n".join(map(on_one_line, prompts))
