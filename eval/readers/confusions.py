"""How Perceived read labelled pictures that it was not fitted on, in the words of any mix.

`tools/confusions.py` writes the measurements. Each row has a picture's labels and the reader's
chances for its own classes, so the mistakes can be counted again for whatever classes a mix merges.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path

MEASUREMENTS_FILE = Path(__file__).with_name("perceived_measured.csv")
BROAD_LABELS = {"asian": ("east asian", "southeast asian")}
"""The labels that stand for several of the reader's classes."""

Measurement = Mapping[str, str]


def confusion_of(axis: str, names: Mapping[str, str]) -> dict[str, dict[str, int]]:
    """Counts the measured pictures by label and by answer, where `names` renames each class."""
    return count_confusion(read_measurements(), axis, names)


def count_confusion(
    measurements: list[Measurement], axis: str, names: Mapping[str, str]
) -> dict[str, dict[str, int]]:
    """A picture is left out if it was not read, or if its label is not one of the renamed classes."""
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for row in measurements:
        labelled_as = {names.get(each) for each in BROAD_LABELS.get(row[axis], [row[axis]])}
        chances: dict[str, float] = defaultdict(float)
        for own_name, name in names.items():
            chances[name] += float(row[own_name] or 0)
        if len(labelled_as) == 1 and (label := labelled_as.pop()) and any(chances.values()):
            confusion[label][max(chances, key=chances.__getitem__)] += 1
    return {label: dict(answers) for label, answers in confusion.items()}


@cache
def read_measurements() -> list[Measurement]:
    lines = MEASUREMENTS_FILE.read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))
