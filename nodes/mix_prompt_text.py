"""Mix Prompt Text: a prompt, a seed and a file name for each picture of any workflow."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..backends.comfy.folders import output_root
from ..backends.comfy.graph import GraphNode
from ..backends.comfy.running import skipped_output
from ..common.errors import MAX_BATCH, EvenhandError
from ..common.notes import Note, notes_text
from ..common.settings import MAX_SEED
from ..mix.cast import Cast, PicturePlan
from ..mix.cast_file import CastFile
from ..mix.file_names import seeds_for
from ..mix.parsing import parse_mix
from ..prompting.prompt_list import PromptCast, notes_on
from ..sets.folder import SetFolder
from ..sets.notes import headline
from ..sets.planning import fresh_seeds, plan_for_prompts
from .graph.checks import ReadsGraph, check_minors_in_prompts
from .graph.wiring import node_with_one_seed
from .shared.inputs import CAST, MIX_WITH_STARTERS, RUN, SHUFFLE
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
from .shared.widgets import integer, line

_NOTHING_MIXED = Note.warning(
    "nothing of the mix is written into this prompt. The lines below say why."
)


class MixPromptText(NodeWithNotes, ReadsGraph):
    """Gives any workflow a mix of people: a prompt, a seed and a file name for each picture. To add
    it, right-click the node that holds your prompt and choose Mix this prompt."""

    SEARCH_ALIASES = (
        "diversity",
        "diverse people",
        "bias",
        "debias",
        "fairness",
        "representation",
        "inclusive",
        "demographics",
        "ethnicity",
        "gender",
        "wildcard",
        "random person",
        "prompt list",
    )
    FUNCTION = "write"
    INPUT_IS_LIST = True
    HIDDEN = GRAPH_AND_PNG_INPUTS
    INPUTS = {
        "prompt": PROMPTS,
        "mix": MIX_WITH_STARTERS,
        "count": integer(
            8,
            1,
            MAX_BATCH,
            "How many pictures one queue makes of each prompt, or how many a `set` holds.",
        ),
        "run": RUN,
        "shuffle": SHUFFLE,
    }
    OPTIONAL = {
        **PROMPT_SETTINGS,
        "filename_prefix": FILENAME_PREFIX,
        "base_seed": integer(
            0, 0, MAX_SEED, "`seeds` follow from this and `run`. Change it for new noise alone."
        ),
        "only": integer(
            0,
            0,
            MAX_BATCH,
            "Makes just that picture again: 5 for a file named run3-5. 0 makes all.",
        ),
        **CAST_SETTINGS,
        "at_once": integer(8, 1, MAX_BATCH, "With a `set`: the most prompts that one queue gives."),
        "set": line(
            "",
            "The name of a set for Keep to fill. Each queue then asks only for the roles that it "
            "lacks, on fresh seeds.",
        ),
    }
    ADVANCED = ("shuffle", *PROMPT_SETTINGS, "only", *CAST_SETTINGS, "at_once", "set")
    OUTPUTS = {
        "prompts": (["STRING"], "For the prompt box. The workflow runs once for each."),
        "cast": (CAST, "Each picture's role, for Keep, Report and Restore Role."),
        "notes": NOTES_OUTPUT,
        "seeds": (["INT"], "For the workflow's seed, so that each picture has its own noise."),
        "names": (
            ["STRING"],
            "For a save node's `filename_prefix`. Each says the picture's role and seed, and lets "
            "`evenhand audit` score it.",
        ),
    }

    @classmethod
    def depends_on(cls, node: GraphNode) -> object:
        if node.inputs.get("set"):
            return uuid.uuid4()  # what the set lacks is on disk, so it always runs
        stored_models = model_files(node) if cls.is_wired(node, "names") else None
        return node_with_one_seed(node), cls.is_wired(node, "seeds"), stored_models

    def write(self, **lists: list[Any]) -> dict[str, Any]:
        inputs = ListInputs(type(self), lists)
        node = inputs.graph_node
        check_minors_in_prompts(node, inputs.all("prompt"), parse_mix(inputs.one("mix")))
        _check_set_is_kept(node, inputs)
        plan = plan_queue(inputs, node)
        if not plan.to_make:
            notes, nothing = plan.notes(), [skipped_output()]
            return with_notes(
                notes, nothing, plan.cast.picked(()), notes_text(notes), nothing, nothing
            )

        # A file name must not claim a seed that the picture was not drawn on.
        as_drawn = plan.cast if self.is_wired(node, "seeds") else _without_seeds(plan.cast)
        cast_file = CastFile(as_drawn, model_files(node))
        cast = with_file_names(inputs, cast_file, [1] * len(as_drawn)).picked(plan.to_make)
        prompts = [picture.prompt for picture in cast.plans]
        names = [picture.name for picture in cast.plans]
        seeds = [plan.cast.plans[index].seed for index in plan.to_make]
        notes = plan.notes(_check_shared_seed(node, prompts))
        if self.is_wired(node, "names"):
            store_cast(inputs, cast_file)
        return with_notes(notes, prompts, cast, notes_text(notes), seeds, names)


@dataclass(frozen=True)
class QueuePlan:
    """What one queue makes."""

    prompt_casts: list[PromptCast]
    cast: Cast
    """The role, the written prompt and the seed of every picture."""
    to_make: Sequence[int]
    """The indices of the pictures that are made: all, the one of `only`, or some that a set lacks."""
    about_set: Sequence[Note] = ()

    def notes(self, warnings: Sequence[Note] = ()) -> list[Note]:
        details = {}
        for index in self.to_make:
            picture = self.cast.plans[index]
            details[index] = f" (seed {picture.seed})\n    {on_one_line(picture.prompt)}"
        typed = {each.request.prompt for each in self.prompt_casts}
        if all(picture.prompt in typed for picture in self.cast.plans):
            warnings = [_NOTHING_MIXED, *warnings]
        return notes_on(self.prompt_casts, [*self.about_set, *warnings], details)


def plan_queue(inputs: ListInputs, running: GraphNode | None = None) -> QueuePlan:
    """Deals the mix and writes the prompts. The editor's preview calls it too, with no `running` node."""
    if inputs.one("set").strip():
        return _plan_for_set(inputs, running)
    mix = parse_mix(inputs.one("mix"))
    prompt_casts = cast_for_prompts(inputs, mix, inputs.all("count"), everybody=True)
    prompts = [prompt for each in prompt_casts for prompt in each.written()]
    seeds = seeds_for(len(prompts), inputs.one("run"), inputs.one("base_seed"))
    cast = joined([each.cast for each in prompt_casts])
    cast = replace(cast, plans=tuple(map(PicturePlan, prompts, seeds)))
    only = inputs.one("only")
    if not 0 <= only <= len(cast):
        raise EvenhandError(
            f"`only` asks for picture {only}, but a queue has {len(cast)}. Set it to 0 for all."
        )
    to_make = range(only - 1, only) if only else range(len(cast))
    return QueuePlan(prompt_casts, cast, to_make)


def _plan_for_set(inputs: ListInputs, running: GraphNode | None) -> QueuePlan:
    """A set is one deal, whatever `run` says. A preview changes nothing on disk."""
    if inputs.one("only"):
        raise EvenhandError(
            "`only` cannot be used with a `set`. Set it to 0, and turn that picture down in Keep."
        )
    folder, at_once = SetFolder.named(inputs.one("set"), output_root()), inputs.one("at_once")
    mix = parse_mix(inputs.one("mix"))
    prompt_casts = cast_for_prompts(inputs, mix, inputs.all("count"), everybody=True, run=0)
    if running:
        state, places = folder.begin(plan_for_prompts(prompt_casts, model_files(running)), at_once)
    else:
        state = folder.if_planned(plan_for_prompts(prompt_casts))
        places = state.next_places(at_once)
    places = sorted(places)
    seeds = dict(
        zip(
            places,
            fresh_seeds(folder.name, state, len(places), inputs.one("base_seed")),
            strict=True,
        )
    )
    wanted = enumerate(state.stored.plan.wanted)
    plans = tuple(PicturePlan(request.prompt, seeds.get(place)) for place, request in wanted)
    cast = replace(joined([each.cast for each in prompt_casts]), plans=plans, set_name=folder.name)
    return QueuePlan(prompt_casts, cast, places, [Note(f'Set "{folder.name}". {headline(state)}.')])


def _check_set_is_kept(node: GraphNode, inputs: ListInputs) -> None:
    takers = node.downstream(MixPromptText.RETURN_NAMES.index("cast"))
    if inputs.one("set").strip() and not any(each.class_type == "EvenhandKeep" for each in takers):
        raise EvenhandError(
            'Only Keep can fill a `set`. Right-click this node and choose "Keep a set", or wire '
            "`cast` and the pictures to a Keep node."
        )


def _without_seeds(cast: Cast) -> Cast:
    return replace(cast, plans=tuple(replace(plan, seed=None) for plan in cast.plans))


def _check_shared_seed(node: GraphNode, prompts: list[str]) -> list[Note]:
    """Refuses one seed for all if it would repeat a picture. Otherwise it may be meant, and warns."""
    sampler_id = node_with_one_seed(node)
    if len(prompts) < 2 or not sampler_id:
        return []
    remedy = (
        f"Wire `seeds` to the seed of node {sampler_id}, or right-click this node and choose "
        '"Wire seeds and names".'
    )
    different = len(set(prompts))
    if different < len(prompts):
        raise EvenhandError(
            f"These {len(prompts)} pictures would share one seed, so only {different} would differ. {remedy}"
        )
    return [
        Note.warning(f"all {len(prompts)} pictures share one seed, and so one layout. {remedy}")
    ]
