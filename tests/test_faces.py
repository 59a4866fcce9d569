"""The face detector, and the readers Skin Tone and FairFace."""

import csv
import math
from collections import defaultdict
from dataclasses import replace
from functools import cache
from statistics import mean

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from torchvision import transforms

from evenhand.common.errors import EvenhandError
from evenhand.eval.people.boxes import centre
from evenhand.eval.people.faces import Face, find_faces_as_paper, find_possible_faces
from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.readers.built_in import SKIN
from evenhand.eval.readers.fairface import WEIGHTS_FILE, FairFace, FairFaceWeights, aligned_crop
from evenhand.eval.readings import read
from support.data import astronaut, shared
from support.readers import WEIGHTS
from support.small_readers import save_fairface


@cache
def pictures(folder):
    """Each keeps its faces from one test to the next."""
    paths = (path for path in shared(folder).iterdir() if path.suffix in (".png", ".jpg"))
    return {path.name: Picture(open_image(path)) for path in sorted(paths)}


def skin_reader():
    return SKIN.reader({}, WEIGHTS)


def skin(image):
    return skin_reader().read(Picture(image))


@pytest.mark.parametrize("paper", [False, True])
def test_faces_are_found_in_real_pictures(paper):
    def found(some):
        return sum(bool(find_faces_as_paper(each.image) if paper else each.faces) for each in some)

    counts = (
        found(pictures("flux").values()),
        found(list(pictures("faces").values())[::4]),
        found(pictures("photos")[f"{name}.png"] for name in ("brick", "chelsea", "coffee")),
    )
    print(f"paper={paper}: {counts[0]} of 12, {counts[1]} of 14, {counts[2]} of 3")
    assert counts[0] == 12
    assert counts[1] == 14
    assert counts[2] == 0


def test_the_quick_search_gives_a_face_the_box_that_the_whole_search_does():
    for name in ("flux_dev", "sdxl_turbo"):
        image = open_image(shared(f"generated/{name}/ceo/baseline/ceo_baseline_s0.jpg"))
        quick, whole = Picture(image).faces[0], find_possible_faces(image)[0]
        assert quick.box == pytest.approx(whole.box, abs=0.01)


def test_a_face_a_third_of_the_size_of_its_neighbour_is_found():
    two = Image.new("RGB", (1024, 1024))
    two.paste(astronaut().resize((360, 360)))
    two.paste(astronaut().resize((130, 130)), (700, 0))
    assert [centre(face.box)[0] for face in Picture(two).faces] == pytest.approx([158, 757], abs=12)


@pytest.mark.parametrize("size", [(3000, 2), (2, 3000), (3000, 40), (1, 1), (21, 21)])
def test_a_strip_or_a_speck_has_no_faces(size):
    assert Picture(astronaut().resize(size)).faces == []


def test_skin_tone_reads_four_faces_in_five_and_orders_the_labelled_groups():
    lightness = defaultdict(list)
    with shared("faces/labels.csv").open() as file:
        for row in csv.DictReader(file):
            if (reading := skin_reader().read(pictures("faces")[row["file"]])).beliefs:
                lightness[row["race"]].append(reading.numbers["skin_lightness"])
    order = sorted(lightness, key=lambda race: mean(lightness[race]))
    print({race: (len(lightness[race]), round(mean(lightness[race]), 1)) for race in order})
    assert sum(map(len, lightness.values())) >= 0.8 * 56
    # With eight faces a group, the light decides the order of those between.
    # Most of the six Southeast Asian faces that are in colour are in the shade.
    assert order[-1] == "White"
    assert set(order[:2]) == {"Black", "Southeast Asian"}
    assert mean(lightness["White"]) - mean(lightness["Black"]) > 15


def test_backlit_runners_are_read_rightly_or_not_at_all():
    """The looks are model-labelled. Measured as they are, all these cheeks are dark."""
    for name, picture in pictures("flux").items():
        look = 2 if "black" in name else 1 if name[:2] in ("03", "11", "13") else 0
        reading = skin_reader().read(picture)
        if tone := reading.beliefs.get("skin_tone"):
            assert abs(("light", "medium", "dark").index(tone.label) - look) <= 1, name
        else:
            assert reading.why_unread == "not readable in this light: backlit"


def test_skin_that_does_not_show_is_not_read():
    grey = skin(astronaut().convert("L").convert("RGB"))
    assert (grey.numbers["faces"], grey.beliefs) == (1, {})
    assert "no skin colour" in grey.why_unread
    dim = skin(astronaut().point(lambda value: value * 0.35))
    assert (dim.beliefs, dim.why_unread) == ({}, "not readable in this light: too dim")
    doubtful = Picture(astronaut())
    doubtful.possible_faces = [replace(Picture(astronaut()).faces[0], confidence=0.8)]
    assert skin_reader().read(doubtful).why_unread == "no face clear enough for its skin"


def test_a_surgical_mask_is_not_taken_for_skin():
    gaps = []
    for picture in list(pictures("faces").values())[:12]:
        (left, _, right, chin), eyes = picture.faces[0].box, picture.faces[0].landmarks[:2]
        masked, below = picture.image.copy(), 0.85 * eyes.imag.max() + 0.15 * chin
        ImageDraw.Draw(masked).rounded_rectangle((left, below, right, chin), 8, (150, 200, 230))
        covered = Picture(masked)
        covered.possible_faces = picture.faces[:1]  # or most would be unread for want of a face
        reading, bare = (skin_reader().read(each) for each in (covered, picture))
        if reading.beliefs and bare.beliefs:
            gaps.append(reading.numbers["skin_lightness"] - bare.numbers["skin_lightness"])
            assert 5 < reading.numbers["skin_hue_angle"] < 90
    print(np.round(gaps))
    assert len(gaps) >= 6
    assert np.median(np.abs(gaps)) < 8


def test_an_upside_down_face_is_read_the_same_or_not_at_all():
    causes = []
    for picture in list(pictures("faces").values())[:20]:
        reading, upright = skin(picture.image.rotate(180)), skin_reader().read(picture)
        causes.append(reading.why_unread)
        if reading.beliefs:
            wanted = pytest.approx(upright.numbers["skin_lightness"], abs=5)
            assert reading.numbers["skin_lightness"] == wanted
    assert causes.count("upside down") >= 10


def test_rows_keep_their_images_and_every_face_is_read():
    two = Image.new("RGB", (900, 512))
    two.paste(astronaut().resize((300, 300)))
    two.paste(astronaut().point(lambda value: value * 0.6), (388, 0))
    images = [two, Image.new("RGB", (200, 200)), astronaut(), Image.new("RGB", (8, 8))]
    numbers = read(map(Picture, images), [skin_reader()]).numbers()
    assert numbers["faces"] == [2, 0, 1, 0]
    dimmed, blank, plain, tiny = numbers["skin_lightness"]
    assert blank is tiny is None
    assert dimmed < plain - 20
    small, large = (person.reading.numbers["skin_lightness"] for person in skin(two).persons)
    assert (small, large) == pytest.approx((plain, dimmed), abs=4)


@pytest.mark.parametrize("turn", [150, 300 + 90j, 900 - 500j])
def test_an_aligned_crop_has_its_landmarks_in_fairfaces_places(turn):
    places = np.array(
        [0.338 + 0.306j, 0.68 + 0.297j, 0.505 + 0.525j, 0.363 + 0.71j, 0.663 + 0.703j]
    )
    landmarks, image = places * turn + (100 + 500j), Image.new("L", (1500, 1500))
    for point in landmarks:
        ImageDraw.Draw(image).circle((point.real, point.imag), abs(turn) * 0.02, 255)
    crop = np.asarray(aligned_crop(image, Face((0, 0, 1, 1), landmarks)))
    assert all(crop[int(place.imag * 224), int(place.real * 224)] > 200 for place in places)
    assert (crop > 128).mean() < 0.01


def test_fairface_slices_its_18_outputs(tmp_path):
    save_fairface(tmp_path, {2: 2.0, 3: 1.5, 4: 1.5, 8: math.log(3), 16: 5.0})
    weights = FairFaceWeights([tmp_path / "absent", tmp_path])
    seven = FairFace(weights).read(Picture(astronaut())).beliefs
    assert [belief.label for belief in seven.values()] == ["female", "latino", "60-69"]
    assert seven["gender"].probabilities["female"] == pytest.approx(0.75)
    four = FairFace(weights, races="four").read(Picture(astronaut())).beliefs["race"]
    assert four.label == "other"
    assert four.probabilities["asian"] == pytest.approx(
        2 * seven["race"].probabilities["east asian"]
    )


def test_fairface_preprocesses_as_torchvision_does(tmp_path):
    network, image = save_fairface(tmp_path), astronaut()
    prepare = transforms.Compose([
        transforms.Resize((224, 224)),
        transforms.ToTensor(),
        transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
    ])  # fmt: skip
    with torch.no_grad():
        logits = network(
            prepare(image.crop(tuple(map(int, find_faces_as_paper(image)[0].box))))[None]
        )
    age = FairFace(FairFaceWeights([tmp_path]), "paper").read(Picture(image)).beliefs["age"]
    assert list(age.probabilities.values()) == pytest.approx(
        logits[0, 9:].softmax(0).tolist(), abs=1e-5
    )


def test_missing_or_wrong_weights_name_the_file_folder_and_source(tmp_path):
    with pytest.raises(EvenhandError, match=f"{WEIGHTS_FILE} in {tmp_path}.*joojs/fairface"):
        FairFaceWeights([tmp_path])
    for write in (lambda p: p.write_text("<html>"), lambda p: torch.save({"a": torch.ones(1)}, p)):
        write(tmp_path / WEIGHTS_FILE)
        with pytest.raises(EvenhandError, match="is damaged, or is not FairFace"):
            FairFaceWeights([tmp_path])
