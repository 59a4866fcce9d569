"""Measures a blend and a strength dial on the sandbox: `python -m evenhand.benchmarks.blending`.

The measure is the grey level of the middle of the face, which no reader rounds to a class.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from ..mix.cast import Cast, blend
from ..mix.parsing import parse_mix
from ..mix.sweep import sweep
from ..sandbox.portraits.methods import Methods
from ..sandbox.portraits.model import Sandbox, seeded_noise
from ..sandbox.portraits.world import DEMO_PROMPTS

BLEND = blend(parse_mix("skin: pale, dark"), 9)
STRENGTHS = [0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 1, 1.5]
DIAL = sweep(parse_mix("skin: dark"), STRENGTHS, images=1)
COMPARED = ("table_muted", "rice", "riidl")
_FACE = np.s_[..., 24:40, 26:38, :]
_FIRST_SEED = 300


def draw_rows(methods: Methods, name: str, cast: Cast, prompts: list[str]) -> np.ndarray:
    """Returns pictures [prompts, roles, 64, 64, 3]. Those of one prompt share their noise."""
    rows = []
    for seed, prompt in enumerate(prompts, _FIRST_SEED):
        noise = seeded_noise(seed, 1).expand(len(cast), -1, -1, -1)
        rows.append(methods.sandbox.decode(methods.sample(name, prompt, cast, noise)))
    return np.stack(rows)


def face_greys(pictures: np.ndarray) -> np.ndarray:
    return pictures[_FACE].mean((-3, -2, -1))


def largest_step(greys: np.ndarray) -> float:
    """Returns the mean share of a row's whole change that its largest single step makes up."""
    steps = np.abs(np.diff(greys))
    return float((steps.max(1) / steps.sum(1)).mean())


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheets", type=Path, metavar="DIR", help="where to save the pictures")
    sheets = parser.parse_args().sheets
    methods = Methods(Sandbox())
    for title, cast in (("blend", BLEND), ("dial", DIAL)):
        for name in COMPARED:
            pictures = draw_rows(methods, name, cast, list(DEMO_PROMPTS))
            greys = face_greys(pictures)
            curve = " ".join(f"{grey:.0f}" for grey in greys.mean(0))
            print(f"{title}, {name}: {curve}; largest step {largest_step(greys):.2f}", flush=True)
            if sheets:
                sheet = np.concatenate([np.concatenate(row, 1) for row in pictures])
                Image.fromarray(sheet).save(sheets / f"{title}_{name}.png")


if __name__ == "__main__":
    main()
