"""Labelled contact sheets."""

import io
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from ..figures.summary import Audit
from ..readings import MOST_THUMBNAILS, THUMBNAIL, Column
from .drawing import COLOUR, INK, MISS, MUTED

_LINE, _GAP = 13, 4


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf", 10)


def contact_sheet(audit: Audit, most: int = MOST_THUMBNAILS, columns: int = 8) -> Image.Image:
    """The first pictures, each over what was asked of it and what was read. Misses are marked."""
    rows, read = audit.readings.rows, audit.readings.columns()[:3]
    shown = [(image, row.thumbnail) for image, row in enumerate(rows) if row.thumbnail][:most]
    asked_lines = min(3, len(audit.cast.mix.axes)) if audit.cast else 1
    width, height = THUMBNAIL + _GAP, THUMBNAIL + _LINE * (asked_lines + len(read)) + 3 * _GAP
    columns = max(1, min(columns, len(shown)))
    sheet = Image.new("RGB", (columns * width, max(1, -(-len(shown) // columns)) * height), "white")
    draw = ImageDraw.Draw(sheet)
    for place, (image, thumbnail) in enumerate(shown):
        left, top = place % columns * width + _GAP // 2, place // columns * height
        sheet.paste(Image.open(io.BytesIO(thumbnail)), (left, top))
        hit = audit.verdicts[image].hit if audit.cast else None
        bar = (left, top + THUMBNAIL, left + THUMBNAIL - 1, top + THUMBNAIL + 2)
        draw.rectangle(bar, {True: COLOUR, False: MISS, None: MUTED}[hit])
        lines = _asked(audit, image, asked_lines) + _seen(read, image, hit)
        for number, (text, ink) in enumerate(lines):
            draw.text((left, top + THUMBNAIL + _GAP + number * _LINE), _fitted(text), ink, _font())
    return sheet


def _asked(audit: Audit, image: int, count: int) -> list[tuple[str, str]]:
    """Exactly `count` lines with their ink: the role, or without a cast the file's name."""
    texts = [Path(audit.readings.rows[image].file).name]
    if audit.cast:
        texts = [f"asked {t}" for t in str(audit.cast.roles[image]).split(", ", count - 1) if t]
    return [(text, "#666") for text in texts + [""] * (count - len(texts))]


def _seen(columns: list[Column], image: int, hit: bool | None) -> list[tuple[str, str]]:
    labels = [belief.label if (belief := c.beliefs[image]) else "not read" for c in columns]
    if hit is not None:
        labels[0] = ("\u2713 " if hit else "\u2717 ") + labels[0]
    return [(label, MISS if hit is False else INK) for label in labels]


def _fitted(text: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().split())[:40]
    while _font().getlength(text) > THUMBNAIL:
        text = text[:-2] + "\u2026"
    return text
