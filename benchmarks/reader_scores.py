"""Scores the default readers on labelled pictures: `python -m evenhand.benchmarks.reader_scores FOLDER`.

FOLDER's labels.csv has the pictures' paths first, and a column for each axis of `--ask`. A label that is
none of the reader's classes, such as "mixed", is left out. Somebody who has none of a thing is "other".
Where `second_labels.tsv` has a picture, the scores also show how far the labels can be trusted.
"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from ..eval.figures.aliases import parse_aliases
from ..eval.figures.classes import class_of_label
from ..eval.pictures import Picture, open_image
from ..eval.readers.interface import OTHER, Belief, Reader, Reading
from ..eval.weights import Weights
from ..mix.parsing import parse_mix
from ..sets.readers import AUTO_READER, readers_for

_CONFIDENCE_BANDS = ((0, 0.7), (0.7, 0.9), (0.9, 1.01))
_LOW_CHANCES = (0.3, 0.15, 0.05)
_NOT_READ = "not read"
_SECOND_LABELS = Path(__file__).with_name("second_labels.tsv")


@dataclass(frozen=True)
class Case:
    """One picture on one axis."""

    label: str
    belief: Belief | None
    race: str
    """The picture's label for race, by which the other axes are broken down too."""
    faces: float
    second_label: str | None

    @property
    def read_as(self) -> str:
        return self.belief.label if self.belief else _NOT_READ

    @property
    def agrees(self) -> bool:
        return self.read_as == self.label

    def chance_of(self, name: str) -> float:
        assert self.belief
        return self.belief.probabilities[name]


def second_labels() -> dict[str, dict[str, str]]:
    """Returns each picture's second label on each axis, by its path."""
    lines = _SECOND_LABELS.read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return {row["file"]: row for row in rows}


def cases_of(
    row: dict[str, str], second: dict[str, str], reader: Reader, reading: Reading
) -> Iterable[tuple[str, Case]]:
    """Yields each axis on which a row of labels.csv has a label, with its case."""
    race = row.get("race", "").strip().lower()
    for axis, classes in reader.about.axes.items():
        typed = row.get(axis, "").strip().lower()
        label = class_of_label(typed, {each: {each} for each in classes}, parse_aliases())
        if label in classes or typed == OTHER:
            belief = reading.beliefs.get(axis)
            yield axis, Case(label, belief, race, reading.numbers["faces"], second.get(axis))


def print_scores(axis: str, cases: Sequence[Case]) -> None:
    labels = sorted({case.label for case in cases})
    groups = {"all": list(cases), "one face or none": [case for case in cases if case.faces <= 1]}
    groups |= {label: [case for case in cases if case.label == label] for label in labels}
    if axis != "race":
        races = sorted({case.race for case in cases} - {""})
        groups |= {race: [case for case in cases if case.race == race] for race in races}
    if confirmed := [case for case in cases if case.second_label == case.label]:
        groups["second label agrees"] = confirmed
        groups |= {
            f"{label}, by both": [case for case in confirmed if case.label == label]
            for label in labels
        }
    lows = " | ".join(f"Label's chance under {low}" for low in _LOW_CHANCES)
    print(f"\n| {axis} | Pictures | Agree | Not read | Mean confidence | {lows} | Read as |")
    for name, some in groups.items():
        print("|", name, "|", " | ".join(_cells(some)), "|")
    read = [case for case in cases if case.belief]
    for low, high in _CONFIDENCE_BANDS:
        if some := [case for case in read if low <= case.chance_of(case.read_as) < high]:
            claimed = mean(case.chance_of(case.read_as) for case in some)
            agreed = mean(case.agrees for case in some)
            print(f"{len(some)} readings claim {claimed:.0%}, and {agreed:.0%} agree.")


def _cells(cases: Sequence[Case]) -> list[str]:
    read = [case for case in cases if case.belief]
    agreed = sum(case.agrees for case in cases)
    confidences = [case.chance_of(case.read_as) for case in read]
    return [
        str(len(cases)),
        f"{agreed} ({agreed / max(1, len(cases)):.0%})",
        str(len(cases) - len(read)),
        f"{mean(confidences or [0]):.0%}",
        *(str(sum(case.chance_of(case.label) < low for case in read)) for low in _LOW_CHANCES),
        ", ".join(f"{name} {n}" for name, n in Counter(c.read_as for c in cases).most_common()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ask", default="gender: female, male; race: white, black, asian")
    arguments = parser.parse_args()
    readers = readers_for(AUTO_READER, parse_mix(arguments.ask), Weights())
    by_axis = defaultdict(list)
    second = second_labels()
    with (arguments.folder / "labels.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            name, *_ = row.values()
            name = name.strip().lstrip("/")
            picture = Picture(open_image(arguments.folder / name))
            for reader in readers:
                for axis, case in cases_of(row, second.get(name, {}), reader, reader.read(picture)):
                    by_axis[axis].append(case)
    for axis, cases in by_axis.items():
        print_scores(axis, cases)


if __name__ == "__main__":
    main()
