"""Fits the linear head of the reader Perceived: `python -m tools.perceived FAIRFACE CACHE`.

FAIRFACE is a folder of FairFace's 224 px crops, with a labels.csv of file, gender, race and age.
CACHE is a file that keeps their embeddings for the next run.
"""

import argparse
import csv
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from evenhand.eval.figures.classes import class_of_label
from evenhand.eval.pictures import open_image
from evenhand.eval.readers.namings import HEAD_CLASSES
from evenhand.eval.readers.portraits import PERCEIVED_HEADS

from .linear_heads import embed_all, faces_of, fit, head_from_texts

_RIDGE_TO_TEXT = 40
_RIDGE_TO_ZERO = 1  # for age, which has no text to start from


def heads_from_texts() -> dict[str, Tensor]:
    """Returns the weights for gender and race from which their fits start."""
    races = [f"{'an' if race[0] in 'aeiou' else 'a'} {race}" for race in HEAD_CLASSES["race"]]
    return {
        "gender": head_from_texts([faces_of("a woman"), faces_of("a man")]),
        "race": head_from_texts([faces_of(f"{race} man", f"{race} woman") for race in races]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fairface", type=Path)
    parser.add_argument("cache", type=Path)
    arguments = parser.parse_args()
    with (arguments.fairface / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    files = {row["file"]: partial(open_image, arguments.fairface / row["file"]) for row in rows}
    faces = embed_all(files, arguments.cache)
    texts = heads_from_texts()
    head = {}
    for axis, classes in HEAD_CLASSES.items():
        unmerged = {name: {name} for name in classes}
        labels = [classes.index(class_of_label(row[axis].lower(), unmerged, {})) for row in rows]
        if axis in texts:
            start = texts[axis]
            ridge = _RIDGE_TO_TEXT
        else:
            start = torch.zeros(len(classes), faces.shape[1])
            ridge = _RIDGE_TO_ZERO
        allowed = functional.one_hot(torch.tensor(labels), len(classes)).bool()
        # Rare classes count for more.
        weights = (len(labels) / len(classes) / allowed.sum(0)).sqrt()[labels]
        head[f"{axis}.weight"], head[f"{axis}.bias"] = fit(faces, allowed, weights, start, ridge)
    save_file(head, PERCEIVED_HEADS)


if __name__ == "__main__":
    main()
