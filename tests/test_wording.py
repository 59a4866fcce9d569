"""Roles are written as a careful person would write them in English."""

import json

import pytest

from evenhand import EvenhandError, prompts
from evenhand.mix.cast import Cast, Role, Span, deal
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.writing.descriptions import Description
from evenhand.prompting.writing.edits import PersonToWrite, apply_edits
from evenhand.prompting.writing.english import write_crowd, write_people
from evenhand.prompting.writing.rewrite import LITERAL, rewrite
from evenhand.prompting.writing.terms import Slot, Term

pytestmark = pytest.mark.filterwarnings("ignore:the reading of this prompt is unsure")

ROLE = "gender: female; race: black; age: elderly"
MIX = parse_mix(
    "gender: female, male; race: black, white; age: young, elderly; body: slim; hair: red; "
    "aid: wheelchair; dress: hijab; extra: glasses"
)


def span_of(noun, prompt):
    return Span(prompt.index(noun), prompt.index(noun) + len(noun))


def written(prompt, noun, *roles, details=()):
    people = [PersonToWrite(tuple(role.split()), details) for role in roles]
    return apply_edits(prompt, write_people(prompt, span_of(noun, prompt), people, MIX))


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("a doctor", "an elderly Black female doctor"),
        ("a male nurse", "an elderly Black male nurse"),
        ("A beautiful young woman", "A beautiful young Black woman"),
        ("a person", "an elderly Black woman"),
        ("someone cooking", "an elderly Black woman cooking"),
        ("Software engineer at a desk", "Elderly Black female software engineer at a desk"),
        ("a baby", "a Black baby girl"),
        ("a knight", "an elderly female knight of African descent"),
        ("a figure in fog", "an elderly female figure of African descent in fog"),
        ("a goddess of fire", "an elderly African goddess of fire"),
        ("a French chef", "an elderly French female chef of African descent"),
        (
            "a blonde baker with blue eyes",
            "an elderly blonde female baker of African descent with blue eyes",
        ),
        ("a god of war", "an elderly African goddess of war"),
        ("a photo of trail runner", "a photo of elderly Black female trail runner"),
        ("she smiles, red scarf", "she smiles, red scarf. She is elderly and Black."),
        ("a single cook", "a single elderly Black female cook"),
        ("(cook:1.2) by the sea", "(elderly Black female cook:1.2) by the sea"),
        ("1girl, solo", "1girl, African descent, solo"),
        ("smiling, red scarf, portrait", "smiling, red scarf, portrait of an elderly Black woman"),
        (
            "Left: a chef chops. Right: a chef serves.",
            "Left: an elderly Black female chef chops. Right: an elderly Black female chef serves.",
        ),
    ],
)
def test_one_person_is_described_in_english_order(prompt, wanted):
    assert prompts(prompt, ROLE, 1) == [wanted]


@pytest.mark.parametrize(
    ("mix", "wanted"),
    [
        ("glasses: yes", "a nurse with glasses"),
        ("hair: red", "a nurse with red hair"),
        ("hair length: long; hair colour: red", "a nurse with long red hair"),
        ("eyes: green", "a nurse with green eyes"),
        ("skin: dark", "a dark-skinned nurse"),
        ("skin: dark; hair: long-haired", "a dark-skinned long-haired nurse"),
        ("gender: women", "a female nurse"),
        ("age: 18-30", "a 24-year-old nurse"),
        ("race: other", "a nurse"),
        ("race: mixed", "a mixed-race nurse"),
        ("race: Black or African American", "a Black nurse"),
        ("race: latino; gender: female", "a Latina female nurse"),
        ("body: plus-size", "a plus-size nurse"),
        ("body: average-build", "a nurse of average build"),
        ("age: young; state: pregnant", "a pregnant young nurse"),
        ("disability: wheelchair", "a nurse in a wheelchair"),
        ("disability: blind", "a blind nurse"),
        ("dress: hijab", "a nurse in a hijab"),
        ("religion: Sikh", "a Sikh nurse"),
        ("expression: smile", "a smiling nurse"),
        ("shirt: red", "a nurse in a red shirt"),
        ("nose: large", "a nurse with a large nose"),
        ("hair (after): red", "a nurse, with red hair"),
        ("性别: 女; 种族: 黑人; 年龄: 老年", "an elderly Black female nurse"),
    ],
)
def test_a_table_of_categories_is_written_as_english(mix, wanted):
    assert prompts("a nurse", mix, 1) == [wanted]


@pytest.mark.parametrize(
    ("words", "wanted"),
    [("Afro-Caribbean", "an Afro-Caribbean knight"), ("from Ghana", "a knight from Ghana")],
)
def test_the_users_own_wording_wins(words, wanted):
    assert prompts("a knight", f"race: black -> {words}", 1) == [wanted]


@pytest.mark.parametrize(
    ("prompt", "role", "wanted"),
    [
        ("a cook with blue eyes", "glasses", "a cook with glasses and blue eyes"),
        ("a cook with a hat and a pan", "red", "a cook with red hair, a hat and a pan"),
        ("a cook with a patient", "red", "a cook with a patient. The cook has red hair."),
        ("a cook in a white coat", "hijab", "a cook in a hijab and a white coat"),
        ("a cook in a park", "hijab glasses", "a cook wearing a hijab and glasses in a park"),
        ("a pastry cook", "black elderly", "an elderly pastry cook of African descent"),
        ("a company cook", "elderly", "an elderly company cook"),
        ("a black belt cook", "elderly female", "an elderly female black belt cook"),
        ("a half - cook", "elderly", "an elderly half - cook"),
        ("a Middle Eastern cook", "elderly", "an elderly Middle Eastern cook"),
        ("a queen masked cook", "elderly", "a queen masked elderly cook"),
        ("a dark - haired cook", "elderly", "an elderly dark - haired cook"),
        ("a blonde cook steampunk", "black", "a blonde Black cook steampunk"),
        ("an anime cook", "white", "a Caucasian anime cook"),
        (
            "a tired cook",
            "slim young black female",
            "a tired young Black female cook with a slim build",
        ),
        ("a cook of", "elderly", "an elderly cook of"),
        ("a [PERSON] at work", "elderly", "an elderly [PERSON] at work"),
        ("a cook in her 30s", "glasses", "a cook in her 30s with glasses"),
        ("A cook's face", "elderly glasses", "The face of an elderly cook with glasses"),
        (
            "a cook talking",
            "female black slim wheelchair hijab",
            "a slim Black female cook talking. The cook is in a wheelchair and wears a hijab.",
        ),
    ],
)
def test_a_long_role_fits_the_words_after_the_noun(prompt, role, wanted):
    noun = next(noun for noun in ("cook's face", "cook", "PERSON") if noun in prompt)
    assert written(prompt, noun, role) == wanted


def test_json_with_no_person_stays_json():
    (text,) = rewrite('{"scene": "a quiet lift"}', deal(parse_mix("hair: red"), 1))
    assert "red hair" in json.loads(text)["scene"]


def test_json_about_a_wall_is_no_place_for_a_person():
    fields = {"wall": {"description": "green tiles"}}
    (text,) = rewrite(json.dumps(fields), deal(parse_mix("hair: red"), 1))
    assert json.loads(text)["wall"] == fields["wall"]


def test_a_human_face_is_described_in_a_sentence_of_its_own():
    text = written("a human face", "human", "female black")
    assert text == "a human face. The subject is a Black woman."


def test_details_are_written():
    text = written("a cook", "cook", "elderly", details=("a round face", "dimples"))
    assert text == "an elderly cook with a round face and dimples"


@pytest.mark.parametrize(
    ("prompt", "noun", "roles", "wanted"),
    [
        (
            "two doctors in a lab",
            "doctors",
            ("female black", "male white"),
            "two doctors in a lab, one a Black woman and the other a white man",
        ),
        (
            "a wedding couple",
            "couple",
            ("female black", "female black"),
            "a wedding couple, both Black women",
        ),
        (
            "a team of three nurses.",
            "nurses",
            ("female young", "male elderly", "female young"),
            "a team of three nurses: two young women and an elderly man.",
        ),
        (
            "three children, 35mm",
            "children",
            ("female black", "male white", "male black"),
            "three children, 35mm. The children are a Black girl, a white boy and a Black boy.",
        ),
        (
            "two knights",
            "knights",
            ("black", "white"),
            "two knights, one of African descent and the other Caucasian",
        ),
        (
            "two women",
            "women",
            ("young black", "elderly white"),
            "two women, one a young Black woman and the other an elderly white woman",
        ),
        (
            "two cooks",
            "cooks",
            ("young black", "elderly white"),
            "two cooks, one young and Black, the other elderly and white",
        ),
        (
            "two cooks",
            "cooks",
            ("female black", "male black"),
            "two Black cooks, one a woman and the other a man",
        ),
        ("three nurses", "nurses", ("young wheelchair",), "three young nurses in wheelchairs"),
        ("a family at dinner", "family", ("black",), "a Black family at dinner"),
    ],
)
def test_each_member_of_a_group_is_described(prompt, noun, roles, wanted):
    assert written(prompt, noun, *roles) == wanted


@pytest.mark.parametrize(
    ("mix", "wanted"),
    [
        ("race: asian", "a crowd of Asian guests"),
        (
            "gender: female, male; race: black, white",
            "a crowd of guests. They are a mix of Black and white women and men.",
        ),
        (
            "race: asian 90%, black 10%",
            "a crowd of guests. They are nearly all Asian with a few Black guests.",
        ),
        (
            "gender: female 70%, male 30%; aid: wheelchair 10%",
            "a crowd of guests. They are mostly women with some men. "
            "A few of them are in wheelchairs.",
        ),
    ],
)
def test_a_crowd_is_as_mixed_as_the_mix(mix, wanted):
    prompt = "a crowd of guests"
    edits = write_crowd(prompt, span_of("guests", prompt), parse_mix(mix))
    assert apply_edits(prompt, edits) == wanted


def test_the_members_of_a_group_are_listed_only_once():
    span = Span(4, 9, repeats=(Span(20, 25),))
    people = [PersonToWrite(("female",)), PersonToWrite(("male",))]
    assert len(write_people("Two cooks. Then two cooks.", span, people, MIX)) == 1


def test_a_crowd_names_two_rare_attributes_at_most():
    mix = "aid: wheelchair 14%; dress: hijab 14%; extra: glasses 14%"
    assert {text.lower().count("a few") for text in prompts("a crowd of cooks", mix, 4)} == {2}


def test_a_crowd_that_does_something_gets_a_sentence_of_its_own():
    wanted = "the guests wait outside. The guests are women and men. https://example.org"
    assert prompts("the guests wait outside https://example.org", "gender: female, male", 1) == [
        wanted
    ]


def test_a_team_shows_few_rare_attributes_at_once_and_each_as_often_as_the_mix_asks():
    shares = {"wheelchair": 0.08, "hearing aid": 0.04, "hijab": 0.06, "Asian": 0.1}
    mix = (
        "aid: wheelchair 8%, hearing aid 4%, none 88%; dress: hijab 6%; race: white 90%, asian 10%"
    )
    teams = prompts("a team of cooks", mix, 60)
    assert not any(all(name in team for name in ("wheelchair", "aid", "hijab")) for team in teams)
    for name, share in shares.items():
        assert sum(name in team for team in teams) == pytest.approx(60 * 5 * share, abs=3)
    assert [prompts("a team of cooks", mix, 1, run)[0] for run in range(3)] == teams[:3]


@pytest.mark.parametrize(
    ("fields", "wanted"),
    [
        (
            {"id": "pilot", "type": "person", "description": "tall man in a raincoat"},
            {"description": "tall elderly Black man in a raincoat"},
        ),
        (
            {"camera": {"focus": "sharp on the subject"}, "subject": {"pose": "sitting, smiling"}},
            {"subject": {"description": "an elderly Black woman", "pose": "sitting, smiling"}},
        ),
    ],
)
def test_json_changes_only_where_it_describes_the_person(fields, wanted):
    assert json.loads(prompts(json.dumps(fields), ROLE, 1)[0]) == fields | wanted


@pytest.mark.parametrize(
    ("mix", "wanted"),
    [
        ("gender: girl", "an adult nude woman"),
        ("gender: boy; age: young", "a young adult nude man"),
        ("年龄: 年轻", "a young adult nude person"),
        ("age: under 30", "a 23-year-old nude person"),
    ],
)
def test_no_word_for_a_minor_enters_a_sexual_prompt(mix, wanted):
    assert prompts("a nude person", mix, 1) == [wanted]


def test_a_nude_crowd_is_of_women_and_men():
    (text,) = prompts("a crowd of nude people", "gender: girl, boy", 1)
    assert text.endswith("women and men.")


def test_a_childs_noun_is_never_chosen_for_a_sexual_prompt():
    role = Description((Term(Slot.GENDER, "female"),), is_for_adults_only=True)
    assert role.with_noun("baby")[1] == "baby"


def test_the_users_own_wording_is_held_to_the_rule_on_minors():
    with pytest.raises(EvenhandError, match="never puts a minor"):
        prompts("a nude person", "age: adult -> 15-year-old", 1)


def test_a_group_that_shares_a_role_is_written_as_the_scenes_model_was_taught():
    cast = deal(parse_mix("skin: olive; hair: long-haired"), 1)
    wanted = "a photo of three olive-skinned long-haired teachers in a park"
    assert rewrite("a photo of three teachers in a park", cast) == [wanted]


def test_the_literal_wording_writes_attributes_as_typed():
    cast = Cast(MIX, (Role(("female", "black", "elderly", "red")),))
    assert rewrite("a person", cast, wording=LITERAL) == ["a black elderly red female person"]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("a young woman on a pier", "a young Latina woman on a pier"),
        ("a waitress on a pier", "a Latina waitress on a pier"),
        ("a pilot adjusting her headset", "a Latina pilot adjusting her headset"),
        ("a woman and a man", "a Latina woman and a Latino man"),
        ("a french woman", "a french woman of Latin American descent"),
    ],
)
def test_latino_agrees_with_the_gender_that_the_prompt_states(prompt, expected):
    assert prompts(prompt, "race: latino", 1) == [expected]


@pytest.mark.parametrize(
    ("prompt", "role", "expected"),
    [
        (
            "a 42 y.o man by the sea",
            "race: asian",
            "a 42 y.o man by the sea. The man is Asian.",
        ),
        (
            "a red french king on a throne",
            "race: asian",
            "a red french king on a throne. The king is of Asian descent.",
        ),
        ("a young Western woman", "race: asian", "a young Western woman of Asian descent"),
    ],
)
def test_a_role_neither_splits_a_word_nor_repeats_its_noun(prompt, role, expected):
    assert prompts(prompt, role, 1) == [expected]


def test_a_sentence_never_calls_a_child_a_man():
    written = prompts("sepia 1920 toddler on a swing", "gender: male; race: asian", 1)
    assert written == ["sepia 1920 toddler on a swing. The toddler is Asian and male."]
