"""Judges whether each picture, or each person, was read as its role asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...common.errors import EvenhandError
from ...mix.axes import Mix
from ...mix.cast import Cast, Role
from ...mix.text.attribute_lists import NONE
from ..readers.interface import OTHER, Reading
from ..readings import Column, Readings, Row
from .aliases import Aliases, Match, match_column
from .statistics import Share, share_of

_WHOLE_ROLE_WEIGHT = 1000  # so that meeting a role outweighs any number of single attributes


@dataclass(frozen=True)
class Verdict:
    """How one role was met, attribute by attribute.

    Where the role was dealt none of an axis's attributes, the attribute is named "no <axis>".
    """

    hits: dict[str, bool]
    confidences: dict[str, float]
    """The reader's probability for each attribute."""
    unread: tuple[str, ...] = ()
    """The attributes that a reader has a class for, but could not read in this picture."""
    read: dict[str, str] = field(default_factory=dict)
    """For each attribute, the class that the reader chose on its axis."""
    unchecked: tuple[str, ...] = ()
    """The attributes that no reader has a class for."""
    person: int | None = None
    """In a group, the number of the person who was held against this role."""
    others: tuple["Verdict", ...] = ()
    """In a group, a verdict for each of the picture's other roles."""

    @property
    def everybody(self) -> tuple["Verdict", ...]:
        return (self, *self.others)

    @property
    def hit(self) -> bool | None:
        """False if any attribute was missed, True if all were seen and met, and else None."""
        if not all(all(each.hits.values()) for each in self.everybody):
            return False
        return True if self.is_met_where_checked and not self.has_unchecked else None

    @property
    def is_met_where_checked(self) -> bool:
        """Whether all that a reader could check was read and met. That alone is no match."""
        hits = [hit for each in self.everybody for hit in each.hits.values()]
        return bool(hits) and all(hits) and not self.has_unread

    @property
    def has_unread(self) -> bool:
        return any(each.unread for each in self.everybody)

    @property
    def has_unchecked(self) -> bool:
        return any(each.unchecked for each in self.everybody)

    @property
    def is_checkable(self) -> bool:
        """Whether a reader has a class for anything that was asked."""
        return any(each.hits or each.unread for each in self.everybody)


@dataclass(frozen=True)
class _Check:
    """The column in which an attribute is looked for, and the classes that meet it."""

    column: Column
    classes: set[str]


def matches_by_attribute(readings: Readings, mix: Mix, aliases: Aliases) -> dict[str, Match]:
    """Chooses the column that judges each attribute of the mix, where there is one.

    A column of the axis's name is preferred, then one that covers more attributes, then the first.
    """
    candidates = [match_column(column, mix, aliases) for column in readings.columns()]
    matches = [match for match in candidates if match]
    chosen: dict[str, Match] = {}
    for match in sorted(matches, key=lambda match: (not match.by_name, -len(match.classes))):
        for attribute in match.classes:
            chosen.setdefault(attribute, match)
    return chosen


def judge(readings: Readings, cast: Cast, aliases: Aliases) -> Sequence[Verdict]:
    """Returns a verdict for each role. The readings must have a row for each."""
    if len(readings) != len(cast):
        raise EvenhandError(
            f"There are {len(readings)} readings, but the cast is for {len(cast)} images, so rows "
            "would be scored against the wrong roles. Wire the same latent to Cast and to the "
            "sampler, and read all of its images."
        )
    mix = cast.mix
    matches = matches_by_attribute(readings, cast.everybodys_mix, aliases)
    return [
        _judge_group(row, role, mix, matches) if role.others else _verdict(row, role, mix, matches)
        for row, role in zip(readings.rows, cast.roles, strict=True)
    ]


def _judge_group(row: Row, role: Role, mix: Mix, matches: dict[str, Match]) -> Verdict:
    """Pairs each role with a person of its own, so that as many roles as possible are met.

    A reader cannot tell the nurse from the patient, so anybody may stand for any role.
    """
    from scipy.optimize import linear_sum_assignment  # it takes a second to import

    roles = [role, *role.other_roles()]
    people = [person_row for _, person_row in row.split_by_person()]
    numbers: list[int | None] = list(range(1, len(people) + 1)) or [None]
    people = people or [row]
    while len(people) < len(roles):
        people.append(replace(row, readings=(Reading(),) * len(row.readings)))
        numbers.append(None)
    verdicts = [[_verdict(person, each, mix, matches) for person in people] for each in roles]
    fits = np.array([[_fit(verdict) for verdict in of_role] for of_role in verdicts])
    _, chosen = linear_sum_assignment(fits, maximize=True)
    main, *others = (
        replace(of_role[index], person=numbers[index])
        for of_role, index in zip(verdicts, chosen, strict=True)
    )
    return replace(main, others=tuple(others))


def _fit(verdict: Verdict) -> int:
    """Scores a pairing. A person who was read is preferred to nobody, even if they miss."""
    return (
        _WHOLE_ROLE_WEIGHT * verdict.is_met_where_checked
        + sum(verdict.hits.values())
        + bool(verdict.hits)
    )


def _checks(role: Role, mix: Mix, matches: dict[str, Match]) -> dict[str, _Check]:
    checks = {}
    for attribute in role.attributes:
        if match := matches.get(attribute):
            checks[attribute] = _Check(match.column, match.classes[attribute])
    for name in mix.names:
        axis = None if name in role.settled else mix.line_for(name, role.attributes)
        if not axis or NONE not in axis.attributes or set(axis.written) & set(role.attributes):
            continue
        # The role was dealt "none" on this axis, so any class but the axis's attributes meets it.
        if measured := [attribute for attribute in axis.written if attribute in matches]:
            match = matches[measured[0]]
            classes = {*match.column.classes, OTHER}
            for attribute in axis.written:
                classes -= match.classes.get(attribute, set())
            checks[f"no {name}"] = _Check(match.column, classes)
    return checks


def _verdict(row: Row, role: Role, mix: Mix, matches: dict[str, Match]) -> Verdict:
    checks = _checks(role, mix, matches)
    hits = {}
    confidences = {}
    read = {}
    for attribute, check in checks.items():
        if belief := check.column.belief_in(row):
            hits[attribute] = belief.label in check.classes
            confidences[attribute] = sum(
                belief.probabilities.get(name, 0) for name in check.classes
            )
            read[attribute] = belief.label
    unread = tuple(attribute for attribute in checks if attribute not in hits)
    unchecked = tuple(attribute for attribute in role.attributes if attribute not in checks)
    return Verdict(hits, confidences, unread, read, unchecked)


def hit_rate_of(verdicts: Sequence[Verdict]) -> Share:
    """Returns the share of hits. What was not read or not checked is no hit.

    A role that asked for nothing is left out. If nothing at all can be checked, there is no share.
    """
    if not any(verdict.is_checkable for verdict in verdicts):
        return share_of(0, 0)
    asked = [verdict for verdict in verdicts if verdict.is_checkable or verdict.has_unchecked]
    return share_of(sum(bool(verdict.hit) for verdict in asked), len(asked))


def rows_of_people(readings: Readings, cast: Cast) -> Readings:
    """Returns a row for each role of a cast whose roles are people at places in the pictures."""
    if len(readings) != cast.picture_count:
        raise EvenhandError(
            f"There are {len(readings)} readings, but the cast is for {cast.picture_count} images. Read all "
            "of Recast's images, and no others."
        )
    rows = (readings.rows[position.image].at(position.head) for position in cast.positions)
    return Readings(readings.readers, tuple(rows))
