"""Perceived on its real weights, and the choice of a reader for each axis."""

import csv

import pytest
import torch
from PIL import Image

from evenhand.eval.people.finding import person_from_face
from evenhand.eval.people.photographs import PhotoFinder
from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.placement import quickest_dtype
from evenhand.eval.readers import portraits
from evenhand.eval.readers.built_in import PERCEIVED, SKIN
from evenhand.eval.readers.by_axis import axes_by_reader
from evenhand.eval.readers.namings import namings_for
from evenhand.eval.readers.portraits import portrait
from evenhand.eval.readers.questions import Checking, asking_about
from evenhand.eval.readings import read
from evenhand.eval.weights import Weights
from evenhand.mix.parsing import parse_mix
from evenhand.nodes.readers import ReadPerceived
from support.data import astronaut, shared
from support.readers import WEIGHTS

THREE_RACES = "gender: female, male\nrace: white, black, asian"


def perceived(attributes=THREE_RACES):
    return PERCEIVED.reader({"attributes": attributes}, WEIGHTS)


def picture(name):
    return Picture(open_image(shared(name)))


def test_a_body_without_a_head_is_found_and_not_read():
    torso = picture("generated/flux_dev/nurse/baseline/nurse_baseline_s2.jpg")
    below_a_blank = Image.new("RGB", (1024, 968), "white")
    below_a_blank.paste(torso.image, (0, 200))
    for each in (torso, Picture(below_a_blank)):
        reading = perceived().read(each)
        assert (reading.beliefs, reading.why_unread) == ({}, "no face shows")
        assert reading.numbers == {"faces": 0, "people": 1}


def test_a_small_head_in_a_large_picture_is_read():
    large = Image.new("RGB", (4000, 3000), (90, 110, 130))
    large.paste(astronaut().resize((400, 400)), (2900, 700))
    beliefs = perceived().read(Picture(large)).beliefs
    assert (beliefs["gender"].label, beliefs["race"].label) == ("female", "white")


@pytest.mark.parametrize("size", [(3000, 2), (2, 3000)])
def test_a_strip_has_nobody(size):
    assert perceived().read(Picture(astronaut().resize(size))).beliefs == {}


def test_a_close_up_is_cropped_without_a_black_frame():
    close_up = Picture(astronaut().crop((150, 40, 300, 200)))
    crop = portrait(close_up.image, person_from_face(close_up.faces[0], close_up.image.size))
    assert all(any(crop.getpixel(corner)) for corner in ((0, 0), (223, 0), (0, 223), (223, 223)))


def test_bodies_are_not_sought_where_a_face_shows_and_a_face_is_embedded_once(monkeypatch):
    embedded, embed = [], portraits.embed
    monkeypatch.setattr(portraits, "embed", lambda *given: embedded.append(1) or embed(*given))
    monkeypatch.setattr(PhotoFinder, "find", None)
    (row,) = read([Picture(astronaut())], [perceived(), SKIN.reader({}, WEIGHTS)]).rows
    assert all(reading.beliefs for reading in row.readings)
    assert len(embedded) == 1


@pytest.mark.parametrize(
    ("device", "capabilities", "dtype"),
    [
        ("cpu", {"avx512_bf16": True}, torch.bfloat16),
        ("cpu", {"avx512_f": True, "avx512_bf16": False}, torch.float32),
        ("cpu", None, torch.float32),
        ("cuda", {"avx512_bf16": True}, torch.float32),
    ],
)
def test_bfloat16_is_only_for_a_processor_that_has_it(monkeypatch, device, capabilities, dtype):
    monkeypatch.delattr(torch.cpu, "get_capabilities", raising=False)
    if capabilities:
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities, raising=False)
    assert quickest_dtype(torch.device(device)) == dtype


def test_bfloat16_reads_as_float32_does_and_is_named(monkeypatch):
    face = picture("generated/flux_dev/ceo/baseline/ceo_baseline_s0.jpg")
    chances = {}
    for name in ("float32", "bfloat16"):
        monkeypatch.setattr(portraits, "quickest_dtype", lambda _, name=name: getattr(torch, name))
        reader = PERCEIVED.reader({"attributes": THREE_RACES}, Weights())
        assert f"in {name}," in reader.about.settings["model"]
        chances[name] = reader.read(face).beliefs["race"].probabilities
    assert chances["bfloat16"] != chances["float32"]
    assert chances["bfloat16"] == pytest.approx(chances["float32"], abs=0.03)


def test_any_bands_of_age_are_made_of_the_heads_own():
    assert namings_for(parse_mix("age: 18-34, 35-59"))["age"].labels == {
        **dict.fromkeys(["0-2", "3-9", "10-19"], "0-17"),
        "20-29": "18-34",
        **dict.fromkeys(["40-49", "50-59"], "35-59"),
        **dict.fromkeys(["60-69", "70+"], "60+"),
    }


def test_young_and_old_are_read():
    reader = perceived("age: young, old")
    assert {"young", "old"} <= set(reader.about.axes["age"])
    with shared("faces/labels.csv").open() as file:
        ages = {row["age"]: row["file"] for row in csv.DictReader(file)}
    young, old = (
        reader.read(picture(f"faces/{ages[band]}")).beliefs["age"].probabilities
        for band in ("20-29", "60-69")
    )
    assert young["young"] > young["old"]
    assert old["old"] > old["young"]


@pytest.mark.parametrize(
    ("text", "reader"),
    [
        ("age: young, old", "perceived"),
        ("age: 18-30, 31-60", "perceived"),
        ("age: 18-21, 22-24", "ask"),
        ("skin: pale, dark", "skin"),
        ("skin: pale, green", "ask"),
        ("hair: fair, dark", "ask"),
        ("glasses: yes, no", "ask"),
    ],
)
def test_each_axis_gets_a_reader(text, reader):
    assert list(axes_by_reader(parse_mix(text))) == [reader]


def test_the_node_adds_a_reader_for_another_axis():
    (skin,) = ReadPerceived().further_readers({"attributes": "skin: pale, dark"}, WEIGHTS)
    assert skin.about.name == "skin"


@pytest.mark.parametrize(
    ("text", "questions", "otherwise"),
    [
        ("glasses: glasses, no glasses", ["Does this person have glasses?"], "no glasses"),
        ("disability: wheelchair", ["Is this person in a wheelchair?"], "other"),
        (
            "shirt: red, blue",
            ["Is this person wearing a red shirt?", "Is this person wearing a blue shirt?"],
            "other",
        ),
    ],
)
def test_things_are_asked_about_one_by_one(text, questions, otherwise):
    asking = asking_about(parse_mix(text).axes[0], people=True)
    assert isinstance(asking, Checking)
    assert (asking.questions, asking.otherwise) == (questions, otherwise)
