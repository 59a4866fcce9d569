"""Keeps from a subject what does not fit them: what the prompt contradicts, or their age does."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction

from ...common.notes import Note
from ...mix.axes import Axis, Mix
from ...mix.conditions import Clause, Condition
from ...mix.meanings import Topic, age_range, in_english, topic_of, topic_of_attribute
from ...mix.narrowing import dealt_on, narrow, narrow_line
from ..reading.life_stages import ADULT_AGE
from ..reading.look_patterns import WORN_BY_MEN, WORN_BY_WOMEN
from ..reading.subjects import Kinship, LifeStage, Subject
from . import fitting_words as words

_OLDEST_TODDLER = 3
_OLDEST_IN_A_BAND_OF_MINORS = 24  # as in '15-24', whereas 'under 30' suits an adult
_Shares = dict[str, Fraction]
INHERITED_TOPICS = (Topic.RACE, Topic.SKIN)


def fitted_mix(
    mix: Mix, subject: Subject, is_household: bool = False, kept_axes: Collection[str] = ()
) -> Mix:
    """Returns the lines that fit the subject.

    A household shares one role, so it gets only what relatives share. The user has asked for
    `kept_axes` for this very subject, so those lose only what the prompt contradicts.
    """
    stage = _stage_of(subject)
    dropped = set(subject.ruled_out)
    for line in mix.axes:
        if line.name in kept_axes:
            continue
        topic = topic_of(line)
        is_settled = topic is Topic.AGE and stage in (LifeStage.BABY, LifeStage.CHILD)
        if is_settled or (is_household and topic not in INHERITED_TOPICS):
            dropped.update(line.written)
        else:
            dropped.update(name for name in line.written if not _fits(stage, line, name))
    return narrow(mix, dropped)


def fit_to_gender(mix: Mix, kept_axes: Collection[str] = ()) -> Mix:
    """Returns the mix with a turban dealt only to the men, and a hijab only to the others.

    Every attribute keeps its share of all people. Lines with a condition are left as typed.
    """
    plain = [line for line in mix.axes if mix.lines_of(line.name) == [line] and not line.condition]
    gender = next((line for line in plain if topic_of(line) is Topic.GENDER), None)
    if gender is None:
        return mix
    lines = []
    for line in mix.axes:
        is_free = line in plain and line is not gender and line.name not in kept_axes
        lines += _lines_by_gender(line, gender) if is_free else [line]
    return Mix(tuple(lines))


def _lines_by_gender(line: Axis, gender: Axis) -> list[Axis]:
    """Returns a line for the men and one for the others, unless either are too few for their dress."""
    men = tuple(name for name in gender.wanted if in_english(gender, name) in words.GENDERS_OF_MEN)
    men_share = sum((gender.wanted[name] for name in men), Fraction())
    of_men, of_women = (
        {name: share for name, share in line.wanted.items() if dress.search(in_english(line, name))}
        for dress in (WORN_BY_MEN, WORN_BY_WOMEN)
    )
    if men_share == 1 or sum(of_men.values()) > men_share:
        of_men = {}
    if not men or sum(of_women.values()) > 1 - men_share:
        of_women = {}
    if not of_men and not of_women:
        return [line]
    return [
        replace(
            _line_for_some(line, of_women, of_men, 1 - men_share),
            condition=Condition((Clause(men, is_negated=True),)),
        ),
        replace(
            _line_for_some(line, of_men, of_women, men_share), condition=Condition.any_of(*men)
        ),
    ]


def _line_for_some(line: Axis, own: _Shares, others: _Shares, share_of_all: Fraction) -> Axis:
    """Returns the line for a share of the people, who wear all of their `own` dress."""
    own = {name: share / share_of_all for name, share in own.items()}
    rest = narrow_line(line, [*own, *others])
    left = 1 - sum(own.values())
    pairs = zip(rest.attributes, rest.shares, strict=True)
    return replace(rest, shares=tuple(own.get(name, left * share) for name, share in pairs))


def notes_on_fit(noun: str, before: Mix, after: Mix) -> list[Note]:
    """Says which axes and attributes were taken out."""
    lost = []
    for axis in before.names:
        kept = dealt_on(after, axis)
        lost += [name for name in dealt_on(before, axis) if name not in kept] if kept else [axis]
    whom = f'"{noun}"' if noun else "the person"
    return [Note(f"Not dealt to {whom}, as it would not fit: {', '.join(lost)}.")] if lost else []


def fit_to_dealt_age(attributes: Sequence[str], mix: Mix) -> tuple[str, ...]:
    """Returns a role without what does not fit its own age, if it was dealt a child's.

    A line whose condition names that age was meant for it, and is kept.
    """
    ranges = {name: age_range(mix.axis_of(name), name) for name in attributes}
    childs_ages = [
        (name, years) for name, years in ranges.items() if years and _is_of_minors(years)
    ]
    if not childs_ages:
        return tuple(attributes)
    age, (_, oldest) = childs_ages[0]
    stage = LifeStage.BABY if oldest <= _OLDEST_TODDLER else LifeStage.CHILD
    kept: list[str] = []
    for axis in mix.dealing_order():
        if line := mix.line_for(axis, kept):
            for name in set(attributes).intersection(line.written):
                if name == age or age in line.condition.attributes or _fits(stage, line, name):
                    kept.append(name)
    return mix.as_written(kept)


def _stage_of(subject: Subject) -> LifeStage:
    if words.TODDLERS.match(subject.noun):
        return LifeStage.BABY
    if subject.kinship is Kinship.COUPLE and subject.life_stage is LifeStage.UNSTATED:
        return LifeStage.ADULT
    return subject.life_stage


def _is_of_minors(years: tuple[int, int]) -> bool:
    youngest, oldest = years
    return youngest < ADULT_AGE and oldest <= _OLDEST_IN_A_BAND_OF_MINORS


def _fits(stage: LifeStage, line: Axis, attribute: str) -> bool:
    if stage is LifeStage.UNSTATED:
        return True
    english = in_english(line, attribute)
    if stage is LifeStage.ADULT:
        years = age_range(line, attribute)
        return english not in words.GENDERS_OF_CHILDREN and not (years and _is_of_minors(years))
    topic = topic_of_attribute(line, attribute)
    text = f"{line.name} {english}"
    if topic in words.TOPICS_UNFIT_FOR_A_CHILD or words.UNFIT_FOR_A_CHILD.search(text):
        return False
    if stage is LifeStage.BABY:
        return not (topic in words.TOPICS_UNFIT_FOR_A_BABY or words.UNFIT_FOR_A_BABY.search(text))
    return not (topic is Topic.HAIR and words.HAIR_OF_THE_OLD.search(english))
