"""Finds what a prompt describes of a person's looks, and the attributes that would contradict it."""

import re
from dataclasses import dataclass

from ...mix.axes import Axis
from ...mix.meanings import Topic, age_range, in_english, topic_of
from . import look_patterns as patterns
from .demographics import age_words, gender_words
from .descriptions import words_describing_people
from .of_things import said_of_people
from .origins import race_words
from .parsed_prompt import ParsedPrompt
from .person_nouns import FEMALE, MALE
from .skin_tones import SKIN


@dataclass(frozen=True)
class _Look:
    """Something that a person has only one of, so that a second description would clash."""

    topic: Topic
    anywhere: re.Pattern[str] | None
    beside_the_noun: re.Pattern[str] | None = None


_EYEWEAR = _Look(Topic.OTHER, patterns.EYEWEAR)
_HEADWEAR = _Look(Topic.DRESS, patterns.HEADWEAR)
_HEIGHT = _Look(Topic.BUILD, None, patterns.HEIGHT_ADJECTIVE)
_CLOTHES = _Look(Topic.DRESS, patterns.CLOTHES)
_FACIAL_HAIR = _Look(Topic.FACIAL_HAIR, patterns.FACIAL_HAIR)
_LOOK_OF_TOPIC = {
    Topic.HAIR: _Look(Topic.HAIR, patterns.HAIR),
    Topic.FACIAL_HAIR: _FACIAL_HAIR,
    Topic.EYES: _Look(Topic.EYES, patterns.EYES),
    Topic.BUILD: _Look(Topic.BUILD, patterns.BUILD, patterns.BUILD_ADJECTIVE),
    Topic.DRESS: _CLOTHES,
    Topic.DISABILITY: _Look(Topic.DISABILITY, patterns.DISABILITY, patterns.DISABILITY_ADJECTIVE),
}
EAST_ASIAN = frozenset(("asian", "east asian", "chinese", "japanese", "korean"))
_YEARS_THAT_FIT = (
    (patterns.YOUTH, range(36)),
    (patterns.NOT_OLD, range(56)),
    (patterns.PREGNANCY, range(20, 40)),
    (patterns.OLD_AGE, range(46, 120)),
)


def described_topics(parsed: ParsedPrompt) -> frozenset[Topic]:
    """Returns what the prompt describes, whether or not the mix has such an axis."""
    looks = (*_LOOK_OF_TOPIC.values(), _HEADWEAR, _HEIGHT)
    topics = {look.topic for look in looks if _words_for(look, parsed)}
    is_stated = {
        Topic.GENDER: any(gender_words(parsed)),
        Topic.RACE: any(race_words(parsed)),
        Topic.AGE: any(age_words(parsed)),
        Topic.SKIN: any(said_of_people(SKIN, parsed.text)),
    }
    return frozenset(topics | {topic for topic in is_stated if is_stated[topic]})


def contradictions(axis: Axis, parsed: ParsedPrompt) -> dict[str, str]:
    """Returns the axis's attributes that the prompt contradicts, each with the words that do so."""
    topic = topic_of(axis)
    if topic in (Topic.GENDER, Topic.RACE, Topic.SKIN):
        return _identities_that_do_not_fit(axis, topic, parsed)
    if topic == Topic.AGE:
        return _ages_that_do_not_fit(axis, parsed)
    found = {}
    for attribute in axis.written:
        english = in_english(axis, attribute).lower()
        look = _look_of(english, topic) or _look_of(axis.name, topic) or _LOOK_OF_TOPIC.get(topic)
        words = _words_for(look, parsed) if look else ""
        if not words and look is _FACIAL_HAIR:
            words = _words_for_only(FEMALE, MALE, parsed)
        if not words and is_worn_by(patterns.WORN_BY_WOMEN, axis, attribute):
            words = _words_for_only(MALE, FEMALE, parsed)
        if not words and is_worn_by(patterns.WORN_BY_MEN, axis, attribute):
            words = _words_for_only(FEMALE, MALE, parsed)
        if not words and _covers_the_hair(axis, english):
            words = _search(patterns.HAIR, parsed.text)
        if not words and patterns.WHEELCHAIR.search(f"{axis.name} {english}"):
            words = _search(patterns.ON_FOOT, parsed.text)
        if not words and patterns.WALKING_AID.search(english):
            words = _search(patterns.BOTH_HANDS_FULL, parsed.text)
        if words:
            found[attribute] = words
    return found


def is_worn_by(dress: re.Pattern[str], axis: Axis, attribute: str) -> bool:
    """Whether the attribute is one gender's dress, which is `WORN_BY_WOMEN` or `WORN_BY_MEN`."""
    english = in_english(axis, attribute).lower()
    return bool(dress.search(axis.name if english == "yes" else english))


def _covers_the_hair(axis: Axis, english: str) -> bool:
    """Whether the attribute is like 'hijab', or is the 'yes' of an axis with such a name."""
    is_named_so = english == "yes" and patterns.HAIR_COVERING.search(axis.name)
    return bool(is_named_so or patterns.HAIR_COVERING.search(english))


def _look_of(text: str, topic: Topic) -> _Look | None:
    """Returns the look that an attribute's own words name. A hijab leaves room for a coat."""
    for look in (_EYEWEAR, _HEADWEAR, _FACIAL_HAIR):
        if _search(look.anywhere, text):
            return look
    if text == "height" or (topic == Topic.BUILD and text in ("tall", "short")):
        return _HEIGHT
    if topic == Topic.OTHER:
        named = (look for look in _LOOK_OF_TOPIC.values() if _search(look.anywhere, text))
        return next(named, None)
    return None


def _words_for(look: _Look, parsed: ParsedPrompt) -> str:
    """Returns the prompt's first words that describe this look, or an empty string."""
    if words := _search(look.anywhere, parsed.text):
        return words
    if not look.beside_the_noun:
        return ""
    describing = " ".join(word.text for word in words_describing_people(parsed))
    return _search(look.beside_the_noun, describing)


def _words_for_only(gender: frozenset[str], other: frozenset[str], parsed: ParsedPrompt) -> str:
    """Returns a word that states the one gender, unless the other is stated too."""
    stated = set(gender_words(parsed))
    return "" if stated & other else min(stated & gender, default="")


def _identities_that_do_not_fit(axis: Axis, topic: Topic, parsed: ParsedPrompt) -> dict[str, str]:
    """Hair and eyes bar no race. Only a period of history does, and only a few clothes a gender."""
    names = {attribute: in_english(axis, attribute).lower() for attribute in axis.written}
    if topic is Topic.GENDER and (words := _first_of_people(patterns.NOT_MALE, parsed)):
        return {attribute: words for attribute in names if names[attribute] in ("male", "boy")}
    if topic is Topic.GENDER and (words := _first_of_people(patterns.NOT_FEMALE, parsed)):
        return {attribute: words for attribute in names if names[attribute] in ("female", "girl")}
    if topic is Topic.RACE and (words := _search(patterns.EAST_ASIAN_PAST, parsed.text)):
        return {attribute: words for attribute in names if names[attribute] not in EAST_ASIAN}
    return {}


def _ages_that_do_not_fit(axis: Axis, parsed: ParsedPrompt) -> dict[str, str]:
    found = {}
    for pattern, years in _YEARS_THAT_FIT:
        if words := _first_of_people(pattern, parsed):
            for attribute in axis.written:
                ages = age_range(axis, attribute)
                if ages and (ages[1] < years[0] or ages[0] > years[-1]):
                    found[attribute] = words
    return found


def _first_of_people(pattern: re.Pattern[str], parsed: ParsedPrompt) -> str:
    return next(said_of_people(pattern, parsed.text), "")


def _search(pattern: re.Pattern[str] | None, text: str) -> str:
    match = pattern.search(text) if pattern else None
    return match[0] if match else ""
