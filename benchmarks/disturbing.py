"""A stand-in for an edit model, whose every change is known: it drifts and recolours as real ones do."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image
from skimage import color, transform

from ..eval.people.boxes import Box
from ..recasting.planes import Size

MAX_SHIFT = 20  # pixels
MAX_ZOOM = 0.06
_OTHER_SHAPES = ((1.125, 1.044), (0.725, 0.696), (1.0, 0.875), (0.92, 1.08))  # width and height
_GRAIN = 0.008
_JPEG_QUALITY = 90


@dataclass(frozen=True)
class Disturbance:
    """What the stand-in does to a whole crop."""

    size: Size
    box: Box
    """Where the crop's frame lands in the result."""
    gains: tuple[float, float, float] = (1, 1, 1)
    gamma: float = 1
    lift: float = 0
    seed: int = 0

    def __call__(self, crop: np.ndarray) -> np.ndarray:
        """Takes and returns RGB from 0 to 1. Grain and JPEG stand for the model's own noise."""
        left, top, right, bottom = self.box
        across, down = crop.shape[1] / (right - left), crop.shape[0] / (bottom - top)
        # scikit-image counts from a pixel's middle, and a box from its corner.
        origin = (0.5 - left) * across - 0.5, (0.5 - top) * down - 0.5
        inverse = transform.AffineTransform(scale=(across, down), translation=origin)
        moved = transform.warp(crop, inverse, output_shape=self.size[::-1], order=3)
        tinted = self.lift + np.multiply(self.gains, moved**self.gamma)
        grainy = tinted + np.random.default_rng(self.seed).normal(0, _GRAIN, (*moved.shape[:2], 1))
        file = io.BytesIO()
        image = Image.fromarray((255 * grainy.clip(0, 1)).round().astype(np.uint8))
        image.save(file, "JPEG", quality=_JPEG_QUALITY)
        return np.asarray(Image.open(file)) / np.float32(255)


def random_disturbance(crop: Size, seed: int) -> Disturbance:
    """Each is shifted, zoomed and recoloured. Three in four are stretched, padded or trimmed too."""
    random = np.random.default_rng(seed)
    reshaping = ("none", "stretch", "pad", "trim")[seed % 4]
    scales = np.ones(2) if reshaping == "none" else np.array(random.choice(_OTHER_SHAPES))
    size = (crop * scales).round()
    scales = size / crop
    if reshaping in ("pad", "trim"):
        scales[:] = scales.min() if reshaping == "pad" else scales.max()
    half = crop * scales * (1 + random.uniform(-MAX_ZOOM, MAX_ZOOM)) / 2
    middle = size / 2 + scales * random.uniform(-MAX_SHIFT, MAX_SHIFT, 2)
    brightness = random.uniform(0.88, 1.06)
    return Disturbance(
        size=(int(size[0]), int(size[1])),
        box=tuple(np.concatenate([middle - half, middle + half]).tolist()),
        gains=tuple((brightness * random.uniform(0.94, 1.06, 3)).tolist()),
        gamma=random.uniform(0.88, 1.14),
        lift=random.uniform(-0.02, 0.02),
        seed=seed,
    )


def with_other_skin(crop: np.ndarray, skin: np.ndarray) -> np.ndarray:
    """Makes light skin dark, and dark skin light, inside an opacity [height, width]."""
    lab = color.rgb2lab(crop)
    is_light = np.average(lab[..., 0], weights=skin + 1e-9) > 45
    other = color.lab2rgb(lab * (0.55, 1, 1) if is_light else lab * (0.8, 1, 1) + (30, 0, 0))
    return crop + skin[..., None] * (other - crop)
