"""What the methods need of a text encoder, and how a stored file recognises its own."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

from ..common.errors import EvenhandError
from ..common.progress import Progress, in_chunks, silent
from .conditioning import POOLED, Conditioning, one_per_image
from .streams import Encoded

PROBES = ("a red bicycle", "a quiet harbour at dawn", "an old person laughing", "soup")
"""Part of the file format: stored probes are embeddings of exactly these prompts."""

# Cosines to the same weights in float16: 0.996 in fp8, 0.987 with a patched layer.
# Unrelated weights give about 0.
_REFUSE_BELOW, _WARN_BELOW = 0.8, 0.99

logger = logging.getLogger("evenhand")


class Encoder(Protocol):
    @property
    def family(self) -> str:
        """A name for users, equal for encoders whose embeddings have the same layout."""

    @property
    def token_width(self) -> int: ...

    def pooled(self, prompts: Sequence[str]) -> Tensor:
        """[prompts, width] in float32 on the CPU. Raises if the model has no use for it."""

    @property
    def uses_pooled(self) -> bool:
        """Whether the denoiser reads a pooled vector."""

    def encode(self, prompt: str) -> Conditioning: ...

    def encode_streams(self, prompt: str) -> Encoded: ...


@dataclass(frozen=True, eq=False)
class EncoderId:
    """An encoder known by what it does to the probes, since weight hashes change with dtype."""

    family: str
    token_width: int
    probes: Tensor

    @classmethod
    def from_pooled(cls, encoder: Encoder) -> "EncoderId":
        probes = encoder.pooled(PROBES)
        return cls(encoder.family, encoder.token_width, probes)

    @classmethod
    def from_tokens(cls, encoder: Encoder) -> "EncoderId":
        """Each stream's mean state and the pooled vector, scaled so that all count alike."""
        probes = [encoder.encode_streams(prompt) for prompt in PROBES]
        parts = [
            torch.stack(
                [p.streams[i].states(p.tokens, list(p.streams[i].words)).mean(0) for p in probes]
            )
            for i in range(len(probes[0].streams))
        ]
        if encoder.uses_pooled:
            parts.append(torch.cat([p.conditioning[0][1][POOLED].float() for p in probes]))
        scaled = [part / (part[1:] - part[0]).norm() for part in parts]
        family = (
            f"{encoder.family} with tokens from {' + '.join(s.name for s in probes[0].streams)}"
        )
        return cls(family, probes[0].tokens.shape[-1], torch.cat(scaled, 1).cpu())

    def likeness(self, other: "EncoderId") -> float:
        """The cosine between the probes' differences, as real embeddings share a large part."""
        ours, theirs = ((side.probes[1:] - side.probes[0]).flatten() for side in (self, other))
        return float(torch.cosine_similarity(ours, theirs, dim=0))

    def check(self, loaded: "EncoderId", what: str, remedy: str) -> None:
        """Refuse another encoder, and warn of a slightly changed one."""
        if self.family != loaded.family or self.probes.shape != loaded.probes.shape:
            raise EvenhandError(
                f"{what} was made for {self.family}, but `clip` is {loaded.family}. {remedy}"
            )
        likeness = self.likeness(loaded)
        if not likeness >= _REFUSE_BELOW:
            raise EvenhandError(
                f"{what} was made for {self.family} with other weights than the {loaded.family} "
                f"on `clip` (likeness {likeness:.2f} of 1). {remedy}"
            )
        if likeness < _WARN_BELOW:
            logger.warning(
                "Evenhand: %s was made with a slightly different encoder (likeness %.3f), "
                "perhaps through a LoRA. If it steers weakly: %s", what, likeness, remedy,
            )  # fmt: skip


def encode_each(
    encoder: Encoder, prompts: Sequence[str], progress: Progress = silent
) -> Conditioning:
    """A conditioning whose row i is prompt i. Equal prompts are encoded once."""
    distinct = list(dict.fromkeys(prompts))
    encoded = {prompt: encoder.encode(prompt) for (prompt,) in in_chunks(distinct, 1, progress)}
    return one_per_image([encoded[prompt] for prompt in prompts])
