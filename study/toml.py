"""Reading a study's TOML, with messages that name the cause and the fix."""

import re
import sys
from pathlib import Path
from typing import Any

from ..common.errors import EvenhandError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

REQUIRED = object()
_BACKSLASH = "A backslash starts an escape between double quotes. Use / or 'single quotes'."


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise EvenhandError(
            "it is not UTF-8; it may be UTF-16 ('Unicode') or ANSI. Save it as UTF-8."
        ) from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else text
        if re.search("[\u2018-\u201f]", line):
            raise EvenhandError(
                f'{error}. That line has curly quotes. Type straight ones: ".'
            ) from None
        raise EvenhandError(f"{error}. {_BACKSLASH}" if "\\" in line else str(error)) from None


def path_from(text: str) -> str:
    """In "flows\\new.json", TOML reads a line break."""
    if re.search("[\x00-\x1f]", text):
        raise EvenhandError(f"the path {text!r} was misread. {_BACKSLASH}")
    return text.replace("\\", "/")


class TomlTable:
    """A TOML table whose keys are taken one by one, so that a misspelt one is left over."""

    def __init__(self, values: Any, where: str) -> None:
        if not isinstance(values, dict):
            raise EvenhandError(f"{where} must be a table, not {values!r}.")
        self.values, self.where = dict(values), where

    def take(self, key: str, kind: Any, default: Any = REQUIRED) -> Any:
        if key not in self.values and default is REQUIRED:
            raise EvenhandError(
                f"{self.where} needs `{key}`. It has: {', '.join(self.values) or 'nothing'}."
            )
        value = self.values.pop(key, default)
        if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
            raise EvenhandError(
                f"`{key}` in {self.where} must be of type {kind.__name__}, not {value!r}."
            )
        return value

    def texts(self, key: str, default: Any = REQUIRED) -> tuple[str, ...]:
        values = self.take(key, list, default)
        if not all(isinstance(value, str) and value.strip() for value in values):
            raise EvenhandError(f"`{key}` in {self.where} must be a list of texts, not {values!r}.")
        return tuple(values)

    def finish(self) -> None:
        if self.values:
            raise EvenhandError(f"{self.where} has an unknown key, `{next(iter(self.values))}`.")
