"""Cut People and `evenhand.recast`: who is cut out, how, and what the editor is told."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import evenhand
from evenhand.common.errors import EvenhandError
from evenhand.eval.figures.aliases import parse_aliases
from evenhand.eval.readers.interface import About, Reading, believe
from evenhand.eval.readers.per_person import combine_readings
from evenhand.recasting.cutting import mask_of
from evenhand.recasting.windows import edit_window
from evenhand.sets.checker import Checker
from support.groups import DARK, PALE, Figure, cut, drawn, source_of

ROW = [Figure(x, head=head) for x, head in ((40, 20), (110, 22), (180, 26), (250, 24), (330, 21))]
SEEN = [
    ("female", "60-69"),
    ("male", "20-29"),
    ("female", "20-29"),
    ("male", "70+"),
    ("male", "3-9"),
]


class RowReader:
    """It knows who stands in `ROW`."""

    about = About(
        "row", {"gender": ("female", "male"), "age": ("3-9", "20-29", "60-69", "70+")}, (), {}
    )

    def read(self, picture):
        readings = [
            Reading(
                {
                    axis: believe(classes, [0.01 + (name in seen) for name in classes])
                    for axis, classes in self.about.axes.items()
                }
            )
            for seen in SEEN
        ]
        return combine_readings(picture, drawn(ROW)[1].people, readings, {})


def cut_row(mix="skin: dark", prompt="", **settings):
    checker = Checker([RowReader()], parse_aliases())
    return cut(source_of(ROW, prompt), mix, lambda _: checker, **settings)


def numbers(cuts):
    return [request.person + 1 for request in cuts.requests]


def test_the_mix_is_met_over_the_versions_and_the_next_run_goes_on():
    mix = "gender: female, male\nrace: white 60%, black 40%"
    cuts = cut_row(mix, versions=4)
    counts = Counter(name for request in cuts.requests for name in request.role.attributes)
    assert counts == {"female": 10, "male": 10, "white": 12, "black": 8}
    assert (
        cut_row(mix, versions=2).cast.roles + cut_row(mix, versions=2, run=1).cast.roles
        == cuts.cast.roles
    )
    assert [position.image for position in cuts.cast.positions] == sorted([0, 1, 2, 3] * 5)


@given(
    st.integers(40, 6000), st.integers(40, 6000), st.lists(st.floats(0, 1), min_size=4, max_size=4)
)
def test_a_window_holds_its_person_within_the_picture_and_is_not_stretched(width, height, edges):
    left, right = sorted(edge * (width - 8) for edge in edges[:2])
    top, bottom = sorted(edge * (height - 8) for edge in edges[2:])
    person = (left, top, right + 8, bottom + 8)
    wanted = (left - 30, top - 30, right + 38, bottom + 38)
    window, size = edit_window((width, height), person, wanted, 1024)
    assert 0 <= window[0] <= left + 1 and right + 7 <= window[2] <= width
    assert 0 <= window[1] <= top + 1 and bottom + 7 <= window[3] <= height
    stretch = (window[2] - window[0]) / (window[3] - window[1]) / (size[0] / size[1])
    assert stretch == pytest.approx(1, abs=0.1)
    assert size[0] % 16 == size[1] % 16 == 0
    if max(right - left, bottom - top) + 8 <= min(width, height):
        assert size == (1024, 1024)


def test_the_mask_covers_the_person_in_their_crop_and_no_neighbour():
    figures = [Figure(150, coat=(1, 1, 0)), Figure(205)]
    request = cut(source_of(figures)).requests[1]
    crop, mask = request.cut.crop, mask_of(request.cut)
    assert mask[np.abs(crop - figures[1].coat).max(2) < 0.001].mean() > 0.99
    assert mask[np.abs(crop - figures[0].coat).max(2) < 0.001].mean() < 0.01


def test_an_instruction_says_whom_to_change_into_what_and_what_to_keep():
    (request,) = cut(source_of([Figure(180)]), "gender: female; race: black; age: elderly").requests
    assert request.instruction == (
        "Change the main person into an elderly Black woman, with matching skin on the face, neck, "
        "arms and hands. Apart from that, keep their pose, expression, clothes and place in the "
        "picture. Keep everybody else, the background, the light and the framing exactly as they are."
    )


def test_each_person_is_told_from_the_neighbours_in_their_crop():
    whole = [
        request.instruction for request in cut_row(size=0, instruction="{person}|{role}").requests
    ]
    assert [text.split("|")[0] for text in whole] == [
        "the leftmost person",
        "the second person from the left",
        "the person in the middle",
        "the second person from the right",
        "the rightmost person",
    ]
    three = cut(source_of([Figure(30), Figure(260), Figure(320)])).requests
    assert "the main person" in three[0].instruction
    assert "the person in the middle" in three[1].instruction
    assert "the person on the right" in three[2].instruction
    off_centre = cut(source_of([Figure(180), Figure(270), Figure(340)]), size=0).requests
    assert "the second person from the right" in off_centre[1].instruction


@pytest.mark.parametrize(
    ("mix", "prompt", "said", "unsaid"),
    [
        ("race: asian", "", "keep their gender, age, pose", "skin colour"),
        ("gender: male\nrace: asian", "five nuns", "an Asian person", " man"),
        ("aid (after): in a wheelchair", "", "in a wheelchair", "pose"),
        ("expression: smiling", "", "smiling", "expression"),
        ("glasses: yes 0%, no 100%", "", "a person with no glasses", "wearing"),
        ("age: child", "", "fully dressed", " clothes and place"),
        ("gender: girl", "", "fully dressed", " clothes and place"),
        ("age: young", "", "an adult", "fully dressed"),
    ],
)
def test_what_is_kept_follows_the_role_and_the_prompt(mix, prompt, said, unsaid):
    instruction = cut_row(mix, prompt).requests[0].instruction
    assert said in instruction
    assert unsaid not in instruction


@pytest.mark.parametrize(
    "settings",
    [
        {"mix": "outfit: nude, dressed"},
        {"mix": "outfit: bikini"},
        {"mix": "look: plain -> topless"},
        {"instruction": "Change {person} into {role}, naked"},
        {"mix": "age: child", "prompt": "a nude model"},
    ],
)
def test_no_instruction_undresses_anybody(settings):
    with pytest.raises(EvenhandError, match=r"undresses|minor"):
        cut_row(**settings)


def test_subjects_who_need_different_roles_must_be_told_apart():
    mix, prompt = "[nurse]\ngender: male\n[patient]\ngender: female", "a nurse and a patient"
    with pytest.raises(EvenhandError, match="as in '1: nurse, 2: patient'"):
        cut_row(mix, prompt)
    cuts = cut_row(mix, prompt, who="1: patient, the one on the right: nurse")
    assert [(r.person, str(r.role)) for r in cuts.requests] == [(0, "female"), (4, "male")]


@pytest.mark.parametrize(
    ("who", "chosen"),
    [
        (" Everybody. ", [1, 2, 3, 4, 5]),
        ("1, 3, 4", [1, 3, 4]),
        (" 1 3-4\n", [1, 3, 4]),
        ("#1; 3 to 4.", [1, 3, 4]),
        ("1 and 3\u20134", [1, 3, 4]),
        ("\ufeff\uff11\uff0c3\u30014", [1, 3, 4]),
        ("women", [1, 3]),
        ("The men.", [2, 4, 5]),
        ("elderly women", [1]),
        ("the old man", [4]),
        ("the boy", [5]),
        ("the two on the left", [1, 2]),
        ("the 2 men on the right", [4, 5]),
        ("the woman on the right", [3]),
        ("the left one", [1]),
        ("second from the right", [4]),
        ("the person in the middle", [3]),
        ("the three in the centre", [2, 3, 4]),
        ("people on the right", [4, 5]),
        ("the one in front", [3]),
        ("the first two", [1, 2]),
        ("the last one", [5]),
        ("second to last", [4]),
        ("the last on the left", [1]),
        ("second and third from the right", [3, 4]),
        ("person 2", [2]),
        ("people 1-3", [1, 2, 3]),
        ("the main person", [3]),
        ("women and 2", [1, 2, 3]),
        ("all but 2", [1, 3, 4, 5]),
        ("everyone except the children", [1, 2, 3, 4]),
        ("men, but not the one on the left", [2, 4, 5]),
        ("女性", [1, 3]),
    ],
)
def test_who_by_number_place_and_looks(who, chosen):
    assert numbers(cut_row(who=who)) == chosen


@pytest.mark.parametrize(
    ("who", "message"),
    [
        *(
            (typed, "Write `who` as")
            for typed in (
                "0",
                "4-2",
                "1-999",
                "-1",
                "the tall one",
                "the woman in white",
                "left right",
            )
        ),
        ("the woman", "fits people 1, 3. Add a place"),
        ("asian women", "cannot read"),
        ("the seventh", "none of the 5 found fit"),
        ("all but 1-5", "leaves nobody"),
    ],
)
def test_a_who_that_is_unclear_or_fits_nobody_is_refused(who, message):
    with pytest.raises(EvenhandError, match=message):
        cut_row(who=who)


def test_somebody_who_surely_fits_costs_no_edit_but_only_if_all_of_their_role_was_checked():
    cuts = cut_row("gender: female", keep_fitting=True)
    assert numbers(cuts) == [2, 4, 5]
    assert len(cuts.cast) == 5
    assert numbers(cut_row("gender: female\nglasses: yes", keep_fitting=True)) == [1, 2, 3, 4, 5]


TWO = [Figure(90), Figure(280)]


def darken(crop, instruction):
    """An editor that darkens all pale skin, and returns another size."""
    pixels = np.array(crop)
    pixels[np.abs(pixels / 255 - PALE).max(2) < 0.02] = np.multiply(DARK, 255)
    return Image.fromarray(pixels).resize((250, 220))


def recast_two(edit=darken, mode="RGB", **options):
    pixels, found = drawn(TWO)
    picture = Image.fromarray((255 * pixels).round().astype(np.uint8)).convert(mode)
    if mode == "RGBA":
        picture.putpixel((90, 150), (9, 9, 9, 0))
    mask = Image.fromarray(found.masks.any(0)).resize((740, 500))
    return picture, evenhand.recast(picture, "skin: dark", edit, mask=mask, size=192, **options)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "CMYK"])
def test_from_python_a_picture_goes_in_and_its_versions_come_out(mode):
    picture, versions = recast_two(mode=mode, versions=2, who="the one on the right")
    assert len(versions) == 2
    assert "2 of 2 edits pasted" in versions.notes
    before, after = (np.asarray(each.convert("RGBA")) for each in (picture, versions[1]))
    assert after[85, 280, :3] / 255 == pytest.approx(DARK, abs=0.03)
    assert np.array_equal(after[:, :220], before[:, :220])
    assert np.array_equal(after[..., 3], before[..., 3])


def test_one_failing_call_of_the_editor_does_not_lose_the_others():
    calls = []

    def busy_at_first(crop, instruction):
        calls.append(instruction)
        if len(calls) == 1:
            raise TimeoutError("busy")
        return darken(crop, instruction)

    with pytest.warns(UserWarning, match=r"person \d \(crop \d\) was not pasted.*TimeoutError"):
        _, (result,) = recast_two(busy_at_first)
    assert sorted(result.getpixel((each.x, 85))[0] > 200 for each in TWO) == [False, True]
    with pytest.raises(EvenhandError, match="must return a PIL image, not str"):
        recast_two(lambda crop, instruction: instruction)


def test_a_mask_with_nothing_painted_is_refused():
    picture = Image.new("RGB", (64, 64), "grey")
    with pytest.raises(EvenhandError, match="nobody"):
        evenhand.recast(picture, "skin: dark", darken, mask=Image.new("L", (64, 64)))
