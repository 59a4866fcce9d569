"""Leaves out the words for a person's looks that a prompt uses of an animal or a thing."""

import re
from collections.abc import Iterator

from .lexicon import classify
from .word_kinds import HUMAN, WordKind

_NEARBY = 40  # characters
_FOOD = (
    r"(?:chicken|duck|turkey|goose|quail|pheasant|pork|salmon|fish|potato|onion|apple|pear|peach|"
    r"fruit|sausage)(?:e?s)?"
)
_COOKED = r"(?:grilled|roast(?:ed)?|fried|seared|smoked|marinated|boneless|skinless|crispy)"
_MINERAL = r"(?:rock|mineral|crystal|slate|mica|calcite|quartz|cell|embryo|enzyme|protein|dna)s?"
_CROP = r"(?:wheat|corn|rice|barley|straw|crop|harvest|fields?)"
_OF = r" (?:of|in) (?:an? |the )?(?:[\w-]+ )?"
_OF_A_THING = re.compile(
    rf"\b(?:(?:{_FOOD}|{_COOKED}) breasts|breasts{_OF}{_FOOD}"
    rf"|(?:{_MINERAL}|basal|embryonic) cleavage|cleavage(?:{_OF}{_MINERAL}| planes?| furrows?)"
    rf"|{_CROP} stubble|stubble(?: fields?| burning| of (?:the )?{_CROP})|burn(?:s|ing) (?:the )?stubble"
    r"|bearded (?:dragon|iris|seal|axe)(?:e?s)?|beard (?:oil|balm|trimmer|lichen)s?"
    rf"|{_FOOD} (?:with|has) (?:an? )?(?:[\w-]+,? ){{1,3}}skin"
    rf"|(?:[\w-]+[ -]skin(?:ned)?|wrinkl(?:ed|y)) {_FOOD}"
    r"|skirt (?:steak|of (?:an?|the) (?:mountain|hill|forest|volcano)))\b"
)
_NEXT_WORDS = re.compile(r" ([a-z-]+)(?: ([a-z-]+))?")
_ADJECTIVE = re.compile(r"(?:ed|albino|pregnant|handsome|wrinkly)$")
_ANIMAL = WordKind.ANIMAL | WordKind.MOSTLY_NOUN
_ALSO_ANIMALS = frozenset("alligator bear duck seal".split())
_NOT_ONLY_ANIMALS = frozenset(
    "alien android cyborg droid robot beast creature monster giant".split()
)


def said_of_people(pattern: re.Pattern[str], text: str) -> Iterator[str]:
    """Yields the pattern's matches, less such as 'chicken breasts' and 'a pregnant mare'."""
    for match in pattern.finditer(text):
        if not _is_in_a_things_name(match, text) and not _describes_an_animal(match, text):
            yield match[0]


def is_an_animal(text: str) -> bool:
    """Whether the word names an animal, and is not as likely to be said of somebody."""
    flags = classify(text)
    if flags & WordKind.PERSON or text in _NOT_ONLY_ANIMALS:
        return False
    return _ANIMAL in flags or text in _ALSO_ANIMALS


def _is_in_a_things_name(match: re.Match[str], text: str) -> bool:
    nearby = _OF_A_THING.finditer(text, max(0, match.start() - _NEARBY), match.end() + _NEARBY)
    return any(
        thing.start() < match.end()
        and match.start() < thing.end()
        and not _names_a_trade(thing, text)
        for thing in nearby
    )


def _names_a_trade(thing: re.Match[str], text: str) -> bool:
    """Whether a noun for a person follows, as in 'a dark-skinned fruit vendor'."""
    following = _NEXT_WORDS.match(text, thing.end())
    return bool(following and classify(following[1]) & WordKind.PERSON)


def _describes_an_animal(match: re.Match[str], text: str) -> bool:
    """Whether it is an adjective before an animal. That of 'a bearded lion tamer' is not."""
    following = _NEXT_WORDS.match(text, match.end())
    if not following or not _ADJECTIVE.search(match[0]) or not is_an_animal(following[1]):
        return False
    return not (following[2] and classify(following[2]) & HUMAN)
