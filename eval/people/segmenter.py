"""Asks SAM for the outline of whatever is in a box, or at some points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image

from ..weights import Network, Weights
from .boxes import Box
from .network_input import MODELS_FOLDER, network_input

SAM = "facebook/sam2.1-hiera-tiny"
SAM_FOR_OLD_TRANSFORMERS = "facebook/sam-vit-base"
"""SAM 2 came with transformers 4.56, and ComfyUI also runs on older ones."""
GRID = 256
"""SAM answers on a square of so many cells a side, which is stretched over the picture."""
GRID_SIZE = (GRID, GRID)
Cell = tuple[float, float]
"""A place on the grid: across, and down."""

_INPUT_SIZE = 1024
_WORKING_MEMORY = 2**30  # it peaks at 0.3 GiB on a CPU
_WORKING_MEMORY_OF_OLD_SAM = 2 * 2**30  # it peaks at 1.56 GiB


class Segmenter:
    """SAM, having looked at one picture. Boxes and points are in cells of the grid."""

    def __init__(self, weights: Weights, image: Image.Image) -> None:
        self.sam = _load_sam(weights)
        pixels = network_input(image, (_INPUT_SIZE, _INPUT_SIZE)).to(self.sam.move_to_device())
        self.embeddings = self.sam.module.get_image_embeddings(pixels)

    def outlines(
        self, box: Box | None = None, inside: Sequence[Cell] = (), outside: Sequence[Cell] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns three outlines as logits [3, GRID, GRID], and SAM's trust in each, from 0 to 1."""
        scale = _INPUT_SIZE / GRID
        hints: dict[str, Any] = {}
        if box:
            hints["input_boxes"] = torch.tensor([[box]]).float() * scale
        if inside:
            hints["input_points"] = torch.tensor([[[*inside, *outside]]]).float() * scale
            hints["input_labels"] = torch.tensor([[[1] * len(inside) + [0] * len(outside)]])
        device = self.sam.move_to_device()
        hints = {name: hint.to(device) for name, hint in hints.items()}
        output = self.sam.module(image_embeddings=self.embeddings, multimask_output=True, **hints)
        return output.pred_masks[0, 0].cpu().numpy(), output.iou_scores[0, 0].cpu().numpy()


def _load_sam(weights: Weights) -> Network:
    import transformers

    if hasattr(transformers, "Sam2Model"):
        return weights.network("Sam2Model", SAM, MODELS_FOLDER, _WORKING_MEMORY)
    return weights.network(
        "SamModel", SAM_FOR_OLD_TRANSFORMERS, MODELS_FOLDER, _WORKING_MEMORY_OF_OLD_SAM
    )
