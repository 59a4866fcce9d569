"""Checks a graph against node definitions, so that a mistake shows before anything is queued."""

from collections.abc import Iterator
from typing import Any

from ..backends.comfy.graph import is_link
from .graph import Nodes

_PYTHON_TYPES = {"INT": (int,), "FLOAT": (int, float), "STRING": (str,), "BOOLEAN": (bool,)}
_MAX_CHOICES_LISTED = 12


def problems(nodes: Nodes, definitions: dict[str, Any]) -> Iterator[str]:
    """Yields each reason why a server would refuse the graph. `definitions` is its /object_info."""
    for node in nodes.values():
        name = node["class_type"]
        if name in definitions:
            yield from _input_problems(name, node["inputs"], definitions[name]["input"])
        elif name.startswith("Evenhand"):
            yield f"it has no node {name}; install or update Evenhand there"
        else:
            yield f"it has no node {name}"


def _input_problems(name: str, inputs: dict[str, Any], declared: dict[str, Any]) -> Iterator[str]:
    required = declared.get("required") or {}
    specs = required | (declared.get("optional") or {})
    for key in required:
        if key not in inputs:
            yield f"{name} needs `{key}`"
    for key, value in inputs.items():
        if key not in specs:
            if name.startswith("Evenhand"):  # other packs' nodes may have dynamic inputs
                yield f"its {name} has no `{key}`; update Evenhand there"
        elif not is_link(value):
            fault = _value_fault(value, specs[key])
            if fault:
                yield f"`{key}` of {name} {fault}"


def choices_of(spec: Any) -> list[Any] | None:
    """Returns what a menu offers, or None for another kind of input."""
    choices = spec[1].get("options") if spec[0] == "COMBO" and len(spec) > 1 else spec[0]
    return choices if isinstance(choices, list) else None


def _value_fault(value: Any, spec: Any) -> str:
    """Says what is wrong with a widget's value, or returns "". A spec is like ["INT", {"min": 0}]."""
    kind = spec[0]
    options = spec[1] if len(spec) > 1 else {}
    choices = choices_of(spec)
    if choices is not None:
        listed = ", ".join(map(str, choices[:_MAX_CHOICES_LISTED])) or "nothing"
        return "" if value in choices else f"is {value!r}, but the choice is among {listed}"
    if kind in _PYTHON_TYPES and type(value) not in _PYTHON_TYPES[kind]:
        return f"is {value!r}, which is no {kind.lower()}"
    if kind in ("INT", "FLOAT"):
        in_range = options.get("min", value) <= value <= options.get("max", value)
        if not in_range:
            return f"is {value}, outside {options.get('min')} to {options.get('max')}"
    return ""
