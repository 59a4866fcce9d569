"""Remembers what was made with a CLIP, for as long as the host holds that CLIP."""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Past `limit`, over all CLIPs together, what was used longest ago is forgotten."""

    def __init__(self, limit: int, size: Callable[[Value], int] = lambda _: 1) -> None:
        self.limit, self.size = limit, size
        self.held: dict[tuple[weakref.ref[Any], Hashable], tuple[Value, int]] = {}
        self.watched: weakref.WeakSet[Any] = weakref.WeakSet()

    def get(self, clip: Any, key: Hashable, make: Callable[[], Value]) -> Value:
        if clip not in self.watched:
            self.watched.add(clip)
            weakref.finalize(clip, self._forget_the_dead)
        if (found := self.held.pop((weakref.ref(clip), key), None)) is None:
            found = (value := make()), self.size(value)
        self.held[weakref.ref(clip), key] = found
        while sum(size for _, size in list(self.held.values())) > self.limit:
            self.held.pop(next(iter(self.held)), None)
        return found[0]

    def _forget_the_dead(self) -> None:
        for key in [key for key in list(self.held) if key[0]() is None]:
            self.held.pop(key, None)
