"""Keep: reads pictures from anywhere, and keeps those that the mix still needs."""

import json
import uuid
from dataclasses import replace
from typing import Any

from ..backends.comfy.folders import output_root
from ..backends.comfy.memory import HostWeights
from ..backends.comfy.progress import host_progress
from ..backends.comfy.running import running_node, skipped_output
from ..common.errors import MAX_BATCH, EvenhandError
from ..common.notes import notes_text
from ..eval.figures.aliases import parse_aliases
from ..mix.axes import Mix
from ..mix.cast import Cast
from ..mix.parsing import parse_mix
from ..mix.set_file import Origin, SetPlan
from ..sets.candidates import Candidate
from ..sets.checker import Checker
from ..sets.folder import SetFolder
from ..sets.keeping import Outcome, keep_in_memory, keep_in_set, read_set
from ..sets.notes import notes_on_outcome
from ..sets.planning import origins_from, plan_for_cast, plan_for_mix, with_typed_prompts
from ..sets.readers import readers_for
from .keep_inputs import PICTURES, Given, check_names_are_not_shifted, given_pictures
from .shared.inputs import CAST, READINGS
from .shared.lists import ListInputs
from .shared.node import NodeWithNotes, with_notes
from .shared.sampling_inputs import CHOOSING_READER, READER_SETTINGS
from .shared.stored_casts import GRAPH_AND_PNG_INPUTS, model_files
from .shared.widgets import integer, line, link, text_box


class Keep(NodeWithNotes):
    """Reads everybody in pictures or videos from any source, and keeps those that the mix still
    needs. With a set, it saves them, and Fill the set runs the workflow until none is missing. It
    turns a role down only when the reader is sure of a miss. Nothing is deleted, and you have the
    last word on each picture."""

    SEARCH_ALIASES = ("diversity", "data set", "dataset", "filter", "curate", "quota", "fill a set")
    FUNCTION = "keep"
    OUTPUT_NODE = True
    INPUT_IS_LIST = True
    HIDDEN = GRAPH_AND_PNG_INPUTS
    INPUTS = {
        "images": (
            PICTURES,
            {"tooltip": "Pictures or videos. A video counts as one picture.", "lazy": True},
        )
    }
    OPTIONAL = {
        "cast": link(CAST, "The roles that the pictures were asked for, as from Mix Prompt Text."),
        "mix": text_box(
            "", "Without a `cast`: the mix to keep, one axis a line, as in 'gender: female, male'."
        ),
        "count": integer(
            0,
            0,
            MAX_BATCH,
            "How many people to keep of the mix. 0 is as many as the set, the cast or the queue has.",
        ),
        "set": line(
            "",
            "A name, to save the pictures in output/evenhand/sets/ and go on in the next queue. "
            "Leave it empty if Mix Prompt Text names the set.",
        ),
        "budget": integer(
            0,
            0,
            100_000,
            "The most pictures that one press of Fill the set may make. 0 allows two tries "
            "for each missing role.",
        ),
        "reader": CHOOSING_READER,
        **READER_SETTINGS,
    }
    ADVANCED = ("reader", *READER_SETTINGS)
    OUTPUTS = {
        "kept": ([PICTURES], "Those of this queue that were kept."),
        "missed": ([PICTURES], "The others."),
        "readings": (
            READINGS,
            "For Report: the kept pictures' readings. A set gives them for all of it, once it is full.",
        ),
        "notes": (
            "STRING",
            "What is missing, and what became of each picture. The node shows it too.",
        ),
        "cast": (CAST, "For Report: the role of each picture of `readings`."),
    }

    @classmethod
    def IS_CHANGED(cls, **_: Any) -> str:
        """A set may have changed on disk, so a node that names one always runs."""
        return uuid.uuid4().hex if running_node().inputs.get("set") else ""

    def check_lazy_status(self, **lists: list[Any]) -> list[str]:
        """The host calls this before anything is drawn, which is the time to refuse a mistake.

        Once its set is full, Mix Prompt Text asks for no pictures, and Keep only reports.
        """
        inputs = ListInputs(type(self), lists)
        cast = inputs.joined("cast")
        check_names_are_not_shifted(inputs.graph_node)
        folder = _set_folder(inputs, cast)
        if cast is None:
            _check_mix(inputs, folder)
        return [] if _asks_for_nothing(cast) else ["images"]

    def keep(self, **lists: list[Any]) -> dict[str, Any]:
        inputs = ListInputs(type(self), lists)
        cast = inputs.joined("cast")
        folder = _set_folder(inputs, cast)
        given = Given() if _asks_for_nothing(cast) else given_pictures(inputs)
        origins = origins_from(cast, given.batch_sizes) if cast is not None else None
        plan = _plan(inputs, cast, origins, len(given.candidates), folder)
        candidates = _with_origins(given.candidates, origins, plan)

        progress = host_progress()
        readings = kept_cast = skipped_output()
        if folder:
            folder.begin(plan)
            folder.receive(candidates)
            checker = self._checker(inputs, plan.cast.writable_mix)
            outcome = keep_in_set(candidates, folder, checker, progress)
            if outcome.state.is_full and _is_reported(inputs):
                readings, kept_cast = read_set(outcome.state, checker, progress)
        else:
            checker = self._checker(inputs, plan.cast.writable_mix)
            outcome, *for_report = keep_in_memory(candidates, plan, checker, progress)
            if any(outcome.is_kept):
                readings, kept_cast = for_report

        fates = list(zip(given.values, outcome.is_kept, strict=True))
        kept = [value for value, is_kept in fates if is_kept] or [skipped_output()]
        missed = [value for value, is_kept in fates if not is_kept] or [skipped_output()]
        notes = notes_on_outcome(outcome)
        result = with_notes(notes, kept, missed, readings, notes_text(notes), kept_cast)
        result["ui"]["set"] = [folder.name if folder else ""]
        result["ui"]["counts"] = [_counts(outcome)]
        return result

    def _checker(self, inputs: ListInputs, mix: Mix) -> Checker:
        weights = HostWeights()
        readers = readers_for(inputs.one("reader"), mix, weights, inputs.one("reader_settings"))
        self.weights = weights  # so that they stay loaded for as long as the node is in the graph
        return Checker(readers, parse_aliases(inputs.one("aliases")), sure=inputs.one("sure"))


def _counts(outcome: Outcome) -> str:
    """Returns JSON for web/fill_set.js. The host would count a dict among the job's files."""
    missing = len(outcome.state.missing)
    counts = {
        "given": len(outcome.decisions),
        "new": sum(map(bool, outcome.decisions)),
        "was_missing": missing + sum(outcome.is_kept),
        "missing": missing,
    }
    return json.dumps(counts)


def _asks_for_nothing(cast: Cast | None) -> bool:
    return cast is not None and bool(cast.set_name) and not cast.roles


def _is_reported(inputs: ListInputs) -> bool:
    """Reading a whole set takes time, so it is only done for a node that takes the result."""
    outputs = (Keep.RETURN_NAMES.index(name) for name in ("readings", "cast"))
    return any(inputs.graph_node.users(output) for output in outputs)


def _set_folder(inputs: ListInputs, cast: Cast | None) -> SetFolder | None:
    typed, of_cast = inputs.one("set").strip(), cast.set_name if cast is not None else ""
    if typed and of_cast and typed != of_cast:
        raise EvenhandError(
            f'Mix Prompt Text fills the set "{of_cast}", but Keep names "{typed}". Clear Keep\'s `set`.'
        )
    return SetFolder.named(typed or of_cast, output_root()) if typed or of_cast else None


def _check_mix(inputs: ListInputs, folder: SetFolder | None) -> None:
    """With no cast, the node's own inputs must say whom to keep, unless its set knows already."""
    mix, is_begun = inputs.one("mix").strip(), bool(folder and folder.look())
    if mix:
        plan_for_mix(parse_mix(mix), people=1)
    elif not is_begun:
        raise EvenhandError("Wire a `cast`, or type a `mix`, so that Keep knows whom to keep.")
    if folder and not is_begun and not inputs.one("count"):
        raise EvenhandError("Type in `count` how many people the set should hold.")


def _plan(
    inputs: ListInputs,
    cast: Cast | None,
    origins: list[Origin] | None,
    pictures: int,
    folder: SetFolder | None,
) -> SetPlan:
    """What the node does not say anew of a set stays as the set has it."""
    state = folder.look() if folder else None
    before = state.stored.plan if state else None
    size = len(before.wanted) if before else 0
    mix, count = inputs.one("mix").strip(), inputs.one("count")
    if cast is not None and origins is not None:
        is_alike = before and before.mix == cast.target_mix and not before.counts_people
        if before and (cast.set_name or (is_alike and not count)):
            return before
        plan = plan_for_cast(cast, origins, count or size)
    elif before and not mix:
        return before
    else:
        plan = plan_for_mix(parse_mix(mix), count or size or pictures)
    return replace(plan, models=tuple(model_files(inputs.graph_node)))


def _with_origins(
    candidates: list[Candidate], origins: list[Origin] | None, plan: SetPlan
) -> list[Candidate]:
    if origins is None:
        return candidates
    pairs = zip(candidates, with_typed_prompts(origins, plan), strict=True)
    return [replace(candidate, origin=origin) for candidate, origin in pairs]
