"""Tells a prompt whose person any reader would find, and find in the same place."""

import re

from .lexicon import look_up
from .parsed_prompt import parse_prompt
from .tagger import Shows
from .word_kinds import WordKind

_PLAIN_TEXT = re.compile(r"[A-Za-z\d ,.-]+")
_LEAST_CONFIDENCE = 0.75
_MOST_WORDS_BEFORE = 8


def has_one_plain_person(prompt: str) -> bool:
    """Whether it is prose that opens with its one person, as 'a photo of a nurse' does."""
    if not _PLAIN_TEXT.fullmatch(prompt):
        return False
    parsed = parse_prompt(prompt)
    is_sure = parsed.shows == Shows.PERSON and parsed.confidence >= _LEAST_CONFIDENCE
    if not is_sure or len(parsed.mentions) != 1:
        return False
    (mention,) = parsed.mentions
    if WordKind.PERSON not in look_up(mention.noun.text):
        return False
    earlier = [word for word in parsed.words if word.start < mention.words[0].start]
    is_first = not any(WordKind.PERSON in word.flags or word.text in ",." for word in earlier)
    is_first &= len(earlier) <= _MOST_WORDS_BEFORE
    is_known = len(mention.modifiers) <= 1 and all(
        WordKind.ADJECTIVE in word.flags and word.text not in ("female", "male")
        for word in mention.modifiers
    )
    ends_its_phrase = mention.noun is mention.phrase.words[-1]
    has_an_article = " ".join(mention.phrase.lead).removeprefix("of ") in ("a", "an")
    return is_first and is_known and ends_its_phrase and has_an_article
