"""A cast that leaves alone what the prompt settles."""

from collections.abc import Iterable
from dataclasses import replace

from ..cast import Cast, deal
from ..mix import Mix
from .verdict import examine


def deal_guarded(
    mix: Mix,
    prompt: str,
    batch: int,
    run: int = 0,
    shuffle: int = 0,
    pick: Iterable[int] | None = None,
    words: str = "",
) -> Cast:
    """The open axes are balanced among themselves. An empty prompt turns the guard off."""
    if not prompt.strip():
        return deal(mix, batch, run, shuffle, pick)
    found = examine(prompt, mix, words)
    cast = deal(
        Mix(tuple(axis for axis in mix.axes if found.leaves_open(axis.name))),
        batch,
        run,
        shuffle,
        pick,
    )
    left_alone = tuple(axis.name for axis in mix.axes if not found.leaves_open(axis.name))
    return replace(cast, notes=(*found.notes(mix), *cast.notes), left_alone=left_alone)
