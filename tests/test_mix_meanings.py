"""Attributes are understood in whichever words and language they are typed, by readers too."""

import pytest

from evenhand.eval.readers.by_axis import axes_by_reader
from evenhand.eval.readers.namings import namings_for
from evenhand.eval.readers.questions import asking_about
from evenhand.mix.known_words import usual_name
from evenhand.mix.meanings import Topic, age_range, in_english, topic_of
from evenhand.mix.parsing import parse_mix
from evenhand.mix.words import chinese, english, other_languages


@pytest.mark.parametrize(
    ("line", "topic", "names"),
    [
        ("sex: Women, M, non-binary, agender", Topic.GENDER, "female, male, nonbinary, agender"),
        ("who: women, men", Topic.GENDER, "female, male"),
        (
            "race: White alone, Hispanic or Latino, two or more races",
            Topic.RACE,
            "white, hispanic, mixed",
        ),
        ("car: white, black", Topic.OTHER, "white, black"),
        ("look: red-haired, with long hair", Topic.HAIR, "red, long"),
        ("x: in a wheelchair, using a walking stick", Topic.DISABILITY, "wheelchair, cane"),
        ("種族：東亞人，非裔", Topic.RACE, "east asian, black"),
        ("肤色：深色，白皙的皮肤", Topic.SKIN, "dark, fair"),
        ("眼镜：有，无", Topic.OTHER, "glasses"),
        ("Edad: niña, de mediana edad, 20 a 29 años", Topic.AGE, "child, middle-aged, 20-29"),
        ("성별: 여성, 남자", Topic.GENDER, "female, male"),
    ],
)
def test_attributes_have_usual_names(line, topic, names):
    (axis,) = parse_mix(line).axes
    assert topic_of(axis) is topic
    assert ", ".join(in_english(axis, name) for name in axis.written) == names


@pytest.mark.parametrize(
    ("attribute", "ages"),
    [
        ("18–30", (18, 30)),
        ("65 and over", (65, 100)),
        ("under 18", (0, 17)),
        ("in their twenties", (20, 29)),
        ("7-year-old", (7, 7)),
        ("teens", (13, 19)),
        ("未满18岁", (0, 17)),
        ("10代", (10, 19)),
        ("ageless", None),
    ],
)
def test_an_age_has_its_years(attribute, ages):
    (axis,) = parse_mix(f"age: {attribute}").axes
    assert age_range(axis, axis.attributes[0]) == ages


@pytest.mark.parametrize("language", [english, chinese, other_languages])
def test_every_listed_word_has_the_one_meaning_that_it_is_listed_under(language):
    for topic, listed in language.ATTRIBUTES.items():
        assert set(listed) <= set(english.ATTRIBUTES[topic])
        for usual, others in listed.items():
            for word in filter(None, others.split(", ")):
                assert usual_name(topic, word) == usual, word


def test_perceived_reads_a_chinese_mix_in_its_words():
    mix = parse_mix("性别：女，男\n种族：白人，黑人，亚洲人\n年龄：20-39岁，老年")
    namings = namings_for(mix)
    assert namings["gender"].labels == {"female": "女", "male": "男"}
    assert (namings["race"].axis, namings["race"].labels["east asian"]) == ("种族", "亚洲人")
    assert [namings["age"].labels[band] for band in ("30-39", "70+")] == ["20-39岁", "老年"]
    assert list(axes_by_reader(mix)) == ["perceived"]


def test_ask_puts_its_questions_in_english():
    gender, glasses = parse_mix("性别：女，男\n眼镜：有，无").vocabulary().axes
    assert asking_about(gender, people=True).question == "Is this person a man or a woman?"
    assert "woman" in asking_about(gender, people=True).answers["女"]
    assert asking_about(glasses, people=True).questions == ["Does this person have glasses?"]
    assert asking_about(glasses, people=False).questions == ["Does the picture show glasses?"]
