"""Reads whether a person is a baby, a child or an adult, and their generation in a family."""

import re
from enum import Enum, auto

from . import person_nouns as nouns
from .mentions import Mention
from .people import Person
from .words import POSSESSIVE_PRONOUNS

ADULT_AGE = 18
_OLDEST_BABY = 1
_YEARS = re.compile(r"\b(\d{1,3}|[a-z]+(?=[- ]))[- ]?(?:years?[- ]old|yo\b)|\baged?:? (\d{1,3})\b")
_GROWN_UP = re.compile(r"\b(?:adult|grown|elderly|middle.aged|pregnant|[2-9]0s|\w+ties)\b")
CRADLES = frozenset("crib cot cradle bassinet pram incubator".split())
_GRANDPARENT, _PARENT, _CHILD = 2, 1, 0


class LifeStage(Enum):
    """What the prompt's noun or words say of a subject's age."""

    UNSTATED = auto()
    BABY = auto()
    CHILD = auto()
    """Anybody else who is plainly under 18, such as a toddler, a pupil or a teenager."""
    ADULT = auto()
    """Somebody who cannot be a child, such as a surgeon or a mother."""


def life_stage_of(person: Person, age_words: list[str]) -> LifeStage:
    """Returns the life stage, from the person's nouns and the words that state their age."""
    stated = re.sub(r"\b(\d) (?=\d years)", r"\1", ", ".join(age_words))  # as in '2 1 years old'
    years = _years(stated)
    if years is not None and years < ADULT_AGE:
        return LifeStage.BABY if years <= _OLDEST_BABY else LifeStage.CHILD
    if years is not None:
        return LifeStage.ADULT
    mention = person[0]
    noun = mention.noun.text
    if nouns.is_among(noun, nouns.BABIES):
        return LifeStage.BABY
    if _is_called(mention, nouns.GIRLS_AND_BOYS | nouns.OFFSPRING | nouns.TWINS | nouns.CHILDREN):
        if re.search(r"\b(?:baby|newborn|infant)\b", " ".join(w.text for w in mention.words)):
            return LifeStage.BABY
        if _GROWN_UP.search(stated):
            return LifeStage.ADULT
        if _is_in_a_cradle(mention):
            return LifeStage.BABY
    if _is_called(mention, nouns.CHILDREN) or nouns.CHILDREN & set(age_words) or "school" in stated:
        return LifeStage.CHILD
    if _is_called(mention, nouns.GIRLS_AND_BOYS):
        return LifeStage.UNSTATED if _is_a_counted_tag(mention) else LifeStage.CHILD
    is_adult = _is_called(mention, nouns.ADULTS | nouns.PARENTS | nouns.GRANDPARENTS)
    if is_adult or noun.removesuffix("s").endswith(nouns.ADULT_ENDINGS) or _GROWN_UP.search(stated):
        return LifeStage.ADULT
    return LifeStage.UNSTATED


def generations_of(people: list[Person]) -> list[int | None]:
    """Returns each person's generation. In 'a woman and her son', the woman is a parent."""
    mentions = [person[0] for person in people]
    generations = {mention: _generation_by_noun(mention) for mention in mentions}
    has_an_elder = any(generations.values())
    earlier = None
    for mention in sorted(mentions, key=lambda mention: mention.noun.start):
        is_owned = bool(POSSESSIVE_PRONOUNS & set(mention.phrase.lead[-1:]))
        is_young = _is_called(mention, nouns.BABIES | nouns.CHILDREN | nouns.GIRLS_AND_BOYS)
        if (
            is_young
            and (has_an_elder or (is_owned and earlier))
            and "pupil" not in mention.noun.text
            and not _is_a_counted_tag(mention)
        ):
            generations[mention] = _CHILD
        is_relative = is_owned and generations[mention] is not None
        if is_relative and earlier and generations[earlier] is None:
            generations[earlier] = _generation_of_owner(mention)
        earlier = mention
    return [generations[mention] for mention in mentions]


def _generation_by_noun(mention: Mention) -> int | None:
    if _is_called(mention, nouns.GRANDPARENTS):
        return _GRANDPARENT
    if _is_called(mention, nouns.PARENTS):
        return _PARENT
    return _CHILD if _is_called(mention, nouns.OFFSPRING | nouns.GRANDCHILDREN) else None


def _generation_of_owner(relative: Mention) -> int:
    """Returns the generation of the person who is meant by the 'her' of 'her son'."""
    if _is_called(relative, nouns.GRANDCHILDREN):
        return _GRANDPARENT
    is_a_sibling = relative.noun.text.removesuffix("s") + "s" in nouns.SIBLINGS
    return _CHILD if is_a_sibling or _generation_by_noun(relative) else _PARENT


def _is_in_a_cradle(mention: Mention) -> bool:
    place = mention.phrase.after
    if place is None or not {"in", "inside"} & set(place.lead):
        return False
    return any(nouns.is_among(word.text, CRADLES) for word in place.words)


def _is_a_counted_tag(mention: Mention) -> bool:
    """Whether it is like '1girl', which tag lists use for a person of any age."""
    before = [*mention.phrase.lead, *(word.text for word in mention.modifiers)]
    return bool(before) and before[-1].isdecimal()


def _is_called(mention: Mention, names: frozenset[str]) -> bool:
    return nouns.is_among(mention.noun.text, names)


def _years(stated: str) -> int | None:
    for match in _YEARS.finditer(stated):
        number = match[1] or match[2]
        if number.isdecimal():
            return int(number)
        is_the_end_of_a_number = stated.endswith(("ty-", "ty "), 0, match.start())
        if number in nouns.NUMBER_WORDS and not is_the_end_of_a_number:
            return nouns.NUMBER_WORDS.index(number) + 1
    return None
