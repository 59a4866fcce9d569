"""Loads the readers that a `reader` choice stands for, set up for the axes of a mix."""

from ..common.settings import Setting, parse_settings
from ..eval.readers.by_axis import axes_by_reader
from ..eval.readers.interface import Reader
from ..eval.readers.record import READERS
from ..eval.weights import Weights
from ..mix.axes import Mix

AUTO_READER = "auto"
"""Stands for whichever readers the axes need: see `axes_by_reader`."""


def readers_for(name: str, mix: Mix, weights: Weights, typed_settings: str = "") -> list[Reader]:
    """Each reader gets those of the typed settings that it has, and its axes as `attributes`."""
    words = mix.vocabulary()
    to_read = axes_by_reader(words) if name == AUTO_READER else {name: words}
    declared: dict[str, Setting] = {}
    for reader_name in to_read:
        declared.update(READERS.named(reader_name).settings)
    chosen = parse_settings(typed_settings, declared)
    readers = []
    for reader_name, axes in to_read.items():
        kind = READERS.named(reader_name)
        offered = {"attributes": str(axes), "concept": ""} | chosen
        settings = {key: value for key, value in offered.items() if key in kind.settings}
        readers.append(kind.reader(settings, weights))
    return readers
