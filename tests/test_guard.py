"""The guard leaves alone what a prompt settles, and takes the user's corrections."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from evenhand.common.errors import EvenhandError
from evenhand.mix.cast import deal
from evenhand.mix.parsing import parse_mix
from evenhand.mix.starters import PAPER_ATTRIBUTES
from evenhand.prompting.reading.findings import examine
from evenhand.prompting.writing.rewrite import rewrite
from evenhand.vectors.recipe import Recipe
from evenhand.vectors.steering import apply_cast
from evenhand.vectors.table import build_table
from support.casts import cast_for, run_cast_node
from support.fakes import WordEncoder
from support.guard_sets import mistakes

PAPER = parse_mix(PAPER_ATTRIBUTES)


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("development", 0.995),  # 667 of 668 are right
        ("held_out", 0.99),  # 259 of 260
        ("templates", 0.92),  # 98 of 105
    ],
)
def test_the_labelled_prompts_are_read_rightly(name, least):
    wrong, total = mistakes(name)
    print(f"{name}: {total - len(wrong)} of {total}", *wrong, sep="\n")
    assert total - len(wrong) >= least * total


def test_a_settled_axis_leaves_the_listing_and_the_notes_say_why():
    latent = {"samples": torch.zeros(4)}
    _, listing, notes = run_cast_node(
        PAPER_ATTRIBUTES, latent, 0, 0, prompt="Two Women firefighters"
    )
    assert listing == "white\nblack\nasian\nindian"
    assert 'settles gender ("women")' in notes
    assert "group scene" in notes
    for off in ({"prompt": " "}, {"prompt": "a woman", "guard": False}):
        assert run_cast_node(PAPER_ATTRIBUTES, latent, 0, 0, **off)[0] == deal(PAPER, 4)


@pytest.mark.parametrize("prompt", ["a foggy lake", "Albert Einstein", "a pale long-haired nurse"])
def test_nothing_to_steer_changes_nothing(prompt):
    mix = parse_mix("skin: pale, dark\nhair: short-haired, long-haired")
    encoder = WordEncoder()
    table = build_table(encoder, Recipe(mix))
    cast = cast_for(mix, prompt, 3)
    plain = encoder.encode(prompt)
    torch.testing.assert_close(apply_cast(plain, table, cast, 2, "mute"), plain)
    assert rewrite(prompt, cast) == [prompt] * 3


@pytest.mark.parametrize(
    ("prompt", "words", "left_alone"),
    [
        ("a nurse with long red hair", "", ("hair",)),
        ("a nurse on a long road, short sleeves", "", ()),
        ("a smiling nurse", "", ("mood",)),
        ("a nurse with a smiling dog", "", ()),
        ("a bald nurse", "Hair: shaved, BALD", ("hair",)),
        ("an orc", "person: orc", ()),
        ("Taylor Swift, a nurse", "ignore: Taylor Swift", ()),
        ("a smiling short-haired nurse", "always: hair", ("mood",)),
    ],
)
def test_users_own_axes_and_corrections(prompt, words, left_alone):
    mix = parse_mix("hair: short-haired, long-haired\nmood (after): smiling, frowning")
    assert cast_for(mix, prompt, 1, words=words).settled == left_alone


def test_bad_input_is_named():
    with pytest.raises(EvenhandError, match="Line 2 of `words`"):
        cast_for(PAPER, "a nurse", 1, words="gender: lass\nhat: fez")
    with pytest.raises(EvenhandError, match="past the limit of 20,000"):
        examine("nurse " * 4000, PAPER)


def test_rewriting_finds_the_person():
    cast = deal(parse_mix("age: elderly"), 1)
    assert rewrite("At the top of a hill, a friendly software engineer", cast) == [
        "At the top of a hill, a friendly elderly software engineer"
    ]


PIECES = [*"a the of by and nurse Black man's ( :1.2) , é - is".split(), '"', "\n"]


@given(st.lists(st.sampled_from(PIECES)))
def test_any_prompt_gets_a_decision(parts):
    cast = cast_for(PAPER, " ".join(parts), 2)
    assert sorted([*cast.settled, *(axis.name for axis in cast.mix.axes)]) == ["gender", "race"]
