"""How much of each stored vector goes to each image. Every method shares this rule."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..casting.cast import Cast
from ..casting.errors import EvenhandError
from ..casting.phrasing import Recipe


def check_known(attributes: Sequence[str], recipe: Recipe, kind: str) -> None:
    if unknown := [name for name in attributes if name not in recipe.mix.attributes]:
        known = "; ".join(f"{axis.name}: {', '.join(axis.attributes)}" for axis in recipe.mix.axes)
        raise EvenhandError(
            f"The {kind} has no attribute {', '.join(map(repr, unknown))}. It has {known}. "
            f"Use one of those, or add yours to the {kind}'s attributes."
        )


def weigh(cast: Cast, recipe: Recipe, kind: str) -> Tensor:
    """[images, groups]: an intersection's own vector where there is one, else its parts."""
    check_known(cast.mix.attributes, recipe, kind)
    column = {frozenset(group): index for index, group in enumerate(recipe.groups())}
    weights = torch.zeros(len(cast), len(column))
    for image, role in enumerate(cast.roles):
        whole = frozenset(role.attributes)
        for part in [whole] if whole in column else [frozenset([name]) for name in whole]:
            weights[image, column[part]] = role.strength
    return weights
