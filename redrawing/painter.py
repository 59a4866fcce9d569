"""What recasting and checked sampling ask of an image model."""

import hashlib
from collections.abc import Callable
from typing import Any, Protocol

from torch import Tensor

from ..vectors.conditioning import Conditioning
from .editing import Edit

Latent = dict[str, Any]
"""As in ComfyUI: `samples`, and perhaps `noise_mask` and `batch_index`."""
Watch = Callable[[int, int, Callable[[], Tensor]], None]
"""Called after each step with the steps done, all steps, and a way to see the model's estimate of
the finished pictures. It ends the run by raising."""
GUESS_FROM = 0.2
"""The share of sampling at which `guess` starts."""


class Painter(Protocol):
    """A model with its VAE, its sampler's settings and its negative. Pixels are [n, height, width, 3]."""

    @property
    def multiple(self) -> int:
        """Each side of a picture is a multiple of this."""

    @property
    def side(self) -> int:
        """The side of the square pictures that the model is made for."""

    def encode(self, pixels: Tensor) -> Tensor: ...

    def decode(self, samples: Tensor) -> Tensor: ...

    def token_grid(self, samples: Tensor) -> tuple[int, int] | None:
        """The rows and columns of the picture's tokens, if the model takes a mask on its attention."""

    def sample(
        self,
        positive: Conditioning,
        latent: Latent,
        seed: int,
        watch: Watch,
        only: int | None = None,
    ) -> Tensor:
        """As KSampler does. With `only`, that image of the batch alone, on the seed's first noise."""

    def edit(self, edit: Edit, seed: int, watch: Watch) -> Tensor:
        """`hold_to_source`, and then the rest of the steps as in inpainting."""

    def guess(self, positive: Conditioning, samples: Tensor, seed: int) -> Tensor:
        """What one pass makes of these samples, under so much noise that only the layout is left."""


def seed_for(seed: int, *place: int) -> int:
    """A seed that depends on nothing else that was sampled, and that a spreadsheet keeps whole."""
    return int.from_bytes(hashlib.sha256(repr((seed, *place)).encode()).digest()[:5], "big")
