"""Turns a list of words into one regular expression.

Each entry is a regular expression on folded text, which is in lower case and has no accents. So
"año" is "ano", "ブ" is "フ", and a Korean syllable is its letters and cannot stand in `[...]`.
"""

import re
from collections import defaultdict

from ..lazy_pattern import LazyPattern
from ..reading.lexicon import fold

_LETTER = r"[a-z\u0400-\u04ff]"
_FIXED_FIRST_LETTER = re.compile(r"\w(?![?*+{])")


def pattern_of(whole: str, anywhere: str = "") -> LazyPattern:
    """Joins entries that are separated by white space.

    Those of `whole` must be whole words, and in them `~` stands for a space, a hyphen or nothing.
    Those of `anywhere` are for Chinese, Japanese and Korean, and never start with a Latin letter.
    """
    words = _any_of(fold(whole).split()).replace("~", "[ -]?")
    pattern = rf"(?<!{_LETTER})(?:{words})(?!{_LETTER})"
    if anywhere:
        pattern += f"|(?![a-z ])(?:{_any_of(fold(anywhere).split())})"
    return LazyPattern(pattern)


def with_typos(words: str) -> str:
    """Returns entries for each word with any letters repeated, or with two neighbours swapped."""
    entries = []
    for word in words.split():
        entries.append(word[0] + "".join(f"{letter}+" for letter in word[1:]))
        for at in range(1, len(word) - 1):
            entries.append(word[:at] + word[at + 1] + word[at] + word[at + 2 :])
    return " ".join(entries)


def _any_of(entries: list[str]) -> str:
    """Groups the entries by their first letter, so that a search tries few of them at each place."""
    rests_by_start = defaultdict(list)
    for entry in entries:
        start = entry[0] if _FIXED_FIRST_LETTER.match(entry) else ""
        rests_by_start[start].append(entry.removeprefix(start))
    return "|".join(f"{start}(?:{'|'.join(rests)})" for start, rests in rests_by_start.items())
