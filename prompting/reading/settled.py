"""Finds the axes that a prompt settles, which is to say that it states them already."""

import re
from collections.abc import Collection, Iterator, Sequence

from ...mix.axes import Axis, Mix
from ...mix.meanings import Topic, in_english, topic_of
from .corrections import NO_CORRECTIONS, Corrections
from .demographics import age_words, gender_words
from .descriptions import words_describing_people
from .lexicon import fold
from .looks import contradictions
from .origins import race_words
from .parsed_prompt import ParsedPrompt
from .person_nouns import FEMALE, MALE
from .word_kinds import WordKind
from .words import Word

SettledAxes = dict[str, list[str]]
"""The words that settle each axis, by the axis's name. An open axis has no entry."""

_FINDERS = {
    Topic.GENDER: gender_words,
    Topic.RACE: race_words,
    Topic.SKIN: race_words,
    Topic.AGE: age_words,
}
_SYNONYMS = {"female": FEMALE, "woman": FEMALE, "male": MALE, "man": MALE}
_ANSWERS = {"yes", "no", "with", "without", "other"}  # alone, they say nothing of a person
_LOOK_AHEAD = 8  # words from an adjective to its noun


def find_settled(
    parsed: ParsedPrompt, mix: Mix, corrections: Corrections = NO_CORRECTIONS
) -> SettledAxes:
    """Returns the axes of the mix, and of its sections, that the prompt settles for anybody in it."""
    settled = {}
    for axis in mix.vocabulary().axes:
        users_words = corrections.settling.get(axis.name, ())
        words = [word for word in users_words if re.search(_whole_words(word), parsed.text)]
        words += _settling_words(axis, parsed)
        against = contradictions(axis, parsed)
        if against and len(against) == len(axis.written):
            words += against.values()
        if words:
            settled[axis.name] = list(dict.fromkeys(words))
    return settled


def find_ruled_out(parsed: ParsedPrompt, mix: Mix, but_for: Collection[str]) -> frozenset[str]:
    """Returns the attributes that the prompt contradicts, on all axes but the named ones."""
    axes = [axis for axis in mix.vocabulary().axes if axis.name not in but_for]
    return frozenset(attribute for axis in axes for attribute in contradictions(axis, parsed))


def words_for(attribute: str) -> set[str]:
    """Returns the words by which a prompt plainly says that attribute, such as 'she' for 'female'."""
    return {attribute, *_SYNONYMS.get(attribute, ())}


def stated_attribute(axis: Axis, words: Sequence[str]) -> str | None:
    """Returns the attribute that an axis's settling words name, if they name exactly one."""
    named = {name for name in axis.written if _english_and_typed(axis, name) & set(words)}
    return named.pop() if len(named) == 1 else None


def _english_and_typed(axis: Axis, attribute: str) -> set[str]:
    return {attribute, *words_for(in_english(axis, attribute).lower())}


def _settling_words(axis: Axis, parsed: ParsedPrompt) -> Iterator[str]:
    attributes = {fold(in_english(axis, attribute)) for attribute in axis.written}
    attributes = (attributes | set(map(fold, axis.written))) - _ANSWERS
    find_words = _FINDERS.get(topic_of(axis))
    if find_words:
        yield from find_words(parsed)
    yield from (word.text for word in words_describing_people(parsed) if word.text in attributes)
    if not find_words:  # a known axis is not looked for everywhere, or 'white wall' would be a race
        for attribute in sorted(attributes):
            yield from _find_reworded(attribute, axis.name, parsed)
            yield from _find_anywhere(attribute, axis.name, parsed)


def _find_reworded(attribute: str, axis_name: str, parsed: ParsedPrompt) -> list[str]:
    """Finds 'long red hair' for 'long-haired', and 'blond hair' for 'blond' on the axis hair."""
    compound = re.fullmatch(r"(\w+)[- ](\w+?)(?:ed)?", attribute)
    adjective, noun = compound.groups() if compound else (attribute, axis_name)
    between = r"[- ,]+(?:(?!and\b|with\b|in\b)\w+[- ,]+){0,2}"
    pattern = rf"\b{re.escape(adjective)}{between}{re.escape(noun)}(?:e?s|ed)?\b"
    return re.findall(pattern, parsed.text)


def _find_anywhere(attribute: str, axis_name: str, parsed: ParsedPrompt) -> Iterator[str]:
    """Finds the attribute, less any 'wearing a' or 'with', unless it describes something else."""
    bare = re.sub("^(wearing|with) (an? )?", "", attribute)
    for phrase in parsed.phrases:
        for index, word in enumerate(phrase.words):
            if word.text == bare:
                following = phrase.words[index + 1 : index + 1 + _LOOK_AHEAD]
                if not _describes_something_else(word, following, axis_name):
                    yield bare
        if bare in phrase.lead:
            yield bare
    if " " in bare:
        yield from re.findall(_whole_words(bare), parsed.text)


def _describes_something_else(word: Word, following: list[Word], axis_name: str) -> bool:
    """Whether the word is an adjective to another noun, as in 'a smiling dog' or 'a red car'."""
    if word.flags & WordKind.MOSTLY_NOUN and not word.flags & WordKind.ADJECTIVE:
        return False
    nouns = [later.text for later in following if later.flags & WordKind.MOSTLY_NOUN]
    return bool(nouns) and nouns[0] not in (axis_name, "portrait", "face")


def _whole_words(text: str) -> str:
    """Returns a pattern for exactly these words, with spaces or hyphens between them."""
    words = map(re.escape, re.split("[- ]", fold(text)))
    return rf"(?<![\w-]){'[- ]'.join(words)}(?![\w-])"
