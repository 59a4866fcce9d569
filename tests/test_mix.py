from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.casting.errors import EvenhandError
from evenhand.casting.mix import Axis, Mix, parse_mix

HALF = Fraction(1, 2)
WANTED = Mix((
    Axis("gender", ("female", "male"), (Fraction(7, 10), Fraction(3, 10))),
    Axis("race", ("east asian", "white"), (HALF, HALF)),
))  # fmt: skip


@pytest.mark.parametrize(
    "text",
    [
        "gender: female 70%, male 30%\nrace: east asian, white",
        "\ufeff  Gender : FEMALE 7 ,male 3,\r\n\r\n# note\r\nRace:East  Asian,White # why\r\n",
        "gender: female=0.7; male=.3\nrace: east asian; white;",
        "gender: female: 70 %; male: 30 %; race: east asian, white.",
        "gender: female (70%), male (30%)\nrace: \u201ceast asian\u201d, 'white'",
        "- gender: 70% female, 30% male\n- race: east\u00a0asian 1/2,\twhite\u200b 1/2",
        "gender\uff1afemale - 70%\uff0cmale - 30%\rrace: east asian, white",
    ],
)
def test_typed_forms_read_alike(text):
    assert parse_mix(text) == WANTED


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("female, male", "axis and a colon"),
        ("gender:", "no attributes"),
        ("gender: female 60%, male 30%", "add up to 90"),
        ("gender: female, Female", "'female' is repeated"),
        ("hair: old", "on the axis 'age' too"),
        ("age: child", "axis 'age' is repeated"),
        ("gender: female 0,7, male 0,3", "'0,7' could be one number or two"),
        ("gender: female 70%, male", "'male' has no weight"),
        ("gender: female 70%, male 3", "percentages and some are not"),
        ("gender: female -1, male 3", "negative"),
        ("gender: female 0, male 0", "above zero"),
        ("gender: female 1/0", "divides by zero"),
        ("gender: female=lots", "cannot read"),
        ("gender: female 70% male 30%", "cannot read"),
        ("gender: female, male, race: white", "own line"),
        ("n: " + ", ".join(f"a{i}" for i in range(255)), "past the limit of 256"),
    ],
)
def test_a_malformed_mix_names_the_line(line, cause):
    with pytest.raises(EvenhandError, match=f"Line 3 .*{cause}"):
        parse_mix(f"age: young, old\n\n{line}")


def test_numbers_in_names_are_not_weights():
    (axis,) = parse_mix("age (after): 20-29, 70+, 1980s style, 40").axes
    assert axis == Axis("age", ("20-29", "70+", "1980s style", "40"), (Fraction(1, 4),) * 4, True)


def test_thirds_as_percentages_are_equal_shares():
    assert parse_mix("n: a 33.3%, b 33.3%, c 33.3%") == parse_mix("n: a, b, c")


def test_limits():
    with pytest.raises(EvenhandError, match="17 axes"):
        parse_mix("\n".join(f"n{i}: a{i}" for i in range(17)))
    with pytest.raises(EvenhandError, match="empty"):
        parse_mix(" \n# nothing")


@given(st.text("ab 01.,;:=%/#()-\n'", max_size=30))
def test_any_text_is_refused_or_reads_back_from_its_own_wording(text):
    try:
        mix = parse_mix("x: " + text)
    except EvenhandError:
        return
    assert all(sum(axis.shares) == 1 for axis in mix.axes)
    assert parse_mix(str(mix)) == mix
