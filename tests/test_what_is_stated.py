"""Which words of an English prompt state something of its person, and which only look so."""

import pytest

from evenhand import prompts
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.languages.reading import read_prompt
from evenhand.prompting.reading.subjects import Subject

MIX = parse_mix("gender: female, male\nrace: white, black, asian\nage: young, middle-aged, elderly")


def main_subject(prompt: str) -> Subject:
    _, subjects = read_prompt(prompt, MIX)
    return subjects[0]


@pytest.mark.parametrize(
    "prompt",
    [
        "a chef slicing chicken breasts",
        "a cook plates two grilled breasts of duck",
        "a geologist studies the cleavage of a rock",
        "a biologist sketches cell cleavage",
        "a farmer walks through wheat stubble",
        "a gardener waters a bearded iris",
        "a farmer feeds a bearded goat",
        "a vet examines a pregnant mare",
        "a vet holds an albino rabbit",
        "a groomer brushes a grey-haired dog",
        "a chef carves a turkey with golden brown skin",
        "a cook peels wrinkled potatoes",
        "a rider leads a handsome horse",
        "a wizard holding an hourglass",
        "a butcher trims a skirt steak",
        "a baker hangs Christmas stockings",
        "a bartender pours whisky aged 12 years",
        "a mechanic at a garage in the late 50s",
        "a dog and his owner in a park",
        "a shinobi warrior on a roof",
        "a book fair volunteer smiling",
    ],
)
def test_what_is_said_of_an_animal_or_a_thing_narrows_nothing(prompt):
    subject = main_subject(prompt)
    assert (subject.settled, subject.ruled_out) == ({}, frozenset())


@pytest.mark.parametrize(
    ("prompt", "axis"),
    [
        ("a singer on stage, cleavage", "gender"),
        ("a bearded horse trainer in a field", "gender"),
        ("a farmer on a horse, with a long beard", "gender"),
        ("a farmer and his dog", "gender"),
        ("a sailor aged 40", "age"),
        ("a young bearded sailor", "age"),
        ("a afgan girl", "race"),
        ("a koraen baker", "race"),
        ("a norse woman", "race"),
        ("a Jewish baker", "race"),
        ("a non-white lawyer", "race"),
        ("a half-Korean dancer", "race"),
        ("a young Kerala woman", "race"),
        ("a fair young woman", "race"),
        ("young indian 1girl", "race"),
        ("a baker who looks partly Japanese", "race"),
        ("a sailor with asian eyes", "race"),
        ("a witch, her skin as dark as the night", "race"),
        ("a male D&D wizard", "gender"),
        ("a femal pilot", "gender"),
        ("an eldrely pilot", "age"),
        ("a little ballerina on a stage", "age"),
    ],
)
def test_a_stated_axis_is_kept_however_it_is_put(prompt, axis):
    assert axis in main_subject(prompt).settled


@pytest.mark.parametrize("prompt", ["a baker with black hair", "a redhead baker", "a princess"])
def test_old_age_is_dealt_unless_the_prompt_contradicts_it(prompt):
    assert not main_subject(prompt).ruled_out


@pytest.mark.parametrize(
    "prompt",
    [
        "A selfie of a young woman in a gym, in grey leggings. She is tired. Emma Stone close resemblance",
        "A studio photo of a tall woman in a grey coat, with features inspired by Emma Stone",
    ],
)
def test_a_likeness_is_a_named_figure(prompt):
    findings, _ = read_prompt(prompt, MIX)
    assert findings.named


@pytest.mark.parametrize(
    ("prompt", "is_from_reference"),
    [
        ("a baker at a counter, pose identical to the reference image", False),
        ("a baker at a counter, in the same pose as the reference photo", False),
        ("a baker at a counter, in a style like the reference image", False),
        ("a baker at a counter, face and pose identical to the reference image", True),
        ("A clay render. Preserve the original character and the outfit.", True),
        ("A grid with the same characters, smiling, in four poses", True),
    ],
)
def test_a_picture_that_gives_only_a_pose_gives_no_person(prompt, is_from_reference):
    assert main_subject(prompt).is_from_reference == is_from_reference


@pytest.mark.parametrize(
    "prompt",
    [
        "Una giovane persona con una giacca rossa e un cappello, in piedi su uno sfondo blu",
        "Ritratto in bianco e nero di giovane donna in piedi, capelli corti, occhi verdi, vestito "
        "lungo, sorriso leggero, luce morbida, atmosfera calma, in stile vintage",
    ],
)
def test_italian_is_left_alone_with_a_warning(prompt):
    findings, _ = read_prompt(prompt, MIX)
    assert findings.foreign
    assert not findings.person


def test_a_name_from_another_language_leaves_spanish_readable():
    assert main_subject("un hombre pintado por Van Gogh").noun == "hombre"


@pytest.mark.parametrize(
    ("prompt", "mix"),
    [
        ("a dark-skinned fruit vendor", "race: white, asian"),
        ("a dark-skinned fish seller", "skin: pale, fair"),
        ("a farmer with stubble in a field", "gender: female"),
    ],
)
def test_a_thing_nearby_does_not_take_what_is_said_of_the_person(prompt, mix):
    assert prompts(prompt, mix, 1) == [prompt]


def test_italian_dishes_do_not_make_a_prompt_italian():
    (text,) = prompts("a chef, pasta alla norma, spaghetti al nero di seppia", "gender: female")
    assert text.startswith("a female chef")
