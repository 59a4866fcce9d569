"""What the tests of sets share."""

import av
import pytest
from PIL import Image

from evenhand.eval.readers.record import READERS
from evenhand.study.graph import Graph, output

from . import patches


@pytest.fixture(autouse=True)
def patch_reader(monkeypatch):
    monkeypatch.setattr(READERS, "others", {})
    patches.register()


def looks_in_folder(folder):
    """The looks of everybody in the folder's own pictures, sorted."""
    return sorted(
        look for file in folder.glob("*.png") for look in patches.looks_of(Image.open(file))
    )


def write_video(path, frames, codec="libx264"):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=8)
        stream.width, stream.height = frames[0].size
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())
    return path


def painting(name, count=6, prompt="a cook", keep=None, at_once=8, **habits):
    """A graph that fills a set from the kit's painter. Its nodes are 1, 2 and 3, in that order."""
    graph = Graph()
    typed = {"prompt": prompt, "mix": patches.MIX, "count": count, "at_once": at_once, "set": name}
    mixed = graph.add("EvenhandPromptText", **typed)
    habits = {"obeys": 1.0, "never": "", "seconds": 0.0} | habits
    images = graph.add("KitPaint", prompt=mixed, seed=output(mixed, 3), **habits)
    wired = {"images": images, "cast": output(mixed, 1), "reader": "patches", "budget": 0}
    graph.add("EvenhandKeep", **wired | (keep or {}))
    return graph
