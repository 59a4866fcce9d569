"""Finds the slot of each word that a prompt has before a noun, so that new words go in their order."""

import re
from dataclasses import dataclass

from ..reading.lexicon import classify, look_up
from ..reading.word_kinds import WordKind
from . import word_lists as lists
from .terms import Slot

_SLOTS_OF_WORDS = (
    (lists.BUILD_WORDS, Slot.BUILD),
    (lists.AGE_WORDS, Slot.AGE),
    (lists.HAIR_WORDS, Slot.HAIR),
    (lists.GENDER_WORDS, Slot.GENDER),
    (lists.NATIONALITIES | lists.RELIGIONS, Slot.ORIGIN),
    (lists.KIND_WORDS, Slot.KIND),
    ({"adult"}, Slot.STATE),  # an age goes before it, as in 'young adult'
    ({"mixed", "eastern"}, Slot.RACE),
)
DESCRIBING = WordKind.ADJECTIVE | WordKind.ADVERB
_ADVERBS = ("very", "extremely", "slightly", "really", "quite", "rather")
_SET_PHRASES = (("mad", "scientist"), ("evil", "queen"), ("wicked", "witch"))
_ADJECTIVE_ENDING = re.compile(r"(?:ed|ing|ful|ous|ish|ic|al|y|less|like)$|-")
_ENDING_THAT_DESCRIBES = re.compile(r"(?:ed|ing|ly|ful+|ous|ive|ic|ish|y)$|-")
_CODE = re.compile(r"[a-z]+\d+|[b-df-hj-np-tv-xz]{2,}")  # as in 'F1 driver' or 'nfl player'
_LONGEST_FOREIGN_ARTICLE = len("eine")


@dataclass(frozen=True)
class PromptWord:
    """A word of the prompt. Its text is in lower case."""

    text: str
    start: int
    end: int


def with_slots(
    modifiers: list[PromptWord], noun: PromptWord, span_start: int, is_closed: bool = False
) -> tuple[tuple[PromptWord, Slot | None], ...]:
    """Goes from the noun backwards, since a word such as 'very' belongs with the next one.

    A phrase `is_closed` if it is short and its start is sure. Whatever is no adjective then names a kind.
    """
    placed: list[tuple[PromptWord, Slot | None]] = []
    following, following_slot = noun, _slot_of(noun.text)
    is_beside_the_noun = True
    for word in reversed(modifiers):
        slot = _slot_of(word.text)
        if _belongs_with(word.text, following.text, following_slot):
            slot = following_slot or (Slot.KIND if following is noun else None)
        elif slot is None:
            qualifies = is_beside_the_noun and _qualifies(word.text, following, noun)
            qualifies = qualifies or (
                is_closed and is_beside_the_noun and _is_no_adjective(word.text)
            )
            is_in_the_name = word.start >= span_start and word.text not in ("famous", "evil")
            slot = Slot.KIND if qualifies or is_in_the_name else None
        elif _names_a_calling(word.text, following, noun):
            slot = Slot.KIND
        elif slot is Slot.KIND and not is_beside_the_noun:
            slot = None
        is_beside_the_noun = is_beside_the_noun and slot is not None
        placed.insert(0, (word, slot))
        following, following_slot = word, slot
    return tuple(placed)


def is_a_bare_verb(word: str) -> bool:
    """Whether it is a word like 'trail' or 'dance', which before a noun is a part of its name."""
    flags = classify(word)
    if not flags & WordKind.MOSTLY_VERB or flags & (WordKind.ADJECTIVE | WordKind.ADVERB):
        return False
    return not word.endswith(("s", "ed", "ing", "en"))


def is_a_plural_of_a_name(word: str) -> bool:
    """Whether it is like 'wars' in 'star wars trooper'. A mere kind would be in the singular."""
    is_a_kind = word in lists.KIND_WORDS or word in ("sports", "arts", "systems")
    return WordKind.PLURAL in classify(word) and not is_a_kind


def is_foreign(word: str) -> bool:
    """Whether it may be a word of another language, such as 'eine', which names no kind."""
    could_be = len(word) <= _LONGEST_FOREIGN_ARTICLE or not word.isascii()
    return could_be and not classify(word) & WordKind.NOUN and not _CODE.fullmatch(word)


def only_describes(word: str) -> bool:
    """Whether it is like 'cheerful', after which an age or a race can stand. A colour is not."""
    if word in lists.COLOURS:
        return False
    return bool(classify(word) & DESCRIBING or _ENDING_THAT_DESCRIBES.search(word))


def _belongs_with(word: str, following: str, slot: Slot | None) -> bool:
    """Whether the two are one adjective, as 'South Asian', '40 years old' and 'red hair' are."""
    if word in _ADVERBS or (slot is Slot.RACE and word.split("/")[0] in lists.COMPASS_WORDS):
        return True
    if word in lists.COLOURS and slot is Slot.KIND and classify(following) & WordKind.GOODS:
        return True  # as in 'black belt'
    if slot is Slot.KIND and is_a_plural_of_a_name(following):
        return not _ENDING_THAT_DESCRIBES.search(word)
    if (word, following) in _SET_PHRASES:
        return True
    if word == "half":
        return slot in (Slot.RACE, Slot.ORIGIN)
    if word == "single":
        return following in lists.PARENTS
    if slot is Slot.AGE:
        return word in ("year", "years", "middle") or word.isdecimal()
    if following in ("hair", "haired", "skin", "skinned", "eyed"):
        return True
    if slot is Slot.HAIR and following not in ("bald", "bearded"):
        return word in lists.LOOKS_OF_HAIR
    return following == "elf" and word in ("dark", "high", "wood", "night")


def _names_a_calling(word: str, following: PromptWord, noun: PromptWord) -> bool:
    """Whether it is the first word of 'Roman soldier' or 'Taoist priest', which nothing parts."""
    is_of_a_kind = word in lists.PEOPLES_OF_HISTORY or word in lists.RELIGIONS
    return is_of_a_kind and following is noun and noun.text not in lists.PLAINEST_NOUNS


def _qualifies(word: str, following: PromptWord, noun: PromptWord) -> bool:
    """Whether the word says what kind of person it is, as in 'streetwear fan' or 'fast food worker'."""
    if noun.text in lists.PLAINEST_NOUNS:
        return False
    if word in lists.COLOURS:
        return following is noun  # as in 'red king'
    is_a_known_noun = classify(word) & WordKind.NOUN
    if is_foreign(word):
        return False
    if following is not noun and look_up(f"{word} {following.text}"):
        return True
    if is_a_bare_verb(word):
        return True
    is_describing = classify(word) & (WordKind.ADJECTIVE | WordKind.ADVERB | WordKind.MOSTLY_VERB)
    return not is_describing and bool(is_a_known_noun or not _ADJECTIVE_ENDING.search(word))


def _is_no_adjective(word: str) -> bool:
    return not classify(word) & DESCRIBING and not _ADJECTIVE_ENDING.search(word)


def _slot_of(word: str) -> Slot | None:
    for words, slot in _SLOTS_OF_WORDS:
        if word in words:
            return slot
    if re.search(r"years?-old$|^\d+yo$", word):
        return Slot.AGE
    if re.search(r"skin(?:ned)?$|^pale$", word):
        return Slot.SKIN
    if re.search(r"hair(?:ed)?$|eyed$", word):
        return Slot.HAIR
    if classify(re.split("[-/]", word)[-1]) & WordKind.ORIGIN:
        return Slot.RACE
    return None
