"""Remembers what was made with a model, for as long as somebody else holds that model."""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Past `limit`, over all owners together, what was used longest ago is forgotten."""

    def __init__(self, limit: int, size: Callable[[Value], int] = lambda _: 1) -> None:
        self.limit, self.size = limit, size
        self.held: dict[tuple[weakref.ref[Any], Hashable], tuple[Value, int]] = {}
        self.watched: weakref.WeakSet[Any] = weakref.WeakSet()

    def get(self, owner: Any, key: Hashable, make: Callable[[], Value]) -> Value:
        if owner not in self.watched:
            self.watched.add(owner)
            weakref.finalize(owner, self._forget_the_dead)
        if (found := self.held.pop((weakref.ref(owner), key), None)) is None:
            found = (value := make()), self.size(value)
        self.held[weakref.ref(owner), key] = found
        while sum(size for _, size in list(self.held.values())) > self.limit:
            self.held.pop(next(iter(self.held)), None)
        return found[0]

    def _forget_the_dead(self) -> None:
        for key in [key for key in list(self.held) if key[0]() is None]:
            self.held.pop(key, None)
