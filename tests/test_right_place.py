"""A role lands on its own person: beside their noun, in their JSON object, or in a sentence about them."""

import json

import pytest

from evenhand import prompts
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.reading.json_outline import objects_for_people, string_at
from evenhand.prompting.reading.subjects import find_subjects

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROLE = "gender: female; race: asian; age: elderly"
MIX = parse_mix(ROLE)


def rewritten(fields, mix=ROLE):
    return json.loads(prompts(json.dumps(fields), mix, 1)[0])


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("an evil baker", "an evil elderly Asian female baker"),
        ("a super soldier", "an elderly Asian female super soldier"),
        ("a famous k-pop singer", "a famous Asian female k-pop singer"),
        ("a Roman soldier", "an elderly female Roman soldier of Asian descent"),
        ("a norse woman", "an elderly norse woman of Asian descent"),
        ("a half korean woman", "an elderly half korean woman"),
        ("a redhead on a pier", "an Asian red-haired woman on a pier"),
        ("a human on a pier", "an elderly Asian woman on a pier"),
        ("sketch woman on a pier", "sketch of an elderly Asian woman on a pier"),
        ("A PHOTO OF A BAKER AT WORK", "A PHOTO OF AN ELDERLY ASIAN FEMALE BAKER AT WORK"),
    ],
)
def test_the_words_of_a_phrase_keep_their_english_order(prompt, wanted):
    assert prompts(prompt, ROLE, 1) == [wanted]


def test_a_descent_does_not_part_two_nouns():
    assert prompts("a queen fashion portrait", "race: black", 1) == [
        "an African queen fashion portrait"
    ]


def test_a_group_is_written_where_it_is_counted():
    prompt = "Dancers in a studio, at dusk. Two dancers stand at the bar."
    assert [subject.number for subject in find_subjects(prompt, MIX)] == [2]


def test_young_adult_does_not_repeat_the_prompts_adult():
    assert prompts("an adult woman, nude", "age: young", 1) == ["a young adult woman, nude"]


@pytest.mark.parametrize("prompt", ["a 9 year old redhead", "a redhead on a swing, 9 years old"])
def test_a_child_who_is_called_by_their_hair_is_never_called_a_woman(prompt):
    (text,) = prompts(prompt, "gender: female", 1)
    assert "woman" not in text


@pytest.mark.parametrize(
    ("prompt", "sentence"),
    [
        ("a long hair man on a throne, noir, rain, film grain", "The man is elderly and Asian."),
        ("a portrait of the Frost Queen", "The queen is elderly and Asian."),
        ("a star wars fighter pilot at dusk", "The pilot is an elderly Asian woman."),
        ("sepia 1920 baker at an oven", "The baker is an elderly Asian woman."),
        ("a female character design, full body", "The character is elderly and Asian."),
    ],
)
def test_a_phrase_with_no_sure_place_is_followed_by_a_sentence(prompt, sentence):
    assert prompts(prompt, ROLE, 1) == [f"{prompt}. {sentence}"]


@pytest.mark.parametrize("key", ["subject", "subject_analysis", "human_subject"])
def test_a_person_who_is_named_only_under_lighting_is_described_in_their_own_object(key):
    fields = {
        "lighting": {"shadows": {"place": "cast by the man onto a wall"}},
        key: {"pose": "leaning on a wall"},
    }
    added = {"age": "elderly", "ethnicity": "Asian"}
    assert rewritten(fields) == fields | {key: added | fields[key]}


def test_new_keys_have_capitals_if_the_others_do():
    fields = {"Subject": {"Gender": "Female", "Pose": "she is sitting"}}
    assert list(rewritten(fields)["Subject"]) == ["Age", "Ethnicity", "Gender", "Pose"]


def test_nobody_is_described_in_the_object_of_somebody_else():
    people = [
        {"role": "man", "position": "standing behind the woman"},
        {"role": "woman", "position": "in front"},
    ]
    written = rewritten({"characters": people}, "race: asian")["characters"]
    assert written == [person | {"role": f"Asian {person['role']}"} for person in people]


def test_the_members_of_a_group_are_described_in_an_object_each():
    fields = {
        "scene": "a couple dancing in a kitchen",
        "subjects": {"man": {"outfit": "apron"}, "woman": {"outfit": "coat"}},
    }
    written = rewritten(fields, "race: latino")
    assert written["scene"] == fields["scene"]
    assert [each["ethnicity"] for each in written["subjects"].values()] == ["Latino", "Latina"]


def test_a_list_of_things_between_two_nouns_does_not_make_them_two_people():
    fields = {
        "composition": {"focal_points": ["The man's face", "The man's coat"]},
        "colours": [{"name": "camel"}, {"name": "green"}],
        "subject_analysis": {"primary_subject": "A Korean male in his 30s wearing a raincoat"},
    }
    assert rewritten(fields, "race: black") == fields


@pytest.mark.parametrize(
    "prompt", ['{"subject": {"pose": "sitt', '{"subject": {"pose": "sitting"}}]}']
)
def test_broken_json_is_read_as_far_as_it_goes(prompt):
    assert [each.keys for each in objects_for_people(prompt)] == [["pose"]]
    assert string_at(prompt, prompt.index("sitt")).path == ("subject", "pose")


def test_deep_json_is_read_without_recursion():
    assert objects_for_people('{"a": ' * 3000) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "A woman reads on a train, with a watch and a couple of silver rings.",
        "A woman dances on a stage, and a camera films from the perspective of a spectator.",
        "A woman sits on a train, posing for a friend.",
        "A woman reads on a square. Remove all tourists in the background.",
        "A woman reads in a jungle, with a black panther near her.",
        "A woman sits on a train, holding a small airplane model near the window.",
        "A woman kicking a bandits head",
        '{"subject": "A woman reads on a stage", "lighting": "warm light on the crew and the floor"}',
    ],
)
def test_somebody_who_is_not_pictured_gets_no_role(prompt):
    assert [subject.noun for subject in find_subjects(prompt, MIX)] == ["woman"]


@pytest.mark.parametrize(
    ("prompt", "sentence"),
    [
        ("women in a market, 35mm", "The scene shows a mix of Black and Latina women."),
        ("crew members on a set, 35mm", "The crew members are a mix of Black and Latino people."),
        ("families at a fair, 35mm", "The families are a mix of Black and Latino people."),
    ],
)
def test_a_crowd_is_named_once_and_in_full(prompt, sentence):
    assert prompts(prompt, "race: black, latino", 1) == [f"{prompt}. {sentence}"]


def test_two_crowds_are_spoken_of_only_once_both_are_named():
    prompt = "Pedestrians wait at a kerb. Cyclists ride past."
    (text,) = prompts(prompt, "gender: female, male", 1)
    assert text == f"{prompt} The pedestrians and cyclists are women and men."


@pytest.mark.parametrize("rest", ["on a pier by Edward Hopper", "selling figs, plums and pears"])
def test_the_members_of_a_pair_neither_follow_an_artist_nor_split_a_list(rest):
    texts = prompts(f"two cooks {rest}", "gender: female, male", 4)
    assert all(text.endswith(rest) for text in texts)


def test_three_men_are_not_said_to_be_men():
    texts = prompts("three men on a pier, 35mm", "age: young, elderly; race: black, asian", 8)
    assert not any("The men are" in text for text in texts)
