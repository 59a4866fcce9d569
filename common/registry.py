"""Records by name: the pack's own, those of installed packages, and those that code registers."""

import logging
import re
from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points
from typing import Generic, Protocol, TypeVar

from .errors import EvenhandError

logger = logging.getLogger("evenhand")


class Named(Protocol):
    @property
    def name(self) -> str: ...


Record = TypeVar("Record", bound=Named)


class Registry(Mapping[str, Record], Generic[Record]):
    """Entry points of the group `evenhand.<noun>s` are loaded when a name is first missed or listed."""

    def __init__(self, noun: str, kind: type[Record]) -> None:
        self.noun, self.kind, self.searched = noun, kind, False
        self.own: dict[str, Record] = {}
        self.others: dict[str, Record] = {}
        self.broken: dict[str, str] = {}

    def add_own(self, record: Record) -> Record:
        self.own[record.name] = record
        return record

    def register(self, record: Record) -> Record:
        """A second record of a name replaces the first, so that a notebook's cell can run again."""
        if not isinstance(record, self.kind):
            raise EvenhandError(
                f"A {self.noun} is an evenhand.{self.kind.__name__}, not {record!r}."
            )
        if record.name in self.own or not re.fullmatch(r"[a-z][a-z0-9_.-]*", record.name):
            raise EvenhandError(
                f"'{record.name}' cannot name a new {self.noun}. Give a lower-case word other than "
                f"{', '.join(self.own)}."
            )
        self.others[record.name] = record
        return record

    def _all(self) -> dict[str, Record]:
        if not self.searched:
            self.searched, registered = True, dict(self.others)
            for point in entry_points(group=f"evenhand.{self.noun}s"):
                try:
                    self.register(point.load())
                except Exception as error:  # another package's fault must not stop this one
                    self.broken[point.name] = f"{point.value} could not be loaded: {error}"
                    logger.warning("Evenhand: %s", self.broken[point.name])
            self.others |= registered
        return self.own | self.others

    def __getitem__(self, name: str) -> Record:
        return self.own.get(name) or self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def named(self, name: str) -> Record:
        if name in self:
            return self[name]
        cause = self.broken.get(name) or f"The {self.noun}s are some of {', '.join(self)}."
        raise EvenhandError(f"There is no {self.noun} '{name}'. {cause}")
