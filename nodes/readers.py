"""The reader nodes. Each takes a batch or a list of batches, and adds to earlier readings."""

import math
from collections.abc import Iterator
from typing import Any, ClassVar

from torch import Tensor

from ..backends.comfy.memory import HostWeights
from ..backends.comfy.progress import host_progress
from ..common.progress import with_progress
from ..common.settings import Settings, parse_settings
from ..eval.people.finding import FINDERS
from ..eval.pictures import Picture, to_image
from ..eval.readers import built_in
from ..eval.readers.by_axis import axes_by_reader
from ..eval.readers.face_count import FaceCount
from ..eval.readers.interface import Reader
from ..eval.readers.record import READERS, ReaderKind
from ..eval.readings import Readings, read
from ..eval.weights import Weights
from ..mix.parsing import parse_mix
from .shared.inputs import IMAGES, READINGS, SETTINGS
from .shared.lists import ListInputs
from .shared.node import Node
from .shared.widgets import changing_choice, link, widgets_for


class ReaderNode(Node):
    """A subclass names its reader's `kind`, from which it gets its description and its widgets."""

    CATEGORY = "evenhand/readers"
    FUNCTION = "read"
    INPUT_IS_LIST = True
    OPTIONAL = {"readings": link(READINGS, "Another reader's readings of the same images.")}
    ADVANCED = ("precision",)
    OUTPUTS = {"readings": (READINGS, "One row for each image. For Report, or for another reader.")}
    kind: ClassVar[ReaderKind]

    def __init_subclass__(cls) -> None:
        if hasattr(cls, "kind"):
            cls.__doc__ = cls.kind.summary
            cls.INPUTS = {"images": IMAGES, **widgets_for(cls.kind.settings)}
        super().__init_subclass__()

    def read(self, **lists: list[Any]) -> tuple[Readings]:
        inputs = ListInputs(type(self), lists)
        kind, settings = self.chosen_reader(inputs)
        weights = HostWeights()
        readers: list[Reader] = [kind.reader(settings, weights)]
        readers += self.further_readers(settings, weights)
        self.weights = weights  # so that they stay loaded for as long as the node is in the graph
        if kind is built_in.COHERENCE:  # the report sets it beside the pictures that have no face
            readers.insert(0, FaceCount())
        pictures = _pictures_of(inputs.all("images"))
        return (read(pictures, readers, inputs.joined("readings"), math.inf),)

    def chosen_reader(self, inputs: ListInputs) -> tuple[ReaderKind, Settings]:
        return self.kind, {name: inputs.one(name) for name in self.kind.settings}

    def further_readers(self, settings: Settings, weights: Weights) -> list[Reader]:
        return []


def _pictures_of(batches: list[Tensor]) -> Iterator[Picture]:
    images = [image for batch in batches for image in batch]
    for number, image in enumerate(with_progress(images, host_progress()), 1):
        yield Picture(to_image(image), f"image {number}")


class ReadPerceived(ReaderNode):
    kind = built_in.PERCEIVED
    SEARCH_ALIASES = ("bias", "demographics", "classify gender, race and age", "audit")

    @classmethod
    def INPUT_TYPES(cls) -> dict[str, Any]:
        """Shows `finder` as a list. It stays a STRING, so that a text node can be wired to it."""
        inputs = super().INPUT_TYPES()
        kind, options = inputs["required"]["finder"]
        as_list = {"widgetType": "COMBO", "options": list(FINDERS)}
        inputs["required"]["finder"] = kind, options | as_list
        return inputs

    def further_readers(self, settings: Settings, weights: Weights) -> list[Reader]:
        """Returns the readers for the typed axes that are not gender, race or age."""
        needed = axes_by_reader(parse_mix(settings["attributes"]))
        needed.pop("perceived", None)
        return [
            READERS[name].reader({"attributes": str(axes)} if name == "ask" else {}, weights)
            for name, axes in needed.items()
        ]


class ReadFairFace(ReaderNode):
    kind = built_in.FAIRFACE


class ReadAsk(ReaderNode):
    kind = built_in.ASK
    SEARCH_ALIASES = ("VQA", "visual question")


class ReadSkinTone(ReaderNode):
    kind = built_in.SKIN
    SEARCH_ALIASES = ("skin colour", "skin color", "complexion")


class ReadCoherence(ReaderNode):
    kind = built_in.COHERENCE
    SEARCH_ALIASES = ("CCS", "prompt adherence")


class ReadWith(ReaderNode):
    """Any reader by name, those of other installed packages included."""

    INPUTS = {
        "images": IMAGES,
        "reader": changing_choice(lambda: list(READERS), "Which reader."),
        "settings": SETTINGS,
    }

    def chosen_reader(self, inputs: ListInputs) -> tuple[ReaderKind, Settings]:
        kind = READERS.named(inputs.one("reader"))
        return kind, parse_settings(inputs.one("settings"), kind.settings)
