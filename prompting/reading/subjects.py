"""A prompt's subjects: where each stands, how many they are, and what is settled for them."""

import re
from dataclasses import dataclass, replace

from ...mix.axes import Mix
from ...mix.cast import Span
from ...mix.meanings import Topic
from .attribution import only_about, own_clauses
from .corrections import NO_CORRECTIONS, Corrections
from .demographics import age_words
from .groups import Kinship, count_people, kinship_of
from .life_stages import LifeStage, generations_of, life_stage_of
from .looks import described_topics
from .mentions import Mention
from .parsed_prompt import ParsedPrompt, parse_prompt
from .people import Person, group_by_person, repeats_of
from .placement import Placement, is_in_a_heading, placement_of
from .references import implies_a_given_person, people_from_reference
from .settled import SettledAxes, find_ruled_out, find_settled
from .spans import (
    head_words,
    is_called,
    search_noun,
    span_of_implied_person,
    span_of_mention,
    span_of_typed_subject,
)
from .tagger import Shows

__all__ = ["Kinship", "LifeStage", "Subject", "find_subjects"]

_MAX_SUBJECTS = 12  # besides those that the user names; the notes list any who get no role


@dataclass(frozen=True)
class Subject:
    """A person of a prompt, or a group that one noun names."""

    noun: str
    """As typed. It is empty if the person is only implied."""
    span: Span
    settled: SettledAxes
    """What the prompt states of this subject."""
    number: int | None = 1
    """How many people it is, or None for several that are not counted."""
    section: str = ""
    """The `[noun]` of the mix's section for this subject, if there is one."""
    is_only_an_owner: bool = False
    """Whether the prompt shows only something of theirs, as in "a boy's hair"."""
    adjectives: str = ""
    """The plain words just before `span`, such as 'tired old ' in 'a tired old welder'."""
    ruled_out: frozenset[str] = frozenset()
    """The attributes of open axes that the prompt contradicts, as 'pregnant' does 'elderly'."""
    is_from_reference: bool = False
    """Whether a reference picture says who it is, as for 'the person in image 1'."""
    life_stage: LifeStage = LifeStage.UNSTATED
    kinship: Kinship = Kinship.NONE
    generation: int | None = None
    """For a blood relative: 2 for a grandparent, 1 for a parent, and 0 for a child or a sibling."""
    described: frozenset[Topic] = frozenset()
    """What the prompt describes of them, whether or not the mix has such an axis."""


def find_subjects(
    prompt: str, mix: Mix, corrections: Corrections = NO_CORRECTIONS, typed_subject: str = ""
) -> list[Subject]:
    """Returns the prompt's subjects, the main one first. No two of their spans overlap.

    The user can name people too, in any language: by a section of the mix, or by `typed_subject`,
    who is then the main one. In a prompt about a named person, only those are subjects.
    """
    sections = {noun: span for noun, _ in mix.sections if (span := search_noun(prompt, noun))}
    users_nouns = [*sections, typed_subject] if typed_subject else list(sections)
    users_words = [word for noun in users_nouns for word in head_words(noun)]
    parsed = parse_prompt(prompt, (*corrections.people, *users_words), corrections.ignored)

    people = group_by_person(parsed.mentions, prompt)[: _MAX_SUBJECTS + len(users_nouns)]
    if parsed.shows == Shows.NAMED:
        people = [person for person in people if _is_called_any(person[0], users_nouns)]
    from_reference = people_from_reference(prompt, people, corrections.ignored)
    generations = generations_of(people)
    subjects = []
    for index, person in enumerate(people):
        about = only_about(person, people, parsed)
        subject = _subject_for(prompt, person, about, sections)
        is_a_further_group = index > 0 and subject.number != 1
        looks = own_clauses(person, about) if is_a_further_group else about
        subject = replace(
            _with_stated(subject, about, looks, mix, corrections),
            is_from_reference=from_reference[index] and not subject.section,
            generation=generations[index],
        )
        subjects.append(subject)

    for noun, span in sections.items():
        # In a script with no spaces, the noun is only a part of a word, and has no mention.
        if not any(subject.section == noun for subject in subjects):
            subjects.append(Subject(noun, span, settled={}, section=noun))
    if typed_subject:
        span = span_of_typed_subject(prompt, typed_subject)
        settled = {} if subjects else find_settled(parsed, mix, corrections)
        subjects = _put_first(Subject(typed_subject, span, settled), subjects)
    if not subjects and parsed.shows == Shows.PERSON:
        implied = Subject(
            "",
            span_of_implied_person(prompt, parsed),
            settled={},
            is_from_reference=implies_a_given_person(prompt, corrections.ignored),
        )
        subjects = [_with_stated(implied, parsed, parsed, mix, corrections)]
    return _without_overlaps(subjects, first_is_typed=bool(typed_subject))


def _is_called_any(mention: Mention, nouns: list[str]) -> bool:
    return any(is_called(mention, noun) for noun in nouns)


def _subject_for(
    prompt: str, person: Person, about: ParsedPrompt, sections: dict[str, Span]
) -> Subject:
    """Returns the subject, with all that does not depend on the mix or on the other people."""
    mention = person[0]
    span = span_of_mention(prompt, mention)
    before_span = prompt[mention.words[0].start : span.start]
    section = _section_for(person, sections)
    if section and sections[section].start < span.end <= sections[section].end:
        span = _widen(span, sections[section])
    is_an_identifier = placement_of(mention, prompt) == Placement.IDENTIFIER
    if (is_an_identifier or is_in_a_heading(mention, prompt)) and not section:
        span = span_of_implied_person(prompt, about)
    repeats = [span_of_mention(prompt, repeat) for repeat in repeats_of(person, prompt)]
    return Subject(
        noun=re.sub("['\u2019]s?$", "", prompt[mention.noun.start : mention.noun.end]),
        span=replace(span, repeats=tuple(each for each in repeats if not each.overlaps(span))),
        settled={},
        number=count_people(mention, prompt),
        section=section,
        is_only_an_owner=mention.noun.is_possessive,
        adjectives=before_span if re.fullmatch(r"[\w\s-]*", before_span) else "",
        life_stage=life_stage_of(person, list(age_words(about))),
        kinship=kinship_of(mention),
    )


def _with_stated(
    subject: Subject, about: ParsedPrompt, looks: ParsedPrompt, mix: Mix, corrections: Corrections
) -> Subject:
    """Adds what the words `about` the subject settle, and what those on their `looks` rule out."""
    settled = find_settled(about, mix, corrections)
    ruled_out = find_ruled_out(looks, mix, but_for=(*settled, *corrections.always))
    return replace(subject, settled=settled, ruled_out=ruled_out, described=described_topics(about))


def _section_for(person: Person, sections: dict[str, Span]) -> str:
    for noun in sections:
        if any(is_called(mention, noun) for mention in person):
            return noun
    return ""


def _widen(span: Span, users_span: Span) -> Span:
    """Takes in all the words that the user gave, so that none is parted from the noun."""
    if span.as_tags:
        return span
    return replace(span, start=min(span.start, users_span.start), end=max(span.end, users_span.end))


def _put_first(typed: Subject, subjects: list[Subject]) -> list[Subject]:
    """Puts the typed subject first, with what is known of any that was found in the same place."""
    same = [subject for subject in subjects if subject.span.overlaps(typed.span)]
    others = [subject for subject in subjects if subject not in same]
    if same:
        span = _widen(same[0].span, typed.span)
        typed = replace(same[0], noun=typed.noun, span=span, is_from_reference=False)
    return [typed, *others]


def _without_overlaps(subjects: list[Subject], first_is_typed: bool) -> list[Subject]:
    """Keeps one subject for each place, as in '{nurse|pilot}'. One that the user named wins."""
    named_by_user = [
        subject
        for index, subject in enumerate(subjects)
        if subject.section or (first_is_typed and index == 0)
    ]
    kept: list[Subject] = []
    for subject in named_by_user + subjects:
        if not any(subject.span.overlaps(other.span) for other in kept):
            kept.append(subject)
    return [subject for subject in subjects if any(subject is other for other in kept)]
