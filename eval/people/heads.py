"""Turns a silhouette into a `Person`, with a box for the head whether or not a face shows."""

from collections.abc import Sequence

import numpy as np

from .bodies import estimate_head
from .boxes import Box, centre, rescaled
from .faces import Face
from .finding import Person
from .segmenter import GRID, GRID_SIZE
from .shapes import box_around, covers, grown, share_of
from .silhouettes import Silhouette, covered_by

# A head with its hair is measured by its width, since long hair has no end that means anything.
_HEIGHT_PER_WIDTH = 1.25
_MAX_HEIGHT_PER_VISIBLE_WIDTH = 2.5  # where the picture's edge or a neighbour hides the rest
_BROW_TO_CHIN = 0.72  # of the whole head's height
_FACE_WIDTH = 0.8  # of its height from the brow to the chin
_WIDE_ROW_PERCENTILE = 80
_CROWN_ROWS = 3
_MIN_HEAD_IN_FACE = 0.25  # of the head, for a doubtful face
_MIN_FACE_ON_HEAD = 0.4  # of the face's box


def people_of(
    silhouettes: Sequence[Silhouette], faces: Sequence[Face], size: tuple[int, int]
) -> list[Person]:
    """Returns the people of a picture of that size, each with whichever of its faces is theirs."""
    anybody = covered_by(silhouettes)
    return [_person_of(each, anybody & ~each.mask, faces, size) for each in silhouettes]


def _person_of(
    silhouette: Silhouette, others: np.ndarray, faces: Sequence[Face], size: tuple[int, int]
) -> Person:
    box = rescaled(box_around(silhouette.mask), GRID_SIZE, size)
    own_faces = [face for face in faces if _is_on(silhouette, face, size)]
    if own_faces:
        face = max(own_faces, key=lambda face: face.is_sure)
        return Person(box, face.box, face)
    if silhouette.head.any():
        return Person(box, _head_box(silhouette.head, others, size))
    return Person(box, estimate_head(box))


def _is_on(silhouette: Silhouette, face: Face, size: tuple[int, int]) -> bool:
    box = rescaled(face.box, size, GRID_SIZE)
    if face.is_sure:
        return covers(silhouette.mask, centre(box))
    left, top, right, bottom = map(round, box)
    cells = np.zeros_like(silhouette.head)
    cells[top:bottom, left:right] = True
    is_on_head = share_of(cells, silhouette.head) > _MIN_FACE_ON_HEAD
    return is_on_head and share_of(silhouette.head, cells) > _MIN_HEAD_IN_FACE


def _head_box(head: np.ndarray, others: np.ndarray, size: tuple[int, int]) -> Box:
    """Returns where the face is, or would be if the head were turned to us."""
    cell_width, cell_height = (side / GRID for side in size)
    _, top, _, bottom = box_around(head)
    width = np.percentile(head[top:bottom].sum(1), _WIDE_ROW_PERCENTILE) * cell_width
    crown = head.copy()
    crown[top + _CROWN_ROWS :] = False
    is_half_hidden = crown[:, [0, -1]].any() or (grown(crown, 2) & others).any()
    tallest = width * (_MAX_HEIGHT_PER_VISIBLE_WIDTH if is_half_hidden else _HEIGHT_PER_WIDTH)
    height = float(min((bottom - top) * cell_height, tallest))
    _, columns = np.nonzero(head[top : top + max(1, round(height / cell_height))])
    x, chin = float(columns.mean() + 0.5) * cell_width, top * cell_height + height
    half_width = _FACE_WIDTH * _BROW_TO_CHIN * height / 2
    return max(0, x - half_width), chin - _BROW_TO_CHIN * height, min(size[0], x + half_width), chin
