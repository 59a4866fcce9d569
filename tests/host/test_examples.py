import pytest

from evenhand.tools.definitions import definitions, inputs_of, is_widget
from support.examples import MEANT, fit_sandbox_plugins
from support.graphs import Stock, on_small_models

_LOADED = "05_recast_your_picture"  # test_recast.py runs it, on a real picture


def test_the_installer_says_where_the_files_went(server):
    (shown,) = server.run(MEANT["01_install_sample_model"]).values()
    paths = [line.removeprefix("Wrote ") for line in shown["text"][0].splitlines()[:3]]
    assert [(server.base / path).is_file() for path in paths] == [True] * 3


@pytest.mark.parametrize(
    "name", [n for n in MEANT if n not in ("01_install_sample_model", _LOADED)]
)
def test_an_example_runs(server, name):
    graph = MEANT[name]
    if graph.family.name == "scenes":
        Stock.of(server, "scenes")
    elif graph.family.name != "sandbox":
        graph = on_small_models(server, graph.nodes, graph.family.name)
    fitted = (
        fit_sandbox_plugins(server)
        if name in ("sandbox_fit_plugins", "sandbox_dual_space")
        else None
    )
    outputs = fitted if name == "sandbox_fit_plugins" else server.run(graph)
    for key, node in graph.nodes.items():
        if node["class_type"] in ("SaveImage", "PreviewImage", "EvenhandReport"):
            assert server.pictures({"images": outputs[key]["images"][:1]}).std() > 1
        if node["class_type"] == "EvenhandCheckedSampler":
            notes = outputs[key]["text"][0]
            assert notes.startswith("No role is unmet.")
            assert ", try 2" in notes  # so the template shows a miss being drawn again
            saved = [i["filename"] for own in outputs.values() for i in own.get("images", ())]
            (report,) = (own["report"][0] for own in outputs.values() if "report" in own)
            listed = (server.base / "output" / report["subfolder"] / "readings.csv").read_text()
            assert [name in listed and "seed" not in name for name in saved].count(True) == 8


def test_the_examples_node_definitions_are_the_hosts(server):
    def shape(definition):
        inputs = inputs_of(definition).items()
        return [(name, "widget" if is_widget(spec[0]) else spec[0]) for name, spec in inputs]

    for name, ours in definitions().items():
        real = server.definitions[name]
        assert shape(ours) == shape(real), name
        assert ours["output"] == real["output"][: len(ours["output"])], name
