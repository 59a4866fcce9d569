"""Keep in the real host, with a painter that is quick and can be made to disobey."""

import json
import os
import random
import time
import urllib.error

import numpy as np
import pytest
import torch
from PIL import Image

from evenhand.eval.videos import open_frames
from evenhand.sets.folder import SetFolder
from evenhand.study.graph import output
from support.graphs import Stock, register_kit_readers
from support.patches import AZURE, EMERALD, LOOKS, MIX, SCARLET, looks_of, picture
from support.server import HostError, Server, until
from support.sets import looks_in_folder, painting

KILLS = int(os.environ.get("EVENHAND_KILLS", 1))
MIXED, PAINTED, KEEP = ["1", 0], ["2", 0], ["3", 0]


@pytest.fixture(autouse=True)
def readers(server):
    register_kit_readers(server)


def folder_of(server, name):
    return server.base / "output/evenhand/sets" / name


def counts(outputs, keep=KEEP[0]):
    return json.loads(outputs[keep]["counts"][0])


def test_the_same_graph_fills_the_set_and_then_only_reports(server):
    graph = painting("same graph", 9, at_once=4, obeys=0.6)
    saver = graph.add("SaveImage", images=output(KEEP, 1))
    report = graph.add("EvenhandReport", readings=output(KEEP, 2), cast=output(KEEP, 4))
    given, missed = [], 0
    while counts(outputs := server.run(graph))["missing"]:
        assert report[0] not in outputs
        given.append(counts(outputs)["given"])
        missed += len(outputs.get(saver[0], {}).get("images", ()))
    folder = folder_of(server, "same graph")
    assert given[0] == 4 and missed == len(list(folder.glob("turned_down/*"))) > 0
    assert looks_in_folder(folder) == sorted(LOOKS * 3)
    assert (
        json.loads(Image.open(next(folder.glob("*.png"))).info["prompt"]).keys()
        == graph.nodes.keys()
    )

    again = server.run(graph)
    assert counts(again)["given"] == 0
    for each in (outputs, again):
        page = server.base / "output" / each[report[0]]["report"][0]["subfolder"]
        assert each[report[0]]["text"][0].startswith(("9 of 9", "All 9"))
        assert "These 9 pictures were kept" in (page / "report.html").read_text()
        assert all(
            file.name in (page / "readings.csv").read_text() for file in folder.glob("*.png")
        )

    next(folder.glob("*azure*")).unlink()
    (prompts,) = server.lists(painting("same graph", 9), MIXED)
    assert len(prompts) == 1 and "azure" in prompts[0]


def test_with_no_set_it_splits_a_batch_and_saves_nothing(server):
    graph = Stock()
    pictures = [picture(colour, serial=n) for n, colour in enumerate([AZURE, AZURE, EMERALD])]
    images = graph.images(server, torch.tensor(np.stack(pictures)) / 255)
    keep = graph.add("EvenhandKeep", images=images, mix=MIX, reader="patches")
    before = set(server.base.glob("output/evenhand/sets/**/*"))
    kept, missed = server.lists(graph, keep, output(keep, 1))
    assert [each[0, 16, 16].argmax() for each in kept] == [2, 1]
    assert torch.equal(torch.cat(missed), torch.tensor(np.stack(pictures[1:2])) / 255)
    assert set(server.base.glob("output/evenhand/sets/**/*")) == before


def test_a_set_that_keep_names_takes_pictures_from_several_queues_with_their_alpha(server):
    for colours in ([SCARLET, SCARLET], [AZURE, EMERALD]):
        graph = Stock()
        pixels = np.stack(
            [picture(each, serial=n).convert("RGBA") for n, each in enumerate(colours)]
        )
        pixels[:, -1, -1, 3] = 7
        images = graph.images(server, torch.tensor(pixels) / 255)
        graph.add("EvenhandKeep", images=images, mix=MIX, count=3, set="loaded", reader="patches")
        server.run(graph)
    assert counts(server.run(graph), "2")["new"] == 0  # and not the cached answer
    assert looks_in_folder(folder_of(server, "loaded")) == sorted(LOOKS)
    assert np.array(Image.open(next(folder_of(server, "loaded").glob("*.png"))))[-1, -1, 3] == 7


def test_a_video_is_one_picture_and_its_frames_are_refused(server):
    graph = painting("videos", 3)
    frames = graph.add("RepeatImageBatch", image=PAINTED, amount=9)
    video = graph.add("CreateVideo", images=frames, fps=8.0)
    graph.nodes[KEEP[0]]["inputs"]["images"] = video
    saver = graph.add("SaveVideo", video=KEEP, filename_prefix="kept", format="auto", codec="auto")
    outputs = server.run(graph)
    files = sorted(folder_of(server, "videos").glob("*.mp4"))
    assert [looks_of(open_frames(file)[0]) for file in files] == [[look] for look in LOOKS]
    assert len(outputs[saver[0]]["images"]) == 3
    shown = server.fetch(f"/evenhand/set/{files[0].stem[-12:]}/thumbnail?name=videos")
    assert shown.startswith(b"\xff\xd8")

    graph.nodes[KEEP[0]]["inputs"]["images"] = frames
    graph.nodes[MIXED[0]]["inputs"]["set"] = "frames"
    with pytest.raises(HostError, match="Wire them through Create Video"):
        server.run(graph)


def test_pictures_outlive_a_reader_that_fails_and_are_judged_by_the_next(server):
    with pytest.raises(HostError, match="cannot read look"):
        server.run(painting("paid for", 6, at_once=3, keep={"reader": "sandbox"}))
    assert len(list(folder_of(server, "paid for").glob("turned_down/*.png"))) == 3
    outputs = server.run(painting("paid for", 6, at_once=3))
    assert (counts(outputs)["given"], counts(outputs)["missing"]) == (3, 0)


def test_mistakes_in_the_wiring_are_named(server):
    no_keep = painting("no keep")
    del no_keep.nodes[KEEP[0]]
    no_keep.nodes["3"] = {"class_type": "PreviewImage", "inputs": {"images": PAINTED}}
    no_cast = painting("")
    del no_cast.nodes[KEEP[0]]["inputs"]["cast"]
    no_count = painting("", keep={"set": "no count", "mix": MIX})
    del no_count.nodes[KEEP[0]]["inputs"]["cast"]
    shifted = painting("shifted")
    shifted.add("SaveImage", images=KEEP, filename_prefix=output(MIXED, 4))
    for graph, message in [
        (no_count, "Type in `count`"),
        (shifted, "under the names of other pictures"),
        (no_keep, "Only Keep can fill a `set`"),
        (no_cast, "Wire a `cast`, or type a `mix`"),
        (painting("one", keep={"set": "other"}), "Clear Keep's `set`"),
        (painting("../../escaped"), "cannot be the name of a set"),
        (painting("", keep={"set": ".."}), "cannot be the name of a set"),
    ]:
        with pytest.raises(HostError, match=message):
            server.run(graph)
    assert not list(server.base.rglob("escaped"))


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("?name=../..", None),
        ("/abc/thumbnail?name=..%2F..", None),
        ("/abc/thumbnail?name=unknown", None),
        ("/abc/accept?name=unknown", {}),
    ],
)
def test_the_boards_routes_refuse_what_is_no_set(server, route, body):
    with pytest.raises(urllib.error.HTTPError, match="400"):
        server.fetch(f"/evenhand/set{route}", body)
    assert not folder_of(server, "unknown").exists()


def test_a_second_server_on_the_set_is_killed_at_random_moments(server, tmp_path):
    """Both work on one set at once. `EVENHAND_KILLS` says how often the second is killed."""
    size, chance = 60 * KILLS, random.Random(0)
    graph, folder = painting("killed", size, obeys=0.7), folder_of(server, "killed")
    kept = {}
    for kill in range(KILLS):
        with Server(tmp_path, "--output-directory", str(server.base / "output")) as second:
            register_kit_readers(second)
            second.run(graph)
            jobs = [(each, each.queue(graph)) for _ in range(3) for each in (second, server)]
            before = len(list(folder.rglob("*.png")))
            until(lambda before=before: len(list(folder.rglob("*.png"))) > before)
            time.sleep(chance.uniform(0, 0.6))
            kept |= {file: file.read_bytes() for file in folder.glob("*.png")}
        server.wait(jobs[-1][1])
        state = SetFolder(folder).look()
        print(f"kill {kill + 1}: {len(state.kept)} kept of {len(state.stored.entries)} pictures")
        assert set(state.kept.values()) == set(folder.glob("*.png")) >= kept.keys()
        assert not state.extra
    while counts(server.run(graph))["missing"]:
        pass
    assert all(file.read_bytes() == data for file, data in kept.items())
    assert looks_in_folder(folder) == sorted(LOOKS * (size // 3))
    assert len({Image.open(file).tobytes() for file in folder.glob("*.png")}) == size
