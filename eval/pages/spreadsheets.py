"""Builds the rows of a report's CSV files, and encodes them."""

import csv
import io
from collections.abc import Container, Sequence
from typing import Any

from ...mix.cast import Position
from ..figures.summary import Audit
from ..people.boxes import edge_limits
from ..readings import Column, Row

Record = dict[str, Any]
"""One row of a CSV file, by its columns' headings."""

_BOX_COLUMNS = ("left", "top", "right", "bottom")
PERSON_COLUMNS = ("file", "person", *_BOX_COLUMNS)
_RESERVED_COLUMNS = ("method", "prompt", "file", "asked", "hit", "faces", "coherence")
_DECIMALS = 6


def image_records(audit: Audit) -> list[Record]:
    """Returns the rows of readings.csv, one for each row of the readings."""
    readings = audit.readings
    empty = [None] * len(readings)
    columns: dict[str, Sequence[Any]] = {
        "file": [row.file for row in readings.rows],
        "faces": empty,
        "coherence": empty,
    }
    if audit.cast:
        columns["asked"] = [str(role) for role in audit.cast.roles]
        columns["hit"] = [None if each.hit is None else int(each.hit) for each in audit.verdicts]
    for name in dict.fromkeys(name for row in readings.rows for name in row.made):
        columns[name] = [row.made.get(name) for row in readings.rows]
    columns |= readings.numbers()
    for column in readings.columns():
        columns |= _belief_columns(column, taken={*_RESERVED_COLUMNS, *columns})
    return [
        _set_name(audit) | {name: cells[index] for name, cells in columns.items()}
        for index in range(len(readings))
    ]


def person_records(audit: Audit) -> list[Record]:
    """Returns the rows of people.csv: everybody from left to right, with their box in pixels."""
    readings = audit.of_pictures or audit.readings
    positions = audit.cast.positions if audit.cast else ()
    records = []
    for image, row in enumerate(readings.rows):
        people = [person for person, _ in row.split_by_person()]
        recast = [position for position in positions if position.image == image]
        for number, person in zip(_numbers(row, recast), people, strict=True):
            record = _set_name(audit) | {"file": row.file, "person": number}
            for name, edge, size in zip(
                _BOX_COLUMNS, person.box, edge_limits(row.size), strict=True
            ):
                record[name] = round(edge * size)
            records.append(record)
    for column in readings.per_person().columns():
        for name, cells in _belief_columns(column, _RESERVED_COLUMNS + PERSON_COLUMNS).items():
            for record, cell in zip(records, cells, strict=True):
                record[name] = cell
    return records


def _numbers(row: Row, recast: Sequence[Position]) -> list[int | None]:
    """Numbers the people from the left. Those who were recast keep the node's numbers.

    The node may have found other people than the reader, so a number that is taken is left empty.
    """
    given = {row.index_at(position.head): position.number for position in recast}
    numbers: list[int | None] = []
    for index in range(len(row.split_by_person())):
        from_left = None if index + 1 in given.values() else index + 1
        numbers.append(given.get(index, from_left))
    return numbers


def _belief_columns(column: Column, taken: Container[str]) -> dict[str, Sequence[Any]]:
    """Returns an axis's labels and confidences. If its name is taken, its reader's is added."""
    name = f"{column.name}_{column.reader}" if column.name in taken else column.name
    labels = [belief.label if belief else None for belief in column.beliefs]
    confidences = [
        belief.probabilities[belief.label] if belief else None for belief in column.beliefs
    ]
    return {name: labels, f"{name}_confidence": confidences}


def _set_name(audit: Audit) -> Record:
    """Returns the cells that tell a study's sets apart. Other reports do without them."""
    return {"method": audit.method, "prompt": audit.prompt} if audit.method else {}


def share_records(group: str, audit: Audit) -> list[Record]:
    """Returns one group's rows of shares.csv, one for each attribute."""
    records = []
    for axis in audit.summary.axes:
        corrected = axis.agreement.corrected if axis.agreement else {}
        for name, share in axis.all_shares().items():
            record: Record = {
                "group": group,
                "axis": axis.name,
                "attribute": name,
                "count": share.count,
                "share": share.share,
                "low": share.low,
                "high": share.high,
            }
            if name in corrected:
                record["corrected"] = corrected[name].share
                record["corrected_low"] = corrected[name].low
                record["corrected_high"] = corrected[name].high
            records.append(record)
    return records


def summary_record(audit: Audit) -> Record:
    """Returns one set's row of summary.csv."""
    return {
        "method": audit.method,
        "prompt": audit.prompt,
        **audit.figures(),
        "images": audit.summary.images,
        "no_face": audit.summary.no_face,
        "several_faces": audit.summary.several_faces,
        "people_found": audit.summary.people,
    }


def to_csv(records: Sequence[Record], headings_if_empty: Sequence[str] = ()) -> bytes:
    """Encodes records as a CSV file, in which None is an empty cell."""
    headings = list(dict.fromkeys(name for record in records for name in record))
    if not headings:
        headings = list(headings_if_empty)
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_cell, headings))
    for record in records:
        writer.writerow([_cell(record.get(name)) for name in headings])
    text = buffer.getvalue()
    # A spreadsheet needs a byte-order mark to read more than ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "backslashreplace")


def _cell(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run the text as a formula
    return round(value, _DECIMALS) if isinstance(value, float) else value
