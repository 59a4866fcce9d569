"""Says which of a picture's people count, and which attributes of a mix each is read as."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..common.errors import EvenhandError
from ..eval.figures.aliases import Aliases, Match
from ..eval.figures.verdicts import matches_by_attribute
from ..eval.people.boxes import area
from ..eval.readings import Readings, Row
from ..mix.axes import Mix
from ..mix.text.attribute_lists import NONE

_LEAST_HEAD_AREA = 1 / 4  # of a main person's head. Whoever has a smaller one is a passer-by.


def is_read(row: Row) -> bool:
    return any(reading.beliefs for reading in row.readings)


def foreground(row: Row, main_people: int = 1) -> list[Row]:
    """Returns a row for each person who was read and is no passer-by, from left to right.

    The `main_people` with the largest heads always count. If the readers tell nobody apart, the
    picture's own row stands for one person.
    """
    people = [(area(person.head), own) for person, own in row.split_by_person() if is_read(own)]
    if not people:
        return [row] if is_read(row) else []
    smallest_main = sorted((size for size, _ in people), reverse=True)[:main_people][-1]
    return [own for size, own in people if size >= _LEAST_HEAD_AREA * smallest_main]


@dataclass(frozen=True)
class Look:
    """What one person is likeliest to be, in the words of a mix."""

    attributes: tuple[str, ...]
    """One for each axis on which they are in the mix. It may be `NONE`."""
    outside: tuple[str, ...]
    """For each other axis, what they were read as, or that they could not be read."""
    certainty: float
    """The reader's probability for the most doubtful of `attributes`."""


def looks_in(readings: Readings, mix: Mix, aliases: Aliases) -> list[list[Look]]:
    """Returns the look of everybody in each picture's foreground.

    Nobody asked these people for a role, so nothing but the reader speaks for any attribute. It
    therefore refuses a mix with an attribute that the readers cannot read.
    """
    people = [foreground(row) for row in readings.rows]
    everybody = Readings(readings.readers, tuple(row for rows in people for row in rows))
    matches = matches_by_attribute(everybody, mix, aliases)
    wanted = (name for axis in mix.axes for name in axis.wanted if name != NONE)
    if unreadable := [name for name in dict.fromkeys(wanted) if name not in matches]:
        offered = ", ".join(axis for reader in readings.readers for axis in reader.axes)
        raise EvenhandError(
            f"The reader cannot read {', '.join(unreadable)}, so it cannot choose pictures by that. "
            f"It reads {offered or 'no axis'}. Choose another reader, or add aliases."
        )
    axes = mix.dealing_order()
    looks = (_look(person, mix, axes, matches) for person in range(len(everybody)))
    return [[next(looks) for _ in rows] for rows in people]


def _look(person: int, mix: Mix, axes: Sequence[str], matches: dict[str, Match]) -> Look:
    attributes: list[str] = []
    outside = []
    certainty = 1.0
    for axis in axes:
        line = mix.line_for(axis, attributes)
        readable = [name for name in line.written if name in matches] if line else []
        if not line or not readable:
            continue
        match = matches[readable[0]]
        belief = match.column.beliefs[person]
        if not belief:
            outside.append(f"{axis} unknown")
            continue
        chances = {
            name: sum(belief.probabilities.get(each, 0) for each in match.classes.get(name, ()))
            for name in readable
        }
        chances[NONE] = 1 - sum(chances.values())
        read_as = (name for name in readable if belief.label in match.classes.get(name, ()))
        attribute = next(read_as, NONE)
        if attribute in line.attributes:
            attributes.append(attribute)
            certainty = min(certainty, chances[attribute])
        else:
            outside.append(belief.label)
    return Look(tuple(attributes), tuple(outside), certainty)
