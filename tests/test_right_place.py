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
        ("a norse woman", "an elderly norse woman"),
        ("a half korean woman", "an elderly half korean woman"),
        ("a redhead on a pier", "an elderly Asian red-haired woman on a pier"),
        ("a human on a pier", "an elderly Asian woman on a pier"),
        ("sketch woman on a pier", "sketch of an elderly Asian woman on a pier"),
        ("a star wars fighter pilot", "an elderly Asian female star wars fighter pilot"),
        ("a police officer", "an elderly Asian female police officer"),
        ("a fallen angel", "an elderly Asian female fallen angel"),
        ("oil on canvas plague doctor", "oil on canvas elderly Asian female plague doctor"),
        ("a fantasy female warlock", "an elderly Asian fantasy female warlock"),
        ("female F1 driver", "elderly Asian female F1 driver"),
        ("a cheerful solarpunk woman", "a cheerful elderly Asian solarpunk woman"),
        ("gorpcore woman on a pier", "elderly Asian gorpcore woman on a pier"),
        ("a curly white haired man", "an elderly curly white haired Asian man"),
        ("a female character design", "an elderly Asian female character design"),
        ("a tall male subject on a pier", "a tall elderly Asian male subject on a pier"),
        ("an adult woman, nude", "an elderly Asian woman, nude"),
        ("A Tall Man Rows His Boat Home", "A Tall Elderly Asian Man Rows His Boat Home"),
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
        ("sepia 1920 man on a throne, noir, rain, film grain", "The man is elderly and Asian."),
        ("a portrait of the Frost Queen", "The queen is elderly and Asian."),
        ("retro star wars fighter pilot at dusk", "The pilot is an elderly Asian woman."),
        ("sepia 1920 female at an oven", "She is elderly and Asian."),
        ("sepia 1920 crew member at an oven", "The crew member is an elderly Asian woman."),
        (
            "a Danish tired circus crowd pleaser clown",
            "The clown is an elderly woman of Asian descent.",
        ),
        ("sepia 1920 baker at an oven", "The baker is an elderly Asian woman."),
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
        "A woman reads on a train, as if a friend took the photo.",
        "A woman reads on a train, next to a cassette player.",
        "A woman reads on a train, with a 'diva' or influencer aesthetic.",
        '{"subject": "A woman reads", "typography": {"title": "How to find a husband"}}',
        "A woman reads on a train. [Add something, e.g. a dog and two guards]",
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


def test_a_collective_is_itself_the_mix():
    (text,) = prompts("a crowd at a fair, 35mm", "race: black, latino", 1)
    assert text.endswith("The crowd is a mix of Black and Latino people.")


@pytest.mark.parametrize(
    ("crowd", "ending"),
    [
        ("female welders", "Latina women."),
        ("fishermen", "Latino men."),
        ("cooks", "Latino people."),
    ],
)
def test_a_crowd_keeps_its_stated_gender(crowd, ending):
    (text,) = prompts(f"{crowd} on a pier, 35mm", "race: black, latino", 1)
    assert text.endswith(ending)


def test_a_long_list_of_races_does_not_follow_itself():
    mix = "gender: female, male; race: white, black, asian, latino"
    (text,) = prompts("soldiers resting beside men, dust,", mix, 1)
    assert text.endswith("Latino women and men. The men are just as diverse.")
    assert text.count("Latino") == 1


def test_an_age_that_two_share_is_said_once():
    texts = prompts("two women on a pier", "race: black, asian; age: elderly", 8)
    assert "two elderly women on a pier, one Black and the other Asian" in texts


def test_a_pair_is_not_listed_inside_the_prompts_own_list():
    prompt = "two cooks at a stove, one stirring a pot"
    texts = prompts(prompt, "race: black, asian", 8)
    assert f"{prompt}. Of the two, one is Black and the other Asian." in texts


def test_another_person_says_nothing_of_the_first():
    (text,) = prompts("a young man on a pier, with another person behind", ROLE, 1)
    assert text.endswith("with an elderly Asian woman behind")


@pytest.mark.parametrize(
    ("prompt", "nouns"),
    [
        ("a Kenyan woman who is a dentist", ["woman"]),
        ("a hipster, handsome, muscled, 60-year-old man in a suit", ["man"]),
        ("two doctors examine a man and a woman", ["doctors", "man", "woman"]),
        ("Two hikers rest at a cairn. On the left is a man with a map.", ["hikers"]),
        (
            "Three hikers rest. The central figure is a tall woman. On her left is a bearded man.",
            ["woman", "man"],
        ),
        (
            "Two hikers rest in a cave. A fire burns between the characters on the floor.",
            ["hikers"],
        ),
    ],
)
def test_everybody_is_counted_once(prompt, nouns):
    assert [subject.noun for subject in find_subjects(prompt, MIX)] == nouns


def test_a_speakers_name_is_left_as_typed():
    prompt = "Panel 1\nA tall man waves.\nPanel 2\nTall Man\n\u201cHello\u201d"
    (text,) = prompts(prompt, "race: asian", 1)
    assert text == prompt.replace("tall man", "tall Asian man")


def test_a_noun_for_a_cut_of_dress_takes_no_role():
    subject = {"gender": "female", "attire": {"cut": "fitted mermaid silhouette"}}
    assert rewritten({"subject": subject}, "race: asian") == {
        "subject": {"ethnicity": "Asian"} | subject
    }


def test_a_likeness_does_not_take_the_role_from_its_person():
    subject = {"type": "female model", "pose": "lying like a fairy queen", "action": "model waving"}
    written = rewritten({"subject": subject}, "race: asian")["subject"]
    assert written == subject | {"type": "Asian female model"}


def test_a_person_is_described_in_the_object_of_their_gender():
    people = {
        "female_adult": {"pose": "standing in the man's arms", "wardrobe": "a coat"},
        "male_adult": {"pose": "arms around the woman", "wardrobe": "a scarf"},
    }
    written = rewritten({"subjects": people}, "race: latino")["subjects"]
    assert written["female_adult"]["ethnicity"] == "Latina"


def test_an_object_gets_no_field_twice():
    people = {
        "woman": {"hair": "a bob", "expression_variations": ["leaning into partner"]},
        "man": {"hair": "curly"},
    }
    fields = {"subject": {"couple": people}, "pose_variations": ["woman laughing while man nods"]}
    (text,) = prompts(json.dumps(fields), "race: asian, black", 1)
    assert text.count('"ethnicity"') == len(people)


def test_the_size_of_a_grid_counts_nobody():
    (subject,) = find_subjects("a 3\u00d73 grid showing two hooded figures in a lane", MIX)
    assert subject.number == 2


def test_the_members_of_a_tag_for_people_get_nouns():
    texts = prompts("a beach, sunset, 2 people", "gender: female, male; race: asian", 8)
    assert "a beach, sunset, 2 people, one Asian woman, one Asian man" in texts


def test_a_sentence_does_not_double_a_full_stop():
    (text,) = prompts("soldiers marching in dust.,", "gender: female, male", 1)
    assert text == "soldiers marching in dust. The soldiers are women and men."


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


def test_an_object_that_names_its_person_gets_one_role():
    prompt = '{"subjects": [{"role": "doctor"}, {"role": "nurse"}], "scene": "two people talk"}'
    (text,) = prompts(prompt, "gender: female, male; race: white, black", 1)
    assert [list(each) for each in json.loads(text)["subjects"]] == [["role"], ["role"]]


def test_the_painter_for_whom_somebody_poses_is_pictured():
    (text,) = prompts("a woman posing for a painter in his studio", "race: asian", 1)
    assert "Asian painter" in text
