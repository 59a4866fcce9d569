"""A prompt as words, phrases and mentions of people."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, wraps

from ...common.errors import check_limit
from .mentions import Mention, find_mentions
from .phrases import Phrase, split_phrases
from .tagger import Shows
from .tagging import tag_words
from .word_kinds import NO_KIND, PERSON_NOUN
from .words import Word, split_words

MAX_PROMPT_CHARACTERS = 20_000


@dataclass(frozen=True, eq=False)
class ParsedPrompt:
    """What is known of a prompt before any mix is held against it."""

    words: list[Word]
    phrases: list[Phrase]
    mentions: list[Mention]
    """The main person's best mention comes first."""
    shows: Shows
    confidence: float
    """The probability that `shows` is right."""

    @cached_property
    def text(self) -> str:
        """The words as one text in lower case, for patterns that span several of them."""
        spaced = " ".join(word.text for word in self.words)
        return re.sub(r" (?=[,.:])", "", spaced).replace(" / ", "/")

    def with_only(self, words: list[Word]) -> "ParsedPrompt":
        """Returns the prompt as if it had no other words. They keep their tags."""
        phrases = split_phrases(words)
        return replace(self, words=words, phrases=phrases, mentions=find_mentions(phrases))


def once_per_prompt(
    find: Callable[[ParsedPrompt], Iterable[str]],
) -> Callable[[ParsedPrompt], tuple[str, ...]]:
    """Keeps what a finder of words yields for a prompt, since several readers ask for it."""

    @lru_cache(maxsize=32)
    @wraps(find)
    def found(parsed: ParsedPrompt) -> tuple[str, ...]:
        return tuple(find(parsed))

    return found


def check_length(prompt: str) -> None:
    check_limit(len(prompt), MAX_PROMPT_CHARACTERS, "characters in a prompt", "Shorten it.")


@lru_cache(maxsize=32)
def parse_prompt(
    prompt: str, people: tuple[str, ...] = (), ignored: tuple[str, ...] = ()
) -> ParsedPrompt:
    """Parses a prompt, in which the words in `people` name a person, and the `ignored` are left out.

    Both are in lower case and without accents. The result is shared, so it must not be changed.
    """
    check_length(prompt)
    overrides = dict.fromkeys(people, PERSON_NOUN) | dict.fromkeys(ignored, NO_KIND)
    words = [word for word in split_words(prompt, overrides) if word.text not in ignored]
    tagged = tag_words(prompt, words, set(people) - set(ignored))
    phrases = split_phrases(tagged.words)
    mentions = find_mentions(phrases)
    return ParsedPrompt(tagged.words, phrases, mentions, tagged.shows, tagged.confidence)
