"""Tells whether a phrase has a sure place for a role, and describes its person after it if not."""

import re

from ..reading.lexicon import classify, is_a_verb_for_one
from ..reading.person_nouns import VAGUE
from ..reading.word_kinds import WordKind
from ..reading.words import FUNCTION_WORDS
from . import word_lists as lists
from .descriptions import Description
from .edits import Edit
from .implied import is_a_list_of_tags, sentence_about
from .json_fields import object_of, write_fields
from .noun_phrases import NounPhrase, short_name, words_after
from .one_role import is_at_odds, is_in_title_case
from .sentences import add_sentence
from .tags import write_tags
from .terms import Slot
from .word_order import DESCRIBING, is_a_plural_of_a_name, only_describes

_MOST_MODIFIERS = 5
_MOST_KINDS = 2  # as in 'fast food worker'
_SLOTS_OF_A_PERSON = (Slot.AGE, Slot.RACE, Slot.GENDER)
_END_OF_A_TAG = re.compile(r" *[,;|]")
_BROKEN_WORD = re.compile(r"\b\w+ - $|\b\w\.$")  # as in 'ukiyo - e samurai' or '42 y.o man'
# A number that counts nobody, as in 'portrait of 1 5 0 0 girl' or 'Rainbow six operator'.
_STRAY_NUMBER = re.compile(r"\b(?!(?:of|with|and) )\w+ (?:\d+|two|three|four|five|six) $", re.I)
_LATER_CAPITAL = re.compile(r"[\w,] [A-Z][a-z][\w-]* $")  # a capital that starts no sentence
_TITLE = re.compile(r"(?:\w The|\b[Tt]he) [A-Z][a-z]")  # as in 'the Ice Queen'
_WORDS_FOR_A_VIEW = lists.PICTURES_OF_SOMEBODY | {"face", "cartoon", "caricature", "character"}
_LOOK_BACK = 24  # characters


def write_after_a_tangle(prompt: str, phrase: NounPhrase, description: Description) -> Edit | None:
    """Returns tags or a sentence for a heap such as 'long hair special force female', or else None."""
    if not phrase.noun.text or phrase.is_plural or phrase.owned:
        return None
    rest, _ = description.with_noun(phrase.noun.text)
    slots = [term.slot for term in rest.adjectives]
    is_sure = all(_has_a_sure_place(prompt, phrase, slot) for slot in slots)
    is_sure = is_sure and not _would_be_scattered(phrase, slots)
    if is_sure and not _runs_on(prompt, phrase) and not _is_a_title(prompt, phrase):
        return None
    if target := object_of(prompt, phrase):
        return write_fields(prompt, target, description)
    if is_at_odds(prompt, phrase, description.text_in(Slot.RACE)):
        description = description.with_race_as_descent()
    # A tag describes the word before it, so the noun must end its own tag.
    if _END_OF_A_TAG.match(prompt, phrase.noun.end) and is_a_list_of_tags(prompt, phrase.start):
        return write_tags(prompt, phrase.noun.end, [description])
    return add_sentence(
        prompt, phrase.end, sentence_about(prompt, description, short_name(prompt, phrase))
    )


def _is_a_title(prompt: str, phrase: NounPhrase) -> bool:
    """Whether it is like 'the Ice Queen', whose capitals make one name of its words."""
    text = prompt[max(0, phrase.start - len("a The ")) : phrase.noun.end]
    return prompt[phrase.noun.start].isupper() and bool(_TITLE.search(text))


def _has_a_sure_place(prompt: str, phrase: NounPhrase, slot: Slot) -> bool:
    """Whether the new word would part no compound, and would not be lost in a heap of keywords.

    The prompt's own adjectives need not be in English order, as one more leaves them no worse.
    """
    place = phrase.place_for(slot)
    before = [(word.text, its) for word, its in phrase.modifiers if word.start < place]
    after = [(word.text, its) for word, its in phrase.modifiers if word.start >= place]
    lead = prompt[max(0, place - _LOOK_BACK) : place]
    if not before and (_BROKEN_WORD.search(lead) or _STRAY_NUMBER.search(lead)):
        return False
    is_in_a_name = _LATER_CAPITAL.search(lead) and prompt[phrase.noun.start].isupper()
    if is_in_a_name and not lead.isupper() and not is_in_title_case(prompt, phrase):
        return False
    if not all(its or only_describes(word) for word, its in after):
        return False
    if before and before[-1][1] is None and not only_describes(before[-1][0]):
        return False
    if phrase.is_short_and_closed:
        return True
    kinds = [word for word, its in after if its is Slot.KIND]
    nouns = [word for word in kinds if word not in lists.KIND_WORDS]
    if len(kinds) > 1 and any(not classify(word) or is_a_plural_of_a_name(word) for word in nouns):
        return False
    has_others = any((WordKind.PERSON | WordKind.PLURAL) in classify(word) for word in nouns)
    is_a_heap = len(before + after) > _MOST_MODIFIERS and not all(
        its or only_describes(word) for word, its in before + after
    )
    return len(nouns) <= _MOST_KINDS and not has_others and not (is_a_heap and after)


def _would_be_scattered(phrase: NounPhrase, slots: list[Slot]) -> bool:
    """Whether the new words would be spread through a long phrase that is itself out of order."""
    places = sorted({phrase.place_for(slot) for slot in slots})
    has_a_kind = any(its is Slot.KIND for _, its in phrase.modifiers)
    if len(places) < 2 or len(phrase.modifiers) <= _MOST_KINDS or not has_a_kind:
        return False
    own = [its for word, its in phrase.modifiers if its or word.start >= places[0]]
    return None in own or own != sorted(filter(None, own))


def _runs_on(prompt: str, phrase: NounPhrase) -> bool:
    """Whether the noun may only qualify the next one, as in 'guy bodybuilder' or 'character sheet'."""
    following = [word.text for word in words_after(prompt, phrase.noun.end, most=1)]
    if following == ["being"]:
        return phrase.noun.text == "human"
    if not following or following[0] in FUNCTION_WORDS or is_a_verb_for_one(following[0]):
        return False
    if any(
        its in _SLOTS_OF_A_PERSON or word.text in lists.PLAINEST_NOUNS
        for word, its in phrase.modifiers
    ):
        return False  # the prompt itself describes a person there
    if following[0] in ("pose", "stance", "design"):
        return True
    flags = classify(following[0])
    if (
        flags & (DESCRIBING | WordKind.BODY)
        or following[0].endswith("ing")
        or following[0] == "sat"
    ):
        return False
    if WordKind.PERSON in flags:
        return phrase.noun.text not in lists.PLAINEST_NOUNS | lists.GENDER_WORDS
    if phrase.noun.text in VAGUE:
        return WordKind.MOSTLY_NOUN in flags
    may_follow = phrase.noun.text in lists.PLAINEST_NOUNS or following[0] in _WORDS_FOR_A_VIEW
    return WordKind.MOSTLY_NOUN in flags and WordKind.VERB not in flags and not may_follow
