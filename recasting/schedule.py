"""The noise levels of an edit, which are the same on every model for the same `denoise`.

KSampler's denoise is a share of the steps. At 0.65 that leaves a third of the picture on FLUX.1
schnell, and a fifteenth on FLUX.2, whose schedule stays longer at high noise.
"""

import math

import numpy as np
import torch
from torch import Tensor

_FLUX_SHIFT = math.exp(1.15)


def noise_share(denoise: float) -> float:
    """Returns the noise's share of the state at the start. It is what KSampler gives FLUX.1 dev."""
    return _FLUX_SHIFT * denoise / (1 + (_FLUX_SHIFT - 1) * denoise)


def last_steps(sigmas: Tensor, noise_shares: Tensor, start: float, steps: int) -> Tensor:
    """Takes the part of a fine schedule that begins at the noise share `start`, in so many steps.

    `noise_shares` has the share at each of `sigmas`. Both fall to 0.
    """
    places = np.arange(len(sigmas))
    first = np.interp(-start, -noise_shares.numpy(), places)
    chosen = np.linspace(first, places[-1], steps + 1)
    return torch.from_numpy(np.interp(chosen, places, sigmas.numpy())).float()
