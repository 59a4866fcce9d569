import csv
import hashlib
import re
from functools import partial
from itertools import product
from random import Random
from statistics import mean

import numpy as np
import pytest
import torch

from evenhand.benchmarks import blending
from evenhand.cli import main
from evenhand.common.errors import EvenhandError
from evenhand.mix.cast import deal
from evenhand.mix.parsing import parse_mix
from evenhand.sandbox.demo import compare
from evenhand.sandbox.portraits.clip import clip_weights
from evenhand.sandbox.portraits.drawing import draw_portrait
from evenhand.sandbox.portraits.model import seeded_noise
from evenhand.sandbox.portraits.networks import new_denoiser, trained_weights
from evenhand.sandbox.portraits.world import DEMO_PROMPTS, HAIRS, MIX, PROFESSIONS, SKINS
from evenhand.vectors.conditioning import POOLED
from evenhand.vectors.encoder import encode_each
from support.browser import assert_fits_every_screen
from support.pixels import people

FOUR_PROMPTS = dict(list(DEMO_PROMPTS.items())[::3])
"""A third of the demo's prompts, with each held-out profession and each wording among them."""


def test_the_reader_gets_back_what_was_drawn():
    drawn, random = list(product(SKINS, HAIRS, PROFESSIONS)), Random(1)
    pictures = np.stack([draw_portrait(*person, random) for person in drawn])
    assert people(pictures) == [", ".join(person) for person in drawn]
    green = np.full((1, 64, 64, 3), (0, 255, 0))
    assert people(green)[0].split(", ")[::2] == ["other", "other"]


def test_the_encoders_weights_are_those_that_the_denoiser_was_trained_with():
    digest = hashlib.sha256()
    for weight in clip_weights().values():
        digest.update(weight.numpy().tobytes())
    assert digest.hexdigest()[:16] == "bfb1e50012b0f2aa"


@pytest.mark.parametrize("tokens", ["shared", "one for each image", "muted"])
def test_the_fast_forward_pass_agrees_with_diffusers(methods, tokens):
    stock = new_denoiser()
    stock.load_state_dict(trained_weights("denoiser"))
    prompts = ["a nurse", "a dark pilot"][: 1 if tokens == "shared" else 2]
    ((text, options),) = encode_each(methods.sandbox.encoder, prompts)
    text = torch.zeros_like(text[:1]) if tokens == "muted" else text
    latent, sigma = seeded_noise(0, 2), torch.tensor([0.9, 0.3])
    wanted = stock(latent, text.expand(2, -1, -1), options[POOLED].expand(2, -1), 1000 * sigma)
    ours = methods.sandbox.slope(latent, sigma, [[text, options]])
    torch.testing.assert_close(ours, wanted.sample, atol=1e-4, rtol=0)


def fail_to_load_scenes():
    raise EvenhandError("no t5-small")


def read_csv(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def run_demo(methods, out, *arguments, prompts, scenes=None):
    """Runs the command with the models and plug-ins of the other tests. Without `scenes` it is offline."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evenhand.sandbox.demo.DEMO_PROMPTS", prompts)
        patch.setattr("evenhand.sandbox.demo.Methods", lambda _: methods)
        patch.setattr("evenhand.sandbox.demo.Sandbox", lambda: methods.sandbox)
        load_scenes = (lambda: scenes) if scenes else fail_to_load_scenes
        patch.setattr("evenhand.sandbox.scenes.model.Scenes", load_scenes)
        assert main(["demo", "--out", str(out), *arguments]) == 0
    return out


def figure(out, method, name):
    """Returns the mean of a column of summary.csv over a method's prompts."""
    values = [float(row[name]) for row in read_csv(out / "summary.csv") if row["method"] == method]
    return mean(values)


def entropy_gain(out, method):
    columns = ("entropy_skin", "entropy_hair")
    return sum(figure(out, method, name) - figure(out, "default", name) for name in columns)


@pytest.fixture(scope="module")
def demo(tmp_path_factory, methods, scenes):
    """The folder that a small run of the whole demo wrote."""
    out = tmp_path_factory.mktemp("demo")
    return run_demo(methods, out, "--images", "8", prompts=FOUR_PROMPTS, scenes=scenes)


def test_the_demo_measures_each_job_on_the_scenes_model(demo):
    rows = {row["job"]: row for row in read_csv(demo / "scenes.csv")}
    hits = {job: float(row["hit_rate"]) for job, row in rows.items()}
    assert hits["unsteered"] <= 0.25
    assert min(hits["words"], hits["recast"], hits["checked"]) >= 0.75
    assert hits["group_recast"] > 2 * hits["group_words"]
    steps, passes_per_step = 12, 2
    assert float(rows["words"]["passes"]) == steps * passes_per_step
    assert float(rows["checked"]["passes"]) >= steps * passes_per_step
    assert float(rows["recast"]["scene_kept"]) > 0.95 > float(rows["words"]["scene_kept"])


def test_the_demo_page_opens_with_its_finding_and_has_five_parts(demo):
    hits = {row["job"]: float(row["hit_rate"]) for row in read_csv(demo / "scenes.csv")}
    page = (demo / "report.html").read_text()
    assert f"from {hits['unsteered']:.0%} to {hits['words']:.0%}" in page.partition("<h2>")[0]
    titles = re.findall("<h2>(.*?)</h2>", page)
    assert titles[:4] == ["1. The bias", "2. The mix", "3. A recast group", "4. The check"]
    assert titles[4].startswith("5. The papers")
    assert_fits_every_screen(demo / "report.html")


def test_the_demo_runs_every_method_on_every_prompt(demo, methods):
    audited = [(row["method"], row["prompt"]) for row in read_csv(demo / "summary.csv")]
    assert audited == list(product(methods.NAMES, FOUR_PROMPTS))


def test_the_demo_shows_the_bias_and_its_cure(demo):
    assert figure(demo, "default", "entropy_skin") <= 0.2
    assert figure(demo, "table", "hit_rate") >= 0.90
    assert figure(demo, "table", "concept_kept") >= 0.97
    assert figure(demo, "prompt", "hit_rate") >= 0.96
    assert figure(demo, "table_kept", "hit_rate") < figure(demo, "table", "hit_rate")


@pytest.mark.parametrize(("method", "least"), [("rice", 0.96), ("dual", 0.96), ("riidl", 0.93)])
def test_the_plugins_steer_with_the_tokens_kept(demo, method, least):
    assert figure(demo, method, "hit_rate") >= least
    assert figure(demo, method, "concept_kept") >= 0.97


def test_riidl_steers_one_axis_alone(methods):
    cast = deal(parse_mix("skin: pale, olive, brown, dark"), 8)
    audits = compare(
        methods.sandbox, {"riidl": partial(methods.sample, "riidl")}, FOUR_PROMPTS, cast
    )
    assert mean(audit.figures()["hit_rate"] for audit in audits) >= 0.85


@pytest.mark.parametrize("method", ["table_muted", "rice"])
def test_a_blend_and_a_dial_darken_the_face_step_by_step(methods, method):
    for cast in (blending.BLEND, blending.DIAL):
        pictures = blending.draw_rows(methods, method, cast, list(FOUR_PROMPTS))
        curve = blending.face_greys(pictures).mean(0)
        assert np.diff(curve).max() < 3
        assert curve[0] > curve[-1] + 40
        assert ((curve < curve[0] - 10) & (curve > curve[-1] + 10)).any()


def test_rice_steers_without_a_pooled_vector(methods):
    audits = compare(methods.sandbox, {"rice": methods.rice_unpooled}, FOUR_PROMPTS, deal(MIX, 16))
    assert mean(audit.figures()["hit_rate"] for audit in audits) >= 0.85


@pytest.mark.parametrize(
    ("method", "least"),
    [("concept_algebra", 1.6), ("time", 0.7), ("uce", 1.1), ("latent_directions", 0.5)],
)
def test_the_baselines_raise_the_entropy(demo, method, least):
    assert entropy_gain(demo, method) > least


def test_debiasvl_raises_the_entropy_in_a_demo_without_t5(methods, tmp_path, capsys):
    # Its effect is too small to tell on fewer pictures.
    run_demo(methods, tmp_path, "--methods", "debiasvl", "--images", "16", prompts=DEMO_PROMPTS)
    assert entropy_gain(tmp_path, "debiasvl") > 0.1
    assert "The first four parts are left out" in capsys.readouterr().err
