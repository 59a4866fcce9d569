"""Says in words how full a set is, and which roles the model does not draw."""

from collections import Counter, defaultdict

from ..common.notes import Note
from ..mix.set_file import Entry
from .choosing import NOT_NEEDED, Decision, RoleKey, key_of
from .keeping import Outcome
from .state import SetState

_MISSES_TO_WARN = 3
_MAX_ROLES_NAMED = 24


def headline(state: SetState) -> str:
    """Returns a text such as "31 of 48 pictures kept"."""
    unit = "people" if state.stored.plan.counts_people else "pictures"
    filled = f"{state.size - len(state.missing_places)} of {state.size} {unit} kept"
    return f"Full: {filled}" if state.is_full else filled


def what_is_left(state: SetState) -> list[Note]:
    """Returns a line for each missing role, those that were most often missed first."""
    drawn: dict[RoleKey, list[Entry]] = defaultdict(list)
    for entry in state.stored.entries:
        if entry.origin.request and entry.is_judged:
            drawn[key_of(entry.origin.request.role)].append(entry)
    counts = Counter(key_of(request.role) for request in state.missing)
    names = {key_of(request.role): str(request.role) or "as typed" for request in state.missing}

    def misses(key: RoleKey) -> list[str]:
        return [entry.miss for entry in drawn[key] if entry.miss]

    notes = []
    for key in sorted(counts, key=lambda key: -len(misses(key)))[:_MAX_ROLES_NAMED]:
        line = f"{counts[key]} x {names[key]}"
        if len(misses(key)) < _MISSES_TO_WARN:
            notes.append(Note(f"Missing: {line}"))
        else:
            ((cause, _),) = Counter(misses(key)).most_common(1)
            failures = f"{len(misses(key))} of {len(drawn[key])} tries"
            notes.append(Note.unmet(f"{line}. The model missed it in {failures}, mostly: {cause}."))
    if len(counts) > _MAX_ROLES_NAMED:
        notes.append(Note(f"... and {len(counts) - _MAX_ROLES_NAMED} more roles."))
    if state.extra:
        roles = "; ".join(dict.fromkeys(str(each.role) or "no role" for each in state.extra))
        notes.append(
            Note.warning(
                f"the set holds {len(state.extra)} more than its mix asks for ({roles}). Turn one "
                "of each such role down, or make room for it in the mix and `count`."
            )
        )
    if state.strays:
        notes.append(
            Note.warning(
                f"the set's folder holds pictures that it does not count: {len(state.strays)}, such "
                f"as {state.strays[0]}. Take them out before you hand it over."
            )
        )
    prompts = {request.typed_prompt for request in state.stored.plan.wanted}
    earlier = [entry.kept_as.typed_prompt for entry in state.entries_in(state.kept)]
    if earlier := [prompt for prompt in earlier if prompt and prompt not in prompts]:
        notes.append(Note(f'Kept from an earlier prompt, such as "{earlier[0]}": {len(earlier)}.'))
    return notes


def notes_on_outcome(outcome: Outcome) -> list[Note]:
    """Returns the state of the set, the warnings, and then a line for each picture of the queue."""
    state = outcome.state
    notes = [
        Note(f"{headline(state)}. Pictures so far: {len(state.stored.entries)}."),
        *outcome.warnings,
    ]
    if outcome.decisions and not any(outcome.decisions):
        notes.append(Note.warning("the set has had all of these before. Does the seed change?"))
    notes += what_is_left(state)
    for number, decision in enumerate(outcome.decisions, 1):
        notes.append(Note(f"{number}. {_fate(decision)}"))
    return notes


def in_doubt(doubt: str) -> str:
    return f"{doubt}, but not surely" if doubt else ""


def _fate(decision: Decision | None) -> str:
    if decision is None:
        return "Skipped, since it was given before"
    role = str(decision.role)
    if decision.is_kept:
        remark = "drawn for another role" if decision.miss else in_doubt(decision.doubt)
        return f"Kept: {role or 'as typed'}" + (f" ({remark})" if remark else "")
    cause = decision.miss or NOT_NEEDED
    return f"Turned down: {role} ({cause})" if role else f"Turned down: {cause}"
