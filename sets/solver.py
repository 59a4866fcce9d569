"""Chooses the pictures whose people together come nearest to a mix, as an integer program.

Pictures whose people have the same looks are one kind, so the program only says how many to take of
each kind. Its size depends on the mix, and hardly on the number of pictures.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from ..mix.axes import Mix
from ..mix.text.attribute_lists import NONE
from .checker import SURE_OF_A_MISS
from .people import Look

# What it costs to be one person off. Each aim outweighs those below it.
_OUTSIDE_WEIGHT = 1.5
_SHARE_WEIGHT = 1.0
_COMBINATION_WEIGHT = 0.05
_EVEN_SURPLUS_WEIGHT = 0.005
_MAX_COMBINATIONS_BALANCED = 64
# The pictures of groups can be of thousands of kinds, so the whole numbers are sought among a few.
_MAX_KINDS = 100
_MAX_BRANCHES = 200

_Person = tuple[frozenset[str], bool]
"""Their attributes, and whether they are wholly in the mix."""
_Kind = frozenset[tuple[_Person, int]]


def nearest_to_mix(
    looks: Sequence[Sequence[Look]], names: Sequence[str], mix: Mix, count: int
) -> list[int]:
    """Returns the indices of `count` pictures, given the people in each and a name for each.

    It first meets the share of each attribute, and then that of each combination. Those are shares
    of all the people, and also of the pictures, where each of a group of three counts a third.
    """
    pictures_by_kind: dict[_Kind, list[int]] = defaultdict(list)
    for index in sorted(range(len(looks)), key=lambda each: _preference(looks[each], names[each])):
        people = Counter((frozenset(look.attributes), not look.outside) for look in looks[index])
        pictures_by_kind[frozenset(people.items())].append(index)
    kinds = list(pictures_by_kind)
    available = np.array([len(pictures_by_kind[kind]) for kind in kinds])
    gaps, weights = _gaps(kinds, mix)
    taken = _solve(gaps, weights, available, count)
    return sorted(
        index
        for kind, many in zip(kinds, taken, strict=True)
        for index in pictures_by_kind[kind][:many]
    )


def _preference(people: Sequence[Look], name: str) -> tuple[float, bytes]:
    """Doubtful pictures come last. The others come in no order, and not the most typical first."""
    certainty = min(look.certainty for look in people)
    shuffled = hashlib.sha256(name.encode(errors="replace")).digest()
    return -min(certainty, SURE_OF_A_MISS), shuffled


def _gaps(kinds: Sequence[_Kind], mix: Mix) -> tuple[np.ndarray, np.ndarray]:
    """Returns how far one picture of each kind is over each aim, [aims, kinds], and the aims' weights."""
    people = list(dict.fromkeys(person for kind in kinds for person, _ in kind))
    place_of = {person: place for place, person in enumerate(people)}
    headcounts = np.zeros((len(people), len(kinds)))
    for column, kind in enumerate(kinds):
        for person, many in kind:
            headcounts[place_of[person], column] = many

    aims: list[tuple[list[bool], Fraction, float]] = []
    pairs_of_aims: list[tuple[int, int]] = []
    for axis in mix.overall().axes:
        pairs_of_aims += combinations(range(len(aims), len(aims) + len(axis.attributes)), 2)
        for name, share in zip(axis.attributes, axis.shares, strict=True):
            if name == NONE:
                who = [is_in and own.isdisjoint(axis.written) for own, is_in in people]
            else:
                who = [name in own for own, _ in people]
            aims.append((who, share, _SHARE_WEIGHT))
    if len(mix.names) > 1 and mix.count_combinations() <= _MAX_COMBINATIONS_BALANCED:
        for role, share in mix.role_shares().items():
            who = [is_in and own - {NONE} == set(role) - {NONE} for own, is_in in people]
            aims.append((who, share, _COMBINATION_WEIGHT))
    aims.append(([not is_in for _, is_in in people], Fraction(0), _OUTSIDE_WEIGHT))
    over = np.array([np.array(who) - float(share) for who, share, _ in aims])
    weights = np.array([weight for _, _, weight in aims])
    if 0 < len(pairs_of_aims) <= _MAX_COMBINATIONS_BALANCED:
        # Where one attribute is lacking, the others share its places evenly.
        over = np.vstack([over, *(over[first] - over[second] for first, second in pairs_of_aims)])
        weights = np.r_[weights, np.full(len(pairs_of_aims), _EVEN_SURPLUS_WEIGHT)]
    gaps = over @ headcounts
    people_in = headcounts.sum(0)
    if people_in.max() == 1:
        return gaps, weights
    # Six portraits of women do not balance one picture of six men, since a trainer sees pictures.
    return np.vstack([gaps, gaps / people_in]), np.r_[weights, weights]


def _solve(gaps: np.ndarray, weights: np.ndarray, available: np.ndarray, count: int) -> np.ndarray:
    """Returns how many pictures to take of each kind, so that the weighted gaps are least."""
    from scipy.optimize import linprog, milp

    lowest, highest = np.zeros(len(available)), available.astype(float)
    if len(available) > _MAX_KINDS:
        # The best answer in fractions settles all but the kinds that it is least decided on.
        costs, matrix, totals = _program(gaps, weights, count, 0)
        bounds = [(0, many) for many in available] + [(0, None)] * (2 * len(gaps))
        relaxed = linprog(costs, A_eq=matrix, b_eq=totals, bounds=bounds, method="highs-ds")
        taken = relaxed.x[: len(available)]
        price = np.abs(relaxed.lower.marginals + relaxed.upper.marginals)[: len(available)]
        is_whole = np.isclose(taken, taken.round())
        in_turn = np.lexsort((np.abs(gaps).sum(0), taken == 0, price.round(6), is_whole))
        settled = in_turn[max(_MAX_KINDS, (~is_whole).sum()) :]
        lowest[settled] = highest[settled] = taken[settled].round()

    free = lowest < highest
    taken = lowest
    if free.any():
        costs, matrix, totals = _program(
            gaps[:, free], weights, count - lowest.sum(), gaps @ lowest
        )
        slacks = 2 * len(gaps)
        taken[free] = milp(
            costs,
            constraints=(matrix, totals, totals),
            integrality=np.r_[np.ones(free.sum()), np.zeros(slacks)],
            bounds=(0, np.r_[highest[free], np.full(slacks, np.inf)]),
            options={"node_limit": _MAX_BRANCHES},
        ).x[: free.sum()]
    return taken.round().astype(int)


def _program(
    gaps: np.ndarray, weights: np.ndarray, count: float, gaps_so_far: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns the costs and the equations. Each aim has two more unknowns: its excess and its lack."""
    aims, kinds = gaps.shape
    matrix = np.block(
        [[gaps, -np.eye(aims), np.eye(aims)], [np.ones((1, kinds)), np.zeros((1, 2 * aims))]]
    )
    totals = np.r_[np.zeros(aims) - gaps_so_far, count]
    return np.r_[np.zeros(kinds), weights, weights], matrix, totals
