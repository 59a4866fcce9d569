"""Turns the people of a prompt in another language into the findings and subjects of the guard."""

import math
import re
from dataclasses import dataclass, replace

from ...mix.axes import Axis, Mix
from ...mix.cast import Span
from ...mix.meanings import Topic, age_range, topic_of
from ..reading.corrections import Corrections
from ..reading.findings import Findings
from ..reading.lexicon import fold
from ..reading.look_patterns import WORN_BY_MEN, WORN_BY_WOMEN
from ..reading.looks import EAST_ASIAN, is_worn_by
from ..reading.settled import SettledAxes
from ..reading.spans import span_of_typed_subject
from ..reading.subjects import Kinship, Subject
from .language import ANYBODY, FEMALE, MALE, Cues, Mention, found
from .masking import is_json
from .people import Person, find_people, name_in, stated_in
from .translations import english_name, stating_words

_OLD_AGE = 40  # from which an attribute contradicts words such as 'pregnant' and 'schoolboy'
_ELDERLY = 56
_YOUTH = 35
_SHORT_TAG = 8  # characters
_FEWEST_TAGS = 5


@dataclass(frozen=True)
class Reading:
    """A prompt with the mentions that its language's reader found."""

    prompt: str
    language: str
    text: str
    """The prompt as it was searched. Each character is in its place."""
    mentions: list[Mention]
    cues: Cues


def read_subjects(
    reading: Reading, mix: Mix, corrections: Corrections, typed_subject: str
) -> tuple[Findings, list[Subject]]:
    """Returns what the prompt says as a whole, and its subjects, the main one first."""
    sections = [noun for noun, _ in mix.sections]
    mentions = reading.mentions
    typed = span_of_typed_subject(reading.prompt, typed_subject) if typed_subject else None
    if typed and not any(_span(mention).overlaps(typed) for mention in mentions):
        added = Mention(typed_subject, ANYBODY, typed.start, typed.end, typed.start, is_new=True)
        mentions = sorted([*mentions, added], key=lambda mention: mention.start)

    people = find_people(reading.text, mentions, reading.cues)
    name = name_in(reading.text, people, reading.cues)
    subjects = [_subject_for(person, reading, mix, corrections, sections) for person in people]
    if typed:
        subjects = _typed_first(subjects, people, typed, typed_subject)
    if name:
        subjects = [
            subject
            for index, subject in enumerate(subjects)
            if subject.section or (typed and index == 0)
        ]

    settled: SettledAxes = {}
    for subject in subjects:
        for axis, words in subject.settled.items():
            settled[axis] = list(dict.fromkeys([*settled.get(axis, ()), *words]))
    findings = Findings(
        person=subjects[0].noun if subjects else "",
        named=name,
        group='", "'.join(subject.noun for subject in subjects if subject.number != 1),
        foreign="",
        settled=settled,
        always=corrections.always,
        is_unsure=False,
        reference=_reference_words(reading, subjects),
    )
    return findings, subjects


def settled_anywhere(reading: Reading, mix: Mix) -> SettledAxes:
    """Returns the axes that the text settles, for a person whom another language's noun names."""
    person = Person([], reading.text, stated=stated_in(reading.text, reading.cues))
    person.stated[Topic.GENDER] = found(f"{reading.cues.female}|{reading.cues.male}", reading.text)
    settled = {
        axis.name: _settling_words(axis, person, reading.language, has_conditions=False)
        for axis in mix.vocabulary().axes
    }
    return {name: words for name, words in settled.items() if words}


def _reference_words(reading: Reading, subjects: list[Subject]) -> str:
    if not subjects or not all(subject.is_from_reference for subject in subjects):
        return ""
    return found(f"{reading.cues.any_reference}|{reading.cues.same_face}", reading.text)[0]


def _span(mention: Mention) -> Span:
    return Span(mention.start, mention.end)


def _typed_first(
    subjects: list[Subject], people: list[Person], typed: Span, noun: str
) -> list[Subject]:
    for subject, person in zip(subjects, people, strict=True):
        if any(_span(mention).overlaps(typed) for mention in person.mentions):
            others = [other for other in subjects if other is not subject]
            return [replace(subject, noun=noun, is_from_reference=False), *others]
    if not subjects:
        return []
    return [replace(subjects[0], noun=noun, is_from_reference=False), *subjects[1:]]


def _subject_for(
    person: Person, reading: Reading, mix: Mix, corrections: Corrections, sections: list[str]
) -> Subject:
    mention = person.first
    settled = {}
    ruled_out: set[str] = set()
    for axis in mix.vocabulary().axes:
        words = _settling_words(axis, person, reading.language, mix.has_conditions)
        words += [
            word for word in corrections.settling.get(axis.name, ()) if word in fold(person.text)
        ]
        if words:
            settled[axis.name] = list(dict.fromkeys(words))
        elif topic_of(axis) is Topic.AGE:
            ruled_out |= _ages_ruled_out(axis, person, reading)
        elif topic_of(axis) is Topic.GENDER and mention.number == 1:
            ruled_out |= _genders_ruled_out(axis, person, reading.cues)
        elif topic_of(axis) is Topic.RACE and _is_in_an_east_asian_setting(person, reading):
            ruled_out |= {
                name for name in axis.written if english_name(axis, name) not in EAST_ASIAN
            }
        elif person.gender in (FEMALE, MALE):
            others_dress = WORN_BY_WOMEN if person.gender == MALE else WORN_BY_MEN
            ruled_out |= {name for name in axis.written if is_worn_by(others_dress, axis, name)}
    repeats = tuple(_span(later) for later in person.mentions if later.is_repeat)
    return Subject(
        noun=reading.prompt[mention.start : mention.end],
        span=Span(
            mention.start, mention.end, _is_a_tag(reading, mention), reading.language, repeats
        ),
        settled=settled,
        number=mention.number,
        section=next((noun for noun in sections if _is_called(person, noun, reading)), ""),
        is_only_an_owner=all(mention.is_owner for mention in person.mentions),
        ruled_out=frozenset(ruled_out),
        is_from_reference=person.is_from_reference,
        life_stage=mention.kind.life_stage,
        kinship=mention.kind.kinship,
        generation=mention.kind.generation,
        described=frozenset(person.stated),
    )


def _is_called(person: Person, noun: str, reading: Reading) -> bool:
    """Whether a section's noun is one of the person's, with any words that lead up to it."""
    for mention in person.mentions:
        phrase = fold(reading.prompt[: mention.end])
        if fold(noun) == fold(mention.lemma) or phrase.endswith(fold(noun)):
            return True
    return False


def _settling_words(axis: Axis, person: Person, language: str, has_conditions: bool) -> list[str]:
    topic = topic_of(axis)
    topics = (Topic.RACE, Topic.SKIN) if topic in (Topic.RACE, Topic.SKIN) else (topic,)
    words = [word for one in topics for word in person.stated.get(one, ())]
    if topic is Topic.GENDER and has_conditions:  # so that a line such as '(if female)' is met
        words += [name for name in axis.written if english_name(axis, name) == person.gender]
    if topic not in (Topic.GENDER, Topic.RACE, Topic.SKIN, Topic.AGE):
        text = person.text.replace("@", "").lower()
        words += [word for word in stating_words(axis, language) if word in text]
    return words


def _genders_ruled_out(axis: Axis, person: Person, cues: Cues) -> set[str]:
    unfit = FEMALE if found(cues.not_female, person.text) else ""
    unfit = MALE if found(cues.not_male, person.text) else unfit
    return {name for name in axis.written if english_name(axis, name) == unfit}


def _is_in_an_east_asian_setting(person: Person, reading: Reading) -> bool:
    mention = person.first
    is_a_crowd = mention.number is None or mention.kind.kinship is Kinship.FAMILY
    # Somebody with no measure word is of the place that the prompt's prose has opened with.
    is_of_the_place = not mention.is_new and not is_json(reading.prompt)
    opening = reading.text[: mention.phrase_start] if is_of_the_place else ""
    is_local = found(reading.cues.east_asian_custom, reading.text if is_a_crowd else opening)
    return bool(is_local or found(reading.cues.east_asian_past, reading.text))


def _ages_ruled_out(axis: Axis, person: Person, reading: Reading) -> set[str]:
    """Only a crowd's own phrase counts for it, since the looks of some are not those of all."""
    cues, mention = reading.cues, person.first
    text = person.text + person.text.replace("@", "")
    if mention.number is None:
        text = reading.text[mention.phrase_start : mention.end]
    too_old = _ELDERLY if found(cues.not_elderly, text) else math.inf
    too_old = _OLD_AGE if found(cues.not_old, text) else too_old
    is_not_young = found(cues.not_young, text)
    ruled_out = set()
    for attribute in axis.written:
        if ages := age_range(axis, attribute):
            youngest, oldest = ages
            if youngest >= too_old or (is_not_young and oldest <= _YOUTH):
                ruled_out.add(attribute)
    return ruled_out


def _is_a_tag(reading: Reading, mention: Mention) -> bool:
    """Whether the noun stands alone in a list of short tags."""
    tags = [tag.strip() for tag in re.split("[,\uff0c、]", reading.text)]
    short = [tag for tag in tags if len(tag) <= _SHORT_TAG]
    is_a_list = len(tags) >= _FEWEST_TAGS and 2 * len(short) > len(tags)
    noun = reading.text[mention.start : mention.end]
    uncounted = (re.sub(r"^(?:[1-6]个?|[一两三]个)", "", tag) for tag in tags)
    return reading.language == "zh" and is_a_list and noun in uncounted
