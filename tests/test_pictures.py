"""Files in other colour spaces. The profiles are written here, from the spaces' published primaries."""

import struct

import numpy as np
import pytest
from PIL import Image
from skimage.color import rgb2xyz, xyz2lab

from evenhand import EvenhandError
from evenhand.eval.pictures import Picture, open_image
from evenhand.eval.readers.built_in import SKIN
from support.data import astronaut
from support.readers import WEIGHTS

D50 = (0.9642, 1.0, 0.8249)
TO_D50 = np.array([[1.0478, 0.0229, -0.0501], [0.0295, 0.9905, -0.017], [-0.0092, 0.015, 0.7521]])
SPACES = {  # gamma, and the XYZ of red, green and blue
    "adobe": (2.2, [[0.6097, 0.3111, 0.0195], [0.2053, 0.6257, 0.0609], [0.1492, 0.0632, 0.7446]]),
    "prophoto": (1.8, [[0.7977, 0.288, 0], [0.1352, 0.7119, 0], [0.0313, 0.0001, 0.8249]]),
}
DOT_GAIN = 1.8
HEAD = astronaut().crop((130, 20, 330, 220))


def fixed(*values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def profile(kind, tags):
    tags = {b"wtpt": b"XYZ " + bytes(4) + fixed(*D50), **tags}
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI12s12x4s28x", start + len(body), 0x02100000, kind, b"acsp")
    return (header + fixed(*D50)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def as_mode(mode, values):
    levels = (values * 255).round().astype(np.uint8)
    return Image.frombytes(mode, HEAD.size, levels.tobytes())


def in_rgb(space):
    gamma, primaries = SPACES[space]
    tags = {}
    for letter, xyz in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags[letter + b"XYZ"] = b"XYZ " + bytes(4) + fixed(*xyz)
        tags[letter + b"TRC"] = struct.pack(">4s4xIH", b"curv", 1, round(gamma * 256))
    linear = rgb2xyz(np.asarray(HEAD)) @ TO_D50.T @ np.linalg.inv(primaries)
    return as_mode("RGB", linear.clip(0, 1) ** (1 / gamma)), profile(b"mntrRGB XYZ ", tags)


def in_cmyk():
    """A press whose inks spread, and so print darker than their amounts say."""
    paper = 1 - np.stack(np.meshgrid(*[np.linspace(0, 1, 17)] * 4, indexing="ij"), -1)
    printed = ((paper[..., :3] * paper[..., 3:]) ** DOT_GAIN).reshape(-1, 1, 3)
    lab = xyz2lab(rgb2xyz(printed) @ TO_D50.T, "D50") * [2.55, 1, 1] + [0, 128, 128]
    lookup = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 17, 0]) + fixed(*np.eye(3).flat)
    lookup += bytes(range(256)) * 4 + lab.round().clip(0, 255).astype(np.uint8).tobytes()
    inks = np.pad(1 - (np.asarray(HEAD) / 255) ** (1 / DOT_GAIN), ((0, 0), (0, 0), (0, 1)))
    return as_mode("CMYK", inks), profile(
        b"scnrCMYKLab ", {b"A2B0": lookup + bytes(range(256)) * 3}
    )


@pytest.mark.parametrize("space", [*SPACES, "cmyk"])
def test_a_file_with_a_profile_reads_as_the_srgb_file_does(tmp_path, space):
    image, icc = in_cmyk() if space == "cmyk" else in_rgb(space)
    image.save(tmp_path / "tagged.tif", icc_profile=icc)
    opened = open_image(tmp_path / "tagged.tif")
    ours, ignoring = (
        np.abs(np.int_(i) - np.int_(HEAD)).mean() for i in (opened, image.convert("RGB"))
    )
    assert ours < 1.5 < ignoring / 2
    seen, wanted = (SKIN.reader({}, WEIGHTS).read(Picture(each)) for each in (opened, HEAD))
    assert seen.numbers == pytest.approx(wanted.numbers, abs=2)
    assert seen.beliefs["skin_tone"].label == wanted.beliefs["skin_tone"].label


def test_a_damaged_profile_is_ignored(tmp_path):
    HEAD.save(tmp_path / "odd.png", icc_profile=b"not a profile")
    assert np.array_equal(open_image(tmp_path / "odd.png"), HEAD)


def test_a_floating_point_tiff_is_read_or_named(tmp_path):
    grey, path = HEAD.convert("L"), tmp_path / "float.tif"
    for white in (1, 255):
        Image.fromarray(np.float32(grey) * np.float32(white / 255)).save(path)
        assert np.array_equal(open_image(path), grey.convert("RGB"))
    Image.fromarray(np.float32(grey) * 257).save(path)
    with pytest.raises(EvenhandError, match="floating-point values above 255"):
        open_image(path)
