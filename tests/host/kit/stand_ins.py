"""Nodes that take the place of models and remote calls, and only pass on what they were given."""

import json
from pathlib import Path

import folder_paths

import nodes

_PLAIN = {"INT": 64, "FLOAT": 1.0, "BOOLEAN": False}


class _AnyInputs(dict):
    def __contains__(self, name):
        return True

    def __getitem__(self, name):
        return "*", {}


def _stand_in(kind):
    """It has the real node's outputs. Each is a list of the calls that led to it."""
    real = nodes.NODE_CLASS_MAPPINGS[kind]

    def run(self, **inputs):
        typed = {name: value for name, value in inputs.items() if not isinstance(value, list)}
        earlier = [call for value in inputs.values() if isinstance(value, list) for call in value]
        calls = list({id(call): call for call in [*earlier, {"kind": kind, **typed}]}.values())
        with (Path(folder_paths.base_path) / "calls.jsonl").open("a") as log:
            log.write(json.dumps(calls if real.OUTPUT_NODE is True else calls[-1:]) + "\n")
        # A language model that forgets whom it was asked for.
        outputs = _PLAIN | {"STRING": "A nurse walks through a sunny park."}
        return tuple(outputs.get(str(output), calls) for output in real.RETURN_TYPES)

    real = type("Real", (), {n: getattr(real, n, ()) for n in ("RETURN_TYPES", "OUTPUT_NODE")})
    members = {
        "INPUT_TYPES": classmethod(
            lambda cls: {"required": {}, "optional": _AnyInputs(any=("*",))}
        ),
        "VALIDATE_INPUTS": classmethod(lambda cls, input_types: True),
        "RETURN_TYPES": real.RETURN_TYPES,
        "OUTPUT_NODE": bool(real.OUTPUT_NODE),
        "FUNCTION": "run",
        "CATEGORY": "kit",
        "run": run,
    }
    return type(f"StandIn{kind}", (), members)


def register(kinds):
    for kind in kinds:
        nodes.NODE_CLASS_MAPPINGS[f"StandIn{kind}"] = _stand_in(kind)
