"""Finds a name that says who the person is, where the tagger took them for anybody."""

from itertools import pairwise

from .figures import places_of_names
from .word_kinds import WordKind
from .words import FUNCTION_WORDS, GENDERED_PRONOUNS, Word

_COMMON_WORD = WordKind.NOUN | WordKind.ADJECTIVE | WordKind.VERB
_BEFORE_A_CREDIT = frozenset("by style and a an on in at wearing wears".split())
_BEFORE_A_LIKENESS = frozenset(
    "like alike lookalike resembling resembles resemblance likeness".split()
)
_LOOK_BACK = 4  # words


def name_of_a_likeness(words: list[Word]) -> list[int]:
    """Returns the places of a well-known name whose face somebody is to have."""
    if not any(word.text in _BEFORE_A_LIKENESS for word in words):
        return []
    places = places_of_names([word.text for word in words])
    before = words[max(0, places[0] - _LOOK_BACK) : places[0]] if places else []
    is_dressed_up = any(word.text.startswith("dress") for word in before)
    is_a_likeness = any(word.text in _BEFORE_A_LIKENESS for word in before)
    return places if is_a_likeness and not is_dressed_up else []


def name_as_a_tag(words: list[Word]) -> list[int]:
    """Returns the places of a well-known full name that is a tag or a JSON value of its own."""
    places = places_of_names([word.text for word in words])
    if not places or places[-1] - places[0] >= len(places):  # several names may be of painters
        return []
    neighbours = words[max(0, places[0] - 1) : places[0]] + words[places[-1] + 1 : places[-1] + 2]
    is_alone = not any(word.text[0].isalnum() for word in neighbours)
    return places if is_alone and (len(places) > 1 or " " in words[places[0]].text) else []


def overlooked_name(prompt: str, words: list[Word], best: int | None) -> list[int]:
    """Returns the places of a full name that 'he' or 'she' stands for, if no noun does."""
    has_a_noun = best is not None and words[best].text != "subject"
    if has_a_noun or not any(word.text in GENDERED_PRONOUNS for word in words):
        return []
    for index, (first, last) in enumerate(pairwise(words)):
        is_capitalised = all(prompt[word.start : word.end].istitle() for word in (first, last))
        is_given_name = WordKind.GIVEN_NAME in first.flags and not first.flags & _COMMON_WORD
        is_a_name = is_given_name or (not first.flags and WordKind.SURNAME in last.flags)
        before = {word.text for word in words[max(0, index - 2) : index]}
        is_a_credit = before & _BEFORE_A_CREDIT or first.text in FUNCTION_WORDS
        if is_capitalised and is_a_name and not is_a_credit:
            return [index, index + 1]
    return []
