"""Finds the people who come from a reference picture, as 'the woman in image 1' does."""

import re
from functools import lru_cache

from . import person_nouns as nouns
from .bystanders import BESIDE
from .groups import count_people, is_several
from .lexicon import classify
from .mentions import Mention
from .people import Person
from .reference_patterns import (
    ABOUT_A_FACE,
    EDIT,
    FIRST_PERSON,
    GIVEN_PERSON,
    KEPT_FACE,
    LINK_TO_A_PICTURE,
    PICTURE,
    SAME_FACE,
    SEVERAL_VIEWS,
    THE_PICTURE,
    THING,
    THING_AFTER,
    THING_BEFORE,
)
from .syntax import pictured_text
from .word_kinds import PERSON_NOUN

_SENTENCE_END = re.compile(r"[.!?\n]")
_SWITCHED_OFF = re.compile(r'"[\w ]{1,40}": ?false\b')
_NEARBY = 70  # characters
_OPENING = 120  # characters
_SAME_PERSON = re.compile(r"\b(?:as|into|is|like|to be|becomes?|based on|resembl\w+|face of)\b")


@lru_cache(maxsize=32)
def reference_words(prompt: str, ignored: tuple[str, ...] = ()) -> str:
    """Returns the first words which say that a picture supplies a person, or an empty string."""
    text = _text(prompt, ignored)
    for match in PICTURE.finditer(text):
        if not _supplies_a_thing(text, match):
            return " ".join(match[0].split())
    found = GIVEN_PERSON.search(text) or KEPT_FACE.search(text) or _the_same_person(text)
    return " ".join(found[0].replace('"', "").split()) if found else ""


def implies_a_given_person(prompt: str, ignored: tuple[str, ...] = ()) -> bool:
    """Whether a person for whom the prompt has no noun comes from a picture, as in an order to edit."""
    return bool(reference_words(prompt, ignored) or EDIT.match(_text(prompt, ignored)))


def people_from_reference(
    prompt: str, people: list[Person], ignored: tuple[str, ...] = ()
) -> list[bool]:
    """Returns whether each person comes from a picture. The main person is the first."""
    text = _text(prompt, ignored)
    tied = [mention for person in people for mention in person if _is_tied(mention, text)]
    if people and _is_taken_as_known(people, text):
        tied.append(people[0][0])
    if not tied and not reference_words(prompt, ignored):
        return [False] * len(people)
    verdicts = []
    for person in people:
        first = min(person, key=lambda mention: mention.noun.start)
        if any(mention in tied for mention in person):
            verdicts.append(True)
        elif person is people[0]:
            is_beside_one = any(_stand_side_by_side(first, other, text) for other in tied)
            verdicts.append(not (is_beside_one and _is_brought_in(first)))
        else:
            verdicts.append(not _is_brought_in(first))
    return verdicts


@lru_cache(maxsize=32)
def _text(prompt: str, ignored: tuple[str, ...]) -> str:
    """Returns the prompt in lower case, at the same positions. The keys of JSON stay in it."""
    text = re.sub("[A-Z]+", lambda letters: letters[0].lower(), pictured_text(prompt))
    text = text.replace("_", " ").replace("\u2019", "'").replace("\\n", " \n")
    text = _SWITCHED_OFF.sub(lambda field: " " * len(field[0]), text)
    for word in ignored:
        text = re.sub(rf"\b{re.escape(word)}\b", " " * len(word), text)
    return text


def _supplies_a_thing(text: str, picture: re.Match[str]) -> bool:
    """Whether the picture gives only a product, a style or the like, as in 'the bag in image 2'."""
    before = _SENTENCE_END.split(text[max(0, picture.start() - _NEARBY) : picture.start()])[-1]
    after = _SENTENCE_END.split(text[picture.end() : picture.end() + _NEARBY])[0]
    if ABOUT_A_FACE.search(f"{before} {picture[0]} {after}"):
        return False
    return bool(THING.search(picture[0]) or THING_BEFORE.search(before) or THING_AFTER.match(after))


def _is_tied(mention: Mention, text: str) -> bool:
    """Whether the words next to the noun say that this very person is in a picture."""
    noun = mention.noun
    if any(word.text in ("uploaded", "attached", "referenced") for word in mention.modifiers):
        return True
    link = LINK_TO_A_PICTURE.match(text, noun.end)
    if link and any(picture.match(text, link.end()) for picture in (PICTURE, THE_PICTURE)):
        return True
    nearby = GIVEN_PERSON.finditer(text, max(0, noun.start - _NEARBY), noun.end)
    return any(given.end() > noun.start for given in nearby)


def _the_same_person(text: str) -> re.Match[str] | None:
    """Finds words such as 'the same woman' that can refer to nothing in the prompt itself."""
    has_several_views = SEVERAL_VIEWS.search(text)
    first = FIRST_PERSON.search(text)
    opens_with_it = first and first["same"] and first.start() < _OPENING and _is_first(first, text)
    if first and opens_with_it:
        is_described = not first[0].endswith(("person", "character", "characters", "subject"))
        only_ties_views = has_several_views and is_described and first[0].startswith("same")
        if not only_ties_views:
            return first
    return None if has_several_views else SAME_FACE.search(text)


def _is_first(person: re.Match[str], text: str) -> bool:
    """Whether no noun such as 'nurse' stands before it, to which 'the same woman' would refer."""
    earlier = re.findall("[a-z]+", text[: person.start()])
    return not any(PERSON_NOUN in classify(word) for word in earlier)


def _is_taken_as_known(people: list[Person], text: str) -> bool:
    """Whether the main person is never brought in, as in 'Give the man a hat' or 'Paint that girl'."""
    first = min(people[0], key=lambda mention: mention.noun.start)
    if any({"a", "an"} & set(mention.phrase.lead[-1:]) for mention in people[0]):
        return False
    lead = first.phrase.lead
    is_general = nouns.is_among(first.noun.text, nouns.GENERAL | nouns.FAMILIES | nouns.COUPLES)
    is_pointed_at = lead[-1:] in (["this"], ["these"], ["your"]) or (
        lead[-1:] == ["that"] and (first.noun.text == "person" or not first.phrase.after)
    )
    if is_general and is_pointed_at and len(people[0]) == 1:
        return True
    is_vague = nouns.is_among(first.noun.text, nouns.VAGUE)
    is_all_of_them = first.noun.text == "characters" and text.endswith(
        "all the ", 0, first.noun.start
    )
    if is_vague and (is_all_of_them or _follows_an_order(first, text)):
        return True
    if first.modifiers:
        return False
    if first.noun.text == "subject" and lead[-2:] == ["of", "the"]:
        return first.noun.start < _OPENING and not first.noun.is_possessive
    return bool(EDIT.match(text)) and (
        lead[-1:] == ["the"] or (is_general and first.noun.is_possessive)
    )


def _follows_an_order(mention: Mention, text: str) -> bool:
    """Whether it is the second word of 'Convert character into clay'."""
    order = EDIT.match(text)
    return bool(order and order.end() + 1 == mention.noun.start) and not is_several(mention)


def _is_brought_in(mention: Mention) -> bool:
    """Whether it is somebody new, as in 'beside a waiter', but not 'as a waiter' or 'the woman'."""
    lead = mention.phrase.lead
    if _SAME_PERSON.search(" ".join(lead)):
        return False
    is_general = nouns.is_among(mention.noun.text, nouns.GENERAL)
    if is_several(mention):
        is_counted_again = is_general and count_people(mention, "") and not BESIDE & set(lead)
        is_known = "the" in lead[-1:] or mention.noun.text in ("couple", "subjects", "family")
        return not (is_known or is_counted_again)
    if is_general and lead[:1] in ([], ["a"], ["an"], ["of"]):  # as in 'a portrait of a woman'
        return False
    return bool({"a", "an", "another"} & set(lead[-1:]))


def _stand_side_by_side(first: Mention, second: Mention, text: str) -> bool:
    """Whether they are two people of one sentence, as in 'a doctor examines the man in image 1'."""
    start, end = sorted((first.noun.start, second.noun.start))
    between = text[start:end]
    return not (_SENTENCE_END.search(between) or _SAME_PERSON.search(between))
