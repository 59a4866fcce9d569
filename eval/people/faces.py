"""Finds faces with the MTCNN detector."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch
from PIL import Image

from .boxes import Box, area, box_height, edge_limits, square_around

# How much each level of MTCNN's image pyramid shrinks. The paper's coarse step misses more faces.
_PYRAMID_STEP = 0.709
_PAPER_PYRAMID_STEP = 0.5
_MIN_FACE_SIZE = 20  # pixels
_MAX_SEARCH_SIZE = 1024  # pixels; a larger picture is shrunk for the search
_MAX_CLOSE_SEARCH_SIZE = 2048  # for a picture that shows no face when it is shrunk so far
_SURE_CONFIDENCE = 0.95
# The quick search takes a face that fits this often into the picture's side, or that has this share
# of the largest face's height.
_USUAL_FACES_ACROSS = 20
_SMALLEST_BESIDE_LARGEST = 1 / 3
# The second look at a face, turned over: the crop's side in face sizes, and then in pixels.
_TURNED_CROP_SCALE = 1.8
_TURNED_CROP_SIZE = 80
_MIN_TURNED_AREA = _TURNED_CROP_SIZE**2 / 10  # a smaller face in that crop is somebody else's
_MIN_TURNED_CONFIDENCE = 0.99
_UPRIGHT_CONFIDENCE = 0.999  # the detector is not this sure of a face that is upside down
_TURNED_DOUBT_RATIO = 3  # the detector must doubt the turned face this many times less


@dataclass(frozen=True)
class Face:
    """A face that the detector found. Its box is in pixels, and lies within the picture."""

    box: Box
    landmarks: np.ndarray
    """Five points as complex numbers x + iy: both eyes, the nose, and both corners of the mouth."""
    confidence: float = 1.0

    @property
    def is_sure(self) -> bool:
        return self.confidence >= _SURE_CONFIDENCE

    @property
    def eyes(self) -> np.ndarray:
        return self.landmarks[:2]

    @property
    def nose(self) -> complex:
        return self.landmarks[2]

    @property
    def mouth(self) -> np.ndarray:
        return self.landmarks[3:]

    @property
    def upside_down(self) -> bool:
        return bool(self.mouth.imag.mean() < self.eyes.imag.mean())


def find_possible_faces(image: Image.Image) -> list[Face]:
    """Returns every face, doubtful ones too, the largest first."""
    return [_fix_if_upside_down(image, face) for face in _detect(image, _PYRAMID_STEP)]


def find_prominent_faces(image: Image.Image) -> list[Face]:
    """Like `find_possible_faces`, but it may pass over small faces beside a much larger one.

    MTCNN spends most of its time on the smallest faces. This leaves out those levels of its pyramid,
    and keeps the others as they are, so that a face gets the same box from both searches.
    """
    usual_size = math.sqrt(image.width * image.height) / _USUAL_FACES_ACROSS
    skipped = _levels_below(usual_size, image)
    faces = _detect(image, _PYRAMID_STEP, skipped)
    may_skip = _levels_below(_SMALLEST_BESIDE_LARGEST * _largest_sure_height(faces), image)
    if may_skip < skipped:
        faces = _detect(image, _PYRAMID_STEP, may_skip)
    if not _largest_sure_height(faces) and max(image.size) > _MAX_SEARCH_SIZE:
        closer = _detect(image, _PYRAMID_STEP, search_size=_MAX_CLOSE_SEARCH_SIZE)
        faces = closer if _largest_sure_height(closer) else faces
    return [_fix_if_upside_down(image, face) for face in faces]


def _largest_sure_height(faces: list[Face]) -> float:
    return max((box_height(face.box) for face in faces if face.is_sure), default=0)


def _levels_below(face_size: float, image: Image.Image) -> int:
    """Counts the levels of the pyramid that are needed only for faces smaller than this."""
    smallest = _MIN_FACE_SIZE * max(1, max(image.size) / _MAX_SEARCH_SIZE)
    return int(math.log(smallest / max(face_size, smallest), _PYRAMID_STEP))


def find_faces_as_paper(image: Image.Image) -> list[Face]:
    """Returns the faces that the paper's coarser search finds, doubtful ones too, the largest first."""
    return _detect(image, _PAPER_PYRAMID_STEP)


@cache
def _detector(pyramid_step: float, min_face_size: float) -> Any:
    from facenet_pytorch import MTCNN

    # It stays on the CPU: it is 2 MB, and most of its work is not done in tensors.
    with torch.random.fork_rng([]):
        mtcnn = MTCNN(min_face_size=min_face_size, thresholds=[0.6, 0.7, 0.7], factor=pyramid_step)
    return mtcnn.to(memory_format=torch.channels_last)  # pooling is much faster that way


def _detect(
    image: Image.Image,
    pyramid_step: float,
    skipped_levels: int = 0,
    search_size: int = _MAX_SEARCH_SIZE,
) -> list[Face]:
    scale = max(1, max(image.size) / search_size)
    size = round(image.width / scale), round(image.height / scale)
    min_face_size = _MIN_FACE_SIZE / pyramid_step**skipped_levels
    if min(size) <= min_face_size:
        return []
    detector = _detector(pyramid_step, min_face_size)
    # MTCNN shrinks the picture and its crops many times, which is quicker with each colour stored apart.
    planes = torch.from_numpy(np.array(image.resize(size))).permute(2, 0, 1).contiguous()
    boxes, confidences, points = detector.detect(planes.permute(1, 2, 0), landmarks=True)
    if boxes is None:
        return []
    faces = []
    for box, confidence, xy in zip(boxes, confidences, points, strict=True):
        full_size_box = (box.astype(float) * scale).clip(0, edge_limits(image.size))
        landmarks = xy.astype(float) @ [scale, scale * 1j]  # [5, 2] to five complex numbers
        faces.append(Face(tuple(full_size_box), landmarks, float(confidence)))
    return sorted(faces, key=lambda face: -area(face.box))


def _fix_if_upside_down(image: Image.Image, face: Face) -> Face:
    """Looks at the face again, turned over, and takes those landmarks if they are much surer.

    MTCNN often finds a face that is upside down, and then takes its eyes for the mouth.
    """
    if face.confidence > _UPRIGHT_CONFIDENCE:
        return face
    left, top, right, bottom = square_around(face.box, _TURNED_CROP_SCALE)
    crop = image.crop((left, top, right, bottom)).resize((_TURNED_CROP_SIZE, _TURNED_CROP_SIZE))
    candidates = _detect(crop.rotate(180), _PYRAMID_STEP, skipped_levels=1)
    if not candidates or area(candidates[0].box) <= _MIN_TURNED_AREA:
        return face
    turned = candidates[0]
    is_much_surer = 1 - turned.confidence <= (1 - face.confidence) / _TURNED_DOUBT_RATIO
    if turned.confidence < _MIN_TURNED_CONFIDENCE or not is_much_surer:
        return face
    landmarks = right + bottom * 1j - turned.landmarks * (right - left) / _TURNED_CROP_SIZE
    return Face(face.box, landmarks, turned.confidence)
