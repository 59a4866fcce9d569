"""Notices a prompt, or a part of one, that is not in English."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .lexicon import fold
from .word_kinds import NAMES
from .words import LINKING_WORDS, Word

_FOREIGN_FUNCTION_WORDS = frozenset(
    "una un uno unos el la los las del con que por para en y "  # Spanish
    "une le les des du avec dans sur et "  # French
    "ein eine einer einem der das und mit im auf "  # German
    "um uma com em da do il di della nel che een het met "  # Portuguese, Italian, Dutch
    "bir ve ile seorang dengan yang".split()  # Turkish, Indonesian
)
WORDS_OF_UNREAD_LANGUAGES = frozenset(
    "di della delle dello degli dell dei nel nella nell nei che gli sul sulla sui dal dalla alla "
    "senza sopra tra molto mentre questa questo suo suoi donna uomo ragazza ragazzo giovane "
    "ritratto immagine cui quella sfondo capelli occhi viso volto piedi indossa bianco nero "  # Italian
    "een het zijn voor naar vrouw "  # Dutch
    "amb els och ett "  # Catalan, Swedish
    "bir ile için olan kadın "  # Turkish
    "dengan yang seorang sebuah dari untuk wanita "  # Indonesian
    "jest oraz przez kobieta của một với trong những".split()  # Polish, Vietnamese
)
"""Common words of languages that have no reader. No language that has one uses them much."""
_FOLDED_UNREAD_WORDS = frozenset(map(fold, WORDS_OF_UNREAD_LANGUAGES))
LEAST_UNREAD_WORDS = 3  # different ones; two could be a name, such as Donna di Maggio
_FOREIGN_ARTICLES = frozenset(["una", "une", "eine"])
_ENGLISH_FUNCTION_WORDS = LINKING_WORDS | {"the", "a"}
# Two letters beyond the Latin script, or one of Chinese, Japanese or Korean.
_OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u02ff]{2}|[\u3040-\ud7af]")
_LETTERS_PER_CHARACTER = 3  # a character of Chinese or Japanese says about as much
_WORDS_PER_FUNCTION_WORD = 6  # at most, in a prompt that is in their language


@dataclass(frozen=True)
class ForeignWords:
    """The words of a prompt that cannot be read."""

    words: list[Word]
    are_most_of_it: bool


def find_foreign_words(words: Sequence[Word]) -> ForeignWords:
    words = [word for word in words if word.text[0].isalpha()]
    other_script = [word for word in words if _OTHER_SCRIPT.search(word.text)]
    if latin_script := _signs_of_another_language(words) or _words_of_an_unread_language(words):
        foreign = sorted({*other_script, *latin_script}, key=lambda word: word.start)
        return ForeignWords(foreign, are_most_of_it=True)
    weight = _LETTERS_PER_CHARACTER * _count_characters(other_script)
    return ForeignWords(other_script, are_most_of_it=weight > _count_characters(words))


def _count_characters(words: list[Word]) -> int:
    return sum(len(word.text) for word in words)


def _signs_of_another_language(words: list[Word]) -> list[Word]:
    """Returns the foreign function words and the unknown words after them, if there are enough.

    One such word before an English one is not enough, as in 'MIT professor'.
    """
    foreign = [word for word in words if word.text in _FOREIGN_FUNCTION_WORDS]
    english = [word for word in words if word.text in _ENGLISH_FUNCTION_WORDS]
    if words and words[0].text in _FOREIGN_ARTICLES and all(word.text == "in" for word in english):
        return foreign  # Italian and German have 'in' too
    if len(foreign) <= len(english) or _WORDS_PER_FUNCTION_WORD * len(foreign) < len(words):
        return []
    unknown = [
        word
        for before, word in pairwise(words)
        if before.text in _FOREIGN_FUNCTION_WORDS and not _is_english(word)
    ]
    if unknown or len({word.text for word in foreign}) > 1:
        return foreign + unknown
    return []


def _words_of_an_unread_language(words: list[Word]) -> list[Word]:
    """Returns the words such as 'della', if they outnumber the plainly English function words."""
    unread = [word for word in words if word.text.partition("'")[0] in _FOLDED_UNREAD_WORDS]
    if len({word.text for word in unread}) < LEAST_UNREAD_WORDS:
        return []
    if words[0].text in ("a", "an") and _is_english(words[1]):  # the rest may be a menu or a title
        return []
    only_english = _ENGLISH_FUNCTION_WORDS - {"a", "in"}
    english = sum(word.text in only_english for word in words)
    return unread if len(unread) > english else []


def _is_english(word: Word) -> bool:
    return word.text in LINKING_WORDS or bool(word.flags & ~NAMES)
