"""Conditionings in ComfyUI's layout: a list of `[tokens, options]` entries.

The host caches and shares them, so nothing here edits an entry or a tensor in place.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import torch
from torch import Tensor

from ..common.errors import EvenhandError
from .per_image import ForSomeImages, per_image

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


def copied(conditioning: Conditioning) -> Conditioning:
    return [[tokens, options.copy()] for tokens, options in conditioning]


def marked(conditioning: Conditioning, marks: dict[str, Any]) -> Conditioning:
    """A copy with these options on every entry."""
    entries = copied(conditioning)
    for _, options in entries:
        for key, value in marks.items():
            options[key] = value
    return entries


def one_per_image(conditionings: Sequence[Conditioning]) -> Conditioning:
    """Join one-image conditionings so that row i conditions image i.

    Tokens of unequal length cannot share a tensor, and padding would change the picture. So each
    length gets an entry of its own, which counts for its images alone and costs a denoiser pass.
    """
    if len(conditionings) == 1:
        return copied(conditionings[0])
    joined: Conditioning = []
    for entries in zip(*conditionings, strict=True):
        alike = defaultdict(list)
        for image, entry in enumerate(entries):
            alike[_layout(entry)].append(image)
        for images in alike.values():
            mine = set(images)
            rows = [entries[i if i in mine else images[0]] for i in range(len(entries))]
            tokens, options = _stack(rows)
            if len(alike) > 1:
                options = ForSomeImages(
                    options, torch.tensor([i in mine for i in range(len(rows))])
                )
            joined.append([tokens, options])
    return joined


def has_rows(key: str, value: Any) -> bool:
    """Token ids, as Anima's, are read by their model for a single prompt."""
    return (
        torch.is_tensor(value)
        and value.ndim > 1
        and (value.is_floating_point() or key == "attention_mask")
    )


def _layout(entry: list[Any]) -> Hashable:
    """Equal for entries that can be stacked."""
    tensors = ((key, value) for key, value in entry[1].items() if torch.is_tensor(value))
    return entry[0].shape, *(
        (key, value.shape if has_rows(key, value) else tuple(value.flatten().tolist()))
        for key, value in tensors
    )


def _stack(entries: Sequence[list[Any]]) -> tuple[Tensor, dict[str, Any]]:
    first = entries[0]
    if any(torch.is_tensor(value) and not has_rows(key, value) for key, value in first[1].items()):
        return first[0], dict(first[1])  # the same ids are the same prompt
    options = {
        key: torch.cat([entry[1][key] for entry in entries]) if torch.is_tensor(value) else value
        for key, value in first[1].items()
    }
    if (mask := options.get("attention_mask")) is not None and (mask == mask[:1]).all():
        options["attention_mask"] = mask[:1]  # some models take its sum for one prompt's length
    return per_image(torch.cat([entry[0] for entry in entries])), options
