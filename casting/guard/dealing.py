"""Casts for prompts: each subject gets its lines of the mix, less what the prompt settles."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..axes import Mix, pooled_mix
from ..cast import Cast, Role, check_deal
from ..phrasing import Span
from ..quotas import rounding_note
from ..sequence import FIRST_ORDER, ORDER, roles_at
from ..subjects import Subject, find_subjects
from .verdict import Findings, examine


@dataclass(frozen=True)
class Request:
    """One prompt of a list, with its number of images and how it is to be read."""

    prompt: str
    batch: int = 1
    guard: bool = True
    words: str = ""
    subject: str = ""
    everybody: bool = False
    """Whether each of its people gets a role, as words allow. Else only the sections add any."""


@dataclass(frozen=True)
class _Person:
    noun: str
    span: Span | None
    mix: Mix
    notes: tuple[str, ...] = ()
    left_alone: tuple[str, ...] = ()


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
    return deal_through(mix, [Request(prompt, batch, True, words)], run, shuffle)[0].picked(pick)


def deal_through(
    mix: Mix, requests: Sequence[Request], run: int = 0, shuffle: int = 0, order: str = ORDER
) -> list[Cast]:
    """A cast for each prompt. An axis keeps its quotas over all the prompts that leave it open."""
    for batch in (*(request.batch for request in requests), sum(r.batch for r in requests)):
        check_deal(batch, run)
    if order == FIRST_ORDER and len(requests) > 1:  # it began again at every prompt
        return [deal_through(mix, [request], run, shuffle, order)[0] for request in requests]
    people = [_people(mix, request) for request in requests]
    lines = [tuple(person.mix for person in present) for present in people]
    sizes = Counter(key for key, r in zip(lines, requests, strict=True) for _ in range(r.batch))
    whole = pooled_mix(key[0] for key in sizes.elements()) if len(sizes) > 1 else None
    kinds = [key for key in sizes if any(own.axes for own in key)]
    pattern = tuple(key for key in kinds for _ in range(sizes[key]))
    places = range(run * len(pattern), (run + 1) * len(pattern))
    roles = iter(
        roles_at(pattern[:1] if len(kinds) == 1 else pattern, places, shuffle, order)
        if kinds
        else ()
    )
    dealt = {
        index: list(islice(roles, requests[index].batch))
        for key in kinds
        for index in _in_turn([i for i, other in enumerate(lines) if other == key], run)
    }
    return [
        _cast(
            mix,
            request.prompt,
            present,
            dealt.get(index, [[()] * len(present)] * request.batch),
            whole,
        )
        for index, (request, present) in enumerate(zip(requests, people, strict=True))
    ]


def _in_turn(prompts: list[int], run: int) -> list[int]:
    """Later runs start at another prompt, or each could get the same role for ever."""
    turn = run and int.from_bytes(hashlib.sha256(str(run).encode()).digest()[:6], "big")
    return prompts[turn % len(prompts) :] + prompts[: turn % len(prompts)]


def _cast(
    mix: Mix,
    prompt: str,
    people: list[_Person],
    dealt: list[list[tuple[str, ...]]],
    whole: Mix | None,
) -> Cast:
    first, nouns = people[0], [person.noun for person in people[1:]]
    roles = (Role(own, others=tuple(zip(nouns, others, strict=True))) for own, *others in dealt)
    notes = (*(line for person in people for line in person.notes), rounding_note(first.mix))
    return Cast(
        first.mix,
        tuple(roles),
        tuple(filter(None, notes)),
        first.left_alone,
        subject=first.noun,
        spans=(prompt, tuple(filter(None, (person.span for person in people))))
        if first.span
        else None,
        words=mix.vocabulary() if nouns else None,
        whole=whole,
    )


def _people(mix: Mix, request: Request) -> list[_Person]:
    """Those who get a role, the main subject first."""
    prompt, subject = request.prompt, " ".join(request.subject.split())
    if not prompt.strip() or not (request.guard or mix.sections or subject):
        mix.check_no_sections("A cast without a prompt")
        return [_Person("", None, mix)]
    found = examine(prompt, mix, request.words)
    subjects = find_subjects(prompt, mix, request.words, subject)
    asked = [each for each in subjects if each.section or (subject and each.main)]
    seen = (
        [] if found.named or not found.person else [each for each in subjects if each not in asked]
    )
    seen = [each for each in seen if mix.axes and (each.main or (each.number and not each.owner))]
    seen = seen if request.everybody and not subject else seen[: not subject]
    cast = [each for each in subjects if each in asked or each in seen]
    if not cast:
        people = [_person(mix.of_subject(""), "", None, found, request.guard)]
    else:
        people = [
            _person(
                mix.of_subject(each.section),
                each.noun,
                each.span,
                _of(each, found, len(cast), request),
                request.guard,
            )
            for each in cast
        ]
    notes = []
    if extras := [
        each.noun for each in subjects if each not in cast and cast and request.everybody
    ]:
        notes.append(
            f"Left as typed: {', '.join(extras)}. A [section] of the mix gives anybody a role."
        )
    if missing := [noun for noun, _ in mix.sections if all(noun != each.section for each in cast)]:
        notes.append(
            f"Warning: {_listed(missing)} is not in the prompt, so those lines are not used."
        )
    people[-1] = replace(people[-1], notes=(*people[-1].notes, *notes))
    return people


def _of(subject: Subject, found: Findings, cast: int, request: Request) -> Findings:
    """One role for a whole picture leaves alone what the prompt settles for anybody in it."""
    own = request.everybody or cast > 1 or subject.section or request.subject
    return replace(
        found,
        person=subject.noun or found.person,
        named="",
        group=subject.noun * (subject.number != 1) if own else found.group,
        settled=subject.settled if own else found.settled,
        foreign=found.foreign * subject.main,
        unsure=found.unsure and subject.main and not (subject.section or request.subject),
    )


def _person(mix: Mix, noun: str, span: Span | None, found: Findings, guard: bool) -> _Person:
    if not guard:
        return _Person(noun, span, mix)
    left = found.open_part(mix)
    closed = tuple(name for name in mix.names if name not in left.names)
    return _Person(noun, span, left, tuple(found.notes(mix)), closed)


def _listed(nouns: Iterable[str]) -> str:
    return ", ".join(f"[{noun}]" for noun in nouns)
