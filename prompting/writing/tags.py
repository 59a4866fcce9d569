"""Writes a description as tags: '1girl, elderly, dark skin, glasses'."""

import re
from collections.abc import Sequence

from . import word_lists as lists
from .descriptions import Description
from .edits import Edit
from .grammar import without_article
from .groups import as_noun_phrase, as_predicate
from .tails import closing_comma
from .terms import Slot, Term

_LEAD_TO_A_THING = re.compile(r"^of |^(?:in|using) (?=an? (?:\w+ )?wheelchair)")


def write_tags(prompt: str, position: int, members: Sequence[Description]) -> Edit:
    """Returns the edit that describes the people of the tag that ends at the position."""
    are_people = prompt.endswith(" people", 0, position)
    tags = tags_of(members[0]) if len(set(members)) == 1 else _tags_of_members(members, are_people)
    closing = closing_comma(prompt, position) if tags else ""
    return Edit(position, position, "".join(f", {tag}" for tag in tags) + closing)


def tags_of(description: Description) -> list[str]:
    rest, _ = description.with_noun("")
    return [_tag(term) for term in rest.terms]


def _tags_of_members(members: Sequence[Description], are_people: bool) -> list[str]:
    """Returns one tag for each member of a group such as '2girls', which keeps their words together."""
    if are_people and all(member.text_in(Slot.GENDER) for member in members):
        return [f"one {without_article(as_noun_phrase(one, 'person'))}" for one in members]
    described = (member.with_noun("")[0] for member in members if member.terms)
    return [
        f"one {as_predicate(member.with_plain_race(can_follow_the_noun=True))}"
        for member in described
    ]


def _tag(term: Term) -> str:
    if term.is_literal or term.slot is Slot.ASIDE:
        return term.text
    if term.slot is Slot.RACE and term.text in lists.RACES_THAT_ARE_COLOURS:
        return "African descent" if term.text == "Black" else "Caucasian"
    if term.slot in (Slot.SKIN, Slot.HAIR) and term.as_feature:
        return without_article(term.as_feature)
    words = _LEAD_TO_A_THING.sub("", term.text)
    return without_article(words).replace("-year-old", " years old")
