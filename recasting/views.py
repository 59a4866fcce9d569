"""Views: the windows of a picture that Recast samples, each at the model's resolution.

A model draws small faces badly. So a person who is small in the picture, or whom sampling the
whole picture would shrink, is redrawn in a close-up.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..eval.people.boxes import Box, box_height, box_width, centre
from .planes import Size, Window
from .windows import closest_window, grown, joined, scaled_size

_SMALL_HEAD = 1 / 8  # of the picture's shorter side; a higher head needs no close-up
_CLOSE_UP_HEADS = 4.5  # a close-up is at least this many heads wide and high
_CLOSE_UP_MARGIN = 0.05  # on each side of its person's region, as a share of that
_MIN_ZOOM = 1.5  # a weaker close-up is not worth sampling
_MAX_OVERSIZE = 1.5  # a picture of more than this many times the model's side is sampled smaller
_CLOSE_UP_SHAPES = ((1, 1), (2, 3), (3, 2))


@dataclass(frozen=True)
class Figure:
    """Where a person who is to be redrawn is, in pixels."""

    region: Box
    """The box around all that may change."""
    head: Box
    head_height: float


@dataclass(frozen=True)
class View:
    """A window of the picture, and the people who are redrawn in it."""

    window: Window
    size: Size
    """The size at which the window is sampled."""
    people: list[int] = field(default_factory=list)

    @property
    def scale(self) -> float:
        return self.size[0] / box_width(self.window)


def canvas_size(size: Size, resolution: int, model_side: int, multiple: int) -> Size:
    """Returns the size at which a whole picture is sampled, with sides that `multiple` divides.

    It has the picture's shape, and the area of a square whose side is `resolution`. If that is 0, it
    has the picture's area, or the model's if the picture is far larger.
    """
    picture_side = math.sqrt(size[0] * size[1])
    if resolution:
        scale = resolution / picture_side
    elif picture_side > _MAX_OVERSIZE * model_side:
        scale = model_side / picture_side
    else:
        scale = 1
    return scaled_size(size, scale, multiple)


def plan_views(
    size: Size, canvas: Size, multiple: int, figures: Mapping[int, Figure]
) -> list[View]:
    """Returns the whole picture for those whom it serves well, and then close-ups for the rest.

    `figures` is keyed by person. Neighbours share a close-up, which has the canvas's area.
    """
    whole = View((0, 0, *size), canvas)
    area = canvas[0] * canvas[1]
    shapes = [
        scaled_size(shape, math.sqrt(area / math.prod(shape)), multiple)
        for shape in _CLOSE_UP_SHAPES
    ]
    close_ups: list[View] = []
    for person, figure in figures.items():
        own = _close_up(size, figure, [canvas, *shapes])
        is_shrunk = whole.scale * _MAX_OVERSIZE < 1
        is_small = figure.head_height <= _SMALL_HEAD * min(size)
        least_zoom = 1 + _CLOSE_UP_MARGIN if is_shrunk else _MIN_ZOOM
        if not own or not (is_small or is_shrunk) or own.scale < least_zoom * whole.scale:
            whole.people.append(person)
            continue
        shared = next((view for view in close_ups if _can_join(view, figure.region, own)), None)
        if not shared:
            close_ups.append(own)
        (shared or own).people.append(person)
    return [whole, *close_ups] if whole.people else close_ups


def _close_up(size: Size, figure: Figure, sizes: Sequence[Size]) -> View | None:
    """The head is a third of the way down, as far as the region and the picture's edges allow."""
    x, y = centre(figure.head)
    side = _CLOSE_UP_HEADS * figure.head_height
    around_head = x - side / 2, y - side / 3, x + side / 2, y + 2 * side / 3
    margin = _CLOSE_UP_MARGIN * max(box_width(figure.region), box_height(figure.region))
    wanted = joined(around_head, grown(figure.region, margin))
    closest = closest_window(size, figure.region, wanted, sizes)
    return View(*closest) if closest else None


def _can_join(close_up: View, region: Box, own: View) -> bool:
    """Says whether the close-up holds the whole region, and is nearly as close as the person's own."""
    left, top, right, bottom = close_up.window
    holds = left <= region[0] and top <= region[1] and region[2] <= right and region[3] <= bottom
    return holds and close_up.scale * _MIN_ZOOM > own.scale
