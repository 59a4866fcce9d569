"""Marks the words that name a person, from the tagger's probabilities and the user's own nouns."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from .look_patterns import SIGN_OF_A_PERSON
from .noun_checks import is_an_everyday_person, is_plainly_a_person, is_something_else
from .overlooked_names import name_of_a_likeness, name_of_the_person, overlooked_name
from .person_nouns import GARMENTS, UNMARKED_PLURALS, VAGUE, is_among
from .syntax import placeholders_of, prose_of
from .tagger import Chances, Shows, predict, tokens_of
from .unpictured import is_only_spoken_of
from .word_kinds import HUMAN, NAMES, PERSON_NOUN, WordKind
from .words import GENDERED_PRONOUNS, Tag, Word

_LIKELY = 0.5
_SURE = 0.8
_LEAST_CHANCE_OF_A_NOUN = 0.2  # if no word reaches this, the person is only implied
_LEAST_CHANCE_TO_OVERRULE = 0.1  # of a person; below this, even the plainest words do not count
_OTHER_PERSON_WEIGHT = 0.25  # in the choice of the best word
_PLAINEST_NOUNS = frozenset("man woman men women girl boy".split())
_PLAINEST_WORDS = _PLAINEST_NOUNS | {"he", "she", "person", "headshot"}
_OPENING_WORDS = 8  # an animal among so many is likely to be the subject
_LOOK_BACK = 4  # words
_BLANK_FOR_THE_SUBJECT = re.compile(
    r"subject|person|character|celebrity|figure|player|\[(?:insert |your )?name", re.IGNORECASE
)
_SOMEBODY_NEW = re.compile(r"\b(?:another|and an?)\b")


@dataclass(frozen=True)
class TaggedPrompt:
    """A prompt's words with their tags, and what it is a picture of."""

    words: list[Word]
    shows: Shows
    confidence: float
    """The probability that `shows` is right."""


def tag_words(prompt: str, words: list[Word], people: Collection[str] = ()) -> TaggedPrompt:
    """Tags the prompt's words. The nouns in `people` name a person, whatever the tagger says."""
    if not words:
        return TaggedPrompt([], Shows.NOBODY, confidence=1.0)
    chances = predict(tokens_of(prompt, words), prose_of(prompt).add_ons)
    chances = _without_verbs(words, chances)
    chances = _without_things(prompt, words, chances)
    if not people and _is_about_a_placeholder(prompt, words, chances):
        return TaggedPrompt(words, Shows.NOBODY, confidence=1.0)
    plain = [
        index
        for index in range(len(words))
        if is_plainly_a_person(words, index) and not is_only_spoken_of(prompt, words, index)
    ]
    shows = _what_is_shown(words, chances, has_a_plain_noun=bool(plain))
    confidence = float(chances.shows[shows])
    tags = _likely_tags(words, chances, shows)
    best = _best_index(words, chances) if shows == Shows.PERSON else None
    name = (
        name_of_a_likeness(words)
        or name_of_the_person(words)
        or overlooked_name(prompt, words, best)
    )
    if shows == Shows.PERSON and not people and name:
        shows, best = Shows.NAMED, None
        tags = [Tag.NAME if index in name else Tag.NOTHING for index in range(len(words))]

    if shows == Shows.PERSON:
        if best is None and plain and not _has_a_pronoun(words[: plain[0]]):
            best = plain[0]
        elif best in plain and all(_is_a_whole_line(words, index) for index in plain):
            best = plain[0]  # of equals, the first is the main one
        for index in plain:
            if best is not None and tags[index] == Tag.NOTHING:
                tags[index] = Tag.OTHER

    if shows == Shows.PERSON and best is None and not _implies_somebody(words):
        shows = Shows.NOBODY
    tags = [
        Tag.NOTHING if index != best and _is_a_genders_value(words, index) else tag
        for index, tag in enumerate(tags)
    ]
    given = [index for index, word in enumerate(words) if _is_among(word, people)]
    if given:
        if best is None or given[0] < best:
            best = given[0]
            tags = [Tag.OTHER if tag == Tag.MAIN else tag for tag in tags]
        for index in given:
            tags[index] = Tag.MAIN if words[index].text == words[best].text else Tag.OTHER
        if Tag.NAME not in tags:
            shows, confidence = Shows.PERSON, 1.0

    if best is not None:
        tags[best] = Tag.MAIN
        for index in _repeats_of(words[best], words):
            if tags[index] == Tag.OTHER:
                tags[index] = Tag.MAIN
    return TaggedPrompt(_with_tags(words, tags, best), shows, confidence)


def _without_verbs(words: list[Word], chances: Chances) -> Chances:
    """In 'a chef cooks', the last word cannot be a plural noun, so its chances go to the chef."""
    tags, best = chances.tags.copy(), chances.best.copy()
    for index in range(2, len(words)):
        determiner, noun, word = words[index - 2 : index + 1]
        is_one_person = determiner.text in ("a", "an") and WordKind.PERSON in noun.flags
        may_be_a_verb = WordKind.VERB in word.flags and word.text.endswith("s")
        if is_one_person and may_be_a_verb and WordKind.PLURAL in word.flags:
            tags[index - 1] = np.maximum(tags[index - 1], tags[index])
            tags[index], best[index] = 0, 0
    return replace(chances, tags=tags, best=best)


def _without_things(prompt: str, words: list[Word], chances: Chances) -> Chances:
    """Takes out such nouns as the 'joggers' that somebody wears. If none is left, nobody is shown."""
    shows, tags, best = chances.shows.copy(), chances.tags.copy(), chances.best.copy()
    likely = np.flatnonzero(tags[:, Tag.MAIN] + tags[:, Tag.OTHER] > _LEAST_CHANCE_OF_A_NOUN)
    things = [
        index
        for index in likely.tolist()
        if is_something_else(words, index)
        or is_only_spoken_of(prompt, words, index)
        or _is_a_guess_against_the_lexicon(words[index], chances.tags[index])
    ]
    tags[things], best[things] = 0, 0
    is_worn = any(words[index].text in (*GARMENTS, "figure") for index in things)
    if things and len(things) == len(likely) and not is_worn and not _has_a_pronoun(words):
        shows[Shows.NOBODY] += shows[Shows.PERSON]
        shows[Shows.PERSON] = 0
    return Chances(shows, tags, best)


def _is_a_guess_against_the_lexicon(word: Word, chances: np.ndarray) -> bool:
    """Whether the tagger half takes for a person what is known as something else, such as 'tennis'."""
    may_be_somebody = HUMAN | NAMES | WordKind.ADJECTIVE | WordKind.ORIGIN
    is_something = bool(word.flags) and not word.flags & may_be_somebody
    return is_something and chances[Tag.MAIN] + chances[Tag.OTHER] < _SURE


def _is_about_a_placeholder(prompt: str, words: list[Word], chances: Chances) -> bool:
    """Whether a template leaves it to its user who or what is shown, as 'a poster of [SUBJECT]' does."""
    blanks = (prompt[span.start : span.end] for span in placeholders_of(prompt))
    if not any(map(_BLANK_FOR_THE_SUBJECT.search, blanks)):
        return False
    likely = np.flatnonzero(chances.tags[:, Tag.MAIN] > _LIKELY)
    return all(is_among(words[index].text, VAGUE | {"model"}) for index in likely)


def _implies_somebody(words: list[Word]) -> bool:
    """With no noun for them, a person needs a pronoun, a part of the body or the like."""
    return _has_a_pronoun(words) or any(SIGN_OF_A_PERSON.search(word.text) for word in words)


def _is_a_genders_value(words: list[Word], index: int) -> bool:
    """Whether it is the 'male' of 'gender: male', which is no further noun for the person."""
    return index > 1 and words[index - 1].text == ":" and words[index - 2].text in ("gender", "sex")


def _is_a_whole_line(words: list[Word], noun: int) -> bool:
    return noun + 1 == len(words) or words[noun + 1].text == "\n"


def _has_a_pronoun(words: list[Word]) -> bool:
    return any(word.text in GENDERED_PRONOUNS for word in words)


def _what_is_shown(words: list[Word], chances: Chances, has_a_plain_noun: bool) -> Shows:
    """A missed person switches steering off, so the plainest words outweigh the tagger's doubt."""
    shows = Shows(int(chances.shows.argmax()))
    if shows == Shows.NAMED and words[0].text in ("he", "she"):
        has_a_name = chances.tags[:, Tag.NAME].max() > _LIKELY
        shows = shows if has_a_name else Shows.PERSON
    is_one_noun = len(words) == 1 and PERSON_NOUN in words[0].flags
    if is_one_noun and chances.shows[Shows.PERSON] > _LEAST_CHANCE_TO_OVERRULE:
        return Shows.PERSON  # 'doctor' is not Doctor Who
    if shows != Shows.NOBODY or _opens_with_an_animal(words):
        return shows
    if words[0].text in ("he", "she"):
        return Shows.PERSON
    is_plain = has_a_plain_noun or any(word.text in _PLAINEST_WORDS for word in words)
    if is_plain and chances.shows[Shows.PERSON] > _LEAST_CHANCE_TO_OVERRULE:
        return Shows.PERSON
    return shows


def _opens_with_an_animal(words: list[Word]) -> bool:
    animal = WordKind.ANIMAL | WordKind.MOSTLY_NOUN
    return any(animal in word.flags for word in words[:_OPENING_WORDS])


def _likely_tags(words: list[Word], chances: Chances, shows: Shows) -> list[Tag]:
    if shows == Shows.NOBODY:
        return [Tag.NOTHING] * len(words)
    least_for_a_name = min(_LIKELY, chances.tags[:, Tag.NAME].max())  # so that there is one
    tags = []
    for word, chance in zip(words, chances.tags, strict=True):
        if shows == Shows.NAMED and chance[Tag.NAME] >= least_for_a_name:
            tags.append(Tag.NAME)
        elif word.text[0].isalpha() and chance[Tag.MAIN] + chance[Tag.OTHER] > _LIKELY:
            tags.append(Tag.MAIN if chance[Tag.MAIN] > chance[Tag.OTHER] else Tag.OTHER)
        else:
            tags.append(Tag.NOTHING)
    return tags


def _best_index(words: list[Word], chances: Chances) -> int | None:
    """Returns the index of the best word for the main person, or None if no word names them."""
    is_a_word = np.array([word.text[0].isalpha() for word in words])
    everyday = (index for index in range(len(words)) if is_an_everyday_person(words, index))
    main, other = chances.tags[:, Tag.MAIN], chances.tags[:, Tag.OTHER]
    if np.where(is_a_word, main + other, 0).max() <= _LEAST_CHANCE_OF_A_NOUN:
        plainest = (index for index, word in enumerate(words) if word.text in _PLAINEST_NOUNS)
        return next(plainest, next(everyday, None))
    scores = main + chances.best + _OTHER_PERSON_WEIGHT * other
    best = int(np.where(is_a_word, scores, 0).argmax())
    return next(everyday, best) if words[best].text in ("female", "male") else best


def _is_among(word: Word, nouns: Collection[str]) -> bool:
    last_part = word.text.rpartition(" ")[2]
    return word.text in nouns or last_part in nouns


def _repeats_of(noun: Word, words: list[Word]) -> list[int]:
    """Returns where the noun names the same person: in 'a boy ... the boy', but not 'another boy'."""
    repeats = []
    for index, word in enumerate(words):
        if word.text == noun.text:
            before = words[max(0, index - _LOOK_BACK) : index]
            if not _SOMEBODY_NEW.search(" ".join(earlier.text for earlier in before)):
                repeats.append(index)
    return repeats


def _with_tags(words: list[Word], tags: list[Tag], best: int | None) -> list[Word]:
    tagged = list(words)
    for index, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if tag == Tag.NOTHING:
            continue
        flags = word.flags
        if tag != Tag.NAME:
            flags = (flags & ~WordKind.MOSTLY_VERB) | PERSON_NOUN
        if tag != Tag.NAME and word.text in UNMARKED_PLURALS:
            flags |= WordKind.PLURAL
        is_alternative = any(
            tags[earlier] != Tag.NOTHING and words[earlier + 1].text in ("/", "or")
            for earlier in range(max(0, index - _LOOK_BACK), index - 1)
        )
        tagged[index] = replace(
            word, tag=tag, flags=flags, is_best=index == best, is_alternative=is_alternative
        )
    return tagged
