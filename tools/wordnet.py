"""Reads the WordNet 3.0 database files, as far as the guard's lexicon needs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PART_OF_SENSE_KEY = dict(zip("12345", "nvara", strict=True))


@dataclass(frozen=True, eq=False)
class Synset:
    topic: int
    """WordNet's lexicographer file, such as 18 for people."""
    words: tuple[str, ...]
    pointers: tuple[tuple[str, str], ...]
    gloss: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, Synset] = {}
        self.senses: dict[str, dict[str, list[Synset]]] = defaultdict(dict)
        self.counts: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
        self.irregular: dict[str, dict[str, str]] = {}
        for part, name in PARTS.items():
            for line in _lines(folder / f"data.{name}"):
                self._add_synset(part, line)
            for word, _, count, *rest in map(str.split, _lines(folder / f"index.{name}")):
                offsets = rest[-int(count) :]
                self.senses[word.replace("_", " ")][part] = [
                    self.synsets[part + o] for o in offsets
                ]
            self.irregular[part] = dict(line.split()[:2] for line in _lines(folder / f"{name}.exc"))
        for key, sense, count in map(str.split, _lines(folder / "cntlist.rev")):
            word, _, kind = key.partition("%")
            self.counts[word.replace("_", " "), _PART_OF_SENSE_KEY[kind[0]]][int(sense)] = int(
                count
            )

    def _add_synset(self, part: str, line: str) -> None:
        head, _, gloss = line.partition(" | ")
        offset, topic, _, count, *rest = head.split()
        words, rest = rest[: 2 * int(count, 16) : 2], rest[2 * int(count, 16) :]
        fields = rest[1 : 1 + 4 * int(rest[0])]
        pointers = tuple(
            (fields[i], fields[i + 2].replace("s", "a") + fields[i + 1])
            for i in range(0, len(fields), 4)
        )
        names = tuple(word.partition("(")[0].replace("_", " ") for word in words)
        self.synsets[part + offset] = Synset(int(topic), names, pointers, gloss)

    def noun(self, word: str, sense: int = 1) -> Synset:
        return self.senses[word]["n"][sense - 1]

    def linked(self, synset: Synset, *kinds: str) -> list[Synset]:
        return [self.synsets[key] for kind, key in synset.pointers if kind in kinds]

    def closure(self, roots: list[Synset], *kinds: str) -> set[Synset]:
        found, queue = set(roots), list(roots)
        while queue:
            new = set(self.linked(queue.pop(), *kinds)) - found
            found |= new
            queue += new
        return found


def _lines(path: Path) -> Iterator[str]:
    return (line for line in path.read_text("latin-1").splitlines() if not line.startswith(" "))
