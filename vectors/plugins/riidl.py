"""The RIIDL plug-in, which adds offsets to a denoiser's hidden states.

Applying it changes no tensor of a conditioning. It only marks the entries with the offsets, and
the backend adds those while it samples.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import torch
from torch import Tensor

from ...common.errors import EvenhandError
from ...mix.cast import Cast
from ..conditioning import Conditioning, check_image_count, copy_conditioning
from ..container import Header, Tensors, write_file
from ..denoiser import is_text_site
from ..fitted import FittedVectors
from ..weighting import Gammas, group_weights
from .whitening import check_share, turn_toward_whitened

MARK = "evenhand_riidl"
"""The option under which an entry carries its tuple of `RiidlMark`. Only marked entries are steered,
so the negative prompt is left alone wherever a guider puts it."""
_VERSION_WITH_TEXT_SITES = 2


@dataclass(frozen=True, eq=False)
class Riidl(FittedVectors):
    """A trained RIIDL plug-in. `train_riidl` makes one."""

    denoiser_family: str
    offsets: dict[str, Tensor]
    """For each site, [groups, width]; for a text site, [groups, rows, width]."""
    whitened: dict[str, Tensor]
    """The same, whitened."""
    whitening: float
    losses: tuple[float, ...]
    """The loss at each step of the training."""
    training: str
    """The training's settings, for a person to read."""
    copies: int = 1
    """How many times over a text site gets its rows of offsets."""

    KIND: ClassVar[str] = "riidl"

    def check_denoiser(self, family: str) -> None:
        """Refuses a model of another family than the one that the plug-in was trained on."""
        if family != self.denoiser_family:
            raise EvenhandError(
                f"The RIIDL plug-in was trained on {self.denoiser_family}, but `model` is {family}. "
                "Train one for this model with Train RIIDL."
            )

    def save(self, path: Path, overwrite: bool = False) -> None:
        header, tensors = self._pack_common_fields()
        header |= {
            "denoiser": self.denoiser_family,
            "sites": list(self.offsets),
            "whitening": self.whitening,
            "losses": self.losses,
            "training": self.training,
        }
        tensors |= {f"{site}.offsets": tensor for site, tensor in self.offsets.items()}
        tensors |= {f"{site}.whitened": tensor for site, tensor in self.whitened.items()}
        version = _VERSION_WITH_TEXT_SITES if any(map(is_text_site, self.offsets)) else 1
        if version > 1:
            header["copies"] = self.copies
        write_file(path, self.KIND, header, tensors, overwrite, version)

    @classmethod
    def unpack(cls, header: Header, tensors: Tensors) -> "Riidl":
        """Builds a plug-in from the contents of its file."""
        return cls(
            **cls._unpack_common_fields(header, tensors),
            denoiser_family=header["denoiser"],
            offsets={site: tensors[f"{site}.offsets"] for site in header["sites"]},
            whitened={site: tensors[f"{site}.whitened"] for site in header["sites"]},
            whitening=header["whitening"],
            losses=tuple(header["losses"]),
            training=header["training"],
            copies=header.get("copies", 1),  # version 1 has no such key
        )


@dataclass(frozen=True)
class Window:
    """The part of sampling in which RIIDL acts, from 0 (pure noise) to 1 (the finished picture)."""

    start: float = 0.0
    end: float = 1.0

    def __post_init__(self) -> None:
        check_share(self.start, "start")
        check_share(self.end, "end")
        if self.start >= self.end:
            raise EvenhandError(
                f"`start` ({self.start}) must be below `end` ({self.end}), or RIIDL never acts."
            )


@dataclass(frozen=True, eq=False)
class RiidlMark:
    """Tells a sampler which offsets to add, and when."""

    offsets: dict[str, Tensor]
    """For each site, [images, width]; for a text site, [images, rows, width]."""
    window: Window
    denoiser_family: str

    @property
    def image_count(self) -> int:
        return len(next(iter(self.offsets.values())))


def summed_offsets(marks: Sequence[RiidlMark], site: str, states: Tensor) -> Tensor | None:
    """Returns the sum of the marks' offsets at a site. With `marks` bound, this is an `Edit`."""
    offsets = [mark.offsets[site] for mark in marks if site in mark.offsets]
    return torch.stack(offsets).sum(0) if offsets else None


def apply_riidl(
    conditioning: Conditioning,
    riidl: Riidl,
    cast: Cast,
    gammas: Gammas | None = None,
    window: Window | None = None,
) -> Conditioning:
    """Returns a copy whose entries are marked with each image's offsets. Gamma 0 marks nothing."""
    weights = group_weights(cast, riidl, gammas)  # [images, groups]
    for entry in conditioning:
        check_image_count(entry, len(cast))
    entries = copy_conditioning(conditioning)
    if not weights.any():
        return entries
    offsets = {}
    for site, raw in riidl.offsets.items():
        turned = turn_toward_whitened(raw, riidl.whitened[site], riidl.whitening)
        offsets[site] = torch.tensordot(weights, turned, 1)
        if is_text_site(site):
            offsets[site] = offsets[site].repeat(1, riidl.copies, 1)
    mark = RiidlMark(offsets, window or Window(), riidl.denoiser_family)
    for _, options in entries:
        options[MARK] = (*options.get(MARK, ()), mark)
    return entries
