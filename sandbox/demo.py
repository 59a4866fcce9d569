"""Runs every method on the held-out prompts, and reports what came out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from ..common.progress import Progress, in_chunks, silent
from ..eval.figures.summary import Audit, audit_readings
from ..eval.pages.report import Report
from ..mix.cast import Cast, deal
from ..vectors.methods.older_names import compared_as
from .portraits.methods import Methods, Sampling
from .portraits.model import Sandbox, seeded_noise
from .portraits.reader import read_pictures
from .portraits.world import DEMO_PROMPTS, MIX

if TYPE_CHECKING:
    from .scenes.story import Story

_ABOUT_THE_SANDBOX = (
    "The sandbox is a miniature SD3.5 with a planted bias. It shows that a method works as built, "
    "and says nothing certain about a real model. No table or plug-in was fitted on these four "
    "professions, nor on the last two of the three wordings. Chance is a hit rate of 0.125."
)


_ABOUT_THE_STORY = (
    "Parts 1 to 4 are on the scenes model, a miniature FLUX with a planted bias, and their figures are "
    "in scenes.csv. They are of few pictures: the manual's benchmarks have more."
)


def compare(
    sandbox: Sandbox,
    methods: Mapping[str, Sampling],
    prompts: Mapping[str, str],
    cast: Cast,
    first_seed: int = 0,
    progress: Progress = silent,
) -> Sequence[Audit]:
    """Audits each method on each prompt, with the same noise.

    `prompts` maps each prompt to its profession. A method named `default` is the baseline of
    those that follow it.
    """
    audits: dict[tuple[str, str], Audit] = {}
    seeds = {prompt: seed for seed, prompt in enumerate(prompts, first_seed)}
    for ((name, prompt),) in in_chunks(list(product(methods, prompts)), 1, progress):
        latents = methods[name](prompt, cast, seeded_noise(seeds[prompt], len(cast)))
        readings = read_pictures(sandbox.decode(latents), prompts[prompt])
        baseline = audits.get(("default", prompt))
        audits[name, prompt] = audit_readings(readings, cast, baseline, method=name, prompt=prompt)
    return list(audits.values())


def with_story(report: Report, story: "Story") -> Report:
    """Puts the four parts on the scenes model in front of the methods' report."""
    return replace(
        report,
        title="Evenhand on two miniature models",
        lead=story.lead(),
        chapters=story.chapters(),
        heading="5. The papers' methods, on a second miniature model",
        notes=(_ABOUT_THE_STORY, *report.notes),
    )


def run_demo(
    images: int = 32, names: Sequence[str] = Methods.NAMES, progress: Progress = silent
) -> Report:
    """Compares the named methods, and the default, on the portraits model."""
    cast = deal(MIX, images)
    methods = Methods(Sandbox())
    chosen = {name: partial(methods.sample, name) for name in dict.fromkeys(["default", *names])}
    audits = compare(methods.sandbox, chosen, DEMO_PROMPTS, cast, progress=progress)
    legend = {name: compared_as(name).summary for name in chosen}
    return Report(
        "Evenhand on the sandbox model", audits, (_ABOUT_THE_SANDBOX,), most_shown=8, legend=legend
    )
