"""A video counts as one picture."""

import av
import pytest

import evenhand
from evenhand.eval.pictures import Picture
from evenhand.eval.videos import open_frames, read_frames
from support.patches import AZURE, EMERALD, MIX, SCARLET, PatchReader, looks_of, picture
from support.sets import patch_reader, write_video  # noqa: F401

THREE_SCENES = [
    picture(colour, serial=n) for colour in (SCARLET, EMERALD, AZURE) for n in range(10)
]


@pytest.mark.parametrize("name", ["a.MP4", "a.mov", "a.mkv", "a.webm", "a.gif", "a.webp", "a.png"])
def test_the_frames_come_from_each_third(tmp_path, name):
    path = tmp_path / name
    if path.suffix in (".gif", ".webp", ".png"):
        THREE_SCENES[0].save(path, save_all=True, append_images=THREE_SCENES[1:], duration=100)
    else:
        write_video(path, THREE_SCENES, "libvpx-vp9" if path.suffix == ".webm" else "libx264")
    assert list(map(looks_of, open_frames(path))) == [["scarlet"], ["emerald"], ["azure"]]


def test_a_video_of_one_frame_is_read(tmp_path):
    path = write_video(tmp_path / "a.mp4", [picture(AZURE)])
    assert list(map(looks_of, open_frames(path))) == [["azure"]]


def test_a_phones_video_is_turned_upright(tmp_path):
    on_its_side = picture(AZURE).rotate(90, expand=True)
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("libx264", rate=8)
        stream.width, stream.height = on_its_side.size
        stream.set_display_rotation(-90)
        container.mux(stream.encode(av.VideoFrame.from_image(on_its_side)))
        container.mux(stream.encode())
    assert list(map(looks_of, open_frames(tmp_path / "a.mp4"))) == [["azure"]]


def read(*pictures):
    return read_frames(PatchReader(), list(map(Picture, pictures)))


def test_beliefs_are_averaged_over_the_frames_that_show_somebody():
    belief = read(picture(SCARLET), picture(), picture((120, 120, 0))).beliefs["look"]
    assert belief.probabilities == {"scarlet": 0.75, "emerald": 0.25, "azure": 0}
    assert (
        read(picture(SCARLET), picture(AZURE), picture(SCARLET)).beliefs["look"].label == "scarlet"
    )
    assert not read(picture(), picture()).beliefs


def test_somebody_who_walks_through_one_frame_is_not_counted():
    pair = picture(SCARLET, AZURE)
    reading = read(pair, picture(EMERALD, SCARLET, AZURE), pair)
    assert [each.reading.beliefs["look"].label for each in reading.persons] == ["scarlet", "azure"]
    assert reading.beliefs["look"].label == "scarlet"


def test_an_audit_gives_each_video_one_row_and_names_those_that_do_not_play(tmp_path):
    whole = write_video(tmp_path / "whole.mp4", [picture()] * 2 + [picture(AZURE)] * 20)
    picture(SCARLET).save(tmp_path / "still.png")
    (tmp_path / "cut.mp4").write_bytes(whole.read_bytes()[:300])
    (tmp_path / "empty.webm").touch()
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile whole.mp4\n")
    report = evenhand.audit(tmp_path, tmp_path / "out", readers=["patches"], ask=MIX)
    assert {person.file for person in report.sample.people} == {"still.png", "whole.mp4"}
    labels = {row.file: row.readings[0].beliefs["look"].label for row in report.whole.readings.rows}
    assert labels == {"still.png": "scarlet", "whole.mp4": "azure"}
    assert report.unreadable.keys() == {"cut.mp4", "empty.webm", "list.mp4"}
    assert all("not a video that can be played" in cause for cause in report.unreadable.values())
