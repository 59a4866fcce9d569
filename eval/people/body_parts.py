"""Says which part of a person each place in a picture shows.

DINOv2 embeds each patch, and a linear head classifies it. `tools/body_parts.py` fits the head.
"""

from enum import IntEnum
from functools import cache
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from ..weights import Weights
from .network_input import MODELS_FOLDER, network_input, size_with_area

DINO = "facebook/dinov2-small"
HEAD_FILE = Path(__file__).with_name("body_parts.safetensors")
PATCHES_IN_A_PICTURE = 1600
_PATCH_SIZE = 14  # pixels


class Part(IntEnum):
    NOBODY = 0
    CLOTHES = 1
    SKIN = 2
    FACE = 3
    HAIR = 4
    HEADWEAR = 5


def part_chances(weights: Weights, image: Image.Image, patches: int) -> Tensor:
    """Returns the chance of each `Part`, as [parts, rows, columns] with about so many patches."""
    head = _load_head()
    features = patch_features(weights, image, patches)
    return functional.linear(features, head["weight"], head["bias"]).softmax(-1).permute(2, 0, 1)


def patch_features(weights: Weights, image: Image.Image, patches: int) -> Tensor:
    """Returns each patch's embedding joined to its neighbours' mean, as [rows, columns, width].

    DINOv2 uses some patches of a plain area to hold other things, so those need their neighbours.
    """
    dino = weights.network("Dinov2Model", DINO, MODELS_FOLDER)
    columns, rows = size_with_area(image.size, patches, least=1)
    pixels = network_input(image, (columns * _PATCH_SIZE, rows * _PATCH_SIZE))
    tokens = dino.module(pixel_values=pixels.to(dino.move_to_device())).last_hidden_state
    own = tokens[0, 1:].cpu().T.reshape(-1, rows, columns)  # the first token is not a patch
    around = functional.avg_pool2d(own, 3, stride=1, padding=1, count_include_pad=False)
    return torch.cat([own, around]).permute(1, 2, 0)


@cache
def _load_head() -> dict[str, Tensor]:
    return load_file(HEAD_FILE)
