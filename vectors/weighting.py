"""How much of each stored vector goes to each image. Every method shares this rule."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from ..casting.cast import Cast
from ..casting.errors import EvenhandError
from ..casting.mix import Mix, tidy, without_comment
from ..casting.phrasing import Recipe


@dataclass(frozen=True)
class Gammas:
    """One strength for all axes, and others for some axes by name."""

    default: float = 1.0
    axes: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (self.default, *self.axes.values()))):
            raise EvenhandError("A strength or gamma must be a finite number.")

    def __bool__(self) -> bool:
        return any((self.default, *self.axes.values()))

    @classmethod
    def parse(cls, default: float, text: str) -> "Gammas":
        """From lines such as `race: 1.2`."""
        axes = {}
        for number, line in enumerate(text.splitlines(), 1):
            for item in filter(
                None, map(str.strip, re.split(r";|,(?!\d)", tidy(without_comment(line))))
            ):
                found = re.fullmatch(r"(.+?) ?[:= ] ?([-+]?(?:\d+\.?\d*|\.\d+))", item)
                if not found or found[1] in axes:
                    raise EvenhandError(
                        f'Line {number} of the axis gammas ("{line.strip()}"): give each axis once, '
                        "with a decimal point, as in 'race: 1.2'."
                    )
                axes[found[1]] = float(found[2])
        return cls(default, axes)

    def times(self, factor: float) -> "Gammas":
        return Gammas(
            self.default * factor, {axis: gamma * factor for axis, gamma in self.axes.items()}
        )

    def of_attributes(self, mix: Mix) -> dict[str, float]:
        names = [axis.name for axis in mix.axes]
        if unknown := [name for name in self.axes if name not in names]:
            raise EvenhandError(
                f"There is a gamma for '{unknown[0]}', but the cast's axes are {', '.join(names)}."
            )
        return {
            name: self.axes.get(axis.name, self.default)
            for axis in mix.axes
            for name in axis.attributes
        }


def check_known(attributes: Sequence[str], recipe: Recipe, kind: str) -> None:
    if unknown := [name for name in attributes if name not in recipe.mix.attributes]:
        known = "; ".join(f"{axis.name}: {', '.join(axis.attributes)}" for axis in recipe.mix.axes)
        raise EvenhandError(
            f"The {kind} has no attribute {', '.join(map(repr, unknown))}. It has {known}. "
            f"Use one of those, or add yours to the {kind}'s attributes."
        )


def weigh(cast: Cast, recipe: Recipe, kind: str, gammas: Gammas | None = None) -> Tensor:
    """[images, groups]: an intersection's own vector where there is one, else its parts.

    With unequal gammas, the intersection takes what they have in common and the parts the rest.
    """
    check_known(cast.mix.attributes, recipe, kind)
    column = {frozenset(group): index for index, group in enumerate(recipe.groups())}
    weights = torch.zeros(len(cast), len(column))
    for image, wanted in _terms(cast, Gammas() if gammas is None else gammas):
        whole, values = frozenset(wanted), wanted.values()
        common = 0.0
        if whole in column and min(values) * max(values) > 0:
            common = min(values, key=abs)
            weights[image, column[whole]] += common
        for name, value in wanted.items():
            if value != common:
                weights[image, column[frozenset([name])]] += value - common
    return weights


def weigh_attributes(cast: Cast, recipe: Recipe, gammas: Gammas) -> Tensor:
    """[images, attributes], for what has no intersections."""
    weights = torch.zeros(len(cast), len(recipe.mix.attributes))
    for image, wanted in _terms(cast, gammas):
        for name, value in wanted.items():
            weights[image, recipe.mix.attributes.index(name)] += value
    return weights


def _terms(cast: Cast, gammas: Gammas) -> Iterator[tuple[int, dict[str, float]]]:
    """Each image with the strength of its attributes. A blended image comes twice."""
    gamma = gammas.of_attributes(cast.mix)
    for image, role in enumerate(cast.roles):
        for attributes, share in ((role.attributes, 1 - role.blend), (role.toward, role.blend)):
            if attributes:
                yield image, {name: gamma[name] * role.strength * share for name in attributes}
