"""Concept Algebra (Wang et al., 2023): swaps the part of each prediction that the groups span."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ...casting.cast import Cast
from ...casting.errors import check_limit
from ...casting.phrasing import check_template, fill
from ...casting.progress import Progress, in_chunks, silent
from ..conditioning import Conditioning
from ..encoder import Encoder

MARK = "evenhand_concept_algebra"
MAX_GROUPS = 64


@dataclass(frozen=True, eq=False)
class Algebra:
    """The prompts to predict at each step: the groups', then the neutral one if it is the target."""

    prompts: list[Conditioning]
    groups: int
    targets: list[int]
    """Each image's target among `prompts`; a single one serves all."""

    def edit(self, prediction: Tensor, predictions: list[Tensor]) -> Tensor:
        """e + Q Q^T (e_target - e), with a Q for each image."""
        if self.groups < 2:
            return prediction
        every, own = torch.stack(predictions, 1).flatten(2).float(), prediction.flatten(1).float()
        spanned = every[:, : self.groups]
        _, singular, basis = torch.linalg.svd(
            spanned - spanned.mean(1, keepdim=True), full_matrices=False
        )
        # Centring leaves one direction of rounding noise, and equal predictions leave more.
        real = singular[:, :-1] > 1e-6 * spanned.flatten(1).norm(dim=1, keepdim=True)
        basis = basis[:, :-1] * real[..., None]
        change = every[range(len(own)), self.targets * (len(own) // len(self.targets))] - own
        return prediction + (basis.mT @ (basis @ change[..., None])).view_as(prediction).to(
            prediction
        )


def prepare_algebra(
    encoder: Encoder,
    cast: Cast,
    template: str,
    subject: str = "person",
    follow_cast: bool = True,
    progress: Progress = silent,
) -> Algebra:
    """Each image's target is its own group's prompt or, as first published, the neutral one."""
    cast.check_one_subject("Concept Algebra")
    groups = cast.mix.combinations()
    check_limit(
        len(groups), MAX_GROUPS, "groups", "Concept Algebra runs the denoiser once for each."
    )
    check_template(template)
    texts = [fill(template, subject, g, cast.mix) for g in groups + [()] * (not follow_cast)]
    targets = (
        [groups.index(role.attributes) for role in cast.roles] if follow_cast else [len(groups)]
    )
    return Algebra(
        [encoder.encode(text) for (text,) in in_chunks(texts, 1, progress)], len(groups), targets
    )
