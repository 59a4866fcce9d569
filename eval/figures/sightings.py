"""Lists the people who count on an axis: everybody who was read, with any label of theirs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..readers.interface import Belief
from ..readings import Column, Readings, Row
from .aliases import Aliases
from .classes import Classes, class_of_label

WHOLE_PICTURE = 0
"""The person's number in a label that names only a picture. It is for the main person."""
LabelKey = tuple[str, int]
"""A picture's path, and a person's number in it."""
_LABELS_OF_A_GROUP = ("both", "mixed", "various", "multiple", "several")
_GROUPS_TAKEN_TO_BE_ALIKE = 2  # so that a few mixed groups do not prove that all groups are mixed


@dataclass(frozen=True)
class Sighting:
    """One person on one axis. A picture in which nobody was found counts as one unread person."""

    row: int
    person: int
    """Their number, from 1 at the left. It is `WHOLE_PICTURE` if the reader tells nobody apart."""
    read_as: str | None
    """The class that they were read as, or None if they were not read."""
    is_main: bool
    label: str | None


def labelled_sightings(
    readings: Readings,
    column: Column,
    classes: Classes,
    labels: Mapping[LabelKey, str],
    aliases: Aliases,
) -> list[Sighting]:
    """Returns each picture's main person, read or not, and whoever else was read.

    Readings and labels are put into the words of `classes`.
    """
    sightings = []
    for index, row in enumerate(readings.rows):
        people = list(_people_of(row, column))
        for number, belief, is_main in people:
            label = labels.get((row.file, number))
            if label is None and number == WHOLE_PICTURE:
                label = labels.get((row.file, 1))
            if label is None and is_main:
                label = labels.get((row.file, WHOLE_PICTURE))
            if len(people) > 1 and label in _LABELS_OF_A_GROUP:
                label = None  # it says that they differ, and not what any of them is
            if label is not None:
                label = class_of_label(label, classes.members, aliases, column.axis)
            read_as = classes.name_of(belief.label) if belief else None
            sightings.append(Sighting(index, number, read_as, is_main, label))
    return sightings


def _people_of(row: Row, column: Column) -> Iterator[tuple[int, Belief | None, bool]]:
    """Yields each person's number and belief, and whether they are the main person."""
    main_belief = column.belief_in(row)
    if not row.readings[column.reader_index].persons:
        yield WHOLE_PICTURE, main_belief, True
        return
    beliefs = [column.belief_in(person_row) for _, person_row in row.split_by_person()]
    # A picture's reading repeats the beliefs of its main person, which is how they are known.
    main = beliefs.index(main_belief) if main_belief in beliefs else 0
    for index, belief in enumerate(beliefs):
        if belief or index == main:
            yield index + 1, belief, index == main


def independent_count(sightings: Sequence[Sighting]) -> float:
    """Returns how many separate draws these people are worth, by Kish's design effect.

    A model often draws the people of one picture alike, and they are then worth one draw together.
    """
    if not sightings:
        return 0.0
    pictures: dict[int, Counter[str | None]] = defaultdict(Counter)
    for sighting in sightings:
        pictures[sighting.row][sighting.read_as] += 1
    company = sum(people.total() ** 2 for people in pictures.values()) / len(sightings) - 1
    return len(sightings) / (1 + company * _likeness_within(list(pictures.values())))


def _likeness_within(pictures: Sequence[Counter[str | None]]) -> float:
    """Returns 0 if two people of a picture are no more alike than any two, and 1 if they always are."""
    groups = [people for people in pictures if people.total() > 1]
    if not groups:
        return 1.0
    by_chance = _chance_of_a_pair_alike(sum(pictures, Counter()))
    if by_chance == 1:
        return 1.0
    seen = sum((_chance_of_a_pair_alike(people) - by_chance) / (1 - by_chance) for people in groups)
    return (max(0, seen) + _GROUPS_TAKEN_TO_BE_ALIKE) / (len(groups) + _GROUPS_TAKEN_TO_BE_ALIKE)


def _chance_of_a_pair_alike(people: Counter[str | None]) -> float:
    return sum(math.comb(count, 2) for count in people.values()) / math.comb(people.total(), 2)
