import json

import pytest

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


def test_a_new_cast_node_starts_on_increment(page):
    script = """() => LiteGraph.createNode("EvenhandCast").widgets.map(w => w.value)"""
    assert page.evaluate(script)[1:4] == [0, "increment", 0]
