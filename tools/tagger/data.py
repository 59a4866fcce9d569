"""Labelled prompts. The labels are a model's, by the rules in LABELS.md.

Other people's prompts are not kept here. `real.tsv` knows each by a hash of its text, so its labels
attach to any JSON Lines file that has the prompts under "text".
"""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
_COUNTED_CHILD = re.compile(r"\d ?(?:girl|boy)s?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Labelled:
    part: str
    """`training`, `development`, `aside`, or `own` for prompts of the project's own wording."""
    kind: str
    text: str
    who: str
    settled: str
    nouns: tuple[str, ...]
    others: tuple[str, ...] | None
    """None where other people and names were not labelled."""

    @property
    def free(self) -> set[str]:
        """The guard lets the tag '1girl' settle age, so that it never makes a child of it."""
        counted = _COUNTED_CHILD.search(self.text) and re.search(
            "girl|boy", " ".join(self.nouns), re.I
        )
        settled = self.settled + "a" * bool(counted)
        return set("gra") - set(settled) if self.who == "person" else set()


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _labelled(part: str, kind: str, text: str, who: str, settled: str, *words: str) -> Labelled:
    nouns, others = (tuple(each.split("|")) if each != "-" else () for each in words)
    return Labelled(
        part, kind, text, who, settled.strip("-"), nouns, None if others == ("?",) else others
    )


def _rows(name: str) -> list[list[str]]:
    lines = (FOLDER / name).read_text(encoding="utf-8").split("\n")
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def own_prompts() -> list[Labelled]:
    return [_labelled("own", "own", text, *labels) for *labels, text in _rows("own.tsv")]


def real_prompts(path: Path) -> list[Labelled]:
    with path.open(encoding="utf-8") as file:
        texts = {key_of(text): text for text in (json.loads(line)["text"] for line in file)}
    return [
        _labelled(part, kind, texts[key], *labels)
        for key, _, part, kind, *labels in _rows("real.tsv")
        if key in texts
    ]
