"""Outlines on SAM's grid, each with the head that it holds. All arrays are [GRID, GRID]."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .body_parts import Part
from .boxes import Box
from .segmenter import GRID, Cell, Segmenter
from .shapes import pieces_of

_MIN_HEAD_AREA = 20  # cells
_SMOOTHING = 0.6  # cells; where SAM is unsure, it answers with a chequered pattern
_MIN_CHANCE_APART = 0.5  # of being a person, for a piece that is apart from the rest
_SPECK = 0.004  # of an outline's area
_WORTH_INCLUDING = 0.25  # an outline is the better for any cell with this chance of being a person
_WEIGHT_OF_COVERING = 0.4  # beside SAM's trust, which has the weight 1


@dataclass(frozen=True, eq=False)
class Silhouette:
    logits: np.ndarray
    """Positive inside the outline."""
    head: np.ndarray
    """Booleans for the face, hair and headwear. None is true if no head shows."""
    trust: float
    """From 0 to 1."""

    @cached_property
    def mask(self) -> np.ndarray:
        return self.logits > 0


class Tracer:
    """Traces silhouettes in one picture. `chances` is each `Part`'s, as [parts, GRID, GRID]."""

    def __init__(self, segmenter: Segmenter, chances: np.ndarray) -> None:
        self.segmenter = segmenter
        self.somebody = 1 - chances[Part.NOBODY]
        on_head = chances[[Part.FACE, Part.HAIR, Part.HEADWEAR]].sum(0)
        self.heads = on_head > np.maximum(self.somebody - on_head, chances[Part.NOBODY] / 2)

    def count_as_head(self, box: Box) -> None:
        """Adds a head that is known in another way, for the silhouettes that are made from now on."""
        left, top, right, bottom = map(round, box)
        self.heads[top:bottom, left:right] = True

    def choices(
        self, box: Box | None = None, inside: Sequence[Cell] = (), outside: Sequence[Cell] = ()
    ) -> list[Silhouette]:
        """Returns SAM's three answers, such as a sleeve, a jacket and its wearer."""
        from scipy import ndimage

        outlines, trusts = self.segmenter.outlines(box, inside, outside)
        outlines = ndimage.gaussian_filter(outlines, (0, _SMOOTHING, _SMOOTHING))
        return [self.silhouette(*answer) for answer in zip(outlines, trusts.tolist(), strict=True)]

    def person(
        self, box: Box, inside: Sequence[Cell] = (), outside: Sequence[Cell] = ()
    ) -> Silhouette:
        """Returns the answer that SAM trusts, and that covers most of what looks like a person."""
        choices = self.choices(box, inside, outside)
        gains = np.array([(self.somebody[each.mask] - _WORTH_INCLUDING).sum() for each in choices])
        covering = gains / max(1, np.abs(gains).max())
        trusts = np.array([each.trust for each in choices])
        return choices[int(np.argmax(trusts + _WEIGHT_OF_COVERING * covering))]

    def silhouette(self, logits: np.ndarray, trust: float) -> Silhouette:
        logits = _tidied(logits)
        for piece in pieces_of(logits > 0)[1:]:
            if self.somebody[piece].mean() < _MIN_CHANCE_APART:
                logits = np.where(piece, -logits, logits)
        heads = pieces_of((logits > 0) & self.heads, _MIN_HEAD_AREA)
        return Silhouette(logits, heads[0] if heads else covered_by([]), trust)

    def joined(self, person: Silhouette, part: Silhouette) -> Silhouette:
        return self.silhouette(np.maximum(person.logits, part.logits), person.trust)

    def separated(self, people: Sequence[Silhouette]) -> list[Silhouette]:
        """Gives each cell that several people cover to the one whose logit is highest."""
        separate = []
        for person in people:
            others = [other.logits for other in people if other is not person]
            rival = np.max([np.zeros_like(person.logits), *others], axis=0)
            separate.append(self.silhouette(person.logits - rival, person.trust))
        return separate


def covered_by(people: Sequence[Silhouette]) -> np.ndarray:
    return np.any([np.zeros((GRID, GRID), bool), *(person.mask for person in people)], axis=0)


def _tidied(logits: np.ndarray) -> np.ndarray:
    """Removes an outline's specks, and then fills its pinholes."""
    from scipy import ndimage

    least_area = _SPECK * np.count_nonzero(logits > 0)
    for side in (1, -1):
        labels, _ = ndimage.label(side * logits > 0)
        is_small = (np.bincount(labels.ravel()) < least_area)[labels] & (labels > 0)
        logits = np.where(is_small, -side * np.abs(logits).clip(min=1), logits)
    return logits
