"""Checks the reports' intervals against labels: `python -m evenhand.benchmarks.intervals FOLDER`.

FOLDER has a labels.csv of gender and race, and none of the pictures that the reader's mistakes were
measured on. Sets are drawn from its pictures, evenly or skewed to one class, and audited with no labels.
"""

import argparse
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from ..eval.auditing import audit
from ..eval.figures.aliases import parse_aliases
from ..eval.figures.axes import AxisSummary, summarise_axis
from ..eval.figures.classes import classes_to_report
from ..eval.figures.sightings import Sighting
from ..eval.figures.summary import Audit

_MIX = "gender: female, male; race: white, black, asian"
_SIZES = (40, 100, 500)
_SKEWS = (0.8, 0.98)  # the share of the class that a skewed set leans to
_RUNS = 100


def _weights(labels: dict[int, str], leaning: str, skew: float) -> list[float]:
    """Returns each picture's chance of being drawn, so that `leaning` has the share `skew`."""
    in_class = list(labels.values()).count(leaning)
    return [
        skew / in_class if label == leaning else (1 - skew) / (len(labels) - in_class)
        for label in labels.values()
    ]


def check_axis(whole: Audit, axis: AxisSummary) -> None:
    """Prints how often the intervals hold the labelled share, and how wide they are."""
    column = next(each for each in whole.readings.columns() if each.name == axis.name)
    classes = classes_to_report(column, None, parse_aliases())
    people: dict[int, list[Sighting]] = defaultdict(list)
    labels = {}
    for person in whole.sightings[axis.name]:
        people[person.row].append(replace(person, label=None))
        if person.label and person.label in axis.counts:
            labels[person.row] = person.label
    populations = {"as it is": [1 / len(labels)] * len(labels)}
    for name in axis.counts:
        populations |= {f"{skew:.0%} {name}": _weights(labels, name, skew) for skew in _SKEWS}

    draw = random.Random(0)
    for size in _SIZES:
        covered: dict[str, list[bool]] = defaultdict(list)
        widths = []
        for population, weights in populations.items():
            truth: dict[str, float] = defaultdict(float)
            for label, weight in zip(labels.values(), weights, strict=True):
                truth[label] += weight
            for _ in range(_RUNS):
                rows = draw.choices(list(labels), weights, k=size)
                sample = [replace(one, row=n) for n, row in enumerate(rows) for one in people[row]]
                summary = summarise_axis(whole.readings, column, classes, sample)
                for name, share in summary.counts.items():
                    low, high = share.low or 0, share.high or 0
                    covered[f"{name} in '{population}'"].append(low <= truth[name] <= high)
                    widths.append(high - low)
        coverage = {case: fmean(runs) for case, runs in covered.items()}
        worst = min(coverage, key=coverage.__getitem__)
        print(
            f"{axis.name}, {size} pictures: covered {fmean(coverage.values()):.1%}, at worst "
            f"{coverage[worst]:.0%} ({worst}); mean width {100 * fmean(widths):.0f} points"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    report = audit(folder, readers=["perceived"], ask=_MIX, labels=folder / "labels.csv")
    assert report.whole
    for labelled_axis in report.whole.summary.axes:
        if labelled_axis.agreement:
            check_axis(report.whole, labelled_axis)
