"""Separates what a prompt says of each of its people."""

from dataclasses import replace
from itertools import pairwise

from .groups import is_several
from .parsed_prompt import ParsedPrompt
from .people import Person
from .person_nouns import FEMALE, MALE
from .phrases import Phrase
from .words import GENDERED_PRONOUNS, Word


def only_about(person: Person, people: list[Person], parsed: ParsedPrompt) -> ParsedPrompt:
    """Returns the prompt less what it says of the others. Loose tags and sentences count for all."""
    if len(people) == 1:
        return parsed if person == parsed.mentions else replace(parsed, mentions=person)
    phrases_with_people = {mention.phrase for anybody in people for mention in anybody}
    persons_phrases = {mention.phrase for mention in person}
    hidden: set[Word] = set()
    for other in people:
        if other is person:
            continue
        hidden.update(_pronouns_straight_after(other, people, parsed))
        for mention in other:
            if mention.phrase in persons_phrases:
                hidden.add(mention.noun)
            else:
                hidden.update(_words_up_to_next_person(mention.phrase, phrases_with_people))
    if person is not people[0]:
        hidden.update(_pronouns_of_others(person, parsed))
    if person is not people[0] and is_several(person[0]):  # no 'he' or 'she' is several people
        hidden.update(word for word in parsed.words if word.text in GENDERED_PRONOUNS)
    return parsed.with_only([word for word in parsed.words if word not in hidden])


def own_clauses(person: Person, about: ParsedPrompt) -> ParsedPrompt:
    """Returns only the person's nouns with the rest of their clauses, and no loose tag or sentence."""
    words = {word for mention in person for word in _words_up_to_next_person(mention.phrase, set())}
    return about.with_only([word for word in about.words if word in words])


def _words_up_to_next_person(phrase: Phrase, phrases_with_people: set[Phrase]) -> list[Word]:
    words = list(phrase.words)
    while phrase.after and phrase.after not in phrases_with_people:
        phrase = phrase.after
        words += phrase.words
    return words


def _pronouns_of_others(person: Person, parsed: ParsedPrompt) -> list[Word]:
    """Returns the pronouns before a person's first mention, and any such as in 'her patient'."""
    starts = {mention.words[0].start for mention in person}
    first_start = min(starts)
    possessors = {word for word, following in pairwise(parsed.words) if following.start in starts}
    return [
        word
        for word in parsed.words
        if word.text in GENDERED_PRONOUNS and (word.start <= first_start or word in possessors)
    ]


def _pronouns_straight_after(
    person: Person, people: list[Person], parsed: ParsedPrompt
) -> list[Word]:
    """Returns pronouns such as that of 'a patient and her son', which are plainly this person's."""
    nouns = {mention.noun for mention in person}
    starts = {mention.words[0].start for anybody in people for mention in anybody}
    words = parsed.words
    pronouns = []
    for noun, link, word, owned in zip(words, words[1:], words[2:], words[3:], strict=False):
        if word.text in GENDERED_PRONOUNS and noun in nouns and link.text.isalpha():
            own, other = (FEMALE, MALE) if word.text in FEMALE else (MALE, FEMALE)
            has_company = link.text in ("and", "with") and owned.start in starts
            if noun.text in own or (has_company and noun.text not in other):
                pronouns.append(word)
    return pronouns
