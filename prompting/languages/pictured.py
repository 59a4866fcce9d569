"""Tells which nouns bring somebody into the picture, in the languages other than Chinese."""

import re
from dataclasses import replace

from .language import Cues, Mention, found

_SENTENCE_END = re.compile(r'[。\n"]|[.!?]\s')
_REACH_OF_A_CUE = 14  # characters
_SHORT_PROMPT = 60


def pictured_mentions(
    text: str, mentions: list[Mention], cues: Cues, users_nouns: tuple[str, ...]
) -> list[Mention]:
    """Leaves out a 'subject' that may be a thing, and marks whoever is the first person again."""
    is_the_users = any(noun.lower() in text.lower() for noun in users_nouns)
    if is_the_users:
        return mentions
    first = next((mention for mention in mentions if not mention.kind.is_vague), None)
    if not first:
        return mentions if len(text) <= _SHORT_PROMPT or _describes_a_human(text, cues) else []
    return [
        replace(mention, kind=replace(mention.kind, is_plain=True), is_new=False)
        if _restates_the_first(text, first, mention, cues)
        else mention
        for mention in mentions
        if not mention.kind.is_vague or mention.start < first.start or mention.is_new
    ]


def _describes_a_human(text: str, cues: Cues) -> bool:
    signs = (cues.female, cues.male, cues.of_a_human)
    return any(found(pattern, text) for pattern in signs)


def _restates_the_first(text: str, first: Mention, later: Mention, cues: Cues) -> bool:
    """Whether a later sentence calls the first person 'the model', or brings them in once more."""
    if (first.number, later.number) != (1, 1) or later.kind.generation is not None:
        return False
    if not _SENTENCE_END.search(text, first.end, later.start):
        return False
    if len({first.kind.gender, later.kind.gender} - {""}) > 1:
        return False
    lead = _SENTENCE_END.split(text[first.end : later.start])[-1]
    if found(cues.another, lead[-_REACH_OF_A_CUE - (later.start - later.phrase_start) :]):
        return False
    is_alike = later.lemma == first.lemma or later.kind.is_vague or later.kind.is_plain
    if later.is_new:
        return is_alike or bool(first.kind.gender and later.kind.gender)
    return is_alike or bool(first.kind.gender or not later.kind.gender)
