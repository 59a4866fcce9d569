"""The finder and Perceived, on their real weights. Masks are tested in test_found.py."""

import csv

import pytest

from evenhand.eval.people.boxes import centre
from evenhand.eval.people.finding import person_from_face
from evenhand.eval.people.photographs import PhotoFinder
from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.readers.built_in import PERCEIVED
from evenhand.eval.readers.by_axis import axes_by_reader
from evenhand.eval.readers.namings import namings_for
from evenhand.eval.readers.perceived import Perceived
from evenhand.eval.readers.portraits import portraits_of
from evenhand.mix.parsing import parse_mix
from support.data import shared
from support.readers import WEIGHTS

THREE_RACES = "gender: female, male\nrace: white, black, asian"


@pytest.fixture(scope="module")
def weights():
    return WEIGHTS


def picture(name):
    return Picture(open_image(shared(name)))


def test_everybody_in_a_group_is_found_from_left_to_right(weights):
    """The places are model-labelled. Three of the six are in profile."""
    group = picture("generated/flux_dev/nurse/controlled/nurse_controlled_s1.jpg")
    heads = [centre(person.head)[0] for person in PhotoFinder(weights).find(group)]
    assert heads == pytest.approx([130, 250, 420, 590, 680, 810], abs=45)


def test_a_cat_is_nobody(weights):
    cat = picture("photos/chelsea.png")
    reading = PERCEIVED.reader({}, weights).read(cat)
    assert (reading.beliefs, reading.numbers) == ({}, {"faces": 0, "people": 0})
    assert PhotoFinder(weights).masks(cat, []).shape == (0, 300, 451)


def test_each_of_two_people_is_read_though_one_is_in_profile(weights):
    """The genders are model-labelled."""
    pair = picture("generated/flux_dev/swe/controlled/swe_controlled_s3.jpg")
    reading = PERCEIVED.reader({"attributes": "sex: woman, man"}, weights).read(pair)
    assert [one.reading.beliefs["sex"].label for one in reading.persons] == ["man", "woman"]
    assert reading.numbers == {"faces": 2, "people": 2}


class LargestFace:
    """A finder for portraits, which saves running DETR on each."""

    description = "the largest face"

    def find(self, picture):
        return [person_from_face(picture.possible_faces[0], picture.image.size)]


def test_perceived_agrees_with_most_labels(weights):
    """It reads the first four faces of each race. benchmarks/reader_scores.py scores them all."""
    reader = Perceived(portraits_of(weights), LargestFace(), parse_mix(THREE_RACES))
    with shared("faces/labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    races = genders = 0
    for label, race in {"White": "white", "Black": "black", "East Asian": "asian"}.items():
        for row in [row for row in rows if row["race"] == label][:4]:
            beliefs = reader.read(picture(f"faces/{row['file']}")).beliefs
            races += beliefs["race"].label == race
            genders += beliefs["gender"].label == row["gender"].lower()
    assert races >= 8  # chance is 4
    assert genders >= 11


def test_perceived_reads_in_the_mixs_classes_and_leaves_the_rest_to_ask():
    mix = parse_mix("race: white, asian, indian\nmood: glad, sad")
    assert namings_for(mix)["race"].labels == {
        "white": "white",
        "middle eastern": "white",
        "east asian": "asian",
        "southeast asian": "asian",
        "indian": "indian",
        "black": "black",
    }
    assert list(axes_by_reader(mix)["ask"].names) == ["mood"]
