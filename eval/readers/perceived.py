"""The reader Perceived, the default for gender, race and age. `portraits.py` runs its network."""

from ...mix.axes import Mix
from ..people.finding import Finder, Person, main_person
from ..pictures import Picture
from .confusions import confusion_of
from .interface import VERSION, About, Belief, Reading, believe
from .namings import HEAD_CLASSES, Naming, namings_for
from .per_person import FACE_READERS_VERSION, combine_readings
from .portraits import Portraits, Scores

NO_FACE_SHOWS = "no face shows"


class Perceived:
    """Reads everybody who shows a face.

    With `faces_first`, the finder is asked only about a picture in which no face was found.
    """

    def __init__(
        self, portraits: Portraits, finder: Finder, mix: Mix, faces_first: bool = False
    ) -> None:
        self.portraits = portraits
        self.finder = finder
        self.faces_first = faces_first
        self.namings = namings_for(mix)
        self.about = About(
            name="perceived",
            axes={naming.axis: naming.classes for naming in self.namings.values()},
            numbers=("faces", "people"),
            settings={
                "people": f"{finder.description}; a picture counts as its most prominent face",
                "model": f"{portraits.description}, with a linear head fitted on FairFace's faces",
                VERSION: FACE_READERS_VERSION,
            },
            caveat="Perceived's gender is binary. On generated pictures it agreed with human labels for "
            "94% of genders and 83% of races (of three), but only 59 to 78% of Asian faces. Its age bands "
            "are right about half the time. Only an axis with labels is corrected for such errors.",
            confusions={
                naming.axis: confusion_of(axis, naming.labels)
                for axis, naming in self.namings.items()
            },
        )

    def read(self, picture: Picture) -> Reading:
        people = self.portraits.people_with_faces(picture) if self.faces_first else []
        people = people or self.finder.find(picture)
        readable = self._readable(picture, people)
        scores = dict(zip(map(id, readable), self.portraits.scores(picture, readable), strict=True))
        readings = [self._reading(scores.get(id(person))) for person in people]
        counts = {"faces": len(readable), "people": len(people)}
        return combine_readings(picture, people, readings, counts, main_person(readable))

    def _readable(self, picture: Picture, people: list[Person]) -> list[Person]:
        """The detector misses some faces, so with none found, the largest body's head is tried."""
        with_faces = [person for person in people if person.face]
        if readable := self.portraits.showing_faces(picture, with_faces):
            return readable
        largest = main_person([person for person in people if not person.face])
        return self.portraits.showing_faces(picture, [largest] if largest else [])

    def _reading(self, scores: Scores | None) -> Reading:
        if scores is None:
            return Reading(why_unread=NO_FACE_SHOWS)
        beliefs = {}
        for axis, naming in self.namings.items():
            chances = dict(zip(HEAD_CLASSES[axis], scores[axis].tolist(), strict=True))
            beliefs[naming.axis] = _summed(chances, naming)
        return Reading(beliefs)


def _summed(chances: dict[str, float], naming: Naming) -> Belief:
    """Adds up the chances of the head's classes in the reported ones."""
    by_label = dict.fromkeys(naming.classes, 0.0)
    for name, chance in chances.items():
        if name in naming.labels:
            by_label[naming.labels[name]] += chance
    return believe(naming.classes, by_label.values())
