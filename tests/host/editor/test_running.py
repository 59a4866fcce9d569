import json
import re
from importlib.resources import files

import pytest
import torch

from evenhand.study.workflow import Workflow
from support import ROOT, using
from support.browser import editor_in, load
from support.examples import shipped
from support.graphs import Stock, on_small_models
from support.using import MIXER

_SHOWN = """() => app.graph.nodes.filter(n => /SaveImage|PreviewImage|Report/.test(n.type))
    .every(n => n.imgs?.length && n.imgs.every(image => image.naturalWidth))"""


@pytest.mark.parametrize("cached", [False, True])
def test_mix_prompt_shows_who_is_in_each_image(server, page, cached):
    if cached and server.is_old:
        pytest.skip("this ComfyUI shows a cached result again only for an output node")
    Stock.of(server, "scenes")
    page.evaluate("app.refreshComboInNodes()")
    load(page, json.loads((ROOT / "tests/contract/v1/mix_prompt.json").read_text()))
    node = "app.graph.findNodesByType('EvenhandPrompt')[0]"
    using.set_values(page, node, prompt="a photo of a dark {nurse|nurse} in a park")
    using.set_values(page, "app.graph.findNodesByType('KSampler')[0]", steps=1)
    using.run(page)
    notes = using.notes_of(page, node, "8. ").splitlines()
    assert notes[0] == "hair: 4 short-haired (50% asked), 4 long-haired (50%)"
    assert 'The prompt settles skin ("dark"), so that is left alone.' in notes
    assert notes[-2:] == ["7. short-haired", "8. long-haired"]
    assert page.evaluate(f"{node}.widgets.find(w => w.name == 'run').value") == 1


def test_report_shows_its_finding_and_opens_its_page(server, page):
    load(page, shipped("sandbox"))
    assert page.get_by_role("button", name="Open report").is_disabled()
    page.evaluate("app.queuePrompt(0)")
    page.wait_for_function(_SHOWN, timeout=240_000, polling=500)
    assert page.evaluate("app.graph.findNodesByType('EvenhandCast')[0].widgets[1].value") == 1
    shown = using.notes_of(page, "app.graph.findNodesByType('EvenhandReport')[0]", "matched")
    assert re.match(r"[6-8] of 8 pictures matched what was asked", shown)
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Open report").click()
    assert opened.value.locator(".finding").inner_text() == shown.splitlines()[0]
    opened.value.close()


def test_an_error_shows_its_advice_and_no_path(page):
    load(page, shipped("sandbox_rice"))
    page.evaluate("app.graph.findNodesByType('EvenhandCast')[0].widgets[0].value = 'hat: fez, cap'")
    page.evaluate("app.graph.findNodesByType('EvenhandFitRice')[0].widgets[0].value = 'age: old'")
    error = page.evaluate("""() => new Promise(done => {
        app.api.addEventListener("execution_error", event => done(event.detail));
        app.queuePrompt(0);
    })""")
    assert (error["exception_type"], error["node_type"]) == (
        "evenhand.EvenhandError",
        "EvenhandFitRice",
    )
    page.get_by_text("Copy Cast's mix into Fit RICE's `attributes`.").first.wait_for()


def test_the_templates_are_listed_with_the_artists_first(page):
    (names,) = page.evaluate("app.api.getWorkflowTemplates()").values()
    assert [name[:2] for name in names] == "01 02 03 04 05 06 07 08 11 12 13".split()
    assert ["paper" in name for name in names] == [False] * 8 + [True] * 3


@pytest.mark.parametrize(
    ("template", "family"),
    [
        ("flux_dev_full_text_to_image", "flux"),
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


def test_in_chinese_the_click_works_and_the_node_has_chinese_labels(server, page):
    if server.is_old:
        pytest.skip("the editor of ComfyUI 0.3.64 lets no pack add to a subgraph's menu")
    with editor_in(page.context.browser, server.url, {"Comfy.Locale": "zh"}) as chinese:
        load(chinese, shipped("06_try_one_click"))
        using.choose_in_menu(chinese, 100, "混合此提示词")
        using.set_values(chinese, MIXER, prompt="一位护士在医院里", mix="性别：女，男")
        using.notes_of(chinese, MIXER, "一位女护士在医院里")
        labels = chinese.evaluate(f"{MIXER}.widgets.filter(w => !w.hidden).map(w => w.label)")
        assert {"提示词", "更多设置"} <= set(labels)
        assert chinese.evaluate(f"{MIXER}.title").startswith("配比提示词文本")
