"""The templates, and what they may call."""

import base64
import io
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from . import words
from .cards import SIGNS, cards_of
from .charts import draw_chart
from .drawing import shown
from .findings import leading_axes

PERCEIVED = "Readers report what a model perceives in a picture, not anybody's identity."


def _data_url(image: Image.Image | bytes) -> str:
    if isinstance(image, Image.Image):
        image.save(file := io.BytesIO(), "jpeg", quality=88)
        image = file.getvalue()
    return f"data:image/jpeg;base64,{base64.b64encode(image).decode()}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=lambda name: str(name).endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        shown=shown,
        signed=lambda value: "undefined" if value is None else f"{value:+.2f}",
        percent=words.percent,
        spaced=words.spaced,
        counted=words.counted,
        figure_name=words.figure_name,
        data_url=_data_url,
    )
    templates.globals.update(
        perceived=PERCEIVED,
        signs=SIGNS,
        cards_of=cards_of,
        draw_chart=draw_chart,
        leading_axes=leading_axes,
        figure_value=words.figure_value,
        definitions_of=words.definitions_of,
    )
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)
