"""Recast: the same picture, with other people in it."""

from functools import partial
from typing import Any

from torch import Tensor

from ..backends.comfy.denoiser import host_models
from ..backends.comfy.memory import HostWeights
from ..backends.comfy.progress import RunDisplay, announce
from ..backends.comfy.sampler import HostSampler, carried_from
from ..backends.comfy.stopping import saving_if_stopped
from ..common.errors import MAX_BATCH
from ..common.notes import notes_text
from ..common.settings import MAX_SEED, parse_settings
from ..mix.parsing import parse_mix
from ..prompting.minors.rules import check_no_minor
from ..recasting.choosing import Who
from ..recasting.editing import DENOISE, PUSH
from ..recasting.recast import Recasting, RecastSettings
from ..recasting.redrawing import GROUP_MODES, RedrawSettings
from ..recasting.regions import EXTENTS
from ..sets.readers import AUTO_READER
from ..vectors.methods import METHODS
from .graph.checks import ReadsGraph, check_minors_in_prompts
from .shared.inputs import (
    CAST,
    CLIP,
    GUARD,
    IMAGES,
    MIX_WITH_STARTERS,
    MODEL,
    PEOPLE,
    SETTINGS,
    SHUFFLE,
    SUBJECT,
    VAE,
    WORDS,
)
from .shared.lists import ListInputs
from .shared.node import NodeWithNotes, with_notes
from .shared.people_inputs import FINDER, WHO, checker_for, sources_of
from .shared.sampling_inputs import (
    HOST_SAMPLER_FIELDS,
    NO_READER,
    READER_SETTINGS,
    SAMPLER_INPUTS,
    TRIES,
    make_checker,
    reader_input,
)
from .shared.widgets import changing_choice, choice, integer, link, number, prompt_box


def _method_names() -> list[str]:
    """Leaves out the methods that cannot follow a role, and `prompt`, another name of `words`."""
    left_out = ("default", "debiasvl", "prompt")
    return [name for name, each in METHODS.items() if not each.observes and name not in left_out]


# A control of the editor's own would shift the saved widgets, so web/run_control.js adds one.
_RUN = integer(0, 0, MAX_SEED, "Counts your queues, so that each goes on with the deal.")
_WIRES = {
    "people": link(PEOPLE, "From Find People, in place of `finder`."),
    "mask": link(
        "MASK", "In place of `finder`. Each separate region is a person, redrawn as painted."
    ),
    "positive": link(
        "CONDITIONING",
        "Gives its ControlNet, guidance and reference picture. Its text is not used.",
    ),
    "negative": link("CONDITIONING", "Unwired, it is the empty prompt."),
}
_MORE_SETTINGS = {
    "who": WHO,
    "redraw": choice(EXTENTS, "How much of each person. More lets their build and clothes change."),
    "push": number(
        PUSH,
        0,
        10,
        "How hard to push toward the role. It multiplies cfg, of which 4 counts at most.",
        0.1,
    ),
    "finder": FINDER,
    "reader": reader_input(
        [NO_READER, AUTO_READER],
        "With a reader, a person who misses is drawn again, as in Checked Sampler.",
    ),
    "tries": TRIES,
    "run": _RUN,
    "shuffle": SHUFFLE,
    "method": changing_choice(
        _method_names, "What turns a role into conditioning. words needs no fitting."
    ),
    "way": choice(
        GROUP_MODES, "auto takes one pass for people of one subject on FLUX.1, or else blends."
    ),
    "resolution": integer(
        0,
        0,
        8192,
        "The side of a square with as many pixels as are sampled. 0 is the picture's own size, "
        "or the model's if the picture is far larger.",
    ),
    "guard": GUARD,
    "subject": SUBJECT,
    "words": WORDS,
    "settings": SETTINGS,
    **READER_SETTINGS,
}


class Recast(NodeWithNotes, ReadsGraph):
    """Keeps a picture, and changes who is in it. Each person gets a role from the mix, from left to
    right, and every pixel away from them stays as it was. It is for generated pictures, and for
    those that you are licensed to change. It has not been tried with a real image model."""

    SEARCH_ALIASES = (
        "diversity",
        "diversify picture",
        "replace person",
        "change people",
        "inpaint people",
    )
    FUNCTION = "recast"
    INPUT_IS_LIST = True
    INPUTS = {
        "images": IMAGES,
        "model": MODEL,
        "clip": CLIP,
        "vae": VAE,
        "prompt": prompt_box(
            "a photo of three teachers in a library",
            "What the picture shows, without the attributes that should change.",
        ),
        "mix": MIX_WITH_STARTERS,
        "versions": integer(4, 1, MAX_BATCH, "How many times each picture is recast."),
        **SAMPLER_INPUTS,
        "denoise": number(
            DENOISE,
            0.05,
            1,
            "Higher lets a person change more, and keeps less of their pose. It means the same noise "
            "on every model.",
        ),
    }
    OPTIONAL = _WIRES | _MORE_SETTINGS
    ADVANCED = (
        "sampler_name",
        "scheduler",
        "denoise",
        *(name for name in _MORE_SETTINGS if name != "run"),
    )
    OUTPUTS = {
        "images": (["IMAGE"], "For each batch that came in, every picture's versions in turn."),
        "cast": (CAST, "Each person's role, for Report."),
        "notes": ("STRING", "Who became what. The node shows it too."),
    }

    def recast(self, **lists: list[Any]) -> dict[str, Any]:
        inputs = ListInputs(type(self), lists)
        settings = _recast_settings(inputs)
        weights = HostWeights()
        reader_for_who = partial(checker_for, inputs, weights)
        # Whatever can be refused is refused here, before any model is loaded.
        Who(settings.who, settings.mix, reader_for_who)
        for prompt in inputs.all("prompt"):
            check_no_minor(prompt, settings.mix)
        check_minors_in_prompts(inputs.graph_node, inputs.all("prompt"), settings.mix)

        models = host_models(inputs.one("clip"), inputs.one("model"))
        display = RunDisplay()
        sampler = HostSampler(
            **{name: inputs.one(name) for name in HOST_SAMPLER_FIELDS},
            negative=inputs.first("negative") or models.encoder.encode(""),
            display=display,
            carried=carried_from(inputs.first("positive")),
        )
        sources = sources_of(inputs, weights)
        has_reader = inputs.one("reader") != NO_READER
        checker = make_checker(inputs, settings.mix, weights) if has_reader else None
        self.weights = weights  # so that they stay loaded for as long as the node is in the graph
        recasting = Recasting(sampler, models, sources, settings, checker, reader_for_who)
        cost = recasting.cost(display.report)
        announce([cost, *recasting.warnings])

        batches = [_room_for_versions(batch, settings.versions) for batch in inputs.all("images")]
        slots = [slot for batch in batches for slot in batch]
        with saving_if_stopped(lambda: recasting.pictures_so_far(slots)):
            for picture, slot in zip(recasting.pictures(display.report), slots, strict=True):
                slot.copy_(picture)
        notes = [*recasting.warnings, *recasting.notes]
        return with_notes(notes, batches, recasting.checked_cast(), notes_text(notes))


def _recast_settings(inputs: ListInputs) -> RecastSettings:
    method = METHODS.named(inputs.one("method"))
    return RecastSettings(
        parse_mix(inputs.one("mix")),
        versions=inputs.one("versions"),
        seed=inputs.one("seed"),
        run=inputs.one("run"),
        shuffle=inputs.one("shuffle"),
        who=inputs.one("who"),
        method=method,
        method_settings=parse_settings(inputs.one("settings"), method.all_settings),
        redraw=RedrawSettings(
            inputs.one("redraw"),
            push=inputs.one("push"),
            group_mode=inputs.one("way"),
            resolution=inputs.one("resolution"),
        ),
    )


def _room_for_versions(batch: Tensor, versions: int) -> Tensor:
    """The results are written into this as they come, so that they are never held twice."""
    return batch.new_empty(len(batch) * versions, *batch.shape[1:])
