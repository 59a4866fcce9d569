import json
from importlib.resources import files

import pytest
import torch

from evenhand.study.workflow import Workflow
from support.browser import editor, load
from support.examples import MEANT, fit_sandbox_plugins, shipped
from support.graphs import Stock, install_scenes, on_small_models

_SHOWN = """() => app.graph.nodes.filter(n => /SaveImage|PreviewImage|Report/.test(n.type))
    .every(n => n.imgs?.length && n.imgs.every(image => image.naturalWidth))"""


@pytest.fixture(scope="module")
def page(server):
    fit_sandbox_plugins(server)
    install_scenes(server)
    with editor(server.url, (2100, 900)) as page:
        yield page


@pytest.mark.parametrize(
    "name", [name for name in MEANT if name.startswith("sandbox") and "fit" not in name]
)
def test_a_sandbox_example_is_queued_from_the_page_and_shows_its_pictures(page, name, tmp_path):
    load(page, shipped(name))
    page.evaluate("app.queuePrompt(0)")
    page.wait_for_function(_SHOWN, timeout=240_000, polling=500)
    page.screenshot(path=tmp_path / f"{name}.png")
    runs = page.evaluate("app.graph.findNodesByType('EvenhandCast').map(n => n.widgets[1].value)")
    assert runs == [1] * ("calibration" not in name)


def test_mix_prompt_shows_who_is_in_each_image(server, page, tmp_path):
    Stock.of(server, "scenes")
    load(page, shipped("scenes"))
    node = "app.graph.findNodesByType('EvenhandPrompt')[0]"
    page.evaluate(f"{node}.widgets[0].value = 'a photo of a dark {{nurse|nurse}} in a park'")
    page.evaluate("app.queuePrompt(0)")
    page.wait_for_function(_SHOWN, timeout=240_000, polling=500)
    page.screenshot(path=tmp_path / "scenes.png")
    notes = page.locator(".evenhand-notes").input_value().splitlines()
    assert 'The prompt settles skin ("dark"), so that is left alone.' in notes
    assert notes[-2:] == ["7. short-haired", "8. long-haired"]
    assert page.evaluate(f"{node}.widgets.find(w => w.name == 'run').value") == 1


@pytest.mark.parametrize(
    ("template", "family"),
    [
        ("flux_dev_full_text_to_image", "flux"),
        ("flux_schnell", "flux"),
        ("sd3.5_simple_example", "sd35"),
        ("image_sdxl_simple", "sdxl"),
    ],
)
def test_three_nodes_splice_into_a_stock_template(server, page, template, family):
    stock = json.loads(
        (files("comfyui_workflow_templates_json") / f"templates/{template}.json").read_bytes()
    )
    graph = on_small_models(server, load(page, stock), family)
    graph.nodes = graph.needed_for(
        next(key for key, n in graph.nodes.items() if n["class_type"] == "VAEDecode")
    )
    found = Workflow.of(graph.nodes.copy())
    table = graph.table(clip=found.value((found.encode, "clip")))
    cast = graph.cast(found.value(found.latent))
    steered = graph.add("EvenhandApplyCast", conditioning=[found.encode, 0], table=table, cast=cast)
    sampler = found.latent[0]
    before, after = server.values(
        graph, [sampler, 0], found.copy_with(graph, sampler, {found.positive: steered})
    )
    assert len(after["samples"]) == 2
    assert after["samples"].isfinite().all()
    assert not any(map(torch.equal, before["samples"], after["samples"]))
