"""`evenhand.keep` and `evenhand.fill`, which do in Python what Keep does in ComfyUI."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path

from PIL import Image

from ..common.errors import EvenhandError
from ..common.notes import Note, notes_text
from ..eval.figures.aliases import parse_aliases
from ..mix.axes import Mix
from ..mix.parsing import parse_mix
from ..mix.set_file import Origin
from ..prompting.prompt_list import cast_prompts, issue_warnings
from ..prompting.subjects_to_cast import PromptRequest
from .candidates import Candidate
from .checker import Checker
from .folder import SetFolder
from .judging import Judge
from .keeping import keep_in_memory, keep_in_set
from .notes import headline, notes_on_outcome, what_is_left
from .picking import Files, PathName, as_paths
from .planning import fresh_seeds, plan_for_mix, plan_for_prompts
from .readers import AUTO_READER, readers_for, weights_in

Drawn = Image.Image | PathName
"""A PIL image, or the path of a picture or a video."""
_TRIES_FOR_EACH_ROLE = 2  # on average, unless the caller gives a budget


class Kept(list[Drawn]):
    """The pictures that were kept, with those that were `missed` and the `notes` that Keep shows."""

    missed: Sequence[Drawn] = ()
    notes: str = ""


def keep(
    pictures: Iterable[Drawn],
    mix: str | Mapping[str, object] | Mix,
    count: int,
    folder: PathName | None = None,
    *,
    reader: str = AUTO_READER,
    models: PathName | Sequence[PathName] = (),
) -> Kept:
    """Returns those of the pictures that a mix of `count` people still needs.

    With `folder`, they are saved there as a set, which later calls go on filling.
    """
    _check_numbers(count=count)
    given = [pictures] if isinstance(pictures, Image.Image | str | PathLike) else list(pictures)
    plan = plan_for_mix(mix if isinstance(mix, Mix) else parse_mix(mix), count)
    candidates = list(map(_candidate_of, given))
    checker = _checker(reader, plan.mix, models)
    if folder is None:
        outcome, _, _ = keep_in_memory(candidates, plan, checker)
    else:
        set_folder = SetFolder(Path(folder).resolve())
        set_folder.begin(plan)
        set_folder.receive(candidates)
        outcome = keep_in_set(candidates, set_folder, checker)
    fates = list(zip(given, outcome.is_kept, strict=True))
    kept = Kept(picture for picture, is_kept in fates if is_kept)
    kept.missed = [picture for picture, is_kept in fates if not is_kept]
    kept.notes = notes_text(notes_on_outcome(outcome))
    return kept


def fill(
    folder: PathName,
    prompt: str | Sequence[str],
    mix: str | Mapping[str, object] | Mix,
    count: int,
    draw: Callable[[str, int], Drawn],
    *,
    budget: int | None = None,
    reader: str = AUTO_READER,
    distinct: bool = False,
    base_seed: int = 0,
    models: PathName | Sequence[PathName] = (),
) -> Files:
    """Calls `draw(prompt, seed)` until the set in `folder` holds `count` pictures of each prompt.

    It stops after `budget` calls, by default twice as many as there are missing roles, and warns
    if the set is not full. It returns the files of the whole set. A later call goes on with it.
    """
    _check_numbers(count=count, budget=1 if budget is None else budget)
    texts = [prompt] if isinstance(prompt, str) else list(prompt)
    requests = [PromptRequest(text, count, everybody=True) for text in texts]
    mix = mix if isinstance(mix, Mix) else parse_mix(mix)
    prompt_casts = cast_prompts(mix, requests, distinct=distinct)
    issue_warnings(prompt_casts)
    plan = plan_for_prompts(prompt_casts)
    checker = _checker(reader, plan.cast.writable_mix, models)
    unchecked = Judge(checker, plan.cast).warnings()

    set_folder = SetFolder(Path(folder).resolve())
    set_folder.begin(plan)
    state = keep_in_set([], set_folder, checker).state  # a stopped run may have left some unjudged
    for _ in range(budget or _TRIES_FOR_EACH_ROLE * len(state.missing)):
        state, places = set_folder.begin(plan, asking_for=1)
        if not places:
            break
        request, (seed,) = plan.wanted[places[0]], fresh_seeds(set_folder.name, state, 1, base_seed)
        drawn = replace(_candidate_of(draw(request.prompt, seed)), origin=Origin(request, seed))
        set_folder.receive([drawn])
        state = keep_in_set([drawn], set_folder, checker).state

    spent = [] if state.is_full else [Note.warning(f"the budget is spent, with {headline(state)}.")]
    notes = [Note(f"{headline(state)}."), *spent, *unchecked, *what_is_left(state)]
    for note in notes:
        if note.is_warning:
            warnings.warn(note.text, stacklevel=2)
    files = Files(state.kept[entry.fingerprint] for entry in state.entries_in(state.kept))
    files.notes = notes_text(notes)
    files.lacking = dict(Counter(str(request.role) for request in state.missing))
    return files


def _candidate_of(picture: object) -> Candidate:
    if isinstance(picture, Image.Image):
        return Candidate.of_image(picture)
    if isinstance(picture, str | PathLike):
        return Candidate.of_file(Path(picture))
    raise EvenhandError(
        f"A picture must be a PIL image or a file's path, not {type(picture).__name__}."
    )


def _check_numbers(**numbers: object) -> None:
    for name, number in numbers.items():
        if not isinstance(number, Integral) or int(number) < 1:
            raise EvenhandError(f"`{name}` must be a whole number above 0, not {number!r}.")


def _checker(reader: str, mix: Mix, models: PathName | Sequence[PathName]) -> Checker:
    return Checker(readers_for(reader, mix, weights_in(as_paths(models))), parse_aliases())
