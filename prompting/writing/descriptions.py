"""Gathers the terms for one person, in words that keep the rule on minors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ...mix.axes import Axis, Mix
from ..minors.rules import adult_wording, check_no_minor, is_for_adults_only
from ..reading.life_stages import ADULT_AGE
from . import word_lists as lists
from .attribute_terms import term_for
from .edits import PersonToWrite
from .grammar import plural
from .terms import Slot, Term

_MOST_ADJECTIVES = 4  # more would read as a heap, so those that can go after the noun
_GENDERS = {"female": 0, "girl": 0, "male": 1, "boy": 1}
"""Each gender's place in the pairs of `NOUNS_BY_GENDER`."""
_CHILDRENS_AGES = {"infant": "baby", "toddler": "toddler", "school-age": "child"}


@dataclass(frozen=True)
class Description:
    """What is written of one person."""

    terms: tuple[Term, ...]
    """In the order of their slots."""
    is_for_adults_only: bool = False
    """Whether the prompt is sexual or nude, so that no word for a child may be written."""

    def text_in(self, slot: Slot) -> str:
        return next((term.text for term in self.terms if term.slot is slot), "")

    def texts_in(self, slot: Slot) -> list[str]:
        return [term.text for term in self.terms if term.slot is slot]

    @property
    def adjectives(self) -> list[Term]:
        return [term for term in self.terms if term.slot.is_before_the_noun]

    def having(self, terms: Iterable[Term]) -> "Description":
        return replace(self, terms=tuple(sorted(terms, key=lambda term: term.slot)))

    def without(self, *slots: Slot) -> "Description":
        return self.having(term for term in self.terms if term.slot not in slots)

    def with_noun(self, noun: str) -> tuple["Description", str]:
        """Moves into the noun what English says by it: a female person is a woman.

        It returns the rest of the description, and the noun, which may be the same one.
        """
        rest = self
        if noun in lists.NOUNS_FOR_ANYBODY and (child := self._noun_for_a_child(noun)):
            is_said_by_the_noun = self.text_in(Slot.AGE) in ("infant", "toddler", "teenage")
            rest, noun = (self.without(Slot.AGE) if is_said_by_the_noun else self), child
        elif self.text_in(Slot.AGE) == lists.AGES["child"] and noun != "child":
            rest = self.having([*self.without(Slot.AGE).terms, Term(Slot.KIND, "child")])
        gender = next((term for term in self.terms if term.slot is Slot.GENDER), None)
        if gender is None or gender.is_literal or gender.text not in _GENDERS:
            return rest, noun
        nouns = lists.NOUNS_BY_GENDER.get(noun)
        if not nouns and not self.is_for_adults_only:
            nouns = lists.CHILDRENS_NOUNS_BY_GENDER.get(noun)
        others = [term for term in rest.terms if term is not gender]
        if nouns:
            return rest.having(others), nouns[_GENDERS[gender.text]]
        adjective = ("female", "male")[_GENDERS[gender.text]]
        if adjective == "female" and noun in lists.FEMININE_NOUNS:
            return rest.having(others), lists.FEMININE_NOUNS[noun]
        return rest.having([*others, Term(Slot.GENDER, adjective)]), noun

    def with_noun_for_an_adult(self, noun: str) -> tuple["Description", str]:
        """As `with_noun`, but a female redhead is a red-haired woman too, unless the role is a child's."""
        nouns = lists.ADULTS_NOUNS_BY_GENDER.get(noun)
        rest, plainest = self.with_noun("person")
        if nouns and plainest in ("woman", "man"):
            return rest, nouns[plainest == "man"]
        return self.with_noun(noun)

    def _noun_for_a_child(self, noun: str) -> str:
        """Returns the noun for a role that is under age, and otherwise ''."""
        if self.is_for_adults_only:
            return ""
        age = self.text_in(Slot.AGE)
        years = age.removesuffix("-year-old")
        child = {**_CHILDRENS_AGES, "teenage": "teenager"}.get(age, "")
        is_under_age = age == "newborn" or (years.isdecimal() and int(years) < ADULT_AGE)
        if not child and (is_under_age or self.text_in(Slot.GENDER) in ("girl", "boy")):
            child = "child"
        return plural(child) if child and noun not in ("person", "individual") else child

    def for_a_woman(self) -> "Description":
        return self.having(_feminine(self.terms))

    def with_plain_race(self, can_follow_the_noun: bool) -> "Description":
        """Rewords a race that could be taken for a colour."""
        terms = []
        for term in self.terms:
            plain = lists.RACES_THAT_ARE_COLOURS.get(term.text, "")
            if term.slot is not Slot.RACE or term.is_literal or not plain:
                terms.append(term)
            elif can_follow_the_noun and term.text == "Black":
                terms.append(Term(Slot.DESCENT, f"of {plain} descent"))
            else:
                terms.append(Term(Slot.RACE, plain))
        return self.having(terms)

    def with_race_as_descent(self) -> "Description":
        """Moves the race after the noun, so that it does not clash with a nationality before it."""
        terms = []
        for term in self.terms:
            if term.slot is Slot.RACE and not term.is_literal and "-" not in term.text:
                origin = lists.CONTINENTS.get(term.text, term.text)
                terms.append(Term(Slot.DESCENT, f"of {origin} descent"))
            else:
                terms.append(term)
        return self.having(terms)

    def with_race_as_features(self) -> "Description":
        """Says only what the face is like, for somebody such as a green-skinned orc."""
        return self.having(
            Term(Slot.FEATURE, f"{lists.CONTINENTS.get(term.text, term.text)} features")
            if term.slot is Slot.RACE and not term.is_literal
            else term
            for term in self.terms
        )

    def with_build_after_the_noun(self) -> "Description":
        """Writes 'a nurse of average build', which English prefers to 'an average-build nurse'."""
        return self.having(
            Term(Slot.DESCENT, "of average build") if term.text == "average-build" else term
            for term in self.terms
        )

    def with_few_adjectives(self, already_there: int = 0) -> "Description":
        """Turns adjectives into features, as 'slim' into 'a slim build', while they are too many."""
        terms = list(self.terms)
        too_many = len(self.adjectives) + already_there - _MOST_ADJECTIVES
        movable = [term for term in self.adjectives if term.as_feature]
        for term in movable[: max(too_many, 0)]:
            terms[terms.index(term)] = Term(Slot.FEATURE, term.as_feature)
        return self.having(terms)


class Describer:
    """Words the attributes of one mix for one prompt. It refuses what `minors` does."""

    def __init__(self, prompt: str, mix: Mix) -> None:
        check_no_minor(prompt, mix)
        lines = [*mix.axes, *(line for _, section in mix.sections for line in section)]
        self._terms: dict[str, Term] = {}
        for line in lines:
            for attribute in line.written:
                self._terms.setdefault(attribute, term_for(line, attribute))
        # The words that are written may differ from the attributes, so the rule is held to them too.
        words_as_adult = adult_wording(prompt, _mix_of_words(lines, self._terms))
        all_words = "\n".join([prompt, *self._terms, *(term.text for term in self._terms.values())])
        self._is_for_adults_only = is_for_adults_only(all_words, mix)
        for attribute, term in self._terms.items():
            if term.slot is Slot.GENDER and term.text in ("girl", "boy") and not term.is_literal:
                continue  # `with_noun` writes these as 'woman' and 'man' where it must
            if adult := words_as_adult.get(term.text.lower()):
                self._terms[attribute] = Term(term.slot, adult, is_literal=True)

    def term(self, attribute: str) -> Term:
        return self._terms[attribute]

    def describe(self, person: PersonToWrite) -> Description:
        terms = [self._terms[name] for name in self._terms if name in person.attributes]
        terms += [Term(Slot.FEATURE, detail) for detail in person.details]
        return self.description_of(terms)

    def description_of(self, terms: Sequence[Term]) -> Description:
        written = [term for term in dict.fromkeys(terms) if term.text]
        if self._is_for_adults_only:
            has_an_age = any(term.slot is Slot.AGE for term in written)
            if not has_an_age and any(term.text in ("girl", "boy") for term in written):
                written.append(Term(Slot.AGE, "adult"))
        return Description((), self._is_for_adults_only).having(_agreeing(written))


def _agreeing(terms: list[Term]) -> list[Term]:
    """Makes 'Latino' agree with a woman, and joins 'red hair' and 'long hair' into one feature."""
    if any(term.slot is Slot.GENDER and _GENDERS.get(term.text) == 0 for term in terms):
        terms = _feminine(terms)
    hair = [term for term in terms if (term.as_feature or term.text).endswith(" hair")]
    hair = [term for term in hair if not term.is_literal and term.slot <= Slot.FEATURE]
    looks = [(term.as_feature or term.text).removesuffix(" hair") for term in hair]
    if len(hair) < 2 or "facial" in looks:
        return terms
    looks.sort(key=lambda look: (look not in lists.HAIR_LENGTHS, look in lists.COLOURS))
    joined = Term(Slot.FEATURE, f"{' '.join(looks)} hair")
    return [joined, *(term for term in terms if term not in hair)]


def _feminine(terms: Iterable[Term]) -> list[Term]:
    return [replace(term, text="Latina") if term.text == "Latino" else term for term in terms]


def _mix_of_words(lines: Sequence[Axis], terms: dict[str, Term]) -> Mix:
    """Returns a mix whose attributes are the words that will be written."""
    axes = []
    for line in lines:
        words = tuple(dict.fromkeys(terms[name].text.lower() for name in line.written))
        if words := tuple(filter(None, words)):
            axes.append(Axis(line.name, words, (Fraction(1, len(words)),) * len(words)))
    return Mix(tuple(axes))
