"""DebiasVL, Concept Algebra and Edit Weights."""

from typing import Any

from ..casting.cast import Cast
from ..casting.errors import EvenhandError
from ..casting.mix import parse_mix
from ..casting.phrasing import PAPER_ATTRIBUTES, PAPER_CONCEPTS, PAPER_TEMPLATE, Recipe, parse_lines
from ..eval.labels import parse_aliases
from ..eval.readings import Readings
from ..eval.summary import shortfalls
from ..vectors.baselines import concept_algebra, debiasvl, weight_edits
from ..vectors.conditioning import Conditioning, copied
from .host.baselines import doing_algebra, with_edit
from .host.encoder import HostEncoder
from .host.progress import host_progress
from .report import ALIASES
from .schema import (
    CAST_INPUT,
    CLIP,
    CONDITIONING,
    MODEL,
    PROMPT,
    READINGS,
    SUBJECT,
    Inputs,
    choice,
    line,
    link,
    number,
    read_recipe,
    recipe_inputs,
    text,
)


class DebiasVL:
    DESCRIPTION = (
        "Baseline: projects the differences between groups out of the prompt's embedding. It takes "
        "the place of CLIP Text Encode, and cannot follow a cast."
    )
    CATEGORY = "evenhand/baselines"
    FUNCTION = "apply"
    RETURN_TYPES = ("CONDITIONING",)
    RETURN_NAMES = ("conditioning",)
    OUTPUT_TOOLTIPS = ("For the sampler's positive input.",)

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        recipe = recipe_inputs([PAPER_TEMPLATE])
        del recipe["intersections"]
        weight = number(
            debiasvl.DEFAULT_WEIGHT, 0, 100_000, "How fully the differences go. Published: 500.", 1
        )
        return {"required": {"clip": CLIP, "prompt": PROMPT, **recipe, "weight": weight}}

    def apply(self, clip: Any, prompt: str, weight: float, **recipe: Any) -> tuple[Conditioning]:
        encoder = HostEncoder(clip)
        factors = debiasvl.fit_debiasvl(
            encoder, read_recipe(**recipe, intersections=True), host_progress()
        )
        return (debiasvl.apply_debiasvl(encoder.encode_streams(prompt), factors, weight),)


class ConceptAlgebra:
    DESCRIPTION = (
        "Baseline: at each step, swaps the part of the prediction that tells the groups apart. It "
        "runs the denoiser once more for every group. Wire both outputs to the sampler."
    )
    CATEGORY = "evenhand/baselines"
    FUNCTION = "apply"
    RETURN_TYPES = ("CONDITIONING", "MODEL")
    RETURN_NAMES = ("conditioning", "model")
    OUTPUT_TOOLTIPS = ("For the sampler's positive input only.", "For the same sampler.")

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "model": MODEL,
                "clip": CLIP,
                "conditioning": CONDITIONING,
                "cast": CAST_INPUT,
                "template": line(PAPER_TEMPLATE, "The wording of the group prompts."),
                "subject": line("person", "Who the group prompts describe."),
                "target": choice(
                    ("cast", "neutral"),
                    "cast: each image's own group. neutral: the subject alone, as first published.",
                ),
            }
        }

    def apply(
        self,
        model: Any,
        clip: Any,
        conditioning: Conditioning,
        cast: Cast,
        template: str,
        subject: str,
        target: str,
    ) -> tuple[Conditioning, Any]:
        algebra = concept_algebra.prepare_algebra(
            HostEncoder(clip), cast, template, subject, target == "cast", host_progress()
        )
        marked = copied(conditioning)
        for _, options in marked:
            options[concept_algebra.MARK] = algebra
        return marked, doing_algebra(model)


class EditWeights:
    DESCRIPTION = (
        "Baseline: TIME or UCE, as a removable patch on the model's text projections. It needs "
        "readings of this model's pictures. For UCE, chain one for each round."
    )
    CATEGORY = "evenhand/baselines"
    FUNCTION = "apply"
    RETURN_TYPES = ("MODEL", "STRING")
    RETURN_NAMES = ("model", "notes")
    OUTPUT_TOOLTIPS = (
        "A patched clone. The original is unchanged.",
        "How far each attribute fell short.",
    )

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        preserve = "\n".join(Recipe(parse_mix(PAPER_ATTRIBUTES), PAPER_CONCEPTS).prompts())
        return {
            "required": {
                "model": MODEL,
                "clip": CLIP,
                "readings": link(READINGS, "Of pictures that `model` made from this prompt."),
                "prompt": PROMPT,
                "mix": text(PAPER_ATTRIBUTES, "The wanted shares."),
                "method": choice(
                    ("uce", "time"),
                    "time moves to the least represented group; uce by each attribute's shortfall.",
                ),
                "strength": number(
                    weight_edits.DEFAULT_STRENGTH,
                    0,
                    10,
                    "At 1, TIME swaps one favourite for another.",
                ),
                "preserve": text(
                    preserve, "For UCE: prompts whose meaning must not change, one a line."
                ),
                "subject": SUBJECT,
                "aliases": ALIASES,
            }
        }

    def apply(
        self,
        model: Any,
        clip: Any,
        readings: Readings,
        prompt: str,
        mix: str,
        method: str,
        strength: float,
        preserve: str,
        subject: str,
        aliases: str,
    ) -> tuple[Any, str]:
        encoder, wanted = HostEncoder(clip), parse_mix(mix)
        wanted.check_unconditional("Edit Weights")
        if line := next((axis for axis in wanted.axes if axis.written != axis.attributes), None):
            raise EvenhandError(
                f'Edit Weights moves toward words, and "{line}" has `none`. Give that share a word.'
            )
        short = shortfalls(readings, wanted, parse_aliases(aliases))
        if method == "time":
            edit = weight_edits.time_edit(encoder, prompt, wanted, short, strength, subject)
        else:
            edit = weight_edits.uce_edit(
                encoder, prompt, wanted, short, parse_lines(preserve), strength, subject
            )
        return with_edit(model, edit), "\n".join(
            f"{name}: {value:+.2f}" for name, value in short.items()
        )
