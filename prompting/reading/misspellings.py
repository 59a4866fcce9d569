"""Tells which word an unknown one was meant to be, such as 'afghan' for 'afgan'."""

from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from .lexicon import look_up
from .word_kinds import NAMES

_SHORTEST = 5  # letters; a shorter word is one slip away from too many others


@lru_cache(maxsize=4096)
def meant_word(text: str, candidates: frozenset[str]) -> str:
    """Returns the candidate that is one slip from a word that the lexicon lacks, or else ''.

    The first letter must be right.
    """
    if len(text) < _SHORTEST:
        return ""
    alike = _by_first_letter(candidates).get(text[0], ())
    meant = next((word for word in alike if _differ_by_one_slip(text, word)), "")
    return meant if meant and not look_up(text) & ~NAMES else ""


@lru_cache(maxsize=8)
def _by_first_letter(words: frozenset[str]) -> dict[str, list[str]]:
    return {letter: list(group) for letter, group in groupby(sorted(words), key=itemgetter(0))}


def _differ_by_one_slip(typed: str, word: str) -> bool:
    """Whether a letter is wrong, missing or added, or two are swapped."""
    if abs(len(typed) - len(word)) > 1:
        return False
    while typed and typed[:1] == word[:1]:
        typed, word = typed[1:], word[1:]
    are_swapped = typed[:2] == word[1::-1] and typed[2:] == word[2:]
    return typed[1:] in (word[1:], word) or typed == word[1:] or are_swapped
