"""Lists the people who count on an axis: everybody who was read, with any label of theirs."""

from collections import Counter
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
    """Returns how many separate draws these people are worth, by Kish's formula.

    A model often draws the people of one picture alike, so they are worth one draw together.
    """
    sizes = Counter(sighting.row for sighting in sightings).values()
    return sum(sizes) ** 2 / sum(size**2 for size in sizes) if sizes else 0.0
