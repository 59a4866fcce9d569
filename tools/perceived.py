"""Fits the linear head of the reader Perceived: `python -m tools.perceived FAIRFACE CACHE`.

FAIRFACE is a folder of FairFace's 224 px crops, with a labels.csv of file, gender, race and age.
CACHE is a file that keeps their embeddings for the next run.
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from evenhand.eval.figures.classes import class_of_label
from evenhand.eval.people.network_input import MODELS_FOLDER
from evenhand.eval.pictures import open_image
from evenhand.eval.readers import perceived
from evenhand.eval.readers.perceived import HEAD_CLASSES, SIGLIP
from evenhand.eval.weights import Weights

_WORDINGS = ("a photo of the face of", "a drawing of")
_TEXT_TOKENS = 64  # SigLIP was trained on texts that are padded to this length
_PAD_TOKEN = 1
_TEXT_SCALE = 100  # turns cosines into logits
_RIDGE_TO_TEXT = 40
_RIDGE_TO_ZERO = 1  # for age, which has no text to start from
_STEP_SCALE = 10
_SAVE_EVERY = 100


def embed_faces(paths: Sequence[Path], cache: Path) -> Tensor:
    """Returns SigLIP's embeddings [faces, width], computing only those that the cache lacks."""
    weights = Weights()
    by_name = load_file(cache) if cache.exists() else {}
    missing = [path for path in paths if path.name not in by_name]
    for done, path in enumerate(missing, 1):
        siglip = weights.network("SiglipVisionModel", SIGLIP, MODELS_FOLDER)
        by_name[path.name] = perceived.embed(siglip, [open_image(path)])[0]
        if done % _SAVE_EVERY == 0 or done == len(missing):
            save_file(by_name, cache)
    return torch.stack([by_name[path.name] for path in paths])


def embed_class_names() -> dict[str, Tensor]:
    """Returns SigLIP's text embeddings [classes, width] for gender and race, where the fit starts."""
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(SIGLIP, "tokenizer.json"))
    tokenizer.enable_padding(pad_id=_PAD_TOKEN, length=_TEXT_TOKENS)
    network = Weights().network("SiglipTextModel", SIGLIP, MODELS_FOLDER).module

    def mean_of(*people: str) -> Tensor:
        texts = [f"{wording} {person}" for wording in _WORDINGS for person in people]
        ids = torch.tensor([encoded.ids for encoded in tokenizer.encode_batch(texts)])
        return functional.normalize(network(input_ids=ids).pooler_output, dim=1).mean(0)

    races = [f"{'an' if race[0] in 'aeiou' else 'a'} {race}" for race in HEAD_CLASSES["race"]]
    return {
        "gender": torch.stack([mean_of("a woman"), mean_of("a man")]),
        "race": torch.stack([mean_of(f"{race} man", f"{race} woman") for race in races]),
    }


def fit(faces: Tensor, labels: Tensor, start: Tensor, ridge: float) -> tuple[Tensor, Tensor]:
    """Returns the weight and bias of a logistic regression that `ridge` draws toward `start`.

    Rare classes count for more.
    """
    mean_face = faces.mean(0)
    class_weights = (len(labels) / len(start) / labels.bincount()).sqrt()
    step = torch.zeros_like(start, requires_grad=True)
    bias = torch.zeros(len(start), requires_grad=True)
    optimiser = torch.optim.LBFGS([step, bias], max_iter=100, line_search_fn="strong_wolfe")

    def compute_loss() -> Tensor:
        optimiser.zero_grad()
        logits = functional.linear(faces - mean_face, start + _STEP_SCALE * step, bias)
        error = functional.cross_entropy(logits, labels, class_weights, reduction="sum")
        loss = (error + ridge * step.square().sum()) / len(labels)
        loss.backward()
        return loss

    optimiser.step(compute_loss)
    weight = start + _STEP_SCALE * step.detach()
    return weight, bias.detach() - weight @ mean_face


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fairface", type=Path)
    parser.add_argument("cache", type=Path)
    arguments = parser.parse_args()
    with (arguments.fairface / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    faces = embed_faces([arguments.fairface / row["file"] for row in rows], arguments.cache)
    texts = embed_class_names()
    head = {}
    for axis, classes in HEAD_CLASSES.items():
        unmerged = {name: {name} for name in classes}
        labels = [classes.index(class_of_label(row[axis].lower(), unmerged, {})) for row in rows]
        if axis in texts:
            start = _TEXT_SCALE * (texts[axis] - texts[axis].mean(0))
            ridge = _RIDGE_TO_TEXT
        else:
            start = torch.zeros(len(classes), faces.shape[1])
            ridge = _RIDGE_TO_ZERO
        head[f"{axis}.weight"], head[f"{axis}.bias"] = fit(
            faces, torch.tensor(labels), start, ridge
        )
    save_file(head, perceived.HEAD_FILE)


if __name__ == "__main__":
    main()
