"""Writes into a prompt how many people its picture has."""

import re

from ..mix.cast import Span
from ..prompting.reading.lexicon import classify, fold
from ..prompting.reading.person_nouns import COLLECTIVES, NUMBER_WORDS
from ..prompting.reading.word_kinds import WordKind
from ..prompting.subjects_to_cast import SubjectToCast
from ..prompting.writing.edits import apply_edits
from ..prompting.writing.grammar import plural
from ..prompting.writing.sentences import add_sentence

_COUNT = rf"(?:an?|lone|solo|both|few|several|some|\d\d?|{'|'.join(NUMBER_WORDS)})"
_COUNT_AMONG_ADJECTIVES = re.compile(rf"(?<![\w-]){_COUNT}(?: (?!years?\b)|$)", re.IGNORECASE)
_COUNT_BEFORE_PHRASE = re.compile(
    rf"(?<![\w-])(?:an? (?:pair|couple|trio) of|{_COUNT}) (?P<between>(?:[\w-]+(?:,| and)? )*?)$",
    re.IGNORECASE,
)
_SOLO_TAG = re.compile(r", *solo(?= *(?:,|$))")
_LONGEST_PHRASE = 60  # characters from a count to the adjectives that the prompt's reader found
_HEADCOUNTS = {
    "en": "There are {} people",
    "de": "Es sind {} Personen",
    "es": "Hay {} personas",
    "fr": "Il y a {} personnes",
    "ja": "全部で{}人",
    "ko": "모두 {}명",
    "pt": "Há {} pessoas",
    "ru": "Людей: {}",
    "zh": "共有{}个人",
}


def can_be_counted(prompt: str, subject: SubjectToCast) -> bool:
    """Says whether the subject is an English noun that a number can stand before."""
    span = subject.span
    if span is None or span.language != "en" or not subject.noun:
        return False
    if span.as_tags:
        return prompt[: span.start][-1:].isdecimal()  # as in '1girl'
    is_an_owner = prompt.startswith(("'", "\u2019"), span.end)
    is_only_the_noun = prompt[span.start : span.end] == subject.noun
    is_collective = fold(subject.noun).rpartition(" ")[2] in COLLECTIVES
    return is_only_the_noun and not is_an_owner and not is_collective


def counted(before: str, subject: SubjectToCast, number: int) -> tuple[str, str, str]:
    """Words the subject as that many people, and at least two, to follow the text `before`.

    Returns that text with the number in place of its article, then the adjectives and the noun.
    """
    number = max(2, number)
    noun = plural(subject.noun) if subject.number == 1 else subject.noun
    if subject.span and subject.span.as_tags:
        return before.rstrip("0123456789"), str(number), noun

    count = NUMBER_WORDS[number - 1] if number <= len(NUMBER_WORDS) else str(number)
    adjectives = _COUNT_AMONG_ADJECTIVES.sub("", subject.adjectives)
    for start in range(max(0, len(before) - _LONGEST_PHRASE), len(before)):
        match = _COUNT_BEFORE_PHRASE.match(before, start)
        if match and _are_adjectives(match["between"]):
            return f"{before[:start]}{count} {match['between']}", adjectives, noun
    return f"{before}{count} ", adjectives, noun


def without_solo(text: str) -> str:
    """Takes out the tag that asks for nobody else."""
    return _SOLO_TAG.sub("", text)


def with_headcount(prompt: str, span: Span, number: int) -> str:
    """Says how many people there are, in a sentence after the one that holds the span."""
    sentence = _HEADCOUNTS.get(span.language, _HEADCOUNTS["en"]).format(number)
    return apply_edits(prompt, [add_sentence(prompt, span.end, sentence)])


def _are_adjectives(text: str) -> bool:
    words = [word for word in re.findall(r"[\w-]+", text) if word != "and"]
    return all(classify(fold(word)) & WordKind.ADJECTIVE for word in words)
