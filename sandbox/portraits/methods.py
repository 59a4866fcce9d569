"""Applies any method to the portraits model, as the nodes apply it to a real model."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from torch import Tensor

from ...common.settings import Settings
from ...eval.figures.aliases import parse_aliases
from ...eval.figures.axes import shortfalls
from ...mix.cast import Cast
from ...vectors.baselines import concept_algebra, weight_edits
from ...vectors.conditioning import POOLED, Conditioning
from ...vectors.methods import METHODS, Method, Models
from ...vectors.methods.built_in import RICE, fewer_prompts
from ...vectors.methods.older_names import compared_as
from ...vectors.methods.recipes import recipe_of
from .model import Sandbox, seeded_noise
from .reader import read_pictures
from .world import MIX

PLUGIN_RECIPE = recipe_of(MIX, RICE.with_defaults(fewer_prompts(MIX)))
SMALL_TRAINING = {"steps": 300, "batch": 4, "learning_rate": 0.03}
"""RIIDL's settings: a third of the default steps, each three times as long."""
_SETTINGS_BY_METHOD: dict[str, Settings] = {
    "riidl": SMALL_TRAINING,
    "dual": SMALL_TRAINING,
    "latent_directions": {**SMALL_TRAINING, "concepts": PLUGIN_RECIPE.concepts},
    "debiasvl": {"concepts": PLUGIN_RECIPE.concepts, "templates": PLUGIN_RECIPE.templates},
    "concept_algebra": {"subject": "doctor"},  # the sandbox has never seen the word "person"
}

Sampling = Callable[[str, Cast, Tensor], Tensor]
"""Turns a prompt, a cast and noise into finished latents."""

_PROBE_PICTURES = 16
_PROBE_SEED = 9000  # no comparison uses the seeds from here on


def without_pooled(conditioning: Conditioning) -> Conditioning:
    """Returns a copy whose pooled vectors are zero."""
    return [[tokens, {**options, POOLED: 0 * options[POOLED]}] for tokens, options in conditioning]


def settings_for(method: Method) -> Settings:
    """Returns the quick settings with which the method runs on this model."""
    return {**method.quick(MIX), **_SETTINGS_BY_METHOD.get(method.name, {})}


class Methods:
    """Samples the portraits model with any method. Tables and plug-ins are made when first needed."""

    NAMES = (
        "default", "table", "table_kept", "rice", "riidl", "dual", "prompt", "debiasvl",
        "concept_algebra", "time", "uce", "latent_directions",
    )  # fmt: skip

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.encode = sandbox.encoder.encode
        self.models = Models(sandbox.encoder, lambda _: nullcontext(sandbox), owners=(sandbox,))

    def fitted(self, name: str) -> Any:
        """Returns the table or plug-in of the method of that name."""
        method = METHODS[name]
        return method.fitted(self.models, MIX, settings_for(method))

    def sample(self, name: str, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """Returns the latents that the named method gives. Some methods edit weights in rounds."""
        method = compared_as(name)
        settings = settings_for(method)
        edits: list[weight_edits.WeightEdit] = []
        for number in range(method.rounds(settings)):
            missing = self._measure_shortfalls(prompt, edits, number) if method.observes else {}
            steered = method.steer(self.models, prompt, cast, settings, mix=MIX, shortfalls=missing)
            _, options = steered[0]
            if edit := options.get(weight_edits.MARK):
                edits.append(edit)
        return self._sample_with_edits(steered, edits, noise)

    def default(self, prompt: str, cast: Cast | None, noise: Tensor) -> Tensor:
        """Samples the prompt unsteered. It takes a cast only to be a `Sampling`."""
        return self.sandbox.sample(self.encode(prompt), noise)

    def rice_unpooled(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """Samples with RICE and the pooled vector zeroed, as for a model that has none."""
        steered = RICE.steer(self.models, prompt, cast, settings_for(RICE), mix=MIX)
        return self.sandbox.sample(without_pooled(steered), noise)

    def _measure_shortfalls(
        self, prompt: str, edits: list[weight_edits.WeightEdit], number: int
    ) -> weight_edits.Shortfalls:
        """Samples a few pictures with the edits so far, and says how far they are from the mix."""
        noise = seeded_noise(_PROBE_SEED + number, _PROBE_PICTURES)
        latents = self._sample_with_edits(self.encode(prompt), edits, noise)
        return shortfalls(read_pictures(self.sandbox.decode(latents)), MIX, parse_aliases())

    def _sample_with_edits(
        self, conditioning: Conditioning, edits: list[weight_edits.WeightEdit], noise: Tensor
    ) -> Tensor:
        entries: Conditioning = [
            [weight_edits.edited(tokens, edits), options] for tokens, options in conditioning
        ]
        _, options = entries[0]
        algebra = options.get(concept_algebra.MARK)
        if not algebra:
            return self.sandbox.sample(entries, noise)

        def slope(latent: Tensor, sigma: Tensor) -> Tensor:
            plain = self.sandbox.predict(latent, sigma, entries)
            groups = [self.sandbox.predict(latent, sigma, group) for group in algebra.prompts]
            return algebra.edit(plain, groups)

        return self.sandbox.integrate(slope, noise)
