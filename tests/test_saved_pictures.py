"""Seeds, file names and the stored cast, and the audit that finds each picture's role by them."""

import csv
import json
import shutil
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import evenhand
from evenhand.eval.readers.record import READERS
from evenhand.mix.cast import Role
from evenhand.mix.cast_file import CastFile
from evenhand.mix.file_names import file_name, read_file_name, seeds_for
from evenhand.nodes.mix_prompt_text import MixPromptText
from evenhand.nodes.preview import preview
from support import ROOT

MIX = "shirt: red 75%, blue 25%"
GRAPH = {
    "1": {"inputs": {}},
    "3": {"class_type": "KSampler", "inputs": {"seed": ["1", 3]}},
    "2": {"class_type": "SaveImage", "inputs": {"filename_prefix": ["1", 4]}},
}


class Shirts:
    def __init__(self):
        self.about = evenhand.About("shirts", {"shirt": ("red", "blue")}, (), {})

    def read(self, picture):
        red, _, blue = picture.image.getpixel((0, 0))
        return evenhand.Reading({"shirt": evenhand.believe(("red", "blue"), (red, blue))})


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setitem(
        READERS.others, "shirts", evenhand.ReaderKind("shirts", "", lambda *_: Shirts())
    )
    monkeypatch.setattr(
        "evenhand.nodes.shared.stored_casts.output_root", lambda: tmp_path / "output"
    )
    return tmp_path / "output"


def queue(out, prompts=("a cook",), wrong=(), suffix="png", **given):
    """Runs Mix Prompt Text, and saves pictures that show their roles, except those in `wrong`."""
    values = {"mix": MIX, "count": 4, "run": 0, "shuffle": 0, "filename_prefix": "set/a"} | given
    metadata, inputs = {}, {name: [value] for name, value in values.items()}
    written, _, _, seeds, names = MixPromptText().write(
        graph=[GRAPH], node_id=["1"], png_info=[metadata], prompt=list(prompts), **inputs
    )["result"]
    chunks = PngInfo()
    for key, value in metadata.items():
        chunks.add_text(key, json.dumps(value))
    for number, (prompt, name) in enumerate(zip(written, names, strict=True), 1):
        (path := out / f"{name}_00001_.{suffix}").parent.mkdir(parents=True, exist_ok=True)
        colour = "red" if ("red" in prompt) != (number in wrong) else "blue"
        Image.new("RGB", (16, 16), colour).save(path, pnginfo=chunks)
    return written, seeds, names


def audited(folder, **flags):
    return evenhand.audit(folder, readers=["shirts"], **flags)


def test_seeds_differ_within_a_queue_and_between_queues_and_fit_an_api():
    seeds = [seed for run in range(50) for seed in seeds_for(64, run, 0)] + seeds_for(64, 0, 1)
    assert len(set(seeds)) == len(seeds)
    assert 0 <= min(seeds) < max(seeds) < 2**31


@given(st.lists(st.text(max_size=300), max_size=3), st.integers(1, 4096))
def test_any_role_gives_a_plain_name_that_leads_back_to_its_picture(attributes, number):
    name = file_name("", 7, range(number, number + 1), 4096, Role(tuple(attributes)), 5, "0123abcd")
    assert PureWindowsPath(name).parts == (name,)
    assert not set(name) & set('<>:"|?*%. ')
    assert len(name.encode()) < 150
    found = read_file_name(f"run1-2_mine_{name}_00003_ (copy).png")
    assert (found.cast_id, found.index) == ("0123abcd", number - 1)


def test_the_files_of_one_batch_are_told_apart_by_their_counter():
    name = file_name("a", 0, range(5, 9), 8, Role(("red",)), None, "0123abcd")
    assert name == "a_run0-5to8_0123abcd"
    assert [read_file_name(f"{name}_{n:05}_.png").index for n in (1, 4, 5)] == [4, 7, 4]


def test_an_audit_scores_each_picture_of_several_queues_against_its_role(out, tmp_path):
    first = queue(out, wrong=[2])
    queue(out, run=1, wrong=[1, 4], suffix="jpg")
    report = audited(out, out=tmp_path / "audit")
    assert report.finding()[0] == "5 of 8 pictures matched what was asked (62%)."
    assert (report.whole.summary.axes[0].target, report.unreadable) == (
        {"red": 0.75, "blue": 0.25},
        {},
    )
    with (tmp_path / "audit/readings.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["hit"] for row in rows] == list("10110110")
    assert [(r["written_prompt"], int(r["seed"])) for r in rows[:4]] == list(
        zip(*first[:2], strict=True)
    )


def test_a_picture_that_is_moved_away_keeps_its_role(out, tmp_path):
    queue(out, wrong=[3])
    shutil.move(out / "set", tmp_path / "sent")
    assert audited(tmp_path / "sent").whole.summary.hit_rate.count == 3


def test_a_picture_does_not_give_away_the_other_prompts_of_a_wired_list(out, tmp_path):
    queue(out, ["a cook", "a secret agent"], count=2)
    assert not any(b"secret" in path.read_bytes() for path in (out / "set").iterdir())
    assert audited(out / "set").whole.summary.hit_rate.count == 4
    shutil.move(out / "set", tmp_path / "sent")
    (note,) = audited(tmp_path / "sent").notes
    assert note.startswith("Pictures whose role could not be found: 4, such as a_run0-1")


def test_a_name_claims_no_seed_that_is_not_wired(out, monkeypatch):
    assert "_seed" in queue(out)[2][0]
    monkeypatch.delitem(GRAPH, "3")
    assert "_seed" not in queue(out)[2][0]


def test_another_prompt_on_the_same_run_has_other_names(out):
    assert not set(queue(out)[2]) & set(queue(out, ["a pilot"])[2])


def test_pictures_with_no_role_are_reported_apart(out):
    queue(out)
    for number in range(3):
        Image.new("RGB", (16, 16), "blue").save(out / f"set/ComfyUI_{number}.png")
    report = audited(out)
    assert report.finding()[0].startswith("4 of 4 pictures matched")
    assert {a.title: a.pictures for a in report.audits} == {
        "output/set": 4,
        "output/set (no role)": 3,
    }


def test_queues_of_different_mixes_each_count_on_their_own_axes(out):
    queue(out)
    queue(out, mix="hat: fez, cap", run=1)
    summary = audited(out).whole.summary
    assert (summary.hit_rate.total, summary.axes[0].counts["red"].total) == (8, 4)
    assert (summary.hit_rate.count, summary.unchecked) == (4, 4)


def test_queues_that_use_one_word_on_different_axes_are_audited_together(out):
    queue(out, wrong=[1])
    for run, mix in enumerate(["wig: red, blond", "race: white", "ethnicity: white, asian"], 1):
        queue(out, mix=mix, run=run)
    whole = audited(out).whole
    assert (whole.summary.hit_rate.count, whole.summary.hit_rate.total) == (3, 16)
    assert whole.cast.mix.attributes == ("red", "blue", "red wig", "blond", "white", "asian")


@pytest.mark.parametrize(("ask", "scored"), [("shirt: red, blue", True), ("shirt: red", False)])
def test_ask_sets_the_target_and_the_roles_are_scored_if_it_has_their_words(out, ask, scored):
    queue(out)
    report = audited(out, ask=ask)
    assert bool(report.whole.cast) == scored
    assert report.whole.summary.axes[0].target["red"] == (0.5 if scored else 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "damaged"), ("[]", "damaged"), ('{"format_version": 2}', "newer Evenhand")],
)
def test_a_cast_that_cannot_be_read_is_named_and_the_pictures_still_are(out, text, cause):
    queue(out, suffix="jpg")
    next(out.glob("evenhand/casts/*")).write_text(text)
    report = audited(out)
    assert (report.whole.pictures, cause in report.notes[0]) == (4, True)


def test_only_makes_one_picture_again_under_the_same_name(out):
    whole, again = queue(out, run=3), queue(out, run=3, only=3)
    assert again == tuple([each[2]] for each in whole)
    with pytest.raises(evenhand.EvenhandError, match="picture 5, but a queue has 4"):
        queue(out, only=5)


def test_a_version_1_cast_opens_whole():
    stored = json.loads((ROOT / "tests/contract/v1/cast.json").read_text())
    opened = CastFile.from_json(stored)
    assert opened.to_json() == stored
    assert str(opened.cast.mix) == "skin: pale, olive, brown, dark\nhair: short-haired, long-haired"
    assert opened.cast.plans[1].prompt == "a photo of an olive long-haired nurse in a park"


def test_the_preview_shows_the_tally_and_what_a_queue_will_give(out):
    written, seeds, _ = queue(out)
    answer = preview({"prompt": "a cook", "mix": MIX, "count": 4})
    assert answer["notes"].splitlines()[0] == "shirt: 3 red (75% asked), 1 blue (25%)"
    assert "Balanced" not in answer["notes"]
    for prompt, seed in zip(written, seeds, strict=True):
        assert f"(seed {seed})\n    {prompt}" in answer["notes"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"mix": "skin: dark 70%, pale 20%"}, "add up to 90"),
        ({"count": "8"}, "`count`"),
        ({"count": 10**9}, "past the limit"),
        ({"prompt": "a black woman"}, "nothing of the mix is written"),
        ({"count": 100}, "and 36 more"),
        ([], "JSON object"),
    ],
)
def test_the_preview_says_what_is_wrong(values, words):
    assert words in str(preview(values))
