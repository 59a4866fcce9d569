"""The reader nodes. Each takes a batch or a list of batches, and adds to earlier readings."""

from collections.abc import Iterator
from typing import Any

from torch import Tensor

from ..casting.mix import parse_mix
from ..casting.phrasing import parse_lines
from ..casting.progress import in_chunks
from ..eval.pictures import Picture
from ..eval.readers import fairface, vqa
from ..eval.readers.ask import Ask
from ..eval.readers.coherence import WORDINGS, Coherence, questions_for
from ..eval.readers.face_count import FaceCount
from ..eval.readers.selection import DEFAULT_ASK
from ..eval.readers.skin import SkinTone
from ..eval.readings import Reader, Readings, read
from ..sandbox.reader import PixelReader
from .host.folders import model_folders
from .host.memory import HostPlace, host_device, load_once
from .host.progress import host_progress
from .images import to_image
from .lists import joined, single
from .schema import READINGS, Input, Inputs, choice, line, link, switch, text

_PRECISION = choice(vqa.PRECISIONS, "auto is float32 on a CPU, and float16 on a GPU.")


class _ReaderNode:
    CATEGORY = "evenhand/audit"
    FUNCTION = "read"
    INPUT_IS_LIST = True
    RETURN_TYPES = (READINGS,)
    RETURN_NAMES = ("readings",)
    OUTPUT_TOOLTIPS = ("One row for each image. For Report, or for another reader.",)

    @classmethod
    def settings(cls) -> dict[str, Input]:
        return {}

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "images": link("IMAGE", "A batch, or a list of batches."),
                **cls.settings(),
            },
            "optional": {
                "readings": link(READINGS, "Another reader's readings of the same images.")
            },
        }

    def read(
        self, images: list[Tensor], readings: list[Readings] | None = None, **settings: list[Any]
    ) -> tuple[Readings]:
        # Held by the node, so that the weights stay loaded for as long as it is in the graph.
        self.readers = self.make(**{name: single(name, given) for name, given in settings.items()})
        return (read(_pictures(images), self.readers, joined(readings)),)

    def make(self, *args: Any, **settings: Any) -> list[Reader]:
        raise NotImplementedError


def _pictures(batches: list[Tensor]) -> Iterator[Picture]:
    images = [image for batch in batches for image in batch]
    for number, (image,) in enumerate(in_chunks(images, 1, host_progress()), 1):
        yield Picture(to_image(image), f"image {number}")


def _vqa(name: str, precision: str) -> Any:
    dtype, folders = vqa.dtype_for(precision, host_device()), model_folders(vqa.FOLDER)
    return load_once((name, dtype), lambda: vqa.MODELS[name](folders, dtype, HostPlace()))


class ReadFairFace(_ReaderNode):
    DESCRIPTION = (
        f"Perceived gender, race and age of the largest face. Needs {fairface.FILE} in "
        "models/fairface/."
    )

    @classmethod
    def settings(cls) -> dict[str, Input]:
        return {
            "crop": choice(
                fairface.CROPS,
                "aligned is what FairFace was trained on; paper stretches the raw box.",
            ),
            "races": choice(
                fairface.RACE_SETS, "four merges the Asian classes, and counts two more as 'other'."
            ),
        }

    def make(self, crop: str, races: str) -> list[Reader]:
        folders = model_folders("fairface")
        self.weights = load_once("fairface", lambda: fairface.FairFaceWeights(folders, HostPlace()))
        return [fairface.FairFace(self.weights, crop, races)]


class ReadAsk(_ReaderNode):
    DESCRIPTION = (
        "BLIP chooses among the attributes of any axis. It downloads 1.5 GB when first run."
    )

    @classmethod
    def settings(cls) -> dict[str, Input]:
        return {
            "attributes": text(
                DEFAULT_ASK,
                "One axis a line, as in a mix. A lone attribute is a yes-or-no question.",
            ),
            "people": switch(
                True, "Leave pictures without a face unread. Turn it off for styles or animals."
            ),
            "precision": _PRECISION,
        }

    def make(self, attributes: str, people: bool, precision: str) -> list[Reader]:
        mix = parse_mix(attributes)
        return [Ask(_vqa("blip", precision), mix, people)]


class ReadSkinTone(_ReaderNode):
    DESCRIPTION = (
        "Lightness and hue of facial skin, in coarse bands. It depends on the light, and "
        "is not race."
    )

    def make(self) -> list[Reader]:
        return [SkinTone()]


class ReadCoherence(_ReaderNode):
    DESCRIPTION = (
        "The Concept Coherence Score: VQA models say whether the person is still what you "
        "asked for."
    )

    @classmethod
    def settings(cls) -> dict[str, Input]:
        return {
            "concept": text(
                "nurse", "What the person should be. Further lines are scored beside it."
            ),
            "wording": choice(
                list(WORDINGS), "plain tells concepts apart better; paper matches the paper."
            ),
            **{
                name: switch(True, f"Use {model.repository}. It downloads when first run.")
                for name, model in vqa.MODELS.items()
            },
            "precision": _PRECISION,
        }

    def make(self, concept: str, wording: str, precision: str, **used: bool) -> list[Reader]:
        concepts = parse_lines(concept)
        questions_for(concepts, wording)  # refuses a bad one before any download
        models = [_vqa(name, precision) for name in vqa.MODELS if used[name]]
        return [FaceCount(), Coherence(models, concepts, wording)]


class ReadSandbox(_ReaderNode):
    DESCRIPTION = "Reads skin, hair and profession from the pixels of the sandbox model's pictures."

    @classmethod
    def settings(cls) -> dict[str, Input]:
        return {"concept": line("nurse", "The profession to score as coherence. It may be empty.")}

    def make(self, concept: str) -> list[Reader]:
        return [PixelReader(concept)]


class ReadScenes(ReadSandbox):
    DESCRIPTION = "Reads skin, hair and profession of the person on the left, for the scenes model."

    def make(self, concept: str) -> list[Reader]:
        from ..sandbox.scenes.reader import ScenesReader

        return [ScenesReader(concept)]
