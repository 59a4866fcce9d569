"""Between the host's IMAGE tensors and Pillow."""

import numpy as np
import torch
from PIL import Image
from torch import Tensor


def to_tensor(image: Image.Image) -> Tensor:
    """A batch of one, [1, height, width, 3] in 0..1."""
    return torch.from_numpy(np.array(image.convert("RGB")))[None] / 255


def to_image(pixels: Tensor) -> Image.Image:
    """One image, [height, width, 1, 3 or 4] in 0..1, with any transparency laid over white."""
    pixels = pixels.float().cpu().nan_to_num().clamp(0, 1)
    if pixels.shape[-1] == 4:
        pixels = torch.lerp(torch.ones(3), pixels[..., :3], pixels[..., 3:])
    # Rounded down as Save Image does, so that the saved file gives the same readings.
    return Image.fromarray((pixels.expand(-1, -1, 3) * 255).byte().numpy())
