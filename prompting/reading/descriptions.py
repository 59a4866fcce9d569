"""Tells the words that describe a person from those that describe something else."""

import re
from functools import lru_cache
from itertools import pairwise

from .mentions import Mention
from .parsed_prompt import ParsedPrompt
from .phrases import Phrase
from .word_kinds import HUMAN, WordKind
from .words import Word

COLOURS = frozenset("white whites black blacks brown afro".split())  # as a lone tag, no race
_LONGEST_TAG = 2  # words
_THING_KINDS = WordKind.GOODS | WordKind.ANIMAL | WordKind.BODY
_THINGS = frozenset(
    "restaurant language history art culture metal belt collar magic market hat medicine "
    "cuisine literature studies style water hole ink house garden tea rice clad haired".split()
)
_ONLY_OF_PEOPLE = frozenset(
    (
        "female",
        "male",
        "caucasian",
        "hispanic",
        "latino",
        "latina",
        "south asian",
        "east asian",
        "asian",
    )
)
_HAVING_A_THING = re.compile(r"\w+(?:haired|eyed|robed|suited|coated)")


@lru_cache(maxsize=32)
def words_describing_people(parsed: ParsedPrompt) -> tuple[Word, ...]:
    """Returns each person's noun and modifiers, the word after 'she is', and tags that stand alone."""
    words = []
    for mention in parsed.mentions:
        describing = [*_words_cut_off(mention), *mention.listed_adjectives, *mention.words]
        for word, following in pairwise(describing):
            if word.text in _ONLY_OF_PEOPLE or not _takes_the_adjective(following):
                words.append(word)
        words.append(mention.noun)
    for phrase in parsed.phrases:
        if phrase.words and (_is_said_of_a_person(phrase) or _is_a_short_tag(phrase)):
            words.append(phrase.words[-1])
    return tuple(words)


def follows_a_person(phrase: Phrase) -> bool:
    """Whether the phrase comes straight after a person's noun, name or pronoun."""
    if {"who", "he", "she", "they"} & set(phrase.lead):
        return True
    return phrase.before is not None and phrase.before.words[-1].is_tagged


def _words_cut_off(mention: Mention) -> list[Word]:
    """Returns the adjectives before a sign, as in 'young indian 1girl' or 'a male D&D fairy'."""
    before = mention.phrase.before
    if not before or mention.phrase.lead not in (["1"], ["&"]):
        return []
    last = before.words[-1]
    is_a_noun_of_its_own = len(last.text) > 1 and WordKind.ADJECTIVE not in last.flags
    return [] if is_a_noun_of_its_own else before.words


def _takes_the_adjective(word: Word) -> bool:
    """Whether the word before describes this one, as 'white' does in 'white coat doctor'."""
    if word.flags & HUMAN:
        return False
    if word.flags & _THING_KINDS and word.flags & WordKind.MOSTLY_NOUN:
        return True
    return word.text in _THINGS or bool(_HAVING_A_THING.fullmatch(word.text))


def _is_said_of_a_person(phrase: Phrase) -> bool:
    return bool(phrase.lead) and phrase.lead[-1] in ("is", "are") and follows_a_person(phrase)


def _is_a_short_tag(phrase: Phrase) -> bool:
    is_short = len(phrase.words) <= _LONGEST_TAG
    return phrase.stands_alone and is_short and phrase.words[-1].text not in COLOURS


def field_values(names: str, parsed: ParsedPrompt) -> list[str]:
    """Returns the values of fields such as 'ethnicity: black'. `names` is a regular expression."""
    return re.findall(rf"\b(?:{names}): (?!any\b|random\b|unspecified\b)(\w+)", parsed.text)
