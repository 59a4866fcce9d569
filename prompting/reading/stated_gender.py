"""Tells which gender a prompt states for a subject, where the words for a role must agree with it."""

import re
from functools import lru_cache

from ...mix.cast import Span
from ...mix.parsing import parse_mix
from .person_nouns import FEMALE, MALE, is_among
from .subjects import find_subjects

_GENDERS = parse_mix("gender: female, male")
_ALSO_FEMALE = re.compile(
    r"(?:ess|wom[ae]n|girl|lad(?:y|ie)|maid|maiden|heroine|queen|witch|nun|widow|ballerina|geisha|"
    r"feminine|waifu|granny|mommy|mama|girlfriend|cleavage|breast)(?:e?s)?\b"
)


@lru_cache(maxsize=32)
def is_said_to_be_female(prompt: str, span: Span) -> bool:
    """Whether the words that settle the gender of the subject at this span are those for a woman."""
    subjects = (each for each in find_subjects(prompt, _GENDERS) if each.span.start == span.start)
    for word in (word for subject in subjects for word in subject.settled.get("gender", ())):
        if is_among(word, FEMALE) or _ALSO_FEMALE.search(word):
            return True
        if is_among(word, MALE):
            break
    return False
