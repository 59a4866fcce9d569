"""The example workflows, as shipped and as their generator means them."""

import json

from evenhand.study.graph import Graph
from evenhand.tools.examples import examples, path_of

MEANT = examples()


def shipped(name):
    return json.loads(path_of(name).read_text())


def cut_down(name):
    """An example of a sample model, with fewer pictures, and fewer prompts to fit on."""
    graph = Graph(MEANT[name].nodes)
    for node in graph.nodes.values():
        if node["class_type"] in ("EvenhandFitRice", "EvenhandTrainRiidl"):
            node["inputs"] |= {
                "concepts": "doctor, teacher",
                "templates": "a photo portrait of a {concept}",
            }
        if node["class_type"] == "EvenhandTrainRiidl":
            node["inputs"]["steps"] = 150
        if node["class_type"] == "EmptySD3LatentImage" and name.startswith("sandbox"):
            node["inputs"]["batch_size"] = 1 if name == "sandbox_calibration" else 2
        if node["class_type"] == "EvenhandPromptText":
            node["inputs"]["count"] = 2
        if node["class_type"] == "EvenhandRecast":
            node["inputs"]["versions"] = 1
        if node["class_type"] == "EvenhandSweep":
            node["inputs"]["strengths"] = "0, 2"
    return graph


def fit_sandbox_plugins(server):
    """Runs the example that saves them, once."""
    if "sandbox plug-ins" not in server.made:
        server.run(cut_down("sandbox_fit_plugins"))
        server.made.add("sandbox plug-ins")
