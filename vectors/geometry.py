"""The Embedding Arithmetic paper's two questions about a table's geometry."""

import torch
from torch import Tensor
from torch.nn import functional

from .table import Table


def cosines(vectors: Tensor) -> Tensor:
    """Hypothesis 1: attributes that do not disturb each other have cosines near 0."""
    unit = functional.normalize(vectors, dim=-1)
    return unit @ unit.T


def composition(table: Table) -> dict[tuple[str, ...], float]:
    """Hypothesis 2: the cosine between each intersection and the sum of its parts."""
    vectors = dict(zip(table.recipe.groups(), table.vectors, strict=True))
    return {
        group: float(
            torch.cosine_similarity(vector, torch.stack([vectors[(a,)] for a in group]).sum(0), 0)
        )
        for group, vector in vectors.items()
        if len(group) > 1
    }


def describe(table: Table) -> str:
    recipe, composed = table.recipe, composition(table)
    lines = [
        f"{len(table.vectors)} vectors of width {table.vectors.shape[1]} for {table.encoder.family}",
        str(recipe.mix),
        f"concepts: {', '.join(recipe.concepts)}",
        f"templates: {' | '.join(recipe.templates)}",
        "",
    ]
    for group, vector in zip(recipe.groups(), table.vectors, strict=True):
        parts = (
            f", cosine to the sum of its parts {composed[group]:.3f}" if group in composed else ""
        )
        strength = f", calibrated to {table.strengths[group]:g}" if group in table.strengths else ""
        lines.append(f"{' + '.join(group)}: length {vector.norm():.3f}{parts}{strength}")
    return "\n".join(lines)
