"""Finds where a prompt mentions a person. One person may be mentioned several times."""

import re
from dataclasses import dataclass

from .phrases import Phrase
from .word_kinds import WordKind
from .words import Tag, Word

# Nouns for the picture itself. In 'a portrait nurse' they are no part of what the person is called.
_PICTURE_NOUNS = frozenset(
    "portrait headshot selfie photo photograph picture image closeup close-up shot painting "
    "illustration drawing sketch silhouette profile character avatar pose figure face smile "
    "style view render art body".split()
)
_LEAD_TO_SOMEBODY_NEW = re.compile(r"(?:and|with|to|beside|behind|near) (?:an?|another)")
_MAX_DESCRIBING_WORDS = 16
_ADJECTIVES_TO_CHECK = 4  # a phrase that starts with so many is taken for a list of them
_LONGEST_TITLE = 3  # words, as in 'elf warrior princess'


@dataclass(frozen=True)
class Mention:
    """A noun for a person, in the phrase whose earlier words describe them."""

    phrase: Phrase
    noun_index: int

    @property
    def noun(self) -> Word:
        return self.phrase.words[self.noun_index]

    @property
    def modifiers(self) -> list[Word]:
        """The words before the noun, back to any possessive, which belongs to somebody else."""
        modifiers: list[Word] = []
        first = max(0, self.noun_index - _MAX_DESCRIBING_WORDS)
        for word in self.phrase.words[first : self.noun_index]:
            modifiers = [] if word.is_possessive else [*modifiers, word]
        return modifiers

    @property
    def words(self) -> list[Word]:
        """The modifiers and the noun."""
        return [*self.modifiers, self.noun]

    @property
    def listed_adjectives(self) -> list[Word]:
        """The 'very old' and 'tall' of 'a very old, tall and sad wanderer'."""
        adjectives: list[Word] = []
        phrase = self.phrase
        while self.noun_index and phrase.lead in ([], ["and"]):
            earlier = phrase.before or phrase.before_comma
            if not earlier or not earlier.words or not _is_of_adjectives(earlier):
                return []
            adjectives, phrase = [*earlier.words, *adjectives], earlier
        return adjectives if phrase.lead[-1:] != ["in"] else []

    @property
    def adjective_position(self) -> int:
        """Where a new adjective belongs: before 'software engineer', but after 'friendly'."""
        first = self.noun
        for word in reversed(self.modifiers):
            if not word.flags & WordKind.MOSTLY_NOUN or word.text in _PICTURE_NOUNS:
                break
            first = word
        return first.start

    @property
    def is_main(self) -> bool:
        """Whether it is of the main person.

        The tagger often says so of both in 'a chef and a pilot', but they are still two people.
        """
        if any(word.is_best for word in self.words[-_LONGEST_TITLE:]):
            return True
        lead = " ".join(self.phrase.lead[-2:])
        is_somebody_new = self.phrase.before and _LEAD_TO_SOMEBODY_NEW.fullmatch(lead)
        return self.noun.tag == Tag.MAIN and not is_somebody_new


def _is_of_adjectives(phrase: Phrase) -> bool:
    return all(word.flags & WordKind.ADJECTIVE for word in phrase.words[:_ADJECTIVES_TO_CHECK])


def find_mentions(phrases: list[Phrase]) -> list[Mention]:
    """Returns every mention, with the main person's best one first.

    Nouns in a row, as in 'dwarf bard', are one mention, whose noun is the last.
    """
    best: list[Mention] = []
    others: list[Mention] = []
    for phrase in phrases:
        if phrase.is_denied:
            continue
        has_best_word = False
        for index, word in enumerate(phrase.words):
            if not word.is_person_noun:
                continue
            has_best_word |= word.is_best
            row_goes_on = index + 1 < len(phrase.words) and phrase.words[index + 1].is_person_noun
            if word.is_possessive or not row_goes_on:
                (best if has_best_word else others).append(Mention(phrase, index))
                has_best_word = False
    return best + others


def group_nouns(mentions: list[Mention]) -> list[Word]:
    """Returns the nouns that put more than one person in the picture, if any do."""
    if not mentions:
        return []
    first, *others = mentions
    if first.noun.flags & WordKind.PLURAL:
        return [first.noun]
    for other in others:
        if not other.is_main:
            return [first.noun, other.noun]
    return []
