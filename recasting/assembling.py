"""Paste People: puts each edited crop back, and names those that it cannot use."""

from collections.abc import Callable, Sequence

import numpy as np

from ..common.notes import Note
from ..common.progress import Progress, silent
from .comparison import Comparison, compare, find_crop_in
from .cut import Cut
from .cutting import Cuts, Request
from .failures import failure_of, is_blank, is_grey
from .outlines import free_outline
from .pasting import paste
from .planes import as_rgb, size_of

EditOf = Callable[[int], Sequence[np.ndarray]]
"""Returns the editor's pictures for the request of that index. The first that is sound is used."""

_MIN_EDIT_SIDE = 16


class FailedEditError(Exception):
    """An edit that cannot be pasted. Its text is a clause that says why."""


def paste_people(
    cuts: Cuts, edit_of: EditOf, results: Sequence[np.ndarray], progress: Progress = silent
) -> list[Note]:
    """Changes `results`, which hold a copy of each source for each of its versions. Returns notes.

    `edit_of` may raise `FailedEditError`. Those who stand behind are pasted first.
    """
    outcomes: dict[int, str] = {}
    warnings: dict[int, Note] = {}
    in_order = sorted(range(len(cuts.requests)), key=lambda index: _turn(cuts.requests[index]))
    for done, index in enumerate(in_order, 1):
        request = cuts.requests[index]
        name = f"image {request.image + 1}, person {request.person + 1} (crop {index + 1})"
        try:
            edit, comparison = _first_sound_edit(request.cut, edit_of(index))
        except FailedEditError as failure:
            warnings[index] = Note.warning(f"{name} was not pasted: {failure}.")
        else:
            paste(comparison, free_outline(comparison), into=results[request.image])
            undone = _what_was_undone(comparison, edit)
            outcomes[index] = f"{name.capitalize()}: {str(request.role) or 'pasted'}{undone}"
        progress(done, len(in_order))
    tally = Note(f"{len(outcomes)} of {len(in_order)} edits pasted")
    listing = [Note(outcomes[index]) for index in sorted(outcomes)]
    return [*(warnings[index] for index in sorted(warnings)), tally, *listing]


def _turn(request: Request) -> tuple[int, int]:
    return request.image, request.cut.found.back_to_front().index(request.person)


def _first_sound_edit(cut: Cut, edits: Sequence[np.ndarray]) -> tuple[np.ndarray, Comparison]:
    failure = "the editor returned no picture"
    for edit in edits:
        rgb = as_rgb(edit)
        if min(size_of(rgb)) < _MIN_EDIT_SIDE or is_blank(rgb):
            failure = "the edit is blank"
            continue
        if is_grey(rgb) and not is_grey(cut.crop):
            failure = "the edit is black and white"
            continue
        comparison = compare(cut, rgb, find_crop_in(rgb, cut))
        failure = failure_of(comparison)
        if not failure:
            return edit, comparison
    raise FailedEditError(failure)


def _what_was_undone(comparison: Comparison, edit: np.ndarray) -> str:
    undone = []
    if size_of(edit) != comparison.cut.size:
        undone.append("a resize to {} x {}".format(*size_of(edit)))
    if comparison.alignment.drift:
        undone.append(f"a drift of up to {comparison.alignment.drift:.1f} px")
    return f"; undid {' and '.join(undone)}" if undone else ""
