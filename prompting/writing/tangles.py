"""Tells a phrase that is too tangled to write inside, and describes its person after it instead."""

import re

from ..reading.lexicon import classify, is_a_verb_for_one
from ..reading.word_kinds import WordKind
from ..reading.words import FUNCTION_WORDS
from . import word_lists as lists
from .descriptions import Description
from .edits import Edit
from .implied import is_a_list_of_tags, sentence_about
from .noun_phrases import NounPhrase, words_after
from .sentences import add_sentence, end_of_text
from .tags import write_tags
from .terms import Slot

_MOST_MODIFIERS = 5
_MOST_KINDS = 2  # as in 'fast food worker'
_END_OF_A_TAG = re.compile(r"\s*(?:[,;|\n]|\.(?:\s|$)|$)")
_DESCRIBING = WordKind.ADJECTIVE | WordKind.ADVERB


def write_after_a_tangle(prompt: str, phrase: NounPhrase, description: Description) -> Edit | None:
    """Returns tags or a sentence for a heap such as 'long hair special force female', or else None."""
    if not phrase.noun.text or phrase.is_plural or phrase.owned:
        return None
    if not (_has_a_heap_before(phrase) or _runs_on(prompt, phrase)):
        return None
    end = _END_OF_A_TAG.search(prompt, phrase.end, end_of_text(prompt, phrase.end))
    assert end, "the pattern matches at the limit"
    is_in_brackets = re.search(r"[][(){}<>]", prompt[phrase.end : end.start()])
    if is_a_list_of_tags(prompt, phrase.start) and not is_in_brackets:
        return write_tags(prompt, end.start(), [description])
    return add_sentence(prompt, phrase.end, sentence_about(prompt, description, phrase.noun.text))


def _has_a_heap_before(phrase: NounPhrase) -> bool:
    kinds = [word.text for word, slot in phrase.modifiers if slot is Slot.KIND]
    nouns = [
        word for word in kinds if word not in lists.KIND_WORDS and not classify(word) & _DESCRIBING
    ]
    has_others = any((WordKind.PERSON | WordKind.PLURAL) in classify(word) for word in kinds[1:])
    slots = [slot for _, slot in phrase.modifiers if slot is not None]
    has_a_noun_astray = any(
        slot is None
        and classify(word.text) & (WordKind.MOSTLY_NOUN | _DESCRIBING) == WordKind.MOSTLY_NOUN
        for word, slot in phrase.modifiers[1:]
    )
    is_out_of_order = slots != sorted(slots) and has_a_noun_astray
    is_long = len(phrase.modifiers) > _MOST_MODIFIERS and has_a_noun_astray
    return len(nouns) > _MOST_KINDS or has_others or is_out_of_order or is_long


def _runs_on(prompt: str, phrase: NounPhrase) -> bool:
    """Whether another noun for a person follows at once, as in 'a guy bodybuilder'."""
    following = [word.text for word in words_after(prompt, phrase.noun.end, most=1)]
    if not following or following[0] in FUNCTION_WORDS or is_a_verb_for_one(following[0]):
        return False
    flags = classify(following[0])
    return WordKind.PERSON in flags and not flags & (_DESCRIBING | WordKind.BODY)
