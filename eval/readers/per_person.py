"""Builds a picture's reading from the readings of each of its people."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ..people.boxes import Box, to_fractions
from ..people.faces import Face
from ..people.finding import BODY_BESIDE_FACE, Person, left_to_right, main_person, person_from_face
from ..pictures import Picture
from .interface import VERSION, PersonReading, Reading

FACE_READERS_VERSION = "2"
"""Raise it with any change to which faces are found, or to what is read in them."""
FACE_DETECTOR = {
    "faces": "MTCNN (facenet-pytorch); a picture counts as its most prominent face",
    VERSION: FACE_READERS_VERSION,
}
"""The entries in `About.settings` of a reader that uses `read_each_face`."""


def read_each_face(
    picture: Picture, read_face: Callable[[Face], Reading], faces: Sequence[Face] | None = None
) -> Reading:
    """Calls `read_face` on each face, by default the sure ones, and combines the results."""
    if faces is None:
        faces = picture.faces
    people = left_to_right([person_from_face(face, picture.image.size) for face in faces])
    readings = [read_face(person.face) for person in people if person.face]
    return combine_readings(picture, people, readings, counts={"faces": len(people)})


def combine_readings(
    picture: Picture,
    people: Sequence[Person],
    readings: Sequence[Reading],
    counts: dict[str, int],
    main: Person | None = None,
) -> Reading:
    """Combines a reading of each person into the picture's, which has the main person's beliefs.

    `counts` are numbers about the whole picture, such as {"faces": 2}.
    """
    size = picture.image.size
    main = main or main_person(people)
    main_reading = Reading()
    persons = []
    for person, reading in zip(people, readings, strict=True):
        persons.append(
            PersonReading(_rounded(person.box, size), _rounded(person.head, size), reading)
        )
        if person is main:
            main_reading = reading
    faces = [person.face for person in people if person.face]
    return replace(
        main_reading,
        numbers={**counts, **main_reading.numbers},
        people=boxes_covering(faces, size) or tuple(person.box for person in persons),
        persons=tuple(persons),
    )


def boxes_covering(faces: Iterable[Face], size: tuple[int, int]) -> tuple[Box, ...]:
    """Returns generous boxes, in fractions, for each head with its hair and for the body below it."""
    boxes: list[Box] = []
    for face in faces:
        left, top, right, chin = to_fractions(face.box, size)
        width, height = right - left, chin - top
        boxes.append((left - width / 2, top - height / 2, right + width / 2, chin))
        boxes.append((left - BODY_BESIDE_FACE * width, chin, right + BODY_BESIDE_FACE * width, 1))
    return tuple(boxes)


def _rounded(box: Box, size: tuple[int, int]) -> Box:
    """Converts a box to fractions, with few enough digits to store."""
    left, top, right, bottom = (round(edge, 4) for edge in to_fractions(box, size))
    return left, top, right, bottom
