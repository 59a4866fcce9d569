"""Studies without a server: their files, their graphs, and their folders of results."""

import io
import json
import shutil
import socket
from types import SimpleNamespace

import pytest
from PIL import Image

from evenhand.cli import main
from evenhand.common.errors import EvenhandError
from evenhand.eval.readers.interface import About, Belief, Reading
from evenhand.eval.readings import Readings
from evenhand.study.definition import READY, Study, load_study
from evenhand.study.job_graph import graph_of
from evenhand.study.jobs import all_jobs
from evenhand.study.reporting import make_report
from evenhand.study.runner import run_jobs, unfinished_jobs
from evenhand.study.store import Store
from evenhand.study.worker import Result, read_job
from support import ROOT


@pytest.fixture
def write(tmp_path):
    """Writes the ready sandbox study with its first `old` replaced by `new`, and gives the path."""
    shutil.copy(READY / "sandbox.json", tmp_path)

    def changed(old="", new=""):
        text = (READY / "sandbox.toml").read_text()
        assert old in text
        (tmp_path / "s.toml").write_text(text.replace(old, new, 1))
        return tmp_path / "s.toml"

    return changed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("images = 16", "images = ", "line"),
        ("images = 16", 'images = "16"', "`images` must be a whole number, not '16'"),
        ("images = 16", "images = true", "`images` must be a whole number, not True"),
        ("images = 16", "imges = 16", r"needs `images`.\s+the study has an unknown key, `imges`"),
        ('name = "rice"', "", "item 4 of `methods` needs `name`"),
        ('"carpenter"', '" "', "item 2 of `concepts` must be text that is not blank"),
        (
            "batch = 8",
            'prompts = ["a cook"]',
            'item 1 of `prompts` must be a table like { text = "',
        ),
        ('["sandbox"]', '["sandbox"]\ncrop = "paper"', "has no use for `crop`"),
        ('["sandbox"]', '["skin"]\nask.people = false', "'ask', which is not among the readers"),
        ("images = 16", "images = 0", "from 1 to"),
        ("batch = 8", "bacth = 8", "unknown key, `bacth`"),
        ('tokens = "mute"', 'tokens = "off"', "'table'.*among keep, mute"),
        ('tokens = "mute"', "strenght = 2", "no setting `strenght`"),
        ('tokens = "mute"', 'attributes = "skin: pale"', "lack 'brown'"),
        ('kind = "table"', 'kind = "tabel"', "`kind` is one of"),
        ('name = "table_kept"', 'name = "table"', "a name of its own"),
        ('"carpenter"', '"pilot"', "knows no 'pilot'"),
        ("skin: pale,", "skin pale,", "Line 1"),
        ('["sandbox"]', '["eyes"]', "readers are some of"),
        ("sandbox.json", "absent.json", "Cannot read the workflow"),
        (
            "sandbox.json",
            str(ROOT / "example_workflows/papers/sandbox.json"),
            r"editor's format.*Export \(API\)",
        ),
    ],
)
def test_a_mistake_is_named(write, old, new, message):
    with pytest.raises(EvenhandError, match=message):
        load_study(write(old, new))


def test_a_file_saved_on_windows_is_the_same_study(write):
    path = write()
    plain = load_study(path).identity()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_study(path).identity() == plain


def test_an_unreachable_server_is_reported_before_anything_is_written(write, capsys, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"127.0.0.1:{unused.getsockname()[1]}"
        assert main(["study", str(write()), "--server", url, "--out", str(tmp_path / "out")]) == 1
    printed = capsys.readouterr()
    assert "160 images" in printed.out
    assert f"No ComfyUI answers at http://{url}" in printed.err
    assert not (tmp_path / "out").exists()


def test_seeds_and_casts_depend_on_the_prompt_and_image_alone(write):
    def plan(study):
        planned = set()
        for job in all_jobs(study):
            nodes = {
                node["class_type"]: node["inputs"] for node in graph_of(study, job)[0].values()
            }
            assert nodes.get("EvenhandCast", {}).get("shuffle") in (None, nodes["KSampler"]["seed"])
            first, length = (nodes["LatentFromBatch"][key] for key in ("batch_index", "length"))
            planned |= {
                (job.prompt, nodes["KSampler"]["seed"], i) for i in range(first, first + length)
            }
        return planned

    usual = plan(load_study(write()))
    assert len(usual) == 2 * 16
    assert plan(load_study(write("batch = 8", "batch = 3"))) == usual
    assert plan(load_study(write('"nurse", ', ""))) < usual


def test_a_changed_study_is_noticed(write, tmp_path):
    study = load_study(write())
    job = next(all_jobs(study))
    Store(tmp_path / "out", study).save(job, Readings(), [])
    assert Store(tmp_path / "out", load_study(write("A small", "A tiny"))).has(job)
    with pytest.raises(EvenhandError, match="study's methods changed"):
        Store(tmp_path / "out", load_study(write('"mute"', '"keep"')))
    (tmp_path / "sandbox.json").write_text(
        (READY / "sandbox.json").read_text().replace('"steps": 12', '"steps": 9')
    )
    with pytest.raises(EvenhandError, match="study's workflow changed"):
        Store(tmp_path / "out", load_study(write()))
    (tmp_path / "out/study.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(EvenhandError, match="Update Evenhand"):
        Store(tmp_path / "out", study)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('workflow = "sandbox.json"', "", "names no workflow. Add"),
        ('"sandbox.json"', r'"C:\Users\me\a.json"', "Use / or 'single quotes'"),
        ('"sandbox.json"', r'"flows\new.json"', "Use / or 'single quotes'"),
        ('"sandbox.json"', "\u201csandbox.json\u201d", "curly quotes"),
    ],
)
def test_a_file_as_people_type_it_gets_the_cause_and_the_fix(write, old, new, message):
    with pytest.raises(EvenhandError, match=message):
        load_study(write(old, new))


def test_a_file_in_utf_16_is_named(write):
    path = write()
    path.write_text(path.read_text(), "utf-16")
    with pytest.raises(EvenhandError, match="Save it as UTF-8"):
        load_study(path)


def test_other_aliases_are_refused_and_a_new_reader_field_is_not(write, tmp_path):
    def study(aliases):
        path = write('["sandbox"]', '["skin"]')
        path.write_text(f"aliases = {aliases!r}\n{path.read_text()}")
        return load_study(path)

    first = study("pale = light, medium")
    job = next(all_jobs(first))
    Store(tmp_path / "out", first).save(job, Readings(), [])
    record = json.loads((tmp_path / "out/study.json").read_text())
    del record["study"]["readers"]["settings"], record["study"]["readers"]["races"]
    (tmp_path / "out/study.json").write_text(json.dumps(record))
    assert Store(tmp_path / "out", study("Pale: medium; light")).has(job)
    with pytest.raises(EvenhandError, match="aliases changed"):
        Store(tmp_path / "out", study("pale = light"))


def test_a_typed_alias_that_has_since_been_built_in_is_no_change(write, tmp_path):
    path = write('["sandbox"]', '["skin"]')
    path.write_text(f"aliases = 'pale = light'\n{path.read_text()}")
    study = load_study(path)
    job = next(all_jobs(study))
    Store(tmp_path / "out", study).save(job, Readings(), [])
    record = json.loads((tmp_path / "out/study.json").read_text())
    record["study"]["aliases"] = {"pale": ["light"]}
    (tmp_path / "out/study.json").write_text(json.dumps(record))
    assert Store(tmp_path / "out", study).has(job)


@pytest.mark.parametrize(("stored_by", "renewed"), [({}, True), ({"version": "2"}, False)])
def test_a_study_goes_on_after_reading_again_what_an_older_reader_read(
    write, tmp_path, monkeypatch, stored_by, renewed
):
    def reader(settings, label):
        reading = Reading({"skin": Belief(label, {label: 1.0})})
        about = About("sandbox", {"skin": ("pale", "dark")}, (), settings)
        return SimpleNamespace(about=about, read=lambda _: reading)

    def result_of(job, by):
        monkeypatch.setattr(Study, "readers", lambda *_: [by])
        images = [png.getvalue()] * job.count
        return Result(job, read_job(study, job, images), images)

    def pool(_study, _servers, jobs):
        yield from (result_of(job, reader({"version": "2"}, "dark")) for job in jobs)

    Image.new("RGB", (8, 8)).save(png := io.BytesIO(), "png")
    study = load_study(write("images = 16", "images = 2"))
    store = Store(tmp_path / "out", study)
    first, *others = all_jobs(study)
    store.save(*result_of(first, reader(stored_by, "pale")))
    run_jobs(study, store, ["a server"], pool)
    labels = [store.load(job).columns()[0].beliefs[0].label for job in (first, *others)]
    assert labels == ["dark" if renewed else "pale"] + ["dark"] * len(others)
    assert store.pictures(first) == [png.getvalue()] * 2


def test_an_earlier_folders_table_goes_on_with_its_tokens_kept(write, tmp_path):
    study = load_study(write('tokens = "mute"', ""))
    Store(tmp_path, study).save(next(all_jobs(study)), Readings(), [])

    def tokens():
        table = Store(tmp_path, study).study_as_begun.methods[1]
        return table.method.with_defaults(table.settings)["tokens"]

    assert tokens() == "mute"
    record = json.loads((tmp_path / "study.json").read_text())
    del record["study"]["aliases"]
    (tmp_path / "study.json").write_text(json.dumps(record))
    assert tokens() == "keep"


def test_time_observes_with_the_studys_own_readers(write):
    path = write('["sandbox"]', '["skin", "ask"]\nask_people = false\nprecision = "float32"')
    path.write_text(path.read_text() + '\n[[methods]]\nname = "time"')
    study = load_study(path)
    nodes = graph_of(study, list(all_jobs(study))[-1])[0].values()
    read = {
        n["inputs"]["reader"]: n["inputs"]["settings"] for n in nodes if "reader" in n["inputs"]
    }
    assert read.keys() == {"skin", "ask"}
    assert {"people = false", 'precision = "float32"'} < set(read["ask"].splitlines())


def test_a_deleted_picture_is_named_and_is_remade_when_there_is_a_server(tmp_path):
    shutil.copytree(ROOT / "tests/contract/v1/quotas", tmp_path, dirs_exist_ok=True)
    study = load_study(tmp_path / "study.toml")
    store = Store(tmp_path, study)
    first, second = all_jobs(study)
    for name in first.files + second.files[1:]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert unfinished_jobs(study, store) == []
    assert unfinished_jobs(study, store, remake=True) == [second]
    assert second.files[0] in make_report(store).to_html()


@pytest.mark.parametrize("meets", ["while it runs", "once it has ended"])
def test_of_two_studies_started_together_the_second_is_refused(
    write, tmp_path, monkeypatch, capsys, meets
):
    first = write("images = 16", "images = 2").rename(tmp_path / "first.toml")
    second = write("images = 16", "images = 3")
    out = tmp_path / "out"
    exits = []

    def start(path):
        return main(["study", str(path), "--out", str(out), "--server", "127.0.0.1:1"])

    def fake_run_jobs(study, store, *_):
        assert study.images == 2
        if meets == "while it runs":
            exits.append(start(second))
        store.save(next(iter(all_jobs(study))), Readings(), [])
        raise KeyboardInterrupt

    def fake_check_servers(study, _):
        if meets == "once it has ended" and study.images == 3:
            start(first)

    monkeypatch.setattr("evenhand.cli.study.run_jobs", fake_run_jobs)
    monkeypatch.setattr("evenhand.cli.study.check_servers", fake_check_servers)
    exits.append(start(first if meets == "while it runs" else second))
    assert exits[0] == 1
    assert "give another --out" in capsys.readouterr().err
    assert json.loads((out / "study.json").read_text())["study"]["images"] == 2
