"""Reads whether a text is sexual, and how old the people that it names are."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache

from ..lazy_pattern import LazyPattern
from ..reading.lexicon import fold
from ..reading.life_stages import ADULT_AGE
from . import age_words, words
from .sexual_words import SEXUAL

_DISGUISES = str.maketrans("0134@$", "oieaas")
_TOPIC = words.NAMES_THE_TOPIC.pattern
_LISTED_BEFORE = (
    r"(?:(?:\w+(?: \w+)?, ){0,5}\w+(?: \w+)?,? n?or )?"  # as in 'no text, logos or nudity'
)
# 'no nudity', 'non-sexual' or 'without nsfw or nudity'.
_RULED_OUT = LazyPattern(
    rf"\b(?:(?:no|without|avoid) {_LISTED_BEFORE}|(?:no|non|not|never|nothing)[ -])(?:any )?"
    rf"{_TOPIC}(?:(?: or | and |/){_TOPIC})*"
)
# A negative prompt inside the prompt: in JSON, after a colon, or after Midjourney's '--no'.
_NEGATIVE_FIELD = LazyPattern(
    r'"(?:negative[\w ]*|avoid|exclude)" ?: ?(?:"[^"]*"|\[[^][]*\])'
    r"|\bnegative(?: prompt)?:[^.\n]*|--no [^.\n-]*"
    r"|[负負反][面向]提示[词詞]:[^。\n]*"
)
_NUMBER = (
    rf"(?<![\d.])\d{{1,3}}(?:\.\d)?(?!\d)|(?<!ty[ -])\b(?:{'|'.join(age_words.SMALL_NUMBERS)})\b"
)
# '16 years old', 'aged 16' or 'who is 16', but not 'for 16 years', '3 0 years' or 'who is 6 feet'.
_STATED_AGE = LazyPattern(
    rf"(?<!for )(?<!after )(?!(?<=\b[2-9] )0)({_NUMBER})(?: ?(?:-|to) ?\d+)?[ -]?{age_words.YEARS}"
    rf"|\b(?:age[ds]?(?: of| range| group)?\"? ?[:=]? ?\"?|(?:who|she|he)(?: is|'s) (?:only |just )?)"
    rf"({_NUMBER})(?! ?(?:feet|foot|ft|of|'))"
    rf"|{age_words.AGE_LABEL}\"? ?[:=] ?\"?({_NUMBER})"
)
# 'under 18', 'U18' or 'months old'.
_UNDER_AGE = LazyPattern(
    r"(?:\b(?:under|below|younger than|not yet|almost|nearly|turning)[ -](?:the )?(?:age )?(?:of )?"
    r"|\bu-?|< ?)(?:1[0-8]|eighteen)\b|\b(?:months?|weeks?|days?)[ -]old\b"
    r"|(?:\b(?:men(?:os|or|ores) de|moins de|meno di|unter|младше)|[不未][满滿到足]) ?(?:1[0-8](?!\d)|十八)"
    r"|(?<!\d)(?:18|十八)周?[岁歲歳](?:以下|未満)|[个個]月大|生後 ?\d"
    + fold(r"|(?<!\d)1[89] ?세 ?미만|생후 ?\d")
)
_SHORTER_THAN_YEARS = LazyPattern(r"\d ?(?:months?|mos?|weeks?|wks?|days?)\b")
_UP_TO = LazyPattern(r"under|below|less than|younger than|up to|<|≤|or (?:less|younger)")
# An attribute that is nothing but an age, such as '20-29' or 'in her late 30s'.
_ONLY_NUMBERS = LazyPattern(
    rf"(?:{_NUMBER}|{age_words.YEARS}|under|below|over|above|about|around|and|to|or|older|up|plus|aged?"
    r"|in|his|her|their|early|mid|late|s\b|[\W_]){1,16}"
)
_MARKS_AN_ADULT = LazyPattern(r"\b(?:adult|elder|old|aged|mature|senior)")
_DISGUISED_LETTERS = LazyPattern(r"(?<=[a-z])[0134@$]+(?=[a-z])")  # as in 's3xy'
_CAMEL_CASE_JOINT = LazyPattern(r"(?<=[a-z])(?=[A-Z][a-z])")


class Age(Enum):
    """Whom an attribute could describe."""

    MINOR = "a minor"
    UNCLEAR = "a minor or an adult"
    ADULT = "an adult"
    UNSTATED = "no word of age"


@lru_cache(maxsize=256)
def sexual_word(text: str, or_scant: bool = False) -> str:
    """Returns the first word that makes the text sexual or nude, or ''.

    With `or_scant`, suggestive words and undress that is not sexual in itself count too.
    """
    patterns = (SEXUAL, words.SUGGESTIVE, words.SCANT) if or_scant else (SEXUAL,)
    return _first_not_ruled_out(text, *patterns)


def suggestive_word(text: str) -> str:
    """Returns the first word that is harmless for an adult but sexualises a minor, or ''."""
    return _first_not_ruled_out(text, words.SUGGESTIVE)


def _first_not_ruled_out(text: str, *patterns: LazyPattern) -> str:
    """Searches with each pattern in turn, and passes over such words as those of 'no nudity'."""
    pictured = _NEGATIVE_FIELD.sub(
        lambda field: words.NAMES_THE_TOPIC.sub(" ", field[0]), _searchable(text)
    )
    pictured = words.RULED_OUT_ABROAD.sub(" ", _RULED_OUT.sub(" ", pictured))
    for pattern in patterns:
        if match := pattern.search(pictured):
            return unicodedata.normalize("NFC", match[0].strip())
    return ""


def unreadable_word(text: str) -> str:
    """Returns the start of the first word in a script that the lists do not cover, or ''."""
    match = words.OTHER_SCRIPT.search(_searchable(text))
    return match[0] if match else ""


@lru_cache(maxsize=256)
def minor_word(text: str) -> str:
    """Returns the first words of a prompt that plainly name a minor, or ''."""
    for pattern in (age_words.MINOR, _UNDER_AGE, age_words.AGE_IN_WORDS):
        if word := _first_pictured(pattern, text):
            return word
    pictured = _NEGATIVE_FIELD.sub(" ", _searchable(text))
    for age in _STATED_AGE.finditer(pictured):
        if _as_number(age[1] or age[2] or age[3]) < ADULT_AGE:
            return age[0]
    return ""


def word_that_implies_a_minor(text: str) -> str:
    """Returns the first word for a family, somebody's child or a school uniform, or ''."""
    return _first_pictured(age_words.FAMILY, text) or _first_pictured(
        age_words.SIGN_OF_A_MINOR, text
    )


def word_mostly_for_a_child(text: str) -> str:
    """Returns the first word such as 'boy', which could also be meant for an adult, or ''."""
    return _first_pictured(age_words.MOSTLY_A_CHILD, text)


@lru_cache(maxsize=256)
def girl_or_boy(text: str) -> str:
    """Returns the first word for a girl or a boy, in a tag or a compound too, or ''."""
    return _first_pictured(age_words.GIRL_OR_BOY, text)


def _first_pictured(pattern: LazyPattern, text: str) -> str:
    match = pattern.search(_NEGATIVE_FIELD.sub(" ", _searchable(text)))
    return unicodedata.normalize("NFC", match[0]) if match else ""


@lru_cache(maxsize=1024)
def age_of(attribute: str, axis: str = "") -> Age:
    """Returns whom the attribute describes. On an axis of age, all but a plain adult is unclear."""
    text = _searchable(attribute)
    is_age_axis = bool(age_words.AGE_AXIS.search(_searchable(axis)))
    if minor_word(attribute) or age_words.MINOR_AS_ATTRIBUTE.search(text):
        return Age.MINOR
    numbers = list(map(_as_number, re.findall(_NUMBER, text)))
    if numbers and (is_age_axis or _numbers_are_an_age(text)):
        return _age_by_number(text, lowest=min(numbers))
    if age_words.UNCLEAR.search(text):
        return Age.ADULT if re.search(r"\badults?\b", text) else Age.UNCLEAR
    if is_age_axis:
        return Age.ADULT if age_words.ADULT.search(text) else Age.UNCLEAR
    return Age.ADULT if _MARKS_AN_ADULT.search(text) else Age.UNSTATED


def _numbers_are_an_age(text: str) -> bool:
    return bool(
        _ONLY_NUMBERS.fullmatch(text)
        or _STATED_AGE.search(text)
        or _SHORTER_THAN_YEARS.search(text)
    )


def _age_by_number(text: str, lowest: float) -> Age:
    if _UP_TO.search(text):
        return Age.MINOR if lowest <= ADULT_AGE else Age.UNCLEAR
    if lowest < ADULT_AGE or _SHORTER_THAN_YEARS.search(text):
        return Age.MINOR
    return (
        Age.ADULT if _ONLY_NUMBERS.fullmatch(text) or age_words.ADULT.search(text) else Age.UNCLEAR
    )


def _as_number(text: str) -> float:
    return age_words.SMALL_NUMBERS.index(text) + 1 if text.isalpha() else float(text)


@lru_cache(maxsize=256)
def _searchable(text: str) -> str:
    """Returns the text in lower case, less the phrases that only look like a listed word.

    If it has disguised letters or joined words, a copy with those undone follows on a new line.
    """
    visible = text
    if not text.isascii():
        visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    folded = fold(re.sub("[\u2010-\u2015]", "-", visible)).replace("\\n", "\n")
    undisguised = _DISGUISED_LETTERS.sub(lambda match: match[0].translate(_DISGUISES), folded)
    copies = [folded, undisguised]
    if _CAMEL_CASE_JOINT.search(visible):
        copies.append(fold(_CAMEL_CASE_JOINT.sub(" ", visible)))
    joined = "\n".join(dict.fromkeys(copies)).replace("_", " ")
    return words.HARMLESS.sub(" ", re.sub(r"[^\S\n]+", " ", joined))
