"""ZCA whitening of offsets, shared by both plug-ins."""

import torch
from torch import Tensor
from torch.nn import functional

from ...common.errors import EvenhandError

DEFAULT_WHITENING = 0.1
_SHRINKAGE = 0.1


def whiten(offsets: Tensor, features: Tensor) -> Tensor:
    """W d for each offset d, where W = (0.9 S + 0.1 (tr S / dim) I)^(-1/2).

    S is the covariance of `features` [n, dim]. It is never formed, since n is usually far below dim.
    """
    centred = (features - features.mean(0)).double()
    _, singular, directions = torch.linalg.svd(centred, full_matrices=False)
    variances = singular**2 / max(len(features) - 1, 1)
    floor = (_SHRINKAGE * variances.sum() / features.shape[1]).clamp(1e-20)
    gain = ((1 - _SHRINKAGE) * variances + floor) ** -0.5 - floor**-0.5
    wide = offsets.double()
    return (wide * floor**-0.5 + (wide @ directions.T * gain) @ directions).float()


def respond(offsets: Tensor, whitened: Tensor, weight: float) -> Tensor:
    """(1 - a) d + a |d| W d / |W d|: the offset turned toward its whitened direction."""
    turned = functional.normalize(whitened, dim=-1) * offsets.norm(dim=-1, keepdim=True)
    return torch.lerp(offsets, turned, weight)


def check_share(value: float, name: str) -> None:
    if not 0 <= value <= 1:
        raise EvenhandError(f"`{name}` is between 0 and 1, not {value}.")
