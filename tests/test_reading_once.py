"""An audit reads each picture once, lists each once, and says what to do about one that it cannot read."""

import io
import os
import shutil

import pytest
from PIL import Image, PngImagePlugin

import evenhand
from evenhand.eval.cache import cache_folder
from evenhand.eval.files import list_files
from evenhand.eval.pictures import open_image
from evenhand.eval.readers.record import READERS
from evenhand.eval.readers.skin import SkinTone
from support.data import astronaut

HEAD = astronaut().crop((160, 50, 290, 200))


@pytest.fixture
def folder(tmp_path):
    for index, name in enumerate(("a/1.png", "a/2.jpg", "b/3.png")):
        (tmp_path / "pictures" / name).parent.mkdir(parents=True, exist_ok=True)
        HEAD.rotate(3 * index).save(tmp_path / "pictures" / name)
    return tmp_path / "pictures"


@pytest.fixture
def read_files(monkeypatch):
    """The files that Skin Tone has really been shown."""
    files, read = [], SkinTone.read
    monkeypatch.setattr(SkinTone, "read", lambda self, it: files.append(it.file) or read(self, it))
    return files


def audit(folder, **options):
    return evenhand.audit(folder, readers=["skin"], **options)


def test_a_second_audit_reads_nothing_and_writes_the_same_report(folder, read_files, tmp_path):
    audit(folder, out=tmp_path / "first")
    audit(folder, out=tmp_path / "second")
    assert len(read_files) == 3
    for name in ("readings.csv", "people.csv", "report.html"):
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()


def test_only_new_and_changed_pictures_are_read_again(folder, read_files):
    audit(folder)
    read_files.clear()
    (folder / "a").rename(folder / "moved")
    HEAD.rotate(-4).save(folder / "new.png")
    before = (folder / "b/3.png").stat()
    HEAD.rotate(-8).save(folder / "b/3.png")
    os.utime(folder / "b/3.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert audit(folder, by=1).whole.pictures == 4
    assert sorted(read_files) == ["b/3.png", "new.png"]


def test_an_audit_that_was_stopped_goes_on(folder, read_files):
    def stop_after_two(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        audit(folder, progress=stop_after_two)
    audit(folder)
    assert read_files == ["a/1.png", "a/2.jpg", "b/3.png"]


def test_other_weights_are_another_reader(folder, read_files, tmp_path):
    weights = tmp_path / "models" / "fairface" / "faces.pt"
    weights.parent.mkdir(parents=True)
    for content in (b"old", b"old", b"newer"):
        if not weights.exists() or weights.read_bytes() != content:
            weights.write_bytes(content)
        audit(folder, models=tmp_path / "models")
    assert len(read_files) == 6


def test_another_packages_reader_is_never_answered_from_the_cache(folder, monkeypatch):
    monkeypatch.setattr(READERS, "others", {})

    class Fickle:
        about = evenhand.About("fickle", {"light": ("dim", "bright")}, (), {})
        chances = (1, 0)

        def read(self, picture):
            return evenhand.Reading({"light": evenhand.believe(("dim", "bright"), self.chances)})

    evenhand.register(
        evenhand.ReaderKind("fickle", "Its author is still at work.", lambda *_: Fickle())
    )
    evenhand.audit(folder, readers=["fickle"])
    Fickle.chances = (0, 1)
    rows = evenhand.audit(folder, readers=["fickle"]).whole.readings.rows
    assert {row.readings[0].beliefs["light"].label for row in rows} == {"bright"}


def test_without_the_cache_nothing_is_kept_and_a_damaged_one_does_not_stop_an_audit(folder):
    audit(folder, cache=False)
    assert not cache_folder().exists()
    audit(folder)
    for file in cache_folder().iterdir():
        file.write_bytes(b"not a database" * 100)
    with pytest.warns(UserWarning, match="cannot be used"):
        assert audit(folder).whole.pictures == 3


def test_links_and_an_output_folder_among_the_pictures_leave_each_picture_listed_once(
    folder, tmp_path
):
    shutil.copytree(folder / "b", tmp_path / "elsewhere")
    links = {
        "0_latest": "a",
        "latest": "b",
        "b/up": "..",
        "a/same.png": "1.png",
        "self.png": "self.png",
    }
    for name, target in {**links, "x": "../elsewhere", "y": "../elsewhere"}.items():
        (folder / name).symlink_to(target)
    pictures = ["a/1.png", "a/2.jpg", "b/3.png", "x/3.png"]
    for _ in range(2):  # the second time, the first report lies among them
        report = audit(folder, out=folder / "a", to_label=2)
        assert [row.file for row in report.whole.readings.rows] == pictures
        assert list(report.unreadable) == ["self.png"]
    assert list_files(folder, skip=[folder / "b/3.png"]) == [
        "self.png",
        "a/1.png",
        "a/2.jpg",
        "x/3.png",
    ]


def test_a_file_that_cannot_be_read_is_listed_with_what_to_do(folder):
    text = PngImagePlugin.PngInfo()
    text.add_text("workflow", "x" * 2_000_000, zip=True)
    HEAD.save(folder / "text.png", pnginfo=text)
    jpeg = io.BytesIO()
    HEAD.save(jpeg, "JPEG")
    (folder / "cut.jpg").write_bytes(jpeg.getvalue()[:-500])
    (folder / "IMG_1.HEIC").write_bytes(b"\0\0\0\x18ftypheic" + bytes(100))
    Image.new("1", (20_000, 10_000)).save(folder / "huge.png")
    Image.new("RGB", (3000, 2)).save(folder / "strip.png")
    os.mkfifo(folder / "pipe.png")
    report = audit(folder)
    assert report.whole.pictures == 4
    assert {file: cause.split("; ")[-1] for file, cause in report.unreadable.items()} == {
        "IMG_1.HEIC": "export it as a JPEG",
        "cut.jpg": "copy it again, or open it in a viewer and save it anew",
        "huge.png": "save a copy of 170 megapixels or fewer",
        "pipe.png": "not a regular file",
        "text.png": "save a copy without its metadata",
    }


def test_a_picture_between_pillows_warning_and_its_limit_opens_quietly(
    tmp_path, monkeypatch, recwarn
):
    HEAD.save(tmp_path / "phone.jpg")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", HEAD.width * HEAD.height * 89 // 108)
    assert open_image(tmp_path / "phone.jpg").size == HEAD.size
    assert not recwarn
