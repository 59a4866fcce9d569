"""Readings: one row per image of what each reader perceived in it."""

import io
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from PIL import Image, ImageOps

from ..common.errors import EvenhandError
from .figures.scene import Box, people_boxes, scene_of
from .people.faces import Face
from .people.finding import Person, around_face, centre, left_to_right, main_person, overlap
from .pictures import Picture

OTHER = "other"
"""The label of a picture that was read, but as none of an axis's classes."""
THUMBNAIL, MOST_THUMBNAILS = 192, 64


@dataclass(frozen=True)
class Belief:
    label: str
    probabilities: dict[str, float]


@dataclass(frozen=True)
class Reading:
    """What one reader saw in one picture. What it could not read is left out."""

    beliefs: dict[str, Belief] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)
    people: tuple[Box, ...] = ()
    """Boxes that cover the people, so that the scene can be told from them."""
    persons: tuple["Seen", ...] = ()
    """Each person from left to right. `beliefs` and `numbers` are those of the main one."""
    why_unread: str = ""


@dataclass(frozen=True)
class Seen:
    """One person. Boxes are shares of the picture."""

    box: Box
    head: Box
    reading: Reading


@dataclass(frozen=True)
class About:
    """What a reader reads, and all that a report must say to make its figures repeatable."""

    name: str
    axes: dict[str, tuple[str, ...]]
    numbers: tuple[str, ...]
    settings: dict[str, str]
    caveat: str = ""


class Reader(Protocol):
    @property
    def about(self) -> About: ...

    def read(self, picture: Picture) -> Reading: ...


@dataclass(frozen=True)
class Row:
    """One image, with a reading from each reader. It is small, so that many can be kept."""

    file: str
    scene: bytes
    thumbnail: bytes | None
    readings: tuple[Reading, ...] = ()
    size: tuple[int, int] = (0, 0)
    made: dict[str, str] = field(default_factory=dict)
    """How it was made, such as its `seed`. If a reader chose it, also its `try` and `first_try`."""

    @property
    def people(self) -> list[Box]:
        return [box for reading in self.readings for box in reading.people]

    def at(self, head: Box) -> "Row":
        """The row of the person whose head is there. If nobody's is, it reads nothing."""
        near = [(overlap(head, seen.head), own) for seen, own in self.each_person()]
        share, own = max(near, key=lambda pair: pair[0], default=(0, self))
        readings = own.readings if share > 0.3 else (Reading(),) * len(self.readings)
        return replace(
            self,
            readings=tuple(
                replace(one, people=whole.people)
                for one, whole in zip(readings, self.readings, strict=True)
            ),
        )

    def each_person(self) -> list[tuple[Seen, "Row"]]:
        """From left to right, each with a row of their own. Readers' people are matched by their heads."""
        found: list[tuple[Seen, dict[int, Reading]]] = []
        for index, reading in enumerate(self.readings):
            for person in reading.persons:
                near = (
                    own
                    for seen, own in found
                    if index not in own and overlap(seen.head, person.head) > 0.5
                )
                if (own := next(near, None)) is None:
                    found.append((person, own := {}))
                own[index] = person.reading
        return [
            (
                seen,
                replace(
                    self, readings=tuple(own.get(i, Reading()) for i in range(len(self.readings)))
                ),
            )
            for seen, own in sorted(found, key=lambda pair: centre(pair[0].head))
        ]


@dataclass(frozen=True)
class Column:
    """One axis as one reader read it."""

    name: str
    axis: str
    reader: str
    classes: tuple[str, ...]
    beliefs: list[Belief | None]


@dataclass(frozen=True)
class Readings:
    readers: tuple[About, ...] = ()
    rows: tuple[Row, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, other: "Readings") -> "Readings":
        """These images, then the other's."""
        if self.rows and list(map(_layout, self.readers)) != list(map(_layout, other.readers)):
            raise EvenhandError("These readings come from different readers, and cannot be joined.")
        return Readings(other.readers, self.rows + other.rows)

    def concept_of(self, number: str) -> str:
        """What a number scores, if it is a coherence over all models."""
        if number != "coherence":
            return number.removeprefix("coherence (")[:-1] * number.startswith("coherence (")
        named = (
            reader.settings.get("concept") for reader in self.readers if number in reader.numbers
        )
        return next((name for name in named if name and " | " not in name), "the subject")

    def of_people(self) -> "Readings":
        """With a row for each person."""
        return Readings(
            self.readers, tuple(own for row in self.rows for _, own in row.each_person())
        )

    def columns(self) -> list[Column]:
        """When two readers read one axis, the later column carries its reader's name."""
        columns: dict[str, Column] = {}
        for index, reader in enumerate(self.readers):
            for axis, classes in reader.axes.items():
                name = _free_name(axis, reader, columns)
                beliefs = [row.readings[index].beliefs.get(axis) for row in self.rows]
                columns[name] = Column(name, axis, reader.name, classes, beliefs)
        return list(columns.values())

    def numbers(self) -> dict[str, list[float | None]]:
        """Each measured quantity by name. Readers that agree on one share its column."""
        numbers: dict[str, list[float | None]] = {}
        for index, reader in enumerate(self.readers):
            for quantity in reader.numbers:
                values = [row.readings[index].numbers.get(quantity) for row in self.rows]
                if numbers.get(quantity) != values and (
                    quantity != "faces" or quantity not in numbers
                ):
                    numbers[_free_name(quantity, reader, numbers)] = values
        return numbers


def _layout(reader: About) -> object:
    """Not its settings' wording, which a later release may change in the middle of a study."""
    return reader.name, reader.axes, reader.numbers, reader.settings.get("question")


def _free_name(name: str, reader: About, taken: Mapping[str, object]) -> str:
    while name in taken:
        name = f"{name}_{reader.name}"
    return name


def believe(classes: Sequence[str], weights: Iterable[float]) -> Belief:
    """The likeliest class, with the weights scaled to sum to 1."""
    given = dict(zip(classes, map(float, weights), strict=True))
    if not all(map(math.isfinite, given.values())):
        raise EvenhandError("A reader's network gave NaN. Set its precision to float32.")
    total = sum(given.values()) or 1.0
    return Belief(max(given, key=given.__getitem__), {name: w / total for name, w in given.items()})


def of_faces(
    picture: Picture, beliefs: dict[str, Belief] | None = None, **numbers: float
) -> Reading:
    """A reading that also counts and locates the picture's faces."""
    people = people_boxes(picture.faces, picture.image.size)
    return Reading(beliefs or {}, {"faces": len(picture.faces), **numbers}, people)


def of_people(
    picture: Picture,
    people: Sequence[Person],
    each: Sequence[Reading],
    counts: dict[str, int],
    main: Person | None = None,
) -> Reading:
    """The picture's reading, from one of each of its people."""

    def shares(box: Box) -> Box:
        return tuple(
            round(edge / side, 4)
            for edge, side in zip(map(float, box), picture.image.size * 2, strict=True)
        )  # type: ignore[return-value]

    main = main or main_person(people)
    own = next((one for person, one in zip(people, each, strict=True) if person is main), Reading())
    persons = tuple(
        Seen(shares(p.box), shares(p.head), one) for p, one in zip(people, each, strict=True)
    )
    faces = [person.face for person in people if person.face]
    covered = people_boxes(faces, picture.image.size) or tuple(seen.box for seen in persons)
    return replace(own, numbers={**counts, **own.numbers}, people=covered, persons=persons)


def of_each_face(
    picture: Picture, read_face: Callable[[Face], Reading], faces: Sequence[Face] | None = None
) -> Reading:
    faces = picture.faces if faces is None else faces
    people = left_to_right([around_face(face, picture.image.size) for face in faces])
    each = [read_face(person.face) for person in people if person.face]
    return of_people(picture, people, each, {"faces": len(people)})


def pooled(parts: Sequence[Readings]) -> Readings:
    """Of the same readers, except that each part may have been scored for another concept, or none."""
    readers = max((part.readers for part in parts), key=len)

    def merged(index: int, reader: About) -> About:
        own = [part.readers[index].settings for part in parts if index < len(part.readers)]
        joined = {
            key: " | ".join(dict.fromkeys(each.get(key, "") for each in own))
            for key in reader.settings
        }
        return replace(reader, settings=joined)

    rows = (
        replace(row, readings=(*row.readings, *[Reading()] * (len(readers) - len(row.readings))))
        for part in parts
        for row in part.rows
    )
    return Readings(tuple(merged(*each) for each in enumerate(readers)), tuple(rows))


def read(
    pictures: Iterable[Picture],
    readers: Sequence[Reader],
    earlier: Readings | None = None,
    thumbnails: float = MOST_THUMBNAILS,
) -> Readings:
    """Read one picture at a time, adding to `earlier` readings of the same pictures."""
    rows: list[Row] = []
    for index, picture in enumerate(pictures):
        scene = scene_of(picture.image)
        if earlier is None:
            small = _thumbnail(picture.image) if index < thumbnails else None
            row = Row(picture.file, scene, small, size=picture.image.size)
        elif index < len(earlier) and earlier.rows[index].scene == scene:
            row = earlier.rows[index]
        else:
            break
        rows.append(replace(row, readings=(*row.readings, *(r.read(picture) for r in readers))))
    else:
        if earlier is None or len(rows) == len(earlier):
            before = earlier.readers if earlier else ()
            return Readings((*before, *(reader.about for reader in readers)), tuple(rows))
    raise EvenhandError(
        f"The earlier readings are of other images: they part at image {len(rows) + 1} of "
        f"{len(earlier)}. Wire the same images to every reader of a chain."
    )


def _thumbnail(image: Image.Image) -> bytes:
    file = io.BytesIO()
    size = THUMBNAIL * 4 // 3, THUMBNAIL * 3 // 4 if image.width > image.height else THUMBNAIL
    small = ImageOps.contain(image, size) if max(image.size) > THUMBNAIL else image
    small.save(file, "jpeg", quality=75 if max(small.size) > 128 else 92)
    return file.getvalue()
