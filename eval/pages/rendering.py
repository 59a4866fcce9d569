"""Fills in the Jinja templates, and lists the functions that they may call."""

import base64
import hashlib
import io
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from ..figures.axes import AxisSummary
from ..figures.reader_error import assumed_error
from . import findings, glossary, share_findings, words
from .cards import cards_of
from .charts import draw_chart

DISCLAIMER = "Readers report what a model perceives in a picture, not anybody's identity."
_TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, **values: Any) -> str:
    """Fills in the file of that name in `templates/`. In an HTML file, every value is escaped."""
    return _environment().get_template(template).render(**values)


def balance_names(has_target: bool) -> list[str]:
    """Returns the figures of balance that a report gives. The distance needs a target."""
    names = ["entropy", "deviation_ratio"]
    return [*names, "distance"] if has_target else names


def _confusion_headings(axis: AxisSummary) -> list[str]:
    """Returns the classes, followed by whatever else a labelled picture was read as."""
    confusion = axis.agreement.confusion if axis.agreement else {}
    answers = [answer for row in confusion.values() for answer in row]
    return list(dict.fromkeys([*confusion, *answers]))


@cache
def labelling_script() -> str:
    return (_TEMPLATES / "labelling.js").read_text(encoding="utf-8")


def _script_hash(script: str) -> str:
    """Returns the entry by which a page's security policy lets this one script run."""
    return f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}"


def _data_url(image: Image.Image | bytes) -> str:
    """Returns an image, or a JPEG's bytes, as a URL that holds it."""
    if isinstance(image, Image.Image):
        file = io.BytesIO()
        image.save(file, "jpeg", quality=88)
        image = file.getvalue()
    return f"data:image/jpeg;base64,{base64.b64encode(image).decode()}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=lambda name: str(name).endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=words.counted,
        data_url=_data_url,
        decimal=words.decimal,
        figure_name=glossary.figure_name,
        percent=words.percent,
        signed=words.signed,
        spaced=words.spaced,
        whole_points=words.whole_points,
    )
    environment.globals.update(
        assumed_error=assumed_error,
        disclaimer=DISCLAIMER,
        balance_names=balance_names,
        cards_of=cards_of,
        confusion_headings=_confusion_headings,
        definitions_of=glossary.definitions_of,
        draw_chart=draw_chart,
        figure_value=glossary.figure_value,
        gist=findings.gist,
        labelling_script=labelling_script,
        leading_axes=share_findings.leading_axes,
        opposite_skews=share_findings.opposite_skews,
        script_hash=_script_hash,
    )
    return environment
