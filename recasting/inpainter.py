"""What recasting needs of an image model."""

from typing import Protocol

from torch import Tensor

from ..sets.sampler import Watch
from ..vectors.conditioning import Conditioning
from .editing import Edit

GUESS_NOISE = 0.8
"""The noise's share of the state from which `guess` starts. Only shapes and colours are left."""


class Inpainter(Protocol):
    """An image model with its VAE, its negative prompt and its sampler's settings."""

    @property
    def multiple(self) -> int:
        """Each side of a picture must be a multiple of this."""

    @property
    def side(self) -> int:
        """The side of the square pictures that the model is made for."""

    def encode(self, pixels: Tensor) -> Tensor:
        """Returns the samples of some pixels, [pictures, height, width, 3]."""

    def decode(self, samples: Tensor) -> Tensor:
        """Returns the samples' pixels, [pictures, height, width, 3]."""

    def token_grid(self, samples: Tensor) -> tuple[int, int] | None:
        """Returns the rows and columns of the picture's tokens, or None if attention takes no mask."""

    def count_passes(self, edit: Edit) -> int:
        """Counts the model's passes that `edit` would take, and refuses what it could not do."""

    def edit(self, edit: Edit, seed: int, watch: Watch) -> Tensor:
        """Returns the edited samples. It runs `hold_to_source`, and inpaints for the other steps."""

    def guess(self, positive: Conditioning, samples: Tensor, seed: int) -> Tensor:
        """Adds the noise of `GUESS_NOISE` to the samples, and returns what one pass makes of them."""
