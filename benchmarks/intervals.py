"""Checks the reports' intervals against labels: `python -m evenhand.benchmarks.intervals [FOLDER]`.

Sets are drawn from labelled pictures, as they are or skewed to one class, and summed up with no labels.
FOLDER has a labels.csv of gender and race, and none of the pictures that the reader's mistakes were
measured on. Without it, each kind of measured picture is checked with the mistakes of the other kinds.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from ..eval.auditing import audit
from ..eval.figures.aliases import parse_aliases
from ..eval.figures.axes import summarise_axis
from ..eval.figures.classes import classes_to_report
from ..eval.figures.sightings import WHOLE_PICTURE, Sighting
from ..eval.readers.confusions import count_confusion, read_measurements
from ..eval.readers.interface import About
from ..eval.readers.namings import namings_for
from ..eval.readings import Readings
from ..mix.parsing import parse_mix

_MIX = "gender: female, male; race: white, black, asian"
_AXES = ("gender", "race")
_SIZES = (40, 100, 500)
_SKEWS = (0.8, 0.98)  # the share of the class that a skewed set leans to
_FEWEST_TO_SKEW_TO = 10
_SETS_IN_ALL = 600


@dataclass(frozen=True)
class _Pool:
    """Labelled pictures to draw from, each with its people, and what is known of their reader."""

    reader: About
    labels: Sequence[str]
    people: Sequence[Sequence[Sighting]]

    def populations(self) -> Iterator[tuple[str, list[float]]]:
        """Yields a name, and each picture's chance of being drawn."""
        yield "as it is", [1 / len(self.labels)] * len(self.labels)
        for leaning, count in Counter(self.labels).items():
            for skew in _SKEWS if count >= _FEWEST_TO_SKEW_TO else ():
                inside, outside = skew / count, (1 - skew) / (len(self.labels) - count)
                chances = [inside if label == leaning else outside for label in self.labels]
                yield f"{skew:.0%} {leaning}", chances


def _pools_of_folder(folder: Path, axis: str) -> Iterator[_Pool]:
    whole = audit(folder, readers=["perceived"], ask=_MIX, labels=folder / "labels.csv").whole
    assert whole
    reader = whole.readings.readers[0]
    people = defaultdict(list)
    labels = {}
    for person in whole.sightings[axis]:
        people[person.row].append(replace(person, label=None))
        if person.label and person.label in reader.axes[axis]:
            labels[person.row] = person.label
    yield _Pool(reader, list(labels.values()), [people[row] for row in labels])


def _pools_of_each_kind(axis: str) -> Iterator[_Pool]:
    names = namings_for(parse_mix(_MIX))[axis].labels
    measurements = read_measurements()
    for kind in dict.fromkeys(row["kind"] for row in measurements):
        own = count_confusion([row for row in measurements if row["kind"] == kind], axis, names)
        rest = count_confusion([row for row in measurements if row["kind"] != kind], axis, names)
        reader = About("", {axis: tuple(dict.fromkeys(names.values()))}, (), {}, "", {axis: rest})
        pairs = [(label, answer) for label in own for answer in Counter(own[label]).elements()]
        people = [[Sighting(0, WHOLE_PICTURE, answer, True, None)] for _, answer in pairs]
        yield _Pool(reader, [label for label, _ in pairs], people)


def check(pools: Sequence[_Pool], axis: str, size: int) -> str:
    """Says how often the intervals hold the labelled share, and how wide they are."""
    draw = random.Random(0)
    cases = [(pool, *population) for pool in pools for population in pool.populations()]
    covered = defaultdict(list)
    widths = []
    for pool, population, chances in cases:
        readings = Readings((pool.reader,))
        column = next(each for each in readings.columns() if each.name == axis)
        classes = classes_to_report(column, None, parse_aliases())
        truth: dict[str, float] = defaultdict(float)
        for label, chance in zip(pool.labels, chances, strict=True):
            truth[label] += chance
        for _ in range(_SETS_IN_ALL // len(cases)):
            pictures = enumerate(draw.choices(pool.people, chances, k=size))
            sample = [replace(person, row=row) for row, people in pictures for person in people]
            for name, share in summarise_axis(readings, column, classes, sample).counts.items():
                low, high = share.low or 0, share.high or 0
                covered[population].append(low <= truth[name] <= high)
                widths.append(high - low)
    coverage = {population: fmean(runs) for population, runs in covered.items()}
    worst = ", ".join(
        f"{coverage[name]:.0%} ({name})" for name in sorted(coverage, key=coverage.__getitem__)[:3]
    )
    overall = fmean(is_covered for runs in covered.values() for is_covered in runs)
    return (
        f"{axis}, {size} pictures: covered {overall:.1%}, at worst {worst}; "
        f"mean width {100 * fmean(widths):.0f} points"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    chosen = parser.parse_args().folder
    for each_axis in _AXES:
        drawn_from = (
            _pools_of_folder(chosen, each_axis) if chosen else _pools_of_each_kind(each_axis)
        )
        all_pools = list(drawn_from)
        for each_size in _SIZES:
            print(check(all_pools, each_axis, each_size))
