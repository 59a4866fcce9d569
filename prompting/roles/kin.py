"""Works out from a prompt's subjects who is related to whom."""

from collections.abc import Sequence
from dataclasses import replace

from ...mix.axes import Mix
from ...mix.meanings import topic_of
from ..reading.subjects import Kinship, LifeStage, Subject
from . import fitting_words as words
from .fitting import INHERITED_TOPICS

CHILD, PARENT, GRANDPARENT = range(3)
"""The values of `Subject.generation`."""
_BY_BLOOD = (Kinship.FAMILY, Kinship.SIBLINGS, Kinship.TWINS)
_WITH_PARENTS = (Kinship.COUPLE, Kinship.FAMILY)
_PARENTS_IN_A_FAMILY = 2


def is_blood_relative(subject: Subject) -> bool:
    return subject.generation is not None or subject.kinship in _BY_BLOOD


def with_family(subjects: Sequence[Subject], mix: Mix) -> list[Subject]:
    """Returns the subjects, each with what follows for them from their relatives.

    If the prompt or a reference picture gives one blood relative's race or skin, it settles all of
    theirs.
    """
    partners = _named_partners(subjects)
    subjects = [
        replace(subject, kinship=Kinship.COUPLE) if subject in partners else subject
        for subject in subjects
    ]
    subjects = [replace(subject, generation=_generation(subject, subjects)) for subject in subjects]
    inherited = [line.name for line in mix.vocabulary().axes if topic_of(line) in INHERITED_TOPICS]
    settled = {}
    for relative in filter(is_blood_relative, subjects):
        for axis in inherited:
            if relative.is_from_reference:
                settled[axis] = [relative.noun]
            elif axis in relative.settled:
                settled[axis] = relative.settled[axis]
    return [
        replace(subject, settled=settled | subject.settled)
        if is_blood_relative(subject)
        else subject
        for subject in subjects
    ]


def _named_partners(subjects: Sequence[Subject]) -> list[Subject]:
    """Returns those whom their nouns make a couple, as in 'a bride and a groom' or 'a man and his wife'."""
    singles = [each for each in subjects if each.number == 1 and each.kinship is Kinship.NONE]
    partners = []
    for nouns in (*words.PAIRED, words.SPOUSES):
        named = [each for each in singles if nouns.fullmatch(each.noun)]
        if nouns is words.SPOUSES and len(named) == 1:
            others = [each for each in singles if each not in named and each not in partners]
            adults = [each for each in others if each.generation != CHILD]
            earlier = [each for each in adults if each.span.start < named[0].span.start]
            named += sorted(earlier, key=lambda each: each.span.start)[-1:] or adults[:1]
        if len({each.noun.lower() for each in named}) == len(named) == 2:
            partners += named
    return partners


def _generation(subject: Subject, everybody: Sequence[Subject]) -> int | None:
    """A child beside a parent or a couple is taken to be theirs."""
    others = [other for other in everybody if other is not subject]
    has_grandchildren = any(words.GRANDCHILDREN.search(other.noun) for other in others)
    if has_grandchildren and words.OFFSPRING.fullmatch(subject.noun):
        return PARENT
    if subject.generation is not None:
        return subject.generation
    if subject.kinship in (Kinship.SIBLINGS, Kinship.TWINS):
        return CHILD
    if subject.kinship is Kinship.COUPLE:
        unmarried = [other for other in others if other.kinship is not Kinship.COUPLE]
        has_children = any(other.generation == CHILD or _is_minor(other) for other in unmarried)
        return PARENT if has_children else None
    has_elders = any(other.generation or other.kinship in _WITH_PARENTS for other in others)
    return CHILD if _is_minor(subject) and has_elders else None


def _is_minor(subject: Subject) -> bool:
    return subject.life_stage in (LifeStage.BABY, LifeStage.CHILD)


def as_member(group: Subject, index: int) -> Subject:
    """Returns one person of a counted group. A family is taken to be parents and their children."""
    if group.kinship is not Kinship.FAMILY or group.generation is not None or not group.number:
        return group
    if index < min(_PARENTS_IN_A_FAMILY, group.number - 1):
        return replace(group, generation=PARENT, life_stage=LifeStage.ADULT)
    return replace(group, generation=CHILD, life_stage=LifeStage.UNSTATED)
