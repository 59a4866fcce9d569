"""Loads the readers that a `reader` choice stands for, set up for the axes of a mix."""

from functools import lru_cache
from pathlib import Path

from ..common.settings import Setting, parse_settings
from ..eval.readers.by_axis import axes_by_reader
from ..eval.readers.interface import Reader
from ..eval.readers.record import READERS
from ..eval.readers.selection import Selection
from ..eval.weights import Weights
from ..mix.axes import Mix

AUTO_READER = "auto"
"""Stands for whichever readers the axes need: see `axes_by_reader`."""


def readers_for(name: str, mix: Mix, weights: Weights, typed_settings: str = "") -> list[Reader]:
    """Each reader gets those of the typed settings that it has, and its axes as `attributes`."""
    to_read = _to_read(name, mix)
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


def selection_for(name: str, mix: Mix, models: tuple[Path, ...]) -> Selection:
    """Returns the same readers as `readers_for`, for files that may have been read before."""
    to_read = _to_read(name, mix)
    settings = {
        reader: {"attributes": str(axes)}
        for reader, axes in to_read.items()
        if "attributes" in READERS.named(reader).settings
    }
    return Selection(tuple(to_read), models=models, settings=settings)


@lru_cache(maxsize=1)
def weights_in(folders: tuple[Path, ...]) -> Weights:
    """Keeps the networks loaded from one call of a Python function to the next."""
    return Weights(folders)


def _to_read(name: str, mix: Mix) -> dict[str, Mix]:
    """Returns the axes for each reader that the choice stands for."""
    words = mix.vocabulary()
    return axes_by_reader(words) if name == AUTO_READER else {name: words}
