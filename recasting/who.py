"""Reads the numbers and nouns of `who`, which says which people of a picture change."""

import re
from collections.abc import Sequence

from ..common.errors import EvenhandError
from ..prompting.subjects_to_cast import SubjectToCast

MAX_PEOPLE = 32
"""The most people that one picture may have."""

_ITEM = re.compile(
    r"""
    \#?(?P<first>\d{1,3})
    (?:\s*(?:[-\u2013]|to)\s*(?P<last>\d{1,3}))?
    \.?\s*
    (?:[:=]\s*(?P<noun>[^\d,;\n]+))?
    """,
    re.VERBOSE,
)
_SEPARATOR = re.compile(r"[\s,;&+\u3001\ufeff\u200b]+|and")
_ARTICLE = re.compile(r"^(an?|the) ")
_EVERYBODY = ("", "all", "everybody", "everyone")
_QUOTED_CHARACTERS = 60


def is_everybody(typed: str) -> bool:
    """Whether a text in lower case is blank, or a word such as 'all'."""
    return _SEPARATOR.sub("", typed).strip(".") in _EVERYBODY


def read_numbers(typed: str) -> dict[int, str]:
    """Reads a text in lower case, such as '1 3' or '2-4: patient'.

    Returns each person's noun, or "" if they have none, by their index from the left, counted from
    0. It is empty if the text is anything else.
    """
    if _SEPARATOR.sub("", _ITEM.sub("", typed)):
        return {}
    nouns = {}
    for item in _ITEM.finditer(typed):
        first = int(item["first"])
        last = int(item["last"] or first)
        if not 1 <= first <= last <= MAX_PEOPLE:
            return {}
        noun = _ARTICLE.sub("", (item["noun"] or "").strip())
        for person in range(first - 1, last):
            nouns[person] = noun
    return nouns


def unclear_who(text: str) -> EvenhandError:
    return EvenhandError(
        f"Write `who` as numbers from 1 to {MAX_PEOPLE}, counted from the left, as in '1, 3' or "
        "'1: nurse, 2-4: patient'; or by place and looks, as in 'the two on the left' or 'women'. "
        f'It is "{text.strip()[:_QUOTED_CHARACTERS]}".'
    )


def subject_named(noun: str, subjects: Sequence[SubjectToCast]) -> SubjectToCast:
    """Returns the prompt's subject that a noun of `who` means, in the singular or the plural."""
    forms = (noun, f"{noun}s", f"{noun}es", noun.removesuffix("s"))
    for subject in subjects:
        if subject.noun.casefold() in forms:
            return subject
    nouns = ", ".join(subject.noun for subject in subjects if subject.noun) or "no noun"
    raise EvenhandError(f"`who` says '{noun}', but the prompt's people are: {nouns}. Use those.")
