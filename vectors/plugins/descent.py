"""Gradient descent on offsets inside a frozen denoiser, which RIIDL and its baseline share."""

import math
from collections.abc import Iterable, Mapping, Sequence

import torch
from torch import Tensor

from ...common.errors import EvenhandError
from ...common.progress import Progress, in_chunks
from ..conditioning import Conditioning, one_per_image
from ..encoder import Encoder

_LOSS_SCALE = 256.0  # keeps float16 gradients above zero; Adam ignores it
_ADAM_BETAS = (0.9, 0.99)


class Descent:
    """Adam, with a learning rate that falls along a cosine over `steps`."""

    def __init__(self, weights: Iterable[Tensor], learning_rate: float, steps: int) -> None:
        self.weights = list(weights)
        self.learning_rate = learning_rate
        self.steps = steps
        self.optimiser = torch.optim.Adam(self.weights, betas=_ADAM_BETAS)
        self.losses: list[float] = []

    def step(self, loss: Tensor) -> None:
        self.optimiser.zero_grad()
        (loss * _LOSS_SCALE).backward()
        gradients = [weight.grad for weight in self.weights if weight.grad is not None]
        if not gradients:
            raise RuntimeError("no gradient reached the offsets")
        if not all(tensor.isfinite().all() for tensor in (loss, *gradients)):
            raise EvenhandError(
                f"The loss or its gradient turned NaN at step {len(self.losses) + 1}. Lower the "
                "learning rate, or load the model in bfloat16 or float32."
            )
        cosine = math.cos(math.pi * len(self.losses) / self.steps)
        self.optimiser.param_groups[0]["lr"] = self.learning_rate * (1 + cosine) / 2
        self.optimiser.step()
        self.losses.append(loss.item())


class EncodedPrompts:
    """Prompts that are all encoded beforehand, so that ComfyUI need not swap two networks about."""

    def __init__(self, encoder: Encoder, prompts: Sequence[str], progress: Progress) -> None:
        self._by_prompt: Mapping[str, Conditioning] = {
            prompt: [[tokens.bfloat16(), options] for tokens, options in encoder.encode(prompt)]
            for (prompt,) in in_chunks(prompts, 1, progress)
        }

    def batch(self, prompts: Sequence[str]) -> Conditioning:
        """Returns a single entry with a row for each prompt."""
        entries = one_per_image([self._by_prompt[prompt] for prompt in prompts])
        if len(entries) > 1:
            raise EvenhandError(
                "Training needs short templates, and a CLIP that has no scheduled hooks."
            )
        tokens, options = entries[0]
        return [[tokens.float(), options]]


def by_row(values: Tensor) -> Tensor:
    """Reshapes [batch] so that it lines up with latents [batch, channels, height, width]."""
    return values.view(-1, 1, 1, 1)
