"""Tells a writer whether a noun is one for the prompt's main person."""

from .parsed_prompt import parse_prompt
from .people import group_by_person


def is_the_main_person(prompt: str, position: int) -> bool:
    """Whether the noun at this position is of nobody else than the main person."""
    others = group_by_person(parse_prompt(prompt).mentions, prompt)[1:]
    nouns = (mention.noun for person in others for mention in person)
    return not any(noun.start <= position < noun.end for noun in nouns)
