"""Fits the heads `face` and `tone`: `python -m tools.face_and_tone FAIRFACE GENERATED CACHE`.

FAIRFACE holds FairFace's `train/`, with a padding of 0.25, and `fairface_label_train.csv`.
GENERATED holds the pictures that eval/readers/HEADS-CREDITS names, and a labels.csv whose column
`file` lists them. CACHE is a file that keeps the embeddings for the next run.
"""

import argparse
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from evenhand.eval.readers.portraits import FACE_AND_TONE_HEADS
from evenhand.eval.readers.skin import TONES

from .face_and_tone_examples import fairface_examples, generated_examples
from .linear_heads import embed_all, faces_of, fit, head_from_texts

_TONES_FILE = Path(__file__).with_name("face_and_tone_labels.tsv")
# FairFace has no tones, but these faces, at many exposures, teach that shade changes none.
_TONES_OF_RACES = {"White": ("light",), "Black": ("medium", "dark")}
_FACES_OF_A_RACE = 150
_LOOKS_OF_TONES = ("fair", "tan brown", "very dark")
_NO_FACE = (
    "the back of a person's head",
    "a torso without a head",
    "a hand",
    "an animal",
    "an object",
)
_FACE = ("a person's face", "a face in profile", "a face with a surgical mask", "a cartoon face")
_WEIGHT_OF_TONE_LABELS = 3.0  # they are few, and say more than a race does
_FACE_RIDGE = 2
_TONE_RIDGE = 10


def fit_face(faces: Tensor, others: Tensor) -> tuple[Tensor, Tensor]:
    is_face = torch.arange(len(faces) + len(others)) < len(faces)
    allowed = torch.stack([~is_face, is_face], 1)
    start = head_from_texts([[f"a photo of {each}" for each in kind] for kind in (_NO_FACE, _FACE)])
    return fit(torch.cat([faces, others]), allowed, torch.ones(len(allowed)), start, _FACE_RIDGE)


def fit_tone(by_race: dict[str, Tensor], generated: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    lines = _TONES_FILE.read_text(encoding="utf-8").splitlines()
    tone_of = dict(line.split("\t") for line in lines if not line.startswith("#"))
    examples = [(face, _TONES_OF_RACES[race], 1.0) for race in by_race for face in by_race[race]]
    examples += [
        (face, (tone_of[name],), _WEIGHT_OF_TONE_LABELS)
        for name, face in generated.items()
        if name in tone_of
    ]
    faces, meant, weights = zip(*examples, strict=True)
    allowed = torch.tensor([[tone in tones for tone in TONES] for tones in meant])
    start = head_from_texts([faces_of(f"a person with {look} skin") for look in _LOOKS_OF_TONES])
    return fit(torch.stack(faces), allowed, torch.tensor(weights), start, _TONE_RIDGE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("fairface", "generated", "cache"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    cache = arguments.cache
    by_race = {
        race: embed_all(fairface_examples(arguments.fairface, race, _FACES_OF_A_RACE), cache)
        for race in _TONES_OF_RACES
    }
    portraits, other_crops = generated_examples(arguments.generated)
    generated = embed_all(portraits, cache)
    heads = {}
    heads["face.weight"], heads["face.bias"] = fit_face(
        torch.cat([generated, *by_race.values()]), embed_all(other_crops, cache)
    )
    heads["tone.weight"], heads["tone.bias"] = fit_tone(
        by_race, dict(zip(portraits, generated, strict=True))
    )
    save_file(heads, FACE_AND_TONE_HEADS)


if __name__ == "__main__":
    main()
