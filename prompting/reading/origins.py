"""Finds the words by which a prompt states a race, an origin or a skin tone."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, takewhile

from .descriptions import COLOURS, field_values, follows_a_person, words_describing_people
from .lexicon import classify, entries
from .mentions import Mention
from .misspellings import meant_word
from .of_things import said_of_people
from .parsed_prompt import ParsedPrompt, once_per_prompt
from .person_nouns import PLAINLY_GENDERED
from .phrases import Phrase
from .skin_tones import NO_TONE, SKIN
from .word_kinds import WordKind
from .words import Word

_TONES = frozenset("pale tan tanned darkskin darkskinned lightskin".split())
_TONES_BEFORE_A_NOUN = frozenset("fair ebony dusky swarthy bronzed porcelain-white".split())
_MORE_PEOPLES = frozenset(
    "european arabic norse celtic gaelic germanic anglo-saxon jewish creole gypsy hawaiian inca "
    "mulatto mulatta chicano chicana pinay pinoy non-white nonwhite poc bipoc".split()
)
"""The lexicon does not mark these as origins."""
_MORE_LANDS = frozenset("kerala goa henan yunnan xinjiang".split())
_ENDING_OF_A_PEOPLE = re.compile(r"^[a-z]{2,}(?<!craft)(?:[aeiy]an|ese|[alr]i|asion)$")
_LINKS_TO_AN_ORIGIN = frozenset("looks looking appears appearing".split())
_DEGREES = frozenset("half part partly partially slightly vaguely very".split())
_ANCESTRY_NOUNS = frozenset("descent heritage ancestry lineage ethnicity origin".split())
_PARTS_OF_LOOKS = frozenset("features appearance face eyes complexion skin".split())
_SHORTEST_GUESS = 6  # letters
_WORDS_OF_A_PREDICATE = 9


@once_per_prompt
def race_words(parsed: ParsedPrompt) -> Iterator[str]:
    """Yields the words that state somebody's race, origin or skin tone."""
    for word in words_describing_people(parsed):
        if _is_origin(word) or word.text in _TONES:
            yield word.text
    for mention in parsed.mentions:
        yield from _loose_origins_before(mention)
    for phrase in parsed.phrases:
        for index, word in enumerate(phrase.words):
            if word.text in _ANCESTRY_NOUNS or word.text in _PARTS_OF_LOOKS:
                origins = _origins_among(phrase.words[max(0, index - 2) : index], word)
                yield from (f"{origin} {word.text}" for origin in origins)
                yield from _origins_said_of(word, parsed)
        is_from_a_land = phrase.lead == ["from"] and phrase.words and _is_a_land(phrase.words[-1])
        if is_from_a_land and _is_in_a_persons_clause(phrase):
            yield f"from {phrase.words[-1].text}"
        yield from _origins_that_somebody_looks(phrase)
    yield from said_of_people(SKIN, parsed.text)
    yield from _origins_asked_for(parsed)
    values = field_values("race|ethnicity|complexion|skin ?(?:tone|colou?r)", parsed)
    yield from (value for value in values if value not in NO_TONE)


def _loose_origins_before(mention: Mention) -> Iterator[str]:
    """Yields the words that state an origin only before a person's noun, such as 'Delhi' or 'afgan'."""
    for word, following in pairwise(mention.words):
        is_beside = following is mention.noun
        is_before_a_plain_noun = is_beside and following.text in PLAINLY_GENDERED
        is_a_people = _is_a_misspelt_origin(word) or (is_beside and _sounds_like_a_people(word))
        is_a_land = word.text in ("asia", "africa") or (is_before_a_plain_noun and _is_a_land(word))
        is_a_tone = word.text in _TONES_BEFORE_A_NOUN and (  # but not in 'a science fair judge'
            is_before_a_plain_noun or (not is_beside and WordKind.ADJECTIVE in following.flags)
        )
        if is_a_people or is_a_land or is_a_tone:
            yield word.text


def _sounds_like_a_people(word: Word) -> bool:
    """Whether it is an unknown word like 'Malayali'. No lexicon has every people, or misspelling."""
    return not word.flags and bool(_ENDING_OF_A_PEOPLE.search(word.text))


def _is_a_misspelt_origin(word: Word) -> bool:
    is_a_name = word.flags & WordKind.GIVEN_NAME
    return not is_a_name and bool(meant_word(word.text, _origin_adjectives()))


@cache
def _origin_adjectives() -> frozenset[str]:
    """Returns the origins that are worth a guess. A short one is too near other words."""
    wanted = (WordKind.ORIGIN | WordKind.ADJECTIVE).value
    listed = {word for word, flags in entries().items() if flags & wanted == wanted}
    long_enough = {word for word in listed if len(word) >= _SHORTEST_GUESS or word.endswith("an")}
    return frozenset(long_enough | {"european"})


def _is_a_land(word: Word) -> bool:
    return WordKind.LAND in word.flags or word.text in _MORE_LANDS


def _origins_that_somebody_looks(phrase: Phrase) -> list[str]:
    """Returns the origin in 'who looks partly Japanese'."""
    opening = [*phrase.lead[-1:], *(word.text for word in phrase.words[:1])]
    if not phrase.words or _LINKS_TO_AN_ORIGIN.isdisjoint(opening):
        return []
    *before, last = phrase.words
    is_linked = all(word.text in _DEGREES or word.text in _LINKS_TO_AN_ORIGIN for word in before)
    is_an_origin = _is_origin(last) and last.text not in COLOURS
    return [last.text] if is_linked and is_an_origin and follows_a_person(phrase) else []


def _origins_asked_for(parsed: ParsedPrompt) -> Iterator[str]:
    """Yields the last word of 'The people in the picture should be Japanese'."""
    for phrase in parsed.phrases:
        if phrase.lead[-1:] != ["be"] or len(phrase.words) != 1 or not _is_origin(phrase.words[0]):
            continue
        opening = phrase
        while opening.before:
            opening = opening.before
        if any(word.is_person_noun for word in opening.words):
            yield phrase.words[0].text


def _origins_said_of(noun: Word, parsed: ParsedPrompt) -> list[str]:
    """Returns the origins in 'his features are a mix of Scottish and Arabian'."""
    following = [word for word in parsed.words if word.start > noun.start][:_WORDS_OF_A_PREDICATE]
    if not following or following[0].text not in ("is", "are"):
        return []
    return _origins_among(list(takewhile(lambda word: word.text not in ".\n", following)), noun)


def _origins_among(words: list[Word], noun: Word) -> list[str]:
    """Returns the origins before a noun such as 'descent'. A 'white face mask' has none."""
    origins = [word.text for word in words if _is_origin(word)]
    if noun.text in _PARTS_OF_LOOKS and noun.text != "complexion":
        return [origin for origin in origins if origin not in COLOURS]
    return origins


def _is_in_a_persons_clause(phrase: Phrase) -> bool:
    """Whether it follows a person, with at most a phrase such as 'with long hair' between them."""
    before = phrase.before
    if follows_a_person(phrase):
        return True
    return before is not None and before.lead in (["with"], ["in"]) and follows_a_person(before)


def _is_origin(word: Word) -> bool:
    """Whether it is like 'Korean' or 'Korean-American', and not 'black-haired' or 'Japanese-style'."""
    if word.flags & WordKind.ORIGIN or word.text in _MORE_PEOPLES:
        return True
    if word.text.startswith("half-") or word.text.endswith("-looking"):
        bare = word.text.removeprefix("half-").removesuffix("-looking")
        return WordKind.ORIGIN in classify(bare)
    if word.text.count("-") != 1 or word.text.endswith("ed"):
        return False
    first, second = map(classify, word.text.split("-"))
    return bool(first & WordKind.ORIGIN and second & (WordKind.PERSON | WordKind.ORIGIN))
