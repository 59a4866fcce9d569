"""What Recast and Checked Sampler give the host's sampler, and what a long run shows and keeps."""

import math
import re
import uuid

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn import functional

from evenhand.study.graph import output
from support.graphs import NURSE, Stock, register_kit_readers
from support.server import HostError, until

# Red is the place across, and green the place down, so any part shows where it was cut from.
_ACROSS, _DOWN = torch.meshgrid(torch.linspace(0, 1, 384), torch.linspace(0, 1, 256), indexing="xy")
MAP = torch.stack([_ACROSS, _DOWN, torch.zeros(256, 384)], -1)[None]
SMALL_PERSON = torch.zeros(1, 256, 384)
SMALL_PERSON[:, 150:180, 290:310] = 1
TWO_PEOPLE = torch.zeros(1, 256, 384)
TWO_PEOPLE[:, 20:240, 20:170] = TWO_PEOPLE[:, 20:240, 210:360] = 1


def exact_vae(graph):
    return graph.add("KitExactVae", family=graph.family)


def recast(server, graph, mask=SMALL_PERSON, **inputs):
    usual = {"prompt": "two cooks", "mix": "look: old, tall", "steps": 2, "resolution": 64}
    usual |= {"vae": exact_vae(graph), "mask": graph.images(server, mask)}
    return graph.recast(graph.images(server, MAP), **usual | inputs)


def given_to_sampler(server, graph, model=None, **inputs):
    name = f"{uuid.uuid4().hex}.pt"
    recording = graph.add("KitRecordSampling", model=model or graph.model, name=name)
    server.values(graph, recast(server, graph, model=recording, **inputs))
    return torch.load(server.base / name)


def counted(server, graph, model=None):
    """Returns a model, and a function that says how many passes it has taken."""
    log = server.base / f"{uuid.uuid4().hex}.count"
    model = graph.add("KitCountPasses", model=model or graph.model, name=log.name)
    return model, lambda: len(log.read_text()) if log.exists() else 0


def assert_show_the_close_up(given, *names):
    """Each of these guides was made from `MAP`, so it must be what is sampled."""
    source = given["source"].flatten(0, -3)[:2]
    assert source[0].min() > 0.4  # which makes it a close-up
    for name in names:
        guide = given["guides"][name].flatten(0, -3)[:2]
        shrunk = functional.adaptive_avg_pool2d(guide, source.shape[1:])
        assert (shrunk - source[: len(shrunk)]).abs().max() < 0.02, name


def test_a_reference_of_the_picture_is_cut_with_a_close_up_and_another_stays_whole(server):
    graph = Stock.of(server, "flux")
    positive = graph.encode()
    for pixels in (MAP, MAP[:, :128, :64]):
        latent = graph.add("VAEEncode", pixels=graph.images(server, pixels), vae=exact_vae(graph))
        positive = graph.add("ReferenceLatent", conditioning=positive, latent=latent)
    negative = graph.add("ConditioningZeroOut", conditioning=positive)
    given = given_to_sampler(server, graph, positive=positive, negative=negative)
    assert_show_the_close_up(given, "positive reference 0", "negative reference 0")
    assert given["guides"]["positive reference 1"].shape[2:] == (16, 8)


def test_an_inpainting_latent_and_a_wider_controlnet_picture_are_cut_with_a_close_up(server):
    graph = Stock.of(server, "sd15")
    inpainting = graph.add(
        "InpaintModelConditioning", positive=graph.encode(), negative=graph.encode(""),
        vae=exact_vae(graph), pixels=graph.images(server, MAP),
        mask=graph.images(server, MAP[..., 0] / 2),  # under a half, it blanks no pixel
    )  # fmt: skip
    control = graph.add(
        "ControlNetApplyAdvanced", positive=inpainting, negative=output(inpainting, 1),
        control_net=graph.add("KitControlNet"),
        image=graph.images(server, functional.pad(MAP, (0, 0, 100, 100))),
    )  # fmt: skip
    given = given_to_sampler(server, graph, positive=control, negative=output(control, 1))
    given["guides"]["positive concat_mask"] *= 2
    names = ("positive concat_latent_image", "negative concat_latent_image", "positive hint")
    assert_show_the_close_up(given, *names, "positive concat_mask")


def test_a_controlnet_that_patches_the_model_is_cut_with_a_close_up(server):
    graph = Stock.of(server, "qwen_image")
    patched = graph.add(
        "QwenImageDiffsynthControlnet", model=graph.model, vae=exact_vae(graph),
        model_patch=graph.add("KitQwenControlPatch"), image=graph.images(server, MAP),
    )  # fmt: skip
    for seed in (1, 2):  # the second would be cut twice if the first had changed the user's patch
        assert_show_the_close_up(
            given_to_sampler(server, graph, patched, seed=seed), "double_block"
        )


def test_a_patch_that_cannot_be_cut_is_refused_before_any_pass(server):
    graph = Stock.any_model(server)
    model, passes = counted(server, graph, graph.add("KitEncodedPatch", model=graph.model))
    mask = SMALL_PERSON.clone()
    mask[:, 20:240, 20:150] = 1  # somebody who is drawn first, with no close-up
    with pytest.raises(HostError, match="cannot cut `model`'s EncodedPatch"):
        server.values(graph, recast(server, graph, mask, model=model))
    assert passes() == 0


def test_on_nunchaku_each_person_gets_a_pass_as_its_attention_takes_no_mask(server):
    graph = Stock.of(server, "flux")
    nunchaku, blended = server.values(
        graph,
        recast(server, graph, TWO_PEOPLE, model=graph.add("KitAsNunchaku", model=graph.model)),
        recast(server, graph, TWO_PEOPLE, way="blended"),
    )
    torch.testing.assert_close(nunchaku, blended, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("family", "scheduler", "cfg"),
    [("flux", "simple", 1), ("flux2", "beta", 1), ("z_image", "simple", 1), ("sd15", "karras", 4)],
)
def test_the_defaults_give_each_model_its_cfg_and_the_same_noise(server, family, scheduler, cfg):
    graph = Stock.of(server, family)
    default_cfg = server.definitions["EvenhandRecast"]["input"]["required"]["cfg"][1]["default"]
    given = given_to_sampler(server, graph, cfg=default_cfg, scheduler=scheduler, steps=3)
    first, *_, last = sigmas = given["sigmas"].tolist()
    noise_to_picture = first if family == "sd15" else first / (1 - first)
    assert noise_to_picture == pytest.approx(math.exp(1.15) * 0.65 / 0.35, rel=0.01)
    assert (len(sigmas), last, given["cfg"]) == (4, 0, cfg)
    assert sigmas == sorted(set(sigmas), reverse=True)


@pytest.mark.parametrize(("family", "cfg"), [("flux", 1.0), ("chroma", 3.0)])
def test_the_cost_that_is_announced_is_the_passes_that_follow(server, family, cfg):
    graph = Stock.of(server, family)
    model, passes = counted(server, graph)
    mask = TWO_PEOPLE.clone()
    mask[:, :40, 180:200] = 1
    server.values(graph, recast(server, graph, mask, model=model, cfg=cfg, steps=5, versions=2))
    assert int(re.findall(r"takes about (\d+) passes", server.log.read_text())[-1]) == passes()


@pytest.mark.parametrize("cache", ["EasyCache", "LazyCache"])
def test_a_step_cache_does_not_change_a_recast(server, cache):
    graph = Stock.of(server, "flux")
    eager = {"reuse_threshold": 3.0, "start_percent": 0.0, "end_percent": 1.0}
    cached = graph.add(cache, model=graph.model, **eager)
    with_cache, without = server.values(
        graph, *(recast(server, graph, model=model, steps=9) for model in (cached, graph.model))
    )
    assert torch.equal(with_cache, without)


def checked(server, graph, count, **inputs):
    register_kit_readers(server)
    mixed = graph.mix_prompt(graph.latent(count), prompt=NURSE, mix="look: old")
    return graph.checked(mixed, output(mixed, 1), output(mixed, 2), reader="says_old", **inputs)


def recast_versions(server, graph, count, **inputs):
    return recast(server, graph, versions=count, **inputs)


@pytest.mark.parametrize("node", [recast_versions, checked])
def test_each_step_sends_a_preview(server, node):
    graph = Stock.any_model(server)
    model = graph.add("KitStartPreviews", model=graph.model, name=node.__name__)
    images = node(server, graph, 1, model=model, steps=6)
    (sizes,) = server.values(graph, graph.add("KitStopPreviews", after=images))
    assert len(sizes) == 6


@pytest.mark.parametrize("node", [recast_versions, checked])
def test_cancel_saves_the_finished_pictures(server, node):
    graph = Stock.any_model(server)
    model, passes = counted(server, graph)
    ((first,),) = server.values(graph, node(server, graph, 1, model=model, steps=6))
    for_one = passes()

    model, passes = counted(server, graph)
    graph.add("KitDump", value=node(server, graph, 64, model=model, steps=6))
    job = server.queue(graph)
    until(lambda: passes() > 2 * for_one)
    server.fetch("/interrupt", {})
    with pytest.raises(HostError, match="interrupted"):
        server.wait(job)
    folder = re.findall(r"finished pictures are in (\S+)\.", server.log.read_text())[-1]
    files = sorted((server.base / folder).iterdir())
    assert len(files) >= max(2, passes() // for_one - 1)
    assert np.array_equal(Image.open(files[0]), (first * 255).byte())


def test_the_denoiser_comes_back_after_a_second_early_look(server):
    register_kit_readers(server)
    graph = Stock.any_model(server)
    (name,) = server.values(
        graph, graph.add("KitMakeLora", model=graph.model, name="looks.safetensors")
    )
    model = graph.add("LoraLoaderModelOnly", model=graph.model, lora_name=name)
    positive, latent = graph.encode(), graph.latent(1)
    cast = graph.cast(latent, mix="look: old")
    ours, stock = server.values(
        graph,
        graph.checked(positive, latent, cast, model=model, reader="unloads_later", steps=6),
        graph.decode(graph.sample(positive, latent, model=model, steps=6, cfg=2.0)),
    )
    assert torch.equal(ours, stock)
