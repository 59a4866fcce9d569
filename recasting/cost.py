"""Counts what a recast will cost, by going through it with a model that changes nothing."""

from torch import Tensor

from ..sets.sampler import Watch
from ..vectors.conditioning import Conditioning
from .editing import Edit
from .inpainter import Inpainter


class PassCounter:
    """An `Inpainter` that only adds up the passes that another would take."""

    def __init__(self, inpainter: Inpainter) -> None:
        self.passes = 0
        self.multiple = inpainter.multiple
        self.side = inpainter.side
        self._inpainter = inpainter
        self._pixels = Tensor()
        self._samples_by_shape: dict[tuple[int, ...], Tensor] = {}

    def encode(self, pixels: Tensor) -> Tensor:
        """Returns samples of the right shape, for which the VAE runs once."""
        self._pixels = pixels
        if pixels.shape not in self._samples_by_shape:
            self._samples_by_shape[pixels.shape] = self._inpainter.encode(pixels)
        return self._samples_by_shape[pixels.shape]

    def decode(self, samples: Tensor) -> Tensor:
        return self._pixels

    def token_grid(self, samples: Tensor) -> tuple[int, int] | None:
        return self._inpainter.token_grid(samples)

    def count_passes(self, edit: Edit) -> int:
        return self._inpainter.count_passes(edit)

    def edit(self, edit: Edit, seed: int, watch: Watch) -> Tensor:
        self.passes += self.count_passes(edit)
        return edit.samples

    def guess(self, positive: Conditioning, samples: Tensor, seed: int) -> Tensor:
        self.passes += 1
        return samples
