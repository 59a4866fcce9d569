"""For nodes that take the host's lists whole, where every input arrives as a list."""

import operator
from functools import reduce
from typing import Any, TypeVar

from ..casting.errors import EvenhandError

Value = TypeVar("Value")


def single(name: str, values: list[Value]) -> Value:
    if any(value != values[0] for value in values):
        raise EvenhandError(
            f"`{name}` got a list of different values. Give it one, or use a node for each."
        )
    return values[0]


def joined(values: list[Any] | None) -> Any:
    """Casts or readings end to end; None for an input that is not wired."""
    return reduce(operator.add, values) if values else None
