"""Chooses the random sample that the user labels, and cuts out its people for the report's page."""

import io
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

from ..common.errors import EvenhandError
from .cache import Cache, file_digest
from .figures.axes import AxisSummary
from .figures.sightings import WHOLE_PICTURE
from .figures.summary import Audit
from .people.boxes import Box, box_height, box_width, rescaled
from .readers.interface import PersonReading
from .videos import middle_of, open_frames

SAMPLE_SIZE = 40
MAX_ON_A_PAGE = 300
_CUT_SIZE = 384
_HEADS_AROUND = 1.5  # of room beside and above the head
_HEADS_BELOW = 7  # which takes in a whole body, for what it wears or sits in
_OUTLINE = "#ffd400"


@dataclass(frozen=True)
class PersonToLabel:
    file: str
    person: int
    """Their number, or `WHOLE_PICTURE`."""
    picture: bytes
    """A JPEG, in which their head has a frame."""


@dataclass(frozen=True)
class Sample:
    """What the page needs for labelling. It holds none of the reader's answers."""

    classes: dict[str, list[str]]
    """The choices on each axis."""
    people: list[PersonToLabel]


def random_sample(files: Iterable[str], count: int) -> list[str]:
    """Returns that many of the files, the same every time. A larger sample starts with a smaller."""
    in_order = sorted(files)
    return random.Random(0).sample(in_order, len(in_order))[:count]


def sample_for_page(
    folder: Path, audit: Audit, axes: Sequence[AxisSummary], pictures: int, cache: Cache
) -> Sample | None:
    """Returns everybody who counts in a random sample of pictures, or None if all have labels."""
    rows = audit.readings.rows
    unlabelled: dict[str, set[int]] = {}
    for axis in axes:
        for sighting in audit.sightings[axis.name]:
            if sighting.label is None:
                unlabelled.setdefault(rows[sighting.row].file, set()).add(sighting.person)
    by_file = {row.file: row for row in rows}
    chosen = random_sample(by_file, min(pictures, MAX_ON_A_PAGE))
    if not unlabelled.keys() & chosen:
        return None
    counted: dict[str, set[int]] = {file: set() for file in chosen}
    for axis in axes:
        for sighting in audit.sightings[axis.name]:
            counted.get(rows[sighting.row].file, set()).add(sighting.person)
    people = []
    for file, numbers in counted.items():
        found = [person for person, _ in by_file[file].split_by_person()]
        for number in sorted(numbers):
            person = None if number == WHOLE_PICTURE else found[number - 1]
            if picture := _cut_once(folder / file, person, cache):
                people.append(PersonToLabel(file, number, picture))
    classes = {axis.name: [*axis.counts, *axis.unseen] for axis in axes}
    return Sample(classes, people[:MAX_ON_A_PAGE])


def _cut_once(path: Path, person: PersonReading | None, cache: Cache) -> bytes | None:
    """Returns the person's JPEG, or None if the file has gone since it was read."""
    try:
        key = f"{file_digest(path)} person {person and (person.box, person.head)}"
        picture = cache.get_bytes(key)
        if picture is None:
            picture = _cut(middle_of(open_frames(path)), person)
            cache.put_bytes(key, picture)
    except (EvenhandError, OSError):
        return None
    return picture


def _cut(image: Image.Image, person: PersonReading | None) -> bytes:
    head = rescaled(person.head, (1, 1), image.size) if person else None
    left, top, right, bottom = _around(head, image.size) if head else (0, 0, *image.size)
    scale = _CUT_SIZE / max(right - left, bottom - top)
    size = max(1, round(scale * (right - left))), max(1, round(scale * (bottom - top)))
    cut = image.resize(size, box=(left, top, right, bottom), reducing_gap=2)
    if head:
        frame = [scale * (edge - start) for edge, start in zip(head, (left, top) * 2, strict=True)]
        ImageDraw.Draw(cut).rectangle(frame, outline=_OUTLINE, width=2)
    file = io.BytesIO()
    cut.save(file, "jpeg", quality=75)
    return file.getvalue()


def _around(head: Box, size: tuple[int, int]) -> Box:
    left, top, right, bottom = head
    reach = max(box_width(head), box_height(head), 1)
    return (
        max(0, left - 2 * _HEADS_AROUND * reach),
        max(0, top - _HEADS_AROUND * reach),
        min(size[0], right + 2 * _HEADS_AROUND * reach),
        min(size[1], bottom + _HEADS_BELOW * reach),
    )
