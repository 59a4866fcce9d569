"""Gives each picture of a cast its file name, and stores the cast where an audit will find it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...backends.comfy.folders import output_root
from ...backends.comfy.graph import GRAPH_INPUTS, GraphNode
from ...common.files import write_atomically
from ...mix.cast import Cast, PicturePlan
from ...mix.cast_file import FOLDER, PNG_KEY, CastFile
from ...mix.file_names import file_name
from .lists import ListInputs
from .widgets import line

FILENAME_PREFIX = line("evenhand", "What each of `names` starts with. It may name a subfolder.")
GRAPH_AND_PNG_INPUTS = {**GRAPH_INPUTS, "png_info": "EXTRA_PNGINFO"}
"""`png_info` is the metadata that this queue's save nodes will write into their pictures."""
_MAX_BYTES_IN_A_PICTURE = 250_000


@dataclass(frozen=True)
class _StoredCast:
    """A cast as it was stored, with the inputs of the nodes that it came from."""

    identifier: str
    content: dict[str, Any]
    may_go_in_pictures: bool
    upstream_inputs: dict[str, Any]

    def write(self, png_info: Any) -> None:
        text = json.dumps(self.content, indent=1, ensure_ascii=False)
        data = text.encode(errors="backslashreplace")
        write_atomically(output_root() / FOLDER / f"{self.identifier}.json", data)
        fits = len(data) <= _MAX_BYTES_IN_A_PICTURE
        if self.may_go_in_pictures and fits and isinstance(png_info, dict):
            png_info.setdefault(PNG_KEY, {})[self.identifier] = self.content


_last_stored_by_node: dict[str, _StoredCast] = {}


def model_files(node: GraphNode) -> list[str]:
    """Returns the files of the image models that draw this node's pictures."""
    names = set()
    for end in node.ends() or [node]:
        for loader in end.upstream():
            names |= {loader.value("unet_name"), loader.value("ckpt_name")}
    return sorted(name for name in names if isinstance(name, str))


def with_file_names(inputs: ListInputs, cast_file: CastFile, batch_sizes: Sequence[int]) -> Cast:
    """Returns the cast with a name in each plan. The pictures of one batch share a name."""
    cast, identifier = cast_file.cast, cast_file.identifier()
    prefix, run = inputs.one("filename_prefix"), inputs.one("run")
    plans: list[PicturePlan] = []
    for size in batch_sizes:
        first = len(plans)
        numbers = range(first + 1, first + size + 1)
        role, seed = cast.roles[first], cast.plans[first].seed
        name = file_name(prefix, run, numbers, len(cast), role, seed, identifier)
        plans += [replace(plan, name=name) for plan in cast.plans[first : first + size]]
    return replace(cast, plans=tuple(plans))


def store_cast(inputs: ListInputs, cast_file: CastFile) -> None:
    """Stores the cast in the output folder, and in the metadata of this queue's pictures.

    A picture that is passed on must not give away the other prompts of a wired list, so a cast of
    those is stored in the folder alone.
    """
    node, png_info = inputs.graph_node, inputs.first("png_info")
    earlier = _last_stored_by_node.get(node.id)
    if earlier and isinstance(png_info, dict):  # `store_cached_casts` may have put it there
        png_info.get(PNG_KEY, {}).pop(earlier.identifier, None)
    stored = _StoredCast(
        cast_file.identifier(),
        cast_file.to_json(),
        may_go_in_pictures=len(set(inputs.all("prompt"))) == 1,
        upstream_inputs=_upstream_inputs(node),
    )
    stored.write(png_info)
    _last_stored_by_node[node.id] = stored


def store_cached_casts(job: dict[str, Any]) -> dict[str, Any]:
    """Stores again the cast of each node that the host will not run, as its inputs are unchanged.

    The host calls it with each job that arrives, and goes on with the job that it returns.
    """
    for node_id, stored in list(_last_stored_by_node.items()):
        if _upstream_inputs(GraphNode(job.get("prompt", {}), node_id)) == stored.upstream_inputs:
            stored.write(job.get("extra_data", {}).get("extra_pnginfo"))
    return job


def _upstream_inputs(node: GraphNode) -> dict[str, Any]:
    return {each.id: dict(each.inputs) for each in node.upstream()}
