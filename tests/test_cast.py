import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from evenhand import NODE_CLASS_MAPPINGS
from evenhand.casting.cast import deal
from evenhand.casting.errors import EvenhandError
from evenhand.casting.mix import parse_mix

PAPER = parse_mix("gender: female, male\nrace: white, black, asian, indian")


def mix_of(weights):
    return parse_mix("\n".join(
        f"axis{a}: " + ", ".join(f"n{a}x{i} {weight}" for i, weight in enumerate(axis))
        for a, axis in enumerate(weights)
    ))  # fmt: skip


def test_a_batch_of_eight_asks_for_each_combination_once():
    lines = deal(PAPER, 8).listing().splitlines()
    races = ("white", "black", "asian", "indian")
    assert sorted(lines) == sorted(map(", ".join, product(("female", "male"), races)))


@given(
    st.lists(
        st.lists(st.integers(0, 5), min_size=1, max_size=4).filter(any), min_size=1, max_size=3
    ),
    st.integers(0, 9),
)
def test_every_combination_stays_within_one_image_of_its_quota(weights, shuffle):
    quota = {
        tuple(f"n{a}x{i}" for a, i in enumerate(picks)): math.prod(
            Fraction(axis[i], sum(axis)) for axis, i in zip(weights, picks, strict=True)
        )
        for picks in product(*(range(len(axis)) for axis in weights))
    }
    counts = Counter()
    for images, role in enumerate(deal(mix_of(weights), 150, shuffle=shuffle).roles, 1):
        counts[role.attributes] += 1
        assert all(abs(counts[key] - share * images) < 1 for key, share in quota.items())


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.integers(0, 9))
def test_equal_shares_keep_each_axis_level(sizes, shuffle):
    mix, counts = mix_of([[1] * size for size in sizes]), Counter()
    roles = deal(mix, math.prod(sizes), shuffle=shuffle).roles
    assert len(set(roles)) == len(roles)
    for role in roles:
        counts.update(role.attributes)
        for axis in mix.axes:
            seen = [counts[name] for name in axis.attributes]
            assert max(seen) - min(seen) <= 1


def test_runs_continue_one_sequence_however_far():
    mix = parse_mix("race: a 40%, b 30%, c 15%, d 15%\nage: young 1, old 3")  # period 80
    whole = deal(mix, 80).roles
    assert tuple(deal(mix, 1, run).roles[0] for run in range(80)) == whole
    assert deal(mix, 7, 10**9 + 3).roles == whole[21:28]
    assert deal(mix, 80, shuffle=4).roles != whole


def test_awkward_shares_are_rounded_and_the_notes_say_so():
    cast = deal(parse_mix("n: a 0.333331, b 0.666668, c 0.000001"), 3000)
    assert Counter(cast.listing().splitlines()) == {"a": 1000, "b": 2000}
    assert "rounded" in cast.notes[0]
    assert "1 of the combinations" in cast.notes[0]


def test_limits():
    with pytest.raises(EvenhandError, match="4,097 images"):
        deal(PAPER, 4097)
    with pytest.raises(EvenhandError, match="65,536 combinations"):
        deal(mix_of([[1, 1]] * 16), 1)


def test_the_node_remakes_part_of_a_batch_or_says_how():
    node, full = NODE_CLASS_MAPPINGS["EvenhandCast"](), {"samples": torch.zeros(6)}
    fifth = {"samples": torch.zeros(1), "batch_index": [4]}
    assert node.deal(str(PAPER), full, 3, 1, pick=fifth)[0].roles == deal(PAPER, 6, 3, 1).roles[4:5]
    same_noise = full | {"batch_index": [0] * 6}
    assert node.deal(str(PAPER), same_noise, 3, 1)[0] == deal(PAPER, 6, 3, 1)
    with pytest.raises(EvenhandError, match="Wire the full latent"):
        node.deal(str(PAPER), fifth, 3, 1)
    with pytest.raises(EvenhandError, match="batch index 4"):
        node.deal(str(PAPER), fifth, 3, 1, pick=fifth)
    with pytest.raises(EvenhandError, match="takes the output of Latent From Batch"):
        node.deal(str(PAPER), full, 3, 1, pick=full)
