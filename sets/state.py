"""A set at one moment: what is kept, and which roles are still missing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..mix.set_file import Entry, Request, SetFile
from .choosing import key_of
from .judging import people_of

# A kept picture takes the place that it was drawn for, or else one of its prompt, or else of its role.
_LIKENESSES: tuple[Callable[[Request], Hashable], ...] = (
    lambda request: (key_of(request.role), request.prompt),
    lambda request: (key_of(request.role), request.typed_prompt),
    lambda request: key_of(request.role),
)


@dataclass(frozen=True)
class SetState:
    """A set's file, with the pictures that were found in its folders, by their fingerprints."""

    stored: SetFile
    kept: Mapping[str, Path] = field(default_factory=dict)
    turned_down: Mapping[str, Path] = field(default_factory=dict)
    strays: Sequence[str] = ()
    """The pictures in the set's folder that do not count, such as copies and renamed ones."""

    @property
    def size(self) -> int:
        return len(self.stored.plan.wanted)

    @property
    def is_full(self) -> bool:
        return not self.missing_places

    @property
    def missing_places(self) -> list[int]:
        """The places in the plan's `wanted` that no kept picture fills."""
        return self._matching[0]

    @property
    def missing(self) -> list[Request]:
        return [self.stored.plan.wanted[place] for place in self.missing_places]

    @property
    def extra(self) -> list[Request]:
        """The roles of kept pictures for which the plan has no place left."""
        return self._matching[1]

    def entries_in(self, files: Mapping[str, Path]) -> list[Entry]:
        """Returns the entries of `kept` or of `turned_down`, the oldest first."""
        return [entry for entry in self.stored.entries if entry.fingerprint in files]

    def needs_after_all(self, entry: Entry) -> bool:
        """Says whether a picture was turned down only as not needed, and its role is open now."""
        if entry.miss or entry.was_kept or entry.fingerprint not in self.turned_down:
            return False
        missing = {key_of(request.role) for request in self.missing}
        return all(key_of(request.role) in missing for request in self._fills(entry))

    def next_places(self, at_most: int) -> list[int]:
        """Returns the missing places to ask for next.

        They take turns, so that a role that the model will not draw holds up no other, and two
        servers ask for different ones.
        """
        start = self.stored.next_place
        return sorted(self.missing_places, key=lambda place: (place < start, place))[:at_most]

    @cached_property
    def _matching(self) -> tuple[list[int], list[Request]]:
        wanted = self.stored.plan.wanted
        missing = list(range(len(wanted)))
        unplaced = [each for entry in self.entries_in(self.kept) for each in self._fills(entry)]
        for likeness in _LIKENESSES:
            places = defaultdict(list)
            for place in reversed(missing):
                places[likeness(wanted[place])].append(place)
            still_unplaced = []
            for request in unplaced:
                if alike := places[likeness(request)]:
                    alike.pop()
                else:
                    still_unplaced.append(request)
            missing = sorted(place for alike in places.values() for place in alike)
            unplaced = still_unplaced
        return missing, unplaced

    def _fills(self, entry: Entry) -> list[Request]:
        if self.stored.plan.counts_people:
            return list(map(Request, people_of(entry.role)))
        asked = entry.origin.request or Request(entry.role)
        return [Request(entry.role, asked.prompt, asked.typed_prompt)]
