"""The template that fills a set, from the prompt to the client's report."""

from evenhand.study.graph import output

from .canvas import Column
from .families import SCENES, Example
from .for_artists import packed_model


def filled_set() -> Example:
    graph = Example(
        SCENES,
        "## A set that holds the mix\n\nPress **Fill the set** on **Keep**. It runs the workflow until "
        "the set has a picture for each role, and then writes the report. With a real model, set "
        "`reader` to auto. Run the template **01_install_sample_model** first.",
    )
    model_column = graph.columns.pop()
    graph.column("Prompt and mix", 400)
    mix_node = graph.add("EvenhandPromptText", mix=SCENES.mix, count=16, set="nurses")
    graph.columns.append(Column("Draw", 260, model_column.node_ids))
    images = packed_model(graph, mix_node, output(mix_node, 3))
    graph.column("Keep", 580)
    keep = graph.add(
        "EvenhandKeep", images=images, cast=output(mix_node, 1), reader="scenes_colours"
    )
    graph.column("For the client", 400)
    graph.add("EvenhandReport", readings=output(keep, 2), cast=output(keep, 4), for_client=True)
    return graph
