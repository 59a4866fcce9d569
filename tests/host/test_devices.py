"""Every node under the host's GPU placements, with tests/host/kit/second_device.py as the GPU."""

import pytest
import torch

from evenhand.study.graph import Graph, output
from support.data import astronaut
from support.graphs import NURSE, Stock, register_kit_readers
from support.pixels import as_image_batch
from support.server import HostError

MIX = "skin: pale, dark"
FIT = {"attributes": MIX, "concepts": "cook", "templates": "a {concept}"}


def place(server, name):
    server.fetch("/free", {"unload_models": True, "free_memory": True})
    graph = Graph()
    graph.add("KitPlace", name=name)
    server.run(graph)


def sampled(graph, positive, latent, **inputs):
    return graph.decode(graph.sample(positive, latent, steps=2, cfg=2.0, **inputs))


def mix_prompt(server):
    graph = Stock.any_model(server)
    nodes = [graph.mix_prompt(graph.latent(2), mix=MIX, method=m) for m in ("words", "table")]
    return graph, [sampled(graph, node, output(node, 1)) for node in nodes]


def prompts_of_unequal_length(server):
    graph = Stock.of(server, "chroma")
    mixed = graph.mix_prompt(graph.latent(2), mix="look: old, very well dressed", one_batch=True)
    return graph, [sampled(graph, mixed, output(mixed, 1))]


def tables(server):
    graph = Stock.of(server, "flux")
    latent, table = graph.latent(2), graph.table(**FIT)
    table = graph.add("EvenhandSaveTable", table=table, name="placed", overwrite=True)
    pushed = graph.add("EvenhandSteer", conditioning=graph.encode(), table=table, attribute="dark")
    cast = graph.cast(latent, mix=MIX)
    steered = graph.add("EvenhandApplyCast", conditioning=pushed, table=table, cast=cast)
    return graph, [sampled(graph, steered, latent), graph.add("EvenhandInspectTable", table=table)]


def plugins(server):
    graph = Stock.any_model(server)
    latent, loaded = graph.latent(2), {"model": graph.model, "clip": graph.clip}
    rice = graph.add("EvenhandFitRice", clip=graph.clip, **FIT)
    riidl = graph.add("EvenhandTrainRiidl", **loaded, **FIT, size=64, steps=2, batch=12)
    saved = {
        name: graph.add("EvenhandSavePlugin", plugin=plugin, name=f"placed_{name}", overwrite=True)
        for name, plugin in (("rice", rice), ("riidl", riidl))
    }
    given = {**loaded, **saved, "cast": graph.cast(latent, mix=MIX), "prompt": NURSE}
    nodes = [graph.add("EvenhandDualSpace", **given, passes=passes) for passes in ("one", "two")]
    return graph, [sampled(graph, node, latent, model=output(node, 1)) for node in nodes]


def baselines(server):
    graph = Stock.any_model(server)
    latent = graph.latent(2)
    given = {"model": graph.model, "clip": graph.clip, "prompt": NURSE}
    given |= {"cast": graph.cast(latent, mix=MIX)}
    given |= {"readings": graph.read(graph.sample(graph.encode(), latent))}
    settings = {"debiasvl": "concepts = cook", "uce": "preserve = a cook"}
    nodes = [
        graph.add("EvenhandApplyMethod", **given, method=name, settings=settings.get(name, ""))
        for name in ("debiasvl", "concept_algebra", "time", "uce")
    ]
    return graph, [sampled(graph, node, latent, model=output(node, 1)) for node in nodes]


def recast(server):
    graph = Stock.of(server, "scenes")
    pair, group = "a photo of a chef and a pilot in a park", "a photo of two chefs in a park"
    drawn = graph.decode(graph.sample(graph.encode(pair), graph.latent(1), steps=8))
    people = graph.add("EvenhandFindPeople", images=drawn, finder="scenes")
    painted = graph.add("KitOnDevice", value=output(people, 1))
    return graph, [
        graph.recast(drawn, prompt=pair, people=people, steps=2, reader="scenes_colours", tries=1),
        graph.recast(drawn, prompt=group, mask=painted, steps=2),
    ]


def checked_and_reported(server):
    graph = Stock.any_model(server)
    mixed = graph.mix_prompt(graph.latent(2), prompt=NURSE, mix=MIX)
    cast = output(mixed, 2)
    images = graph.checked(mixed, output(mixed, 1), cast, reader="sandbox", steps=6, tries=2)
    report = graph.add("EvenhandReport", readings=output(images, 2), cast=cast, save=False)
    return graph, [images, report]


GRAPHS = [mix_prompt, prompts_of_unequal_length, tables, plugins, baselines, recast]
GRAPHS += [checked_and_reported]


def pictures(server, build):
    graph, links = build(server)
    return [torch.cat(own) for own in server.lists(graph, *links)]


@pytest.fixture(scope="module")
def on_the_cpu(server):
    """Each graph's pictures with no second device. The host is put back afterwards."""
    if server.is_old:
        pytest.skip("the second device stands in for a GPU on the newest ComfyUI only")
    yield {build: pictures(server, build) for build in GRAPHS}
    place(server, "cpu")


@pytest.fixture(scope="module", params=["default", "lowvram", "gpu-only"])
def placement(request, server, on_the_cpu):
    place(server, request.param)
    return request.param


def test_the_placement_is_in_force_and_a_mistake_fails(server, placement):
    graph = Stock.any_model(server)
    positive = graph.encode()
    images = sampled(graph, positive, graph.latent(1))
    (found,) = server.values(
        graph, graph.add("KitDevices", model=graph.model, conditioning=positive, images=images)
    )
    results = "mps:0" if placement == "gpu-only" else "cpu"
    weights = "cpu" if placement == "lowvram" else "mps:0"
    assert found == {"runs on": "mps:0", "weights": weights, "text": results, "images": results}
    with pytest.raises(HostError, match="on the same device"):
        server.values(graph, graph.add("KitMixDevices"))


@pytest.mark.parametrize("build", GRAPHS)
def test_a_graph_gives_the_pictures_that_it_gives_on_the_cpu(server, placement, on_the_cpu, build):
    if placement == "lowvram" and build not in (plugins, baselines):
        pytest.skip("it differs from the default only for the methods that touch a model's weights")
    for ours, wanted in zip(pictures(server, build), on_the_cpu[build], strict=True):
        assert (ours - wanted).abs().mean() < 0.004


def test_the_readers_and_the_finder_take_pictures_from_the_device(server, placement):
    if placement != "gpu-only":
        pytest.skip("a reader's network is placed alike in all three, so the hardest one serves")
    register_kit_readers(server)
    graph = Stock()
    images = graph.add("KitOnDevice", value=graph.images(server, as_image_batch(astronaut())))
    readings = graph.add("EvenhandPerceived", images=images)
    exact = {"images": images, "precision": "float32"}
    readings = graph.add("EvenhandAsk", readings=readings, **exact)
    readings = graph.add("EvenhandSkinTone", images=images, readings=readings)
    only_blip = {"concept": "astronaut", "git": False, "vilt": False}
    readings = graph.add("EvenhandCoherence", readings=readings, **exact, **only_blip)
    report = graph.add("EvenhandReport", readings=readings, save=False)
    masks = output(graph.add("EvenhandFindPeople", images=images), 1)
    words, coherence, masks = server.values(graph, output(report, 1), output(report, 5), masks)
    assert "Gender: 100% female" in words
    assert coherence > 0.5
    assert masks.shape == (1, 512, 512) and masks.any()
