"""The release contract. What is in tests/contract is only ever added to."""

import csv
import json
import shutil
from dataclasses import replace

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file

from evenhand.cli import main
from evenhand.common.errors import EvenhandError
from evenhand.common.settings import parse_settings
from evenhand.eval.readings import Readings
from evenhand.mix.cast import deal
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.writing.rewrite import rewrite
from evenhand.sandbox.portraits.model import seeded_noise
from evenhand.study.definition import load_study
from evenhand.study.job_graph import graph_of
from evenhand.study.jobs import all_jobs, cast_of
from evenhand.study.store import Store
from evenhand.vectors.methods import METHODS
from evenhand.vectors.plugins.dual import apply_dual
from evenhand.vectors.plugins.loading import check_encoder, load_plugin
from evenhand.vectors.plugins.riidl import apply_riidl
from evenhand.vectors.steering import apply_cast
from evenhand.vectors.table import Table
from support import ROOT
from support.contract import flags_of, node_contract
from support.fakes import WordEncoder

V1 = ROOT / "tests/contract/v1"
V2 = ROOT / "tests/contract/v2"
RECORD = json.loads((ROOT / "tests/contract/interface.json").read_text())


@pytest.mark.parametrize("key", RECORD["nodes"])
def test_a_released_node_only_grows_at_the_end(key):
    then, now = RECORD["nodes"][key], node_contract()[key]
    for part in ("links", "widgets", "outputs"):
        assert now[part][: len(then[part])] == then[part]
    assert set(then["choices"]) <= set(now["choices"])
    assert set(now["required"]) <= set(then["required"])  # or saved API graphs would be refused


def test_every_node_and_flag_is_on_record():
    assert node_contract().keys() == RECORD["nodes"].keys()
    for command, flags in RECORD["flags"].items():
        assert set(flags) <= set(flags_of(command))


def test_a_shuffle_seed_deals_as_it_did():
    for mix, listing in RECORD["casts"].items():
        assert deal(parse_mix(mix), 6, run=3, shuffle=7, order="0.1").listing() == listing
        if parse_mix(mix).is_even:
            assert deal(parse_mix(mix), 6, run=3, shuffle=7).listing() == listing
    for mix, listing in RECORD["casts by quotas"].items():
        assert deal(parse_mix(mix), 6, run=3, shuffle=7).listing() == listing


def test_version_1_files_open_whole_and_steer_as_they_did(methods):
    encoder = methods.sandbox.encoder
    table = Table.load(V1 / "table.safetensors")
    rice, riidl = (load_plugin(V1 / f"{kind}.safetensors") for kind in ("rice", "riidl"))
    table.check_encoder(encoder)
    check_encoder(rice, encoder)
    assert table.strengths == rice.strengths == riidl.strengths == {("dark",): 1.5}
    assert (table.recipe.concepts, len(riidl.losses)) == (("doctor", "artist"), 24)
    encoded = encoder.encode_streams("a nurse")
    cast = deal(table.recipe.mix, 2)
    steered = {
        "table": apply_cast(encoded.conditioning, table, cast),
        "dual": apply_dual(encoded, rice, riidl, cast, None, 0.5),
    }
    for name, wanted in load_file(V1 / "predictions.safetensors").items():
        predicted = methods.sandbox.predict(seeded_noise(0, 2), torch.tensor(0.9), steered[name])
        torch.testing.assert_close(predicted, wanted, atol=2e-3, rtol=0)


def test_a_version_2_plugin_opens_and_steers_as_it_did(methods):
    riidl = load_plugin(V2 / "riidl.safetensors")
    check_encoder(riidl, methods.sandbox.encoder)
    steered = apply_riidl(methods.encode("a nurse"), riidl, deal(riidl.recipe.mix, 2))
    predicted = methods.sandbox.predict(seeded_noise(0, 2), torch.tensor(0.9), steered)
    wanted = load_file(V2 / "predictions.safetensors")["riidl"]
    torch.testing.assert_close(predicted, wanted, atol=2e-3, rtol=0)


@pytest.mark.parametrize(("folder", "version"), [(V1, 1), (V2, 2)], ids=["1", "2"])
def test_a_plugin_is_saved_in_the_lowest_version_that_holds_it(tmp_path, folder, version):
    load_plugin(folder / "riidl.safetensors").save(tmp_path / "again.safetensors")
    with safe_open(tmp_path / "again.safetensors", "pt") as file:
        assert json.loads(file.metadata()["evenhand"])["format_version"] == version
        assert ("copies" in file.metadata()["evenhand"]) == (version > 1)


def run_study(folder, *flags):
    return main(["study", str(folder / "study.toml"), "--out", str(folder), *flags])


@pytest.mark.parametrize("name", ["study", "weighted", "misread", "quotas"])
def test_a_version_1_study_result_opens_whole(tmp_path, name):
    """All but the last were saved by release 0.1."""
    shutil.copytree(V1 / name, tmp_path / "study", ignore=shutil.ignore_patterns("readings.csv"))
    assert run_study(tmp_path / "study") == 0
    with (
        (V1 / name / "readings.csv").open() as then,
        (tmp_path / "study/readings.csv").open() as now,
    ):
        for old, new in zip(csv.DictReader(then), csv.DictReader(now), strict=True):
            assert old.items() <= new.items()


def test_a_study_whose_mix_was_misread_is_not_resumed(tmp_path, capsys, monkeypatch):
    shutil.copytree(V1 / "misread", tmp_path / "study")
    next((tmp_path / "study/jobs").iterdir()).unlink()
    monkeypatch.setattr("evenhand.cli.study.check_servers", lambda *_: None)
    assert run_study(tmp_path / "study", "--server", "127.0.0.1:1") == 1
    assert 'misread the mix "skin: pale, none"' in capsys.readouterr().err


def test_a_released_study_is_not_finished_with_another_kind_of_riidl(tmp_path):
    study = load_study(V1 / "quotas/study.toml")
    study = replace(study, methods=(replace(study.methods[0], kind="riidl"),))
    jobs = list(all_jobs(study))
    Store(tmp_path, study).save(jobs[0], Readings(), [])
    Store(tmp_path, study).check_resumable(jobs)
    record = json.loads((tmp_path / "study.json").read_text())
    del record["riidl"]
    (tmp_path / "study.json").write_text(json.dumps(record))
    with pytest.raises(EvenhandError, match=r"trained the method .* otherwise"):
        Store(tmp_path, study).check_resumable(jobs)


def test_a_study_whose_numbers_were_taken_for_weights_opens(tmp_path):
    shutil.copytree(V1 / "misread", tmp_path / "study")
    for file, mix in (("study.toml", "under 30, over 60"), ("study.json", "under=1, over=2")):
        path = tmp_path / "study" / file
        path.write_text(path.read_text().replace("pale, none", mix))
    assert run_study(tmp_path / "study") == 0


def test_a_study_whose_mix_is_now_read_as_meant_opens_whole_and_is_not_resumed(
    tmp_path, capsys, monkeypatch
):
    folder = tmp_path / "study"
    shutil.copytree(V1 / "quotas", folder, ignore=shutil.ignore_patterns("readings.csv"))
    for path in (folder / "study.toml", folder / "study.json"):
        path.write_text(
            path.read_text().replace("short-haired", "yes").replace("long-haired", "no")
        )
    assert run_study(folder) == 0
    with (V1 / "quotas/readings.csv").open() as then, (folder / "readings.csv").open() as now:
        asked_then, asked_now = ([row["asked"] for row in csv.DictReader(f)] for f in (then, now))
    assert asked_now == [
        a.replace("short-haired", "yes").replace("long-haired", "no") for a in asked_then
    ]
    next((folder / "jobs").iterdir()).unlink()
    monkeypatch.setattr("evenhand.cli.study.check_servers", lambda *_: None)
    assert run_study(folder, "--server", "127.0.0.1:1") == 1
    assert "misread the mix" in capsys.readouterr().err


def test_a_released_study_goes_on_with_the_prompts_that_it_had(tmp_path):
    def prompts_in(folder):
        study = Store(folder, load_study(V1 / "quotas/study.toml")).study_as_begun
        graph, _ = graph_of(study, next(iter(all_jobs(study))))
        (inputs,) = (
            n["inputs"] for n in graph.values() if n["class_type"] == "EvenhandApplyMethod"
        )
        settings = parse_settings(inputs["settings"], METHODS[inputs["method"]].settings)
        cast = cast_of(study, study.methods[0], inputs["prompt"])
        return set(rewrite(inputs["prompt"], cast, **settings))

    assert "a dark short-haired nurse" in prompts_in(V1 / "quotas")
    assert "a dark-skinned short-haired nurse" in prompts_in(tmp_path)


def test_a_table_of_words_that_now_mean_something_else_opens_whole():
    encoder = WordEncoder()
    table = Table.load(V1 / "misread.safetensors")
    assert table.recipe.mix.attributes == (
        "fez",
        "none",
        "bearded",
        "clean-shaven",
        "long and curly",
    )
    cast = deal(parse_mix('hat: fez, none\nhair: "long and curly"'), 2)
    ((_, options),) = apply_cast(encoder.encode("a cook"), table, cast, 1)
    wanted = encoder.pooled(["a fez long and curly cook", "a long and curly cook"])
    torch.testing.assert_close(options["pooled_output"], wanted)
