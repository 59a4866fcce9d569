"""A report's rows, and their CSV."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from ..figures.summary import Audit

Record = dict[str, Any]
_FIXED = ("method", "prompt", "file", "asked", "hit", "faces", "coherence")


def image_records(audit: Audit) -> list[Record]:
    """One record per image. An axis that is named like a fixed column gets its reader's name."""
    readings = audit.readings
    columns: dict[str, Sequence[Any]] = {"file": [row.file for row in readings.rows]}
    columns["faces"] = columns["coherence"] = [None] * len(readings)
    if audit.cast:
        columns["asked"] = list(map(str, audit.cast.roles))
        columns["hit"] = [None if v.hit is None else int(v.hit) for v in audit.verdicts]
    columns |= readings.numbers()
    for column in readings.columns():
        taken = column.name in _FIXED or column.name in columns
        name = f"{column.name}_{column.reader}" if taken else column.name
        columns[name] = [belief and belief.label for belief in column.beliefs]
        columns[f"{name}_confidence"] = [b and b.probabilities[b.label] for b in column.beliefs]
    names = {"method": audit.method, "prompt": audit.prompt} if audit.method else {}
    return [
        names | dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
    ]


def summary_record(audit: Audit) -> Record:
    counts = {name: getattr(audit.summary, name) for name in ("images", "no_face", "several_faces")}
    return {"method": audit.method, "prompt": audit.prompt, **audit.figures(), **counts}


def to_csv(records: Sequence[Record]) -> bytes:
    """Undefined is an empty cell."""
    names = list(dict.fromkeys(name for record in records for name in record))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, names))
    writer.writerows([_cell(record.get(name)) for name in names] for record in records)
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return round(value, 6) if isinstance(value, float) else value
