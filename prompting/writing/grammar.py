"""Small pieces of English grammar."""

import re
from collections.abc import Sequence

from ..reading.lexicon import classify, fold
from ..reading.word_kinds import WordKind
from . import word_lists as lists
from .literal import article

_SMALL_WORDS = ("and", "of", "the", "or")


def listed(items: Sequence[str]) -> str:
    """Returns 'a, b and c'."""
    if len(items) <= 1:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def with_article(thing: str) -> str:
    """Returns 'a cane', but 'crutches' and 'stubble' as they are."""
    last_word = thing.split()[-1]
    is_plural = last_word.endswith("s") and not last_word.endswith(("ss", "is", "us"))
    if is_plural or last_word in lists.UNCOUNTED or re.match("(?:an?|the) ", thing):
        return thing
    return f"{article(thing)} {thing}"


def without_article(thing: str) -> str:
    return re.sub("^an? ", "", thing)


def for_several(words: str) -> str:
    """Turns what one person has into what several do: 'in a wheelchair' into 'in wheelchairs'."""
    match = re.fullmatch(r"((?:\w+ )?)an? ((?:[\w-]+ ){0,2}[\w-]+)", words)
    if not match or lists.PREPOSITIONS & set(match[2].split()):
        return words
    return match[1] + plural(match[2])


def plural(noun: str) -> str:
    start, space, last_word = noun.rpartition(" ")
    if last_word in lists.PLURALS:
        return start + space + lists.PLURALS[last_word]
    if re.search("[^aeiou]y$", noun):
        return noun.removesuffix("y") + "ies"
    if noun.endswith("wife"):
        return noun.removesuffix("fe") + "ves"
    if noun.endswith("is"):
        return noun.removesuffix("is") + "es"
    return noun + ("es" if noun.endswith(("s", "sh", "ch", "x")) else "s")


def capitalise(text: str) -> str:
    """Gives the first letter a capital, and leaves the others as they are."""
    return text[:1].upper() + text[1:]


def capitalise_names(text: str) -> str:
    return re.sub(
        r"[^\W\d_]+", lambda word: word[0] if word[0] in _SMALL_WORDS else capitalise(word[0]), text
    )


def is_name(word: str) -> bool:
    """Whether the word keeps its capital inside a sentence."""
    folded = fold(word).split("-")[0]
    if word[1:] != word[1:].lower() or folded in lists.NATIONALITIES | lists.RELIGIONS:
        return True
    if folded in lists.OTHER_NAMES:
        return True
    flags = classify(folded)
    is_common = flags & (WordKind.NOUN | WordKind.ADJECTIVE | WordKind.VERB | WordKind.ADVERB)
    return bool(flags & WordKind.ORIGIN) or bool(flags and not is_common)


def is_participle(word: str) -> bool:
    """Whether it is a word like 'holding'."""
    return word.endswith("ing") and bool(classify(fold(word)) & WordKind.MOSTLY_VERB)


def is_worn(word: str) -> bool:
    return word in lists.WORN or bool(classify(word) & WordKind.GOODS)


def is_only_a_person(word: str) -> bool:
    """Whether it is a word like 'nurse', which could not be an adjective or a part of the body."""
    flags = classify(word)
    return bool(flags & WordKind.PERSON) and not flags & (WordKind.ADJECTIVE | WordKind.BODY)
