"""Nodes that look at the graph around them. `run` is fixed, so the host's cache is in play."""

import json

import pytest
import torch
from PIL import Image

import evenhand
from evenhand.study.graph import output
from support.graphs import NURSE, SANDBOX_MIX, Stock
from support.server import HostError

COOK = {"prompt": "a cook", "mix": "look: old, very well dressed"}


def differ(samples):
    images = torch.cat([own["samples"] for own in samples])
    return len({image.numpy().tobytes() for image in images})


def test_mix_prompt_text_refuses_one_seed_for_all_until_it_is_mended(server):
    def queue(wired, count=4):
        graph = Stock.of(server, "chroma")
        text = graph.add("EvenhandPromptText", **COOK, count=count)
        seed = {"seed": output(text, 3)} if wired else {}
        samples = graph.sample(graph.encode(text), graph.latent(1), **seed)
        samples, (notes,) = server.lists(graph, samples, output(text, 2))
        return differ(samples), "Warning" in notes

    assert queue(True) == (4, False)
    with pytest.raises(HostError, match="4 pictures would share one seed, so only 2 would differ"):
        queue(False)
    assert [queue(False, 2), queue(True, 2)] == [(2, True), (2, False)]


def test_one_seed_is_seen_behind_restore_role_and_behind_a_refiner(server):
    graph = Stock.of(server, "chroma")
    text = graph.add("EvenhandPromptText", **COOK, count=4)
    restored = graph.add("EvenhandRestoreRole", text=text, cast=output(text, 1))
    base = graph.sample(graph.encode("a cook"), graph.latent(1))
    wired = {"model": graph.model, "positive": graph.encode(restored), "negative": graph.encode("")}
    refined = graph.add(
        "KSamplerAdvanced",
        **wired,
        latent_image=base,
        add_noise="disable",
        noise_seed=output(text, 3),
    )
    with pytest.raises(HostError, match=f"Wire `seeds` to the seed of node {base[0]},"):
        server.lists(graph, refined)


def test_the_seed_of_a_picture_that_the_prompts_never_reach_is_no_mistake(server):
    graph = Stock.of(server, "chroma")
    reference = graph.sample(graph.encode("a kitchen"), graph.latent(1))
    prompts = graph.encode(graph.add("EvenhandPromptText", **COOK, count=4))
    joined = graph.add("ReferenceLatent", conditioning=prompts, latent=reference)
    assert len(server.lists(graph, joined)[0]) == 4


@pytest.mark.parametrize("sampler", ["euler_ancestral", "dpmpp_2m_sde"])
def test_a_sampler_that_adds_noise_gets_one_batch_unasked(server, sampler):
    def queue(name):
        graph = Stock.of(server, "chroma")
        latent, settings = graph.latent(2), {"sampler_name": name, "steps": 3}
        mixed = graph.mix_prompt(latent, **COOK)
        typed = graph.sample(graph.encode("a very well dressed cook"), latent, **settings)
        return server.lists(graph, graph.sample(mixed, output(mixed, 1), **settings), typed)

    assert len(queue("euler")[0]) == 2
    (ours,), (typed,) = queue(sampler)
    torch.testing.assert_close(ours["samples"][1], typed["samples"][1], atol=1e-4, rtol=0)


def test_half_wired_mix_prompt_gives_the_right_pictures_or_refuses(server):
    def queue(positive, latent):
        graph = Stock.of(server, "chroma")
        empty = graph.latent(2)
        mixed = graph.mix_prompt(empty, **COOK)
        positives = {"ours": mixed, "typed": graph.encode("a cook")}
        latents = {"ours": output(mixed, 1), "empty": empty, "other": graph.latent(3)}
        (samples,) = server.lists(graph, graph.sample(positives[positive], latents[latent]))
        return torch.cat([own["samples"] for own in samples])

    wanted = queue("ours", "ours")
    torch.testing.assert_close(queue("ours", "empty"), wanted, atol=1e-4, rtol=0)
    with pytest.raises(HostError, match="Wire this node's `latent` to the sampler"):
        queue("ours", "other")
    with pytest.raises(HostError, match="Wire this node's `conditioning` to the sampler"):
        queue("typed", "ours")
    assert torch.equal(queue("ours", "ours"), wanted)


def test_a_later_sampler_that_only_looks_at_the_pictures_is_no_mistake(server):
    graph = Stock.of(server, "chroma")
    mixed = graph.mix_prompt(graph.latent(2), **COOK)
    first = graph.sample(mixed, output(mixed, 1))
    edit = graph.add("ReferenceLatent", conditioning=graph.encode("at night"), latent=first)
    assert len(server.lists(graph, graph.sample(edit, graph.latent(1)))[0]) == 2


@pytest.mark.parametrize("one_batch", [False, True])
def test_mix_prompts_names_let_an_audit_and_a_report_trace_each_file(server, one_batch):
    graph, folder = Stock.of(server, "sandbox"), f"traced_{one_batch}"
    settings = {"prompt": NURSE, "mix": SANDBOX_MIX, "filename_prefix": f"{folder}/"}
    mixed = graph.mix_prompt(graph.latent(4), one_batch=one_batch, **settings)
    samples = graph.sample(mixed, output(mixed, 1))
    graph.add("SaveImage", images=graph.decode(samples), filename_prefix=output(mixed, 5))
    report = graph.add(
        "EvenhandReport", readings=graph.read(samples), cast=output(mixed, 2), name=folder
    )
    server.values(graph, output(report, 4))
    whole = evenhand.audit(server.base / "output" / folder).whole
    assert (whole.summary.hit_rate.count, whole.summary.hit_rate.total) == (4, 4)
    assert [(row.made["seed"], row.made["batch_index"]) for row in whole.readings.rows] == [
        ("5", index) for index in "0123"
    ]
    listed = (server.base / f"output/{folder}_00001/readings.csv").read_text()
    assert all(f"{folder}/{row.file}" in listed for row in whole.readings.rows)


@pytest.mark.parametrize("typed", [True, False])
def test_what_a_prompt_states_is_kept_though_cast_is_not_given_it(server, typed):
    def written(prompt):
        graph = Stock.of(server, "chroma")
        cast = graph.cast(graph.latent(2), mix="gender: male, female\nage: young, old")
        text = prompt if typed else graph.add("StringConcatenate", string_a=prompt, string_b="")
        node = graph.add("EvenhandRewritePrompt", clip=graph.clip, cast=cast, prompt=text)
        return server.values(graph, output(node, 1))[0].splitlines()

    assert written("a firefighter")[0] == "a young male firefighter"
    assert written("a woman firefighter") == [
        "a young woman firefighter",
        "an old woman firefighter",
    ]


def test_a_table_leaves_alone_what_the_encoded_prompt_states(server):
    graph = Stock.of(server, "sandbox")
    cast, positive = graph.cast(graph.latent(2)), graph.encode("a photo portrait of a dark nurse")
    steered = graph.add("EvenhandApplyCast", conditioning=positive, table=graph.table(), cast=cast)
    assert server.values(graph, output(cast, 1), steered)[0] == "short-haired\nlong-haired"


def test_a_cached_cast_still_reaches_the_picture_and_the_folder(server):
    def queue(steps):
        graph = Stock.of(server, "sandbox")
        text = graph.add("EvenhandPromptText", mix=SANDBOX_MIX, count=1, filename_prefix="cached/")
        samples = graph.sample(
            graph.encode(text), graph.latent(1), seed=output(text, 3), steps=steps
        )
        save = graph.add("SaveImage", images=graph.decode(samples), filename_prefix=output(text, 4))
        (saved,) = server.wait(server.queue(graph, {"workflow": {}}))[save[0]]["images"]
        return json.loads(
            Image.open(server.base / "output/cached" / saved["filename"]).info["evenhand"]
        )

    first = queue(1)
    (stored := server.base / f"output/evenhand/casts/{next(iter(first))}.json").unlink()
    assert queue(2) == first
    assert stored.is_file()
