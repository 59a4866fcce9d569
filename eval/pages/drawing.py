"""What every chart shares. Matplotlib is used without pyplot, which holds global state."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

COLOUR, MISS, MUTED, INK = "#2a7f8e", "#c8372d", "#b9bec6", "#20242b"


@contextmanager
def new_figure(width: float, height: float, font_size: int = 10) -> Iterator[Figure]:
    """A figure of this size in inches. Inside the block, a $ in a user's text stays a $."""
    style = {
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "font.size": font_size,
    }
    with matplotlib.rc_context(style):  # type: ignore[arg-type]
        yield Figure((width, height), dpi=100, layout="constrained")


def to_image(figure: Figure) -> Image.Image:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    return Image.open(buffer).convert("RGB")


def clipped(label: str, length: int = 32) -> str:
    return label if len(label) <= length else label[: length - 1] + "\u2026"


def shown(figure: float | None, decimals: int = 2) -> str:
    return "undefined" if figure is None else f"{figure:.{decimals}f}"
