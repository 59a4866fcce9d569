"""Reads a description of people, such as 'women' or 'the two on the left'."""

import re
from dataclasses import dataclass
from enum import Enum

from ..mix.axes import Mix
from ..mix.known_words import usual_name
from ..mix.meanings import Topic, in_english


class Place(Enum):
    """Where people stand. Each value is a pattern for the ways to say so."""

    LEFT = r"left(?:[ -]?most)?(?:[ -]hand)?|左边的?|左侧的?"
    RIGHT = r"right(?:[ -]?most)?(?:[ -]hand)?|右边的?|右侧的?"
    MIDDLE = r"middle(?![ -](?:age|east))|cent(?:re|er|ral)|中间的?"
    FRONT = r"front|foreground|nearest|closest|main|前面的?"
    BACK = r"back|behind|rear|后面的?"


@dataclass(frozen=True)
class Description:
    """Some of a picture's people: those who are read as all of `attributes`, at a `place`."""

    text: str
    attributes: tuple[str, ...] = ()
    place: Place | None = None
    count: int | None = None
    """None stands for however many there are."""
    skipped: int = 0
    """How many are passed over first: 1 for 'the second from the left'."""
    names_its_place: bool = True
    """False for 'the second', which counts from the left unless 'and third from the right' follows."""


READABLE = {
    Topic.GENDER: ("female", "male"),
    Topic.RACE: ("white", "black", "asian", "south asian", "hispanic", "middle eastern"),
    Topic.AGE: ("child", "teenage", "young", "middle-aged", "elderly"),
}
"""What a description may name, whether or not the mix does."""

_SAME_AS = {
    "girl": ("female", "child"),
    "boy": ("male", "child"),
    "indian": ("south asian",),
    "latino": ("hispanic",),
    "arab": ("middle eastern",),
    "east asian": ("asian",),
    "older": ("elderly",),
}
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_SHORT_ORDINAL = re.compile(r"(\d{1,2})(?:st|nd|rd|th)")
_PLURALS = frozenset(
    "people persons ones those all everybody everyone every women men ladies females males guys "
    "girls boys children kids teens teenagers seniors elders".split()
)
_FILLERS = frozenset(
    "the a an on in at to of from far very side most only just person who is are standing "
    "people persons ones those all everybody everyone every 人 的人 最".split()
)
_LONGEST_ATTRIBUTE = 3  # words


def read_description(text: str, mix: Mix) -> Description | None:
    """Returns None if some word is neither a place, a count, nor an attribute that can be read."""
    rest, place = text, None
    for each in Place:
        rest, found = re.subn(rf"(?<![a-z])(?:{each.value})(?![a-z])", " ", rest)
        if found and place:
            return None
        place = each if found else place

    words = rest.split()
    is_plural = bool(_PLURALS.intersection(words))
    attributes: list[str] = []
    count, ordinal = None, None
    word = ""
    while words:
        named, length = _attributes_at(words, mix)
        earlier, word, words = word, words[0], words[length:]
        if named and earlier == "in":  # 'in white' is about clothes, which are not read
            return None
        if named:
            attributes += named
        elif word == "last":
            place, ordinal = place or Place.RIGHT, ordinal or 1
        elif number := _ordinal(word):
            ordinal = number
        elif number := _count(word):
            count = number
        elif word not in _FILLERS:
            return None

    if ordinal:
        return Description(
            text, tuple(attributes), place or Place.LEFT, count or 1, ordinal - 1, bool(place)
        )
    if not (attributes or place):
        return None
    is_one = not is_plural and (place or text.startswith("the "))
    return Description(text, tuple(attributes), place, count or (1 if is_one else None))


def _count(word: str) -> int:
    if word.isdecimal():
        return int(word)
    return _COUNTS.index(word) + 1 if word in _COUNTS else 0


def _ordinal(word: str) -> int:
    if short := _SHORT_ORDINAL.fullmatch(word):
        return int(short[1])
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else 0


def _attributes_at(words: list[str], mix: Mix) -> tuple[tuple[str, ...], int]:
    """Returns the attributes that the first words name, and how many words those are: 1 at least."""
    if words[0] not in _FILLERS:
        for length in range(min(_LONGEST_ATTRIBUTE, len(words)), 0, -1):
            if named := _attributes_named(" ".join(words[:length]), mix):
                return named, length
    return (), 1


def _attributes_named(phrase: str, mix: Mix) -> tuple[str, ...]:
    """Gender, race and age come first, so that 'the black man' is about race beside a mix of hair."""
    for topic, readable in READABLE.items():
        name = usual_name(topic, phrase)
        if name in readable:
            return (name,)
        if name in _SAME_AS:
            return _SAME_AS[name]
    for axis in mix.vocabulary().axes:
        for attribute in axis.written:
            if phrase == attribute or in_english(axis, phrase) == in_english(axis, attribute):
                return (attribute,)
    return ()
