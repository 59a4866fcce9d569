"""Cut People: a crop and an instruction for each person, for any edit model."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from ..backends.comfy.graph import GraphNode
from ..backends.comfy.memory import HostWeights
from ..backends.comfy.running import skipped_output
from ..common.errors import MAX_BATCH
from ..common.notes import notes_text
from ..mix.parsing import parse_mix
from ..prompting.minors.ages import sexual_word
from ..recasting.choosing import Who
from ..recasting.cutting import MAX_SIZE, Cuts, CutSettings, cut_people, mask_of
from ..recasting.instructions import TEMPLATE, check_nobody_is_undressed
from ..recasting.looks import SURE_OF_A_FIT
from ..recasting.windows import EDIT_SIDE
from ..sets.readers import AUTO_READER
from .graph.checks import ReadsGraph, check_minors_in_prompts
from .graph.typed_prompts import text_added_after
from .shared.inputs import CAST, CUTS, GUARD, IMAGES, MIX_WITH_STARTERS, PEOPLE, RUN, SHUFFLE, WORDS
from .shared.lists import ListInputs
from .shared.node import NodeWithNotes, with_notes
from .shared.people_inputs import FINDER, WHO, checker_for, sources_of
from .shared.sampling_inputs import READER_SETTINGS, reader_input
from .shared.widgets import integer, link, number, prompt_box, switch, text_box

_MORE_SETTINGS = {
    "prompt": prompt_box(
        "", "What the picture shows, if anything about its people must be kept: 'three nuns'."
    ),
    "keep_fitting": switch(
        False, "On, somebody who is surely read as their role already costs no edit."
    ),
    "instruction": text_box(
        TEMPLATE, "What the edit model is told. {person}, {role} and {kept} are filled in."
    ),
    "size": integer(
        EDIT_SIDE,
        0,
        MAX_SIZE,
        "A crop has the area of a square with this side. Edit models keep 1024. With 0, each crop "
        "is the whole picture at its own size.",
    ),
    "finder": FINDER,
    "reader": reader_input([AUTO_READER], "For `keep_fitting`, and for a `who` such as 'women'."),
    "shuffle": SHUFFLE,
    "guard": GUARD,
    "words": WORDS,
    **READER_SETTINGS,
    "sure": number(
        SURE_OF_A_FIT, 0.5, 1, "For `keep_fitting`: how sure the reader must be that they fit."
    ),
}


@dataclass(frozen=True)
class CutBatches:
    """What goes along the `cuts` wire."""

    cuts: Cuts
    batch_sizes: list[int]
    """How many pictures each batch that came in had, so that the results are grouped alike."""


class CutPeople(NodeWithNotes, ReadsGraph):
    """Gives each person in a picture a role from the mix, and a crop and an instruction for any
    edit model. Paste People puts the edits back. To add both, right-click your edit workflow's
    node and choose Recast with this. It is for generated pictures, and for those that you are
    licensed to change."""

    SEARCH_ALIASES = ("diversity", "diversify picture", "recast", "change people", "crop people")
    FUNCTION = "cut"
    INPUT_IS_LIST = True
    INPUTS = {
        "images": IMAGES,
        "mix": MIX_WITH_STARTERS,
        "versions": integer(
            1, 1, MAX_BATCH, "How many times each picture is recast. Each costs an edit a person."
        ),
    }
    OPTIONAL = {
        "people": link(PEOPLE, "From Find People, in place of `finder`."),
        "mask": link("MASK", "In place of `finder`. Each separate region is a person."),
        "who": WHO,
        "run": RUN,
        **_MORE_SETTINGS,
    }
    ADVANCED = tuple(_MORE_SETTINGS)
    OUTPUTS = {
        "crops": (["IMAGE"], "For the edit model's picture. The workflow runs once for each."),
        "instructions": (["STRING"], "For the edit model's prompt."),
        "masks": (["MASK"], "The person in each crop, for a model that inpaints."),
        "cuts": (CUTS, "For Paste People."),
        "cast": (CAST, "Each person's role, for Report."),
        "notes": ("STRING", "Who is to become what. The node shows it too."),
    }

    @classmethod
    def depends_on(cls, node: GraphNode) -> object:
        return sexual_word(text_added_after(node), or_scant=True)

    def cut(self, **lists: list[Any]) -> dict[str, Any]:
        inputs = ListInputs(type(self), lists)
        names = ("versions", "run", "shuffle", "who", "instruction", "size", "keep_fitting")
        settings = CutSettings(
            parse_mix(inputs.one("mix")), **{name: inputs.one(name) for name in names}
        )
        weights = HostWeights()
        make_checker = partial(checker_for, inputs, weights)
        # Whatever can be refused is refused here, before any model is loaded.
        settings.check(inputs.all("prompt"))
        Who(settings.who, settings.mix, make_checker)
        check_minors_in_prompts(inputs.graph_node, inputs.all("prompt"), settings.mix)
        check_nobody_is_undressed(text_added_after(inputs.graph_node), settings.mix)

        cuts = cut_people(sources_of(inputs, weights), settings, make_checker)
        self.weights = weights  # so that they stay loaded for as long as the node is in the graph
        batches = CutBatches(cuts, [len(batch) for batch in inputs.all("images")])
        outputs = *_lists_for_the_editor(cuts), batches, cuts.cast, notes_text(cuts.notes)
        return with_notes(cuts.notes, *outputs)


def _lists_for_the_editor(cuts: Cuts) -> tuple[list[Any], list[Any], list[Any]]:
    """Returns the crops, the instructions and the masks. A person's versions share one tensor."""
    if not cuts.requests:  # the host cannot run a node on an empty list
        return [skipped_output()], [skipped_output()], [skipped_output()]
    distinct = dict.fromkeys(request.cut for request in cuts.requests)
    crops = {cut: torch.from_numpy(cut.crop)[None] for cut in distinct}
    masks = {cut: torch.from_numpy(mask_of(cut))[None] for cut in distinct}
    return (
        [crops[request.cut] for request in cuts.requests],
        [request.instruction for request in cuts.requests],
        [masks[request.cut] for request in cuts.requests],
    )
