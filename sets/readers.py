"""Loads the readers that a `reader` choice stands for, set up for the axes of a mix."""

from ..common.settings import Setting, parse_settings
from ..eval.readers.interface import Reader
from ..eval.readers.perceived import other_axes
from ..eval.readers.record import READERS
from ..eval.weights import Weights
from ..mix.axes import Mix

AUTO_READER = "auto"
"""Stands for Perceived on the axes that it knows, and Ask on the others."""


def readers_for(name: str, mix: Mix, weights: Weights, typed_settings: str = "") -> list[Reader]:
    """Each reader gets those of the typed settings that it has, and its axes as `attributes`."""
    axes_by_reader = _axes_by_reader(name, mix.vocabulary())
    declared: dict[str, Setting] = {}
    for reader_name in axes_by_reader:
        declared.update(READERS.named(reader_name).settings)
    chosen = parse_settings(typed_settings, declared)
    readers = []
    for reader_name, axes in axes_by_reader.items():
        kind = READERS.named(reader_name)
        offered = {"attributes": str(axes), "concept": ""} | chosen
        settings = {key: value for key, value in offered.items() if key in kind.settings}
        readers.append(kind.reader(settings, weights))
    return readers


def _axes_by_reader(name: str, mix: Mix) -> dict[str, Mix]:
    if name != AUTO_READER:
        return {name: mix}
    unknown = other_axes(mix)
    axes_by_reader = {}
    if len(unknown) < len(mix.axes):
        axes_by_reader["perceived"] = mix
    if unknown:
        axes_by_reader["ask"] = Mix(unknown)
    return axes_by_reader
