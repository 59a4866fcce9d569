"""The command `evenhand audit`, with its real readers."""

import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image

from evenhand.cli import main
from support.data import astronaut
from support.small_readers import save_small_vqa


def run(folder, *flags):
    assert main(["audit", str(folder), "--out", str(folder / "out"), *flags]) == 0
    with (folder / "out/readings.csv").open() as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    return rows, json.loads((folder / "out/report.json").read_text())


def test_every_way_of_saving_a_picture_reads_alike(tmp_path):
    image, grey = astronaut(), astronaut().convert("L")
    image.save(tmp_path / "plain.png")
    image.convert("RGBA").save(tmp_path / "alpha.PNG")
    image.convert("CMYK").save(tmp_path / "cmyk.tif")
    image.save(tmp_path / "web.webp", lossless=True)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # a quarter turn
    image.rotate(90).save(tmp_path / "turned.png", exif=exif)
    grey.convert("RGB").save(tmp_path / "grey_plain.png")
    grey.save(tmp_path / "grey.png")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / "grey_deep.png")
    rows, _ = run(tmp_path, "--readers", "skin")
    assert len(rows) == 8
    for name, row in rows.items():
        assert row["faces"] == "1"
        plain = rows["grey_plain.png" if "grey" in name else "plain.png"]
        assert row == plain | {"file": name}
    assert rows["grey.png"]["skin_hue"] == ""


def test_unreadable_files_are_listed_and_the_rest_audited(tmp_path, monkeypatch):
    astronaut().save(tmp_path / "good.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:9000])
    (tmp_path / "notes.txt").write_text("hello")
    Image.new("1", (900, 900)).save(tmp_path / "vast.png")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 400_000)  # twice this is refused
    run(tmp_path, "--readers", "skin")
    rows, report = run(tmp_path, "--readers", "skin")  # its own output is not audited
    assert list(rows) == ["good.jpg"]
    assert list(report["unreadable"]) == ["cut.jpg", "notes.txt", "vast.png"]
    assert "cut.jpg" in (tmp_path / "out/report.html").read_text()


def test_subfolders_are_reported_apart_under_their_own_concept(tmp_path):
    for name in ("astronaut", "police_officer"):
        (tmp_path / name).mkdir()
        astronaut().save(tmp_path / name / "1.png")
    rows, report = run(tmp_path, "--vqa", "blip")
    assert (
        float(rows["astronaut/1.png"]["coherence"])
        > 0.5
        > float(rows["police_officer/1.png"]["coherence"])
    )
    assert rows["astronaut/1.png"]["gender"] == "female"
    assert [group["images"] for group in report["sets"]] == [1, 1]
    assert "a police officer?" in json.dumps(report["readers"])
    flags = ["--readers", "coherence", "--vqa", "blip", "--concept", "an astronaut"]
    (tmp_path / "astronaut/1.png").unlink()
    rows, _ = run(tmp_path, *flags)
    assert float(rows["police_officer/1.png"]["coherence"]) > 0.5


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--readers", "fairface"], "joojs/fairface"),
        (["--readers", "eyes"], "some of fairface, ask"),
        (["--readers", "coherence"], "needs --concept"),
        (["--ask", "female, male"], "Line 1"),
    ],
)
def test_mistakes_are_named_before_any_work(tmp_path, capsys, flags, message):
    astronaut().save(tmp_path / "1.png")
    assert main(["audit", str(tmp_path), "--out", str(tmp_path / "out"), *flags]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out/readings.csv").exists()


def test_offline_weights_come_from_a_folder_or_are_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "no cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nurse").mkdir()
    astronaut().save(tmp_path / "nurse/1.png")
    save_small_vqa(tmp_path / "weights/vqa")
    command = "audit nurse --concept nurse --readers coherence --vqa git,vilt --models".split()

    assert main([*command, "weights"]) == 0
    assert "coherence_vilt" in capsys.readouterr().out

    assert main([*command, "empty"]) == 1
    message = capsys.readouterr().err
    assert "model.safetensors" in message
    assert "empty/vqa/git-large-textvqa" in message
    assert "huggingface.co/microsoft/git" in message
    assert "huggingface.co/dandelin/vilt" in message
    assert "Turn git and vilt off" in message


def test_output_that_nobody_reads_ends_quietly(tmp_path):
    Image.new("RGB", (64, 64)).save(tmp_path / "one.png")
    command = [sys.executable, "-m", "evenhand", "audit", ".", "--readers", "sandbox"]
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (ended.returncode, "Error" in ended.stderr) == (0, False)
    assert (tmp_path / "out/audit/report.html").is_file()
