"""`evenhand table1`, as far as it goes without a server."""

import pytest

from evenhand.cli import main
from evenhand.common.errors import EvenhandError
from evenhand.eval.pages.report import Published
from evenhand.eval.readers.fairface import WEIGHTS_FILE
from evenhand.study.table1 import MODELS, beside_the_paper, short_study, with_servers_files

FLUX = MODELS["flux"]


def test_it_says_first_what_it_needs_and_how_many_pictures_it_makes(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["table1"]) == 1
    said = capsys.readouterr()
    assert said.out.startswith("This makes 4 methods x 4 prompts x 24 = 384 images. It needs:")
    for need in ("GPU", "flux1-dev.safetensors", "sd3.5_large_fp8_scaled", "Perceived", "blip-vqa"):
        assert need in said.out
    assert "--server" in said.err
    assert not list(tmp_path.iterdir())


def test_fairface_reads_where_its_weights_are(tmp_path):
    def study():
        return short_study(FLUX, 8, ["blip", "git", "vilt"], model_folders=(tmp_path,))

    assert study().selection.names == ("perceived", "coherence")
    assert "Perceived" in study().notes
    (tmp_path / WEIGHTS_FILE).touch()
    assert study().selection.names == ("fairface", "coherence")
    assert "Perceived" not in study().notes


def files_chosen(denoisers):
    encoders = ["clip_l.safetensors", "umt5xxl_fp16.safetensors", "t5xxl_fp8_e4m3fn.safetensors"]
    menus = {
        "UNETLoader": {"unet_name": [denoisers]},
        "DualCLIPLoader": {"clip_name1": [encoders], "clip_name2": [encoders]},
        "VAELoader": {"vae_name": ["COMBO", {"options": ["sdxl_vae.safetensors", "ae.sft"]}]},
    }
    definitions = {name: {"input": {"required": inputs}} for name, inputs in menus.items()}
    nodes = with_servers_files(short_study(FLUX, 8, ["blip"]), FLUX, definitions).workflow.nodes
    inputs = {name: value for node in nodes.values() for name, value in node["inputs"].items()}
    return [inputs[name] for name in ("unet_name", "clip_name2", "vae_name")]


def test_the_servers_own_copies_stand_in_but_another_model_does_not():
    others = ["flux1-schnell.safetensors", "flux1-dev-kontext_fp8_scaled.safetensors"]
    assert files_chosen([*others, "FLUX\\flux1-dev-fp8.safetensors"]) == [
        "FLUX\\flux1-dev-fp8.safetensors",
        "t5xxl_fp8_e4m3fn.safetensors",
        "ae.sft",
    ]
    with pytest.raises(EvenhandError, match=r"lacks flux1-dev\.safetensors\.$"):
        files_chosen(others)


def test_a_method_has_its_mean_beside_the_papers_and_an_unread_figure_is_named():
    names = ("entropy_gender", "entropy_race", "coherence")
    rows = [
        Published("", "m", concept, dict.fromkeys(names, theirs), {"entropy_gender": ours})
        for concept, theirs, ours in (("nurse", 0.2, 1.0), ("cook", 0.4, 0.5))
    ]
    _, mean, nurse, _ = (" ".join(line.split()) for line in beside_the_paper(rows).splitlines())
    assert mean == "m 0.75 (0.30) none (0.30) none (0.30)"
    assert nurse == "nurse 1.00 (0.20) none (0.20) none (0.20)"
