"""Conditionings in ComfyUI's layout: a list of `[tokens, options]` entries.

The host caches and shares them, so nothing here edits an entry or a tensor in place.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..casting.errors import EvenhandError

Conditioning = list[list[Any]]
POOLED = "pooled_output"


def check_rows(entry: list[Any], images: int) -> None:
    """The host would cycle or cut a wrong number of rows without a word."""
    rows = max(len(tensor) for tensor in (entry[0], entry[1].get(POOLED)) if tensor is not None)
    if 1 not in (rows, images) and rows != images:
        raise EvenhandError(
            f"The conditioning is already made for {rows} images, but the cast is for {images}. "
            "Wire the same latent to every Cast node and to the sampler."
        )


def one_per_image(conditionings: Sequence[Conditioning]) -> Conditioning:
    """Join one-image conditionings so that row i conditions image i.

    Tokens of unequal length cannot share a tensor, and padding would change the picture. So each
    length gets an entry of its own, masked to its images, at the price of a denoiser pass each.
    """
    joined: Conditioning = []
    for entries in zip(*conditionings, strict=True):
        by_length = defaultdict(list)
        for image, (tokens, _) in enumerate(entries):
            by_length[tokens.shape[1]].append(image)
        for images in by_length.values():
            mine = set(images)
            rows = [entries[i if i in mine else images[0]] for i in range(len(entries))]
            tokens, options = _stack(rows)
            if len(by_length) > 1:
                mask = torch.tensor([float(i in mine) for i in range(len(entries))])
                options["mask"] = mask.view(-1, 1, 1)
            joined.append([tokens, options])
    return joined


def _stack(entries: Sequence[list[Any]]) -> tuple[Tensor, dict[str, Any]]:
    options = {
        key: torch.cat([entry[1][key] for entry in entries]) if torch.is_tensor(value) else value
        for key, value in entries[0][1].items()
    }
    if (mask := options.get("attention_mask")) is not None and (mask == mask[:1]).all():
        options["attention_mask"] = mask[:1]  # some models take its sum for one prompt's length
    return torch.cat([entry[0] for entry in entries]), options
