"""Notices a prompt, or a part of one, that is not in English."""

import re
from collections.abc import Sequence

from .lexicon import NAMES
from .phrases import LINKS, Word

_FUNCTION_WORDS = frozenset(
    "una un uno unos el la los las del con que por para en y "  # Spanish
    "une le les des du avec dans sur et "  # French
    "ein eine einer einem der das und mit im auf "  # German
    "um uma com em da do il di della nel che een het met "  # Portuguese, Italian, Dutch
    "bir ve ile seorang dengan yang".split()  # Turkish, Indonesian
)
_OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u024f]")


def foreign_words(words: Sequence[Word]) -> tuple[list[Word], bool]:
    """The words that cannot be read, and whether they are most of the prompt."""
    spoken = [word for word in words if word.text[0].isalpha()]
    strange = [word for word in spoken if _OTHER_SCRIPT.search(word.text)]
    letters = sum(len(word.text) for word in spoken)
    # A character of Chinese or Japanese says as much as about three letters.
    mostly = 3 * sum(len(word.text) for word in strange) > letters
    little = [word for word in spoken if word.text in _FUNCTION_WORDS and word.text not in LINKS]
    unknown = [
        w for w in spoken if not w.flags & ~NAMES and w.text not in LINKS and len(w.text) > 3
    ]
    english = sum(word.text in LINKS or word.text == "the" for word in spoken)
    if len(little) > english and unknown and 2 * (len(little) + len(unknown)) > len(spoken):
        return sorted({*strange, *little, *unknown}, key=lambda word: word.start), True
    return strange, mostly
