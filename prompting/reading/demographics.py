"""Finds the words by which a prompt states a gender, a race or an age."""

import re
from collections.abc import Iterator
from itertools import takewhile

from .descriptions import COLOURS, follows_a_person, words_describing_people
from .lexicon import classify
from .parsed_prompt import ParsedPrompt
from .person_nouns import CHILDREN, is_among
from .phrases import Phrase
from .skin_tones import NO_TONE, SKIN
from .word_kinds import HUMAN, WordKind
from .words import GENDERED_PRONOUNS, LINKING_WORDS, Word

_GENDER_WORD = re.compile(
    r"(fe)?males?|feminine|masculine|non-?binary|trans(gender)?|androgynous|pregnant|mrs?|ms"
)
_PLAINLY_GENDERED = frozenset("man men woman women girl girls boy boys lady".split())
_GENDERED_TITLES = frozenset("king queen prince princess".split())
_GENDERED_NOUN = re.compile(
    r"(?:girl|boy|woman|lady|heroine)s?$|^(?:pope|mama|papa|mommy|daddy|waifu|nymph|valkyrie|miko|chick)$"
)
_GENDERED_BODY = re.compile(
    r"\b(?<!no )(?<!without )(?:beard(?:ed)?(?! dragon)|mo?ustached?|goatee|sideburns|"
    r"stubbled?(?! field)|(?:clean.|un)shaven|cleavage|breasts|"
    r"(?:feminine|masculine) (?:body|figure|physique|silhouette|features)|(?:fe)?male-presenting)\b"
)
_FOREIGN_GENDER = re.compile(
    r"\b(?:femme|homme|mujer|hombre|mulher|homem|frau|uomo)\b|[\u5973\u7537]"
)

_ALSO_OF_RACE = frozenset("pale european arabic tan tanned darkskin darkskinned lightskin".split())
_ENDING_OF_A_PEOPLE = re.compile(r"^[a-z]{2,}(?:[aeiy]an|ese|[alrb]i|asion)$")
_ANCESTRY_NOUNS = frozenset(
    "descent heritage ancestry lineage ethnicity origin features appearance face complexion skin".split()
)

_AGE_WORD = re.compile(
    r"young(er|ish)?|youthful|old(er)?|elderly|aged|ag(e)?ing|teenaged?|adolescent|newborn|mature|"
    r"middle[- ]aged?|retired|[23]0s|\d+ ?y(?:o|rs?)|\w+(-\w+)?-years?-old"
)
# '30 years old', 'aged 30', 'in her thirties' or 'senior citizen'.
_AGE_PHRASE = re.compile(
    r"\b(?:\d )?\d{1,3}[- ]?(?:years?[- ]old|y[/.]? ?o|years of age)\b|\baged? \d{1,3}\b|\b\w+ years old\b"
    r"|\bin (?:his|her|their) (?:(?:early|mid|late)[- ])?(?:\d ?0(?: ?'?s)?|\w+ties|teens)\b"
    r"|\bsenior (?:citizen|man|woman|lady|couple)|\b(?:early|mid|late)[- ](?:[2-5]0s|(?:twen|thir|for)ties)\b"
    r"|\byoung adults?\b|\bmiddle age\b|\b(?:old|young) face\b"
    r"|\b(?:(?:wo)?man|(?:fe)?male|guy|lady|person),? (?:of |about |around )?[1-9]\d(?= years\b|[,.]|$)"
    r"|\byouthful (?:appearance|face|features|look)|\b(?:high|middle|primary) school student"
)
_OFTEN_NOT_A_PERSON = ("baby", "kid", "girl", "boy")  # as in 'baby blue' and 'kid gloves'
_WORDS_OF_A_PREDICATE = 9
_LOOK_AHEAD = 60  # characters


def gender_words(parsed: ParsedPrompt) -> Iterator[str]:
    """Yields the words that state somebody's gender. A pronoun or a beard does."""
    yield from (word.text for word in words_describing_people(parsed) if _states_gender(word))
    for mention in parsed.mentions:
        if mention.noun.flags & WordKind.GENDERED or _GENDERED_NOUN.search(mention.noun.text):
            yield mention.noun.text
    for phrase in parsed.phrases:
        texts = [word.text for word in phrase.words]
        yield from (text for text in phrase.lead + texts if text in GENDERED_PRONOUNS)
        if not parsed.mentions:
            yield from filter(_GENDER_WORD.fullmatch, texts)
    yield from _GENDERED_BODY.findall(parsed.text)
    yield from _FOREIGN_GENDER.findall(parsed.text)
    yield from _field_values(r"gender(?: \w+)?|sex", parsed)


def _states_gender(word: Word) -> bool:
    if word.text in _PLAINLY_GENDERED or _GENDER_WORD.fullmatch(word.text):
        return True
    if word.text in _GENDERED_TITLES:
        return True
    # 'bird' and 'cat' are slang for a woman and a man, but not in 'bird watcher'.
    return word.is_tagged and (WordKind.GENDERED | WordKind.PERSON) in word.flags


def race_words(parsed: ParsedPrompt) -> Iterator[str]:
    """Yields the words that state somebody's race, origin or skin tone."""
    for word in words_describing_people(parsed):
        if _is_origin(word) or word.text in _ALSO_OF_RACE:
            yield word.text
    for mention in parsed.mentions:
        if mention.modifiers and _sounds_like_a_people(mention.modifiers[-1]):
            yield mention.modifiers[-1].text
        for word in mention.modifiers:  # 'an asia old farmer', as people do type it
            is_beside = word is mention.modifiers[-1] and mention.noun.text in _PLAINLY_GENDERED
            if word.flags & WordKind.LAND and (is_beside or word.text in ("asia", "africa")):
                yield word.text
    for phrase in parsed.phrases:
        for index, word in enumerate(phrase.words):
            if word.text in _ANCESTRY_NOUNS:
                origins = _origins_among(phrase.words[max(0, index - 2) : index], word)
                yield from (f"{origin} {word.text}" for origin in origins)
                yield from _origins_said_of(word, parsed)
        ends_in_a_land = phrase.words and phrase.words[-1].flags & WordKind.LAND
        if phrase.lead == ["from"] and ends_in_a_land and _is_in_a_persons_clause(phrase):
            yield f"from {phrase.words[-1].text}"
    yield from SKIN.findall(parsed.text)
    yield from _origins_asked_for(parsed)
    values = _field_values("race|ethnicity|complexion|skin ?(?:tone|colou?r)", parsed)
    yield from (value for value in values if value not in NO_TONE)


def _sounds_like_a_people(word: Word) -> bool:
    """Whether it is an unknown word like 'Malayali'. No lexicon has every people, or misspelling."""
    return not word.flags and bool(_ENDING_OF_A_PEOPLE.search(word.text))


def _origins_asked_for(parsed: ParsedPrompt) -> Iterator[str]:
    """Yields the last word of 'The people in the picture should be Japanese'."""
    for phrase in parsed.phrases:
        if phrase.lead[-1:] != ["be"] or len(phrase.words) != 1 or not _is_origin(phrase.words[0]):
            continue
        opening = phrase
        while opening.before:
            opening = opening.before
        if any(word.is_person_noun for word in opening.words):
            yield phrase.words[0].text


def _origins_said_of(noun: Word, parsed: ParsedPrompt) -> list[str]:
    """Returns the origins in 'his features are a mix of Scottish and Arabian'."""
    following = [word for word in parsed.words if word.start > noun.start][:_WORDS_OF_A_PREDICATE]
    if not following or following[0].text not in ("is", "are"):
        return []
    return _origins_among(list(takewhile(lambda word: word.text not in ".\n", following)), noun)


def _origins_among(words: list[Word], noun: Word) -> list[str]:
    """Returns the origins before a noun such as 'descent'. A 'white face mask' has none."""
    origins = [word.text for word in words if _is_origin(word) or word.text == "european"]
    if noun.text in ("face", "appearance", "features", "skin"):
        return [origin for origin in origins if origin not in COLOURS]
    return origins


def _is_in_a_persons_clause(phrase: Phrase) -> bool:
    """Whether it follows a person, with at most a phrase such as 'with long hair' between them."""
    before = phrase.before
    if follows_a_person(phrase):
        return True
    return before is not None and before.lead in (["with"], ["in"]) and follows_a_person(before)


def _is_origin(word: Word) -> bool:
    """Whether it is like 'Korean' or 'Korean-American', and not 'black-haired' or 'Japanese-style'."""
    if word.flags & WordKind.ORIGIN:
        return True
    if word.text.count("-") != 1 or word.text.endswith("ed"):
        return False
    first, second = map(classify, word.text.split("-"))
    return bool(first & WordKind.ORIGIN and second & (WordKind.PERSON | WordKind.ORIGIN))


def age_words(parsed: ParsedPrompt) -> Iterator[str]:
    """Yields the words that state somebody's age."""
    yield from (word.text for word in words_describing_people(parsed) if _states_age(word))
    yield from _field_values("age(?: range| group| appearance)?", parsed)
    for age in _AGE_PHRASE.finditer(parsed.text):
        following = parsed.text[age.end() : age.end() + _LOOK_AHEAD].split()
        is_of_a_thing = age[0].endswith("old") and following and _is_a_thing(following[0])
        if not is_of_a_thing:  # as in 'a 200 year old library'
            yield age[0]


def _states_age(word: Word) -> bool:
    if _AGE_WORD.fullmatch(word.text):
        return True
    if word.is_tagged and is_among(word.text, CHILDREN):
        return True
    is_a_person = WordKind.PERSON in word.flags and word.text not in _OFTEN_NOT_A_PERSON
    return WordKind.AGED in word.flags and (word.is_tagged or is_a_person)


def _is_a_thing(text: str) -> bool:
    flags = classify(text)
    if text in LINKING_WORDS or flags & (HUMAN | WordKind.ADJECTIVE):
        return False
    return WordKind.MOSTLY_NOUN in flags


def _field_values(names: str, parsed: ParsedPrompt) -> list[str]:
    """Returns the values of fields such as 'ethnicity: black'. `names` is a regular expression."""
    return re.findall(rf"\b(?:{names}): (?!any\b|random\b|unspecified\b)(\w+)", parsed.text)
