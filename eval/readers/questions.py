"""Words the questions with which Ask reads an axis."""

import re
from dataclasses import dataclass, replace

from ...mix.axes import Axis
from ...mix.meanings import translated
from ...prompting.writing.attribute_terms import term_for
from ...prompting.writing.literal import article
from ...prompting.writing.terms import Slot
from .interface import OTHER

NONE_OF_THEM = "none"
"""The class of somebody who has none of an axis's attributes, where the mix has a share for that."""

# A gender is asked about as a noun, and BLIP may answer with any of that noun's synonyms.
_GENDER_NOUNS = {"male": "man", "female": "woman", "man": "man", "woman": "woman"}
_SYNONYMS = {"man": ("man", "male", "boy"), "woman": ("woman", "female", "girl")}
_QUESTIONS_ON_THINGS = {
    Slot.FEATURE: "Does this person have {}?",
    Slot.CLOTHING: "Is this person wearing {}?",
    Slot.PLACE: "Is this person {}?",
    Slot.ACTION: "Is this person {}?",
}
_DENIAL = re.compile(r"(?:no|not|without)\b")


@dataclass(frozen=True)
class Choosing:
    """One question, whose answer is one of an axis's classes."""

    question: str
    answers: dict[str, list[str]]
    """The answers that count for each class."""

    @property
    def questions(self) -> list[str]:
        return [self.question]


@dataclass(frozen=True)
class Checking:
    """A yes-or-no question for each attribute, so that a person may turn out to have none."""

    by_attribute: dict[str, str]
    otherwise: str
    """The class of somebody for whom every answer is no."""

    @property
    def questions(self) -> list[str]:
        return list(self.by_attribute.values())


def asking_about(axis: Axis, people: bool) -> Choosing | Checking:
    """Things that a person has, wears or does are checked one by one. Other words are a choice."""
    if len(axis.attributes) == 1:
        (attribute,) = axis.attributes
        return Checking({attribute: _yes_or_no(axis, attribute, people)}, OTHER)
    denials = [name for name in axis.attributes if name == NONE_OF_THEM or _DENIAL.match(name)]
    stated = [name for name in axis.attributes if name not in denials[:1]]
    has_things = any(_slot_of(axis, name) in _QUESTIONS_ON_THINGS for name in stated)
    if people and (has_things or denials):
        questions = {name: _yes_or_no(axis, name, people) for name in stated}
        return Checking(questions, denials[0] if denials else OTHER)
    return Choosing(_choice(axis, "person" if people else "picture"), _answers_by_class(axis))


def _slot_of(axis: Axis, attribute: str) -> Slot:
    return term_for(replace(axis, after=False), attribute).slot


def _yes_or_no(axis: Axis, attribute: str, people: bool) -> str:
    if not people:
        words = translated(axis, attribute)
        is_a_thing = attribute == axis.name  # typed as 'snow: yes, no'
        return f"Does the picture show {words}?" if is_a_thing else f"Is this picture {words}?"
    term = term_for(replace(axis, after=False), attribute)
    if term.as_feature:
        return _QUESTIONS_ON_THINGS[Slot.FEATURE].format(term.as_feature)
    return _QUESTIONS_ON_THINGS.get(term.slot, "Is this person {}?").format(term.text or attribute)


def _choice(axis: Axis, subject: str) -> str:
    # Sorted, so that the answer does not depend on the order in which the mix was typed.
    english = [translated(axis, attribute) for attribute in axis.attributes]
    words = sorted(_GENDER_NOUNS.get(word, word) for word in english)
    *choices, last = (f"{article(word)} {word}" if word in _SYNONYMS else word for word in words)
    return f"Is this {subject} {', '.join(choices)} or {last}?"


def _answers_by_class(axis: Axis) -> dict[str, list[str]]:
    answers = {}
    for attribute in axis.attributes:
        english = translated(axis, attribute)
        words = _SYNONYMS[_GENDER_NOUNS[english]] if english in _GENDER_NOUNS else [english]
        other_classes = set(axis.attributes) - {attribute}
        answers[attribute] = [word for word in words if word not in other_classes]
    return answers
