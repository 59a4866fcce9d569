"""Chooses the reader for a prompt's language."""

import re
from dataclasses import replace

from ...mix.axes import Mix
from ..reading.corrections import NO_CORRECTIONS, Corrections
from ..reading.findings import Findings, examine
from ..reading.lexicon import fold
from ..reading.person_nouns import ADULTS, CHILDREN, GENERAL, PARENTS, VAGUE, is_among
from ..reading.subjects import Subject, find_subjects
from . import asian, chinese_mentions, european_mentions
from .chinese_script import simplified
from .detection import ENGLISH, is_mostly_latin, language_of
from .language import found
from .lists import chinese
from .masking import pictured_text
from .people import find_people
from .pictured import pictured_mentions
from .subjects import Reading, read_subjects, settled_anywhere

_OTHER_SCRIPTS = re.compile("[\u0400-\u04ff\u3040-\ud7af]")
_PLAIN_NOUNS = (GENERAL - VAGUE) | ADULTS | CHILDREN | PARENTS | {"person"}
"""Amid another script, an English word such as 'Docker' is seldom a person, unless it is one of these."""
_ENGLISH_WORD = re.compile("[a-z]{3}")


def read_prompt(
    prompt: str, mix: Mix, corrections: Corrections = NO_CORRECTIONS, typed_subject: str = ""
) -> tuple[Findings, list[Subject]]:
    """Returns what the prompt says as a whole, and its subjects, the main one first.

    Of a prompt that mixes English with another script, the part that has the person is read.
    """
    text = pictured_text(prompt, corrections.ignored)
    language = language_of(text)
    if language == ENGLISH:
        return _read_english(prompt, mix, corrections, typed_subject)

    sections = (noun for noun, _ in mix.sections)
    users_nouns = tuple(filter(None, (*corrections.people, *sections, typed_subject)))
    reading = _find_mentions(prompt, text, language, users_nouns)
    findings, subjects = read_subjects(reading, mix, corrections, typed_subject)
    if not _may_have_an_english_person(reading, findings, subjects, typed_subject):
        return findings, subjects

    english, its_subjects = _read_english(
        _OTHER_SCRIPTS.sub(" ", prompt), mix, corrections, typed_subject
    )
    has_a_noun = any(subject.noun for subject in its_subjects)
    has_a_plain_noun = any(is_among(fold(one.noun), _PLAIN_NOUNS) for one in its_subjects)
    is_english = (has_a_noun or not subjects) if is_mostly_latin(text) else has_a_plain_noun
    if not is_english:
        return findings, subjects
    stated = settled_anywhere(reading, mix)
    its_subjects = [replace(one, settled={**stated, **one.settled}) for one in its_subjects]
    return replace(english, settled={**stated, **english.settled}), its_subjects


def gender_in_another_language(prompt: str) -> str | None:
    """Returns 'female', 'male' or '' for the main person. It returns None for an English prompt."""
    text = pictured_text(prompt, ())
    language = language_of(text)
    if language == ENGLISH:
        return None
    reading = _find_mentions(prompt, text, language, users_nouns=())
    people = find_people(reading.text, reading.mentions, reading.cues)
    return people[0].gender if people else ""


def _may_have_an_english_person(
    reading: Reading, findings: Findings, subjects: list[Subject], typed_subject: str
) -> bool:
    text = reading.text
    is_mixed = _OTHER_SCRIPTS.search(text) and _ENGLISH_WORD.search(text)
    if not is_mixed or findings.named or _OTHER_SCRIPTS.search(typed_subject):
        return False
    if any(_OTHER_SCRIPTS.search(subject.section) for subject in subjects):
        return False
    if is_mostly_latin(text):
        return True
    return not subjects and not found(reading.cues.any_reference, text)


def _read_english(
    prompt: str, mix: Mix, corrections: Corrections, typed_subject: str
) -> tuple[Findings, list[Subject]]:
    return examine(prompt, mix, corrections), find_subjects(prompt, mix, corrections, typed_subject)


def _find_mentions(prompt: str, text: str, language: str, users_nouns: tuple[str, ...]) -> Reading:
    if language == "zh":
        text = chinese_mentions.without_false_nouns(simplified(text))
        mentions = chinese_mentions.find_mentions(text, tuple(map(simplified, users_nouns)))
        return Reading(prompt, language, text, mentions, chinese.CUES)
    if language in asian.GRAMMARS:
        cues = asian.GRAMMARS[language].cues
        mentions = asian.find_mentions(text, asian.GRAMMARS[language], users_nouns)
    else:
        grammar = european_mentions.GRAMMARS[language]
        cues = grammar.cues
        mentions = european_mentions.find_mentions(text, grammar, users_nouns)
    mentions = pictured_mentions(text, mentions, cues, users_nouns)
    return Reading(prompt, language, text, mentions, cues)
