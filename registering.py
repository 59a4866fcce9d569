"""`evenhand.register`."""

from typing import Any, TypeVar

from .eval.people.finding import FINDERS, FinderKind
from .eval.readers.record import READERS, ReaderKind
from .vectors.methods import METHODS, Method

Record = TypeVar("Record", Method, ReaderKind, FinderKind)


def register(record: Record) -> Record:
    """Makes a method, a reader or a finder known by its name, in this process."""
    registries: list[Any] = [READERS, FINDERS]
    registry: Any = next((own for own in registries if isinstance(record, own.kind)), METHODS)
    registry.register(record)
    return record
