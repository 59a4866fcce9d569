"""Tells a writer who the prompt's people are, and whether a noun is one for the main person."""

from functools import lru_cache

from .parsed_prompt import parse_prompt
from .people import Person, group_by_person


@lru_cache(maxsize=32)
def people_in(prompt: str) -> list[Person]:
    """Returns the people, the main one first. Every picture's role asks, so the result is shared."""
    return group_by_person(parse_prompt(prompt).mentions, prompt)


def is_the_main_person(prompt: str, position: int) -> bool:
    """Whether the noun at this position is of nobody else than the main person."""
    others = people_in(prompt)[1:]
    nouns = (mention.noun for person in others for mention in person)
    return not any(noun.start <= position < noun.end for noun in nouns)
