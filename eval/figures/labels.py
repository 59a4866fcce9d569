"""People's own labels of pictures: reading their file, and writing a sample to fill in."""

import csv
import io
import random
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...casting.mix import tidy
from ...common.errors import EvenhandError, check_limit

_MOST_BYTES = 200_000_000
_EMPTY = ("", "-", "?", "n/a", "na", "nan", "null")


@dataclass(frozen=True)
class Labels:
    columns: dict[str, dict[str, str]]
    """For each column, each picture's value. Empty cells are left out."""
    strays: tuple[str, ...] = ()
    """The rows whose picture is not in the folder."""


def _table(path: Path) -> tuple[list[str], list[list[str]]]:
    try:
        check_limit(path.stat().st_size, _MOST_BYTES, "bytes of labels", "Is this the right file?")
        text = path.read_text("utf-8-sig").strip("\r\n")
        if text.startswith("sep="):  # Excel's hint
            text = text.partition("\n")[2]
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except OSError as error:
        raise EvenhandError(f"Cannot read the labels {path}: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error):
        raise EvenhandError(f'{path.name} is not a CSV in UTF-8. Save it as "CSV UTF-8".') from None
    header, *rows = [row for row in rows if any(map(str.strip, row))] or [[]]
    names = [tidy(name) for name in header]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise EvenhandError(f"{path.name} has two columns named '{twice[0]}'. Rename one.")
    return names, [row + [""] * (len(names) - len(row)) for row in rows]


def _parts(path: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFC", path.strip().removeprefix("'")).replace("\\", "/")
    return tuple(part for part in plain.casefold().split("/") if part not in ("", ".", ".."))


def _pictures_meant(cells: Sequence[str], folder: Path, files: Sequence[str]) -> list[list[str]]:
    """A cell is the end of a picture's path. Failing that for all, it may be a path on another machine."""
    endings, relative = defaultdict(list), {_parts(file): file for file in files}
    for file in files:
        *parents, name = _parts(f"{folder.as_posix()}/{file}")
        for last in {name, name.rpartition(".")[0]}:
            for start in range(len(parents) + 1):
                endings[(*parents[start:], last)].append(file)
    typed = list(map(_parts, cells))
    meant = [[relative[parts]] if parts in relative else endings.get(parts, []) for parts in typed]
    if any(meant):
        return meant
    return [[relative[p[i:]] for i in range(len(p)) if p[i:] in relative][:1] for p in typed]


def read_labels(path: Path, folder: Path, files: Sequence[str]) -> Labels:
    """`files` are the pictures' paths within `folder`. The column that names most of them is the key."""
    names, rows = _table(path)
    meant = [_pictures_meant([row[i] for row in rows], folder, files) for i in range(len(names))]
    key = max(range(len(names)), key=lambda i: sum(map(bool, meant[i])), default=None)
    if key is None or not any(meant[key]):
        raise EvenhandError(
            f"No column of {path.name} names a picture in {folder}. It needs a header, and a column "
            f"of paths such as {files[0]}."
        )
    columns: dict[str, dict[str, str]] = {n: {} for i, n in enumerate(names) if n and i != key}
    for row, found in zip(rows, meant[key], strict=True):
        if len(found) > 1:
            raise EvenhandError(
                f"'{row[key]}' in {path.name} could be {found[0]} or {found[1]}. Give its folder too."
            )
        for name, value in zip(names, map(tidy, row), strict=False):
            wanted = found and name in columns and value not in _EMPTY
            if wanted and columns[name].setdefault(found[0], value) != value:
                raise EvenhandError(
                    f"{path.name} labels the {name} of {found[0]} both '{columns[name][found[0]]}' "
                    f"and '{value}'. Keep one row for each picture."
                )
    return Labels(columns, tuple(r[key] for r, f in zip(rows, meant[key], strict=True) if not f))


def sample_to_label(files: Sequence[str], axes: Sequence[str], count: int) -> list[dict[str, str]]:
    """The same every time. It leaves out the readings, which would sway whoever labels it."""
    chosen = random.Random(0).sample(sorted(files), len(files))[:count]
    return [{"file": file} | dict.fromkeys(axes, "") for file in chosen]
