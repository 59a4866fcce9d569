"""Each kind of method as the nodes that it adds to a workflow."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..casting.errors import EvenhandError
from ..casting.mix import Mix, parse_mix
from ..nodes import NODE_CLASS_MAPPINGS
from ..nodes.schema import read_recipe
from .checks import value_fault
from .graph import Graph, Link, output

_TABLE, _RICE, _RIIDL = "EvenhandBuildTable", "EvenhandFitRice", "EvenhandTrainRiidl"
KINDS = {
    "default": (),
    "prompt": ("EvenhandRewritePrompt",),
    "table": (_TABLE, "EvenhandApplyCast"),
    "rice": (_RICE, "EvenhandApplyRice"),
    "riidl": (_RIIDL, "EvenhandApplyRiidl"),
    "dual": (_RICE, _RIIDL, "EvenhandDualSpace"),
    "debiasvl": ("EvenhandDebiasVL",),
    "concept_algebra": ("EvenhandConceptAlgebra",),
    "time": ("EvenhandEditWeights",),
    "uce": ("EvenhandEditWeights",),
}
"""A method's settings are the widgets of its nodes, which are added in this order."""

_SET_BY_THE_STUDY = ("prompt", "mix", "method")
_LINK_NAMES = {_TABLE: "table", _RICE: "rice", _RIIDL: "riidl"}
_ROUNDS = ("INT", {"default": 3, "min": 1, "max": 20})


def inputs_of(node: str) -> dict[str, Any]:
    return NODE_CLASS_MAPPINGS[node].INPUT_TYPES()["required"]


def add_node(graph: Graph, node: str, offered: dict[str, Any]) -> Link:
    """One of Evenhand's nodes, with what it takes of `offered` and the defaults for the rest."""
    inputs = {
        name: offered[name]
        if name in offered
        else options["default"]
        if "default" in options
        else kind[0]
        for name, (kind, options) in inputs_of(node).items()
    }
    return graph.add(node, **inputs)


@dataclass(frozen=True)
class Method:
    name: str
    kind: str
    mix: Mix
    settings: dict[str, Any]

    def check(self) -> None:
        if self.kind not in KINDS:
            raise EvenhandError(f"its `kind` is one of {', '.join(KINDS)}, not '{self.kind}'.")
        widgets = {
            name: spec
            for node in KINDS[self.kind]
            for name, spec in inputs_of(node).items()
            if ("default" in spec[1] or isinstance(spec[0], list)) and name not in _SET_BY_THE_STUDY
        } | ({"rounds": _ROUNDS} if self.kind == "uce" else {})
        for name, value in self.settings.items():
            if name not in widgets:
                raise EvenhandError(
                    f"it has no setting `{name}`. It has: {', '.join(widgets) or 'none'}."
                )
            if fault := value_fault(value, widgets[name]):
                raise EvenhandError(f"`{name}` {fault}.")
        if "attributes" in widgets:
            texts = {
                name: self.settings.get(name, widgets[name][1]["default"])
                for name in ("concepts", "templates")
            }
            attributes = self.settings.get("attributes", str(self.mix))
            read_recipe(attributes, **texts, intersections=self.settings.get("intersections", True))
            if missing := set(self.mix.attributes) - set(parse_mix(attributes).attributes):
                raise EvenhandError(
                    f"its `attributes` lack '{min(missing)}', which the mix asks for."
                )

    def splice(
        self, graph: Graph, given: dict[str, Any], observe: Callable[[Link, int], Link]
    ) -> tuple[Link, Link]:
        """The positive conditioning and the model to sample with.

        `given` has the model, clip, conditioning, cast and prompt. `observe` samples a model for a
        numbered round and reads the pictures, for the methods that must first see its bias.
        """
        given = (
            given
            | {"mix": str(self.mix), "attributes": str(self.mix), "method": self.kind}
            | self.settings
        )
        rounds = self.settings.get("rounds", 3) if self.kind == "uce" else 1
        for number, node in enumerate(KINDS[self.kind] * rounds):
            if "readings" in inputs_of(node):
                given["readings"] = observe(given["model"], number)
            link = add_node(graph, node, given)
            if node in _LINK_NAMES:
                given[_LINK_NAMES[node]] = link
            else:
                given |= {
                    name: output(link, slot)
                    for slot, name in enumerate(NODE_CLASS_MAPPINGS[node].RETURN_NAMES)
                }
        return given["conditioning"], given["model"]
