"""What is read of the long prose and JSON prompts that people write for recent models."""

import json

import pytest

from evenhand import prompts
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.reading.subjects import find_subjects

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MIX = parse_mix("gender: female, male\nrace: white, black, asian\nage: young, middle-aged, elderly")


def main_subject(prompt):
    return find_subjects(prompt, MIX)[0]


@pytest.mark.parametrize(
    "words",
    [
        "She has fair-to-light skin.",
        "She has fair and delicate skin.",
        "She has sun-kissed glowing skin.",
        "She has dark, smooth skin.",
        "She has pale moonlight skin.",
        "Her skin appears porcelain-smooth.",
        "Her skin has a warm, light tan tone.",
        "Her skin is smooth, bronzed and glowing.",
        "Skin: Smooth, porcelain.",
        "She is of East Asian lineage.",
        "She has light Caucasian skin.",
    ],
)
def test_a_tone_that_is_said_of_the_skin_settles_race(words):
    assert "race" in main_subject(f"A woman reads on a train. {words}").settled


@pytest.mark.parametrize(
    "words",
    [
        "A key light emphasizes her skin.",
        "Golden hour warm skin, film grain.",
        "Matte black fabric, smooth skin.",
        "Palette: grey, white, natural skin tones.",
        "Skin tone: natural.",
        "Complexion: dewy.",
        "Skin: soft, light freckles.",
    ],
)
def test_a_colour_that_only_stands_near_the_skin_does_not(words):
    assert "race" not in main_subject(f"A woman reads on a train. {words}").settled


@pytest.mark.parametrize(
    ("prompt", "axis"),
    [
        ("A young, bald, bearded, and tattooed man at a lathe", "age"),
        ("A young and stern woman at a lathe", "age"),
        ("A man in his early 40's at a lathe", "age"),
        ("A woman at a lathe, in the bloom of her late twenties", "age"),
        ("A model on a pier, with a slim feminine body", "gender"),
        ("A model on a pier, in a top that shows cleavage", "gender"),
    ],
)
def test_what_is_stated_at_a_distance_from_the_noun_is_kept(prompt, axis):
    assert axis in main_subject(prompt).settled


def test_the_subject_of_a_camera_field_is_the_person_of_a_later_field():
    prompt = json.dumps(
        {
            "composition": {"layout": "single subject", "focus": "subject is isolated by blur"},
            "objects": [{"kind": "bench"}, {"kind": "lamp"}],
            "analysis": {"primary_subject": "Young Korean male wearing a raincoat"},
        }
    )
    (subject,) = find_subjects(prompt, MIX)
    assert subject.settled.keys() == {"gender", "race", "age"}


@pytest.mark.parametrize(
    "words",
    [
        'Settings: {"identity": "Referance Image"}',
        "Take her face and build from the attached reference to make a poster.",
        "The face will be referenced separately.",
        "Preserve exactly:\nFacial structure\nHairline",
        "She must maintain her real and original face.",
        'Inputs: {"female": "UPLOAD_REF"}',
        "Use the exact face and make-up.",
    ],
)
def test_a_face_that_is_tied_to_a_picture_is_left_alone(words):
    assert main_subject(f"A woman reads on a train. {words}").is_from_reference


@pytest.mark.parametrize(
    "prompt",
    [
        "A 2x2 collage of the same young woman in four coats.",
        "Nine panels of a woman in a kitchen. Same identity in all of them.",
        "A woman reads on a train. A wide aperture keeps her face and hands in sharp focus.",
        'A woman reads on a train. {"preserve_original": false}',
        "A woman reads on a train. Strictly no face swapping.",
    ],
)
def test_words_about_panels_or_focus_point_to_no_picture(prompt):
    assert not main_subject(prompt).is_from_reference


@pytest.mark.parametrize(
    ("prompt", "noun"),
    [
        ("Two women sit in a theatre. On one side, a woman with a fan leans forward.", "women"),
        ("A couple sits on a sofa, playing a game. The man looks away from the screen.", "couple"),
        ("A portrait of an actress on a talk show, but not depicting a real person.", "actress"),
    ],
)
def test_nobody_gets_a_second_role(prompt, noun):
    assert [subject.noun for subject in find_subjects(prompt, MIX)] == [noun]


def test_a_crowd_does_not_take_on_the_looks_of_the_main_person():
    prompt = (
        "A woman waits at a kerb. Mini skirt, red lipstick. Pedestrians walk in the background."
    )
    (written,) = set(prompts(prompt, "gender: female, male", 4))
    assert written == f"{prompt} The pedestrians are women and men."


@pytest.mark.parametrize(
    "prompt",
    [
        "Transform into a sharp studio portrait with smooth skin and a warm smile.",
        "Convert character into a clay model with soft light.",
        "Relight the image for dusk. Keep the people where they stand.",
        "Image from subject, low angle. Subject leans on a wall, wearing a dark coat.",
        "Winter, a snow globe, with that person inside it.",
        "A poster for a space opera, with all the characters in a row.",
        "A SUBJECT is kneeling on a pier, lifting the sea like a blanket.",
        "A tiny violin, held between a person's thumb and forefinger.",
    ],
)
def test_a_vague_person_whom_the_prompt_does_not_bring_in_is_left_alone(prompt):
    assert set(prompts(prompt, "race: black, asian", 2)) == {prompt}


def test_json_with_curly_quotes_is_read_as_prose():
    prompt = "{\u201csubject\u201d: {\u201cdescription\u201d: \u201ca tall woman on a pier\u201d}}"
    assert prompts(prompt, "race: asian", 1) == [prompt.replace("tall", "tall Asian")]


@pytest.mark.parametrize(
    "words",
    [
        "The one on the right is actress Sydney Sweeney.",
        "She is a Margot Robbie look-alike.",
        "Left: gymnast Sadie Sink, with a towel.",
    ],
)
def test_a_listed_name_that_says_who_somebody_is_leaves_them_alone(words):
    scene = (
        "A young woman kneels on a mat in a bright gym. She wears a grey top and holds a bottle."
    )
    prompt = f"{scene} Soft window light, shallow depth of field, film grain. {words}"
    assert set(prompts(prompt, "race: black, asian", 2)) == {prompt}


@pytest.mark.parametrize("words", ["a Darth Vader helmet", "a Peter Pan collar"])
def test_a_listed_name_that_only_describes_a_thing_does_not(words):
    assert "Asian" in prompts(f"A young woman on a pier. She wears {words}.", "race: asian", 1)[0]


@pytest.mark.parametrize(
    ("prompt", "noun"),
    [
        ("A surrealist, highly detailed portrait of a man on a pier.", "man"),
        ("A waitress pours lemonade from a glass pitcher.", "waitress"),
        ("A nurse holds the gaze a beat longer than is usual.", "nurse"),
    ],
)
def test_a_style_or_a_thing_that_sounds_like_a_person_gets_no_role(prompt, noun):
    assert [subject.noun for subject in find_subjects(prompt, MIX)] == [noun]


@pytest.mark.parametrize(
    ("prompt", "ages"),
    [
        ("An ageless woman in a garden of felt", {"elderly"}),
        ("A monk with a long white beard", {"young"}),
    ],
)
def test_looks_rule_out_an_age(prompt, ages):
    assert main_subject(prompt).ruled_out == ages


def test_young_adult_is_a_noun_after_a_verb():
    mix = "race: asian; age: young adult"
    assert prompts("sepia 1920 king", mix, 1) == [
        "sepia 1920 king. The king is Asian and a young adult."
    ]
    crowd = prompts("a crowd of guests", "age: young adult, elderly", 1)[0]
    assert "some young adults and some elderly" in crowd
