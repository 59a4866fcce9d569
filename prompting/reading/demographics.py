"""Finds the words by which a prompt states a gender or an age."""

import re
from collections.abc import Iterator

from .descriptions import field_values, words_describing_people
from .lexicon import classify
from .misspellings import meant_word
from .of_things import is_an_animal, said_of_people
from .parsed_prompt import ParsedPrompt, once_per_prompt
from .person_nouns import CHILDREN, PLAINLY_GENDERED, is_among
from .word_kinds import HUMAN, WordKind
from .words import GENDERED_PRONOUNS, LINKING_WORDS, Word

_GENDER_WORD = re.compile(
    r"(all-)?(fe)?males?|feminine|masculine|non-?binary|trans(gender)?|androgynous|pregnant|mrs?|ms"
)
_GENDERED_TITLES = frozenset("king queen prince princess".split())
_GENDERED_NOUN = re.compile(
    r"(?:girl|boy|woman|lady|heroine)s?$|^(?:pope|mama|papa|mommy|daddy|waifu|nymph|valkyrie|miko|chick)$"
)
_GENDERED_BODY = re.compile(
    r"\b(?<!no )(?<!without )(?:beard(?:ed)?|mo?ustached?|goatee|sideburns|"
    r"stubbled?|(?:clean.|un)shaven|cleavage|breasts|"
    r"(?:feminine|masculine) (?:body|figure|physique|silhouette|features)|(?:fe)?male-presenting)\b"
)
_OFTEN_MISSPELT_GENDERS = frozenset(
    "woman women girls female feminine masculine goddess princess waitress".split()
)
_FOREIGN_GENDER = re.compile(
    r"\b(?<!pour )(?:femme|homme|mujer|hombre|mulher|homem|frau|uomo)\b|[\u5973\u7537]"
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
# 'a diner in the late 50s', or 'whisky aged 12 years'.
_NO_PERSONS_AGE = re.compile(
    r"(?:(?<=\bin the )|(?<=\bfrom the )|(?<=\bof the ))(?:early|mid|late)"
    r"|(?:(?<=whisky )|(?<=whiskey )|(?<=\bwine )|(?<=\brum )|(?<=cheese )|(?<=\bham )|(?<=\bice ))age"
)
_OFTEN_MISSPELT_AGES = frozenset("young elderly teenage teenager toddler children".split())
_LITTLE_ONES = frozenset("ballerina princess prince sister brother daughter son".split())
_OFTEN_NOT_A_PERSON = ("baby", "kid", "girl", "boy")  # as in 'baby blue' and 'kid gloves'
_LOOK_AHEAD = 60  # characters


@once_per_prompt
def gender_words(parsed: ParsedPrompt) -> Iterator[str]:
    """Yields the words that state somebody's gender. A pronoun or a beard does."""
    yield from (word.text for word in words_describing_people(parsed) if _states_gender(word))
    for mention in parsed.mentions:
        if mention.noun.flags & WordKind.GENDERED or _GENDERED_NOUN.search(mention.noun.text):
            yield mention.noun.text
    yield from _pronouns_of_people(parsed)
    if not parsed.mentions:
        yield from (word.text for word in parsed.words if _GENDER_WORD.fullmatch(word.text))
    yield from said_of_people(_GENDERED_BODY, parsed.text)
    yield from _FOREIGN_GENDER.findall(parsed.text)
    yield from field_values(r"gender(?: \w+)?|sex", parsed)


def _pronouns_of_people(parsed: ParsedPrompt) -> list[str]:
    """Returns 'she', 'his' and the like, but not that of 'a dog and his owner'."""
    pronouns = [word for word in parsed.words if word.text in GENDERED_PRONOUNS]
    first_person = min((mention.noun.start for mention in parsed.mentions), default=0)
    if pronouns and pronouns[0].start < first_person and pronouns[0].text in ("his", "her"):
        opening = parsed.phrases[0].words
        if opening and opening[-1].start < pronouns[0].start and is_an_animal(opening[-1].text):
            pronouns = [word for word in pronouns if word.start > first_person]
    return [word.text for word in pronouns]


def _states_gender(word: Word) -> bool:
    if word.text in PLAINLY_GENDERED or _GENDER_WORD.fullmatch(word.text):
        return True
    if word.text in _GENDERED_TITLES or meant_word(word.text, _OFTEN_MISSPELT_GENDERS):
        return True
    if word.is_tagged and _GENDERED_NOUN.search(word.text):
        return True
    # 'bird' and 'cat' are slang for a woman and a man, but not in 'bird watcher'.
    return word.is_tagged and (WordKind.GENDERED | WordKind.PERSON) in word.flags


@once_per_prompt
def age_words(parsed: ParsedPrompt) -> Iterator[str]:
    """Yields the words that state somebody's age."""
    yield from (word.text for word in words_describing_people(parsed) if _states_age(word))
    yield from field_values("age(?: range| group| appearance)?", parsed)
    for mention in parsed.mentions:
        if mention.noun.text in _LITTLE_ONES and any(w.text == "little" for w in mention.modifiers):
            yield f"little {mention.noun.text}"
    for age in _AGE_PHRASE.finditer(parsed.text):
        following = parsed.text[age.end() : age.end() + _LOOK_AHEAD].split()
        is_of_a_thing = age[0].endswith("old") and following and _is_a_thing(following[0])
        if not is_of_a_thing and not _NO_PERSONS_AGE.match(parsed.text, age.start()):
            yield age[0]  # but not that of 'a 200 year old library'


def _states_age(word: Word) -> bool:
    if _AGE_WORD.fullmatch(word.text) or meant_word(word.text, _OFTEN_MISSPELT_AGES):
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
