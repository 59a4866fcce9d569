"""Writes the prompt from which one person of a picture is redrawn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..mix.cast import Cast, Role, Span
from ..prompting.subjects_to_cast import SubjectToCast
from ..prompting.writing.literal import fit_article
from .headcounts import can_be_counted, counted, with_headcount, without_solo

_AND = re.compile(r",? (?:and |& )?(?:an? |the |one )?")
_UNCOUNTED_GROUP = 2  # how many people a plural without a number is taken for


@dataclass(frozen=True)
class PersonPrompt:
    """A picture's prompt in which one subject stands in the place of every subject."""

    subject: SubjectToCast
    text: str
    spans: tuple[Span, ...]
    """Each place where the subject stands in `text`."""

    def cast(self, role: Role, in_every_place: bool) -> Cast:
        """Returns a cast that gives the subject this role, in every place or only in the first."""
        spans = self.spans if in_every_place else self.spans[:1]
        others = tuple((self.subject.noun, role.attributes) for _ in spans[1:])
        return Cast(
            self.subject.mix,
            (replace(role, others=others),),
            subject=self.subject.noun,
            prompt=self.text if spans else "",
            spans=spans,
        )


@dataclass(frozen=True)
class _Place:
    """Where a prompt names some people, from their adjectives to their noun."""

    start: int
    end: int
    number: int


def people_named(subjects: Sequence[SubjectToCast]) -> int:
    """Returns how many people a prompt with these subjects surely counts."""
    return sum(subject.number or _UNCOUNTED_GROUP for subject in subjects)


def person_prompt(
    prompt: str, subject: SubjectToCast, subjects: Sequence[SubjectToCast], left_out: int = 0
) -> PersonPrompt:
    """Puts the subject, with its adjectives, in the place of each of the prompt's subjects.

    Given "a chef and a pilot", a model may put the clothes and role of either on the person that it
    redraws. So the chef is redrawn from "two chefs". A model also paints out whoever it does not
    expect, so the people of the picture who are `left_out` of the prompt are counted in.
    """
    span = subject.span
    if span is None or (len(subjects) == 1 and not left_out):
        return PersonPrompt(subject, prompt, (span,) if span else ())

    places = _places_of(prompt, subjects)
    is_countable = can_be_counted(prompt, subject)
    if is_countable:
        first, *others = _with_lists_joined(prompt, places)
        places = [replace(first, number=first.number + left_out), *others]

    text = ""
    copied_up_to = 0
    spans = []
    for place in places:
        text += prompt[copied_up_to : place.start]
        adjectives, noun = subject.adjectives, prompt[span.start : span.end]
        if is_countable and (place.number, subject.number) != (1, 1):
            text, adjectives, noun = counted(text, subject, place.number)
        text = fit_article(text, adjectives + noun) + adjectives + noun
        spans.append(replace(span, start=len(text) - len(noun), end=len(text), repeats=()))
        copied_up_to = place.end
    text += without_solo(prompt[copied_up_to:])
    if left_out and not is_countable:
        text = with_headcount(text, spans[-1], people_named(subjects) + left_out)
    return PersonPrompt(subject, text, tuple(spans))


def _places_of(prompt: str, subjects: Sequence[SubjectToCast]) -> list[_Place]:
    places = []
    for subject in subjects:
        if span := subject.span:
            start = len(prompt[: span.start].removesuffix(subject.adjectives))
            places.append(_Place(start, span.end, people_named([subject])))
    return sorted(places, key=lambda place: place.start)


def _with_lists_joined(prompt: str, places: Sequence[_Place]) -> list[_Place]:
    """Makes one place of "a chef, a nurse and two pilots"."""
    joined = [places[0]]
    for place in places[1:]:
        last = joined[-1]
        if _AND.fullmatch(prompt, last.end, place.start):
            joined[-1] = _Place(last.start, place.end, last.number + place.number)
        else:
            joined.append(place)
    return joined
