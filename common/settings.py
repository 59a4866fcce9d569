"""A method's or reader's settings: one declaration serves its node, a study file and Python."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .errors import EvenhandError

Settings = Mapping[str, Any]
MAX_SEED = 2**53 - 1  # the largest integer that the editor holds exactly
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Setting:
    """Its type is that of `default`: a bool, an int, a float or a str."""

    default: bool | int | float | str
    help: str = ""
    low: float | None = None
    high: float | None = None
    step: float = 0.01
    choices: Sequence[str] = ()
    multiline: bool = False

    def fault(self, value: Any) -> str:
        """What is wrong with the value, or nothing."""
        kind = type(self.default)
        if self.choices and value not in self.choices:
            return f"is {value!r}, but the choice is among {', '.join(self.choices)}"
        if type(value) is not kind and (type(value), kind) != (int, float):
            return f"is {value!r}, but must be {_KINDS[kind]}"
        if not (self.low is None or value >= self.low) or not (
            self.high is None or value <= self.high
        ):
            return f"is {value}, outside {self.low} to {self.high}"
        return ""


def settled(known: Mapping[str, Setting], given: Settings, owner: str) -> dict[str, Any]:
    """The defaults, with what is given in their place. A list stands for the lines of a text."""
    values = {name: setting.default for name, setting in known.items()}
    for name, value in given.items():
        if name not in known:
            raise EvenhandError(
                f"{owner} has no setting `{name}`. It has: {', '.join(known) or 'none'}."
            )
        values[name] = "\n".join(map(str, value)) if isinstance(value, list | tuple) else value
        if fault := known[name].fault(values[name]):
            raise EvenhandError(f"`{name}` of {owner} {fault}.")
    return values


def parse_settings(text: str, known: Mapping[str, Setting]) -> dict[str, Any]:
    """From lines of `name = value`. Text needs quotes only to hold a line break."""
    given = {}
    for number, line in enumerate(text.replace("\ufeff", "").split("\n"), 1):
        if not (line := line.strip()) or line.startswith("#"):
            continue
        if not (found := re.fullmatch(r"(\w+)\s*[=:]\s*(.*)", line)) or found[1].lower() in given:
            raise EvenhandError(
                f'Line {number} of the settings ("{line}"): give each once, as in "gamma = 1.2".'
            )
        name, value = found[1].lower(), found[2]
        is_text = name in known and isinstance(known[name].default, str)
        given[name] = value.strip("'\u201c\u201d\u2018\u2019") if is_text else value
        if not is_text or value.startswith(('"', "[")):
            with suppress(ValueError):
                given[name] = json.loads(value if is_text else re.sub(r"^\.", "0.", value.lower()))
    return given


def settings_text(settings: Settings) -> str:
    return "\n".join(f"{name} = {json.dumps(value)}" for name, value in settings.items())
