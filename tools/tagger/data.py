"""Labelled prompts. They are model-labelled, by the rules in LABELS.md.

Other people's prompts are not kept here. `real.tsv` knows each by a hash of its text, so its labels
attach to any JSON Lines file that has the prompts under "text".
"""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
_AXIS_OF_LETTER = {"g": "gender", "r": "race", "a": "age"}
_EMPTY, _NOT_LABELLED = "-", "?"
_COUNTED_GIRL_OR_BOY = re.compile(r"\d ?(?:girl|boy)s?\b", re.IGNORECASE)


@dataclass(frozen=True)
class LabelledPrompt:
    """A prompt with its four labels, which LABELS.md explains."""

    text: str
    part: str
    """`training`, `development`, `aside`, `held_out` (whose `kind` is a language), `rules`
    for those that the rules were tuned on, `doubtful` for those that an earlier tagger was unsure
    of, whose `settled` is not labelled, or
    `own` for prompts of the project's own wording."""
    kind: str
    """The prompt's style, such as `short` or `weighted`."""
    who: str
    """`none`, `named`, `reference` or `person`."""
    settled: frozenset[str]
    """The names of the axes that the prompt states."""
    nouns: tuple[str, ...]
    others: tuple[str, ...] | None
    """None where other people and names were not labelled."""

    @property
    def open_axes(self) -> set[str]:
        """The axes that the guard should steer."""
        if self.who != "person":
            return set()
        axes = set(_AXIS_OF_LETTER.values()) - self.settled
        is_girl_or_boy = re.search("girl|boy", " ".join(self.nouns), re.IGNORECASE)
        if is_girl_or_boy and _COUNTED_GIRL_OR_BOY.search(self.text):
            # The guard lets '1girl' settle age, so that it never makes a child of it.
            axes.discard("age")
        return axes


def own_prompts() -> list[LabelledPrompt]:
    """Returns the prompts that were written for the project."""
    return [_read_labels(text, "own", "own", labels) for *labels, text in _rows("own.tsv")]


def texts_in(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


def real_prompts(path: Path) -> list[LabelledPrompt]:
    """Returns those prompts of a JSON Lines file that have labels."""
    text_of = {hashlib.sha256(text.encode()).hexdigest()[:12]: text for text in texts_in(path)}
    return [
        _read_labels(text_of[key], part, kind, labels)
        for key, _owner, part, kind, *labels in _rows("real.tsv")
        if key in text_of
    ]


def self_labelled_prompts(path: Path) -> list[LabelledPrompt]:
    """Returns the prompts of a JSON Lines file whose rows have "text", "who", "settled" and "noun"."""
    with path.open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file if line.strip()]
    prompts = []
    for number, row in enumerate(rows, 1):
        if missing := {"text", "who", "settled", "noun"} - row.keys():
            raise SystemExit(f"Row {number} of {path} lacks {', '.join(sorted(missing))}.")
        labels = [row["who"], row["settled"], row["noun"], _NOT_LABELLED]
        prompts.append(_read_labels(row["text"], part="aside", kind=row["who"], labels=labels))
    return prompts


def _rows(name: str) -> list[list[str]]:
    lines = (FOLDER / name).read_text(encoding="utf-8").split("\n")
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def _read_labels(text: str, part: str, kind: str, labels: list[str]) -> LabelledPrompt:
    who, letters, nouns, others = labels
    return LabelledPrompt(
        text,
        part,
        kind,
        who,
        settled=frozenset(axis for letter, axis in _AXIS_OF_LETTER.items() if letter in letters),
        nouns=_split(nouns),
        others=None if others == _NOT_LABELLED else _split(others),
    )


def _split(cell: str) -> tuple[str, ...]:
    return () if cell == _EMPTY else tuple(cell.split("|"))
