import csv

import pytest
import torch

from evenhand.study.graph import output
from support.browser import assert_fits_every_screen
from support.graphs import NURSE, SANDBOX, SANDBOX_MIX, Stock, register_kit_readers
from support.server import HostError, until


@pytest.fixture
def graph(server):
    register_kit_readers(server)
    graph = Stock.any_model(server)
    graph.steps = 4
    return graph


@pytest.mark.parametrize(
    ("reader", "sampler"), [("says_old", "euler_ancestral"), ("unloads", "dpmpp_2m")]
)
def test_with_a_reader_that_accepts_everything_the_pictures_are_ksamplers(
    server, graph, reader, sampler
):
    (name,) = server.values(
        graph, graph.add("KitMakeLora", model=graph.model, name="checked.safetensors")
    )
    settings = {"model": graph.add("LoraLoaderModelOnly", model=graph.model, lora_name=name)}
    settings |= {"sampler_name": sampler, "cfg": 2.0}
    latent, links = graph.latent(2), []
    for one_batch in (False, True):
        mixed = graph.mix_prompt(latent, prompt=NURSE, mix=SANDBOX_MIX, one_batch=one_batch)
        cast, samples = (
            graph.cast(latent, mix="look: old"),
            graph.sample(mixed, output(mixed, 1), **settings),
        )
        checked = graph.checked(mixed, output(mixed, 1), cast, reader=reader, **settings)
        links += [checked, graph.decode(samples)]
    ours, stock, ours_at_once, stock_at_once = map(torch.cat, server.lists(graph, *links))
    assert torch.equal(ours, stock) and torch.equal(ours_at_once, stock_at_once)


@pytest.mark.parametrize(("early", "steps"), [(False, 3 * 4), (True, 2 + 2 + 4)])
def test_with_one_that_accepts_nothing_every_picture_comes_back_and_is_named(
    server, graph, early, steps
):
    mixed = graph.mix_prompt(graph.latent(2), prompt=NURSE, mix="look: young; hat: fez, cap")
    counted = graph.add("KitCountPasses", model=graph.model, name=f"checked{early}.count")
    checked = graph.checked(
        mixed,
        output(mixed, 1),
        output(mixed, 2),
        model=counted,
        reader="says_old",
        early=early,
        cfg=1.0,
    )
    images, (notes,) = server.lists(graph, checked, output(checked, 3))
    assert torch.cat(images).shape == (2, 64, 64, 3)
    assert notes.splitlines()[1:4] == [
        "Warning: the reader cannot read hat (fez, cap), so that is not checked.",
        "Unmet: image 1, young, fez: read as old.",
        "Unmet: image 2, young, cap: read as old.",
    ]
    assert len((server.base / f"checked{early}.count").read_text()) == 2 * steps


def test_a_reader_that_knows_no_axis_is_refused_before_any_pass(server, graph):
    latent, counted = (
        graph.latent(2),
        graph.add("KitCountPasses", model=graph.model, name="none.count"),
    )
    checked = graph.checked(
        graph.encode(), latent, graph.cast(latent), model=counted, reader="says_old"
    )
    with pytest.raises(HostError, match="cannot read skin, hair"):
        server.values(graph, checked)
    assert not (server.base / "none.count").read_text()


@pytest.mark.parametrize("method", ["prompt", "table", "dual", "concept_algebra"])
def test_a_batch_from_any_method_is_drawn_again_with_each_images_own_row(server, graph, method):
    """The whole first try is abandoned. Each second one equals KSampler's, for a cast of that role alone."""
    fewer = "concepts = cook\ntemplates = a {concept}"
    settings = {
        "table": fewer,
        "dual": f"{fewer}\nsize = 64\nsteps = 2\nbatch = 12\nlambda_rice = 0.5\npasses = two",
    }

    def steered(latent, **inputs):
        cast = graph.cast(latent, mix="hair: bald, very long-haired", **inputs)
        wired = {"model": graph.model, "clip": graph.clip, "cast": cast, "prompt": NURSE}
        return graph.add(
            "EvenhandApplyMethod", method=method, settings=settings.get(method, ""), **wired
        )

    both, latent = steered(graph.latent(2)), graph.latent(2)
    checked = graph.checked(
        both,
        latent,
        graph.cast(latent, mix="look: young"),
        model=output(both, 1),
        reader="says_old",
        tries=2,
    )
    samples, notes = server.values(graph, output(checked, 1), output(checked, 3))
    seed, one = int(notes.rpartition("seed ")[2]), steered(graph.latent(1), run=1)
    (alone,) = server.values(
        graph, graph.sample(one, graph.latent(1), model=output(one, 1), seed=seed, cfg=2.0)
    )
    torch.testing.assert_close(samples["samples"][1:], alone["samples"], atol=2e-3, rtol=0)


def test_the_report_is_proof_of_how_each_saved_picture_was_made(server, graph):
    mixed = graph.mix_prompt(graph.latent(2), prompt="a <b>nurse</b>", mix="look: old, young")
    checked = graph.checked(
        mixed, output(mixed, 1), output(mixed, 2), reader="says_old", seed=77, tries=2
    )
    saver = graph.add("SaveImage", images=checked, filename_prefix="client/checked")
    report = graph.add("EvenhandReport", readings=output(checked, 2), cast=output(mixed, 2))
    outputs = server.run(graph)
    folder = server.base / "output" / outputs[report[0]]["report"][0]["subfolder"]
    rows = list(csv.DictReader((folder / "readings.csv").read_text().splitlines()))
    saved = [f"client/{image['filename']}" for image in outputs[saver[0]]["images"]]
    assert [(row["file"], row["role"], row["try"]) for row in rows] == [
        (saved[0], "old", "1"),
        (saved[1], "young", "2"),
    ]
    assert (rows[0]["seed"], rows[1]["batch_index"]) == ("77", "0")
    assert outputs[report[0]]["text"][0].startswith("1 of 2 pictures matched")
    page = (folder / "report.html").read_text()
    assert all(
        fact in page for fact in ("a &lt;b&gt;nurse&lt;/b&gt;", f"<dd>{SANDBOX}", "<dt>Seed<dd>77")
    )
    assert_fits_every_screen(folder / "report.html")


def test_the_default_reader_runs_under_the_hosts_memory_and_nobody_is_no_hit(server, graph):
    latent = graph.add(
        "VAEEncode", pixels=graph.images(server, torch.zeros(1, 64, 64, 3)), vae=graph.vae()
    )
    cast = graph.cast(latent, mix="gender: female, male")
    checked = graph.checked(graph.encode(), latent, cast, denoise=0.05, tries=2, early=False)
    notes, held = server.values(
        graph, output(checked, 3), graph.add("KitHeldModels", after=checked)
    )
    assert "Unmet: image 1, female: female could not be read." in notes
    assert "Pictures begun: 2," in notes and "DetrForObjectDetection" in held["managed"]


def test_cancel_stops_it_within_a_step(server, graph):
    latent, counted = (
        graph.latent(1),
        graph.add("KitCountPasses", model=graph.model, name="stop.count"),
    )
    cast = graph.cast(latent, mix="look: young")
    graph.add(
        "KitDump",
        value=graph.checked(
            graph.encode(), latent, cast, model=counted, reader="says_old", steps=5000
        ),
    )
    job, log = server.queue(graph), server.base / "stop.count"
    until(lambda: log.exists() and log.read_text())
    server.fetch("/interrupt", {})
    passes = len(log.read_text())
    with pytest.raises(HostError, match="interrupted"):
        server.wait(job)
    assert len(log.read_text()) - passes <= 2
