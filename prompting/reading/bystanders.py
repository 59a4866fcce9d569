"""Tells which people, other than the main one, are too doubtful to be given a role."""

import re

from . import person_nouns as nouns
from .groups import count_people, is_a_number_of_things, is_several
from .json_outline import object_called
from .lexicon import classify, is_a_verb_for_one
from .mentions import Mention
from .phrases import Phrase
from .placement import (
    Placement,
    is_a_likeness,
    is_a_manner,
    is_in_a_heading,
    is_in_a_remark,
    placement_of,
)
from .word_kinds import WordKind
from .words import DETERMINERS

BESIDE = frozenset("with beside behind near next among by add and".split())
"""The words that put somebody into the picture with another."""
_LEAD_TO_A_LIKENESS = frozenset("resembling resembles like than instead".split())
_BRING_SOMEBODY_IN = frozenset("a an another".split())
_ONE = frozenset("1 one second third other".split())
_THOSE_ALREADY_NAMED = frozenset("subjects characters individuals figures protagonists".split())
_RECORDINGS = frozenset("mp3 mp cd dvd vhs record vinyl cassette tape media".split())
_ANYBODY = frozenset("any every".split())
_REMOVING = frozenset("remove erase delete exclude omit".split())
_VIEWS = frozenset("perspective viewpoint pov standpoint".split())
_AN_EXAMPLE = re.compile(r"[(\[][^()\[\]]*\be\.g\.[^()\[\]]*$")  # inside brackets
_LOOK_BACK = 100  # characters
_OPENS_A_SENTENCE = re.compile(r'[.!?:\n"][\s*-]*$')


def is_doubtful(mention: Mention, prompt: str) -> bool:
    """Whether the best mention of a further person may well be of nobody in the picture."""
    if (
        is_a_manner(mention, prompt)
        or is_a_number_of_things(mention)
        or is_in_a_heading(mention, prompt)
    ):
        return True
    if not _is_a_noun_for_people(mention) or _is_a_loose_keyword(mention, prompt):
        return True
    if _only_qualifies_a_thing(mention) or _ends_a_title(mention, prompt):
        return True
    lead = mention.phrase.lead
    placement = placement_of(mention, prompt)
    is_put_there = bool(set(lead) & (_BRING_SOMEBODY_IN | BESIDE))
    if placement >= Placement.INSTRUCTION and not is_put_there:
        return True
    if is_only_remarked_on(mention, prompt):
        return True
    if is_a_likeness(mention) or nouns.is_among(mention.noun.text, nouns.SELDOM_PEOPLE):
        return True
    if _AN_EXAMPLE.search(prompt, max(0, mention.noun.start - _LOOK_BACK), mention.noun.start):
        return True
    if _is_behind_the_camera(mention) or _is_to_be_removed(mention):
        return True
    if _ANYBODY & {*lead[-1:], mention.words[0].text}:
        return True
    before = {*lead[-2:], *(word.text for word in mention.modifiers)}
    if before & _LEAD_TO_A_LIKENESS or "not" in lead:
        return True
    if not nouns.is_among(mention.noun.text, nouns.VAGUE):
        return False
    if not is_several(mention):
        if mention.noun.text == "person" and _follows_somebody(mention):
            return False
        is_in_prose = placement != Placement.LABEL
        return is_in_prose and not before & {*_BRING_SOMEBODY_IN, "one", "second", "other"}
    refers_back = not mention.modifiers and lead[-1:] in (["the"], ["all"], ["both"])
    if refers_back and mention.noun.text in _THOSE_ALREADY_NAMED:
        return True
    is_placed = mention.phrase.after is not None or mention.phrase.words[-1] is not mention.noun
    return not is_placed and count_people(mention, prompt) is None


def is_only_remarked_on(mention: Mention, prompt: str) -> bool:
    """Whether it is under a JSON key such as "mood", and no object is called after it."""
    return is_in_a_remark(mention, prompt) and not object_called(prompt, mention.noun.text)


def _is_behind_the_camera(mention: Mention) -> bool:
    """Whether it is like the last noun of 'the viewpoint of a spectator' or 'posing for a friend'."""
    phrase = mention.phrase
    earlier = [word.text for word in phrase.before.words[-2:]] if phrase.before else []
    if phrase.lead[:1] == ["of"]:
        return not _VIEWS.isdisjoint(earlier[-1:])
    if mention.noun.text in ("painter", "artist", "sculptor"):
        return False
    return "for" in phrase.lead and not {"posing", "poses"}.isdisjoint([*earlier, *phrase.lead])


def _is_to_be_removed(mention: Mention) -> bool:
    phrase = mention.phrase
    earlier = list(mention.modifiers)
    if phrase.before and DETERMINERS.issuperset(phrase.lead):
        earlier += phrase.before.words[-1:]
    return not mention.noun.is_possessive and any(word.text in _REMOVING for word in earlier)


def _is_a_noun_for_people(mention: Mention) -> bool:
    """The tagger's word is not enough for a further person, so the lexicon must agree."""
    noun = mention.noun
    flags = classify(noun.text) or classify(noun.text.rpartition("-")[2])
    last_flags = classify(noun.text.rpartition(" ")[2])
    if " " in noun.text and WordKind.ANIMAL in last_flags and WordKind.PERSON not in last_flags:
        return False  # as in 'a black panther'
    if noun.text == "player" and any(word.text in _RECORDINGS for word in mention.modifiers):
        return False
    if noun.text == "model" and {"holding", "holds"} & set(mention.phrase.lead):
        return False
    if WordKind.PERSON in flags or nouns.is_among(noun.text, nouns.GENERAL):
        return True
    is_introduced = bool(_BRING_SOMEBODY_IN & set(mention.phrase.lead[-1:])) or is_several(mention)
    return is_introduced and (WordKind.MAYBE_PERSON in flags or not flags)


def _only_qualifies_a_thing(mention: Mention) -> bool:
    """Whether it is like the first word of 'milkmaid bodice' or 'family photo'."""
    following = mention.phrase.words[mention.noun_index + 1 :]
    if mention.noun.is_possessive or not following:
        return False
    follows_a = mention.phrase.lead[-1:] in (["a"], ["an"]) and not mention.modifiers
    if follows_a and is_several(mention) and mention.noun.text not in nouns.COLLECTIVES:
        return True  # as in 'a pirates hat'
    flags = following[0].flags
    is_a_noun = WordKind.MOSTLY_NOUN in flags and not flags & (WordKind.ADJECTIVE | WordKind.ADVERB)
    may_be_a_verb = (
        WordKind.VERB in flags if is_several(mention) else is_a_verb_for_one(following[0].text)
    )
    return bool(is_a_noun or flags & WordKind.GOODS) and not may_be_a_verb


def _ends_a_title(mention: Mention, prompt: str) -> bool:
    """Whether it is the last word of a name with capitals, such as 'a Land Rover Defender'."""
    last_two = mention.words[-2:]
    are_capitalised = all(prompt[word.start : word.end].istitle() for word in last_two)
    is_in_lower_case = mention.phrase.lead and not prompt.istitle()
    is_a_people = last_two[0].flags & (WordKind.ORIGIN | WordKind.ADJECTIVE)
    return len(last_two) == 2 and are_capitalised and bool(is_in_lower_case) and not is_a_people


def _is_a_loose_keyword(mention: Mention, prompt: str) -> bool:
    """Whether one person's noun has nothing that brings them in, as the tag 'contest winner' has not.

    In a list of keywords, such a noun mostly says more of the main person, or of the style.
    """
    phrase = mention.phrase
    if is_several(mention) or placement_of(mention, prompt) == Placement.LABEL:
        return False
    if set(phrase.lead[-1:]) & DETERMINERS or any(word.text in _ONE for word in mention.modifiers):
        return False
    previous = phrase.before or phrase.before_comma
    follows_somebody = previous and previous.words and previous.words[-1].is_person_noun
    is_a_subject = _OPENS_A_SENTENCE.search(prompt, 0, phrase.words[0].start) and phrase.after
    is_with_somebody = phrase.before and _has_somebody_in_its_clause(phrase.before)
    return not (follows_somebody or is_a_subject or is_with_somebody)


def _has_somebody_in_its_clause(phrase: Phrase | None) -> bool:
    while phrase and not any(word.is_person_noun for word in phrase.words):
        phrase = phrase.before
    return phrase is not None


def _follows_somebody(mention: Mention) -> bool:
    """Whether it is like the 'person' of 'a doctor greets the person at the door'."""
    before = mention.phrase.before
    return before is not None and any(word.is_person_noun for word in before.words)


def without_the_crowd_again(people: list[list[Mention]]) -> list[list[Mention]]:
    """Leaves out the further 'people' of a prompt that has a 'crowd', as they are the same."""
    if not any(person[0].noun.text in ("crowd", "crowds") for person in people):
        return people
    main, *others = people
    return [main, *(person for person in others if not _is_uncounted_people(person[0]))]


def _is_uncounted_people(mention: Mention) -> bool:
    return mention.noun.text == "people" and count_people(mention, "") is None
