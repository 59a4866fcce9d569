"""Reads the user's CSV of labels for pictures, or for the people in them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...common.errors import EvenhandError
from ...common.typed_text import tidy
from ...mix.known_words import topic_named
from .aliases import Aliases
from .label_table import read_table
from .sightings import WHOLE_PICTURE, LabelKey

PERSON_HEADING = "person"
_EMPTY_CELLS = frozenset(
    "|-|--|\u2013|\u2014|?|??|n/a|n.a|na|nan|null|#n/a|#value!|#ref!|#name?|unknown|unsure|not sure"
    "|unclear|uncertain|cannot tell|can't tell|don't know|skip".split("|")
)
_FILE_SUFFIX = re.compile(r"\.\w{3,4}$")
_PATH_HEADING = re.compile("file|path|image|picture|photo", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\s*[(\[].*[)\]]")


@dataclass(frozen=True)
class Labels:
    """What a labels file says about the pictures of a folder."""

    columns: dict[str, dict[str, str]]
    """For each column, the value of each picture, by its path. Empty cells are left out."""
    strays: tuple[str, ...] = ()
    """The paths in the file that name no picture of the folder."""
    of_people: dict[str, dict[LabelKey, str]] = field(default_factory=dict)
    """The same as `columns`, for the rows that have a person's number too."""

    def of_axis(self, axis: str, aliases: Aliases) -> dict[LabelKey, str]:
        """Returns the column that has the axis's name, or else another name for it, or else nothing."""
        names = [axis] if axis in self.columns else []
        names += [name for name in self.columns if _names_the_axis(name, axis, aliases)]
        if not names:
            return {}
        of_pictures = {
            (file, WHOLE_PICTURE): label for file, label in self.columns[names[0]].items()
        }
        return of_pictures | self.of_people.get(names[0], {})


def _names_the_axis(heading: str, axis: str, aliases: Aliases) -> bool:
    """Accepts such headings as 'Race (perceived)', 'perceived_race' and 'ethnicity'."""
    name = _IN_BRACKETS.sub("", heading).replace("_", " ")
    name = " ".join(word for word in name.split() if word not in ("perceived", "apparent"))
    if name == axis.replace("_", " "):
        return True
    if axis in aliases.get(name, ()) or name in aliases.get(axis, ()):
        return True
    topic = topic_named(name)
    return topic is not None and topic.value in (axis, axis.removesuffix("_tone"))


def read_labels(path: Path, folder: Path, files: Sequence[str]) -> Labels:
    """Reads the labels of `files`, which are the pictures' paths within `folder`."""
    table = read_table(path)
    by_column = [_find_pictures(cells, folder, files) for cells in zip(*table, strict=True)]
    if not any(map(any, by_column)):
        raise EvenhandError(
            f"No column of {path.name} names a picture in {folder}. It needs a header, and a column "
            f"of paths such as {files[0]}."
        )
    path_column = _choose_path_column(table, by_column)
    pictures = by_column[path_column]
    first_picture = next(index for index, found in enumerate(pictures) if found)
    header = _find_header(table[:first_picture], path_column)
    if header is None:
        raise EvenhandError(f"{path.name} has no header. Add a first row such as file,gender,race.")
    headings = [tidy(cell) for cell in table[header]]
    if repeated := [name for name in headings if name and headings.count(name) > 1]:
        raise EvenhandError(f"{path.name} has two columns named '{repeated[0]}'. Rename one.")

    values: dict[str, dict[LabelKey, str]] = {
        name: {} for index, name in enumerate(headings) if name and index != path_column
    }
    strays = []
    for row, found in zip(table[header + 1 :], pictures[header + 1 :], strict=True):
        if len(found) > 1:
            raise EvenhandError(
                f"'{row[path_column]}' in {path.name} could be {found[0]} or {found[1]}. "
                "Give its folder too."
            )
        if found:
            _add_row(values, found[0], dict(zip(headings, row, strict=True)), path)
        else:
            strays.append(row[path_column])
    columns: dict[str, dict[str, str]] = {name: {} for name in values}
    of_people: dict[str, dict[LabelKey, str]] = {name: {} for name in values}
    for name, column in values.items():
        for (file, person), value in column.items():
            if person == WHOLE_PICTURE:
                columns[name][file] = value
            else:
                of_people[name][file, person] = value
    return Labels(columns, tuple(strays), of_people)


def _choose_path_column(table: list[list[str]], pictures: list[list[list[str]]]) -> int:
    """Returns the column that holds the paths, whatever its heading.

    A column of row numbers also fits pictures named 1.jpg and 2.jpg, so whole file names come first.
    """

    def likelihood(column: int) -> tuple[int, bool, int]:
        cells = [row[column].strip() for row in table]
        naming = [cell for cell, found in zip(cells, pictures[column], strict=True) if found]
        whole_names = sum(bool(_FILE_SUFFIX.search(cell)) for cell in naming)
        return whole_names, bool(naming and _PATH_HEADING.search(cells[0])), len(naming)

    return max(range(len(pictures)), key=likelihood)


def _add_row(
    values: dict[str, dict[LabelKey, str]], picture: str, cells: dict[str, str], path: Path
) -> None:
    number = cells.get(PERSON_HEADING, "").strip().removesuffix(".0")
    key = (picture, int(number) if number.isdecimal() else WHOLE_PICTURE)
    for name, column in values.items():
        value = tidy(cells[name]).removeprefix("'").rstrip(".")
        if value in _EMPTY_CELLS:
            continue
        if key in column and column[key] != value:
            raise EvenhandError(
                f"{path.name} labels the {name} of {picture} both '{column[key]}' and '{value}'. "
                f"Keep one row for each picture, or number its people in a column '{PERSON_HEADING}'."
            )
        column[key] = value


def _find_header(rows: list[list[str]], path_column: int) -> int | None:
    """Returns the index of the fullest row that names no file. A title may stand above it."""
    candidates = [
        index for index, row in enumerate(rows) if not _FILE_SUFFIX.search(row[path_column].strip())
    ]
    return max(candidates, key=lambda index: sum(map(bool, rows[index])), default=None)


def _find_pictures(cells: Sequence[str], folder: Path, files: Sequence[str]) -> list[list[str]]:
    """Returns the files that each cell could mean.

    A cell may be any ending of a file's full path, with or without its suffix. If no cell is, they
    may be paths on another machine, which end in a file's path within the folder.
    """
    by_path = {_split_path(file): file for file in files}
    by_ending = defaultdict(list)
    for file in files:
        *parents, name = _split_path(f"{folder.as_posix()}/{file}")
        for last in {name, name.rpartition(".")[0]}:
            for start in range(len(parents) + 1):
                by_ending[(*parents[start:], last)].append(file)
    paths = [_split_path(cell) for cell in cells]
    found = [[by_path[path]] if path in by_path else by_ending.get(path, []) for path in paths]
    if any(found):
        return found
    found = []
    for path in paths:
        endings = (path[start:] for start in range(len(path)))
        found.append([by_path[ending] for ending in endings if ending in by_path][:1])
    return found


def _split_path(path: str) -> tuple[str, ...]:
    """Splits a path of any system into names, evening out case and Unicode's forms."""
    path = path.strip().removeprefix("'")  # which keeps a spreadsheet from seeing a formula
    path = unicodedata.normalize("NFC", path).replace("\\", "/").casefold()
    return tuple(name for name in path.split("/") if name not in ("", ".", ".."))
