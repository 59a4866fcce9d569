"""Runs every method on the held-out prompts, and reports what came out."""

import base64
import csv
import io
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from jinja2 import Environment
from PIL import Image
from scipy.stats import entropy

from ..casting.cast import deal
from ..casting.progress import Progress, in_chunks
from ..eval.sheets import contact_sheet
from ..files import write_atomically
from .methods import Methods
from .model import Sandbox, seeded_noise
from .reader import CLASSES, read_pixels
from .world import DEMO_PROMPTS, MIX

_FIGURES = ("hit_rate", "concept_kept", "entropy_skin", "entropy_hair")
_PAGE = """<!doctype html><meta charset="utf-8"><title>Evenhand demo</title><h1>Evenhand demo</h1>
<pre>{{ summary }}</pre>{% for prompt, sheets in prompts.items() %}<h2>{{ prompt }}</h2>
{% for method, sheet in sheets.items() %}<figure style="display:inline-block">
<img src="data:image/png;base64,{{ sheet }}"><figcaption>{{ method }}</figcaption></figure>
{% endfor %}{% endfor %}"""


def run_demo(out: Path, images: int, progress: Progress) -> str:
    methods, cast = Methods(Sandbox()), deal(MIX, images)
    rows: list[dict[str, Any]] = []
    sheets: dict[str, dict[str, str]] = {prompt: {} for prompt in DEMO_PROMPTS}
    jobs = list(product(Methods.NAMES, enumerate(DEMO_PROMPTS.items())))
    for ((name, (seed, (prompt, concept))),) in in_chunks(jobs, 1, progress):
        latents = getattr(methods, name)(prompt, cast, seeded_noise(seed, images))
        pictures = methods.sandbox.decode(latents)
        seen = {a: np.array(CLASSES[a])[p.argmax(1)] for a, p in read_pixels(pictures).items()}
        people = zip(cast.roles, zip(seen["skin"], seen["hair"], strict=True), strict=True)
        row = {"method": name, "prompt": prompt}
        rows.append(row)
        rows[-1]["hit_rate"] = mean(role.attributes == person for role, person in people)
        rows[-1]["concept_kept"] = np.mean(seen["profession"] == concept)
        for axis in MIX.axes:
            counts = [np.sum(seen[axis.name] == name) for name in axis.attributes]
            rows[-1][f"entropy_{axis.name}"] = entropy(counts, base=len(counts))
        png = io.BytesIO()
        contact_sheet([Image.fromarray(picture) for picture in pictures]).save(png, "png")
        sheets[prompt][name] = base64.b64encode(png.getvalue()).decode()
    table = io.StringIO()
    writer = csv.DictWriter(table, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    write_atomically(out / "summary.csv", table.getvalue().encode())
    summary = "\n".join(
        f"{name:12}"
        + "".join(f" {f} {mean(r[f] for r in rows if r['method'] == name):.3f}" for f in _FIGURES)
        for name in Methods.NAMES
    )
    page = Environment(autoescape=True).from_string(_PAGE).render(summary=summary, prompts=sheets)
    write_atomically(out / "report.html", page.encode())
    return summary
