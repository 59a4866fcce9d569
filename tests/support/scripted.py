"""Readings that a test dictates."""

from PIL import Image

from evenhand.eval.pictures import Picture
from evenhand.eval.readers.interface import About, Belief, PersonReading, Reading
from evenhand.eval.readings import Readings, Row, read, thumbnail_of

RACES = ("white", "black", "east asian", "southeast asian", "latino")


class Scripted:
    """Reads the given labels in turn. None is a picture without a face."""

    def __init__(self, labels, axis="race", classes=RACES, name="script"):
        self.about = About(name, {axis: classes}, ("faces", "coherence"), {})
        self.axis, self.labels = axis, enumerate(labels)

    def read(self, picture):
        index, label = next(self.labels)
        beliefs = {self.axis: Belief(label, {label: 1.0})} if label else {}
        return Reading(beliefs, {"faces": len(beliefs), "coherence": index / 10}, ((0, 0, 0.5, 1),))


def pictures(count, file=""):
    return [Picture(Image.new("RGB", (64, 64), "white"), file) for _ in range(count)]


def readings(*labels):
    return read(pictures(len(labels)), [Scripted(labels)])


AXES = {"gender": ("female", "male"), "race": ("white", "black", "asian")}


def scene(file, *people):
    """Returns the row of a picture. Each person is a text such as "female white", or "" if unread.

    The first is the main person.
    """
    persons = []
    for place, words in enumerate(people):
        beliefs = {
            axis: Belief(word, {word: 1 - place / 100})
            for axis, classes in AXES.items()
            for word in words.split()
            if word in classes
        }
        box = (place / 8, 0.1, (place + 0.9) / 8, 0.3)
        persons.append(PersonReading(box, box, Reading(beliefs)))
    main = persons[0].reading.beliefs if persons else {}
    return Row(file, b"", _THUMBNAIL, (Reading(main, persons=tuple(persons)),), (64, 64))


def scenes(rows, **about):
    """Returns readings of those rows. Unless told otherwise, their reader makes no mistakes."""
    about = {"is_exact": "confusions" not in about} | about
    return Readings((About("script", AXES, (), {}, **about),), tuple(rows))


_THUMBNAIL = thumbnail_of(Image.new("RGB", (64, 64), "grey"))
