"""A set on disk: filling it, the user's last word, and what a crash or a second writer does to it."""

import errno
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from PIL import Image

import evenhand
from evenhand.common.errors import EvenhandError
from evenhand.sets.folder import SetFolder
from support import ROOT
from support.patches import AZURE, EMERALD, LOOKS, MIX, SCARLET, looks_of, paint, picture
from support.sets import looks_in_folder, patch_reader, write_video  # noqa: F401


def fill(folder, size=6, draw=paint, prompt="a cook", mix=MIX, **options):
    return evenhand.fill(folder, prompt, mix, size, draw, reader="patches", **options)


def recorded(calls, **habits):
    def draw(prompt, seed):
        calls.append((prompt, seed))
        return paint(prompt, seed, **habits)

    return draw


def all_pixels(folder):
    return [Image.open(file).tobytes() for file in folder.rglob("*.png")]


def test_a_disobedient_model_fills_the_set_and_nothing_that_it_drew_is_lost(tmp_path):
    calls = []
    files = fill(tmp_path, 24, recorded(calls, obeys=0.6))
    assert looks_in_folder(tmp_path) == sorted(LOOKS * 8)
    assert set(files) == set(tmp_path.glob("*.png"))
    assert all(f"_{looks_of(Image.open(file))[0]}_" in file.name for file in files)
    assert len({seed for _, seed in calls}) == len(calls) > 24
    drawn = [paint(*call, obeys=0.6).tobytes() for call in calls]
    assert sorted(all_pixels(tmp_path)) == sorted(drawn)


def test_each_person_of_a_group_holds_the_mix(tmp_path):
    fill(tmp_path, 6, partial(paint, obeys=0.7), "a cook and a pilot", budget=60)
    assert looks_in_folder(tmp_path) == sorted(LOOKS * 4)


def test_it_stops_at_the_budget_and_names_the_role_that_the_model_will_not_draw(tmp_path):
    calls = []
    with pytest.warns(UserWarning) as warned:
        files = fill(tmp_path, 6, recorded(calls, never="azure"), budget=11)
    assert len(calls) == 11
    assert files.lacking == {"azure": 2}
    assert [str(each.message) for each in warned] == [
        "the budget is spent, with 4 of 6 pictures kept.",
        "2 x azure. The model missed it in 8 of 8 tries, mostly: read as scarlet.",
    ]


def test_deleting_a_picture_reopens_its_role_on_a_fresh_seed(tmp_path):
    calls = []
    fill(tmp_path, 6, recorded(calls))
    next(tmp_path.glob("*emerald*")).unlink()
    fill(tmp_path, 6, recorded(calls))
    assert [looks_of(paint(*call)) for call in calls[6:]] == [["emerald"]]
    assert len({seed for _, seed in calls}) == 7
    assert looks_in_folder(tmp_path) == sorted(LOOKS * 2)


def test_a_deleted_picture_that_comes_again_stays_out(tmp_path):
    keep = partial(evenhand.keep, [picture(AZURE)], MIX, 3, tmp_path, reader="patches")
    assert keep()
    assert not keep()
    next(tmp_path.glob("*.png")).unlink()
    assert "the set has had all of these before" in keep().notes
    assert not list(tmp_path.rglob("*.png"))


def test_a_picture_stays_kept_when_renamed_converted_or_copied_but_not_its_caption(tmp_path):
    first, second, third = fill(tmp_path, 3)
    first.rename(tmp_path / f"final {first.name[-16:]}")
    Image.open(second).save(second.with_suffix(".jpg"))
    second.unlink()
    shutil.copy(second.with_suffix(".jpg"), tmp_path / f"{second.stem} copy.jpg")
    third.rename(third.with_suffix(".txt"))
    state = SetFolder(tmp_path).look()
    assert [str(request.role) for request in state.missing] == ["azure"]
    assert not state.extra


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_accepted_picture_fills_the_role_that_it_was_asked_for(tmp_path, by_hand):
    fill(tmp_path, 3, partial(paint, never="azure"), budget=4)
    folder = SetFolder(tmp_path)

    def accept():
        fingerprint, file = next(iter(folder.look().turned_down.items()))
        file.rename(tmp_path / file.name) if by_hand else folder.overrule(fingerprint, keep=True)

    accept()
    assert fill(tmp_path, 3, draw=None).notes == "Full: 3 of 3 pictures kept."
    accept()
    assert "holds 1 more than its mix asks for (azure)" in fill(tmp_path, 3, draw=None).notes


def test_a_picture_that_the_user_turns_down_is_not_taken_back(tmp_path):
    first, *_ = fill(tmp_path, 3)
    SetFolder(tmp_path).overrule(first.stem[-12:], keep=False)
    assert first not in fill(tmp_path, 3)
    assert [file.name for file in (tmp_path / "turned_down").iterdir()] == [first.name]


def test_a_set_may_grow_or_be_reworded_but_keeps_its_mix(tmp_path):
    fill(tmp_path, 3)
    calls = []
    fill(tmp_path, 6, recorded(calls), "a smiling cook")
    assert len(calls) == 3
    before = (tmp_path / "evenhand_set.json").read_bytes()
    for change in ({"size": 3}, {"mix": "look: scarlet, azure"}):
        with pytest.raises(EvenhandError, match="have no role for"):
            fill(tmp_path, **change)
    assert (tmp_path / "evenhand_set.json").read_bytes() == before


def test_each_prompt_of_a_list_gets_its_own_pictures(tmp_path):
    calls = []
    fill(tmp_path, 3, recorded(calls), ["a cook", "a pilot"])
    sorted(tmp_path.glob("*.png"))[0].unlink()
    fill(tmp_path, 3, recorded(calls), ["a cook", "a pilot"])
    assert calls[6][0] == calls[0][0]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("failure", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_failure_at_any_write_loses_no_kept_picture_and_counts_none_twice(
    tmp_path, monkeypatch, failure
):
    """From one write onward, every write fails. The set is then filled up."""
    monkeypatch.setattr(os, "fsync", lambda _: None)  # which is most of the time that it takes
    draw = partial(paint, obeys=0.8)
    for writes_allowed in count():
        folder, writes = tmp_path / str(writes_allowed), count()

        def failing(real, writes=writes, writes_allowed=writes_allowed):
            def write(*arguments):
                if next(writes) >= writes_allowed:
                    raise failure
                return real(*arguments)

            return write

        with monkeypatch.context() as patched:
            for owner, name in ((os, "fsync"), (Path, "rename"), (Path, "replace")):
                patched.setattr(owner, name, failing(getattr(owner, name)))
            try:
                fill(folder, 3, draw, budget=20)
                break
            except (Killed, EvenhandError) as error:
                assert error is failure or "No space left" in str(error)
        kept = {file: file.read_bytes() for file in folder.glob("*.png")}
        written = set(all_pixels(folder))
        assert set(fill(folder, 3, draw, budget=20)) == set(folder.glob("*.png"))
        assert looks_in_folder(folder) == sorted(LOOKS)
        assert all(file.read_bytes() == data for file, data in kept.items())
        assert written <= set(all_pixels(folder))
    assert writes_allowed > 30


def test_what_a_stopped_run_drew_is_judged_before_anything_is_drawn_again(tmp_path, monkeypatch):
    def fail(*_):
        raise Killed

    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr("support.patches.PatchReader.read", fail)
        fill(tmp_path, 3)
    calls = []
    fill(tmp_path, 3, recorded(calls))
    assert len(calls) == 2


def test_several_writers_at_once_fill_each_role_once(tmp_path):
    calls = []
    with ThreadPoolExecutor(4) as pool:
        draw = recorded(calls, obeys=0.7)
        list(pool.map(lambda _: fill(tmp_path, 18, draw, budget=99), range(4)))
    assert looks_in_folder(tmp_path) == sorted(LOOKS * 6)
    assert len({seed for _, seed in calls}) == len(calls) == len(all_pixels(tmp_path))


@pytest.mark.parametrize(
    "name",
    ["..", "../up", "a/../../b", "/etc", "C:\\sets", "a\\b", "C:", "nul", ".x", " ", "x" * 81],
)
def test_a_name_cannot_lead_outside_the_folder_of_sets(tmp_path, name):
    with pytest.raises(EvenhandError, match="cannot be"):
        SetFolder.named(name, tmp_path)
    assert SetFolder.named(" 护士 2 ", tmp_path).path == tmp_path / "evenhand/sets/护士 2"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "newer Evenhand"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_and_left_as_it_is(tmp_path, change, message):
    fill(tmp_path, 3)
    file = tmp_path / "evenhand_set.json"
    file.write_text(changed := change(file.read_text()))
    with pytest.raises(EvenhandError, match=message):
        fill(tmp_path, 3)
    assert file.read_text() == changed
    assert "have no roles" in evenhand.audit(tmp_path, readers=["patches"]).notes[0]


def test_a_version_1_set_goes_on_where_it_stopped(tmp_path):
    folder = shutil.copytree(ROOT / "tests/contract/v1/set", tmp_path / "set")
    stored = SetFolder(folder).look().stored
    assert json.loads(stored.to_bytes()) == json.loads((folder / "evenhand_set.json").read_text())
    calls = []
    fill(folder, 3, recorded(calls))
    assert [looks_of(paint(*call)) for call in calls] == [["azure"]]
    assert looks_in_folder(folder) == sorted(LOOKS)


def test_a_moved_set_audits_with_its_roles_and_without_what_was_turned_down(tmp_path):
    calls = []
    fill(tmp_path / "cooks", 9, recorded(calls, obeys=0.5), budget=50)
    assert len(calls) > 9
    (tmp_path / "cooks").rename(tmp_path / "for the client")
    report = evenhand.audit(tmp_path, readers=["patches"])
    hits = report.whole.summary.hit_rate
    assert (hits.count, hits.total, report.unreadable) == (9, 9, {})
    assert len(report.audits) == 1
    assert f"These 9 pictures were kept out of {len(calls)}." in report.notes[0]
    assert "chose which to keep" in report.for_client().finding()[1]
    made = {
        (row.made["written_prompt"], int(row.made["seed"])) for row in report.whole.readings.rows
    }
    assert made < set(calls)


def test_a_set_of_videos_keeps_their_files_and_audits(tmp_path):
    videos = [
        write_video(tmp_path / f"{number}.mp4", [picture(colour, serial=number)] * 9)
        for number, colour in enumerate([SCARLET, SCARLET, EMERALD, AZURE])
    ]
    kept = evenhand.keep(videos, MIX, 3, tmp_path / "set", reader="patches")
    assert kept.missed == [videos[1]]
    in_set = sorted((tmp_path / "set").glob("*.mp4"))
    assert [file.read_bytes() for file in in_set] == [file.read_bytes() for file in kept]
    whole = evenhand.audit(tmp_path / "set", readers=["patches"]).whole
    assert (whole.pictures, len(whole.kept_as)) == (3, 3)


def test_two_sets_of_one_prompt_get_seeds_of_their_own(tmp_path):
    train, test = [], []
    fill(tmp_path / "train", 3, recorded(train))
    fill(tmp_path / "test", 3, recorded(test))
    assert not {seed for _, seed in train} & {seed for _, seed in test}


def test_pictures_that_do_not_count_and_an_earlier_prompt_are_named(tmp_path):
    first, *_ = fill(tmp_path, 3)
    first.rename(tmp_path / "0.png")
    notes = fill(tmp_path, 3, prompt="a pilot").notes
    assert "does not count: 1, such as 0.png" in notes
    assert 'earlier prompt, such as "a cook": 2' in notes


def test_a_report_tells_of_a_picture_that_was_accepted_by_hand(tmp_path):
    fill(tmp_path, 3, partial(paint, never="azure"))
    miss = next((tmp_path / "turned_down").glob("*_azure_*.png"))
    miss.rename(tmp_path / miss.name)
    finding = evenhand.audit(tmp_path, readers=["patches"]).finding()
    assert finding[0].startswith("2 of 3 pictures matched")
    assert "Accepted by hand against its choice: 1 picture." in finding


def test_with_no_roles_asked_a_spare_picture_is_taken_later_and_nothing_is_said_to_match(tmp_path):
    first, spare = picture(AZURE, serial=1), picture(AZURE, serial=2)
    evenhand.keep([first, spare], MIX, count=3, folder=tmp_path, reader="patches")
    assert looks_in_folder(tmp_path) == ["azure"]
    evenhand.keep([spare], MIX, count=6, folder=tmp_path, reader="patches")
    assert looks_in_folder(tmp_path) == ["azure", "azure"]
    finding = " ".join(evenhand.audit(tmp_path, readers=["patches"]).finding())
    assert "100% azure" in finding and "chose which to keep" in finding
    assert "matched" not in finding
