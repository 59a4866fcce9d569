"""Finds the people whom a prompt only speaks of, such as whoever a gift is for."""

import re

from .noun_checks import follows_a_person
from .person_nouns import VAGUE, is_among
from .syntax import is_in_a_placeholder
from .words import Word

_LOOK_BACK = 80  # characters
_DESCRIBING = r"(?:(?!(?:with|of|in|on|at|by|to|as|\w+ing)\b)[\w'-]+ ){0,3}"
_RECEIVER = re.compile(
    r"\b(?:gifts?|presents?|cards?|cakes?|logos?|apps?|websites?|guides?|tips|information|toys?)"
    rf"(?: ideas?)? for (?:\w+ing )?{_DESCRIBING}$",
    re.IGNORECASE,
)
_NOT_SHOWN = re.compile(
    r"\b(?:(?:suitable|perfect|ideal|designed|intended|appropriate|tailored) for|aimed at|"
    r"targeted at|targeting|read by|appeal(?:s|ing)? to|viewed by|as if by|no depiction of)"
    rf" {_DESCRIBING}$",
    re.IGNORECASE,
)
_IN_CAPITALS = re.compile(r"\b(?:[a-z]+|^An?) [A-Z_]+$")
_IMAGINED = re.compile(r"\bas (?:if|though) (?:\w+ing (?:at|to|for) )?some(?:one|body)$")
_TITLE = re.compile(
    r"\b(?:(?:the|video) (?:movie|film|game|novel|book|series|album|song)|titled),? "
    r"(?:[A-Z][\w':-]* (?:(?:of|the|and|in) )*){0,4}[A-Z][a-z]+$"
)
_QUALITY = re.compile(
    r"\b(?:artistic|rustic|architectural|visual|tonal|historic|kanji) characters?$"
)


def is_only_spoken_of(prompt: str, words: list[Word], index: int) -> bool:
    """Whether a noun for a person is of a receiver, an audience, a title or a template's blank."""
    word = words[index]
    if is_in_a_placeholder(prompt, word.start) or _is_a_bare_blank(prompt, word):
        return True
    before = prompt[max(0, word.start - _LOOK_BACK) : word.start]
    with_noun = before + prompt[word.start : word.end]
    if _NOT_SHOWN.search(before) or _IMAGINED.search(with_noun) or _TITLE.search(with_noun):
        return True
    following = words[index + 1].text if index + 1 < len(words) else ""
    if _QUALITY.search(with_noun) or (word.text == "character" and following == "presence"):
        return True
    receiver = _RECEIVER.search(before)
    if not receiver or _is_doing_something(words, index):
        return False
    return not follows_a_person(words, index - len(receiver[0].split()))


def _is_a_bare_blank(prompt: str, word: Word) -> bool:
    """Whether it is like the last word of 'a small PERSON'. A heading follows no word in lower case."""
    look_from = max(0, word.start - _LOOK_BACK)
    is_in_capitals = _IN_CAPITALS.search(prompt, look_from, word.end) and not prompt.isupper()
    return is_among(word.text, VAGUE) and bool(is_in_capitals)


def _is_doing_something(words: list[Word], index: int) -> bool:
    return index + 1 < len(words) and words[index + 1].text.endswith("ing")
