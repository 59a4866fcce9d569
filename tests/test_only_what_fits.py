"""A role goes only to somebody who is in the picture, and never contradicts the prompt."""

import subprocess
import sys

import pytest

from evenhand.mix.parsing import parse_mix
from evenhand.prompting.prompt_list import prompts
from evenhand.prompting.reading.figures import places_of_names
from evenhand.prompting.reading.subjects import find_subjects
from support.one_prompt import ONE_ROLE

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MIX = parse_mix("gender: female, male\nrace: white, black, east asian\nage: young, elderly")


def all_of(prompt, mix=MIX):
    return "\n".join(prompts(prompt, mix, 12))


@pytest.mark.parametrize(
    "prompt",
    [
        "Illustrate [SUBJECT] in thin black lines",
        "A blurred outline of a [SUBJECT] behind frosted glass. The figure is hazy.",
        "A felt doll of [celebrity] on a shelf",
        "Place the astronaut on the left of the rocket",
        "Draw the attached wrestler on a beach",
        "a young woman who looks like Angelina Jolie, in a kitchen",
        "Sadie Sink on a ferry, long red hair",
        "Wonder Woman buys a newspaper",
        "一份菜单，邀请客人品尝新菜",
        "空荡的街道上看不到任何行人",
        "你是一位专业的摄影师，请拍一只茶壶",
        "一副飞行员太阳镜放在桌上",
        "一个由积木搭成的骑士站在桌上",
        "为专业人士提供的银行应用界面",
        "“用参考图” “一名女子坐在草地上的白色椅子上，穿着一件夏季连体衣，暖色自然光，全身照。”",
        "把图片变成年鉴风格，主体穿着衬衫",
        "以上传的面部图像为参考，画一个摄影师。一位戴眼镜的女性。",
    ],
)
def test_nobody_new_is_pictured_so_nothing_changes(prompt):
    assert prompts(prompt, MIX, 1) == [prompt]


@pytest.mark.parametrize(
    ("prompt", "nouns"),
    [
        ("The patient wakes up, the nurse smiling", "patient nurse"),
        ("a man beside a poster, storybook art, contest winner, oil paint", "man"),
        ("a man leans against a Land Rover Defender", "man"),
        ("a woman whose eyes have wide pupils", "woman"),
        ("A woman in a blue dress with a milkmaid bodice", "woman"),
        ("Four actors on a poster. A woman waves at the front. Behind her is a man.", "woman man"),
    ],
)
def test_a_further_person_must_be_brought_in(prompt, nouns):
    assert sorted(subject.noun for subject in find_subjects(prompt, MIX)) == sorted(nouns.split())


def test_what_is_said_of_a_group_holds_for_its_members():
    prompt = "Four Korean actors on a poster. A woman waves at the front. Behind her is a man."
    assert all("race" in subject.settled for subject in find_subjects(prompt, MIX))


def test_her_husband_settles_only_the_gender_of_his_wife():
    nurse, patient, _ = find_subjects("a nurse talks to a patient and her husband", MIX)
    assert "gender" not in nurse.settled
    assert "gender" in patient.settled


@pytest.mark.parametrize(
    ("prompt", "mix", "unfit", "fitting"),
    [
        ("a man at a desk", "dress: hijab, turban", "hijab", "turban"),
        ("一个男人在看书", "dress: hijab, turban", "穆斯林头巾", "锡克头巾"),
        ("a dancer in a ball gown", MIX, " male", "female"),
        ("a woman with flawless skin", MIX, "elderly", "young"),
        ("a merchant of the Tang dynasty", MIX, "Black|white", "East Asian"),
        ("一位唐代的诗人在饮酒", MIX, "黑人|白人|裔", "东亚"),
        ("除夕夜，一家人在包饺子", MIX, "黑人|白人|裔", "东亚面孔的一家人"),
        ("一位肤色深暗的女性在读书", MIX, "黑人|白人|东亚裔", "年长"),
        ("一位扎着双马尾的舞者", MIX, "男|年长", "女"),
    ],
)
def test_only_what_fits_the_prompt_is_dealt(prompt, mix, unfit, fitting):
    written = all_of(prompt, mix)
    assert fitting in written
    assert not any(word in written for word in unfit.split("|"))


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("C# developer at a desk", "Elderly Black female C# developer at a desk"),
        (
            "dusk forest camp elves knight mage fighting a dragon, epic, sunlit, oil paint",
            "dusk forest camp elves knight mage fighting a dragon, epic, sunlit, oil paint. "
            "The mage is an elderly Black woman.",
        ),
        ("an adult woman reads", "an elderly Black woman reads"),
        (
            "一位女子在花田中。主体：一位女性在读书。",
            "一位年长的黑人女子在花田中。主体：一位女性在读书。",
        ),
        ("一名员工被描绘为一位男子", "一名年长的黑人员工被描绘为一位男子"),
        ("一位埃及考古学家在挖掘", "一位年长的埃及女考古学家在挖掘"),
        ("身穿男士衬衫的女子在喝茶", "身穿男士衬衫的年长黑人女子在喝茶"),
        ("海报，表现出模特穿着大衣", "海报，表现出模特穿着大衣。这位模特是一位年长的黑人女性。"),
    ],
)
def test_the_words_go_where_they_are_sure_to_fit(prompt, wanted):
    assert prompts(prompt, ONE_ROLE, 1) == [wanted]


def test_a_row_of_prepositions_is_broken_by_a_sentence():
    assert prompts("a nurse on a ward", "build: average; dress: hijab", 1) == [
        "a nurse of average build on a ward. The nurse wears a hijab."
    ]


def test_a_new_sentence_follows_the_last_persons_words():
    mix = "build: average; disability: wheelchair"
    (written,) = prompts("a girl with a teddy bear sees a doctor", mix, 1)
    assert written.endswith(
        "a doctor of average build in a wheelchair. The girl is in a wheelchair."
    )


def test_a_word_that_only_holds_the_name_of_a_period_bars_no_race():
    assert "黑人" in all_of("复古风格，高清明亮，一位厨师")


def test_one_person_at_a_local_festival_may_be_anybody():
    assert "黑人" in all_of("除夕夜，一位厨师在包饺子")


def test_twins_in_a_crib_are_babies():
    written = all_of("twins in a crib")
    assert "baby" in written
    assert "man" not in written


def test_a_known_name_is_found_across_words_and_inside_compounds():
    assert places_of_names(["a", "spider-man", "and", "emma", "watson", "emma"]) == [1, 3, 4]


def test_the_long_lists_of_words_are_not_compiled_at_import():
    code = (
        "import evenhand; from evenhand.prompting.minors.age_words import MINOR; "
        "from evenhand.prompting.languages.chinese_mentions import MEASURE; "
        "assert not any('_compiled' in vars(each) for each in (MINOR, MEASURE))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
