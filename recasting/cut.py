"""A cut: a window of a picture that is taken out, so that some of its people can be changed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..eval.people.boxes import Box, box_height, box_width
from ..eval.people.found import Found
from .painted import Painted
from .planes import Size, Window, as_rgb, at_most, resized, sampled

_SKETCH_SIDE = 512


@dataclass(frozen=True, eq=False)
class Cut:
    """It holds the picture itself, and no copy.

    Three sizes occur. The model sees `size`. What it drew is corrected at `work_size`, and outlines
    are worked out at `sketch_size`. None of them grows with the picture.
    """

    picture: np.ndarray
    """[height, width, 3 or 4], as floats from 0 to 1 or as bytes."""
    found: Found
    people: tuple[int, ...]
    """Who changes, by their index in `found`."""
    window: Window
    size: Size

    @property
    def window_size(self) -> Size:
        left, top, right, bottom = self.window
        return right - left, bottom - top

    @property
    def work_size(self) -> Size:
        return min(self.size, self.window_size)

    @property
    def sketch_size(self) -> Size:
        return at_most(self.work_size, _SKETCH_SIDE)

    @cached_property
    def crop(self) -> np.ndarray:
        """The window as the model sees it, in RGB."""
        return as_rgb(resized(self.picture, self.size, self.window))

    def crop_at_work_size(self) -> np.ndarray:
        if self.work_size == self.size:
            return self.crop
        return as_rgb(resized(self.picture, self.work_size, self.window))

    @cached_property
    def sketch(self) -> Found:
        """All the picture's people, with their masks and boxes in a crop of `sketch_size`."""

        def small(mask: np.ndarray) -> np.ndarray:
            return sampled(mask, self.sketch_size, self.window)

        found = self.found
        people = [
            replace(
                person,
                box=self.box_in_crop(person.box, self.sketch_size),
                head=self.box_in_crop(person.head, self.sketch_size),
            )
            for person in found.people
        ]
        skin_and_hair = None if found.skin_and_hair is None else small(found.skin_and_hair)
        masks = np.stack([small(mask) for mask in found.masks])
        if isinstance(found, Painted):
            return Painted(people, masks, small(found.opacity))
        background = None if found.background is None else small(found.background)
        return Found(people, masks, skin_and_hair=skin_and_hair, background=background)

    def box_in_crop(self, box: Box, size: Size) -> Box:
        """Returns where a box of the picture lies in a crop of that size."""
        left, top, _, _ = self.window
        across = size[0] / box_width(self.window)
        down = size[1] / box_height(self.window)
        return (
            (box[0] - left) * across,
            (box[1] - top) * down,
            (box[2] - left) * across,
            (box[3] - top) * down,
        )
