"""Cards: the pictures of a contact sheet, with each person marked, and what was read in them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Literal

from ...mix.cast import Role
from ..figures.sightings import WHOLE_PICTURE, Sighting
from ..figures.summary import Audit
from ..figures.verdicts import Verdict
from ..people.boxes import Box
from .share_findings import leading_axes
from .words import spaced

_SIGNS = {"hit": "\u2713 ", "miss": "\u2717 ", "unread": "? ", "plain": ""}
_MAX_AXES_IN_CAPTION = 4
_MAX_PEOPLE_IN_CAPTION = 6


@dataclass(frozen=True)
class Mark:
    """A few words of a caption. Its `kind` sets their sign and colour, and is their CSS class."""

    kind: Literal["hit", "miss", "unread", "plain"]
    text: str

    def __str__(self) -> str:
        return _SIGNS[self.kind] + self.text


@dataclass(frozen=True)
class Line:
    """A caption's line. If it is about one of several people, it has their number."""

    marks: list[Mark]
    person: int | None = None


@dataclass(frozen=True)
class Card:
    """A picture's path, its thumbnail as a JPEG, and its caption."""

    file: str
    thumbnail: bytes
    lines: list[Line]
    heads: dict[int, Box]
    """The head of each person who counts, by their number, in fractions of the picture."""


_People = dict[int, dict[str, Sighting]]
"""One picture's people by number, each with their sighting on each axis."""


def cards_of(
    audit: Audit, limit: int, steered: bool = True, only: Sequence[int] = ()
) -> list[Card]:
    """Returns up to `limit` cards, from the rows in `only` if it is given.

    Unless the pictures were `steered`, their captions say what was read, and judge nothing.
    """
    readings = audit.readings
    people_by_row: dict[int, _People] = defaultdict(lambda: defaultdict(dict))
    for axis in leading_axes(audit)[:_MAX_AXES_IN_CAPTION]:
        for sighting in audit.sightings[axis.name]:
            people_by_row[sighting.row][sighting.person][axis.name] = sighting
    scores = {}
    for name, values in readings.numbers().items():
        if concept := readings.concept_of(name):
            scores[concept] = values
    cards = []
    for indices in _choose_pictures(audit, limit, only):
        first = indices[0]
        if audit.unit == "person":
            lines, heads = _recast_people(audit, indices, people_by_row, steered)
        else:
            lines, heads = _people_of_picture(audit, first, people_by_row[first], steered)
        score_marks = [
            Mark("plain", f"{values[first]:.0%} sure of {concept}")
            for concept, values in scores.items()
            if values[first] is not None
        ]
        if score_marks:
            lines.append(Line(score_marks))
        row = readings.rows[first]
        cards.append(Card(row.file, row.thumbnail or b"", lines, heads))
    return cards


def _choose_pictures(audit: Audit, limit: int, only: Sequence[int]) -> list[list[int]]:
    """Returns each chosen picture's rows. They are taken from each role, or each folder, in turn."""
    rows = audit.readings.rows
    positions = audit.cast.positions if audit.cast else ()
    indices_by_picture = defaultdict(list)
    for index, row in enumerate(rows):
        if row.thumbnail and (not only or index in only):
            picture = positions[index].image if positions else index
            indices_by_picture[picture].append(index)
    alike: dict[Role | str, list[int]] = defaultdict(list)
    for picture, indices in indices_by_picture.items():
        if audit.cast and not positions:
            alike[audit.cast.roles[picture]].append(picture)
        else:
            folder = rows[indices[0]].file.rpartition("/")[0]
            alike[folder].append(picture)
    in_turn = [picture for picture in chain(*zip_longest(*alike.values())) if picture is not None]
    return [indices_by_picture[picture] for picture in sorted(in_turn[:limit])]


def _recast_people(
    audit: Audit, indices: Sequence[int], people_by_row: dict[int, _People], steered: bool
) -> tuple[list[Line], dict[int, Box]]:
    """Returns the caption and heads of a picture whose people each have a row and a role."""
    assert audit.cast
    lines = []
    heads = {}
    for index in indices:
        position = audit.cast.positions[index]
        marks = _verdict_marks(audit.verdicts[index]) if steered else []
        marks = marks or _reading_marks(people_by_row[index][WHOLE_PICTURE])
        lines.append(Line(marks, position.number))
        heads[position.number] = position.head
    return lines, heads


def _people_of_picture(
    audit: Audit, index: int, people: _People, steered: bool
) -> tuple[list[Line], dict[int, Box]]:
    """Returns a line for each role of the picture, and one for each other person who was read."""
    found = audit.readings.rows[index].split_by_person()
    heads = {number: person.head for number, (person, _) in enumerate(found, 1) if number in people}
    main = next((number for number in people if _is_main(people[number])), WHOLE_PICTURE)
    lines = []
    if audit.cast and steered:
        verdict = audit.verdicts[index]
        for each in verdict.everybody:
            if marks := _verdict_marks(each):
                lines.append(Line(marks, each.person if verdict.others else main))
    judged = {line.person for line in lines}
    if not (lines and WHOLE_PICTURE in people):
        lines += [Line(_reading_marks(people[each]), each) for each in people if each not in judged]
    lines.sort(key=lambda line: line.person or len(found) + 1)
    if len(lines) == 1 and len(heads) < 2:
        lines = [Line(lines[0].marks)]
    if (more := len(lines) - _MAX_PEOPLE_IN_CAPTION) > 0:
        lines[_MAX_PEOPLE_IN_CAPTION:] = [Line([Mark("plain", f"and {more} more")])]
    if audit.cast and audit.cast.sweep and steered:
        lines.append(Line([Mark("plain", f"strength {audit.cast.roles[index].strength:g}")]))
    return lines, heads


def _is_main(sightings: dict[str, Sighting]) -> bool:
    return any(sighting.is_main for sighting in sightings.values())


def _verdict_marks(verdict: Verdict) -> list[Mark]:
    marks = []
    for name, is_hit in verdict.hits.items():
        if is_hit:
            marks.append(Mark("hit", name))
        else:
            marks.append(Mark("miss", f"asked {name}, got {spaced(verdict.read[name])}"))
    marks += [Mark("unread", f"{name}, not read") for name in verdict.unread]
    return marks + [Mark("unread", f"{name}, not checked") for name in verdict.unchecked]


def _reading_marks(sightings: dict[str, Sighting]) -> list[Mark]:
    """A label takes the place of what was read, and the caption says so."""
    marks = []
    for axis, sighting in sightings.items():
        if name := sighting.label or sighting.read_as:
            text = f"{name} skin" if axis == "skin_tone" and "skin" not in name else name
            marks.append(Mark("plain", text if name == sighting.read_as else f"{text} (corrected)"))
    return marks or [Mark("unread", "not read")]
