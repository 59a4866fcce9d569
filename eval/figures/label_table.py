"""Reads a CSV file of labels into rows of cells, as spreadsheets and people save one."""

import csv
import io
from collections import Counter
from itertools import islice
from pathlib import Path

from ...common.errors import EvenhandError, check_limit

_MAX_BYTES = 200_000_000
_DELIMITERS = "\t;,"  # of those that fit equally, the first is the least likely to be prose
_ROWS_THAT_CHOOSE = 200


def read_table(path: Path) -> list[list[str]]:
    """Returns the rows that are not blank, padded to one length."""
    try:
        check_limit(path.stat().st_size, _MAX_BYTES, "bytes of labels", "Is this the right file?")
        lines = io.StringIO(path.read_text("utf-8-sig")).readlines()
    except OSError as error:
        raise EvenhandError(f"Cannot read the labels {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise EvenhandError(f'{path.name} is not a CSV in UTF-8. Save it as "CSV UTF-8".') from None
    if lines and lines[0].startswith("sep="):  # Excel's hint about the delimiter
        lines[0] = "\n"
    delimiter = max(_DELIMITERS, key=lambda mark: _rows_of_one_width(lines, mark))
    rows = [row for row in _rows(lines, delimiter, path) if any(map(str.strip, row))]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _rows_of_one_width(lines: list[str], delimiter: str) -> int:
    """Counts the most lines that this delimiter cuts into the same number of cells."""
    counts = Counter(
        # What stands between quotes is left out.
        "".join(line.split('"')[::2]).count(delimiter)
        for line in islice(lines, _ROWS_THAT_CHOOSE)
    )
    return max((lines for marks, lines in counts.items() if marks), default=0)


def _rows(lines: list[str], delimiter: str, path: Path) -> list[list[str]]:
    """A quote that is never closed would swallow the rows after it, so it is refused."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = []
    start = 0
    try:
        for row in reader:
            if any("\n" in cell for cell in row):
                of_row = lines[start : reader.line_num]
                next(csv.reader(of_row, delimiter=delimiter, skipinitialspace=True, strict=True))
            rows.append(row)
            start = reader.line_num
    except csv.Error:
        raise EvenhandError(
            f'Line {start + 1} of {path.name} opens a quote (") that is not closed. Close it, or '
            "take it out."
        ) from None
    return rows
