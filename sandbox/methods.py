"""Every steering method, wired to the sandbox as the nodes wire it to a real model."""

from collections.abc import Callable
from functools import cache, cached_property

from torch import Tensor

from ..casting.cast import Cast
from ..casting.phrasing import Recipe
from ..casting.rewrite import rewrite
from ..vectors.encoder import encode_each
from ..vectors.steering import PAPER_STRENGTH, apply_cast
from ..vectors.table import Table, build_table
from .model import Sandbox
from .world import MIX

Method = Callable[[str, Cast, Tensor], Tensor]
"""From a prompt, a cast and noise to finished latents."""


class Methods:
    """Each public method is a `Method`. Tables and plug-ins are made when first needed."""

    NAMES = ("default", "table", "table_kept", "prompt")

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.encode = cache(sandbox.encoder.encode)

    @cached_property
    def lookup_table(self) -> Table:
        return build_table(self.sandbox.encoder, Recipe(MIX))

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

    def prompt(self, prompt: str, cast: Cast, noise: Tensor) -> Tensor:
        """The attributes written into the prompt."""
        return self.sandbox.sample(encode_each(self.sandbox.encoder, rewrite(prompt, cast)), noise)
