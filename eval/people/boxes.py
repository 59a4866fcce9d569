"""Geometry of upright rectangles."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels or as fractions of the picture's width and height."""


def centre(box: Box) -> tuple[float, float]:
    left, top, right, bottom = box
    return (left + right) / 2, (top + bottom) / 2


def box_width(box: Box) -> float:
    return box[2] - box[0]


def box_height(box: Box) -> float:
    return box[3] - box[1]


def area(box: Box) -> float:
    return max(0, box_width(box)) * max(0, box_height(box))


def overlap(first: Box, second: Box) -> float:
    """Returns the share of the smaller box that lies inside the other."""
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    smaller_area = min(area(first), area(second))
    return area((left, top, right, bottom)) / smaller_area if smaller_area else 0.0


def square_around(box: Box, times: float) -> tuple[int, int, int, int]:
    """Returns the square with the box's centre, whose side is `times` the box's longer side."""
    x, y = centre(box)
    half = times * max(box_width(box), box_height(box)) / 2
    return round(x - half), round(y - half), round(x + half), round(y + half)


def square_within(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Returns the largest square inside a picture of that size, centred on the box if it can be."""
    side = min(size)
    left, top = (
        min(max(round(middle - side / 2), 0), length - side)
        for middle, length in zip(centre(box), size, strict=True)
    )
    return left, top, left + side, top + side


def edge_limits(size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Returns the picture's width or height for each edge of a box, to clip or scale the box by."""
    width, height = size
    return width, height, width, height


def to_fractions(box: Box, size: tuple[int, int]) -> Box:
    """Converts a box from pixels to fractions of a picture of that size."""
    width, height = size
    left, top, right, bottom = map(float, box)
    return left / width, top / height, right / width, bottom / height


def likeness(first: Box, second: Box) -> float:
    """Returns the area that two boxes share, over the area that they cover."""
    shared = overlap(first, second) * min(area(first), area(second))
    return shared / (area(first) + area(second) - shared) if shared else 0.0


def rescaled(box: Box, size: tuple[int, int], new_size: tuple[int, int]) -> Box:
    """Converts a box from a picture of one size to the same picture at another."""
    left, top, right, bottom = to_fractions(box, size)
    width, height = new_size
    return left * width, top * height, right * width, bottom * height
