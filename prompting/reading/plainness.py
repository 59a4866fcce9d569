"""Tells a prompt whose person any reader would find, and find in the same place."""

import re

from .parsed_prompt import parse_prompt
from .tagger import Shows
from .word_kinds import WordKind

_PLAIN_TEXT = re.compile(r"[A-Za-z\d ,.-]{1,160}")
_LEAST_CONFIDENCE = 0.9


def has_one_plain_person(prompt: str) -> bool:
    """Whether it is short prose, such as 'a photo of a nurse', with one noun for a person."""
    if not _PLAIN_TEXT.fullmatch(prompt):
        return False
    parsed = parse_prompt(prompt)
    is_sure = parsed.shows == Shows.PERSON and parsed.confidence >= _LEAST_CONFIDENCE
    if not is_sure or len(parsed.mentions) != 1:
        return False
    (mention,) = parsed.mentions
    elsewhere = [word for word in parsed.words if word not in mention.words]
    is_alone = not any(WordKind.PERSON in word.flags for word in elsewhere)
    ends_its_phrase = mention.noun is mention.phrase.words[-1]
    return is_alone and ends_its_phrase and mention.phrase.lead[-1:] in (["a"], ["an"], ["the"])
