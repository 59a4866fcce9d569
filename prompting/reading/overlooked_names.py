"""Finds a name that says who the person is, where the tagger took them for anybody."""

from itertools import pairwise

from .figures import places_of_names
from .person_nouns import MAKERS, is_among
from .word_kinds import PERSON_NOUN, WordKind
from .words import FUNCTION_WORDS, GENDERED_PRONOUNS, Word

_COMMON_WORD = WordKind.NOUN | WordKind.ADJECTIVE | WordKind.VERB
_BEFORE_A_CREDIT = frozenset("by style and a an on in at wearing wears".split())
_BEFORE_A_LIKENESS = frozenset(
    "like alike lookalike resembling resembles resemblance likeness".split()
)
_AFTER_A_LIKENESS = frozenset(("resemblance", "likeness"))
_FACES = frozenset(("face", "features"))
_SIGNS_OF_A_LIKENESS = _BEFORE_A_LIKENESS | {"inspired"}
_DOUBLES = frozenset(("look-alike", "lookalike", "look alike"))
_LOOK_BACK = 4  # words
_LOOK_AHEAD = 3  # words


def name_of_a_likeness(words: list[Word]) -> list[int]:
    """Returns the places of a well-known name whose face somebody is to have."""
    if not any(word.text in _SIGNS_OF_A_LIKENESS or word.is_possessive for word in words):
        return []
    for name in _in_a_row(places_of_names([word.text for word in words])):
        before = [word.text for word in words[max(0, name[0] - _LOOK_BACK) : name[0]]]
        after = [word.text for word in words[name[-1] + 1 : name[-1] + 1 + _LOOK_AHEAD]]
        if any(text.startswith("dress") for text in before):
            continue
        is_inspired = before[-2:] == ["inspired", "by"] and _FACES.intersection(before)
        owns_the_face = words[name[-1]].is_possessive and _FACES.intersection(after[:2])
        is_resembled = _AFTER_A_LIKENESS.intersection(after)
        if _BEFORE_A_LIKENESS.intersection(before) or is_inspired or owns_the_face or is_resembled:
            return name
    return []


def name_of_the_person(words: list[Word]) -> list[int]:
    """Returns the places of a well-known full name that says who is shown.

    It is the prompt's only name and a tag of its own, or it is tied to a word such as 'actress'.
    """
    places = places_of_names([word.text for word in words])
    for name in _in_a_row(places):
        if len(name) == 1 and " " not in words[name[0]].text:
            continue
        before = words[name[0] - 1] if name[0] else None
        after = words[name[-1] + 1].text if name[-1] + 1 < len(words) else "."
        ends_a_phrase = not after[0].isalnum() or after in FUNCTION_WORDS
        is_a_tag = not after[0].isalnum() and not (before and before.text[0].isalnum())
        is_called_so = before and (before.text == "named" or _is_a_title(before))
        if (is_a_tag and name == places) or (is_called_so and ends_a_phrase) or after in _DOUBLES:
            return name
    return []


def _is_a_title(word: Word) -> bool:
    return PERSON_NOUN in word.flags and not is_among(word.text, MAKERS | {"director", "author"})


def _in_a_row(places: list[int]) -> list[list[int]]:
    """Groups the places that follow one another."""
    rows: list[list[int]] = []
    for place in places:
        if not rows or rows[-1][-1] != place - 1:
            rows.append([])
        rows[-1].append(place)
    return rows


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
