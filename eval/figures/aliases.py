"""Matches a reader's axes and classes to a mix's axes and attributes, whose words may differ."""

import re
from dataclasses import dataclass

from ...common.errors import EvenhandError
from ...common.typed_text import tidy, without_comment
from ...mix.ages import read_age_band
from ...mix.axes import Axis, Mix
from ...mix.known_words import topic_named
from ...mix.meanings import Topic, age_range, in_english
from ..readings import Column

Aliases = dict[str, set[str]]
"""For an attribute or axis of a mix, the readers' classes or axes that count as it."""

_COLOURS = {"white", "black", "light", "medium", "dark", "brown", "rosy", "golden"}
_COLOURS |= {"pale", "fair", "olive", "tan", "light brown", "dark brown", "very dark"}
_TOPICS_OF_READERS = (Topic.GENDER, Topic.RACE, Topic.AGE, Topic.SKIN)
_BUILT_IN = """
woman = female
man = male
female = woman
male = man
asian = east asian, southeast asian
south asian = indian
caucasian = white
hispanic = latino
latina = latino
arab = middle eastern
child = 0-2, 3-9
teenage = 10-19
teen = 10-19
young = 10-19, 20-29
young adult = 20-29
middle-aged = 40-49, 50-59
elderly = 60-69, 70+
old = 60-69, 70+
light-skinned = light
dark-skinned = dark
pale = light
fair = light
olive = medium
tan = medium
light brown = medium
dark brown = dark
very dark = dark
sex = gender
ethnicity = race
skin = skin_tone
skin tone = skin_tone
"""


def parse_aliases(text: str = "") -> Aliases:
    """Parses lines such as `senior = 60-69, 70+`, and returns them with the built-in aliases."""
    return _parse(_BUILT_IN) | _parse(text)


def _parse(text: str) -> Aliases:
    aliases: Aliases = {}
    for number, line in enumerate(text.splitlines(), 1):
        statement = tidy(without_comment(line))
        if not statement:
            continue
        name, *right_sides = (side.strip() for side in re.split("[=:]", statement))
        classes = {word.strip() for word in re.split("[,;]", "".join(right_sides))} - {""}
        if not name or len(right_sides) != 1 or not classes:
            raise EvenhandError(
                f'Line {number} of the aliases ("{line.strip()}"): write one alias a line, '
                "as in 'senior = 60-69, 70+'."
            )
        aliases.setdefault(name, set()).update(classes)
    return aliases


@dataclass(frozen=True)
class Match:
    """An axis of a mix, and a column of readings that measures it."""

    axis: Axis
    column: Column
    classes: dict[str, set[str]]
    """For each attribute that the column covers, the column's classes that count as it."""
    by_name: bool
    """Whether the two axes have the same name or are aliases. If not, only their words agree."""


def match_column(column: Column, mix: Mix, aliases: Aliases) -> Match | None:
    """Finds the axis that a column measures: the one of its name, or else one that it covers whole.

    Without the name, one shared word is not enough, nor are colours alone: black hair is not a race.
    """
    by_words = None
    for axis in mix.overall().axes:
        classes = _classes_by_attribute(axis, column, aliases)
        if classes and is_same_axis(axis.name, column, aliases):
            return Match(axis, column, classes, by_name=True)
        covers_all = len(classes) > 1 and set(classes) == set(axis.written)
        only_colours = all({name, in_english(axis, name)} & _COLOURS for name in classes)
        if by_words is None and covers_all and not only_colours:
            by_words = Match(axis, column, classes, by_name=False)
    return by_words


def is_same_axis(name: str, column: Column, aliases: Aliases) -> bool:
    """Says whether a column's axis has this name, or is an alias or a translation of it."""
    topic = topic_named(name)
    names = [name, topic.value] if topic and topic in _TOPICS_OF_READERS else [name]
    return any(column.axis == each or column.axis in aliases.get(each, ()) for each in names)


def _classes_by_attribute(axis: Axis, column: Column, aliases: Aliases) -> dict[str, set[str]]:
    """Returns the classes of each attribute that has any. A class counts for its narrowest one."""
    by_attribute = {name: _classes_of(axis, name, column, aliases) for name in axis.written}
    taken: set[str] = set()
    for classes in sorted(by_attribute.values(), key=len):
        classes.difference_update(taken)
        taken |= classes
    return {attribute: classes for attribute, classes in by_attribute.items() if classes}


def _classes_of(axis: Axis, attribute: str, column: Column, aliases: Aliases) -> set[str]:
    """Returns the classes that count as an attribute, by its typed name or else by its English one."""
    for name in (attribute, in_english(axis, attribute)):
        if name in column.classes:
            return {name}
        if classes := aliases.get(name, set()) & set(column.classes):
            return classes
    return _bands_that_fill(age_range(axis, attribute), column)


def _bands_that_fill(ages: tuple[int, int] | None, column: Column) -> set[str]:
    """Returns the column's bands of age that make up exactly these ages, such as 20-39, or none."""
    if ages is None:
        return set()
    youngest, oldest = ages
    bands = {name: band for name in column.classes if (band := read_age_band(name))}
    inside = {
        name: band
        for name, band in bands.items()
        if youngest <= band.youngest and band.oldest <= oldest
    }
    years = sum(band.oldest - band.youngest + 1 for band in inside.values())
    return set(inside) if years == oldest - youngest + 1 else set()
