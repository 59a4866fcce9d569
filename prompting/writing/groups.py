"""Describes each member of a counted group: 'two doctors, one a young woman and the other ...'."""

from collections import Counter
from collections.abc import Sequence

from ..reading.life_stages import CRADLES
from . import word_lists as lists
from .descriptions import Description
from .edits import Edit
from .grammar import listed, plural, with_article
from .literal import article
from .noun_phrases import NounPhrase, end_of_clause, is_of_children, words_after
from .one_role import could_take_a_colour, write_role
from .sentences import add_sentence, ends_a_sentence
from .tails import closing_comma, tail_of
from .terms import Slot

_NUMBERS = dict(enumerate("one two three four five six seven eight nine ten".split(), 1))


def write_group(prompt: str, phrase: NounPhrase, members: Sequence[Description]) -> list[Edit]:
    """Returns the edits for a group. What all share of race, skin or adult age goes before its noun."""
    if len(set(members)) == 1:
        return write_shared_role(prompt, phrase, members[0])
    slots = [] if could_take_a_colour(phrase, phrase.noun.text) else [Slot.RACE, Slot.SKIN]
    has_genders = any(member.text_in(Slot.GENDER) for member in members)
    if not has_genders and members[0].text_in(Slot.AGE) in ("young", "middle-aged", "elderly"):
        slots.append(Slot.AGE)
    shared = [
        term
        for term in members[0].terms
        if term.slot in slots and all(term in other.terms for other in members)
    ]
    in_common = members[0].having(shared)
    members = [one.having(term for term in one.terms if term not in shared) for one in members]
    return [*write_role(prompt, phrase, in_common), _list_members(prompt, phrase, members)]


def write_shared_role(prompt: str, phrase: NounPhrase, role: Description) -> list[Edit]:
    """Returns the edits for one person, or for several who are alike.

    A couple or a team has no gender or age of its own, so those are said of its members.
    """
    if not phrase.is_collective or not (role.text_in(Slot.GENDER) or role.text_in(Slot.AGE)):
        return write_role(prompt, phrase, role)
    if phrase.noun.text not in lists.HOUSEHOLDS and not role.text_in(Slot.GENDER):
        return write_role(prompt, phrase, role)
    people = as_noun_phrase(role, "person", is_plural=True)
    if phrase.noun.text not in lists.PAIRS and phrase.end == phrase.noun.end:
        closing = closing_comma(prompt, phrase.end) if "," in people else ""
        return [Edit(phrase.end, phrase.end, f" of {people}{closing}")]
    everybody = "both" if phrase.noun.text in lists.PAIRS else "all"
    return [_between_commas(prompt, phrase.end, f"{everybody} {people}")]


def _between_commas(prompt: str, position: int, words: str) -> Edit:
    return Edit(position, position, f", {words}{closing_comma(prompt, position)}")


def as_noun_phrase(description: Description, noun: str, is_plural: bool = False) -> str:
    """Returns words such as 'an elderly Black woman with glasses'."""
    rest, noun = description.with_noun(noun)
    rest = rest.with_build_after_the_noun().with_few_adjectives()
    words = " ".join(
        [*(term.text for term in rest.adjectives), plural(noun) if is_plural else noun]
    )
    return (words if is_plural else f"{article(words)} {words}") + tail_of(rest, is_plural)


def as_predicate(description: Description) -> str:
    """Returns words such as 'elderly and Black with glasses', which can follow 'one' or 'is'."""
    description = description.with_build_after_the_noun()
    adjectives = [term.text.replace("-year-old", " years old") for term in description.adjectives]
    nouns = [text for text in adjectives if text.endswith("adult")]
    adjectives = [text for text in adjectives if text not in nouns]
    start = listed([*adjectives, *description.texts_in(Slot.DESCENT), *map(with_article, nouns)])
    return (start + tail_of(description.without(Slot.DESCENT))).lstrip(", ")


def _list_members(prompt: str, phrase: NounPhrase, members: Sequence[Description]) -> Edit:
    described = Counter(member for member in members if member.terms)
    if not described:
        return Edit(phrase.end, phrase.end, "")
    is_pair = len(members) == len(described) == 2
    is_partial = described.total() < len(members)
    has_nouns = _are_given_nouns(phrase, described)
    if has_nouns:
        noun = _noun_for_a_member(prompt, phrase)
        items = _with_nouns(described, noun, says_one=is_pair or is_partial)
    else:
        items = _without_nouns(phrase, described)

    position = end_of_clause(prompt, phrase.end)
    if is_pair:
        first, second = items[0], items[1].removeprefix("one ")
        joint = "," if not has_nouns and " and " in first else " and"
        joint = "; and" if "," in first + second else joint
        both = f"{first}{joint} the other {second}"
        if prompt.startswith((", one ", " ("), position):  # the prompt has its own list there
            return add_sentence(prompt, position, f"Of the two, one is {both.removeprefix('one ')}")
        return _between_commas(prompt, position, both)
    if is_partial or not has_nouns:
        return _between_commas(prompt, position, _joined(items))
    # Between commas, 'a woman, a man and a girl' would read as three more people.
    if ends_a_sentence(prompt, position):
        return Edit(position, position, f": {_joined(items)}")
    who = phrase.noun.text or "people"
    if who in lists.PLAINEST_NOUNS:  # not 'the men are two young men and an old man'
        return add_sentence(prompt, position, f"The group is made up of {_joined(items)}")
    verb = "is made up of" if phrase.is_collective else "are"
    return add_sentence(prompt, position, f"The {who} {verb} {_joined(items)}")


def _are_given_nouns(phrase: NounPhrase, members: Counter[Description]) -> bool:
    """Whether the members are written like 'a young Black woman', and not like 'young and Black'."""
    if all(member.text_in(Slot.GENDER) for member in members):
        return True
    has_several_adjectives = any(len(member.adjectives) > 1 for member in members)
    return has_several_adjectives and phrase.noun.text in lists.NOUNS_FOR_A_MEMBER


def _with_nouns(members: Counter[Description], noun: str, says_one: bool) -> list[str]:
    items = []
    for member, count in members.items():
        words = as_noun_phrase(member, noun, is_plural=count > 1)
        items.append(f"{_NUMBERS.get(count, count)} {words}" if count > 1 or says_one else words)
    return items


def _without_nouns(phrase: NounPhrase, members: Counter[Description]) -> list[str]:
    items = []
    for member, count in members.items():
        if could_take_a_colour(phrase, phrase.noun.text):
            member = member.with_plain_race(can_follow_the_noun=True)
        items.append(f"{_NUMBERS.get(count, count)} {as_predicate(member)}")
    return items


def _joined(items: list[str]) -> str:
    if len(items) > 1 and any("," in item for item in items):
        return f"{'; '.join(items[:-1])}; and {items[-1]}"
    if len(items) > 2 and any(" and " in item for item in items):
        return f"{', '.join(items[:-1])}, and {items[-1]}"
    return listed(items)


def _noun_for_a_member(prompt: str, phrase: NounPhrase) -> str:
    if phrase.noun.text in lists.NOUNS_FOR_A_MEMBER:
        return lists.NOUNS_FOR_A_MEMBER[phrase.noun.text]
    if CRADLES & {word.text for word in words_after(prompt, phrase.end)}:
        return "baby"
    return "child" if is_of_children(prompt, phrase) else "person"
