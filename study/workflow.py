"""Finds its way around a user's text-to-image workflow, so that methods can be spliced in."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common.errors import EvenhandError
from .graph import Graph, Link, Nodes, is_link

_SAMPLERS = ("KSampler", "KSamplerAdvanced", "SamplerCustom", "SamplerCustomAdvanced")
Socket = tuple[str, str]
"""A node's id and the name of one of its inputs."""


def read_workflow(path: Path) -> Nodes:
    try:
        nodes = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise EvenhandError(f"Cannot read the workflow {path}: {error}") from None
    if isinstance(nodes, dict) and "nodes" in nodes and "links" in nodes:
        raise EvenhandError(
            f"{path.name} is in the editor's format. In ComfyUI, save it with Export (API)."
        )
    if not isinstance(nodes, dict) or not all(
        isinstance(node, dict) and "class_type" in node and isinstance(node.get("inputs"), dict)
        for node in nodes.values()
    ):
        raise EvenhandError(
            f"{path.name} is not a workflow. In ComfyUI, save yours with Export (API)."
        )
    for key, node in nodes.items():
        if broken := [
            name
            for name, value in node["inputs"].items()
            if is_link(value) and value[0] not in nodes
        ]:
            raise EvenhandError(
                f"In {path.name}, `{broken[0]}` of node {key} is wired to a node that is not there."
            )
    return {
        key: {"class_type": node["class_type"], "inputs": node["inputs"]}
        for key, node in nodes.items()
    }


@dataclass(frozen=True)
class Workflow:
    """The places that a study changes. Everything else stays as the user set it."""

    nodes: Nodes
    decode: str
    encode: str
    empty_latent: str
    positive: Socket
    """Where the encoded prompt enters the sampler's positive path."""
    model: Socket
    seed: Socket
    latent: Socket

    @classmethod
    def of(cls, nodes: Nodes) -> "Workflow":
        samplers = [key for key, node in nodes.items() if node["class_type"] in _SAMPLERS]
        if len(samplers) != 1:
            raise EvenhandError(
                f"A study's workflow needs exactly one of {', '.join(_SAMPLERS)}; this has {len(samplers)}."
            )
        if ours := [
            node["class_type"]
            for node in nodes.values()
            if node["class_type"].startswith("Evenhand")
        ]:
            raise EvenhandError(
                f"The workflow has {ours[0]} in it. Give a plain one: the study adds each method."
            )
        try:
            return cls._trace(nodes, samplers[0])
        except (KeyError, TypeError, StopIteration, RecursionError):
            raise EvenhandError(
                "A study's workflow is plain text-to-image: an empty latent and a CLIPTextEncode "
                "into the sampler, and a VAE decode after it. This one could not be followed."
            ) from None

    @classmethod
    def _trace(cls, nodes: Nodes, sampler: str) -> "Workflow":
        def inputs(key: str) -> dict[str, Any]:
            return nodes[key]["inputs"]

        def socket(key: str, *names: str) -> Socket:
            return key, next(name for name in names if name in inputs(key))

        def last_before_encode(key: str) -> Socket:
            found = socket(key, "positive", "conditioning", "cond1")
            source = inputs(key)[found[1]][0]
            return (
                found
                if nodes[source]["class_type"] == "CLIPTextEncode"
                else last_before_encode(source)
            )

        guider, noise = (inputs(sampler).get(name, [sampler])[0] for name in ("guider", "noise"))
        positive = last_before_encode(guider)
        return cls(
            nodes,
            decode=next(
                key
                for key in nodes
                if "vae" in inputs(key) and inputs(key).get("samples", [0])[0] == sampler
            ),
            encode=inputs(positive[0])[positive[1]][0],
            empty_latent=socket(inputs(sampler)["latent_image"][0], "batch_size")[0],
            positive=positive,
            model=socket(guider, "model"),
            seed=socket(noise, "seed", "noise_seed"),
            latent=(sampler, "latent_image"),
        )

    def value(self, socket: Socket) -> Any:
        return self.nodes[socket[0]]["inputs"][socket[1]]

    def copy_with(self, graph: Graph, target: str, changes: dict[Socket, Any]) -> Link:
        """Add `target` to the graph with these inputs changed, copying only what the changes reach."""
        copies: dict[str, str] = {}

        def copy(key: str) -> str:
            if key not in copies:
                node = self.nodes[key]
                inputs = {
                    name: changes[key, name]
                    if (key, name) in changes
                    else [copy(value[0]), value[1]]
                    if is_link(value)
                    else value
                    for name, value in node["inputs"].items()
                }
                copies[key] = (
                    key if inputs == node["inputs"] else graph.add(node["class_type"], **inputs)[0]
                )
            return copies[key]

        return [copy(target), 0]
