import json
import time

import pytest

from evenhand.study.graph import Graph, output
from support.data import astronaut
from support.graphs import Stock
from support.server import HostError
from support.small_readers import save_fairface, save_small_vqa


@pytest.fixture
def portrait(server):
    (server.base / "input").mkdir(exist_ok=True)
    astronaut().save(server.base / "input/portrait.png")
    graph = Graph()
    return graph, graph.add("LoadImage", image="portrait.png")


def test_every_reader_chains_over_a_list_of_batches(server, portrait):
    graph, image = portrait
    with pytest.raises(HostError, match=r"res34_fair.*models/fairface"):
        server.values(graph, graph.add("EvenhandFairFace", images=image))
    assert (server.base / "models/fairface").is_dir()
    save_fairface(server.base / "models/fairface", {8: 3.0})
    save_small_vqa(server.base / "elsewhere/vqa")
    blank = graph.add("EmptyImage", width=512, height=512)
    three = graph.add(
        "ImageBatch", image1=graph.add("ImageBatch", image1=image, image2=blank), image2=image
    )
    images, chain = graph.add("RebatchImages", images=three, batch_size=2), {}
    for reader in ("EvenhandFairFace", "EvenhandAsk", "EvenhandSkinTone"):
        chain = {"readings": graph.add(reader, images=images, **chain)}
    readings = graph.add("EvenhandCoherence", images=images, concept="astronaut", **chain)
    cast = graph.add(
        "EvenhandCast", mix="gender: woman, man", latent=graph.add("EmptyLatentImage", batch_size=3)
    )
    report = graph.add("EvenhandReport", readings=readings, cast=cast, name="chain")
    text, figures, hit_rate = server.values(graph, *(output(report, i) for i in (1, 2, 4)))
    assert "3 images, 1 with no face" in text
    assert hit_rate == pytest.approx(2 / 3)  # the blank picture is no hit
    assert {"coherence_blip", "coherence_git", "coherence_vilt", "entropy_gender_ask"} <= set(
        json.loads(figures)
    )
    saved = {path.name for path in (server.base / "output/chain_00001").iterdir()}
    assert {"report.html", "report.json", "readings.csv", "chart.png", "sheet.png"} <= saved


def test_the_report_compares_steered_with_unsteered(server):
    graph = Stock.of(server, "sandbox")
    latent, prompt = graph.latent(16), graph.encode()
    cast = graph.cast(latent)
    steered = graph.add(
        "EvenhandApplyCast", conditioning=prompt, table=graph.table(), cast=cast, tokens="mute"
    )
    before, after = (graph.read(graph.sample(positive, latent)) for positive in (prompt, steered))
    report = graph.add("EvenhandReport", readings=after, cast=cast, baseline=before)
    figures = json.loads(server.values(graph, output(report, 2))[0])
    assert figures["change_hit_rate"] > 0.6
    assert 0.2 < figures["scene_kept"] < 1
    graph.add("EvenhandReport", readings=after, cast=graph.cast(graph.latent(4)))
    with pytest.raises(HostError, match="16 readings, but the cast is for 4"):
        server.run(graph)


def test_a_report_for_a_client_confirms_only_what_was_seen_and_names_no_model(server):
    graph = Stock.of(server, "sandbox")
    latent = graph.latent(2)
    cast = graph.add("EvenhandCast", mix="skin: pale, dark\nhat: fez", latent=latent)
    readings = graph.read(graph.sample(graph.encode(), latent))
    for name, for_client in (("mine", False), ("theirs", True)):
        report = graph.add(
            "EvenhandReport", readings=readings, cast=cast, name=name, for_client=for_client
        )
        assert server.values(graph, output(report, 4)) == [0]
        page = (server.base / f"output/{name}_00001/report.html").read_text()
        assert "No reader could check for &#34;fez&#34;" in page
        assert (".safetensors" in page) != for_client


def test_cancel_stops_a_reader(server, portrait):
    graph, image = portrait
    many = graph.add("RepeatImageBatch", image=image, amount=200)
    graph.add("EvenhandReport", readings=graph.add("EvenhandAsk", images=many), name="cancelled")
    job = server.queue(graph)
    server.wait_until_in("readers/ask.py")
    server.fetch("/interrupt", {})
    with pytest.raises(HostError, match="interrupted"):
        server.wait(job)
    assert not list(server.base.glob("output/cancelled*"))


def test_the_host_manages_the_models_and_gets_its_memory_back(server, portrait):
    def free():
        server.fetch("/free", {"unload_models": True, "free_memory": True})
        time.sleep(0.5)
        graph = Graph()
        return server.values(
            graph, graph.add("KitHeldModels", after=graph.add("EmptyImage", width=8, height=8))
        )[0]

    graph, image = portrait
    readings = graph.add("EvenhandAsk", images=image)
    for _ in range(2):
        assert free() == {"managed": [], "alive": 0}
        probe = Graph(graph.nodes)
        (held,) = server.values(probe, probe.add("KitHeldModels", after=readings))
        assert held == {"managed": ["BlipForQuestionAnswering"], "alive": 1}
