"""Casts for prompts: each subject gets its lines of the mix, less what the prompt settles."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..axes import Mix, pooled_mix
from ..cast import Cast, Role, check_deal
from ..errors import EvenhandError
from ..quotas import rounding_note
from ..sequence import FIRST_ORDER, ORDER, roles_at
from ..subjects import Span, find_noun, find_typed
from .verdict import Findings, examine


@dataclass(frozen=True)
class Request:
    """One prompt of a list, with its number of images and how it is to be read."""

    prompt: str
    batch: int = 1
    guard: bool = True
    words: str = ""
    subject: str = ""


@dataclass(frozen=True)
class _Person:
    noun: str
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
        _cast(mix, present, dealt.get(index, [[()] * len(present)] * request.batch), whole)
        for index, (request, present) in enumerate(zip(requests, people, strict=True))
    ]


def _in_turn(prompts: list[int], run: int) -> list[int]:
    """Later runs start at another prompt, or each could get the same role for ever."""
    turn = run and int.from_bytes(hashlib.sha256(str(run).encode()).digest()[:6], "big")
    return prompts[turn % len(prompts) :] + prompts[: turn % len(prompts)]


def _cast(
    mix: Mix, people: list[_Person], dealt: list[list[tuple[str, ...]]], whole: Mix | None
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
        words=mix.vocabulary() if nouns else None,
        whole=whole,
    )


def _people(mix: Mix, request: Request) -> list[_Person]:
    """The sections' subjects and the first person besides them, in the prompt's order."""
    prompt, subject = request.prompt, " ".join(request.subject.split())
    if not prompt.strip() or not (request.guard or mix.sections or subject):
        mix.check_no_sections("A cast without a prompt")
        return [_Person("", mix)]
    spans = {noun: span for noun, _ in mix.sections if (span := find_noun(prompt, noun))}
    if len(set(spans.values())) < len(spans):
        raise EvenhandError(f"Two of the sections {_listed(spans)} name the same person. Keep one.")
    rest = _blanked(prompt, spans.values())
    found = examine(rest, mix, request.words) if request.guard or spans else Findings()
    if subject:
        main: Span | None = find_typed(prompt, subject)
        taken = any(span.opening <= main.start < span.end for span in spans.values() if main)
        main, found = None if taken else main, replace(found, person=subject, named="")
    else:
        main = find_noun(rest, found.noun) if found.noun and mix.axes else None
    placed = [] if spans and not main else [(main or Span(0, 0, 0), "", found)]
    for noun, span in spans.items():
        alone = not main and len(spans) == 1  # then 'she' and the tags speak of this person
        own = examine(prompt if alone else prompt[span.opening : span.end], mix, request.words)
        placed.append((span, noun, replace(own, person=noun)))
    people = [
        _person(
            mix.of_subject(noun), noun or subject or seen.noun, seen, request.guard, len(placed)
        )
        for _, noun, seen in sorted(placed, key=lambda each: each[0])
    ]
    if missing := [noun for noun, _ in mix.sections if noun not in spans]:
        note = f"{_listed(missing)} is not in the prompt, so those lines are not used."
        people[0] = replace(people[0], notes=(*people[0].notes, note))
    return people


def _person(mix: Mix, noun: str, found: Findings, guard: bool, present: int) -> _Person:
    if not guard:
        return _Person(noun, mix)
    found = replace(found, group="") if present > 1 else found
    left = found.open_part(mix)
    closed = tuple(name for name in mix.names if name not in left.names)
    return _Person(noun, left, tuple(found.notes(mix)), closed)


def _blanked(prompt: str, spans: Iterable[Span]) -> str:
    for span in spans:
        prompt = prompt[: span.opening] + ",".ljust(span.end - span.opening) + prompt[span.end :]
    return prompt


def _listed(nouns: Iterable[str]) -> str:
    return ", ".join(f"[{noun}]" for noun in nouns)
