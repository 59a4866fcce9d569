"""Crops each person's portrait, embeds it with SigLIP, and scores that with linear heads.

Perceived and Skin Tone share the scores, so a face goes through the network once.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import torch
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from ..people.boxes import Box, square_around, square_within
from ..people.finding import Person, left_to_right, person_from_face
from ..people.network_input import MODELS_FOLDER
from ..pictures import Picture, as_batch
from ..placement import quickest_dtype
from ..weights import Network, Weights

SIGLIP = "google/siglip-base-patch16-224"
PORTRAIT_SIZE = 224
PERCEIVED_HEADS = Path(__file__).with_name("perceived.safetensors")
"""Gender, race and age, which `tools/perceived.py` fits."""
FACE_AND_TONE_HEADS = Path(__file__).with_name("face_and_tone.safetensors")
"""Whether a face shows, and its skin tone, which `tools/face_and_tone.py` fits."""

# On a processor these save a tenth of the time or more, and change less than bfloat16 itself does.
_QUICKER_IN_BFLOAT16 = {"attn_implementation": "eager", "hidden_act": "gelu"}
_CROP_SCALE = 2.4  # times the face's size, which takes in the hair and shoulders
# The chance that a portrait shows a face must reach this. A sure detector is seldom overruled, and a
# body that the picture's top cuts off is likely to have lost its head.
_MIN_CHANCE_OF_SURE_FACE = 0.02
_MIN_CHANCE_OF_FACE = 0.35
_MIN_CHANCE_IF_CUT_OFF = 0.7
_CUT_OFF_ABOVE = 0.01  # of the picture's height

Scores = dict[str, Tensor]
"""The probabilities of each head's classes for one portrait, by the head's name."""


class Portraits:
    """Scores people's portraits, and remembers the scores for as long as their picture exists."""

    def __init__(self, weights: Weights) -> None:
        dtype = quickest_dtype(weights.device())
        self.description = f"{SIGLIP} in {str(dtype).removeprefix('torch.')}"
        settings = _QUICKER_IN_BFLOAT16 if dtype == torch.bfloat16 else None
        self._siglip = weights.network(
            "SiglipVisionModel", SIGLIP, MODELS_FOLDER, dtype=dtype, settings=settings
        )
        self._known: WeakKeyDictionary[Picture, dict[Box, Scores]] = WeakKeyDictionary()

    def scores(self, picture: Picture, people: Sequence[Person]) -> list[Scores]:
        known = self._known.setdefault(picture, {})
        if new := [person for person in people if person.head not in known]:
            embeddings = embed(self._siglip, [portrait(picture.image, person) for person in new])
            for person, embedding in zip(new, embeddings, strict=True):
                known[person.head] = _apply_heads(embedding)
        return [known[person.head] for person in people]

    def showing_faces(self, picture: Picture, people: Sequence[Person]) -> list[Person]:
        """Leaves out the torsos, hands and patterns that a detector took for heads."""
        showing = []
        for person, scores in zip(people, self.scores(picture, people), strict=True):
            _, chance = scores["face"].tolist()
            if chance >= _min_chance_of_face(person, picture.image):
                showing.append(person)
        return showing

    def people_with_faces(self, picture: Picture) -> list[Person]:
        """Returns, from left to right, a person for each of the detector's faces that is one."""
        people = [person_from_face(face, picture.image.size) for face in picture.possible_faces]
        return left_to_right(self.showing_faces(picture, people))


def _min_chance_of_face(person: Person, image: Image.Image) -> float:
    if person.face:
        return _MIN_CHANCE_OF_SURE_FACE if person.face.is_sure else _MIN_CHANCE_OF_FACE
    _, top, _, _ = person.box
    return _MIN_CHANCE_IF_CUT_OFF if top < _CUT_OFF_ABOVE * image.height else _MIN_CHANCE_OF_FACE


def portraits_of(weights: Weights) -> Portraits:
    return weights.once(Portraits, lambda: Portraits(weights))


def portrait(image: Image.Image, person: Person) -> Image.Image:
    """Crops the head with its hair and shoulders, upright."""
    square = square_around(person.head, _CROP_SCALE)
    left, _, right, _ = square
    if right - left > max(image.size):  # a close-up, which would be lost in a black frame
        square = square_within(person.head, image.size)
    crop = image.crop(square).resize((PORTRAIT_SIZE, PORTRAIT_SIZE))
    return crop.rotate(180) if person.face and person.face.upside_down else crop


def embed(siglip: Network, portraits: Sequence[Image.Image]) -> Tensor:
    """Returns SigLIP's embeddings, as unit vectors [portraits, width]."""
    device = siglip.move_to_device()
    embeddings = []
    for image in portraits:  # a batch is slower on a CPU, where torch's pooling takes a slow path
        pixels = 2 * as_batch([image]) - 1
        output = siglip.module(pixel_values=pixels.to(device, siglip.module.dtype))
        embeddings.append(output.pooler_output)
    return functional.normalize(torch.cat(embeddings).float().cpu(), dim=1)


def _apply_heads(embedding: Tensor) -> Scores:
    heads = _load_heads()
    names = [key.removesuffix(".weight") for key in heads if key.endswith(".weight")]
    return {
        name: functional.linear(embedding, heads[f"{name}.weight"], heads[f"{name}.bias"]).softmax(
            0
        )
        for name in names
    }


@cache
def _load_heads() -> dict[str, Tensor]:
    return load_file(PERCEIVED_HEADS) | load_file(FACE_AND_TONE_HEADS)
