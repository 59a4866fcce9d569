"""Finds a real or historical person's name, and tells it from an artist's or a place's."""

from itertools import takewhile

from .lexicon import NAMES, Is
from .people import PRONOUNS, Mention, find_hint, is_absent
from .phrases import Phrase, Word

_NOT_A_SURNAME = Is.PLACE | Is.GOODS | Is.ORIGIN | Is.BODY
_TITLES = frozenset(
    "empress sultan tsar president queen king pope prince princess saint sir lady lord "
    "emperor".split()
)


def find_named(phrases: list[Phrase], mentions: list[Mention]) -> list[Word]:
    """The name of a real or historical person who is in the picture, or nothing."""
    for place, phrase in enumerate(phrases):
        if is_absent(phrase) or {"named", "called", "like"} & {
            *phrase.lead,
            *(w.text for w in phrase.words),
        }:
            continue
        if phrase.alone and place and (mentions or place > 1):
            continue  # a name among the trailing tags is an artist's
        if set(phrase.lead[-1:]) & {"in", "at", "on", "near", "from"}:
            continue  # places and cameras bear people's names
        if name := _name_in(phrase, titled=phrase.lead[-1:] not in (["a"], ["an"])):
            a_work = (
                mentions
                and place
                and len(name) == 1
                and " " not in name[0].text
                and not {"and", "with"} & set(phrase.lead)
            )
            if not a_work:  # as in 'a pianist playing Mozart'
                return name
    # No noun for a person, yet 'his' or 'her': a capitalised subject can only be a name.
    if phrases and not mentions and not phrases[0].lead and find_hint(phrases) in PRONOUNS:
        subject = list(takewhile(lambda word: word.capital, phrases[0].words))
        return subject if any(not word.flags & ~NAMES for word in subject) else []
    return []


def _name_in(phrase: Phrase, titled: bool) -> list[Word]:
    words = phrase.words
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else None
        length = 0
        if word.flags & Is.INDIVIDUAL and (" " in word.text or _is_only_a_name(word)):
            length = 1
        if following and not word.possessive and titled and _is_full_name(word, following):
            length = 2
        if (
            not length
            and following
            and following.flags & Is.MOSTLY_VERB
            and not index
            and word.capital
        ):
            length = int(word.text.isalpha() and len(word.text) > 3 and not word.flags & ~NAMES)
        if not length:
            continue
        while (
            index + length < len(words)
            and words[index + length].capital
            and words[index + length].flags & NAMES
        ):
            length += 1
        name, rest = words[index : index + length], words[index + length :]
        describes = rest and (
            rest[0].text in ("inspired", "lighting", "painting", "drawing", "building")
            or (rest[0].flags & (Is.MOSTLY_NOUN | Is.PLACE) and not rest[0].text.endswith("ing"))
        )
        if rest and rest[0].text in ("portrait", "headshot", "face"):
            return name
        brand = not titled and " " not in word.text  # 'a Tesla', but 'a weary Winston Churchill'
        return [] if describes or name[-1].possessive or brand else name
    return []


def _is_only_a_name(word: Word) -> bool:
    return (word.capital and not word.flags & Is.ADJECTIVE) or (
        not word.flags & (Is.VERB | Is.ADJECTIVE) and len(word.text) > 5
    )


def _is_full_name(first: Word, last: Word) -> bool:
    def unknown(word: Word) -> bool:
        return (
            word.text.isalpha() and len(word.text) > 2 and not word.flags & ~(NAMES | Is.INDIVIDUAL)
        ) or bool(word.flags & Is.INDIVIDUAL)

    if last.flags & Is.ANIMAL and first.flags & Is.INDIVIDUAL:
        return False  # 'Ford Mustang'
    if last.flags & _NOT_A_SURNAME and not last.flags & Is.SURNAME:
        return False
    if first.capital and last.capital:
        if first.text in _TITLES:
            return bool(last.flags & (NAMES | Is.PERSON)) or unknown(last)
        given = first.flags & Is.GIVEN_NAME and not first.flags & Is.ORIGIN
        return bool(given and (last.flags & NAMES or unknown(last) or unknown(first))) or (
            unknown(first) and unknown(last)
        )
    return (
        bool(first.flags & Is.GIVEN_NAME)
        and unknown(first)
        and (bool(last.flags & Is.SURNAME) or unknown(last))
    )
