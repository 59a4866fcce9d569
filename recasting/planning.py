"""Decides which people of a picture change, and which of the prompt's subjects each of them is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.errors import EvenhandError, check_limit
from ..mix.axes import Mix
from ..mix.cast import Span
from ..prompting.subjects_to_cast import PromptRequest, SubjectToCast, subjects_to_cast
from .headcounts import with_headcount
from .matching import match_subjects
from .person_prompts import PersonPrompt, people_named, person_prompt
from .who import MAX_PEOPLE, subject_named


@dataclass(frozen=True)
class Plan:
    """What is to be done with one picture."""

    subjects: list[SubjectToCast]
    """All the subjects of its prompt."""
    people: dict[int, PersonPrompt]
    """The people who change, by their index from the left, each with their subject and prompt."""


def plan_picture(
    request: PromptRequest,
    people_count: int,
    mix: Mix,
    nouns: Mapping[int, str],
    measure_errors: Callable[[Sequence[str]], np.ndarray],
) -> Plan:
    """Plans a picture in which that many people were found.

    `nouns` has those who change, each with the noun that `who` gave them or with "".
    `measure_errors` gives the picture's `restoration_errors` for some prompts. It runs the model,
    so it is called only if the prompt has several subjects and `who` does not say who is which.
    """
    if not request.prompt.strip():
        raise EvenhandError("`prompt` is empty. Describe the picture, as in 'two nurses'.")
    check_limit(people_count, MAX_PEOPLE, "people in a picture", "Paint a `mask`.")
    subjects = subjects_to_cast(mix, replace(request, everybody=True, split_groups=True))
    prompts = _person_prompts(request, mix, subjects, people_count)

    known = {person: subject_named(nouns[person], subjects) for person in nouns if nouns[person]}
    if len(subjects) > 1 and len(known) < len(nouns):
        subject_of = match_subjects(
            measure_errors([each.text for each in prompts]), subjects, known
        )
    else:
        subject_of = [known.get(person, subjects[0]) for person in range(people_count)]

    people = {}
    for person in nouns:
        if subject_of[person].mix.axes:  # otherwise the prompt settles every axis
            people[person] = prompts[subjects.index(subject_of[person])]
    return Plan(subjects, people)


def _person_prompts(
    request: PromptRequest, mix: Mix, subjects: Sequence[SubjectToCast], people_count: int
) -> list[PersonPrompt]:
    """Returns each subject's prompt, which counts everybody in the picture."""
    everybody = subjects
    if request.subject or not request.guard:  # then `subjects` are not all that the prompt names
        whole = replace(request, subject="", guard=True, everybody=True, split_groups=True)
        everybody = subjects_to_cast(Mix(mix.axes), whole)
    left_out = max(0, people_count - people_named(everybody))

    prompts = []
    for subject in subjects:
        if subject.span or not left_out:
            prompts.append(person_prompt(request.prompt, subject, subjects, left_out))
        elif everybody[0].span:
            recounted = person_prompt(request.prompt, everybody[0], everybody[:1], left_out)
            prompts.append(PersonPrompt(subject, recounted.text, ()))
        else:
            text = with_headcount(request.prompt, Span(0, 0), people_count)
            prompts.append(PersonPrompt(subject, text, ()))
    return prompts
