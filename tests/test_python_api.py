"""`evenhand.steer` on diffusers' pipelines, registering a method, and settings as text."""

import itertools
import re

import pytest
import torch

import evenhand
from evenhand.backends.diffusers.encoder import PipelineEncoder
from evenhand.common.settings import parse_settings, settings_text
from evenhand.eval.readers.record import READERS
from evenhand.mix.cast import deal
from evenhand.mix.parsing import parse_mix
from evenhand.study.methods import StudyMethod
from evenhand.vectors.methods import METHODS
from evenhand.vectors.plugins.riidl_training import Training
from support import ROOT
from support.fakes import WordEncoder
from support.small_pipelines import small_pipeline

AGES = "age: young, old"
FEW = {"concepts": ["cook"], "templates": "the {concept}"}
SMALL = {"width": 8, "height": 8, "num_inference_steps": 2, "output_type": "pt"}


@pytest.fixture(scope="module", params=["flux", "sd3", "sdxl"])
def small(request):
    return small_pipeline(request.param)


@pytest.fixture
def fresh_registries(monkeypatch):
    for registry in (METHODS, READERS):
        monkeypatch.setattr(registry, "others", {})


def draw(pipeline, **arguments):
    return pipeline(**arguments, **SMALL, generator=torch.Generator().manual_seed(0)).images


def test_without_steering_the_picture_is_the_same_as_from_the_prompt(small):
    stock = draw(small, prompt=["the pilot"] * 2)
    for method, off in (("rice", {"gamma": 0}), ("table_kept", {"strength": 0})):
        ours = draw(small, **evenhand.steer(small, "the pilot", AGES, 2, method, **off, **FEW))
        torch.testing.assert_close(ours, stock, atol=1e-4, rtol=0)
    steered = draw(small, **evenhand.steer(small, "the pilot", AGES, 2, "rice", **FEW))
    assert (steered - stock).abs().amax((1, 2, 3)).min() > 1e-3


def test_each_method_stands_in_for_the_written_prompt(small):
    assert evenhand.steer(small, "the cook", AGES, 2) == {
        "prompt": ["the young cook", "the old cook"]
    }
    ((written, options),) = PipelineEncoder(small).encode("the old cook")
    table = evenhand.steer(small, "the cook", AGES, 2, "table", strength=1, **FEW)
    torch.testing.assert_close(table["pooled_prompt_embeds"][1:], options["pooled_output"])
    ((own_tokens, _),) = PipelineEncoder(small).encode("the cook")
    assert torch.equal(table["prompt_embeds"][1:], own_tokens)
    muted = evenhand.steer(small, "the cook", AGES, 2, "table_muted", strength=1, **FEW)
    assert not muted["prompt_embeds"].any()
    rice = evenhand.steer(small, "the cook", AGES, 2, "rice", **FEW)["prompt_embeds"]
    is_flux = written.shape[1] == 512
    old_token = written[0, 1 if is_flux else 2]  # CLIP has a start token, and T5 has none
    assert (rice[1] - old_token).norm(dim=1).min() < 1e-4


def test_an_encoder_that_changes_in_place_is_fitted_again():
    pipeline = small_pipeline("flux")

    def pooled():
        arguments = evenhand.steer(pipeline, "the cook", AGES, 2, "table", strength=1, **FEW)
        return arguments["pooled_prompt_embeds"][1:]

    before = pooled()
    weight = dict(pipeline.text_encoder.named_parameters())
    weight = next(value for name, value in weight.items() if name.endswith("v_proj.weight"))
    weight.data += torch.randn(16, 2) @ torch.randn(2, 16)  # as `fuse_lora` does
    ((_, written),) = PipelineEncoder(pipeline).encode("the old cook")
    torch.testing.assert_close(pooled(), written["pooled_output"])
    assert not torch.allclose(before, written["pooled_output"], atol=0.01)


def test_a_prompt_that_fills_clip_still_samples(small):
    arguments = evenhand.steer(
        small, "the cook in the" + " rain" * 90, AGES, 2, "rice", negative_prompt="fog", **FEW
    )
    assert draw(small, **arguments).isfinite().all()


def test_what_a_pipeline_cannot_do_is_named(small):
    for method, message in (
        ("riidl", "acts in the denoiser"),
        (ROOT / "tests/contract/v1/table.safetensors", "was made for sandbox"),
        ("rise", "some of words, rice"),
    ):
        with pytest.raises(evenhand.EvenhandError, match=message):
            evenhand.steer(small, "a cook", AGES, 2, method)
    with pytest.raises(evenhand.EvenhandError, match="use the method `words`"):
        evenhand.steer(object(), "a cook", AGES, 2, "rice")


def test_the_manuals_python_page_runs(tmp_path, monkeypatch, fresh_registries, pipeline):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("evenhand.sandbox.pipeline.sandbox_pipeline", lambda: pipeline)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    names = {}
    exec("\n".join(blocks), names)  # noqa: S102
    (skin, _) = names["report"].audits[0].summary.axes
    assert {name: share.count for name, share in skin.counts.items() if share.count} == {
        "pale": 2,
        "dark": 2,
    }
    assert (len(names["files"]), names["files"].lacking) == (2, {})
    assert ["dark" in file.name for file in names["kept"]] == [True]
    assert "skin: 1 pale (1 asked), 1 dark (1 asked)" in names["picked"].notes
    assert names["brightness"].audits[0].summary.axes[0].unread == 0
    assert names["arguments"]["prompt_embeds"].shape == (4, 77, 4096)


def test_a_fit_is_made_once_for_an_encoder_and_its_attributes(fresh_registries):
    fit_numbers = itertools.count(1)
    method = evenhand.Method(
        name="counted",
        summary="",
        apply=lambda task: task.fitted,
        settings={"gain": evenhand.Setting(1.0)},
        fit=lambda *_: next(fit_numbers),
        fit_settings={"rank": evenhand.Setting(0)},
    )
    method = evenhand.register(method)
    first, second = evenhand.Models(WordEncoder()), evenhand.Models(WordEncoder())

    def fit_number(models, mix, **settings):
        return method.steer(models, "", deal(parse_mix(mix), 2), settings)

    assert fit_number(first, AGES) == 1
    assert fit_number(first, "age: young 1, old 3", gain=2) == 1
    assert fit_number(first, AGES, rank=1) == 2
    assert fit_number(second, AGES) == 3
    assert fit_number(first, "age: old") == 4
    assert fit_number(first, AGES) == 1


def test_a_built_in_name_cannot_be_registered_again(fresh_registries):
    with pytest.raises(evenhand.EvenhandError, match="cannot name a new method"):
        evenhand.register(evenhand.Method("rice", "", print))


@pytest.mark.parametrize(
    ("name", "kind", "tokens"),
    [
        ("table", "table", "mute"),
        ("mine", "table", "mute"),
        ("table_kept", "table", "keep"),
        ("table", "table_kept", "keep"),
    ],
)
def test_in_a_study_table_is_the_papers_setting(name, kind, tokens):
    method = StudyMethod(name, kind, parse_mix(AGES), {}).method
    assert METHODS[method.name].with_defaults({})["tokens"] == tokens


def test_the_node_trains_riidl_with_the_same_defaults_as_python():
    inputs = evenhand.NODE_CLASS_MAPPINGS["EvenhandTrainRiidl"].INPUT_TYPES()["required"]
    assert inputs["steps"][1]["default"] == Training.steps
    assert inputs["batch"][1]["default"] == Training.batch


@pytest.mark.parametrize(
    "text",
    [
        "strength = 0.5\ntokens = keep\nintersections = false",
        '\ufeffStrength: .5\r\n\r\n# a note\r\ntokens = "keep"\r\nintersections=False\r\n',
        "strength\t=\t0.5\ntokens = \u201ckeep\u201d\nintersections: FALSE",
    ],
)
def test_settings_read_as_typed(text):
    known = METHODS["table"].all_settings
    wanted = {"strength": 0.5, "tokens": "keep", "intersections": False}
    assert parse_settings(text, known) == wanted
    wanted |= {"concepts": "12", "templates": 'a "{concept}"\n\u2028\xe9'}
    assert parse_settings(settings_text(wanted), known) == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("strength 2", "Line 1"),
        ("strength = 0,5", "must be a number"),
        ("strength = 99", "outside"),
        ("gain = 1", "no setting `gain`"),
    ],
)
def test_a_bad_setting_is_named(text, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        METHODS["table"].with_defaults(parse_settings(text, METHODS["table"].all_settings))
