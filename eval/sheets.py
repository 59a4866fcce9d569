"""Labelled contact sheets."""

import io
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from .drawing import COLOUR, INK, MISS, MUTED
from .readings import MOST_THUMBNAILS, THUMBNAIL
from .summary import Audit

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
        colour, mark = {True: (COLOUR, "\u2713"), False: (MISS, "\u2717"), None: (MUTED, "\u2013")}[
            hit
        ]
        draw.rectangle((left, top + THUMBNAIL, left + THUMBNAIL - 1, top + THUMBNAIL + 2), colour)
        if audit.cast:
            asked = str(audit.cast.roles[image]).split(", ", asked_lines - 1)
            lines = [(f"asked {text}", "#666") for text in asked if text]
        else:
            lines = [(Path(rows[image].file).name, "#666")]
        lines += [("", INK)] * (asked_lines - len(lines))
        labels = [belief.label if (belief := c.beliefs[image]) else "not read" for c in read]
        lines += [
            (f"{mark} {text}" if hit is not None and not i else text, MISS if hit is False else INK)
            for i, text in enumerate(labels)
        ]
        for number, (text, ink) in enumerate(lines):
            draw.text((left, top + THUMBNAIL + _GAP + number * _LINE), _fitted(text), ink, _font())
    return sheet


def _fitted(text: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().split())[:40]
    while _font().getlength(text) > THUMBNAIL:
        text = text[:-2] + "\u2026"
    return text
