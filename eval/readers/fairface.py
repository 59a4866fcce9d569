"""FairFace's ResNet-34: perceived gender, race and age."""

import hashlib
import pickle
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from ...common.errors import EvenhandError
from ..people.faces import Face, aligned_chip, find_faces, stretched_chip
from ..pictures import Picture
from ..placement import Placement, on_best_device
from ..readings import OTHER, About, Belief, Reading, believe, of_each_face
from .face_count import DETECTOR

FILE = "res34_fair_align_multi_7_20190809.pt"
CROPS, RACE_SETS = ("aligned", "paper"), ("seven", "four")
RACES = ("white", "black", "latino", "east asian", "southeast asian", "indian", "middle eastern")
GENDERS = ("male", "female")
AGES = ("0-2", "3-9", "10-19", "20-29", "30-39", "40-49", "50-59", "60-69", "70+")

_PAPER_RACES = ("white", "black", "asian", "indian")
_MERGED = {
    "east asian": "asian",
    "southeast asian": "asian",
    "latino": OTHER,
    "middle eastern": OTHER,
}
_SOURCE = "https://github.com/joojs/fairface"


class FairFaceWeights:
    """The network, from the first of `folders` that holds its file."""

    def __init__(self, folders: Sequence[Path], place: Placement = on_best_device) -> None:
        from torchvision.models import resnet34

        path = next((folder / FILE for folder in folders if (folder / FILE).is_file()), None)
        if path is None:
            raise EvenhandError(
                f"FairFace needs {FILE} in {folders[0]}. Download it through the link at "
                f"{_SOURCE}, or use the Ask reader, which needs no manual download."
            )
        with torch.device("meta"):
            network = resnet34(num_classes=18)
        try:
            weights = torch.load(path, map_location="cpu", weights_only=True)
            network.load_state_dict(weights, assign=True)
        except (
            RuntimeError,
            TypeError,
            EOFError,
            OSError,
            KeyError,
            pickle.UnpicklingError,
        ) as error:
            raise EvenhandError(
                f"{path} is damaged, or is not FairFace's ResNet-34 with 18 outputs. "
                f"Download it again through the link at {_SOURCE}."
            ) from error
        self.network = network.float().eval().requires_grad_(False)
        self.place = place
        self.sha256 = hashlib.sha256(path.read_bytes()).hexdigest()


class FairFace:
    def __init__(
        self,
        weights: FairFaceWeights,
        crop: str = "aligned",
        races: str = "seven",
    ) -> None:
        if crop not in CROPS or races not in RACE_SETS:
            raise EvenhandError(f"FairFace takes a crop of {CROPS} and races of {RACE_SETS}.")
        self.network, self.place = weights.network, weights.place
        self.paper_crop, self.four = crop == "paper", races == "four"
        self.about = About(
            "fairface",
            {"gender": GENDERS, "race": _PAPER_RACES if self.four else RACES, "age": AGES},
            ("faces",),
            {**DETECTOR, "weights": FILE, "sha256": weights.sha256, "crop": crop, "races": races},
            "FairFace's gender is binary, and its errors differ by group. On its own validation "
            "set it matches the label for about 94% of genders, 71% of seven races and 60% of ages.",
        )

    def read(self, picture: Picture) -> Reading:
        faces = find_faces(picture.image, paper=True) if self.paper_crop else picture.faces
        reading = of_each_face(picture, lambda face: self._read_face(picture, face), faces)
        if self.paper_crop and len(faces) > 1:  # the paper reads the largest
            return replace(reading, beliefs=self._read_face(picture, faces[0]).beliefs)
        return reading

    def _read_face(self, picture: Picture, face: Face) -> Reading:
        from torchvision.transforms.functional import normalize, to_tensor

        chip = (stretched_chip if self.paper_crop else aligned_chip)(picture.image, face)
        pixels = normalize(to_tensor(chip), (0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
        logits = self.network(pixels[None].to(self.place(self.network)))[0].cpu()
        race, gender, age = (part.softmax(0) for part in logits.split([7, 2, 9]))
        beliefs = {
            "gender": believe(GENDERS, gender),
            "race": believe(RACES, race),
            "age": believe(AGES, age),
        }
        if self.four:
            beliefs["race"] = _merged(beliefs["race"])
        return Reading(beliefs)


def _merged(seven: Belief) -> Belief:
    """The likeliest of the seven is renamed, so merging never changes who is counted where."""
    four = dict.fromkeys((*_PAPER_RACES, OTHER), 0.0)
    for race, probability in seven.probabilities.items():
        four[_MERGED.get(race, race)] += probability
    return Belief(_MERGED.get(seven.label, seven.label), four)
