"""Measures RICE and RIIDL on the sandbox: `python -m evenhand.benchmarks.dual_space [NAME...]`.

The names are `designs`, `curves`, `unpooled` and `training_time`. The first two use prompts that
the plug-ins were not fitted on, but that are not held out either: three other open templates, and
two other source professions.
"""

import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import product

from torch import Tensor

from ..eval.pages.report import Report
from ..mix.cast import Cast, deal
from ..sandbox.demo import compare
from ..sandbox.portraits.methods import (
    PLUGIN_RECIPE,
    SMALL_TRAINING,
    Methods,
    Sampling,
    without_pooled,
)
from ..sandbox.portraits.model import Sandbox
from ..sandbox.portraits.world import DEMO_PROMPTS, MIX, OPEN_TEMPLATES
from ..vectors.conditioning import Conditioning
from ..vectors.methods.built_in import RIIDL
from ..vectors.methods.plugin_settings import training_from
from ..vectors.plugins.dual import apply_dual
from ..vectors.plugins.rice import Rice, apply_rice
from ..vectors.plugins.rice_fitting import fit_rice
from ..vectors.plugins.rice_sites import POOLED_SITE
from ..vectors.plugins.riidl import apply_riidl
from ..vectors.plugins.riidl_training import train_riidl
from ..vectors.recipe import PAPER_CONCEPTS, fill
from ..vectors.streams import Encoded

PROMPTS = {
    fill(template, concept): concept
    for template, concept in product(OPEN_TEMPLATES[3:], PAPER_CONCEPTS[6:8])
}
PICTURES_PER_PROMPT = 32
FIRST_SEED = 100

Steering = Callable[[Encoded, Cast], Conditioning]


def print_comparison(
    methods: Methods, variants: Mapping[str, Steering], prompts: Mapping[str, str] = PROMPTS
) -> None:
    """Prints a table of figures for the unsteered model and for each variant, on the same noise."""
    sandbox = methods.sandbox

    def sample(steer: Steering, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        return sandbox.sample(steer(sandbox.encoder.encode_streams(prompt), cast), noise)

    samplings: dict[str, Sampling] = {"default": methods.default}
    for name, steer in variants.items():
        samplings[name] = partial(sample, steer)
    audits = compare(sandbox, samplings, prompts, deal(MIX, PICTURES_PER_PROMPT), FIRST_SEED)
    print(Report("", audits).overview(), "\n")


def _rice(plugin: Rice, pooled: bool = True) -> Steering:
    def steer(encoded: Encoded, cast: Cast) -> Conditioning:
        steered = apply_rice(encoded, plugin, cast)
        return steered if pooled else without_pooled(steered)

    return steer


def designs(methods: Methods) -> None:
    """Compares RICE with its offsets alone, its tokens alone, and other choices of the fit."""
    encoder = methods.sandbox.encoder
    both = fit_rice(encoder, PLUGIN_RECIPE, rank=0)
    no_tokens = {"l": [tokens[:0] for tokens in both.attribute_tokens["l"]]}
    one_template = replace(PLUGIN_RECIPE, templates=OPEN_TEMPLATES[:1])
    plugins = {
        "offsets": replace(both, attribute_tokens=no_tokens),
        "words": replace(both, sites={POOLED_SITE: both.sites[POOLED_SITE]}),
        "both, one template": fit_rice(encoder, one_template, rank=0),
        "both": both,
        "both, no gain for short prompts": replace(both, fitted_length=0),
        "both, rank 2": fit_rice(encoder, PLUGIN_RECIPE, rank=2),
        "both, rank 8": fit_rice(encoder, PLUGIN_RECIPE, rank=8),
    }
    variants = {name: _rice(plugin) for name, plugin in plugins.items()}
    for name, plugin in plugins.items():
        variants[f"{name}, no pooled"] = _rice(plugin, pooled=False)
    print_comparison(methods, variants)


def curves(methods: Methods) -> None:
    """Varies the mix of the two plug-ins, and the whitening of each."""
    rice, riidl = methods.fitted("rice"), methods.fitted("riidl")

    def dual(lambda_rice: float, exact: bool) -> Steering:
        return lambda encoded, cast: apply_dual(
            encoded, rice, riidl, cast, lambda_rice=lambda_rice, exact=exact
        )

    def riidl_alone(whitening: float) -> Steering:
        plugin = replace(riidl, whitening=whitening)
        return lambda encoded, cast: apply_riidl(encoded.conditioning, plugin, cast)

    variants = {}
    for passes, lambda_rice in product((1, 2), (0, 0.25, 0.5, 0.75, 0.95, 1)):
        variants[f"lambda {lambda_rice}, {passes} pass"] = dual(lambda_rice, exact=passes == 2)
    for whitening in (0, 0.1, 0.3, 0.6, 1):
        variants[f"RICE, whitening {whitening}"] = _rice(replace(rice, whitening=whitening))
        variants[f"RIIDL, whitening {whitening}"] = riidl_alone(whitening)
    print_comparison(methods, variants)


def unpooled(methods: Methods) -> None:
    """Measures RICE without a pooled vector, on the demo's held-out prompts."""
    variants = {"RICE, no pooled": _rice(methods.fitted("rice"), pooled=False)}
    print_comparison(methods, variants, DEMO_PROMPTS)


def training_time(_: Methods) -> None:
    sandbox = Sandbox()  # a new one, whose encoder remembers no prompts
    training = training_from(RIIDL.with_defaults(SMALL_TRAINING))
    start = time.process_time()
    train_riidl(sandbox, sandbox.encoder, PLUGIN_RECIPE, training)
    print(f"RIIDL trains in {time.process_time() - start:.0f} CPU seconds, encoding included")


def main() -> None:
    benchmarks = {run.__name__: run for run in (designs, curves, unpooled, training_time)}
    methods = Methods(Sandbox())
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name](methods)


if __name__ == "__main__":
    main()
