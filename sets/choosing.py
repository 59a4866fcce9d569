"""Decides which pictures fill which of the missing roles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..eval.readings import Row
from ..mix.cast import Role
from ..mix.set_file import Origin, Request
from .checker import describe_miss
from .judging import Judge, people_of
from .people import Look, looks_in

RoleKey = tuple[frozenset[str], ...]
NOT_NEEDED = "not needed"
_NOBODY = "nobody was found"


@dataclass(frozen=True)
class Decision:
    """What becomes of one picture."""

    is_kept: bool
    role: Role
    """The role that it fills, or would count for if the user accepted it."""
    miss: str = ""
    """Why it does not show the role that it was asked for, or any role of the mix."""
    doubt: str = ""
    """The same for a miss that the reader is not sure of, which turns no picture down."""


def key_of(role: Role) -> RoleKey:
    """Two roles with one key are the same to a set, however their prompts are worded."""
    return tuple(frozenset(person.attributes) for person in people_of(role))


def choose_pictures(
    rows: Sequence[Row], origins: Sequence[Origin], missing: Sequence[Request], judge: Judge
) -> list[Decision]:
    """Gives each missing role to one picture at most.

    The first picture that was asked for a role gets it, unless the reader is sure that it misses.
    How typical it looks plays no part. The roles that are then left go to pictures that were drawn
    for another role of the same prompt, or for none.
    """
    left = list(missing)
    decisions = []
    for row, origin in zip(rows, origins, strict=True):
        decisions.append(_for_its_own_role(row, origin, left, judge))
    for index, (row, origin) in enumerate(zip(rows, origins, strict=True)):
        if not decisions[index].is_kept and not origin.heads:
            other = _other_role(row, origin.request, left, judge)
            if other:
                left.remove(other)
                decisions[index] = Decision(True, other.role, decisions[index].miss)
    return decisions


def _for_its_own_role(row: Row, origin: Origin, left: list[Request], judge: Judge) -> Decision:
    """Takes the role out of `left` if the picture fills it."""
    asked = origin.request
    if asked is None:
        return Decision(False, Role(()))
    verdict = judge.verdict(row, asked.role, origin.heads)
    if judge.checker.should_redraw(verdict):
        return Decision(False, asked.role, describe_miss(verdict))
    key = key_of(asked.role)
    same = [each for each in _of_same_prompt(asked, left) if key_of(each.role) == key]
    if same:
        left.remove(asked if asked in same else same[0])
    return Decision(bool(same), asked.role, doubt=describe_miss(verdict))


def _other_role(
    row: Row, asked: Request | None, left: Sequence[Request], judge: Judge
) -> Request | None:
    one_of_each = {key_of(each.role): each for each in reversed(_of_same_prompt(asked, left))}
    drawn_for = asked.role if asked else None
    shown = (each for each in one_of_each.values() if judge.surely_shows(row, each.role, drawn_for))
    return next(shown, None)


def _of_same_prompt(asked: Request | None, left: Sequence[Request]) -> list[Request]:
    """A picture of a nurse cannot fill a pilot's role. A prompt that is not known could be any."""
    typed = asked.typed_prompt if asked else ""
    return [each for each in left if not typed or each.typed_prompt in ("", typed)]


def choose_people(rows: Sequence[Row], missing: Sequence[Request], judge: Judge) -> list[Decision]:
    """Keeps each picture of which everybody is read as a missing role, however doubtfully."""
    checker, mix = judge.checker, judge.cast.mix
    left = Counter(key_of(request.role) for request in missing)
    decisions = []
    for looks in looks_in(checker.as_readings(rows), mix, checker.aliases):
        people = [mix.as_written(look.attributes) for look in looks]
        main, *others = people or [()]
        role = Role(main, others=tuple(("person", attributes) for attributes in others))
        needed = Counter(key_of(Role(attributes)) for attributes in people)
        miss = _outside_the_mix(looks)
        is_kept = not miss and needed <= left
        if is_kept:
            left -= needed
        decisions.append(Decision(is_kept, role, miss))
    return decisions


def _outside_the_mix(looks: Sequence[Look]) -> str:
    if not looks:
        return _NOBODY
    outside = dict.fromkeys(word for look in looks for word in look.outside)
    return f"read as {', '.join(outside)}" if outside else ""
