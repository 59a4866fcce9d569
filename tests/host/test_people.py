import csv

import pytest
from PIL import Image, ImageOps

from evenhand.study.graph import Graph, output
from support.data import astronaut


@pytest.fixture
def twins(server):
    """The astronaut, and on her right her mirror image, which is larger."""
    image = Image.new("RGB", (896, 512), "grey")
    image.paste(astronaut().resize((384, 384)), (0, 128))
    image.paste(ImageOps.mirror(astronaut()), (384, 0))
    (server.base / "input").mkdir(exist_ok=True)
    image.save(server.base / "input/twins.png")
    graph = Graph()
    return graph, graph.add("LoadImage", image="twins.png")


def test_find_people_gives_an_empty_mask_for_nobody(server):
    graph = Graph()
    found = graph.add("EvenhandFindPeople", images=graph.add("EmptyImage", width=96, height=64))
    (masks,) = server.values(graph, output(found, 1))
    assert (masks.shape, masks.sum()) == ((1, 64, 96), 0)


def test_find_people_runs_with_nothing_after_it_and_shows_its_preview(server):
    graph = Graph()
    image = graph.add("EmptyImage", width=80, height=48, color=0x336699, batch_size=2)
    node_id, _ = graph.add("EvenhandFindPeople", images=image, finder="scenes")
    previews = server.pictures(server.run(graph)[node_id])
    assert previews.shape == (2, 48, 80, 3)
    assert previews[0, 0, 0].tolist() == [0x33, 0x66, 0x99]


def test_perceived_reads_everybody_into_the_report(server, twins):
    graph, image = twins
    readings = graph.add("EvenhandPerceived", images=image, attributes="gender: woman, man")
    report = graph.add("EvenhandReport", readings=readings, name="twins")
    (text,) = server.values(graph, output(report, 1))
    assert "2 people found" in text
    with (server.base / "output/twins_00001/people.csv").open() as file:
        left, right = csv.DictReader(file)
    assert [(row["gender"], row["race"]) for row in (left, right)] == [("woman", "white")] * 2
    assert int(left["left"]) < 168 < int(left["right"]) < int(right["left"]) < 672
