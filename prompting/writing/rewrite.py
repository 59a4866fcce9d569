"""Writes each role of a cast into a prompt. This is the method `words`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from ...common.errors import EvenhandError
from ...mix.axes import Mix
from ...mix.cast import Cast, Crowd, Role, Span
from ..languages.reading import read_prompt
from ..languages.writing import write_crowd, write_people
from ..minors.rules import check_dealt
from ..reading.spans import span_of_main_person, span_of_noun, span_of_typed_subject
from .crowds import write_all_crowds
from .edits import Edit, PersonToWrite, apply_edits
from .literal import write_at

NATURAL = "natural"
LITERAL = "literal"
"""The attributes as they were typed, in the mix's order. Tables and plug-ins are fitted on this."""
WORDINGS = (NATURAL, LITERAL)


def rewrite(prompt: str, cast: Cast, subject: str = "", wording: str = NATURAL) -> list[str]:
    """Returns the prompt for each picture. `subject` gives the main person's words, if not blank."""
    if wording not in WORDINGS:
        raise EvenhandError(f"The wording is {wording!r}, but must be {NATURAL} or {LITERAL}.")
    if any(role.blend or role.strength != 1 for role in cast.roles):
        raise EvenhandError(
            "Words have no strength, so a blend or a sweep cannot be written. Use RICE or a table."
        )
    dealt = [role.attributes for role in cast.roles]
    dealt += [attributes for role in cast.roles for _, attributes in role.others]
    check_dealt(prompt, cast.writable_mix, chain(*dealt))
    spans = _subject_spans(prompt, cast)
    if subject.strip():
        typed = span_of_typed_subject(prompt, subject.strip())
        if wording == LITERAL or not typed.overlaps(spans[0]) or spans[0].language == "en":
            spans = [typed if span == spans[0] else span for span in spans]
    write = _write_literally if wording == LITERAL else _write_naturally
    # Equal roles may still differ in these two, and a large batch has few different ones.
    keys = [(role, role.details, role.crowd_turn if cast.crowds else 0) for role in cast.roles]
    texts = {key: write(prompt, key[0], spans, cast) for key in dict.fromkeys(keys)}
    return [texts[key] for key in keys]


def _subject_spans(prompt: str, cast: Cast) -> list[Span]:
    """Returns where each subject stands. In another prompt than the cast's, their nouns are sought."""
    if cast.spans and cast.prompt == prompt:
        return list(cast.spans)
    _, subjects = read_prompt(prompt, Mix(()))
    if subjects and subjects[0].span.language != "en":
        return [subject.span for subject in subjects]
    main = span_of_noun(prompt, cast.subject) if cast.subject else None
    found = [main or span_of_main_person(prompt)]
    for noun, _ in cast.roles[0].others if cast.roles else ():
        found.append(span_of_noun(prompt, noun) or span_of_typed_subject(prompt, noun))
    return found


def _write_literally(prompt: str, role: Role, spans: list[Span], cast: Cast) -> str:
    """A group gets the role of its first member, and a crowd gets none."""
    by_person = [role.attributes, *(attributes for _, attributes in role.others)]
    attributes_at: dict[Span, tuple[str, ...]] = {}
    for span, attributes in zip(spans, by_person, strict=False):
        attributes_at.setdefault(span, attributes)
    for span in sorted(attributes_at, reverse=True):  # the last one first, so that no span moves
        if attributes_at[span]:
            prompt = write_at(prompt, span, attributes_at[span], cast.writable_mix)
    return prompt


def _write_naturally(prompt: str, role: Role, spans: list[Span], cast: Cast) -> str:
    attributes = [role.attributes, *(attributes for _, attributes in role.others)]
    people_at: dict[Span, list[PersonToWrite]] = defaultdict(list)
    for index, span in enumerate(spans[: len(attributes)]):
        details = role.details[index] if role.details else ()
        people_at[span].append(PersonToWrite(attributes[index], details))
    edits = []
    for span, people in people_at.items():
        if any(person.attributes or person.details for person in people):
            edits += write_people(prompt, span, people, cast.writable_mix)
    if cast.prompt == prompt:
        edits += _write_crowds(prompt, cast.crowds, role.crowd_turn)
    if any(span.language != "en" for span in (*spans, *(crowd.span for crowd in cast.crowds))):
        edits = list(dict.fromkeys(edits))  # two crowds may have the same sentence
    return apply_edits(prompt, edits)


def _write_crowds(prompt: str, crowds: Sequence[Crowd], turn: int) -> list[Edit]:
    edits = []
    english_spans: dict[Mix, list[Span]] = defaultdict(list)
    for crowd in crowds:
        if crowd.span.language == "en":
            english_spans[crowd.mix].append(crowd.span)
        else:
            edits += write_crowd(prompt, crowd.span, crowd.mix)
    return edits + write_all_crowds(prompt, english_spans, turn)
