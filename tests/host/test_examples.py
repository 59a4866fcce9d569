import pytest

from evenhand.tools.definitions import definitions, inputs_of, is_widget
from support.examples import MEANT, fit_sandbox_plugins
from support.graphs import on_small_models


@pytest.mark.parametrize("name", MEANT)
def test_an_example_runs(server, name):
    graph = MEANT[name]
    if graph.family.name != "sandbox":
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


def test_the_examples_node_definitions_are_the_hosts(server):
    def shape(definition):
        inputs = inputs_of(definition).items()
        return [(name, "widget" if is_widget(spec[0]) else spec[0]) for name, spec in inputs]

    for name, ours in definitions().items():
        real = server.definitions[name]
        assert shape(ours) == shape(real), name
        assert ours["output"] == real["output"][: len(ours["output"])], name
