"""What defines a kind of reader, for the nodes, studies, the command and Python alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ...common.registry import Registry
from ...common.settings import Setting, Settings, settled
from ..readings import Reader
from ..weights import Weights


@dataclass(frozen=True)
class ReaderKind:
    name: str
    summary: str
    make: Callable[[Settings, Weights], Reader]
    settings: Mapping[str, Setting] = field(default_factory=dict)
    """One named `concept` is given what the pictures should show, a concept a line."""
    made_for: str = ""
    """The file of the one image model whose pictures it reads. An audit of those chooses it unasked."""

    def settled(self, given: Settings) -> Settings:
        return settled(self.settings, given, f"the reader '{self.name}'")

    def reader(self, given: Settings, weights: Weights) -> Reader:
        return self.make(self.settled(given), weights)


READERS = Registry("reader", ReaderKind)
