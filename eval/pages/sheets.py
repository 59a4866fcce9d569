"""Draws the contact sheet that the Report node outputs. Sizes are in pixels."""

import io
import math
from dataclasses import replace
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..figures.summary import Audit
from ..people.boxes import rescaled
from ..readings import MAX_THUMBNAILS, THUMBNAIL_SIZE
from .cards import Card, Mark, cards_of
from .drawing import COLOUR, INK, MISS

_MAX_COLUMNS = 8
_MAX_LINES = 8
_MAX_CHARACTERS = 40
_FONT_SIZE = 14
_LINE_HEIGHT = 19
_GAP = 6
_FRAME = "#ffd400"
_INKS = {"hit": COLOUR, "miss": MISS}


def contact_sheet(audit: Audit) -> Image.Image:
    """Draws the pictures in a grid, each over its caption. If some are left out, it says so."""
    cards = cards_of(audit, MAX_THUMBNAILS)
    lines = max((len(_marks(card)) for card in cards), default=0)
    card_width = THUMBNAIL_SIZE + _GAP
    card_height = THUMBNAIL_SIZE + _LINE_HEIGHT * lines + 2 * _GAP
    columns = max(1, min(_MAX_COLUMNS, len(cards)))
    rows = max(1, math.ceil(len(cards) / columns))
    some_left_out = len(cards) < audit.pictures
    top = 2 * _LINE_HEIGHT if some_left_out else 0
    sheet = Image.new("RGB", (columns * card_width, top + rows * card_height), "white")
    if some_left_out:
        heading = f"{len(cards)} of {audit.pictures} pictures"
        ImageDraw.Draw(sheet).text((_GAP, _GAP), heading, INK, _font())
    for index, card in enumerate(cards):
        row, column = divmod(index, columns)
        _draw_card(sheet, card, x=column * card_width + _GAP // 2, y=top + row * card_height)
    return sheet


def _draw_card(sheet: Image.Image, card: Card, x: int, y: int) -> None:
    picture = Image.open(io.BytesIO(card.thumbnail))
    _frame_heads(picture, card)
    sheet.paste(ImageOps.pad(picture, (THUMBNAIL_SIZE, THUMBNAIL_SIZE), color="white"), (x, y))
    y += THUMBNAIL_SIZE + _GAP // 2
    for mark in _marks(card):
        ImageDraw.Draw(sheet).text((x, y), _fit_line(str(mark)), _INKS.get(mark.kind, INK), _font())
        y += _LINE_HEIGHT


def _frame_heads(picture: Image.Image, card: Card) -> None:
    draw = ImageDraw.Draw(picture)
    for number, head in card.heads.items():
        left, top, right, bottom = rescaled(head, (1, 1), picture.size)
        draw.rectangle((left, top, right, bottom), outline=_FRAME)
        if any(line.person for line in card.lines):
            draw.text((left, bottom), str(number), _FRAME, _font(), stroke_width=1, stroke_fill=INK)


def _marks(card: Card) -> list[Mark]:
    """Returns the marks that the sheet has room for. Each gets a line."""
    marks = [
        replace(mark, text=f"{line.person}: {mark.text}") if line.person else mark
        for line in card.lines
        for mark in line.marks
    ]
    return marks[:_MAX_LINES]


def _fit_line(text: str) -> str:
    """Makes the text one line that is no wider than a thumbnail."""
    text = " ".join(text.encode(errors="replace").decode().split())[:_MAX_CHARACTERS]
    while _font().getlength(text) > THUMBNAIL_SIZE:
        text = text[:-2] + "\u2026"
    return text


@cache
def _font() -> ImageFont.FreeTypeFont:
    """Returns Matplotlib's font, which has the tick and the cross."""
    path = Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf"
    return ImageFont.truetype(path, _FONT_SIZE)
