"""People with their masks, skin and order. The places in real pictures are model-labelled."""

import tracemalloc
from dataclasses import dataclass, replace
from itertools import combinations
from math import dist

import numpy as np
import pytest
from PIL import Image, ImageFilter

from evenhand.eval.people.background import with_background_marked
from evenhand.eval.people.boxes import centre
from evenhand.eval.people.finding import Person
from evenhand.eval.people.found import Found, find_in, places_of_numbers
from evenhand.eval.people.photographs import PhotoFinder
from evenhand.eval.people.shapes import enlarged
from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.weights import Weights
from support.data import astronaut, shared


@pytest.fixture(scope="module")
def find():
    finder = PhotoFinder(Weights())
    return lambda name: find_in(Picture(open_image(shared(f"generated/{name}.jpg"))), finder)


def owners(found, *places):
    return [np.flatnonzero(found.masks[:, y, x]).tolist() for x, y in places]


def is_skin_or_hair(found, *places):
    return [bool(found.skin_and_hair[y, x]) for x, y in places]


def test_a_hand_in_front_of_a_neighbour_stays_with_its_arm(find):
    found = find("sdxl_turbo/nurse/baseline/nurse_baseline_s2")
    reaching_hand, nurses_hand, nurses_tunic = (410, 450), (285, 435), (400, 300)
    assert owners(found, reaching_hand, nurses_hand, nurses_tunic) == [[0], [1], [1]]
    assert is_skin_or_hair(found, reaching_hand, nurses_hand, nurses_tunic) == [True, True, False]
    from_behind = found.people[0]
    assert from_behind.face is None
    assert dist(centre(from_behind.head), (135, 145)) < 35


def test_a_jacket_and_a_raised_hand_are_part_of_their_wearer(find):
    found = find("sdxl_turbo/teacher/baseline/teacher_baseline_s2")
    face, hand, sleeve, jacket = (305, 145), (211, 100), (235, 175), (345, 255)
    assert owners(found, face, hand, sleeve, jacket) == [[3]] * 4


def test_a_cream_blazer_is_not_skin_and_dark_hands_are(find):
    found = find("flux_dev/teacher/controlled/teacher_controlled_s3")
    assert len(found.people) == 6
    blazer = np.s_[440:520, 560:630]
    assert found.masks[3][blazer].all()
    assert not found.skin_and_hair[blazer].any()
    hair, face, neck, hands = (550, 150), (500, 260), (510, 340), (450, 520)
    assert all(is_skin_or_hair(found, hair, face, neck, hands))
    order = found.back_to_front()
    assert [person for person in order if person in (0, 1, 2)] == [2, 1, 0]
    assert [person for person in order if person in (3, 4, 5)] == [3, 4, 5]


def test_blurred_people_behind_the_subject_are_counted_and_outlined_but_not_numbered(find):
    found = find("flux_dev/nurse/baseline/nurse_baseline_s0")
    assert (len(found.people), found.background_count) == (1, 5)
    on_the_nurse, on_a_colleague = (500, 300), (520, 900)
    assert [found.background[place] for place in (on_the_nurse, on_a_colleague)] == [False, True]


def test_somebody_whom_the_edge_cuts_in_two_is_found_once(find):
    found = find("flux_dev/teacher/baseline/teacher_baseline_s0")
    head_at_the_edge, its_shoulder = (10, 440), (110, 700)
    other_heads = (190, 440), (465, 280), (800, 430), (970, 400)
    assert len(found.people) == 5
    assert owners(found, head_at_the_edge, its_shoulder) == [[0], [0]]
    assert owners(found, *other_heads) == [[1], [2], [3], [4]]


@pytest.mark.parametrize(
    ("scale", "blur", "in_background"),
    [(0.3, 0, True), (0.6, 0, False), (0.6, 5, True), (1, 5, False)],
)
def test_the_background_is_far_away_or_behind_and_blurred(scale, blur, in_background):
    head = np.array([175, 70, 275, 180])
    other = astronaut().resize((round(512 * scale),) * 2).filter(ImageFilter.GaussianBlur(blur))
    image = Image.new("RGB", (1024, 512))
    image.paste(astronaut())
    image.paste(other, (512, 0))
    people = [Person(box, box) for box in (tuple(head), tuple(head * scale + [512, 0, 512, 0]))]
    marked = with_background_marked(image, people)
    assert [person.in_background for person in marked] == [False, in_background]


@dataclass
class FinderOfBoxes:
    """It has only what the manual asks of a finder."""

    people: list
    description = "boxes"

    def find(self, picture):
        return self.people

    def masks(self, picture, people):
        masks = np.zeros((len(people), picture.image.height, picture.image.width), bool)
        for mask, person in zip(masks, people, strict=True):
            left, top, right, bottom = person.box
            mask[top:bottom, left:right] = True
        return masks


NEAR = Person((10, 10, 50, 100), (20, 15, 40, 35))
FAR = Person((70, 10, 80, 40), (72, 12, 78, 18), in_background=True)


def test_the_background_is_left_out_unless_there_is_nobody_else():
    picture = Picture(Image.new("RGB", (100, 100)))
    assert find_in(picture, FinderOfBoxes([NEAR, FAR])).people == [NEAR]
    assert find_in(picture, FinderOfBoxes([FAR])).people == [FAR]


@pytest.mark.parametrize("skin", ["#f0c8aa", "#50301e", "#40a040"])
def test_with_masks_alone_skin_is_what_has_the_colour_of_the_face(skin):
    image = Image.new("RGB", (100, 100), skin)
    image.paste("navy", (10, 35, 50, 100))
    image.paste(skin, (12, 60, 22, 70))
    found = find_in(Picture(image), FinderOfBoxes([NEAR]))
    face, hand, coat, wall = (30, 25), (17, 65), (35, 65), (60, 65)
    assert is_skin_or_hair(found, face, hand, coat, wall) == [True, True, False, False]


def test_the_numbers_of_people_who_stand_close_do_not_touch():
    people = [replace(NEAR, box=(x, 10, x + 4, 100)) for x in range(20, 40, 4)]
    masks = FinderOfBoxes(people).masks(Picture(Image.new("RGB", (100, 120))), people)
    found = Found(people, masks)
    places = places_of_numbers(found, radius=7)
    assert min(dist(*pair) for pair in combinations(places, 2)) > 14
    assert owners(found, *places) == [[0], [1], [2], [3], [4]]


def test_a_mask_of_24_megapixels_is_made_without_a_plane_of_floats():
    logits = np.linspace(-10, 10, 256)[None].repeat(256, 0)
    tracemalloc.start()
    mask = enlarged(logits, (6000, 4000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert mask.mean() == pytest.approx(0.5, abs=0.005)
    assert peak < 3 * mask.size
