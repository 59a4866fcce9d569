"""The reader Perceived, the default for gender, race and age.

SigLIP embeds a crop of each face, and a linear head classifies it. `tools/perceived.py` fits the head.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from ...mix.axes import Axis, Mix
from ..figures.aliases import match_column, parse_aliases
from ..people.boxes import square_around
from ..people.finding import Finder, Person, main_person
from ..pictures import Picture, as_batch
from ..readings import Column
from ..weights import Network
from .confusions import confusion_of
from .fairface import AGES, RACES
from .interface import About, Belief, Reading, believe
from .per_person import combine_readings

SIGLIP = "google/siglip-base-patch16-224"
HEAD_FILE = Path(__file__).with_name("perceived.safetensors")
HEAD_CLASSES = {"gender": ("female", "male"), "race": RACES, "age": AGES}
# As in the 2020 United States census, where Latino is no race but an origin across them.
_BROAD_RACES = {
    "white": "white",
    "middle eastern": "white",
    "black": "black",
    "east asian": "asian",
    "southeast asian": "asian",
    "indian": "asian",
}
_CROP_SIZE = 224
_CROP_SCALE = 2.4  # times the face's size, which takes in the hair and shoulders
_BATCH_SIZE = 8


@dataclass(frozen=True)
class Naming:
    """The words in which one of the head's axes is reported."""

    axis: str
    labels: dict[str, str]
    """What each of the head's classes is reported as. One that is missing counts for nothing."""


class Perceived:
    """Reads everybody who shows a face. Where nobody does, it reads the main person's head."""

    def __init__(self, siglip: Network, finder: Finder, mix: Mix) -> None:
        self.siglip = siglip
        self.finder = finder
        self.namings = namings_for(mix)
        self.about = About(
            name="perceived",
            axes={
                naming.axis: tuple(dict.fromkeys(naming.labels.values()))
                for naming in self.namings.values()
            },
            numbers=("faces", "people"),
            settings={
                "people": f"{finder.description}; a picture counts as its most prominent face",
                "model": f"{SIGLIP}, with a linear head fitted on FairFace's faces",
            },
            caveat="Perceived's gender is binary. On generated pictures it agreed with human labels for "
            "95 of 96 genders and 82 of 98 races (of three), but only 13 of 22 Asian faces. Its age bands "
            "are right less than half the time. Only an axis with labels is corrected for such errors.",
            confusions={
                naming.axis: confusion_of(axis, naming.labels)
                for axis, naming in self.namings.items()
            },
        )

    def read(self, picture: Picture) -> Reading:
        people = self.finder.find(picture)
        main = main_person(people)
        readable = [index for index, person in enumerate(people) if person.face or person is main]
        readings = [Reading()] * len(people)
        if readable:
            portraits = [_portrait(picture.image, people[index]) for index in readable]
            for index, embedding in zip(readable, embed(self.siglip, portraits), strict=True):
                readings[index] = Reading(self._classify(embedding))
        faces = [person.face for person in people if person.face]
        return combine_readings(
            picture, people, readings, {"faces": len(faces), "people": len(people)}
        )

    def _classify(self, embedding: Tensor) -> dict[str, Belief]:
        head = _load_head()
        beliefs = {}
        for axis, naming in self.namings.items():
            logits = functional.linear(embedding, head[f"{axis}.weight"], head[f"{axis}.bias"])
            by_label = dict.fromkeys(naming.labels.values(), 0.0)
            for name, chance in zip(HEAD_CLASSES[axis], logits.softmax(0).tolist(), strict=True):
                if name in naming.labels:
                    by_label[naming.labels[name]] += chance
            beliefs[naming.axis] = believe(list(by_label), by_label.values())
        return beliefs


def _portrait(image: Image.Image, person: Person) -> Image.Image:
    """Crops the head with its hair and shoulders, upright."""
    crop = image.crop(square_around(person.head, _CROP_SCALE)).resize((_CROP_SIZE, _CROP_SIZE))
    return crop.rotate(180) if person.face and person.face.upside_down else crop


def embed(siglip: Network, portraits: Sequence[Image.Image]) -> Tensor:
    """Returns SigLIP's embeddings, as unit vectors [portraits, width]."""
    device = siglip.move_to_device()
    embeddings = []
    for start in range(0, len(portraits), _BATCH_SIZE):
        pixels = as_batch(portraits[start : start + _BATCH_SIZE]).to(device)
        embeddings.append(siglip.module(pixel_values=2 * pixels - 1).pooler_output)
    return functional.normalize(torch.cat(embeddings).float().cpu(), dim=1)


@cache
def _load_head() -> dict[str, Tensor]:
    return load_file(HEAD_FILE)


def namings_for(mix: Mix) -> dict[str, Naming]:
    """Returns how to report each of the head's axes in the mix's words, such as "sex: woman, man".

    An axis that the mix lacks keeps the head's words. A race that the mix does not name counts for
    its broad group, and Latino for none.
    """
    namings = {}
    for axis, classes in HEAD_CLASSES.items():
        unchanged = {name: name for name in classes}
        column = Column(name=axis, axis=axis, reader="", classes=classes, beliefs=[])
        match = match_column(column, mix, parse_aliases())
        if not match or not _is_enough(len(match.classes), match.axis):
            namings[axis] = Naming(axis, unchanged)
            continue
        asked = {name: attribute for attribute, names in match.classes.items() for name in names}
        labels = dict(asked)
        for name, group in (_BROAD_RACES if axis == "race" else unchanged).items():
            labels.setdefault(name, asked.get(group, group))
        namings[axis] = Naming(match.axis.name, labels)
    return namings


def other_axes(mix: Mix) -> tuple[Axis, ...]:
    """Returns the axes of the mix that Perceived cannot read."""
    readable = set()
    for naming in namings_for(mix).values():
        for axis in mix.axes:
            known = set(axis.written) & set(naming.labels.values())
            if axis.name == naming.axis and _is_enough(len(known), axis):
                readable.add(axis.name)
    return tuple(axis for axis in mix.overall().axes if axis.name not in readable)


def _is_enough(known_attributes: int, axis: Axis) -> bool:
    """Perceived reads an axis if it knows two of its attributes, or its only one."""
    return known_attributes >= min(2, len(axis.written))
