"""One image's part of a conditioning that was made for a batch."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from .baselines.concept_algebra import Algebra
from .conditioning import Conditioning, has_rows
from .per_image import ForSomeImages
from .plugins.riidl import RiidlMark


def row_of(tensor: Tensor, image: int) -> Tensor:
    """Fewer rows than images are taken in turn, as the host takes them."""
    return tensor[image % len(tensor), None].as_subclass(Tensor)


def for_one_image(conditioning: Conditioning, image: int) -> Conditioning:
    return [
        [row_of(tokens, image), {key: _own(key, value, image) for key, value in options.items()}]
        for tokens, options in conditioning
        if not isinstance(options, ForSomeImages) or options.images[image]
    ]


def _own(key: str, value: Any, image: int) -> Any:
    if key == "strength" and torch.is_tensor(value):
        return float(row_of(value, image))
    if has_rows(key, value):
        return row_of(value, image)
    if isinstance(value, RiidlMark):
        return replace(value, offsets={s: row_of(o, image) for s, o in value.offsets.items()})
    if isinstance(value, Algebra):
        shares = None if value.shares is None else row_of(value.shares, image)
        return replace(value, targets=[value.targets[image % len(value.targets)]], shares=shares)
    if type(value) in (list, tuple):
        return type(value)(_own(key, each, image) for each in value)
    return value
