"""Readers chosen by name, as the command line and study files choose them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...casting.errors import EvenhandError
from ...casting.mix import parse_mix
from ..readings import Reader
from .ask import Ask
from .coherence import Coherence, questions_for
from .face_count import FaceCount
from .fairface import FairFace, FairFaceWeights
from .placement import best_device
from .skin import SkinTone
from .vqa import FOLDER, MODELS, Blip, Vqa, dtype_for

NAMES = ("fairface", "ask", "skin", "coherence")
DEFAULT_ASK = "gender: female, male"


def check_names(names: Sequence[str], known: Sequence[str], what: str) -> None:
    if not names or (set(names) - set(known)):
        raise EvenhandError(f"The {what} are some of {', '.join(known)}, not '{', '.join(names)}'.")


@dataclass(frozen=True)
class Selection:
    """`models` are folders laid out like ComfyUI's `models`, or that hold the weights directly."""

    names: tuple[str, ...]
    ask: str = DEFAULT_ASK
    ask_people: bool = True
    vqa: tuple[str, ...] = tuple(MODELS)
    wording: str = "plain"
    crop: str = "aligned"
    races: str = "seven"
    precision: str = "auto"
    models: tuple[Path, ...] = ()

    def __post_init__(self) -> None:
        check_names(self.names, NAMES, "readers")
        check_names(self.vqa, list(MODELS), "VQA models")
        parse_mix(self.ask)
        questions_for(["person"], self.wording)

    def readers(self, concepts: Sequence[str] = ()) -> list[Reader]:
        """Weights are loaded by the first call. With no concept, coherence is left out."""
        readers = [*self._fixed_readers]
        if concepts and "coherence" in self.names:
            readers.append(
                Coherence([self._vqa_models[n] for n in self.vqa], concepts, self.wording)
            )
        return readers

    def _folders(self, name: str) -> list[Path]:
        """Those given, then those of the ComfyUI that the pack sits in, then `./models`."""
        host = Path(__file__).parents[4:5]
        beside = [folder / "models" for folder in host if (folder / "comfy").is_dir()]
        return [
            path
            for root in (*self.models, *beside, Path.cwd() / "models")
            for path in (root / name, root)
        ]

    @cached_property
    def _fixed_readers(self) -> list[Reader]:
        readers: dict[str, Reader] = {"skin": SkinTone()}
        if "fairface" in self.names:  # first, since its file is the likeliest to be missing
            readers["fairface"] = FairFace(
                FairFaceWeights(self._folders("fairface")), self.crop, self.races
            )
        if "ask" in self.names:
            blip = self._vqa_models["blip"]
            assert isinstance(blip, Blip)
            readers["ask"] = Ask(blip, parse_mix(self.ask), self.ask_people)
        return [readers[name] for name in self.names if name in readers] or [FaceCount()]

    @cached_property
    def _vqa_models(self) -> dict[str, Vqa]:
        needed = dict.fromkeys(
            ["blip"] * ("ask" in self.names) + [*self.vqa] * ("coherence" in self.names)
        )
        dtype = dtype_for(self.precision, best_device())
        return {name: MODELS[name](self._folders(FOLDER), dtype) for name in needed}
