"""Finding faces with MTCNN, and cutting them out."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch
from PIL import Image

CHIP = 224
PAPER_FACTOR, FINE_FACTOR = 0.5, 0.709
"""How much each level of the search pyramid shrinks. The paper's coarse one misses more faces."""

_SMALLEST_FACE, _LARGEST_SIDE = 20, 1024
_SURE = 0.95
# Where the eyes, nose and mouth corners sit in the aligned chips that FairFace was trained on.
_CHIP_LANDMARKS = np.array(
    [0.338 + 0.306j, 0.680 + 0.297j, 0.505 + 0.525j, 0.363 + 0.710j, 0.663 + 0.703j]
)


@dataclass(frozen=True)
class Face:
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, in pixels, within the picture."""
    landmarks: np.ndarray
    """Five points as x + iy: the eyes, the nose, and the corners of the mouth."""

    @property
    def area(self) -> float:
        left, top, right, bottom = self.box
        return (right - left) * (bottom - top)


@cache
def _detector(factor: float) -> Any:
    from facenet_pytorch import MTCNN

    # It stays on the CPU: it is 2 MB, and most of its work is not done in tensors.
    with torch.random.fork_rng([]):
        return MTCNN(min_face_size=_SMALLEST_FACE, thresholds=[0.6, 0.7, 0.7], factor=factor)


def find_faces(image: Image.Image, paper: bool = False) -> list[Face]:
    """The largest first. With `paper`, the paper's search, which also keeps doubtful faces."""
    scale = max(1, max(image.size) / _LARGEST_SIDE)
    size = round(image.width / scale), round(image.height / scale)
    if min(size) <= _SMALLEST_FACE:
        return []
    detector = _detector(PAPER_FACTOR if paper else FINE_FACTOR)
    boxes, confidences, points = detector.detect(image.resize(size), landmarks=True)
    if boxes is None:
        return []
    faces = [
        Face(
            tuple((box.astype(float) * scale).clip(0, image.size * 2)),
            marks.astype(float) @ [scale, scale * 1j],
        )
        for box, confidence, marks in zip(boxes, confidences, points, strict=True)
        if paper or confidence >= _SURE
    ]
    return sorted(faces, key=lambda face: -face.area)


def aligned_chip(image: Image.Image, face: Face) -> Image.Image:
    """The face turned and scaled so that its landmarks sit where FairFace expects them."""
    # As complex numbers, a similarity transform is a straight line.
    turn, shift = np.polyfit(_CHIP_LANDMARKS * CHIP, face.landmarks, 1)
    if (shrink := int(abs(turn))) > 1:  # the transform does not antialias
        image, turn, shift = image.reduce(shrink), turn / shrink, shift / shrink
    matrix = (turn.real, -turn.imag, shift.real, turn.imag, turn.real, shift.imag)
    return image.transform((CHIP, CHIP), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)


def stretched_chip(image: Image.Image, face: Face) -> Image.Image:
    """The paper's crop: the detector's box, stretched to a square."""
    left, top, right, bottom = map(int, face.box)
    return image.crop((left, top, right, bottom)).resize((CHIP, CHIP), Image.Resampling.BILINEAR)
