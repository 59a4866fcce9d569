"""Chooses the reader for each axis of a mix, so that the user need not."""

from ...mix.axes import Axis, Mix
from ..figures.aliases import match_column, parse_aliases
from ..readings import Column
from .namings import is_enough, namings_for
from .skin import TONES


def axes_by_reader(mix: Mix) -> dict[str, Mix]:
    """Returns the readers that the mix needs, by name, each with the axes that it is to read.

    Perceived reads gender, race and age, Skin Tone the tones that it has bands for, and Ask the rest.
    """
    by_reader: dict[str, list[Axis]] = {"perceived": [], "skin": [], "ask": []}
    for axis in mix.overall().axes:
        if _perceived_reads(axis, mix):
            by_reader["perceived"].append(axis)
        else:
            by_reader["skin" if _skin_tone_reads(axis) else "ask"].append(axis)
    return {name: Mix(tuple(axes)) for name, axes in by_reader.items() if axes}


def _perceived_reads(axis: Axis, mix: Mix) -> bool:
    return any(
        naming.axis == axis.name and is_enough(len(set(axis.written) & set(naming.classes)), axis)
        for naming in namings_for(mix).values()
    )


def _skin_tone_reads(axis: Axis) -> bool:
    column = Column(name="skin_tone", axis="skin_tone", reader="", classes=TONES, beliefs=[])
    match = match_column(column, Mix((axis,)), parse_aliases())
    return match is not None and set(match.classes) == set(axis.written)
