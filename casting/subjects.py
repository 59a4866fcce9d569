"""Where in a prompt a subject stands."""

import re
from dataclasses import dataclass
from textwrap import shorten

from .errors import EvenhandError
from .guard.lexicon import fold
from .guard.people import Mention
from .guard.phrases import own_text
from .guard.verdict import A_PERSON, read_scene

_AFTER_ARTICLE = re.compile(r"\bof\s+(?:an?|the)\s+", re.I), re.compile(r"\b(?:an?|the)\s+", re.I)
_PHRASE_END = re.compile(r"[,.;:)\n]|$")


@dataclass(frozen=True, order=True)
class Span:
    """Attributes go before `start` or after `end`. The words that describe it begin at `opening`."""

    start: int
    end: int
    opening: int


def _span_of(prompt: str, mention: Mention) -> Span:
    start = len(prompt[: mention.start].rstrip("0123456789"))  # before '1girl'
    return Span(start, mention.phrase.words[-1].end, min(start, mention.words[0].start))


def find_noun(prompt: str, noun: str) -> Span | None:
    """The first person of that noun, singular or plural, whether or not the guard knows the word."""
    if not (typed := _search(prompt, noun, "(?:e?s)?")):
        return None
    forms = dict.fromkeys((fold(noun + ending) for ending in ("", "s", "es")), A_PERSON)
    for taught in (None, forms):
        for mention in read_scene(prompt, taught).mentions:
            if any(f" {mention.noun.text}".endswith(f" {form}") for form in forms):
                return _span_of(prompt, mention)
    return typed


def find_typed(prompt: str, subject: str) -> Span:
    if found := _search(prompt, subject, ""):
        return found
    raise EvenhandError(
        f'The subject "{subject}" is not in the prompt "{shorten(prompt, 60)}". Correct it, or clear it.'
    )


def find_main(prompt: str) -> Span:
    """The first person, or else the likeliest place for one."""
    if mentions := read_scene(prompt).mentions:
        return _span_of(prompt, mentions[0])
    own = own_text(prompt)
    articles = (pattern.search(prompt, own.start, own.stop) for pattern in _AFTER_ARTICLE)
    start = next((found.end() for found in articles if found), own.start)
    return Span(start, next(_PHRASE_END.finditer(prompt, start, own.stop)).start(), start)


def _search(prompt: str, words: str, ending: str) -> Span | None:
    own, pattern = own_text(prompt), r"\s+".join(map(re.escape, words.split()))
    if found := re.compile(
        rf"(?<!\w){pattern}{ending}(?!\w)(?:['\u2019]s \w+)?", re.I | re.A
    ).search(prompt, own.start, own.stop):
        return Span(found.start(), found.end(), found.start())
    return None
