"""Methods on the models, encoders and wirings that differ from the plain ones."""

import json

import pytest
import torch

from evenhand import steer
from evenhand.study.checks import problems
from evenhand.study.graph import Graph, output
from support import ROOT
from support.graphs import NURSE, Stock, make_files
from support.pixels import people
from support.server import HostError

HAIR = "hair: short-haired, long-haired"
RECIPE = {"attributes": "age: young, old", "concepts": "cook", "templates": "a {concept}"}
TRAINING = {"size": 64, "steps": 12, "batch": 2, **RECIPE}


def algebra(graph, cast, conditioning=None):
    links = {
        "model": graph.model,
        "clip": graph.clip,
        "conditioning": conditioning or graph.encode(),
    }
    return graph.add("EvenhandConceptAlgebra", cast=cast, subject="doctor", **links)


def test_concept_algebra_follows_a_sweep_of_two_axes_and_a_blend(server):
    graph = Stock.of(server, "sandbox")
    one = graph.latent(1)
    attributes = f"skin: pale, dark\n{HAIR}"
    casts = (
        graph.add("EvenhandSweep", attributes=attributes, strengths="0, 1", latent=one),
        graph.add("EvenhandBlend", attributes="skin: pale, dark", steps=3, latent=one),
    )
    steered = [(algebra(graph, cast), output(cast, 1)) for cast in casts]
    swept, blended, plain = server.values(
        graph,
        *(graph.decode(graph.sample(c, latent, model=output(c, 1))) for c, latent in steered),
        graph.decode(graph.sample(graph.encode(), one)),
    )
    assert (swept[::2] - plain).abs().max() < 0.01
    seen = people(swept[1::2].numpy() * 255)
    assert seen[1].startswith("dark")
    assert "short-haired" in seen[2]
    light, middle, dark = blended[:, 24:40, 26:38].mean((1, 2, 3))
    assert light - 0.05 > middle > dark + 0.05


def test_concept_algebras_groups_see_the_reference_latents(server):
    """When the prompt is the target group's own, there is nothing to change."""
    graph = Stock.of(server, "flux")
    latent = graph.latent(1)
    reference = graph.sample(graph.encode("fog"), latent)
    young = graph.encode("a photo portrait of a young doctor")
    referring = graph.add("ReferenceLatent", conditioning=young, latent=reference)
    steered = algebra(graph, graph.cast(latent, mix="age: young, old"), referring)
    ours, wanted = server.values(
        graph,
        graph.sample(steered, latent, model=output(steered, 1)),
        graph.sample(referring, latent),
    )
    torch.testing.assert_close(ours["samples"], wanted["samples"], atol=2e-5, rtol=0)


@pytest.mark.parametrize("method", ["riidl", "concept_algebra"])
def test_an_unwired_model_output_is_named(server, method):
    graph = Stock.of(server, "sandbox")
    latent = graph.latent(2)
    cast = graph.cast(latent, mix=RECIPE["attributes"])
    if method == "riidl":
        riidl = graph.add("EvenhandTrainRiidl", model=graph.model, clip=graph.clip, **TRAINING)
        links = {"model": graph.model, "conditioning": graph.encode(), "cast": cast}
        steered = graph.add("EvenhandApplyRiidl", riidl=riidl, **links)
    else:
        steered = algebra(graph, cast)
    with pytest.raises(HostError, match="Wire the `model` output"):
        server.values(graph, graph.sample(steered, latent))


def test_quantised_weights_take_the_same_edits(server):
    graph = Stock.of(server, "sd35")
    latent, plain = graph.latent(1), graph.encode()
    dark = graph.add("EvenhandSandboxReader", images=graph.add("EmptyImage", width=64, height=64))
    links = {
        "clip": graph.clip,
        "readings": dark,
        "mix": HAIR,
        "preserve": "a judge",
        "strength": 5.0,
    }
    samples = []
    for model in (graph.model, graph.add("KitScaledFp8", name="sd35.safetensors")):
        edited = model
        for method in ("time", "uce"):
            edited = graph.add("EvenhandEditWeights", model=edited, method=method, **links)
        samples += [graph.sample(plain, latent, model=each) for each in (model, edited)]
    before, after, small_before, small_after = (
        v["samples"] for v in server.values(graph, *samples)
    )
    assert (small_after - small_before - (after - before)).norm() < 0.25 * (after - before).norm()


@pytest.mark.parametrize("part", ["output", "attention"])
def test_a_model_that_passes_no_gradients_is_refused_before_the_encoding(server, part):
    graph = Stock.of(server, "sd35")
    clip = graph.add("KitLogEncodes", clip=graph.clip, name=f"refused_{part}.log")
    model = graph.add("KitWithoutGradients", model=graph.model, part=part)
    with pytest.raises(HostError, match="Train on the plain model"):
        trained = graph.add("EvenhandTrainRiidl", model=model, clip=clip, size=64, steps=90)
        server.values(graph, trained)
    encodes = (server.base / f"refused_{part}.log").read_text().splitlines()
    assert len(encodes) == 5  # four are the probes


@pytest.mark.parametrize("kind", ["STABLE_DIFFUSION", "SD3"])
def test_rice_fits_with_long_clip(server, kind):
    make_files(server, "clip_g")
    graph = Graph()
    clip, latent = graph.add("KitOddClip", kind=kind, long=True), graph.add("EmptyLatentImage")
    links = {"clip": clip, "rice": graph.add("EvenhandFitRice", clip=clip, **RECIPE)}
    cast = graph.add("EvenhandCast", mix="age: old", latent=latent)
    steered = graph.add("EvenhandApplyRice", cast=cast, prompt="a cook", **links)
    written = graph.add("CLIPTextEncode", clip=clip, text="an old cook")
    ((ours, _),), ((theirs, _),) = server.values(graph, steered, written)
    assert ours.shape == theirs.shape
    torch.testing.assert_close(ours[0, 76], theirs[0, 2])


def test_a_table_steers_hidreams_pooled_vector(server):
    make_files(server, "clip_g")
    graph = Graph()
    clip, latent = (
        graph.add("KitOddClip", kind="HIDREAM", long=False),
        graph.add("EmptyLatentImage"),
    )
    plain, written = (
        graph.add("CLIPTextEncode", clip=clip, text=t) for t in ("a cook", "an old cook")
    )
    links = {"table": graph.add("EvenhandBuildTable", clip=clip, **RECIPE), "conditioning": plain}
    cast = graph.add("EvenhandCast", mix="age: old", latent=latent)
    steered = graph.add("EvenhandApplyCast", cast=cast, strength=1.0, **links)
    ((_, ours),), ((_, theirs),) = server.values(graph, steered, written)
    torch.testing.assert_close(ours["pooled_output"], theirs["pooled_output"], atol=1e-3, rtol=0)


def test_readers_stay_on_the_cpu_under_novram(server):
    graph = Graph()
    assert server.values(graph, graph.add("KitDeviceWithoutVram")) == ["cpu"]


def test_every_released_workflow_is_accepted(server):
    released = json.loads((ROOT / "tests/contract/v1/examples_api.json").read_text())
    assert len(released) == 18
    for nodes in released.values():
        ours = {
            key: node for key, node in nodes.items() if node["class_type"].startswith("Evenhand")
        }
        assert [p for p in problems(ours, server.definitions) if "LoadPlugin" not in p] == []


@pytest.mark.parametrize("method", ["words", "table", "rice"])
def test_diffusers_draws_what_comfyui_draws_from_the_same_file(server, pipeline, method):
    graph = Stock.of(server, "sandbox")
    latent, mix = graph.latent(2), "skin: dark, olive"
    cast, chosen = graph.cast(latent, mix=mix), method
    recipe = {
        "clip": graph.clip,
        "attributes": mix,
        "concepts": "doctor",
        "templates": "a {concept}",
    }
    name, links = f"for_diffusers_{method}", {"cast": cast, "clip": graph.clip, "prompt": NURSE}
    if method == "table":
        table = graph.add("EvenhandSaveTable", table=graph.table(**recipe), name=name)
        links = {"conditioning": graph.encode(), "table": table, "cast": cast, "tokens": "mute"}
        steered = graph.add("EvenhandApplyCast", **links)
    elif method == "rice":
        rice = graph.add(
            "EvenhandSavePlugin", plugin=graph.add("EvenhandFitRice", **recipe), name=name
        )
        steered = graph.add("EvenhandApplyRice", rice=rice, **links)
    else:
        steered = graph.add("EvenhandRewritePrompt", **links)
    (theirs,) = server.values(graph, graph.decode(graph.sample(steered, latent)))
    if method != "words":
        chosen = server.base / f"models/evenhand/{name}.safetensors"
    settings = {"tokens": "mute"} if method == "table" else {}
    ours = pipeline(
        **steer(pipeline, NURSE, mix, 2, chosen, **settings),
        width=64, height=64, guidance_scale=1, output_type="np",
        sigmas=[1 - step * 1000 // 12 / 1000 for step in range(12)],
        generator=torch.Generator().manual_seed(5),
    ).images  # fmt: skip
    assert [who.split(",")[0] for who in people(ours * 255)] == ["dark", "olive"]
    assert abs(ours - theirs.numpy()).max() < 3 / 255
