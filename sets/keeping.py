"""Keep's work: reads some pictures, and keeps those that a plan or a set still needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from ..common.errors import EvenhandError
from ..common.notes import Note
from ..common.progress import Progress, silent, with_progress
from ..eval.readings import Readings, Row
from ..eval.set_pictures import how_many_were_kept
from ..eval.videos import open_frames
from ..mix.cast import Cast
from ..mix.set_file import Entry, Origin, Request, SetFile, SetPlan
from .candidates import Candidate
from .checker import Checker
from .choosing import Decision, choose_people, choose_pictures
from .folder import SetFolder, awaiting_verdict
from .judging import Judge
from .state import SetState


@dataclass(frozen=True)
class Outcome:
    """What became of the pictures of one queue."""

    state: SetState
    decisions: Sequence[Decision | None]
    """One for each picture, or None for one that had been given before."""
    warnings: Sequence[Note]

    @property
    def is_kept(self) -> list[bool]:
        return [bool(decision and decision.is_kept) for decision in self.decisions]


def keep_in_memory(
    candidates: Sequence[Candidate], plan: SetPlan, checker: Checker, progress: Progress = silent
) -> tuple[Outcome, Readings, Cast]:
    """Chooses for a plan that lasts for this call alone. Also returns what a report on it needs."""
    judge = Judge(checker, plan.cast)
    warnings = _check_reader(judge, plan)
    different: dict[str, Candidate] = {}
    for candidate in candidates:
        different.setdefault(candidate.fingerprint, candidate)
    unique = list(different.values())
    rows = [checker.read_frames(each.frames) for each in with_progress(unique, progress)]
    decisions = _choose(rows, [each.origin for each in unique], plan, plan.wanted, judge)

    entries, kept, kept_rows = [], {}, []
    numbers = {id(candidate): number for number, candidate in enumerate(candidates, 1)}
    for candidate, row, decision in zip(unique, rows, decisions, strict=True):
        key, name = candidate.fingerprint, f"image {numbers[id(candidate)]}"
        entries.append(Entry(key, candidate.origin, decision.role, True, decision.miss))
        if decision.is_kept:
            kept[key] = Path(name)
            kept_rows.append(replace(row, file=name))
    state = SetState(SetFile(plan, tuple(entries)), kept)
    outcome = Outcome(
        state, _in_order(candidates, dict(zip(different, decisions, strict=True))), warnings
    )
    return outcome, checker.as_readings(kept_rows), _cast_for_report(state)


def keep_in_set(
    candidates: Sequence[Candidate],
    folder: SetFolder,
    checker: Checker,
    progress: Progress = silent,
) -> Outcome:
    """Chooses among the pictures that the set has received and not yet judged.

    The caller has given it the candidates already, since loading a reader can fail.
    """
    state = folder.look()
    assert state
    warnings = _check_reader(Judge(checker, state.stored.plan.cast), state.stored.plan)
    at_hand = {candidate.fingerprint: candidate.frames for candidate in candidates}
    rows = {}
    for entry in with_progress(awaiting_verdict(state), progress):
        key = entry.fingerprint
        if frames := at_hand.get(key) or _open(state.turned_down[key], warnings):
            rows[key] = checker.read_frames(frames)

    def choose(now: SetState, entries: list[Entry]) -> list[Decision]:
        plan = now.stored.plan
        own_rows, origins = (
            [rows[each.fingerprint] for each in entries],
            [each.origin for each in entries],
        )
        return _choose(own_rows, origins, plan, now.missing, Judge(checker, plan.cast))

    state, decisions = folder.decide(list(rows), choose)
    return Outcome(state, _in_order(candidates, decisions), warnings)


def read_set(
    state: SetState, checker: Checker, progress: Progress = silent
) -> tuple[Readings, Cast]:
    """Reads every kept picture from its file, and returns what a report on the set needs."""
    rows, readable = [], {}
    warnings: list[Note] = []
    for entry in with_progress(state.entries_in(state.kept), progress):
        file = state.kept[entry.fingerprint]
        if frames := _open(file, warnings):
            rows.append(replace(checker.read_frames(frames), file=file.name))
            readable[entry.fingerprint] = file
    cast = _cast_for_report(replace(state, kept=readable))
    return checker.as_readings(rows), replace(cast, notes=(*cast.notes, *warnings))


def _check_reader(judge: Judge, plan: SetPlan) -> list[Note]:
    """Refuses a reader that cannot do the job, before it reads anything."""
    if plan.counts_people:
        choose_people([], plan.wanted, judge)
    return judge.warnings()


def _choose(
    rows: Sequence[Row],
    origins: Sequence[Origin],
    plan: SetPlan,
    missing: Sequence[Request],
    judge: Judge,
) -> list[Decision]:
    if plan.counts_people:
        return choose_people(rows, missing, judge)
    return choose_pictures(rows, origins, missing, judge)


def _in_order(
    candidates: Sequence[Candidate], decisions: dict[str, Decision]
) -> list[Decision | None]:
    """A picture that is given twice gets its decision the first time only."""
    left = dict(decisions)
    return [left.pop(candidate.fingerprint, None) for candidate in candidates]


def _open(file: Path, warnings: list[Note]) -> list[Image.Image]:
    try:
        return open_frames(file)
    except EvenhandError as error:
        warnings.append(Note.warning(f"{file.name} could not be read: {error}."))
        return []


def _cast_for_report(state: SetState) -> Cast:
    kept = state.entries_in(state.kept)
    note = Note(how_many_were_kept(len(kept), len(state.stored.entries)))
    return replace(state.stored.cast_of(kept), notes=(note,))
