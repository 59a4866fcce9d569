"""Finds the names of well-known people and characters. They are listed in `figures.txt`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

PATH = Path(__file__).with_name("figures.txt")


@cache
def known_names() -> list[str]:
    lines = PATH.read_text(encoding="utf-8").splitlines()
    listed = "".join(line for line in lines if not line.startswith("#"))
    return [name.strip() for name in listed.split(",") if name.strip()]


def places_of_names(words: Sequence[str]) -> list[int]:
    """Returns the indices of the words that are part of a known name. A word may be a compound."""
    parts = [
        (part, index) for index, word in enumerate(words) for part in word.replace("-", " ").split()
    ]
    places: set[int] = set()
    for start, (first_part, first_word) in enumerate(parts):
        for name in _names_by_first_part().get(first_part, ()):
            found = parts[start : start + len(name)]
            if [part for part, _ in found] == name:
                places.update(range(first_word, found[-1][1] + 1))
    return sorted(places)


@cache
def _names_by_first_part() -> dict[str, list[list[str]]]:
    names = defaultdict(list)
    for name in map(str.split, known_names()):
        names[name[0]].append(name)
    return dict(names)
