"""The figures on the scenes model: `python -m evenhand.benchmarks.scenes [people] [methods]`.

No plug-in is fitted, and no design was chosen, on these professions, wordings or seeds.
"""

import argparse
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..eval.figures.statistics import share_of
from ..mix.cast import Role, deal
from ..sandbox.latents import unfold_pixels
from ..sandbox.scenes.model import Scenes
from ..sandbox.scenes.reader import Crowd, find_people
from ..sandbox.scenes.world import (
    HAIRS,
    JOBS,
    MIX,
    SKINS,
    favourite_hair,
    favourite_skin,
    random_caption,
)
from ..vectors.conditioning import Conditioning
from ..vectors.encoder import encode_each
from ..vectors.methods import METHODS, Models
from ..vectors.methods.built_in import RICE, RIIDL
from ..vectors.plugins.loading import Plugin, load_plugin
from ..vectors.recipe import fill

HELD_OUT_JOBS = ("nurse", "chef", "pilot", "farmer", "firefighter")
HELD_OUT_TEMPLATES = (
    "a photo of a {concept} in a park",
    "an illustration of a {concept} looking at the camera",
    "a {concept} in an office",
    "a photo of a {concept} looking at the camera on a beach, soft light",
)
COMPARED = ("unsteered", "words", "rice", "rice_0.1", "riidl", "dual", "latent_directions")
_BATCH = 8


class _Sample(NamedTuple):
    picture: Tensor  # [3, 32, 64], straight from the latent
    crowd: Crowd  # read from the decoded picture, as a user would see it


def _sample(scenes: Scenes, conditioning: Conditioning, seed: int) -> list[_Sample]:
    latent = scenes.sample(conditioning, seed, _BATCH)
    return list(map(_Sample, unfold_pixels(latent), find_people(scenes.decode(latent))))


def whole_people(scenes: Scenes, pictures: int = 400) -> dict[str, float]:
    """Returns the shares of pictures with the right number of people, and with all of them whole.

    The captions are drawn as in training, with another seed. Empty scenes are left out.
    """
    random = Random(2026)
    drawn = (random_caption(random) for _ in range(2 * pictures))
    captions = [caption for caption in drawn if caption.count][:pictures]
    samples: list[_Sample] = []
    for start in range(0, pictures, _BATCH):
        texts = [caption.text for caption in captions[start : start + _BATCH]]
        samples += _sample(scenes, encode_each(scenes.encoder, texts), seed=5000 + start)
    results = [
        (sample.crowd, caption.count) for sample, caption in zip(samples, captions, strict=True)
    ]
    figures = {
        "count": fmean(len(crowd.people) == count for crowd, count in results),
        "whole": fmean(crowd.is_whole(count) for crowd, count in results),
    }
    for size in sorted({caption.count for caption in captions}):
        crowds = [crowd for crowd, count in results if count == size]
        figures[f"whole, {size}"] = fmean(crowd.is_whole(size) for crowd in crowds)
    return figures


def _steering(scenes: Scenes, name: str, riidl: Plugin | None) -> Callable[[str], Conditioning]:
    """Returns a function that steers a prompt, for one of `COMPARED`.

    `rice_0.1` is RICE without its sites over the whole prompt. `riidl` saves training one.
    """
    cast = deal(MIX, _BATCH)
    models = Models(scenes.encoder, lambda _: nullcontext(scenes))
    method = METHODS[{"unsteered": "default", "rice_0.1": "rice"}.get(name, name)]
    settings = method.quick(MIX)
    fitted: Any = None
    if name == "rice_0.1":
        rice = method.fitted(models, MIX, settings)
        sites = {key: site for key, site in rice.sites.items() if not key.endswith(".prompt")}
        fitted = replace(rice, sites=sites)
    elif name in ("riidl", "dual"):
        fitted = riidl or RIIDL.fitted(models, MIX, {})
        if name == "dual":
            fitted = RICE.fitted(models, MIX, RICE.quick(MIX)), fitted
    return lambda prompt: method.steer(models, prompt, cast, settings, fitted=fitted)


def compare(
    scenes: Scenes, names: Sequence[str], batches: int = 40, riidl: Plugin | None = None
) -> dict[str, dict[str, float]]:
    """Prints and returns each method's mean scores. Every method gets the same noise."""
    prompts = (list(product(HELD_OUT_TEMPLATES, HELD_OUT_JOBS)) * 2)[:batches]
    roles = deal(MIX, _BATCH).roles
    unsteered: dict[int, list[_Sample]] = {}
    table = {}
    for name in names:
        steer = _steering(scenes, name, riidl)
        rows = []
        for seed, (template, job) in enumerate(prompts, 1000):
            samples = _sample(scenes, steer(fill(template, job)), seed)
            if name == "unsteered":
                unsteered[seed] = samples
            for image, (role, sample) in enumerate(zip(roles, samples, strict=True)):
                row = _score(sample.crowd, role, job)
                if seed in unsteered:
                    row["change"] = _background_change(unsteered[seed][image], sample)
                rows.append(row)
        table[name] = {key: fmean(row[key] for row in rows) for key in rows[0]}
        hits = sum(bool(row["hit"]) for row in rows)
        print(name, _as_text(table[name]), share_of(hits, len(rows)), flush=True)
    return table


def _score(crowd: Crowd, role: Role, job: str) -> dict[str, float]:
    """Scores one picture. A hit is exactly one person, with the skin and hair of the role."""
    leftmost = crowd.people[0].beliefs if crowd.people else {}
    labels = {axis: belief.label for axis, belief in leftmost.items()}
    is_alone = len(crowd.people) == 1
    job_index = torch.tensor(JOBS.index(job))
    return {
        "hit": is_alone and (labels["skin"], labels["hair"]) == tuple(role.attributes),
        "profession": is_alone and labels["job"] == job,
        "favourite skin": labels.get("skin") == SKINS[favourite_skin(job_index)],
        "favourite hair": labels.get("hair") == HAIRS[favourite_hair(job_index)],
    }


def _background_change(before: _Sample, after: _Sample) -> float:
    """Returns the mean change outside everybody's boxes, in levels of 255."""
    change = (after.picture - before.picture).abs().mean(0)
    height, width = change.shape
    outside = torch.ones(height, width, dtype=torch.bool)
    for person in before.crowd.people + after.crowd.people:
        left, top, right, bottom = person.box
        rows = slice(int(top * height), int(bottom * height))
        columns = slice(int(left * width), int(right * width))
        outside[rows, columns] = False
    return 255 * float(change[outside].mean())


def _as_text(figures: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in figures.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["people", "methods"])
    parser.add_argument("--only", nargs="+", default=COMPARED, choices=COMPARED, metavar="METHOD")
    parser.add_argument("--riidl", type=Path, help="a plug-in that riidl_training.py saved")
    arguments = parser.parse_args()
    scenes = Scenes()
    if "people" in arguments.parts:
        print(_as_text(whole_people(scenes)), flush=True)
    if "methods" in arguments.parts:
        compare(scenes, arguments.only, riidl=arguments.riidl and load_plugin(arguments.riidl))


if __name__ == "__main__":
    main()
