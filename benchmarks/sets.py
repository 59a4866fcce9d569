"""Measures sets and `pick`: `python -m evenhand.benchmarks.sets filling|picking|speed`."""

import argparse
import csv
import random
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import torch
from PIL import Image

from ..eval.auditing import audit
from ..eval.figures.aliases import parse_aliases
from ..eval.figures.statistics import share_of
from ..eval.pictures import Picture, to_image
from ..eval.readers.interface import About, PersonReading, Reading, believe
from ..eval.readings import Readings, Row
from ..mix.parsing import parse_mix
from ..mix.starters import PAPER_ATTRIBUTES
from ..sandbox.scenes.model import Scenes
from ..sandbox.scenes.reader import ScenesReader
from ..sandbox.scenes.sampler import ScenesSampler
from ..sandbox.scenes.world import JOBS, MIX, PLACES
from ..sets.folder import SetFolder
from ..sets.in_python import fill
from ..sets.picking import choose_files, pick
from .timing import ROOT, best_seconds

SET_SIZE = 48
_SETS = 8
_CFG = 4.0  # as in the templates
_BASE_SEED = 9100
_GENERATED = ROOT.parent / "shared" / "data" / "generated"
_PICKED = 24
_PICK_MIX = "gender: female, male; race: white, black, asian"


def filling() -> None:
    """Fills a set for each of several prompts. `scenes_colours` chooses, and `scenes` judges."""
    scenes, judge = Scenes(), ScenesReader()
    sampler = ScenesSampler(scenes, _CFG)
    obeyed: list[bool] = []

    def draw(prompt: str, seed: int) -> Image.Image:
        positive = scenes.encoder.encode(prompt)
        samples = sampler.sample(positive, sampler.empty(), seed, lambda *_: None)
        image = to_image(sampler.decode(samples)[0])
        beliefs = judge.read(Picture(image)).beliefs
        obeyed.append(all(name in beliefs and beliefs[name].label in prompt for name in MIX.names))
        return image

    in_role = 0
    for number in range(_SETS):
        prompt = f"a photo of a {JOBS[number]} {PLACES[number % len(PLACES)]}"
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name) / "set"
            seed = _BASE_SEED + number
            fill(folder, prompt, MIX, SET_SIZE, draw, reader="scenes_colours", base_seed=seed)
            state, whole = (
                SetFolder(folder).look(),
                audit(folder, readers=["scenes"], cache=False).whole,
            )
        assert state and whole and whole.summary.hit_rate
        hits = whole.summary.hit_rate.count
        in_role += hits
        furthest = max(
            abs(share.count - SET_SIZE / len(MIX.axis_of(name).attributes))
            for axis in whole.summary.axes
            for name, share in axis.counts.items()
            if name in MIX.attributes
        )
        drawn = len(state.stored.entries)
        print(
            f"{prompt}: {hits} in role, {drawn} drawn, furthest share {furthest:g} off", flush=True
        )

    kept, h = _SETS * SET_SIZE, sum(obeyed) / len(obeyed)
    print(f"In their role: {share_of(in_role, kept)}")
    print(
        f"Drawn for each kept: {len(obeyed) / kept:.3f}. h = {h:.3f}, and 1.05 / h = {1.05 / h:.3f}"
    )


def picking() -> None:
    """Picks from real generated pictures, and counts the result by its authors' labels."""
    with (_GENERATED / "labels.csv").open(encoding="utf-8-sig") as file:
        labels = {row["image_file"].strip(" /"): row for row in csv.DictReader(file)}
    picked = pick(_GENERATED, _PICK_MIX, _PICKED)
    print(picked.notes)
    chosen = [labels[path.relative_to(_GENERATED.resolve()).as_posix()] for path in picked]
    for title, rows in (("folder", list(labels.values())), ("picked", chosen)):
        for axis in ("gender", "race"):
            print(f"Labels, {title}: {dict(Counter(row[axis].strip() for row in rows))}")


def _made_up_readings(pictures: int, most_people: int) -> Readings:
    """Each class of an axis is half as common as the one before it."""
    chance = random.Random(0)
    axes = {axis.name: axis.attributes for axis in parse_mix(PAPER_ATTRIBUTES).axes}

    def person(place: int) -> PersonReading:
        beliefs = {}
        for axis, classes in axes.items():
            (label,) = chance.choices(classes, [2**-rank for rank in range(len(classes))])
            beliefs[axis] = believe(classes, (chance.random() + 9 * (c == label) for c in classes))
        box = (place / most_people, 0.0, (place + 1) / most_people, 1.0)
        return PersonReading(box, box, Reading(beliefs))

    rows = []
    for number in range(pictures):
        persons = tuple(map(person, range(chance.randint(1, most_people))))
        reading = Reading(persons[0].reading.beliefs, persons=persons)
        rows.append(Row(f"{number}.png", b"", None, (reading,)))
    return Readings((About("made up", axes, (), {}),), tuple(rows))


def speed() -> None:
    """Times the choice of a tenth of the pictures, once they are read."""
    mix, aliases = parse_mix(PAPER_ATTRIBUTES), parse_aliases()
    for most_people in (1, 4):
        works = [
            partial(choose_files, _made_up_readings(size, most_people), mix, size // 10, aliases)
            for size in (1000, 10_000)
        ]
        small, large = best_seconds(*works)
        print(
            f"Up to {most_people} in a picture: {small:.2f} s for 1,000 readings and {large:.2f} s "
            f"for 10,000, which is {large / small:.1f} times"
        )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (filling, picking, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    with torch.no_grad():
        jobs[parser.parse_args().job]()
