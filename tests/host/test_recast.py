import numpy as np
import pytest
import torch
from PIL import Image

from evenhand.sandbox.scenes.jobs import Jobs
from evenhand.sandbox.scenes.reader import find_people
from evenhand.study.graph import output
from support.data import shared
from support.examples import MEANT
from support.graphs import Stock, on_small_models
from support.server import HostError, until

GROUP, MIX = "a photo of four chefs in a park", "look: old, very well dressed"
PICTURE = torch.rand(1, 70, 100, 3, generator=torch.Generator().manual_seed(0))
MASK = torch.zeros(1, 70, 100)
MASK[:, 10:50, 5:40] = MASK[:, 20:60, 60:95] = 1


@pytest.fixture(scope="module")
def drafts(scenes):
    jobs = Jobs(scenes, [GROUP], 1, 5)
    return jobs, jobs.sampled(False)


def painted(server, graph, pixels=PICTURE, mask=MASK, **inputs):
    usual = {
        "prompt": "two cooks",
        "mix": MIX,
        "steps": 3,
        "vae": graph.add("KitVae", family=graph.family),
    }
    return graph.recast(
        graph.images(server, pixels), mask=graph.images(server, mask), **usual | inputs
    )


def changed(result, pixels=PICTURE):
    return (result != pixels).any(-1)


def test_a_group_is_recast_as_without_comfyui_in_few_passes_and_each_person_is_reported(
    server, drafts
):
    graph, (jobs, draft) = Stock.of(server, "scenes"), drafts
    counted = graph.add("KitCountPasses", model=graph.model, name="recast.count")
    recast = graph.recast(
        graph.images(server, draft.pixels), model=counted, prompt=GROUP, finder="scenes"
    )
    readings = graph.add("EvenhandScenesReader", images=recast, concept="")
    report = graph.add("EvenhandReport", readings=readings, cast=output(recast, 1))
    pixels, notes, text = server.values(graph, recast, output(recast, 2), output(report, 1))
    roles = ["pale, short-haired", "olive, long-haired", "brown, short-haired", "dark, long-haired"]
    assert notes.splitlines()[-4:] == [f"  {n}: {role}" for n, role in enumerate(roles, 1)]
    people = find_people(pixels.permute(0, 3, 1, 2))[0].people
    right = sum(
        f"{p.beliefs['skin'].label}, {p.beliefs['hair'].label}" == r
        for p, r in zip(people, roles, strict=True)
    )
    assert right >= 3 and text.startswith(f"{right} of 4 people matched")
    assert (pixels - jobs.recast(draft).pixels).abs().mean() < (
        pixels - draft.pixels
    ).abs().mean() / 20
    assert len((server.base / "recast.count").read_text()) <= 4 * 12 * 2 / 2


@pytest.mark.parametrize(
    "family", ["flux", "sd35", "sdxl", "sd15", "chroma", "flux2", "qwen_image", "z_image", "anima"]
)
def test_each_family_changes_the_masked_people_by_their_roles_and_no_other_pixel(server, family):
    graph = Stock.of(server, family)
    first, other = server.values(
        graph,
        painted(server, graph, cfg=1.0),
        painted(server, graph, cfg=1.0, mix="look: tall, sad"),
    )
    assert torch.equal(changed(first), MASK > 0)
    assert first.isfinite().all() and not torch.equal(first, other)


def test_a_lora_a_controlnet_and_other_samplers_and_methods_all_count(server):
    graph = Stock.of(server, "sd15")
    (name,) = server.values(
        graph, graph.add("KitMakeLora", model=graph.model, name="recast.safetensors")
    )
    lora = graph.add("LoraLoaderModelOnly", model=graph.model, lora_name=name)
    control = graph.add(
        "ControlNetApplyAdvanced", positive=graph.encode("unused"), negative=graph.encode(""),
        control_net=graph.add("KitControlNet"), image=graph.images(server, PICTURE),
    )  # fmt: skip
    ways = [
        {}, {"model": lora}, {"positive": control, "negative": output(control, 1)}, {"way": "one at a time"},
        {"sampler_name": "dpmpp_2m_sde"}, {"method": "concept_algebra"},
    ]  # fmt: skip
    *results, same = server.values(
        graph,
        *(
            painted(server, graph, steps=10, **way)
            for way in [*ways, {"positive": graph.encode("unused")}]
        ),
    )
    assert len({result.sum().item() for result in results}) == len(ways)
    assert torch.equal(same, results[0])
    assert all(torch.equal(changed(result), MASK > 0) for result in results)


@pytest.mark.parametrize(
    ("method", "settings"), [("table", ""), ("dual", "size = 64\nsteps = 2\nbatch = 12")]
)
def test_the_papers_methods_give_the_conditioning(server, method, settings):
    graph = Stock.any_model(server)
    fewer = f"{settings}\nconcepts = cook\ntemplates = a {{concept}}"
    steered, unsteered = server.values(
        graph,
        painted(server, graph, method=method, settings=fewer, mix="skin: pale, dark"),
        painted(server, graph, method=method, settings=fewer, mix="skin: pale, dark", push=0.0),
    )
    assert torch.equal(changed(steered), MASK > 0) and not torch.equal(steered, unsteered)


def test_a_batch_with_alpha_and_a_smaller_mask(server):
    graph = Stock.any_model(server)
    pixels = torch.cat(
        [torch.cat([PICTURE, PICTURE.flip(1)]), torch.full((2, 70, 100, 1), 0.9)], -1
    )
    recast = painted(
        server, graph, pixels, MASK[:, ::2, ::2], versions=2, who="2", mix="look: a, b, c, d"
    )
    result, notes = server.values(graph, recast, output(recast, 2))
    moved = changed(result, pixels.repeat_interleave(2, 0))
    assert moved[:, 22:58, 62:93].all() and not moved[..., :58].any()
    assert torch.equal(result[..., 3], torch.full((4, 70, 100), 0.9))
    assert [line for line in notes.splitlines() if line[0] == " "] == [
        f"  2: {role}" for role in "abcd"
    ]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"mask": torch.zeros(1, 64, 64)}, "Paint over each person.*empty"),
        ({"mask": torch.ones(1, 64, 64)}, "64 x 64, another shape than the picture's 100 x 70"),
        ({"pixels": PICTURE.repeat(3, 1, 1, 1), "mask": MASK.repeat(2, 1, 1)}, "there are 2 for 3"),
        ({"who": "3"}, "nobody to recast.*asks for 3, of 2 found"),
        ({"prompt": "a mountain lake"}, "nobody to recast.*no person was found"),
    ],
)
def test_what_cannot_be_recast_is_named(server, inputs, message):
    graph = Stock.any_model(server)
    with pytest.raises(HostError, match=message):
        server.values(graph, painted(server, graph, **inputs))


def test_cancel_stops_it_within_a_step(server):
    graph = Stock.any_model(server)
    counted = graph.add("KitCountPasses", model=graph.model, name="cancel.count")
    graph.add("KitDump", value=painted(server, graph, model=counted, steps=5000))
    job, log = server.queue(graph), server.base / "cancel.count"
    until(lambda: log.exists() and log.read_text())
    server.fetch("/interrupt", {})
    passes = len(log.read_text())
    with pytest.raises(HostError, match="interrupted"):
        server.wait(job)
    assert len(log.read_text()) - passes <= 4


def test_the_template_changes_the_chosen_person_of_a_real_picture_and_nothing_else(server):
    """By eye: a man at a desk, with one person far behind him on the left and two on the right."""
    picture = Image.open(shared("generated/flux_dev/ceo/controlled/ceo_controlled_s1.jpg")).resize(
        (400, 400)
    )
    (server.base / "input").mkdir(exist_ok=True)
    picture.save(server.base / "input/example.png")
    graph = on_small_models(server, MEANT["05_recast_your_picture"].nodes, "flux")
    (key,) = (key for key, node in graph.nodes.items() if node["class_type"] == "EvenhandRecast")
    graph.nodes[key]["inputs"] |= {"versions": 1, "resolution": 96, "who": "2"}
    other = graph.add("EvenhandRecast", **graph.nodes[key]["inputs"] | {"who": "4"})
    before = torch.from_numpy(np.array(picture)) / 255
    found = graph.nodes[key]["inputs"]["people"]
    graph.nodes[found[0]]["inputs"]["finder"] = "photos with background"
    *recast, masks, preview = server.values(
        graph, [key, 0], other, output(found, 1), output(found, 2)
    )
    man, last = (changed(one[0], before) for one in recast)
    face, hands, jacket, far_head = (120, 200), (310, 160), (290, 250), (210, 340)
    assert [bool(man[at]) for at in (face, hands, jacket, far_head)] == [True, True, False, False]
    assert not man[:, :80].any() and not man[:, 300:].any() and not man[385:].any()
    assert last[far_head] and not last[:, :300].any() and not last[:160].any()

    # Find People's own outputs: one mask for each, from left to right, and just those pixels tinted.
    assert masks.shape == (4, 400, 400) and masks.sum(0).max() == 1
    assert [masks[:, y, x].tolist() for y, x in (face, jacket)] == [[0, 1, 0, 0]] * 2
    middles = [mask.nonzero()[:, 1].float().mean() for mask in masks]
    assert middles == sorted(middles)
    tinted = (preview[0] - before).abs().amax(-1) > 0.01
    assert (tinted == masks.any(0)).float().mean() > 0.98
