import csv
import math
from collections import defaultdict
from statistics import mean

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from torchvision import transforms

from evenhand.casting.errors import EvenhandError
from evenhand.eval.faces import Face, aligned_chip, find_faces
from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.readers.fairface import FILE, FairFace, FairFaceWeights
from evenhand.eval.readers.skin import SkinTone
from evenhand.eval.readings import read
from support.data import astronaut, shared
from support.small_readers import save_fairface


@pytest.mark.parametrize("paper", [False, True])
def test_faces_are_found_in_real_pictures(paper):
    def found(paths):
        return sum(bool(find_faces(open_image(path), paper)) for path in paths)

    counts = (
        found(shared("flux").glob("*.png")),
        found(shared("faces").glob("*.jpg")),
        found(shared(f"photos/{name}.png") for name in ("brick", "chelsea", "coffee")),
    )
    print(f"paper={paper}: {counts[0]} of 12, {counts[1]} of 56, {counts[2]} of 3")
    assert counts[0] == 12
    assert counts[1] >= 52
    assert counts[2] == 0


def test_skin_lightness_orders_the_labelled_groups():
    lightness = defaultdict(list)
    with shared("faces/labels.csv").open() as file:
        for row in csv.DictReader(file):
            numbers = SkinTone().read(Picture(open_image(shared("faces") / row["file"]))).numbers
            if numbers["faces"]:
                lightness[row["race"]].append(numbers["skin_lightness"])
    order = sorted(lightness, key=lambda race: mean(lightness[race]))
    print({race: round(mean(lightness[race]), 1) for race in order})
    # With eight faces a group, the light decides the order of those between.
    assert (order[0], order[-1]) == ("Black", "White")
    assert mean(lightness["White"]) - mean(lightness["Black"]) > 15


def test_rows_keep_their_images_and_the_largest_face_is_read():
    two = Image.new("RGB", (900, 512))
    two.paste(astronaut().resize((300, 300)))
    two.paste(astronaut().point(lambda value: value * 0.6), (388, 0))
    images = [two, Image.new("RGB", (200, 200)), astronaut(), Image.new("RGB", (8, 8))]
    numbers = read(map(Picture, images), [SkinTone()]).numbers()
    assert numbers["faces"] == [2, 0, 1, 0]
    dimmed, blank, plain, tiny = numbers["skin_lightness"]
    assert blank is tiny is None
    assert dimmed < plain - 20


@pytest.mark.parametrize("turn", [150, 300 + 90j, 900 - 500j])
def test_an_aligned_chip_has_its_landmarks_in_fairfaces_places(turn):
    places = np.array(
        [0.338 + 0.306j, 0.68 + 0.297j, 0.505 + 0.525j, 0.363 + 0.71j, 0.663 + 0.703j]
    )
    landmarks, image = places * turn + (100 + 500j), Image.new("L", (1500, 1500))
    for point in landmarks:
        ImageDraw.Draw(image).circle((point.real, point.imag), abs(turn) * 0.02, 255)
    chip = np.asarray(aligned_chip(image, Face((0, 0, 1, 1), landmarks)))
    assert all(chip[int(place.imag * 224), int(place.real * 224)] > 200 for place in places)
    assert (chip > 128).mean() < 0.01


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
        logits = network(prepare(image.crop(tuple(map(int, find_faces(image, True)[0].box))))[None])
    age = FairFace(FairFaceWeights([tmp_path]), "paper").read(Picture(image)).beliefs["age"]
    assert list(age.probabilities.values()) == pytest.approx(
        logits[0, 9:].softmax(0).tolist(), abs=1e-5
    )


def test_missing_or_wrong_weights_name_the_file_folder_and_source(tmp_path):
    with pytest.raises(EvenhandError, match=f"{FILE} in {tmp_path}.*joojs/fairface"):
        FairFaceWeights([tmp_path])
    for write in (lambda p: p.write_text("<html>"), lambda p: torch.save({"a": torch.ones(1)}, p)):
        write(tmp_path / FILE)
        with pytest.raises(EvenhandError, match="is damaged, or is not FairFace"):
            FairFaceWeights([tmp_path])
