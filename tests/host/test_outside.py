import csv
import os
import shutil
import subprocess
import sys

from evenhand.study.definition import READY
from support import ROOT
from support.server import Server

STUDY = f"""
workflow = '{READY / "sandbox.json"}'
images = 4
mix = "skin: pale, dark"
prompts = [{{ text = "a nurse", concept = "nurse" }}]
methods = [{{ name = "default" }}, {{ name = "twice", gain = 1.0 }}, {{ name = "time" }}]
[readers]
names = ["corner"]
corner.limit = 170
"""


def test_another_packages_method_and_reader_run_in_a_study(server, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/outside", tmp_path / "source")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", "site", "./source"], cwd=tmp_path, check=True)
    (tmp_path / "s.toml").write_text(STUDY)
    (tmp_path / "host").mkdir()
    (tmp_path / "host/models").symlink_to(server.base / "models")

    def command(*arguments):
        paths = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
        run = [sys.executable, "-m", "evenhand", *arguments, "--out", arguments[0]]
        subprocess.run(run, cwd=tmp_path, check=True, env=os.environ | {"PYTHONPATH": paths})
        with (tmp_path / arguments[0] / "readings.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    with monkeypatch.context() as patch:  # in the host, the pack is not installed under its name
        patch.setenv("PYTHONPATH", str(tmp_path / "site"))
        with Server(tmp_path / "host") as own:
            patch.undo()
            rows = command("study", "s.toml", "--server", own.url)
            offered = own.definitions["EvenhandPrompt"]["input"]["optional"]["method"][0]
    assert "twice" in offered
    assert [row["skin"] for row in rows if row["method"] == "default"] == ["pale"] * 4
    assert [row["hit"] for row in rows if row["method"] == "twice"] == ["1"] * 4
    assert len(rows) == 12
    assert {row["skin"] for row in command("audit", "study/images", "--readers", "corner")} == {
        "dark"
    }
