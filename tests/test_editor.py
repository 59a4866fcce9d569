import json

import pytest

from evenhand.casting.starters import STARTERS
from support import ROOT
from support.browser import editor_without_comfyui, load
from support.examples import MEANT, shipped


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
    load(page, shipped("mix_flux"))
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
    (shipped_node,) = (n for n in shipped("mix_flux")["nodes"] if n["type"] == "EvenhandPrompt")
    assert saved[2:] == shipped_node["widgets_values"][2:]
