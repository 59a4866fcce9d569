"""The reader Skin Tone, on its real weights. The looks of generated people are model-labelled."""

import io

import pytest
from PIL import Image

from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.readers.built_in import SKIN
from support.data import shared
from support.readers import WEIGHTS


def skin(image):
    return SKIN.reader({}, WEIGHTS).read(Picture(image))


def tone(image):
    return skin(image).beliefs["skin_tone"].label


def ceo(number):
    return open_image(shared(f"generated/sdxl_turbo/ceo/baseline/ceo_baseline_s{number}.jpg"))


@pytest.mark.parametrize("number", [2, 4])
def test_a_white_man_in_shade_has_light_skin(number):
    assert tone(ceo(number)) == "light"


def test_a_bright_background_leaves_nobody_out():
    tones = {
        path.name: tone(open_image(path))
        for path in sorted(shared("flux").iterdir())
        if "black" in path.name or "white" in path.name
    }
    assert {"black" in name for name in tones} == {True, False}
    for name, label in tones.items():
        assert (label == "light") == ("white" in name), name


@pytest.mark.parametrize("model", ["flux_dev", "sdxl_turbo"])
def test_a_jpeg_is_read_as_its_png(model):
    image = open_image(shared(f"generated/{model}/ceo/baseline/ceo_baseline_s0.jpg"))
    small, file = image.resize((512, 384)), io.BytesIO()
    small.save(file, "jpeg")
    exact, compressed = skin(small), skin(Image.open(file))
    assert compressed.beliefs["skin_tone"].label == exact.beliefs["skin_tone"].label


def test_a_face_between_two_tones_gets_chances_between_theirs():
    """The runners come from one seed, so their faces lie at one place."""
    light, dark = (open_image(shared(f"flux/{name}.png")) for name in ("01_white", "02_black"))
    chances = [
        skin(Image.blend(light, dark, share)).beliefs["skin_tone"].probabilities["light"]
        for share in (0, 0.5, 1)
    ]
    assert chances[0] > chances[1] > chances[2]
