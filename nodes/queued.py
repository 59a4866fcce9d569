"""What the queued graph shows of the nodes around one: how they are wired, and their settings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..casting.guard.dealing import Request, deal_through
from ..casting.mix import parse_mix
from ..common.errors import EvenhandError

HIDDEN = {"graph": "PROMPT", "node": "UNIQUE_ID"}
_FACTS = {
    "Mix": ("mix",),
    "Model": ("ckpt_name", "unet_name"),
    "LoRA": ("lora_name",),
    "Method": ("method",),
    "Seed": ("seed", "noise_seed"),
    "Run": ("run",),
    "Steps": ("steps",),
    "Sampler": ("sampler_name",),
    "CFG": ("cfg",),
}


def _is_link(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str)


@dataclass(frozen=True)
class Queued:
    """One node. Called from Python, or inside another node, it has no graph around it."""

    graph: dict[str, Any] = field(compare=False)
    key: str

    @classmethod
    def of(cls, graph: Any, node: Any) -> "Queued":
        graph, node = (each[0] if isinstance(each, list) else each for each in (graph, node))
        return cls(graph or {}, str(node))

    @property
    def inputs(self) -> dict[str, Any]:
        return self.graph.get(self.key, {}).get("inputs", {})

    @property
    def kind(self) -> str:
        return self.graph.get(self.key, {}).get("class_type", "")

    def source(self, name: str) -> "Queued":
        link = self.inputs.get(name)
        return Queued(self.graph, link[0] if link and _is_link(link) else "")

    def value(self, name: str, default: Any = None) -> Any:
        """As typed here or in a primitive node. None if it is worked out while the graph runs."""
        if not _is_link(typed := self.inputs.get(name, default)):
            return typed
        source = self.source(name)
        return source.value("value") if source.kind.startswith("Primitive") else None

    def upstream(self, *skipped: str) -> list["Queued"]:
        """Itself and all that it needs, the nearest first, except through inputs of those names."""
        keys = [self.key]
        for key in keys:
            inputs = Queued(self.graph, key).inputs
            sources = {v[0]: None for n, v in inputs.items() if _is_link(v) and n not in skipped}
            keys += [source for source in sources if source not in keys]
        return [Queued(self.graph, key) for key in keys]

    def everything(self) -> list["Queued"]:
        return [Queued(self.graph, key) for key in self.graph]

    def _wires(self) -> Iterator[tuple[str, int, str]]:
        """Each wire of the graph, as its source, that node's output, and the node that it feeds."""
        for key, node in self.graph.items():
            links = filter(_is_link, node.get("inputs", {}).values())
            yield from ((source, output, key) for source, output in links)

    def users(self, output: int | None = None) -> list["Queued"]:
        """The nodes that are wired to that output, or to any."""
        keys = (
            user
            for source, own_output, user in self._wires()
            if source == self.key and output in (None, own_output)
        )
        return [Queued(self.graph, key) for key in dict.fromkeys(keys)]

    def downstream(self, output: int | None = None) -> list["Queued"]:
        """All that needs that output, or any, the nearest first."""
        fed = defaultdict(list)
        for source, _, user in self._wires():
            fed[source].append(user)
        keys = [node.key for node in self.users(output)]
        for key in keys:
            keys += [user for user in dict.fromkeys(fed[key]) if user not in keys]
        return [Queued(self.graph, key) for key in keys]

    def ends(self) -> list["Queued"]:
        """The last nodes that its result reaches, such as Save Image."""
        used = {source for source, _, _ in self._wires()}
        return [node for node in self.downstream() if node.key not in used]

    def steers(self, sampler: "Queued") -> bool:
        """Whether the sampler's positive comes from here, other than by way of an earlier picture."""
        nodes = [sampler.source(name) for name in ("positive", "guider")]
        for node in nodes:
            if "latent_image" not in node.inputs:
                sources = dict.fromkeys(map(node.source, node.inputs))
                nodes += [source for source in sources if source not in nodes]
        return bool(self.key) and self in nodes

    def all_with(self, name: str) -> Iterator["Queued"]:
        return (node for node in self.everything() if name in node.inputs)


def facts_behind(report: Queued) -> dict[str, str]:
    """What made the pictures that a report is about."""
    nodes = report.upstream("negative", "baseline", "table", "rice", "riidl", "plugin")
    prompts = [
        node.value("text" if node.kind.startswith("CLIPTextEncode") else "prompt") for node in nodes
    ]
    found = {"Prompt": prompts} | {
        fact: [node.value(name) for node in nodes for name in names]
        for fact, names in _FACTS.items()
    }
    texts = {
        f: dict.fromkeys(str(v) for v in own if v not in (None, "")) for f, own in found.items()
    }
    return {
        fact: ("\n" if fact in ("Prompt", "Mix") else ", ").join(own)
        for fact, own in texts.items()
        if own
    }


def check_casts_of(fit: Queued, name: str, attributes: str) -> None:
    """Refuses before a long fit what the node that applies it would refuse afterwards."""
    known = parse_mix(attributes).attributes
    for user in fit.all_with("cast"):
        cast, plugins = user.source("cast"), (user.source(kind) for kind in ("rice", "riidl"))
        typed = [
            cast.value(*own) for own in (("prompt", ""), ("guard", True), ("words", ""), ("mix",))
        ]
        if (
            cast.kind != "EvenhandCast"
            or None in typed
            or not any(fit in p.upstream() for p in plugins)
        ):
            continue
        (dealt,) = deal_through(parse_mix(typed[3]), [Request(typed[0], 1, *typed[1:3])])
        if missing := [each for each in dealt.mix.attributes if each not in known]:
            raise EvenhandError(
                f"Copy Cast's mix into {name}'s `attributes`. Cast (node {cast.key}) asks for "
                f"{', '.join(missing)}, which would not be learnt."
            )
