"""Describes people in new fields of a prompt that is JSON."""

import json
import re
from collections.abc import Sequence

from ..reading.json_outline import JsonObject, object_called, objects_for_people, string_at
from ..reading.main_person import is_the_main_person, people_in
from ..reading.person_nouns import FEMALE, MALE
from .descriptions import Description
from .edits import Edit
from .grammar import capitalise
from .groups import as_noun_phrase, as_predicate
from .noun_phrases import NounPhrase
from .terms import Slot

_KEYS_OF_SLOTS = {Slot.AGE: "age", Slot.RACE: "ethnicity"}
_SPACE = re.compile(r"\s*")


def object_of(prompt: str, phrase: NounPhrase) -> JsonObject | None:
    """Returns the object that describes the phrase's person, if it is sure which one does."""
    objects = objects_for_people(prompt)
    around = [each for each in objects if each.holds(phrase.start)]
    if called_so := object_called(prompt, phrase.noun.text):
        return called_so
    if around and len(objects) > 1:
        return around[0]
    return objects[0] if objects and is_the_main_person(prompt, phrase.noun.start) else None


def is_in_the_object_of_another(prompt: str, phrase: NounPhrase) -> bool:
    """Whether it is like "the man's arms" under the key "woman", where "man" is a key too."""
    own = object_called(prompt, phrase.noun.text)
    others = (each for each in objects_for_people(prompt) if each is not own)
    return own is not None and any(each.holds(phrase.start) for each in others)


def write_members_as_fields(
    prompt: str, phrase: NounPhrase, members: Sequence[Description]
) -> list[Edit]:
    """Describes each member of a group in their own object. It returns none unless each has one."""
    objects = objects_for_people(prompt)
    if len(objects) != len(members) or not string_at(prompt, phrase.start):
        return []
    places = [phrase.start, *(person[0].noun.start for person in people_in(prompt))]
    if any(each.holds(place) for each in objects for place in places):
        return []  # whoever is brought in there gets a role of their own
    has_genders = any(member.text_in(Slot.GENDER) for member in members)
    if has_genders and any(each.is_called(FEMALE | MALE) for each in objects):
        return []
    return [
        write_fields(prompt, its, member.for_a_woman() if its.is_called(FEMALE) else member)
        for its, member in zip(objects, members, strict=True)
        if member.terms
    ]


def write_fields(prompt: str, target: JsonObject, description: Description) -> Edit:
    """Adds first fields to an object, under keys that it does not use yet."""
    space = _SPACE.match(prompt, target.start)
    assert space, "the pattern matches anywhere"
    has_capitals = target.keys[0][:1].isupper()
    text = "".join(
        f'"{capitalise(key) if has_capitals else key}": {json.dumps(value, ensure_ascii=False)},'
        + (space[0] or " ")
        for key, value in _fields_for(description, target).items()
    )
    return Edit(space.end(), space.end(), text)


def _fields_for(description: Description, target: JsonObject) -> dict[str, str]:
    """In a person's object, an age and a race alone get the fields that such prompts have for them."""
    used = {key.lower() for key in target.keys}
    own = {_KEYS_OF_SLOTS.get(term.slot, ""): term.text for term in description.terms}
    if target.path and len(own) == len(description.terms) and used.isdisjoint(own) and all(own):
        return own
    if not target.path:
        keys = ("subject", "person", "who")
    elif description.text_in(Slot.GENDER):
        keys = ("description", "person", "who")
    else:
        keys = ("appearance", "looks", "who")
    key = next((key for key in keys if key not in used), keys[-1])
    if description.text_in(Slot.GENDER) or not target.path:
        return {key: as_noun_phrase(description, "person")}
    return {key: as_predicate(description.with_plain_race(can_follow_the_noun=True))}
