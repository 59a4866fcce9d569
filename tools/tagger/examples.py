"""Turns labelled prompts into what the tagger is trained on, and varies them."""

import re
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import torch
from torch import Tensor

from evenhand.prompting.reading.figures import known_names
from evenhand.prompting.reading.lexicon import classify, entries, fold
from evenhand.prompting.reading.syntax import prose_of
from evenhand.prompting.reading.tagger import Shows, Token, tokens_of
from evenhand.prompting.reading.word_kinds import WordKind
from evenhand.prompting.reading.words import Tag, Word, split_words

from .data import LabelledPrompt

_SHOWS = {
    "none": Shows.NOBODY,
    "person": Shows.PERSON,
    "reference": Shows.PERSON,  # rules tell these from the others, once the people are found
    "named": Shows.NAMED,
}
_MAX_WORDS = 320
_CHANCE_OF_LOWER_CASE = 0.2
_CHANCE_OF_ANOTHER_NOUN = 0.2
_CHANCE_OF_ANOTHER_NAME = 0.2
_CHANCE_OF_A_NAME_FOR_A_NOUN = 0.05
_MOST_WORDS_FROM_AN_ARTICLE = 4


@dataclass(frozen=True)
class Example:
    """The tagger's inputs for one prompt, and the outputs that it should give."""

    tokens: list[Token]
    add_ons: str
    shows: Shows
    allowed: Tensor
    """[words, Tag]: which tags the labels leave possible."""
    best: Tensor
    """[words]: 1 at the best word for the main person."""


def example_of(prompt: LabelledPrompt) -> Example:
    words = split_words(prompt.text, {})[:_MAX_WORDS]
    shows = _SHOWS[prompt.who]
    is_named = shows == Shows.NAMED

    allowed = torch.zeros(len(words), len(Tag), dtype=torch.bool)
    allowed[:, Tag.NOTHING] = True
    if prompt.others is None and shows != Shows.NOBODY:  # any word may be one that has no label
        allowed[:, Tag.OTHER] = True
        allowed[:, Tag.NAME] = is_named
    labelled = {Tag.OTHER: prompt.others or (), Tag.NAME if is_named else Tag.MAIN: prompt.nouns}
    for tag, nouns in labelled.items():
        allowed[_find(nouns, words, every_part=is_named)] = torch.arange(len(Tag)) == tag

    best = torch.zeros(len(words))
    if not is_named:
        best[_find(prompt.nouns[:1], words, every_part=False)[:1]] = 1
    tokens = tokens_of(prompt.text, words)
    return Example(tokens, prose_of(prompt.text).add_ons, shows, allowed, best)


def _find(nouns: tuple[str, ...], words: list[Word], every_part: bool) -> list[int]:
    """Returns the indices of the words that hold a noun's last part, or any part of a name."""
    wanted = set()
    for noun in nouns:
        parts = re.findall(r"[^\W_]+", re.sub(r"^\d+|['\u2019]s$", "", fold(noun)))
        wanted.update(parts if every_part else parts[-1:])
    return [index for index, word in enumerate(words) if wanted & set(re.split("[ -]", word.text))]


def vary(example: Example, random: Random) -> Example:
    """Sometimes gives a person another noun or a name, or puts the prompt in lower case."""
    example = _renamed(example, random)
    in_lower_case = random.random() < _CHANCE_OF_LOWER_CASE
    tokens = []
    for token, allowed in zip(example.tokens, example.allowed.tolist(), strict=True):
        names_a_person = (allowed[Tag.MAIN] or allowed[Tag.OTHER]) and not allowed[Tag.NOTHING]
        is_one_person = token.flags & WordKind.PERSON and not token.flags & WordKind.PLURAL
        text, flags = token.text, token.flags
        if names_a_person and is_one_person and random.random() < _CHANCE_OF_ANOTHER_NOUN:
            text = random.choice(_plain_person_nouns())
            flags = classify(text)
        typed = token.typed.lower() if in_lower_case else token.typed
        tokens.append(replace(token, text=text, flags=flags, typed=typed))
    return replace(example, tokens=tokens)


def _renamed(example: Example, random: Random) -> Example:
    """Sometimes puts a well-known name in the place of another, or of 'a young woman'."""
    chance = random.random()
    if example.shows == Shows.NAMED and chance < _CHANCE_OF_ANOTHER_NAME:
        is_a_name = example.allowed[:, Tag.NAME] & ~example.allowed[:, Tag.NOTHING]
        places = is_a_name.nonzero()[:, 0].tolist()
        if places and places[-1] - places[0] == len(places) - 1:
            return _with_name(example, places[0], places[-1] + 1, random)
    elif example.best.any() and chance < _CHANCE_OF_A_NAME_FOR_A_NOUN:
        noun = int(example.best.argmax())
        for start in range(noun - 1, max(-1, noun - _MOST_WORDS_FROM_AN_ARTICLE), -1):
            if example.tokens[start].text in ("a", "an"):
                return _with_name(example, start, noun + 1, random)
    return example


def _with_name(example: Example, start: int, end: int, random: Random) -> Example:
    typed = random.choice(known_names()).title()
    name = tokens_of(typed, split_words(typed, {}))
    tokens = [*example.tokens[:start], *name, *example.tokens[end:]]
    allowed = example.allowed.clone()
    allowed[allowed[:, Tag.MAIN].clone()] = True  # a further noun for them may have any tag
    of_name = (torch.arange(len(Tag)) == Tag.NAME).expand(len(name), -1)
    allowed = torch.cat((allowed[:start], of_name, allowed[end:]))
    return Example(tokens, example.add_ons, Shows.NAMED, allowed, torch.zeros(len(tokens)))


@cache
def _plain_person_nouns() -> list[str]:
    doubtful = WordKind.INDIVIDUAL | WordKind.ADJECTIVE | WordKind.ANIMAL | WordKind.PLURAL
    return [
        word
        for word, flags in entries().items()
        if flags & WordKind.PERSON.value and not flags & doubtful.value
    ]
