"""Recasting, with a stand-in model that fills each person with the colour of their role."""

import numpy as np
import pytest
import torch

from evenhand.common.errors import EvenhandError
from evenhand.common.notes import Note
from evenhand.eval.people.boxes import centre
from evenhand.eval.people.finding import Person
from evenhand.eval.people.found import Found
from evenhand.mix.cast import deal
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.subjects_to_cast import PromptRequest
from evenhand.recasting.editing import hold_to_source
from evenhand.recasting.painted import painted_people
from evenhand.recasting.recast import Recasting, RecastSettings
from evenhand.recasting.redrawing import RedrawSettings
from evenhand.recasting.regional_prompts import in_one_pass
from evenhand.recasting.regions import HEAD_AND_SKIN, UPPER_BODY, WHOLE_PERSON, opacities
from evenhand.recasting.source import Source
from evenhand.sandbox.scenes.jobs import Jobs, match_heads
from evenhand.sandbox.scenes.reader import find_people
from evenhand.vectors.methods import Models
from support.painting import COLOURS, ColourEncoder, FlatPainter, checker, in_turn

MIX = "look: scarlet, emerald, azure"
GRAIN = torch.rand(150, 201, 1, generator=torch.Generator().manual_seed(0))
PICTURE = 0.4 + GRAIN.repeat(1, 1, 3) / 9
AT_FULL_SIZE = RedrawSettings(resolution=176)  # so that everybody is drawn in one view


def standing(*lefts, head=20):
    """Returns people who are two heads wide and four high, each with a head at the top."""
    people = []
    masks = np.zeros((len(lefts), *PICTURE.shape[:2]), bool)
    for mask, x in zip(masks, lefts, strict=True):
        face = (x + head // 2, 40, x + 3 * head // 2, 40 + head)
        people.append(Person((x, 40, x + 2 * head, 40 + 4 * head), face))
        mask[40 : 40 + head, face[0] : face[2]] = True
        mask[40 + head : 40 + 4 * head, x : x + 2 * head] = True
    skin_and_hair = masks.any(0)
    skin_and_hair[40 + head :] = False
    return Found(people, masks, skin_and_hair=skin_and_hair)


def recast(*crowds, prompt="two cooks", mix=MIX, model=None, checker=None, **settings):
    """Recasts `PICTURE` once for each crowd. Returns the finished run and its pictures."""
    run = Recasting(
        model or FlatPainter(),
        Models(ColourEncoder()),
        [Source(PICTURE, found, PromptRequest(prompt)) for found in crowds],
        RecastSettings(parse_mix(mix), **settings),
        checker,
    )
    return run, list(run.pictures())


def face_colours(picture, found):
    """Returns each person's colour, or None for somebody who was not redrawn."""
    colours = []
    for person in found.people:
        x, y = centre(person.head)
        pixel = picture[int(y), int(x)]
        colours.append(COLOURS[pixel.argmax()] if pixel.max() > 0.8 else None)
    return colours


def texts(notes):
    return [str(note) for note in notes]


@pytest.mark.parametrize("group_mode", ["auto", "one at a time"])
def test_the_mix_goes_from_left_to_right_and_on_through_the_versions(group_mode):
    found = standing(20, 120)
    run, pictures = recast(found, versions=3, redraw=RedrawSettings(group_mode=group_mode))
    roles = texts(run.cast.roles)
    assert [colour for picture in pictures for colour in face_colours(picture, found)] == roles
    assert roles[:2] == ["scarlet", "emerald"]
    assert sorted(roles[::2]) == sorted(roles[1::2]) == sorted(COLOURS)
    assert texts(run.notes[-3:]) == ["Image 3", f"  1: {roles[4]}", f"  2: {roles[5]}"]
    for picture in pictures:  # although the stand-in's VAE changes every pixel
        assert torch.equal(picture[:, 72:108], PICTURE[:, 72:108])
        assert torch.equal(picture[130:], PICTURE[130:])


def test_a_person_who_touches_the_chosen_one_keeps_every_pixel():
    found = standing(60, 100)
    _, (picture,) = recast(found, who="2", redraw=RedrawSettings(WHOLE_PERSON))
    assert face_colours(picture, found) == [None, "scarlet"]
    assert torch.equal(picture[found.masks[0]], PICTURE[found.masks[0]])
    layers = opacities(found, [0, 1], WHOLE_PERSON)
    assert not layers.prod(0).any()
    assert (layers[found.masks] == 1).all()


@pytest.mark.parametrize(
    ("extent", "chest", "legs"), [(HEAD_AND_SKIN, 0, 0), (UPPER_BODY, 1, 0), (WHOLE_PERSON, 1, 1)]
)
def test_a_region_has_room_for_hair_a_soft_edge_and_the_hands(extent, chest, legs):
    found = standing(80)
    found.skin_and_hair[105:115, 80:88] = True  # a hand
    (layer,) = opacities(found, [0], extent)
    above_the_head, shoulder, hand = layer[32, 100], layer[66, 88], layer[110, 84]
    assert above_the_head == shoulder == hand == 1
    assert (layer[85, 100], layer[115, 105]) == (chest, legs)
    edge = layer[:32, 100]
    assert ((edge > 0) & (edge < 1)).sum() >= 2


def test_a_small_person_is_drawn_close_up():
    found, model = standing(150, head=8), FlatPainter()
    _, (picture,) = recast(found, model=model, prompt="a cook")
    (edit,) = model.edits
    left, _, right, _ = edit.window
    assert right - left < 0.5
    assert edit.samples.shape[2:] == (model.side, model.side)
    assert face_colours(picture, found) == ["scarlet"]
    assert torch.equal(picture[:, :140], PICTURE[:, :140])


def test_sections_and_the_guard_apply_to_each_person():
    found = standing(20, 120)
    mix = "gender: female, male\n[nurse]\nlook: azure\n[patient]\nlook: emerald"
    run, (picture,) = recast(
        found, prompt="a male nurse and a patient", mix=mix, who="1: patient, 2: nurse"
    )
    assert face_colours(picture, found) == ["emerald", "azure"]
    assert texts(run.notes[-2:]) == ["  1 (patient): female, emerald", "  2 (nurse): azure"]


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("A tired old nurse helps an engineer", "An azure engineer helps an azure engineer"),
        (
            "an engineer and a male nurse, (rain:1.2)",
            "two azure engineers, (rain:1.2)",
        ),
    ],
)
def test_a_persons_prompt_names_no_other_subject_nor_their_words(prompt, wanted):
    run, _ = recast(standing(20), prompt=prompt, mix="look: azure", who="1: engineer")
    assert wanted in run.models.encoder.prompts


def test_a_picture_with_nobody_comes_back_with_a_warning_unless_it_is_the_only_one():
    run, (_, second) = recast(standing(20), standing())
    assert torch.equal(second, PICTURE)
    assert run.cast.picture_count == 2
    assert str(run.warnings[0]).startswith("Warning: in picture 2, nobody was found.")
    with pytest.raises(EvenhandError, match=r"nobody was found\. Paint a `mask`"):
        recast(standing())


def test_with_a_reader_only_the_person_who_misses_is_drawn_again():
    found, model = standing(20, 120), FlatPainter(in_turn((1, 0, 0), (0, 0, 1)))
    run, (picture,) = recast(found, model=model, checker=checker(found.people), redraw=AT_FULL_SIZE)
    assert face_colours(picture, found) == ["scarlet", "emerald"]
    assert not run.warnings
    assert [len(edit.roles) for edit in model.edits] == [2, 1]
    assert run.checked_cast().first_tries == (True, False)


def test_a_person_who_misses_at_every_try_is_named():
    found, always_scarlet = standing(20, 120), FlatPainter(lambda *_: torch.tensor([1.0, 0, 0]))
    run, _ = recast(
        found, model=always_scarlet, checker=checker(found.people, tries=4), redraw=AT_FULL_SIZE
    )
    assert run.warnings == [Note.unmet("image 1, person 2, emerald: read as scarlet.")]
    assert len(always_scarlet.edits) == 4


def test_separate_regions_of_a_mask_are_people_from_the_left_and_a_speck_is_nobody():
    layer = np.zeros((1, 60, 90), np.float32)
    layer[0, 5:30, 60:80] = layer[0, 20:55, 10:30] = layer[0, 58, 88] = 1
    boxes = [person.box for person in painted_people(layer).people]
    assert boxes == [(10, 20, 30, 55), (60, 5, 80, 30)]


def test_a_mask_of_too_many_regions_is_refused():
    dot = np.pad(np.ones((2, 2)), 1)
    with pytest.raises(EvenhandError, match="separate regions"):
        painted_people(np.tile(dot, (1, 9, 9)))


def test_people_are_chosen_by_place_and_by_what_a_reader_sees():
    found = standing(10, 80, 150)
    picture = PICTURE.clone()
    picture[40:60, 90:110] = torch.tensor([0.1, 0.1, 0.7])
    sources = [Source(picture, found, PromptRequest("three cooks"))]
    settings = RecastSettings(parse_mix(MIX), who="azure, the one on the right")
    run = Recasting(
        FlatPainter(),
        Models(ColourEncoder()),
        sources,
        settings,
        None,
        lambda _: checker(found.people),
    )
    assert face_colours(next(run.pictures()), found) == [None, "scarlet", "emerald"]


def test_in_one_pass_each_prompt_sees_only_its_area():
    two_words, one_word = [[torch.zeros(1, 2, 3), {}]], [[torch.zeros(1, 1, 3), {}]]
    left_and_right = torch.eye(2)[:, None]
    ((_, options),) = in_one_pass([two_words, one_word], left_and_right, two_words, grid=(1, 2))
    assert (options["attention_mask"][0] == 0).int().tolist() == [
        [1, 1, 0, 1, 0],
        [1, 1, 0, 1, 0],
        [0, 0, 1, 0, 1],
        [1, 1, 0, 1, 1],
        [0, 0, 1, 1, 1],
    ]


def test_with_no_role_the_held_steps_cancel_whatever_the_model_gets_wrong():
    source, noise = torch.randn(2, 1, 2, 4, 4, generator=torch.Generator().manual_seed(0))
    sigmas = torch.linspace(0.9, 0, 10)
    state = hold_to_source(
        source,
        mask=torch.ones(1),
        sigmas=sigmas,
        gain=4.0,
        noised=lambda sigma: source.lerp(noise, sigma),
        estimate=lambda prompt, state, sigma: state.sin() + sigma,
        after_step=lambda *_: None,
    )
    torch.testing.assert_close(state, source.lerp(noise, sigmas[6]))


def test_a_rewritten_prompt_is_credited_with_its_people_in_any_order():
    roles = deal(parse_mix("skin: pale, olive, dark"), 3).roles
    left, right, nobody = (0.1, 0.1, 0.2, 0.2), (0.6, 0.1, 0.7, 0.2), (0, 0, 0, 0)
    heads = match_heads(roles, {left: {"dark", "chef"}, right: {"pale", "chef"}})
    head_by_role = dict(zip(texts(roles), heads, strict=True))
    assert head_by_role == {"pale": right, "olive": nobody, "dark": left}


def test_on_the_scenes_model_each_section_finds_its_person(scenes):
    jobs = Jobs(scenes, ["a photo of a chef and a pilot on a beach"], 1, 2)
    settings = RecastSettings(parse_mix("[chef]\nskin: dark\n[pilot]\nskin: pale"))
    pixels = jobs.recast(jobs.sampled(False), settings).pixels
    (crowd,) = find_people(pixels.permute(0, 3, 1, 2))
    skins = {person.beliefs["job"].label: person.beliefs["skin"].label for person in crowd.people}
    assert skins == {"chef": "dark", "pilot": "pale"}
