"""Apply Method: any method by name."""

from typing import Any

from ...backends.comfy.denoiser import host_models
from ...backends.comfy.graph import GraphNode
from ...backends.comfy.marks import put_into_effect
from ...backends.comfy.pooled_check import check_reads_pooled
from ...common.errors import EvenhandError
from ...common.settings import parse_settings
from ...eval.figures.aliases import parse_aliases
from ...eval.figures.axes import shortfalls
from ...eval.readings import Readings
from ...mix.cast import Cast
from ...prompting.stated import keeping_stated
from ...vectors.conditioning import Conditioning
from ...vectors.methods import METHODS
from ...vectors.methods.record import strengths_of
from ..graph.checks import ReadsGraph, check_minors_in_prompts
from ..shared.inputs import (
    ALIASES,
    CAST_INPUT,
    CLIP,
    MODEL,
    POSITIVE_AND_MODEL_OUTPUTS,
    PROMPT,
    READINGS,
    SETTINGS,
)
from ..shared.widgets import changing_choice, link


class ApplyMethod(ReadsGraph):
    """Applies a cast with any method, those of other installed packages included. It takes the
    place of CLIP Text Encode, and first fits the method on the cast's words, once."""

    CATEGORY = "evenhand/papers/steering"
    FUNCTION = "apply"
    INPUTS = {
        "model": MODEL,
        "clip": CLIP,
        "cast": CAST_INPUT,
        "prompt": PROMPT,
        "method": changing_choice(lambda: list(METHODS), "Which method."),
        "settings": SETTINGS,
    }
    OPTIONAL = {
        "readings": link(
            READINGS, "For time and uce: of pictures that `model` made from this prompt."
        ),
        "aliases": ALIASES,
    }
    OUTPUTS = POSITIVE_AND_MODEL_OUTPUTS

    def apply(
        self,
        model: Any,
        clip: Any,
        cast: Cast,
        prompt: str,
        method: str,
        settings: str,
        readings: Readings | None = None,
        aliases: str = "",
        **hidden: Any,
    ) -> tuple[Conditioning, Any]:
        chosen = METHODS.named(method)
        chosen_settings = parse_settings(settings, chosen.all_settings)
        strengths = strengths_of(chosen_settings, cast)
        check_minors_in_prompts(GraphNode.of(**hidden), [prompt], cast.writable_mix, strengths)
        cast = keeping_stated(cast, prompt)
        if chosen.needs_pooled:
            check_reads_pooled(model)
        if chosen.observes and not readings:
            raise EvenhandError(f"Wire `readings`: `{method}` must first see the model's bias.")
        lacking = shortfalls(readings, cast.mix, parse_aliases(aliases)) if readings else {}
        models = host_models(clip, model)
        steered = chosen.steer(models, prompt, cast, chosen_settings, shortfalls=lacking)
        return put_into_effect(steered, model)
