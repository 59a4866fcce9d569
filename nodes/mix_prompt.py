"""Mix Prompt: the typed mix as conditioning, in place of CLIP Text Encode."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..backends.comfy.denoiser import host_models
from ..backends.comfy.graph import GraphNode
from ..backends.comfy.latents import Latent, batch_of, picked_images, repeated, whole_batch
from ..backends.comfy.pooled_check import check_samplers_read_pooled
from ..common.errors import EvenhandError
from ..common.notes import Note, notes_text
from ..common.progress import with_progress
from ..mix.cast import Cast, PicturePlan
from ..mix.cast_file import CastFile
from ..mix.parsing import parse_mix
from ..prompting.prompt_list import PromptCast, notes_on
from ..vectors.conditioning import Conditioning, one_per_image
from ..vectors.methods.record import text_method, text_methods
from .graph.checks import ReadsGraph, check_minors_in_prompts
from .graph.wiring import sampler_needs, typed_seed
from .shared.inputs import CAST, CLIP, MIX_WITH_STARTERS, PICK, RUN, SHUFFLE
from .shared.lists import ListInputs, joined
from .shared.node import NodeWithNotes, with_notes
from .shared.prompt_inputs import (
    CAST_SETTINGS,
    NOTES_OUTPUT,
    PROMPT_SETTINGS,
    PROMPTS,
    cast_for_prompts,
    on_one_line,
)
from .shared.stored_casts import (
    FILENAME_PREFIX,
    GRAPH_AND_PNG_INPUTS,
    model_files,
    store_cast,
    with_file_names,
)
from .shared.widgets import changing_choice, link, switch


def _method_names() -> list[str]:
    """Leaves out `default`, which steers nothing, and `prompt`, which is another name of `words`."""
    return [name for name in text_methods() if name not in ("default", "prompt")]


class MixPrompt(NodeWithNotes, ReadsGraph):
    """Takes the place of the positive CLIP Text Encode, and gives each image of the batch a person
    from the mix. Wire both its conditioning and its latent to the sampler."""

    SEARCH_ALIASES = ("diversity", "bias", "debias", "fairness", "wildcard", "text encode")
    FUNCTION = "encode"
    INPUT_IS_LIST = True
    HIDDEN = GRAPH_AND_PNG_INPUTS
    INPUTS = {
        "clip": CLIP,
        "prompt": PROMPTS,
        "mix": MIX_WITH_STARTERS,
        "latent": link("LATENT", "The empty latent. Each prompt gets a batch of its size."),
        "run": RUN,
        "shuffle": SHUFFLE,
    }
    OPTIONAL = {
        "method": changing_choice(
            _method_names,
            "words writes each role into the prompt, and works with every model. The others change "
            "the encoded prompt, and first learn the mix's words, once.",
        ),
        **PROMPT_SETTINGS,
        "one_batch": switch(
            False,
            "On, a prompt's images are sampled together, which some GPUs do faster. For an ancestral "
            "or SDE sampler they always are. Prompts of unequal token length then cost more passes.",
        ),
        "pick": PICK,
        "filename_prefix": FILENAME_PREFIX,
        **CAST_SETTINGS,
    }
    ADVANCED = ("shuffle", *(name for name in OPTIONAL if name != "pick"))
    OUTPUTS = {
        "conditioning": (["CONDITIONING"], "For the sampler's positive input: one for each image."),
        "latent": (
            ["LATENT"],
            "For the same sampler: each image alone, with the noise that it has in the batch.",
        ),
        "cast": ([CAST], "Each image's role, for Report."),
        "prompts": ("STRING", "Each image's prompt with its role written in, one a line."),
        "notes": NOTES_OUTPUT,
        "names": (
            ["STRING"],
            "For Save Image's `filename_prefix`, so that each file says who is in it.",
        ),
    }

    @classmethod
    def depends_on(cls, node: GraphNode) -> object:
        stored = (typed_seed(node), model_files(node)) if cls.is_wired(node, "names") else None
        return sampler_needs(node), stored

    def encode(self, **lists: list[Any]) -> dict[str, Any]:
        inputs = ListInputs(type(self), lists)
        node = inputs.graph_node
        needs = sampler_needs(node)
        if needs.wiring_mistake:
            raise EvenhandError(needs.wiring_mistake)
        models = host_models(inputs.one("clip"))
        method = text_method(inputs.one("method"))
        if inputs.one("distinct") and not method.each_subject:
            raise EvenhandError(
                f"`distinct` adds words to the prompt, which `{method.name}` does not do. Turn it off, "
                "or use the method `words`."
            )
        mix = parse_mix(inputs.one("mix"))
        batch_sizes, pick = _batch_sizes_and_pick(inputs)
        prompt_casts = cast_for_prompts(inputs, mix, batch_sizes, method.each_subject, pick)
        check_minors_in_prompts(node, inputs.all("prompt"), mix)

        if method.needs_pooled:
            check_samplers_read_pooled(node)
        one_batch = inputs.one("one_batch") or needs.one_batch
        items: list[_ListItem] = []
        for each in with_progress(prompt_casts, models.progress):
            conditionings = list(method.for_each_role(models, each.request.prompt, each.cast, mix))
            items += _list_items(inputs, each, conditionings, one_batch)

        cast_file = CastFile(joined([item.cast for item in items]), model_files(node))
        casts = _named_casts(inputs, cast_file, items)
        if self.is_wired(node, "names"):
            store_cast(inputs, cast_file)
        notes = notes_on(prompt_casts, [Note(method.note)] if method.note else [])
        return with_notes(
            notes,
            [item.conditioning for item in items],
            [item.latent for item in items],
            casts,
            "\n".join(on_one_line(plan.prompt) for plan in cast_file.cast.plans),
            notes_text(notes),
            [cast.plans[0].name for cast in casts],
        )


@dataclass(frozen=True)
class _ListItem:
    """What the sampler gets for one of its runs: a single image, or a prompt's whole batch."""

    conditioning: Conditioning
    latent: Latent
    cast: Cast


def _batch_sizes_and_pick(inputs: ListInputs) -> tuple[list[int], Sequence[int] | None]:
    """Returns the full size of each latent's batch, and the images to sample, or None for all."""
    latents, picks = inputs.all("latent"), inputs.all("pick")
    batch_sizes = [batch_of(latent) for latent in latents]
    if picks:
        return batch_sizes, [image for pick in picks for image in picked_images(pick)]
    if len(latents) == 1:  # it may itself come from Latent From Batch
        batch_size, images = whole_batch(latents[0], inputs.one("run"))
        return [batch_size], images
    return batch_sizes, None


def _list_items(
    inputs: ListInputs, prompt_cast: PromptCast, conditionings: list[Conditioning], one_batch: bool
) -> list[_ListItem]:
    """Returns the items of one prompt. `conditionings` has one for each of its roles."""
    latents = inputs.all("latent")
    empty_latent = latents[min(prompt_cast.source, len(latents) - 1)]
    prompts, seed = prompt_cast.written(), typed_seed(inputs.graph_node)
    roles = list(range(len(prompt_cast.cast)))
    # With `pick`, the latent is the full batch. Without it, it has one row for each role.
    latent_rows = prompt_cast.images if inputs.all("pick") else roles
    groups = [roles] if one_batch else [[role] for role in roles]
    items = []
    for group in groups:
        conditioning = one_per_image(conditionings) if one_batch else conditionings[group[0]]
        latent = repeated(empty_latent, [latent_rows[role] for role in group])
        plans = tuple(
            PicturePlan(prompts[role], seed, batch_index)
            for role, batch_index in zip(group, latent["batch_index"], strict=True)
        )
        cast = replace(prompt_cast.cast.picked(group), plans=plans)
        items.append(_ListItem(conditioning, latent, cast))
    return items


def _named_casts(inputs: ListInputs, cast_file: CastFile, items: list[_ListItem]) -> list[Cast]:
    """Returns each item's cast, with the file names that its pictures have in the whole queue."""
    plans = iter(with_file_names(inputs, cast_file, [len(item.cast) for item in items]).plans)
    return [replace(item.cast, plans=tuple(islice(plans, len(item.cast)))) for item in items]
