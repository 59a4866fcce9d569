"""Finds where a crop lies in an edit of it, which may be resized, padded, shifted and zoomed.

Both pictures are reduced to their edges, at an even contrast, so that a change of colour or light
does not count. A search at a small size finds the rough place. Gauss-Newton steps at larger sizes
then refine it, and trust each spot only as far as the two pictures agree around it.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..eval.people.boxes import Box, box_height, box_width, centre
from .planes import Size, at_most, blurred, grey, resized, size_of

_SEARCH_SIDE = 64
_SMALL_SIDES = (64, 128)  # each candidate is refined at these sizes
_LARGE_SIDES = (256, 512)  # and the best one at these
_ZOOMS = 1.04 ** np.arange(-7, 8)
_MAX_SHIFT = 0.22  # of the crop's side
_CANDIDATES = 3
_COST_OF_MOVING = 0.15  # in agreement, for a move by the crop's whole side

_FINE_BLUR, _COARSE_BLUR = 0.7, 3.0  # pixels
_FAINT_CONTRAST = 0.008  # fainter edges than this are mostly noise
_AGREEMENT_BLUR = 4.0
FAINT_EDGES = 0.05  # as a mean square of what `edges` returns
_MAX_STEPS = 8
_SETTLED_STEP = 0.02  # pixels
_DAMPING = 1e-4
_PULL_TO_SHAPE = 5e-5
# A move that goes no further than one of these, in pixels, and adds no more agreement, is taken for
# none. The edit is then pasted without resampling.
_DOUBTFUL_MOVES = ((0.5, math.inf), (1.0, 0.03), (math.inf, 0.01))


@dataclass(frozen=True)
class Alignment:
    """Where a crop lies in its edit."""

    box: Box
    """The crop's frame, in the edit's pixels. It may reach past the edit's edges."""
    drift: float
    """How far the editor moved the crop's corners at most, in the crop's pixels, resizing aside."""


def line_up(crop: np.ndarray, edit: np.ndarray, trust: np.ndarray) -> Alignment:
    """Both pictures are RGB. `trust`, at any size, is from 0 where the edit should differ to 1."""
    frames = _plain_frames(size_of(crop), size_of(edit))
    matcher = _Matcher(grey(crop), grey(edit), trust, frames)

    def merit(box: Box) -> float:
        moved = min(_distance(box, frame, (1, 1)) for frame in frames)
        return matcher.agreement(box, _SMALL_SIDES[-1]) - _COST_OF_MOVING * moved

    starts = [*frames, *matcher.search()]
    best = max((matcher.refined(start, _SMALL_SIDES) for start in starts), key=merit)
    best = matcher.refined(best, _LARGE_SIDES)

    frame = min(frames, key=lambda frame: _distance(best, frame, (1, 1)))
    drift = _distance(best, frame, size_of(crop))
    gain = matcher.agreement(best, _LARGE_SIDES[-1]) - matcher.agreement(frame, _LARGE_SIDES[-1])
    if any(drift <= furthest and gain <= most for furthest, most in _DOUBTFUL_MOVES):
        return Alignment(frame, 0)
    return Alignment(best, drift)


def edges(plane: np.ndarray) -> np.ndarray:
    """Returns a plane's edges, from about -1 to 1 wherever they are not faint."""
    detail = blurred(plane, _FINE_BLUR) - blurred(plane, _COARSE_BLUR)
    return detail / np.sqrt(blurred(detail**2, _COARSE_BLUR) + _FAINT_CONTRAST**2)


def local_agreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Returns how alike two planes of edges are around each pixel: 1 if equal, and 0 if unrelated."""
    energy = blurred(first**2 + second**2, _AGREEMENT_BLUR)
    return 1 - blurred((first - second) ** 2, _AGREEMENT_BLUR) / (energy + FAINT_EDGES)


def inside(box: Box, size: Size, edit_size: Size) -> np.ndarray:
    """Returns which pixels of the box, scaled to `size`, lie within the edit."""
    left, top, _, _ = box
    xs = left + (np.arange(size[0]) + 0.5) * box_width(box) / size[0]
    ys = top + (np.arange(size[1]) + 0.5) * box_height(box) / size[1]
    return np.outer((ys >= 0) & (ys <= edit_size[1]), (xs >= 0) & (xs <= edit_size[0]))


def _plain_frames(crop_size: Size, edit_size: Size) -> list[Box]:
    """Returns the crop's frame if it was only stretched, or padded, or trimmed to the edit's shape."""
    (crop_width, crop_height), (width, height) = crop_size, edit_size
    frames: list[Box] = [(0, 0, width, height)]
    if crop_width * height != crop_height * width:
        for scale in (width / crop_width, height / crop_height):
            frames.append(_box_at((width / 2, height / 2), crop_width * scale, crop_height * scale))
    return frames


def _box_at(middle: tuple[float, float], width: float, height: float) -> Box:
    x, y = middle
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def _distance(box: Box, frame: Box, size: Size) -> float:
    """Returns the furthest that an edge of the box is from the frame's, if the frame has that size."""
    scales = (size[0] / box_width(frame), size[1] / box_height(frame)) * 2
    return float(np.abs(np.subtract(box, frame) * scales).max())


def _stretch(box: Box, frame: Box) -> float:
    """Returns by what share the box is wider for its height than the frame is."""
    return math.log(box_width(box) / box_height(box) * box_height(frame) / box_width(frame))


class _Matcher:
    """Compares the crop's edges with those of a box in the edit, at any of several sizes."""

    def __init__(
        self, crop: np.ndarray, edit: np.ndarray, trust: np.ndarray, frames: list[Box]
    ) -> None:
        self._edit_size = size_of(edit)
        self._frames = frames
        self._crop_edges, self._trust, self._edits = {}, {}, {}
        for side in {*_SMALL_SIDES, *_LARGE_SIDES}:
            size = at_most(size_of(crop), side)
            self._crop_edges[side] = edges(resized(crop, size))
            self._trust[side] = resized(trust, size).clip(0, 1)
            self._edits[side] = resized(edit, at_most(self._edit_size, 2 * side))

    def _edit_edges(self, box: Box, side: int) -> tuple[np.ndarray, np.ndarray]:
        """Returns the edges in that box of the edit, and how far each pixel is trusted."""
        edit, size = self._edits[side], size_of(self._crop_edges[side])
        scales = np.tile(np.divide(size_of(edit), self._edit_size), 2)
        plane = resized(edit, size, tuple(np.multiply(box, scales).tolist()))
        return edges(plane), self._trust[side] * inside(box, size, self._edit_size)

    def agreement(self, box: Box, side: int) -> float:
        """Returns the correlation of the two pictures' edges."""
        old = self._crop_edges[side]
        new, trust = self._edit_edges(box, side)
        energy = (self._trust[side] * (old**2 + new**2 + FAINT_EDGES)).sum()
        return float(2 * (trust * old * new).sum() / max(energy, 1))

    def search(self) -> list[Box]:
        """Returns the few boxes that agree best, of every zoom and whole shift at a small size."""
        from scipy.signal import fftconvolve

        old = self._crop_edges[_SEARCH_SIDE] * self._trust[_SEARCH_SIDE]
        width, height = size_of(old)
        reach_x, reach_y = int(_MAX_SHIFT * width), int(_MAX_SHIFT * height)
        shifts = np.s_[
            height - 1 - reach_y : height + reach_y, width - 1 - reach_x : width + reach_x
        ]
        found = []
        for frame in self._frames:
            for zoom in _ZOOMS:
                box = _box_at(centre(frame), zoom * box_width(frame), zoom * box_height(frame))
                new, _ = self._edit_edges(box, _SEARCH_SIDE)
                scores = fftconvolve(new, old[::-1, ::-1])[shifts]
                row, column = np.unravel_index(scores.argmax(), scores.shape)
                x = centre(box)[0] + int(column - reach_x) * box_width(box) / width
                y = centre(box)[1] + int(row - reach_y) * box_height(box) / height
                found.append((scores.max(), _box_at((x, y), box_width(box), box_height(box))))
        return [box for _, box in sorted(found, reverse=True)[:_CANDIDATES]]

    def refined(self, box: Box, sides: tuple[int, ...]) -> Box:
        for side in sides:
            width, height = size_of(self._crop_edges[side])
            for _ in range(_MAX_STEPS):
                moves = self._step(box, side)
                scales = (box_width(box) / width, box_height(box) / height) * 2
                box = tuple(np.add(box, moves * scales).tolist())
                if np.abs(moves).max() < _SETTLED_STEP:
                    break
        return box

    def _step(self, box: Box, side: int) -> np.ndarray:
        """Returns how far to move the box's four edges, in pixels at that size."""
        old = self._crop_edges[side]
        new, trust = self._edit_edges(box, side)
        weights = trust * local_agreement(old, new).clip(0, 1) ** 2
        down, across = np.gradient((old + new) / 2)
        height, width = old.shape
        x = (np.arange(width, dtype=np.float32) + 0.5) / width
        y = (np.arange(height, dtype=np.float32)[:, None] + 0.5) / height
        effects = np.stack([across * (1 - x), down * (1 - y), across * x, down * y]).reshape(4, -1)
        weighted = effects * weights.ravel()
        curvature = weighted @ effects.T + _DAMPING * old.size * np.eye(4)
        slope = weighted @ (old - new).ravel()

        # Upright lines alone say nothing of the height, which then follows the width's zoom.
        stretch = min((_stretch(box, frame) for frame in self._frames), key=abs)
        widening = np.array([-1 / width, 1 / height, 1 / width, -1 / height])
        pull = _PULL_TO_SHAPE * old.size**2 * widening
        moves = np.linalg.solve(curvature + np.outer(pull, widening), slope - pull * stretch)
        return moves.clip(-_COARSE_BLUR, _COARSE_BLUR)
