"""Finding faces with MTCNN, and cutting them out."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch
from PIL import Image

Box = tuple[float, float, float, float]

CHIP = 224
PAPER_FACTOR, FINE_FACTOR = 0.5, 0.709
"""How much each level of the search pyramid shrinks. The paper's coarse one misses more faces."""

_SMALLEST_FACE, _LARGEST_SIDE = 20, 1024
SURE = 0.95
_RECHECKED = 80
# Where the eyes, nose and mouth corners sit in the aligned chips that FairFace was trained on.
_CHIP_LANDMARKS = np.array(
    [0.338 + 0.306j, 0.680 + 0.297j, 0.505 + 0.525j, 0.363 + 0.710j, 0.663 + 0.703j]
)


@dataclass(frozen=True)
class Face:
    box: Box
    """Left, top, right and bottom, in pixels, within the picture."""
    landmarks: np.ndarray
    """Five points as x + iy: the eyes, the nose, and the corners of the mouth."""
    confidence: float = 1.0

    @property
    def upside_down(self) -> bool:
        return bool(self.landmarks[3:].imag.mean() < self.landmarks[:2].imag.mean())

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
    if paper:
        return _detected(image, PAPER_FACTOR)
    return [face for face in possible_faces(image) if face.confidence >= SURE]


def possible_faces(image: Image.Image) -> list[Face]:
    """Doubtful ones too, the largest first."""
    return [_either_way_up(image, face) for face in _detected(image, FINE_FACTOR)]


def _detected(image: Image.Image, factor: float) -> list[Face]:
    scale = max(1, max(image.size) / _LARGEST_SIDE)
    size = round(image.width / scale), round(image.height / scale)
    if min(size) <= _SMALLEST_FACE:
        return []
    boxes, confidences, points = _detector(factor).detect(image.resize(size), landmarks=True)
    if boxes is None:
        return []
    faces = [
        Face(
            tuple((box.astype(float) * scale).clip(0, image.size * 2)),
            marks.astype(float) @ [scale, scale * 1j],
            float(confidence),
        )
        for box, confidence, marks in zip(boxes, confidences, points, strict=True)
    ]
    return sorted(faces, key=lambda face: -face.area)


def _either_way_up(image: Image.Image, face: Face) -> Face:
    """MTCNN often finds a face that is upside down, and then takes its eyes for the mouth."""
    left, top, right, bottom = square_around(face.box, 1.8)
    turned = image.crop((left, top, right, bottom)).resize((_RECHECKED, _RECHECKED)).rotate(180)
    others = [f for f in _detected(turned, FINE_FACTOR) if f.area > _RECHECKED**2 / 10]
    if (
        not others
        or others[0].confidence < 0.99
        or 1 - others[0].confidence > (1 - face.confidence) / 3
    ):
        return face
    landmarks = right + bottom * 1j - others[0].landmarks * (right - left) / _RECHECKED
    return Face(face.box, landmarks, others[0].confidence)


def square_around(box: Box, times: float) -> tuple[int, int, int, int]:
    left, top, right, bottom = box
    x, y, half = (left + right) / 2, (top + bottom) / 2, times * max(right - left, bottom - top) / 2
    return round(x - half), round(y - half), round(x + half), round(y + half)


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
