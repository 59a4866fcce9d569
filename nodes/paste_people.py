"""Paste People: the edited crops, back in their pictures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..backends.comfy.progress import host_progress
from ..common.errors import EvenhandError
from ..common.notes import notes_text
from ..recasting.assembling import paste_people
from .cut_people import CutBatches
from .shared.inputs import CUTS
from .shared.node import NodeWithNotes, with_notes
from .shared.widgets import link


class PastePeople(NodeWithNotes):
    """Puts the edited people back. It undoes the edit model's resizing, drift and colour cast, and
    every pixel away from the people stays as it was. An edit that failed is named and left out."""

    SEARCH_ALIASES = ("recast", "stitch people", "uncrop", "composite edit")
    FUNCTION = "paste"
    INPUT_IS_LIST = True
    INPUTS = {
        "cuts": link(CUTS, "From Cut People."),
        "edited": ("IMAGE", {"tooltip": "The edit model's picture for each crop.", "lazy": True}),
    }
    OUTPUTS = {
        "images": (["IMAGE"], "For each batch that was cut, every picture's versions in turn."),
        "notes": ("STRING", "What was pasted, and what was not. The node shows it too."),
    }

    def check_lazy_status(self, cuts: list[CutBatches], **_: Any) -> list[str]:
        """The host runs the edit model only if this asks for it. If everybody fits, it does not."""
        return ["edited"] if cuts[0].cuts.requests else []

    def paste(self, cuts: list[CutBatches], edited: list[Tensor]) -> dict[str, Any]:
        (batches,) = cuts
        sources, versions = batches.cuts.sources, batches.cuts.versions
        edits = _edits_of_each(edited, len(batches.cuts.requests))

        results, first = [], 0
        for size in batches.batch_sizes:
            pictures = [source.pixels for source in sources[first : first + size]]
            results.append(torch.stack([each for each in pictures for _ in range(versions)]))
            first += size

        def edit_of(index: int) -> list[np.ndarray]:
            return [picture.float().cpu().numpy() for picture in edits[index]]

        images = [image.numpy() for batch in results for image in batch]
        notes = paste_people(batches.cuts, edit_of, images, host_progress())
        return with_notes(notes, results, notes_text(notes))


def _edits_of_each(edited: Sequence[Tensor], crops: int) -> list[list[Tensor]]:
    """Takes a batch for each crop, whose pictures are tried in turn, or else one picture for each."""
    if crops == 0:
        return []
    if len(edited) == crops:
        return [list(batch) for batch in edited]
    pictures = [picture for batch in edited for picture in batch]
    if len(pictures) != crops:
        raise EvenhandError(
            f"`edited` has {len(pictures)} pictures, but Cut People gave {crops} crops. Wire its "
            "`crops` and `instructions` to the edit model, and that model's picture here."
        )
    return [[picture] for picture in pictures]
