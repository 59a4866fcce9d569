import json
from itertools import combinations
from urllib.parse import unquote

import pytest

from evenhand.casting.starters import STARTERS
from support import ROOT
from support.browser import editor_without_comfyui, load
from support.examples import MEANT, shipped

V1 = ROOT / "tests/contract/v1"
RELEASED = json.loads((V1 / "examples_api.json").read_text())
_ON_SCREEN = """app.graph.nodes.map(({pos: [x, y], size: [width, height]}) =>
    [[x, y - 30], [x + width, y + height]].flatMap(corner => [...app.canvasPosToClientPos(corner)]))"""


@pytest.fixture(scope="module")
def page():
    with editor_without_comfyui() as page:
        yield page


def without_previews(graph):
    """The editor adds its own display widgets to Preview Any."""
    for node in graph.values():
        if node["class_type"] == "PreviewAny":
            node["inputs"] = {"source": node["inputs"]["source"]}
    return graph


@pytest.mark.parametrize("name", MEANT)
def test_an_example_opens_as_the_graph_that_was_meant(page, name):
    assert without_previews(load(page, shipped(name))) == MEANT[name].nodes
    boxes = page.evaluate(_ON_SCREEN)
    assert not page.evaluate("app.canvas.low_quality")  # below that zoom, the editor draws no text
    assert all(
        left > 55 and top > 90 and right < 1600 and foot < 900 for left, top, right, foot in boxes
    )
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_example_keeps_each_value_under_its_name(page, name):
    opened = load(page, json.loads((V1 / f"examples/{name}.json").read_text()))
    for key, node in RELEASED[name].items():
        assert node["inputs"].items() <= opened[key]["inputs"].items()


def test_settings_are_folded_until_asked_for_or_changed(page):
    shown = "app.graph.findNodesByType('EvenhandRecast')[0].widgets.filter(w => !w.hidden)"
    load(page, shipped("03_recast_a_group"))
    assert not {"push", "aliases"} & set(page.evaluate(f"{shown}.map(w => w.name)"))
    page.evaluate(f"{shown}.find(w => w.name == 'fold').callback()")
    page.evaluate(f"{shown}.find(w => w.name == 'push').value = 3")
    load(page, page.evaluate("app.graph.serialize()"))
    assert {"push", "aliases"} & set(page.evaluate(f"{shown}.map(w => w.name)")) == {"push"}
    label = page.evaluate(f"{shown}.find(w => w.name == 'mix').element.style.backgroundImage")
    assert ">mix<" in unquote(label)


def test_a_workflow_of_the_first_release_keeps_each_value_under_its_name(page):
    workflow, meant = (
        json.loads((ROOT / f"tests/contract/v1/{n}.json").read_text())
        for n in ("workflow", "workflow_api")
    )
    opened = load(page, workflow)
    for key, node in meant.items():
        assert opened[key]["class_type"] == node["class_type"]
        assert node["inputs"].items() <= opened[key]["inputs"].items()


@pytest.mark.parametrize("node", ["EvenhandCast", "EvenhandPrompt", "EvenhandPromptText"])
def test_a_new_node_starts_on_increment(page, node):
    widgets = page.evaluate(f"LiteGraph.createNode('{node}').widgets.map(w => [w.name, w.value])")
    run = widgets.index(["run", 0])
    assert [value for _, value in widgets[run : run + 3]] == [0, "increment", 0]


def test_a_starting_mix_fills_the_box_and_gives_the_typed_one_back(page):
    load(page, shipped("06_mix_flux"))
    script = """name => {
        const node = app.graph.findNodesByType("EvenhandPrompt")[0];
        const [mix, starters] = ["mix", "start from"].map(n => node.widgets.find(w => w.name == n));
        if (name) starters.callback(name); else mix.value = "hat: fez";
        return node.serialize().widgets_values;
    }"""
    saved = page.evaluate(script, "")
    census = "United States, 2020 census"
    assert page.evaluate(script, census)[1] == STARTERS[census]
    assert page.evaluate(script, "your own") == saved
    (shipped_node,) = (n for n in shipped("06_mix_flux")["nodes"] if n["type"] == "EvenhandPrompt")
    assert saved[2:] == shipped_node["widgets_values"][2:]
