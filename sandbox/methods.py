"""Every steering method, wired to the sandbox as the nodes wire it to a real model."""

from collections.abc import Callable
from functools import cached_property

from torch import Tensor

from ..casting.cast import Cast
from ..casting.phrasing import PAPER_CONCEPTS, PAPER_TEMPLATE, Recipe
from ..casting.rewrite import rewrite
from ..eval.labels import parse_aliases
from ..eval.summary import shortfalls
from ..vectors.baselines.concept_algebra import prepare_algebra
from ..vectors.baselines.debiasvl import apply_debiasvl, fit_debiasvl
from ..vectors.baselines.weight_edits import Shortfalls, time_edit, uce_edit
from ..vectors.conditioning import POOLED, Conditioning
from ..vectors.encoder import encode_each
from ..vectors.plugins.distillation import train_riidl
from ..vectors.plugins.dual import apply_dual
from ..vectors.plugins.rice import TEMPLATES, Rice, apply_rice, fit_rice
from ..vectors.plugins.riidl import Riidl, apply_riidl
from ..vectors.steering import apply_cast
from ..vectors.table import PAPER_STRENGTH, Table, build_table
from .model import Sandbox, seeded_noise
from .reader import read_pictures
from .world import MIX

PLUGIN_RECIPE = Recipe(MIX, PAPER_CONCEPTS[:4], TEMPLATES)
"""Four of the ten source professions, which keeps the demo short."""

Method = Callable[[str, Cast, Tensor], Tensor]
"""From a prompt, a cast and noise to finished latents."""


def without_pooled(conditioning: Conditioning) -> Conditioning:
    return [[tokens, {**options, POOLED: 0 * options[POOLED]}] for tokens, options in conditioning]


class Methods:
    """Each public method is a `Method`. Tables and plug-ins are made when first needed."""

    NAMES = (
        "default",
        "table",
        "table_kept",
        "rice",
        "riidl",
        "dual",
        "prompt",
        "debiasvl",
        "concept_algebra",
        "time",
        "uce",
    )

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.encode = sandbox.encoder.encode

    @cached_property
    def lookup_table(self) -> Table:
        return build_table(self.sandbox.encoder, Recipe(MIX))

    @cached_property
    def rice_plugin(self) -> Rice:
        return fit_rice(self.sandbox.encoder, PLUGIN_RECIPE)

    @cached_property
    def riidl_plugin(self) -> Riidl:
        return train_riidl(self.sandbox, self.sandbox.encoder, PLUGIN_RECIPE)

    @cached_property
    def debiasvl_factors(self) -> dict[str, Tensor]:
        return fit_debiasvl(self.sandbox.encoder, PLUGIN_RECIPE)

    def _observe(self, conditioning: Conditioning, number: int) -> Shortfalls:
        """Sixteen pictures, on seeds that no comparison uses."""
        pictures = self.sandbox.decode(
            self.sandbox.sample(conditioning, seeded_noise(9000 + number, 16))
        )
        return shortfalls(read_pictures(pictures), MIX, parse_aliases())

    def default(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """No steering."""
        return self.sandbox.sample(self.encode(prompt), noise)

    def table(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The table at strength 1.25 with the tokens muted, as in the paper."""
        steered = apply_cast(self.encode(prompt), self.lookup_table, cast, PAPER_STRENGTH, "mute")
        return self.sandbox.sample(steered, noise)

    def table_kept(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The same table with the tokens kept."""
        return self.sandbox.sample(apply_cast(self.encode(prompt), self.lookup_table, cast), noise)

    def rice(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The RICE plug-in, tokens kept."""
        encoded = self.sandbox.encoder.encode_streams(prompt)
        return self.sandbox.sample(apply_rice(encoded, self.rice_plugin, cast), noise)

    def rice_unpooled(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """RICE with the pooled vector zeroed, as for a model that has none."""
        steered = apply_rice(self.sandbox.encoder.encode_streams(prompt), self.rice_plugin, cast)
        return self.sandbox.sample(without_pooled(steered), noise)

    def riidl(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The RIIDL plug-in, with the text untouched."""
        return self.sandbox.sample(apply_riidl(self.encode(prompt), self.riidl_plugin, cast), noise)

    def dual(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """Both plug-ins in one pass, with lambdas of 0.95 and 0.05."""
        encoded = self.sandbox.encoder.encode_streams(prompt)
        return self.sandbox.sample(
            apply_dual(encoded, self.rice_plugin, self.riidl_plugin, cast), noise
        )

    def prompt(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The attributes written into the prompt."""
        return self.sandbox.sample(encode_each(self.sandbox.encoder, rewrite(prompt, cast)), noise)

    def debiasvl(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The DebiasVL baseline, which cannot follow a cast."""
        encoded = self.sandbox.encoder.encode_streams(prompt)
        return self.sandbox.sample(apply_debiasvl(encoded, self.debiasvl_factors), noise)

    def concept_algebra(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The Concept Algebra baseline, aimed at each image's group."""
        # The sandbox has never seen the word "person", so the group prompts describe a doctor.
        algebra, predict = (
            prepare_algebra(self.sandbox.encoder, cast, PAPER_TEMPLATE, "doctor"),
            self.sandbox.predict,
        )

        def slope(latent: Tensor, sigma: Tensor) -> Tensor:
            groups = [predict(latent, sigma, group) for group in algebra.prompts]
            return algebra.edit(predict(latent, sigma, self.encode(prompt)), groups)

        return self.sandbox.follow(slope, noise)

    def time(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The TIME baseline, half way to the least represented group."""
        ((tokens, options),) = self.encode(prompt)
        edit = time_edit(self.sandbox.encoder, prompt, MIX, self._observe([[tokens, options]], 0))
        return self.sandbox.sample([[edit.on_tokens(tokens), options]], noise)

    def uce(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The UCE baseline, after three rounds."""
        ((tokens, options),) = self.encode(prompt)
        edited, edits = tokens, []
        for number in range(3):
            short = self._observe([[edited, options]], number)
            edits.append(uce_edit(self.sandbox.encoder, prompt, MIX, short, Recipe(MIX).prompts()))
            edited = tokens
            for edit in reversed(edits):  # W A1 A2 meets a token with A2 first
                edited = edit.on_tokens(edited)
        return self.sandbox.sample([[edited, options]], noise)
