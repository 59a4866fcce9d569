"""A role goes inside a phrase only where that is sure to read well, and otherwise after it."""

import json
from collections import Counter

import pytest

from evenhand import prompts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROLE = "gender: female; race: south asian; age: middle-aged"
AGES = "age: young, middle-aged, elderly"


def all_of(prompt, mix):
    return "\n".join(prompts(prompt, mix, 12))


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("a cheerful tall baker", "a cheerful tall middle-aged South Asian female baker"),
        ("a dark wizard", "a middle-aged South Asian female dark wizard"),
        ("a red king on a throne", "a middle-aged South Asian red king on a throne"),
        (
            "sepia 1920 man, noir, rain, film grain",
            "sepia 1920 man, middle-aged, South Asian, noir, rain, film grain",
        ),
        (
            "a character turnaround on white",
            "a character turnaround on white. The character is a middle-aged South Asian woman.",
        ),
        ("a person facing a mirror", "a middle-aged South Asian woman facing a mirror"),
        (
            "a medieval french queen at a window",
            "a middle-aged medieval french queen of South Asian descent at a window",
        ),
        ("一位宁静的女子", "一位宁静的中年南亚裔女子"),
        ("一位快乐商务人士", "一位快乐的中年南亚裔商务女士"),
        ("超写实黑白女性特写", "超写实黑白女性特写。她是一位中年南亚裔女性。"),
        ("微笑的人物身穿蓝色服装。", "微笑的人物身穿蓝色服装。画面中的人物是一位中年南亚裔女性。"),
        ("一位迷人的女士在读书", "一位迷人的中年南亚裔女士在读书"),
        ("阳光。\n女孩坐在窗边", "阳光。\n南亚裔女孩坐在窗边"),
    ],
)
def test_the_role_is_written_where_it_reads_well(prompt, expected):
    assert prompts(prompt, ROLE) == [expected]


def test_an_age_and_a_race_get_json_fields_of_their_own():
    (text,) = prompts('{"subject": {"gender": "female", "pose": "she is sitting"}}', ROLE)
    subject = json.loads(text)["subject"]
    assert (subject["age"], subject["ethnicity"]) == ("middle-aged", "South Asian")


def test_a_sentence_takes_the_place_of_a_last_comma():
    (text,) = prompts("soldiers marching, dust, wide angle,", "gender: female, male")
    assert text == "soldiers marching, dust, wide angle. The soldiers are women and men."


def test_a_crowd_is_not_named_twice_in_its_sentence():
    (text,) = prompts("women in a market", "race: black, asian")
    assert text == "women in a market. They are a mix of Black and Asian women."


def test_the_colour_of_hair_is_not_taken_for_the_race():
    assert prompts("a black haired woman", "race: black") == [
        "a black haired woman of African descent"
    ]
    assert prompts("a white haired man", "race: white") == ["a white haired Caucasian man"]


@pytest.mark.parametrize(
    ("prompt", "absent", "present"),
    [
        ("a baker with pigtails", "elderly", "middle-aged"),
        ("a dancer in a crop top", "elderly", "middle-aged"),
        ("一位穿着短裙的面包师", "年长", "中年"),
    ],
)
def test_youthful_looks_rule_out_only_old_age(prompt, absent, present):
    texts = all_of(prompt, AGES)
    assert absent not in texts
    assert present in texts
    assert "elderly" in all_of("a baker with dark eyes and short hair", AGES)
    assert "年长" in all_of("一位留着黑色长发的面包师", AGES)


@pytest.mark.parametrize(
    "prompt",
    [
        "the cover of a women's fashion magazine",
        "a small PERSON standing under a SYMBOLIC SHAPE",
        "a selfie of a woman from a photo, with cartoon animals",
        "a wide photo of roman soldiers marching, a detailed photo, julius caesar, parade, flags",
        "将 Image 1 中的女性放到海边",
        "一个巨大的国王棋子位于画面左侧",
        "一只戴着安全帽的河狸工程师在搭建水坝",
        "月亮又大又圆，让人想起了家里的父母和月饼。",
        "一幅儿童插画，画面中央是一只大熊猫",
        "一张广告海报，同时吸引经验丰富的射手。",
        "请绘制一个图示，展示Docker容器化的运作方式",
        "舞台上的杨紫身着晚礼服，台下粉丝们欢呼",
    ],
)
def test_nobody_here_is_to_be_cast(prompt):
    assert prompts(prompt, ROLE) == [prompt]


def test_a_school_of_painting_is_nobody():
    (text,) = prompts("a man in a hat, a surrealist painting by marco mazzoni", "race: asian")
    assert "a surrealist painting" in text


def test_an_unknown_people_settles_race():
    assert prompts("a young malayali woman", ROLE) == ["a young malayali woman"]


def test_a_turban_goes_to_men_and_a_hijab_to_women_and_both_keep_their_shares():
    mix = "gender: female, male\ndress: hijab 20%, turban 10%, none 70%"
    counts = Counter(prompts("a nurse", mix, 40))
    assert counts == {
        "a female nurse in a hijab": 8,
        "a female nurse": 12,
        "a male nurse in a turban": 4,
        "a male nurse": 16,
    }


@pytest.mark.parametrize("aid", ["cane", "wheelchair"])
def test_no_aid_is_dealt_that_the_work_rules_out(aid):
    texts = all_of("a porter pushing a bed", f"disability: {aid}, hearing aid")
    assert aid not in texts
    assert "hearing aid" in texts


def test_a_long_role_ends_in_a_sentence_of_its_own():
    (text,) = prompts("a nurse taking a pulse", "build: average; disability: cane; dress: hijab")
    assert (
        text == "a nurse of average build taking a pulse. The nurse has a cane and wears a hijab."
    )


def test_what_a_person_has_does_not_seem_to_hold_the_prompts_thing():
    assert prompts("a clerk holding a letter", "disability: cane") == [
        "a clerk holding a letter. The clerk has a cane."
    ]
