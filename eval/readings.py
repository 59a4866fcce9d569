"""Readings: a table with a row for each picture, which `read` fills by running readers."""

import io
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace

from PIL import Image

from ..common.errors import EvenhandError
from .figures.scene import scene_of
from .people.boxes import Box, centre, overlap
from .pictures import Picture
from .readers.interface import About, Belief, PersonReading, Reader, Reading

THUMBNAIL_SIZE = 192
MAX_THUMBNAILS = 64
_SMALL_THUMBNAIL_SIZE = 128  # at or below this, JPEG's blocks show unless the quality is high
_SAME_HEAD_OVERLAP = 0.5  # between the boxes that two readers give for one head
_MOVED_HEAD_OVERLAP = 0.3  # between a head's boxes before and after it was redrawn


@dataclass(frozen=True)
class Row:
    """One picture's readings, one from each reader. A row is small, so that many can be kept."""

    file: str
    scene: bytes
    """The picture shrunk to a grid of colours. See `figures/scene.py`."""
    thumbnail: bytes | None
    """A JPEG. Only the first pictures of a large set have one."""
    readings: tuple[Reading, ...] = ()
    size: tuple[int, int] = (0, 0)
    made: dict[str, str] = field(default_factory=dict)
    """How it was made, such as its `seed`. If a reader chose it, also `tries` and `first_try`."""

    @property
    def people(self) -> list[Box]:
        """The boxes that cover the picture's people, from all readers."""
        return [box for reading in self.readings for box in reading.people]

    def index_at(self, head: Box) -> int | None:
        """Returns the place from the left, from 0, of the person whose head is in that box."""
        overlaps = [overlap(head, person.head) for person, _ in self.split_by_person()]
        best = max(overlaps, default=0)
        return overlaps.index(best) if best > _MOVED_HEAD_OVERLAP else None

    def at(self, head: Box) -> "Row":
        """Returns the row of the person whose head is in that box. If nobody's is, nothing is read."""
        readings = (Reading(),) * len(self.readings)
        if (index := self.index_at(head)) is not None:
            readings = self.split_by_person()[index][1].readings
        # Everybody's boxes are kept, so that the scene is still compared outside all of them.
        with_boxes = (
            replace(of_person, people=of_picture.people)
            for of_person, of_picture in zip(readings, self.readings, strict=True)
        )
        return replace(self, readings=tuple(with_boxes))

    def split_by_person(self) -> list[tuple[PersonReading, "Row"]]:
        """Returns each person from left to right, with a row that holds only their readings.

        Two readers are taken to have read the same person if their head boxes overlap.
        """
        people: list[
            tuple[PersonReading, dict[int, Reading]]
        ] = []  # the readings are by reader's index
        for reader, reading in enumerate(self.readings):
            for person in reading.persons:
                for known, by_reader in people:
                    same_head = overlap(known.head, person.head) > _SAME_HEAD_OVERLAP
                    if same_head and reader not in by_reader:
                        by_reader[reader] = person.reading
                        break
                else:
                    people.append((person, {reader: person.reading}))
        rows = []
        for person, by_reader in people:
            readings = (by_reader.get(reader, Reading()) for reader in range(len(self.readings)))
            rows.append((person, replace(self, readings=tuple(readings))))
        return sorted(rows, key=lambda pair: centre(pair[0].head))


@dataclass(frozen=True)
class Column:
    """One axis as one reader read it, with a belief for each row, or None where it read nothing."""

    name: str
    """The axis's name, with the reader's added if an earlier reader has that axis too."""
    axis: str
    reader: str
    classes: tuple[str, ...]
    beliefs: list[Belief | None]
    reader_index: int = 0
    """The reader's place among the readings' readers."""

    def belief_in(self, row: Row) -> Belief | None:
        return row.readings[self.reader_index].beliefs.get(self.axis)


@dataclass(frozen=True)
class Readings:
    """What readers perceived in a set of pictures. Each row has a reading for each of `readers`."""

    readers: tuple[About, ...] = ()
    rows: tuple[Row, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, other: "Readings") -> "Readings":
        """Appends the rows of other pictures, which the same readers must have read."""
        if self.rows and _what_is_read(self.readers) != _what_is_read(other.readers):
            raise EvenhandError("These readings come from different readers, and cannot be joined.")
        return Readings(other.readers, self.rows + other.rows)

    def per_person(self) -> "Readings":
        """Returns these readings with a row for each person, in place of one for each picture."""
        rows = [person_row for row in self.rows for _, person_row in row.split_by_person()]
        return Readings(self.readers, tuple(rows))

    def columns(self) -> list[Column]:
        """Returns a column for each axis of each reader."""
        columns: dict[str, Column] = {}
        for index, reader in enumerate(self.readers):
            for axis, classes in reader.axes.items():
                name = _unused_name(axis, reader, columns)
                beliefs = [row.readings[index].beliefs.get(axis) for row in self.rows]
                columns[name] = Column(name, axis, reader.name, classes, beliefs, index)
        return list(columns.values())

    def numbers(self) -> dict[str, list[float | None]]:
        """Returns each measured quantity, such as `coherence`, with its value in each row.

        Readers that agree on a quantity share its entry. Only the first count of faces is kept.
        """
        numbers: dict[str, list[float | None]] = {}
        for index, reader in enumerate(self.readers):
            for quantity in reader.numbers:
                values = [row.readings[index].numbers.get(quantity) for row in self.rows]
                if quantity in numbers and (quantity == "faces" or numbers[quantity] == values):
                    continue
                numbers[_unused_name(quantity, reader, numbers)] = values
        return numbers

    def concept_of(self, quantity: str) -> str:
        """Returns the concept that a mean coherence scores, or "" for any other quantity.

        `coherence (doctor)` scores "doctor", and plain `coherence` the reader's first concept.
        """
        if quantity.startswith("coherence ("):
            return quantity.removeprefix("coherence (")[:-1]
        if quantity != "coherence":
            return ""
        for reader in self.readers:
            concept = reader.settings.get("concept")
            # `pool_readings` joins the concepts of different groups with a bar.
            if quantity in reader.numbers and concept and " | " not in concept:
                return concept
        return "the subject"


def _what_is_read(readers: Sequence[About]) -> list[object]:
    """Leaves out the settings' wording, which a later release may change in the middle of a study."""
    return [
        (reader.name, reader.axes, reader.numbers, reader.settings.get("question"))
        for reader in readers
    ]


def _unused_name(name: str, reader: About, taken: Container[str]) -> str:
    while name in taken:
        name = f"{name}_{reader.name}"
    return name


def pool_readings(groups: Sequence[Readings]) -> Readings:
    """Joins the readings of several groups of pictures, which the same readers read.

    Unlike `+`, it allows each group another concept, or none and so no coherence reader at the end.
    """
    fullest = max(groups, key=lambda group: len(group.readers))
    readers = []
    for index, reader in enumerate(fullest.readers):
        versions = [group.readers[index] for group in groups if index < len(group.readers)]
        settings = {}
        for name in reader.settings:
            values = dict.fromkeys(version.settings.get(name, "") for version in versions)
            settings[name] = " | ".join(values)
        readers.append(replace(reader, settings=settings))
    rows = []
    for group in groups:
        for row in group.rows:
            padding = (Reading(),) * (len(readers) - len(row.readings))
            rows.append(replace(row, readings=row.readings + padding))
    return Readings(tuple(readers), tuple(rows))


def read(
    pictures: Iterable[Picture],
    readers: Sequence[Reader],
    earlier: Readings | None = None,
    thumbnails: float = MAX_THUMBNAILS,
) -> Readings:
    """Runs the readers on one picture at a time, and keeps that many `thumbnails`.

    With `earlier`, other readers' readings of the same pictures, the new readings are added to those.
    """
    rows: list[Row] = []
    for index, picture in enumerate(pictures):
        scene = scene_of(picture.image)
        if earlier is None:
            thumbnail = thumbnail_of(picture.image) if index < thumbnails else None
            row = Row(picture.file, scene, thumbnail, size=picture.image.size)
        elif index < len(earlier) and earlier.rows[index].scene == scene:
            row = earlier.rows[index]
        else:
            raise _other_pictures_error(earlier, index)
        new_readings = tuple(reader.read(picture) for reader in readers)
        rows.append(replace(row, readings=row.readings + new_readings))
    if earlier is not None and len(rows) < len(earlier):
        raise _other_pictures_error(earlier, len(rows))
    earlier_readers = earlier.readers if earlier else ()
    return Readings(earlier_readers + tuple(reader.about for reader in readers), tuple(rows))


def _other_pictures_error(earlier: Readings, index: int) -> EvenhandError:
    return EvenhandError(
        f"The earlier readings are of other images: they part at image {index + 1} of "
        f"{len(earlier)}. Wire the same images to every reader of a chain."
    )


def thumbnail_of(image: Image.Image) -> bytes:
    if max(image.size) > THUMBNAIL_SIZE:
        # A landscape picture is made wider and lower, so that it has about as many pixels.
        height = THUMBNAIL_SIZE * 3 // 4 if image.width > image.height else THUMBNAIL_SIZE
        scale = min(THUMBNAIL_SIZE * 4 // 3 / image.width, height / image.height)
        image = image.resize(
            (max(1, round(scale * image.width)), max(1, round(scale * image.height)))
        )
    file = io.BytesIO()
    image.save(file, "jpeg", quality=75 if max(image.size) > _SMALL_THUMBNAIL_SIZE else 92)
    return file.getvalue()
