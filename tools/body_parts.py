"""Fits the linear head that tells skin, hair and clothes apart: `python -m tools.body_parts DATA`.

DATA is the folder "generated" of the reference data. body_parts.tsv labels the patches of 31 of its
pictures, row by row: a digit is a `Part`, and a dot is no label. They are model-labelled: similar
patches within SAM's masks were clustered, and each cluster was named by looking at ten of its patches.
"""

import argparse
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from evenhand.eval.people.body_parts import HEAD_FILE, PATCHES_IN_A_PICTURE, Part, patch_features
from evenhand.eval.pictures import open_image
from evenhand.eval.weights import Weights

_LABELS_FILE = Path(__file__).with_suffix(".tsv")
_RIDGE = 0.02
_STEPS = 100


def labelled_patches(data: Path, weights: Weights) -> tuple[Tensor, Tensor]:
    """Returns the features [patches, width] and the parts [patches] of all that has a label."""
    features, parts = [], []
    for line in _LABELS_FILE.read_text(encoding="utf-8").splitlines():
        file, rows = line.split("\t")
        marks = rows.replace(" ", "")
        patches = patch_features(weights, open_image(data / file), PATCHES_IN_A_PICTURE)
        features.append(patches.flatten(0, 1)[torch.tensor([mark != "." for mark in marks])])
        parts += [int(mark) for mark in marks if mark != "."]
    return torch.cat(features), torch.tensor(parts)


def fit(features: Tensor, parts: Tensor) -> dict[str, Tensor]:
    """Returns a logistic regression's weight and bias. A patch of a rare part counts for more."""
    weight = torch.zeros(len(Part), features.shape[1], requires_grad=True)
    bias = torch.zeros(len(Part), requires_grad=True)
    importance = parts.bincount().float().rsqrt()
    optimiser = torch.optim.LBFGS([weight, bias], max_iter=_STEPS, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        logits = functional.linear(features, weight, bias)
        total = functional.cross_entropy(logits, parts, importance) + _RIDGE * weight.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {"weight": weight.detach(), "bias": bias.detach()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    save_file(fit(*labelled_patches(parser.parse_args().data, Weights())), HEAD_FILE)


if __name__ == "__main__":
    main()
