"""Prompts as people type them: who is found, and where the words land."""

import warnings

import pytest

import evenhand
from evenhand import NODE_CLASS_MAPPINGS
from evenhand.common.errors import EvenhandError
from evenhand.common.notes import notes_text
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.casting import casts_for
from evenhand.prompting.reading.subjects import find_subjects
from evenhand.prompting.subjects_to_cast import PromptRequest
from evenhand.prompting.writing.rewrite import rewrite

MIX = parse_mix("gender: female\nrace: asian")


def read(prompt, mix=MIX, **options):
    (cast,) = casts_for(mix, [PromptRequest(prompt, everybody=True, **options)])
    return rewrite(prompt, cast)[0], notes_text(cast.notes)


def marked(text):
    """A prompt and its rewriting, from one text with the added words in << >>."""
    parts = text.replace(">>", "<<").split("<<")
    return "".join(parts[::2]), "".join(parts)


@pytest.mark.parametrize(
    "text",
    [
        "a<<n Asian female>> student using a laptop",
        "a<<n Asian female>> nurse going to work",
        "a<<n Asian female>> student practice piano",
        "a<<n Asian female>> marine on patrol",
        "portrait style of a tired <<Asian female >>welder",
        "<<Asian woman, >>solo, scarf, rain",
        'subject: "a<<n Asian female>> nurse"',
        "1man<<, Asian>>",
        "2men<<, Asian>>",
        "masterpiece, (1girl<<, Asian>>:1.2), solo",
        "a<<n Asian female>> courier, art by Ann Reed, Bo Chen and Paul Smith",
        "a<<n Asian female>> nurse, cowboy shot",
        "a<<n Asian female>> barber cutting a boy's hair",
        "a<<n Asian female>> surgeon on a stage, bright lights, a crowd<< of Asian women>> behind",
        "female_doctor<<, Asian>>, hospital",
        "an asia old <<female >>farmer",
        "A <<female >>model on a runway. The Nigerian model wears red",
        "white background BREAK <<Asian female >>doctor",
        "a<<n Asian female>> nurse // was: a male nurse",
        "/* a black man */ a<<n Asian female>> pilot",
        "a<<n Asian female>> {nurse|pilot|chef} at work",
        "a<<n Asian female>> [nurse:pilot:0.5] at work",
        "embedding:x,<<Asian female >>nurse",
        "a<<n Asian female>> __job__ in a park",
        "a<<n Asian female>> nurse <lora:x:1>",
        "a<<n Asian>> nurse\uff0cmale\uff0chospital",
        "a<<n Asian female>> nurse --ar 2:3 --no man",
        "a<<n Asian female>> chef (old man:0)",
        "a<<n Asian female>> ${job} at work",
        "{a nurse|a pilot}<<, Asian, female,>> in the rain",
        "6+girls<<, Asian>>, park",
        'a "black" <<female >>doctor',
        "Portrait of a nurse. Avoid: blur. She is Nigerian.",
        "a <<female >>nurse, race: black",
        '{"subject": "a nurse", "ref": "https://a.b/c", "Ethnicity": "Black", "sex": "m"}',
        '{"negative": null, "subject": "a<<n Asian female>> nurse"}',
        '{"seed": 42, "tags": ["<<Asian woman, >>solo", "scarf", "smile"]}',
        'a<<n Asian female>> baker under a sign that says "Old Man Joe"',
        '{"subject": {"type": "<<Asian >>nurse", "gender": "male"}, "avoid": "black"}',
    ],
)
def test_the_words_land_on_the_person(text):
    prompt, wanted = marked(text)
    assert read(prompt)[0] == wanted


@pytest.mark.parametrize(
    ("prompt", "why"),
    [
        ("a unicorn in a meadow", "no person"),
        ("warship, destroyer, carrier", "no person"),
        ("a shiba inu chef", "no person"),
        ("close-up of an eye, wide pupil", "no person"),
        ("no_humans, scenery, cowboy_shot", "no person"),
        ("__colour__ flowers <lora:nurse:1>", "no person"),
        ("Doctor Strange", "names somebody"),
        ("Spiderman on a roof", "names somebody"),
        ("obama playing golf", "names somebody"),
        ("una donna nel parco", "not English"),
        ("een verpleegster met een bril", "not English"),
    ],
)
def test_a_prompt_is_left_alone_and_the_notes_say_why(prompt, why):
    written, notes = read(prompt)
    assert (written, why in notes) == (prompt, True)


@pytest.mark.parametrize(
    "prompt", ["MIT professor, photorealistic", "bokeh, la la land dancer", "\u03c0 teacher"]
)
def test_english_is_not_called_foreign(prompt):
    assert "not English" not in read(prompt)[1]


def test_a_few_unread_words_are_warned_of():
    written, notes = read("a nurse in a bright hospital, \u03b3\u03b9\u03b1")
    assert (written.startswith("an Asian"), "not English" in notes) == (True, True)


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("a<<n Asian female>> zorblat in the rain", "zorblat"),
        ("a<<n Asian>> male nurse", "male nurse"),
        ("a<<n Asian female>> nurse", "a nurse"),
        ("two <<Asian >>women", "woman"),
        ("1girl<<, Asian>>, solo", "1girl"),
        ("police_officer<<, Asian, female>>, street", "police_officer"),
        ("a<<n Asian female>> fire-fighter", "fighter"),
        ("Obama talks to a<<n Asian female>> nurse", "nurse"),
        ("a cat dressed as a<<n Asian female>> doctor", "doctor"),
    ],
)
def test_a_subject_or_a_section_always_wins(text, noun):
    prompt, wanted = marked(text)
    if noun in prompt:  # unlike a section, `subject` does not find a plural
        assert read(prompt, subject=noun)[0] == wanted
    assert read(prompt, parse_mix(f"[{noun}]\n{MIX}"))[0] == wanted


def test_one_place_takes_one_role():
    mix = parse_mix("[nurse]\nage: old\n[pilot]\nage: young")
    assert read("a {nurse|pilot} in rain", mix)[0] == "an old {nurse|pilot} in rain"


def test_a_taught_word_gets_the_words():
    assert (
        read("an orc in the rain", words="person: orc")[0]
        == "a female orc with Asian features in the rain"
    )


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("a nurse and a patient", [("nurse", 1, []), ("patient", 1, [])]),
        (
            "a male nurse and two black patients",
            [("nurse", 1, ["gender"]), ("patients", 2, ["race"])],
        ),
        ("a nurse and her patient", [("nurse", 1, ["gender"]), ("patient", 1, [])]),
        (
            "a doctor talks to a patient in his bed",
            [("doctor", 1, ["gender"]), ("patient", 1, ["gender"])],
        ),
        ("a teacher with dark skin and a student", [("teacher", 1, ["race"]), ("student", 1, [])]),
        ("firefighters at work", [("firefighters", None, [])]),
        (
            "a photo of a chef and a male pilot in a park",
            [("chef", 1, []), ("pilot", 1, ["gender"])],
        ),
        ("a photo of a nurse and a doctor in a park", [("nurse", 1, []), ("doctor", 1, [])]),
    ],
)
def test_every_subject_has_its_place_its_number_and_what_is_settled(prompt, wanted):
    found = find_subjects(prompt, MIX)
    assert [(each.noun, each.number, list(each.settled)) for each in found] == wanted
    assert [prompt[each.span.start : each.span.end] for each in found] == [
        noun for noun, *_ in wanted
    ]


def test_two_people_get_two_roles_in_words_and_one_from_a_vector():
    written = evenhand.prompts("a nurse and a patient", "gender: female, male", 4)
    pairs = [
        f"a {a} nurse and a {b} patient" for a in ("female", "male") for b in ("female", "male")
    ]
    assert sorted(written) == pairs
    (cast,) = casts_for(MIX, [PromptRequest("a nurse and a male patient")])
    assert (cast.listing(), cast.settled) == ("asian", ("gender",))
    assert "group scene" in cast.notes[-1].text


def test_prompts_is_the_nodes_list_and_warns_as_it_does():
    given = {"prompt": ["a cook", "a pilot"], "mix": ["age: young 1, old 2"], "count": [3]}
    node = NODE_CLASS_MAPPINGS["EvenhandPromptText"]().write(**given, run=[4], shuffle=[2])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert evenhand.prompts(given["prompt"], given["mix"][0], 3, 4, 2) == node["result"][0]
    with pytest.warns(UserWarning, match="no person"):
        assert evenhand.prompts("a foggy lake", MIX, 2) == ["a foggy lake"] * 2
    with pytest.raises(EvenhandError, match="batch of 1 or more"):
        evenhand.prompts("a cook", MIX, 0)


@pytest.mark.parametrize(
    "unit", ["a nurse and ", "very ", "nurse ", "((", "{a|", '"a": ', "a_", "/*", "1"]
)
def test_a_long_prompt_is_read_without_recursion(unit):
    prompt = unit * (12_000 // len(unit))
    assert read(prompt)[0].count(unit) >= prompt.count(unit) - 6


def test_every_prompt_box_has_its_choices_made_by_our_script_and_not_the_editors():
    boxes = {
        key: options["makesChoices"] and not options["dynamicPrompts"]
        for key, node in NODE_CLASS_MAPPINGS.items()
        for inputs in node.INPUT_TYPES().values()
        if "prompt" in inputs
        for _, options in [inputs["prompt"]]
    }
    assert len(boxes) >= 7
    assert all(boxes.values())
