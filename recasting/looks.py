"""Asks a reader what the people of a picture look like, before any of them is changed."""

from collections.abc import Callable, Sequence
from functools import cached_property

from ..common.errors import EvenhandError
from ..eval.figures.verdicts import Verdict
from ..eval.readings import Row
from ..mix.axes import Mix
from ..mix.cast import Cast, Role
from ..mix.parsing import parse_mix
from ..sets.checker import Checker
from .source import Source
from .who_in_words import READABLE

SURE_OF_A_FIT = 0.7
"""How sure the reader must be that somebody has their role already, for them to be left alone."""

MakeChecker = Callable[[Mix], Checker]
"""Loads the user's reader for the axes of a mix."""


def no_reader(mix: Mix) -> Checker:
    """The `MakeChecker` of a caller who has no reader to offer."""
    raise EvenhandError("`who` names people by their looks, which needs a reader.")


class Looks:
    """Reads each picture once, and loads the reader only when it is first asked."""

    def __init__(self, mix: Mix, make_checker: MakeChecker) -> None:
        self.mix = mix
        self._make_checker = make_checker
        self._rows: dict[Source, Row] = {}

    @cached_property
    def checker(self) -> Checker:
        return self._make_checker(self.mix)

    def is_read_as(self, source: Source, person: int, attributes: Sequence[str]) -> bool:
        """Refuses attributes that the reader cannot read, since nobody would ever have them."""
        readable = self.checker.readable_attributes(Cast(self.mix, ()))
        if unreadable := [attribute for attribute in attributes if attribute not in readable]:
            raise EvenhandError(
                f"`who` says '{unreadable[0]}', which this `reader` cannot read. Choose another, "
                "or give the people's numbers."
            )
        return bool(self._verdict(source, person, Role(tuple(attributes))).hit)

    def surely_fits(self, source: Source, person: int, role: Role) -> bool:
        """An attribute that the reader cannot check never counts as met."""
        verdict = self._verdict(source, person, role)
        is_sure = all(chance >= self.checker.sure for chance in verdict.confidences.values())
        return bool(verdict.hit) and is_sure

    def _verdict(self, source: Source, person: int, role: Role) -> Verdict:
        if source not in self._rows:
            self._rows[source] = self.checker.read_picture(source.pixels)
        return self.checker.verdict(self._rows[source].at(source.head(person)), role, self.mix)


def axes_that_tell(attributes: Sequence[str], mix: Mix) -> Mix:
    """Returns the axes on which a reader can tell those attributes of a description from others."""
    lines = {}
    for attribute in attributes:
        if topic := next((topic for topic in READABLE if attribute in READABLE[topic]), None):
            lines[topic.value] = READABLE[topic]
        else:
            axis = mix.vocabulary().axis_of(attribute)
            lines[axis.name] = axis.written
    return parse_mix("\n".join(f"{name}: {', '.join(each)}" for name, each in lines.items()))
