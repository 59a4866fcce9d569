import pytest
import torch

from evenhand.sandbox.latents import fold_pixels
from evenhand.sandbox.scenes.reader import find_people
from evenhand.study.graph import output
from support.graphs import SANDBOX_MIX, SCENES, Stock
from support.pixels import people
from support.server import HostError

PARK = "a photo of a nurse in a park"


def test_one_node_gives_the_mix_and_the_report_counts_its_hits(server):
    graph = Stock.of(server, "scenes")
    latent = graph.latent(8)
    mixed = graph.mix_prompt(latent, prompt=PARK, mix=SANDBOX_MIX)
    images = graph.decode(graph.sample(mixed, output(mixed, 1), cfg=2.0))
    readings = graph.add("EvenhandScenesReader", images=images)
    report = graph.add("EvenhandReport", readings=readings, cast=output(mixed, 2), save=False)
    after, (prompts,), (reported,) = server.lists(
        graph, images, output(mixed, 3), output(report, 4)
    )

    def seen(batches):
        for crowd in find_people(torch.cat(batches).permute(0, 3, 1, 2)):
            yield " ".join(
                belief.label for one in crowd.people[:1] for belief in one.beliefs.values()
            )

    assert len(set(prompts.splitlines())) == 8
    asked = prompts.replace("-skinned", "").splitlines()
    hits = [f" {who} in" in text for who, text in zip(seen(after), asked, strict=True)]
    assert sum(hits) >= 6  # chance is 1, and the model is built to obey both axes for 6.5
    assert reported == sum(hits) / 8


def test_comfyui_draws_the_scenes_that_are_drawn_without_it(server, scenes):
    graph = Stock.of(server, "scenes")
    samples = graph.sample(graph.encode(PARK), graph.latent(2), cfg=2.0)
    image, vae = graph.decode(samples), graph.add("VAELoader", vae_name=SCENES)
    host, pixels, encoded = server.values(
        graph, samples, image, graph.add("VAEEncode", pixels=image, vae=vae)
    )
    ours, pixels = scenes.sample(scenes.encoder.encode(PARK), 5, 2), pixels.permute(0, 3, 1, 2)
    torch.testing.assert_close((host["samples"] - 0.1159) * 0.3611, ours, atol=0.02, rtol=0)
    assert (pixels - scenes.decode(ours)).abs().max() < 0.02
    wanted = fold_pixels(torch.nn.functional.avg_pool2d(pixels, 4))
    torch.testing.assert_close((encoded["samples"] - 0.1159) * 0.3611, wanted, atol=1e-4, rtol=0)


def test_the_table_is_fitted_from_the_mix(server):
    graph = Stock.of(server, "sandbox")
    mixed = graph.mix_prompt(
        graph.latent(8), prompt="a photo portrait of a nurse", mix=SANDBOX_MIX, method="table_muted"
    )
    images, (prompts,), (notes,) = server.lists(
        graph,
        graph.decode(graph.sample(mixed, output(mixed, 1))),
        output(mixed, 3),
        output(mixed, 4),
    )
    asked = prompts.replace("-skinned", "").splitlines()
    pairs = zip(people(torch.cat(images).numpy() * 255), asked, strict=True)
    assert sum(text.endswith(who.replace(",", "")) for who, text in pairs) >= 7
    assert "mutes" in notes


def test_the_table_keeps_a_long_prompt_whole(server):
    graph, prompt = Stock.of(server, "flux"), "a nurse in the" + " rain" * 90
    mixed = graph.mix_prompt(graph.latent(1), prompt=prompt, mix="age: old", method="table")
    ((tokens, options),), ((stock, plain),) = server.values(graph, mixed, graph.encode(prompt))
    assert torch.equal(tokens, stock)
    assert not torch.equal(options["pooled_output"], plain["pooled_output"])


@pytest.mark.parametrize(("method", "at_first"), [("words", 2), ("rice", 44)])
def test_a_second_queue_encodes_nothing_that_it_has_seen(server, method, at_first):
    def queue(mix, run):
        graph = Stock.of(server, "chroma")
        clip = graph.add("KitLogEncodes", clip=graph.clip, name=f"{method}.log")
        server.values(
            graph, graph.mix_prompt(graph.latent(8), clip=clip, mix=mix, run=run, method=method)
        )
        return len((server.base / f"{method}.log").read_text().splitlines())

    # RICE: 4 probes, 3 counts of tokens, 3 x 12 prompts to fit on, and the prompt itself.
    assert queue("age: young, old", 0) == at_first
    assert queue("age: young, old", 1) == at_first
    assert queue("age: young 25%, old 75%", 2) == at_first


def test_a_prompt_list_is_dealt_through_by_either_node(server):
    graph = Stock.of(server, "chroma")
    latent, mix = graph.latent(1), "race: white, black, asian, indian"
    prompts = graph.add("KitList", lines="a cook\na pilot\na nurse\na judge")
    mixed = graph.mix_prompt(latent, prompt=prompts, mix=mix)
    cast = graph.cast(latent, mix=mix, prompt=prompts)
    rewritten = graph.add("EvenhandRewritePrompt", clip=graph.clip, cast=cast, prompt=prompts)
    text = graph.add("EvenhandPromptText", prompt=prompts, mix=mix, count=1)
    (lines,), three_nodes, listed, images = server.lists(
        graph, output(mixed, 3), output(rewritten, 1), text, graph.sample(mixed, output(mixed, 1))
    )
    wanted = ["a white cook", "a Black pilot", "an Asian nurse", "an Indian judge"]
    assert lines.splitlines() == three_nodes == listed == wanted
    assert len(images) == 4


def test_one_image_of_a_later_run_is_made_again(server):
    graph = Stock.of(server, "chroma")
    latent, shared = graph.latent(3), {"mix": "age: young 1, old 4", "run": 7}
    second = graph.add("LatentFromBatch", samples=latent, batch_index=1)
    nodes = graph.mix_prompt(latent, **shared), graph.mix_prompt(latent, pick=second, **shared)
    batch, (again,) = server.lists(graph, *(graph.sample(node, output(node, 1)) for node in nodes))
    assert torch.equal(batch[1]["samples"], again["samples"])
    with pytest.raises(HostError, match="Wire the full latent to `latent`"):
        server.values(graph, graph.mix_prompt(second, **shared))


def test_a_nested_latent_gives_its_batch_size(server):
    if server.is_old:
        pytest.skip("ComfyUI 0.3.64 has no nested latents")
    graph = Stock.of(server, "chroma")
    latent = graph.add("KitNestedLatent", batch=3)
    shapes = graph.add("KitNestedShapes", latent=output(graph.mix_prompt(latent), 1))
    each, (listing,) = server.lists(graph, shapes, output(graph.cast(latent), 1))
    assert each == [[[image], [1, 4, 2, 8, 8], [1, 8, 16]] for image in range(3)]
    assert len(listing.splitlines()) == 3
