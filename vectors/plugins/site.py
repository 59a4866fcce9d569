"""RICE's student at one place of a conditioning: a ridge fit of low rank."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .whitening import respond, whiten

_RIDGE = 0.1  # as a share of the mean variance along the kept directions


@dataclass(frozen=True, eq=False)
class Site:
    """d_k(z) = b_k + A_k (z - mean), with A_k confined to the neutral prompts' main directions."""

    mean: Tensor
    basis: Tensor
    """[rank, width]"""
    offsets: Tensor
    """[groups, 1 + rank, width]: b_k, then A_k's response to each direction of the basis."""
    whitened: Tensor

    @classmethod
    def fit(cls, neutral: Tensor, teachers: Tensor, rank: int) -> "Site":
        """From the neutral states [prompts, width] and the teacher's [groups, prompts, width]."""
        mean, changes = neutral.mean(0), teachers - neutral
        left, singular, basis = torch.linalg.svd(neutral - mean, full_matrices=False)
        rank = min(rank, int((singular > 1e-4 * neutral.norm()).sum()))
        left, singular, basis = left[:, :rank], singular[:rank], basis[:rank]
        shrunk = singular / (singular**2 + _RIDGE * singular.square().mean())
        offsets = torch.cat([changes.mean(1, keepdim=True), (left * shrunk).T @ changes], 1)
        return cls(
            mean, basis, offsets, whiten(offsets, torch.cat([neutral, teachers.flatten(0, 1)]))
        )

    def response(self, state: Tensor, whitening: float) -> Tensor:
        """Each group's offset [groups, width] for a prompt whose state here is `state`."""
        inputs = torch.cat([torch.ones(1), self.basis @ (state.cpu() - self.mean)])
        return respond(inputs @ self.offsets, inputs @ self.whitened, whitening)
