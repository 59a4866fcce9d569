"""Reports Perceived's classes in a mix's words, such as "sex: woman, man" or "age: 18-30, 31-60"."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from ...mix.ages import read_age_band
from ...mix.axes import Axis, Mix
from ...mix.meanings import age_range
from ..figures.aliases import match_column, parse_aliases
from ..readings import Column
from .fairface import AGES, RACES

HEAD_CLASSES = {"gender": ("female", "male"), "race": RACES, "age": AGES}
# As in the 2020 United States census, where Latino is no race but an origin across them.
_BROAD_RACES = {
    "white": "white",
    "middle eastern": "white",
    "black": "black",
    "east asian": "asian",
    "southeast asian": "asian",
    "indian": "asian",
}
_LAST_COUNTED_YEAR = 89  # the band '70+' is counted as if it ended here


@dataclass(frozen=True)
class Naming:
    """The words in which one of the head's axes is reported."""

    axis: str
    labels: dict[str, str]
    """What each of the head's classes is reported as. One that is missing counts for nothing."""

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.labels.values()))


def namings_for(mix: Mix) -> dict[str, Naming]:
    """Returns how to report each of the head's axes. An axis that the mix lacks keeps its words.

    A race that the mix does not name counts for its broad group, if it has one.
    """
    namings = {axis: _naming_by_aliases(axis, mix) for axis in HEAD_CLASSES}
    for axis in mix.overall().axes:
        is_named_whole = set(axis.written) <= set(namings["age"].classes)
        if not is_named_whole and all(age_range(axis, name) for name in axis.written):
            by_years = _naming_by_years(axis)
            if set(axis.written) <= set(by_years.classes):
                namings["age"] = by_years
            break
    return namings


def is_enough(known_attributes: int, axis: Axis) -> bool:
    """Perceived reads an axis if it knows two of its attributes, or its only one."""
    return known_attributes >= min(2, len(axis.written))


def _naming_by_aliases(axis: str, mix: Mix) -> Naming:
    classes = HEAD_CLASSES[axis]
    unchanged = {name: name for name in classes}
    column = Column(name=axis, axis=axis, reader="", classes=classes, beliefs=[])
    match = match_column(column, mix, parse_aliases())
    if not match or not is_enough(len(match.classes), match.axis):
        return Naming(axis, unchanged)
    asked = {name: attribute for attribute, names in match.classes.items() for name in names}
    labels = dict(asked)
    for name, group in (_BROAD_RACES if axis == "race" else unchanged).items():
        labels.setdefault(name, asked.get(group, group))
    return Naming(match.axis.name, labels)


def _naming_by_years(axis: Axis) -> Naming:
    """Gives each of the head's bands to the attribute that has most of its years.

    A band that is split evenly counts for nothing, so that the bands on either side decide.
    """
    ranges = {name: ages for name in axis.written if (ages := age_range(axis, name))}
    narrowest_first = sorted(ranges, key=lambda name: ranges[name][1] - ranges[name][0])

    def attribute_of(year: int) -> str:
        fitting = (name for name in narrowest_first if ranges[name][0] <= year <= ranges[name][1])
        return next(fitting, "")

    label_of_year = []
    for attribute, run in groupby(range(_LAST_COUNTED_YEAR + 1), attribute_of):
        years = list(run)
        end = "+" if years[-1] == _LAST_COUNTED_YEAR else f"-{years[-1]}"
        label_of_year += [attribute or f"{years[0]}{end}"] * len(years)
    labels = {}
    for name in AGES:
        band = read_age_band(name)
        assert band
        of_years = label_of_year[band.youngest : band.oldest + 1]
        ((label, count),) = Counter(of_years).most_common(1)
        if count > len(of_years) / 2:
            labels[name] = label
    return Naming(axis.name, labels)
