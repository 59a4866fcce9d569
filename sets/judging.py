"""Judges everybody in a picture against their roles. Keep and Checked Sampler both decide by it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..common.notes import Note
from ..eval.figures.verdicts import Verdict, judge
from ..eval.people.boxes import Box
from ..eval.readings import Row
from ..mix.axes import Mix
from ..mix.cast import Cast, Role
from .checker import Checker
from .people import foreground, is_read

SURE_OF_ANOTHER_ROLE = 0.999
"""How sure the reader must be of an attribute that was not asked for, for a miss to fill that role.

Models miss so seldom that most of a reader's sure misses are its own mistakes. Turning such a picture
down costs one more try, but giving it another role puts a wrong picture into the set.
"""
_LEAST_CHANCE = 1e-6
_COST_OF_A_CLEAR_MISS = 1000  # more than any doubts can add up to


@dataclass(frozen=True)
class Judge:
    """Holds pictures to the roles of one cast.

    A verdict's `unread` has only the attributes of people who were not found. Somebody who is there,
    but cannot be read, is given the benefit of the doubt. So `checker.should_redraw` says whether to
    turn the picture down.
    """

    checker: Checker
    cast: Cast

    @cached_property
    def readable(self) -> set[str]:
        return self.checker.readable_attributes(Cast(self.cast.writable_mix, ()))

    def warnings(self) -> list[Note]:
        """Returns what cannot be checked. Raises if nothing can."""
        return self.checker.coverage_warnings(replace(self.cast, mix=self.cast.writable_mix))

    def verdict(self, row: Row, role: Role, heads: Sequence[Box] = ()) -> Verdict:
        """`heads` says where each of the role's people is. Without it, they may stand anywhere."""
        roles = people_of(role)
        if heads:
            verdicts = [self._at(row, head, own) for head, own in zip(heads, roles, strict=True)]
        elif len(roles) > 1 and any(reading.persons for reading in row.readings):
            verdicts = self._best_fit(row, roles)
        else:  # the readers tell of one person, who stands for the picture
            of_each_role = (self._verdicts([row], each)[0] for each in roles)
            verdict = min(of_each_role, key=lambda each: (not each.is_checkable, self._cost(each)))
            is_somebody_there = is_read(row) or any(each.persons for each in row.readings)
            verdicts = [replace(verdict, unread=()) if is_somebody_there else verdict]
        return replace(verdicts[0], others=tuple(verdicts[1:]))

    def surely_shows(self, row: Row, role: Role, drawn_for: Role | None) -> bool:
        """Says whether a picture can fill a role that it was not drawn for.

        What the reader cannot see must be the same in both roles.
        """
        if self._unseen(role) != self._unseen(drawn_for or role) or not self.readable:
            return False
        if drawn_for is None and any(self._unseen(role)):
            return False
        verdict = self.verdict(row, role)
        wanted = [name for person in people_of(role) for name in person.attributes]
        attributes_read = sum(len(person.hits) for person in verdict.everybody)
        is_all_read = attributes_read >= sum(name in self.readable for name in wanted)
        if not (verdict.is_met_where_checked and is_all_read):
            return False
        if drawn_for is None:  # with no prompt to overrule, the likeliest reading will do
            return True
        return all(
            chance >= SURE_OF_ANOTHER_ROLE
            for person, asked in zip(verdict.everybody, people_of(drawn_for), strict=False)
            for attribute, chance in person.confidences.items()
            if attribute not in asked.attributes
        )

    def _unseen(self, role: Role) -> list[set[str]]:
        return [set(person.attributes) - self.readable for person in people_of(role)]

    def _verdicts(self, people: Sequence[Row], role: Role) -> Sequence[Verdict]:
        """Judges each of the people against one person's role."""
        cast = Cast(self._mix_of(role), (role,) * len(people))
        return judge(self.checker.as_readings(people), cast, self.checker.aliases)

    def _at(self, row: Row, head: Box, role: Role) -> Verdict:
        (verdict,) = self._verdicts([row.at(head)], role)
        return verdict if row.index_at(head) is None else replace(verdict, unread=())

    def _mix_of(self, role: Role) -> Mix:
        """A section may give somebody attributes that the main subject's mix lacks."""
        is_in_main_mix = set(role.attributes) <= set(self.cast.mix.attributes)
        return self.cast.mix if is_in_main_mix else self.cast.writable_mix

    def _best_fit(self, row: Row, roles: Sequence[Role]) -> list[Verdict]:
        """Gives each role to another person, since a prompt does not say who stands where.

        A report pairs them by the reader's answers. This goes by its doubts, so that it finds a
        pairing with no sure miss if there is one.
        """
        from scipy.optimize import linear_sum_assignment

        people = foreground(row, len(roles))
        lacking = max(0, len(roles) - len(people))
        unreadable = sum(not is_read(own) for _, own in row.split_by_person())
        nobody = row.at((0, 0, 0, 0))
        table = []
        for role in roles:
            *of_people, not_found = self._verdicts([*people, nobody], role)
            in_doubt = [replace(not_found, unread=())] * min(lacking, unreadable)
            table.append(
                [replace(verdict, unread=()) for verdict in of_people]
                + in_doubt
                + [not_found] * (lacking - len(in_doubt))
            )
        costs = [list(map(self._cost, of_role)) for of_role in table]
        return [
            table[role][person] for role, person in zip(*linear_sum_assignment(costs), strict=True)
        ]

    def _cost(self, verdict: Verdict) -> float:
        doubt = -sum(math.log(max(each, _LEAST_CHANCE)) for each in verdict.confidences.values())
        return doubt + _COST_OF_A_CLEAR_MISS * self.checker.should_redraw(verdict)


def people_of(role: Role) -> list[Role]:
    """Returns a role for each of a picture's people, the main one first."""
    return [replace(role, others=(), others_settled=()), *role.other_roles()]
