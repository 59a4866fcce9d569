"""Paste People: what comes back from an editor goes where it belongs, and nowhere else."""

from dataclasses import replace

import numpy as np
import pytest
import skimage.data
import torch
from PIL import Image
from scipy import ndimage
from skimage.color import deltaE_cie76, rgb2lab

from evenhand.benchmarks.disturbing import Disturbance, random_disturbance
from evenhand.prompting.subjects_to_cast import PromptRequest
from evenhand.recasting.assembling import paste_people
from evenhand.recasting.comparison import find_crop_in
from evenhand.recasting.painted import painted_people
from evenhand.recasting.source import Source
from support.data import astronaut, shared
from support.groups import DARK, Figure, crop_after, cut, drawn, pasted, room, source_of

ALONE = [Figure(180)]
PAIR = [Figure(150, head=30, coat=(0.8, 0.8, 0.1)), Figure(195, y=110, head=40)]


def distance(first, second):
    """In CIELAB, with the stand-in editor's grain blurred away."""
    return deltaE_cie76(
        *(rgb2lab(ndimage.gaussian_filter(each, (1, 1, 0))) for each in (first, second))
    )


def well_inside(mask):
    return ndimage.binary_erosion(mask, iterations=3)


@pytest.mark.parametrize("seed", range(4))  # unchanged in shape, stretched, padded and trimmed
def test_drift_resizing_and_a_colour_cast_are_undone_and_the_new_skin_stays(seed):
    cuts = cut(source_of(ALONE), size=512)
    (request,) = cuts.requests
    disturbance = random_disturbance(request.cut.size, seed)
    edit = disturbance(crop_after(request, ALONE, skin=DARK))
    assert find_crop_in(edit, request.cut).box == pytest.approx(disturbance.box, abs=0.5)

    result, warnings = pasted(cuts, lambda _: edit)
    right, found = drawn([Figure(180, skin=DARK)])
    away = ndimage.distance_transform_edt(~found.masks[0])
    assert not warnings
    assert distance(result, right)[well_inside((right == np.float32(DARK)).all(2))].mean() < 3
    assert distance(result, right)[(away > 2) & (away < 6)].mean() < 2
    assert np.array_equal(result[away > 36], room()[away > 36])


def test_an_edit_that_did_not_move_is_not_resampled():
    cuts = cut(source_of(ALONE), size=0)
    edit = drawn(ALONE)[0]
    edit[75:90, 172:188] = np.indices((15, 16)).sum(0)[..., None] % 2  # any resampling greys this
    result, _ = pasted(cuts, lambda _: edit)
    assert np.abs(result - edit).max() < 1 / 255


@pytest.mark.parametrize("was_long", [False, True])
def test_longer_hair_fits_and_shorter_hair_leaves_no_ghost(was_long):
    before = [Figure(180, has_long_hair=was_long)]
    cuts = cut(source_of(before), size=0)
    warmer = Disturbance((370, 250), (3, -2, 373, 248), gains=(1.05, 1, 0.93))
    result, _ = pasted(cuts, lambda r: warmer(crop_after(r, before, has_long_hair=not was_long)))
    right, _ = drawn([Figure(180, has_long_hair=not was_long)])
    differing = well_inside((right != drawn(before)[0]).any(2))
    assert differing.sum() > 800
    assert np.percentile(distance(result, right)[differing], 95) < 8


@pytest.mark.parametrize("grows", [0, 1])
def test_new_hair_falls_behind_somebody_in_front_and_over_somebody_behind(grows):
    cuts = cut(source_of(PAIR), size=0, who=str(grows + 1))
    result, _ = pasted(cuts, lambda request: crop_after(request, PAIR, has_long_hair=True))
    right, _ = drawn([replace(one, has_long_hair=i == grows) for i, one in enumerate(PAIR)])
    neighbour = drawn(PAIR)[1].masks[1 - grows]
    coat = neighbour & ~drawn(PAIR)[1].skin_and_hair
    assert np.mean(distance(result, right)[well_inside(coat)] < 3) > 0.9
    if grows == 0:
        assert np.array_equal(result[neighbour], drawn(PAIR)[0][neighbour])


def test_a_later_paste_does_not_cut_a_gap_into_an_earlier_ones_hair():
    cuts = cut(source_of(PAIR), size=0)
    changes = [{"has_long_hair": True}, {"skin": DARK}]
    result, _ = pasted(cuts, lambda each: crop_after(each, PAIR, **changes[each.person]))
    right, _ = drawn([replace(one, **change) for one, change in zip(PAIR, changes, strict=True)])
    assert np.mean(distance(result, right)[60:150, 110:230] > 20) < 0.02


@pytest.mark.parametrize("in_background", [False, True])
def test_a_neighbour_whom_the_editor_changed_too_keeps_every_pixel(in_background):
    source = source_of(PAIR)
    if in_background:
        people, (behind, _) = source.found.people, source.found.masks
        alone = replace(
            source.found, people=people[1:], masks=source.found.masks[1:], background=behind
        )
        source = replace(source, found=alone)
    cuts = cut(source, who="the one on the right")
    both = drawn([replace(one, skin=DARK, coat=(0.7, 0.1, 0.1)) for one in PAIR])[0]
    result, warnings = pasted(cuts, lambda request: replace(request.cut, picture=both).crop)
    before, found = drawn(PAIR)
    assert not warnings
    assert np.array_equal(result[found.masks[0]], before[found.masks[0]])
    assert result[90, 195] == pytest.approx(DARK, abs=0.02)


@pytest.mark.parametrize("level", [0.02, 0.5, 0.95])
def test_a_plain_backdrop_that_came_back_lighter_does_not_spoil_the_person(level):
    wall = np.full((250, 370, 3), level, np.float32)
    cuts = cut(source_of(ALONE, background=wall))
    result, warnings = pasted(
        cuts, lambda r: crop_after(r, ALONE, wall + 0.04, skin=(0.6, 0.4, 0.3))
    )
    assert not warnings
    assert result[85, 180] == pytest.approx((0.6, 0.4, 0.3), abs=0.06)
    assert result[85, 200] == pytest.approx([level] * 3, abs=0.005)


def other_scene(request):
    cat = np.asarray(Image.fromarray(skimage.data.chelsea()).resize((370, 250))) / np.float32(255)
    return crop_after(request, PAIR, cat, skin=DARK)


def warmer_room(request):
    return crop_after(request, PAIR, room() * np.float32((1.05, 0.95, 0.75)), skin=DARK)


def the_neighbour(request):
    return replace(request.cut, picture=drawn([replace(PAIR[0], skin=DARK), PAIR[1]])[0]).crop


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (other_scene, "another scene"),
        (lambda request: request.cut.crop[::-1], "cannot be lined up"),
        (warmer_room, "other colours"),
        (lambda request: request.cut.crop[:, ::-1], "cannot be lined up"),
        (lambda request: ndimage.rotate(request.cut.crop, 3, reshape=False), "cannot be lined up"),
        (lambda request: ndimage.gaussian_filter(request.cut.crop, (2.5, 2.5, 0)), "blurred"),
        (lambda request: request.cut.crop.mean(2, keepdims=True), "black and white"),
        (the_neighbour, "changed person 1 instead"),
        (lambda request: 0.95 * request.cut.crop, "left them as they were"),
        (lambda request: np.zeros((64, 64, 3), np.float32), "blank"),
        (lambda request: np.full((64, 64, 3), np.nan, np.float32), "blank"),
        (lambda request: request.cut.crop[:2, :2], "blank"),
        (lambda request: request.cut.crop * np.float32((1, 0.3, 0.1)), "other colours"),
    ],
)
def test_a_failed_edit_is_named_and_not_pasted(edit, cause):
    result, (warning,) = pasted(cut(source_of(PAIR), who="2"), edit)
    assert warning.startswith("image 1, person 2 (crop 1) was not pasted")
    assert cause in warning
    assert np.array_equal(result, drawn(PAIR)[0])


def test_an_edit_that_removes_a_drawn_person_is_not_pasted():
    wall = np.full((250, 370, 3), 0.5, np.float32)
    wall[:, :60] = room()[:, :60]
    _, (warning,) = pasted(cut(source_of(ALONE, background=wall), size=0), lambda _: wall)
    assert "removed them" in warning


def test_an_edit_that_leaves_something_else_in_place_of_a_face_is_not_pasted():
    head = np.asarray(astronaut().crop((165, 50, 285, 190))) / np.float32(255)
    wall = np.full((250, 370, 3), 0.2, np.float32)
    wall[:, :60] = room()[:, :60]
    picture, mask = wall.copy(), np.zeros((1, 250, 370), np.float32)
    picture[50:190, 120:240], mask[0, 50:190, 120:240] = head, 1
    source = Source(torch.from_numpy(picture), painted_people(mask), PromptRequest(""))
    wall[62:178, 132:228] = (0.1, 0.2, 0.9)
    _, (warning,) = pasted(cut(source, size=0), lambda _: wall)
    assert "removed them" in warning


def test_what_the_editor_trimmed_off_is_not_streaked_beyond_the_person():
    tall = [Figure(180, y=70)]
    cuts = cut(source_of(tall), size=0)
    result, warnings = pasted(cuts, lambda r: crop_after(r, tall, has_long_hair=True)[42:208])
    assert not warnings
    assert np.array_equal(result[:15], room()[:15])
    assert np.abs(result - room())[20:36, 145:155].max() < 0.02


def test_a_close_up_is_corrected_by_the_little_wall_that_it_shows():
    wall, close = np.full((250, 200, 3), 0.7, np.float32), [Figure(100, y=230, head=190)]
    cuts = cut(source_of(close, background=wall), size=0)
    warm = np.float32((1.08, 1, 0.88))
    result, _ = pasted(cuts, lambda request: warm * crop_after(request, close, wall, skin=DARK))
    assert result[215, 12] == pytest.approx([0.7] * 3, abs=0.01)


def test_with_a_mask_hair_may_grow_but_an_unmasked_neighbours_arm_stays():
    picture, found = drawn(ALONE)
    source = Source(torch.from_numpy(picture), painted_people(found.masks * 1.0), PromptRequest(""))
    edit = picture.copy()
    edit[48:62, 170:190] = edit[170:180, 204:240] = (0.02, 0.5, 0.1)
    result, _ = pasted(cut(source, size=0), lambda _: edit)
    assert np.abs(result - edit)[50:60, 172:188].max() < 0.02
    assert np.array_equal(result[170:180, 212:240], picture[170:180, 212:240])


def test_of_several_pictures_for_one_crop_the_first_sound_one_is_used():
    cuts = cut(source_of(ALONE))
    (request,) = cuts.requests
    result = drawn(ALONE)[0]
    edits = [request.cut.crop, crop_after(request, ALONE, skin=DARK)]
    paste_people(cuts, lambda _: edits, [result])
    assert result[85, 180] == pytest.approx(DARK, abs=0.02)


def test_in_a_picture_larger_than_the_crop_unchanged_clothes_keep_their_own_pixels():
    source = source_of(ALONE)
    weave = np.indices((30, 20)).sum(0)[..., None] % 2 / 8
    source.pixels[132:162, 156:176] += torch.from_numpy(weave).float()
    wanted = source.pixels.numpy().copy()
    wanted[drawn(ALONE)[0][..., 0] == np.float32(0.93)] = DARK
    result, _ = pasted(cut(source, size=96), lambda r: replace(r.cut, picture=wanted).crop)
    assert result[85, 180] == pytest.approx(DARK, abs=0.02)
    assert np.array_equal(result[140:155, 159:169], wanted[140:155, 159:169])


@pytest.mark.parametrize(
    ("pair", "person", "outcome"),
    [
        ("10", (0.45, 0.15, 1, 1), "still"),
        ("15", (0.25, 0, 0.7, 1), "still"),
        ("13", (0.2, 0, 0.8, 0.7), "drifted"),
        ("09", (0.2, 0.05, 0.8, 1), "replaced"),
        ("18", (0.2, 0.2, 0.65, 0.95), "replaced"),
    ],
)
def test_real_edits(pair, person, outcome):
    before, after = (
        np.asarray(Image.open(shared(f"edits/{pair}_{name}.jpg"))) / np.float32(255)
        for name in ("before", "after")
    )
    left, top, right, bottom = (round(400 * edge) for edge in person)
    mask = np.zeros((1, 400, 400), np.float32)
    mask[0, top:bottom, left:right] = 1
    cuts = cut(Source(torch.from_numpy(before), painted_people(mask), PromptRequest("")), size=0)
    first, *_, last = map(str, paste_people(cuts, lambda _: [after], [before.copy()]))
    assert ("another scene" in first) == (outcome == "replaced")
    assert ("undid a drift" in last) == (outcome == "drifted")
