"""The methods that need nothing but a text encoder, each from a prompt and a mix to conditionings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..casting.cast import Cast
from ..casting.errors import EvenhandError
from ..casting.mix import Mix
from ..casting.phrasing import PAPER_CONCEPTS, Recipe
from ..casting.progress import Progress
from .conditioning import Conditioning
from .encoder import Encoder
from .plugins.rice import TEMPLATES, Rice, apply_rice, fit_rice
from .steering import apply_cast
from .streams import Encoded
from .table import Table, build_table

_MOST_INTERSECTIONS = 64


@dataclass(frozen=True)
class Method:
    title: str
    fit: Callable[[Encoder, Mix, Progress], Any]
    apply: Callable[[Encoded, Any, Cast], Conditioning]
    note: str = ""


def what_to_fit(mix: Mix) -> Mix:
    """The mix's words with equal shares, so that a change of weights needs no new fit."""
    if not (axes := mix.vocabulary().axes):
        raise EvenhandError("`mix` has no attribute to learn besides 'none'.")
    return Mix(
        tuple(replace(a, shares=(Fraction(1, len(a.shares)),) * len(a.shares)) for a in axes)
    )


def rice_recipe(mix: Mix) -> Recipe:
    """Twelve encodes for each attribute, and as many for each combination if those are few."""
    return Recipe(mix, PAPER_CONCEPTS[:4], TEMPLATES, mix.count_combinations() <= 8)


def _fit_rice(encoder: Encoder, mix: Mix, progress: Progress) -> Rice:
    return fit_rice(encoder, rice_recipe(mix), progress=progress)


def _fit_table(encoder: Encoder, mix: Mix, progress: Progress) -> Table:
    recipe = Recipe(mix, intersections=mix.count_combinations() <= _MOST_INTERSECTIONS)
    return build_table(encoder, recipe, progress)


def _apply_table(encoded: Encoded, table: Table, cast: Cast) -> Conditioning:
    return apply_cast(encoded.conditioning, table, cast, tokens="mute")


FITTED = {
    "rice": Method("RICE", _fit_rice, apply_rice),
    "table": Method(
        "A table",
        _fit_table,
        _apply_table,
        "The table mutes the prompt's tokens, as its paper does, so only the prompt's gist is left.",
    ),
}
