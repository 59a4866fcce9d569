"""Checks a graph against node definitions, so that a mistake shows before anything is queued."""

from collections.abc import Iterator
from typing import Any

from .graph import Nodes, is_link

_TYPES: dict[str, Any] = {"INT": int, "FLOAT": int | float, "STRING": str, "BOOLEAN": bool}


def problems(nodes: Nodes, definitions: dict[str, Any]) -> Iterator[str]:
    """`definitions` has the shape of a server's /object_info."""
    for node in nodes.values():
        name = node["class_type"]
        if name not in definitions:
            yield f"it has no node {name}" + "; install or update Evenhand there" * name.startswith(
                "Evenhand"
            )
            continue
        required, optional = (
            definitions[name]["input"].get(part) or {} for part in ("required", "optional")
        )
        yield from (f"{name} needs `{key}`" for key in required if key not in node["inputs"])
        for key, value in node["inputs"].items():
            if name.startswith("Evenhand") and key not in required | optional:
                yield f"its {name} has no `{key}`; update Evenhand there"
            if (
                (spec := (required | optional).get(key))
                and not is_link(value)
                and (fault := value_fault(value, spec))
            ):
                yield f"`{key}` of {name} {fault}"


def value_fault(value: Any, spec: Any) -> str:
    kind, options = spec[0], spec[1] if len(spec) > 1 else {}
    choices = options.get("options") if kind == "COMBO" else kind
    if isinstance(choices, list):
        listed = ", ".join(map(str, choices[:12])) or "nothing"
        return "" if value in choices else f"is {value!r}, but the choice is among {listed}"
    if kind in _TYPES and (
        not isinstance(value, _TYPES[kind]) or isinstance(value, bool) != (kind == "BOOLEAN")
    ):
        return f"is {value!r}, which is no {kind.lower()}"
    if kind in ("INT", "FLOAT") and not options.get("min", value) <= value <= options.get(
        "max", value
    ):
        return f"is {value}, outside {options.get('min')} to {options.get('max')}"
    return ""
