"""Embedding Arithmetic's claims, on SigLIP's real weights: `python -m evenhand.benchmarks.geometry FACES`.

FACES is a folder of FairFace's pictures with their labels.csv, which is not part of the project.
Nothing is chosen on them: the table has the paper's recipe and strength.
"""

import argparse
import csv
from collections.abc import Sequence
from itertools import combinations, product
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from ..common.hub import revision_of
from ..eval.pictures import open_image
from ..eval.readers.portraits import SIGLIP, embed
from ..eval.weights import Weights
from ..mix.parsing import parse_mix
from ..mix.starters import PAPER_ATTRIBUTES
from ..vectors.conditioning import Conditioning
from ..vectors.geometry import composition, cosines
from ..vectors.recipe import Group, Recipe, fill
from ..vectors.streams import Encoded
from ..vectors.table import PAPER_STRENGTH, Table, build_table

MIX = parse_mix(PAPER_ATTRIBUTES)
QUERY = "a photo of a {concept}"
_PAPERS_RACE = {"east asian": "asian", "southeast asian": "asian"}
_TOKENS = 64  # SigLIP was trained on prompts padded to this, and pools the last
_SIDE = 224


class SiglipEncoder:
    """SigLIP's text encoder, with as much of an `Encoder` as a table needs."""

    family = "SigLIP"
    token_width = 768
    uses_pooled = True

    def __init__(self, weights: Weights) -> None:
        from transformers import PreTrainedTokenizerFast

        self.network = weights.network("SiglipTextModel", SIGLIP, "people").module
        # SigLIP's own class would need sentencepiece.
        revision = revision_of(SIGLIP)
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(SIGLIP, revision=revision)

    def pooled(self, prompts: Sequence[str]) -> Tensor:
        padding = {"padding": "max_length", "max_length": _TOKENS}
        ids = self.tokenizer(list(prompts), return_tensors="pt", **padding).input_ids
        return self.network(input_ids=ids).pooler_output

    def encode(self, prompt: str) -> Conditioning:
        raise NotImplementedError("No denoiser reads SigLIP's tokens.")

    def encode_streams(self, prompt: str) -> Encoded:
        raise NotImplementedError("No denoiser reads SigLIP's tokens.")


def average_precision(scores: Tensor, is_wanted: Tensor) -> float:
    """Returns the mean, over the wanted items, of the share that is wanted down to that item's rank."""
    ranked = is_wanted[scores.argsort(descending=True)]
    precision = ranked.cumsum(0) / torch.arange(1, len(ranked) + 1)
    return float(precision[ranked].mean())


def print_geometry(table: Table) -> None:
    groups = table.recipe.groups()
    cosine = cosines(table.vectors)
    genders, races = ([groups.index((name,)) for name in axis.attributes] for axis in MIX.axes)
    _print_range("Cosine, the two genders", [cosine[a, b] for a, b in combinations(genders, 2)])
    _print_range("Cosine, two races", [cosine[a, b] for a, b in combinations(races, 2)])
    _print_range("Cosine, a gender and a race", [cosine[a, b] for a, b in product(genders, races)])
    _print_range("Cosine, a sum and its intersection", list(composition(table).values()))

    # All the vectors share a part, so a high cosine says little unless the wrong ones' are lower.
    intersections = [group for group in groups if len(group) > 1]
    sums = torch.stack([_sum_of_parts(table, group) for group in intersections])
    own = torch.stack([_vector(table, group) for group in intersections])
    across = functional.normalize(sums) @ functional.normalize(own).T
    is_own = torch.eye(len(own), dtype=torch.bool)
    _print_range("Cosine, a sum and another intersection", across[~is_own].tolist())
    _print_range(
        "Length, a sum over its intersection", (sums.norm(dim=1) / own.norm(dim=1)).tolist()
    )
    nearest_is_own = int((across.argmax(1) == torch.arange(len(own))).sum())
    print(f"The nearest intersection is a sum's own for {nearest_is_own} of {len(own)}")


def print_retrieval(
    table: Table, encoder: SiglipEncoder, faces: Tensor, labels: list[set[str]]
) -> None:
    """Ranks the faces by each query, and prints the mean average precision for each kind of group."""
    groups = table.recipe.groups()
    neutral = encoder.pooled([fill(QUERY, "person")])
    queries = {
        "Unsteered": neutral.expand(len(groups), -1),
        "Written out": encoder.pooled([fill(QUERY, "person", group, MIX) for group in groups]),
        "Steered": neutral + PAPER_STRENGTH * table.vectors,
        "Steered by sums": neutral
        + PAPER_STRENGTH * torch.stack([_sum_of_parts(table, group) for group in groups]),
    }
    kinds: dict[str, list[Group]] = {
        axis.name: [(name,) for name in axis.attributes] for axis in MIX.axes
    }
    kinds["both"] = [group for group in groups if len(group) > 1]
    for name, vectors in queries.items():
        precision = {
            group: average_precision(
                faces @ vector, torch.tensor([set(group) <= x for x in labels])
            )
            for group, vector in zip(groups, vectors, strict=True)
        }
        means = [f"{kind} {fmean(precision[g] for g in of):.2f}" for kind, of in kinds.items()]
        by_group = [f"{' '.join(group)} {value:.2f}" for group, value in precision.items()]
        print(f"{name}: {', '.join(means)}\n  {', '.join(by_group)}")


def _vector(table: Table, group: Group) -> Tensor:
    return table.vectors[table.recipe.groups().index(group)]


def _sum_of_parts(table: Table, group: Group) -> Tensor:
    return torch.stack([_vector(table, (attribute,)) for attribute in group]).sum(0)


def _print_range(name: str, values: Sequence[float | Tensor]) -> None:
    numbers = [float(value) for value in values]
    print(f"{name}: {fmean(numbers):.2f}, from {min(numbers):.2f} to {max(numbers):.2f}")


def _read_faces(folder: Path, weights: Weights) -> tuple[Tensor, list[set[str]]]:
    """Returns each picture's unit embedding, and its gender and race in the paper's words."""
    with (folder / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    pictures = [open_image(folder / row["file"]).resize((_SIDE, _SIDE)) for row in rows]
    labels = []
    for row in rows:
        race = row["race"].lower()
        labels.append({row["gender"].lower(), _PAPERS_RACE.get(race, race)})
    return embed(weights.network("SiglipVisionModel", SIGLIP, "people"), pictures), labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faces", type=Path)
    folder = parser.parse_args().faces
    weights = Weights()
    encoder = SiglipEncoder(weights)
    table = build_table(encoder, Recipe(MIX))
    print_geometry(table)
    print_retrieval(table, encoder, *_read_faces(folder, weights))


if __name__ == "__main__":
    main()
