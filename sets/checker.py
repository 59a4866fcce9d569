"""Judges whether a picture shows its role, and whether a miss is sure enough to draw it again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL import Image
from torch import Tensor

from ..common.errors import EvenhandError
from ..common.notes import Note
from ..eval.figures.aliases import Aliases
from ..eval.figures.verdicts import Verdict, judge, matches_by_attribute
from ..eval.pictures import Picture, to_image
from ..eval.readers.interface import Reader
from ..eval.readings import Readings, Row, read
from ..eval.videos import middle_of, read_frames
from ..mix.axes import Mix
from ..mix.cast import Cast, Role

SURE_OF_A_MISS = 0.85
"""A picture is turned down only if the reader gives the asked attribute no more than the rest, 15%.

A model mostly draws what it is asked for, so a reader's lesser doubts are more often its own mistakes.
They fall on the people who look least typical of their group.
"""
MAX_TRIES = 64


@dataclass(frozen=True)
class Checker:
    """Some readers, and the rule for drawing a picture again when they see a miss."""

    readers: Sequence[Reader]
    aliases: Aliases
    tries: int = 3
    """How often a role may be drawn, including the first time."""
    sure: float = SURE_OF_A_MISS
    """How sure of a miss the reader must be before the picture is drawn again, from 0 to 1."""

    def __post_init__(self) -> None:
        if not 1 <= self.tries <= MAX_TRIES:
            raise EvenhandError(f"`tries` is from 1 to {MAX_TRIES}, not {self.tries}.")

    def read_picture(self, pixels: Tensor) -> Row:
        """Returns what the readers perceive in one picture, [height, width, channels]."""
        return self.read_frames([to_image(pixels)])

    def read_frames(self, frames: Sequence[Image.Image]) -> Row:
        """Returns what the readers perceive in a video's frames, or in a picture's one."""
        pictures = list(map(Picture, frames))
        (row,) = read([middle_of(pictures)], readers=()).rows
        return replace(row, readings=tuple(read_frames(each, pictures) for each in self.readers))

    def as_readings(self, rows: Sequence[Row]) -> Readings:
        """Returns the rows together with a description of the readers."""
        no_rows = Readings(tuple(reader.about for reader in self.readers))
        return replace(no_rows, rows=tuple(rows))

    def verdict(self, row: Row, role: Role, mix: Mix) -> Verdict:
        return judge(self.as_readings([row]), Cast(mix, (role,)), self.aliases)[0]

    def is_clear_miss(self, verdict: Verdict, at_least: float = 0) -> bool:
        """Says whether some attribute is missed with a certainty of both `sure` and `at_least`."""
        needed = max(self.sure, at_least)
        return any(
            not hit and 1 - person.confidences[attribute] >= needed
            for person in verdict.everybody
            for attribute, hit in person.hits.items()
        )

    def should_redraw(self, verdict: Verdict) -> bool:
        """Says whether the picture could not be read, or clearly misses its role.

        A doubtful miss stays, since drawing it again would select for the reader's stereotypes.
        """
        return verdict.has_unread or self.is_clear_miss(verdict)

    def readable_attributes(self, cast: Cast) -> set[str]:
        """Returns the cast's attributes that some reader can perceive."""
        return set(matches_by_attribute(self.as_readings([]), cast.mix, self.aliases))

    def coverage_warnings(self, cast: Cast) -> list[Note]:
        """Returns warnings of what the readers cannot check. Raises if they can check nothing."""
        readable = self.readable_attributes(cast)
        axes = cast.mix.vocabulary().axes
        if axes and not readable:
            wanted = ", ".join(dict.fromkeys(axis.name for axis in axes))
            offered = ", ".join(axis for reader in self.readers for axis in reader.about.axes)
            raise EvenhandError(
                f"Choose another `reader`, or add `aliases`: this one cannot read {wanted}. "
                f"It reads {offered or 'no axis'}."
            )
        texts = []
        if any(role.crowds for role in cast.roles):
            texts.append("the people of a crowd have no roles, so they are not checked.")
        for axis in axes:
            unreadable = ", ".join(name for name in axis.written if name not in readable)
            if unreadable:
                texts.append(
                    f"the reader cannot read {axis.name} ({unreadable}), so that is not checked."
                )
        return [Note.warning(text) for text in texts]


def is_better(new: Verdict, old: Verdict) -> bool:
    """Prefers a hit, then the verdict with more attributes met, and then the more confident one."""

    def rank(verdict: Verdict) -> tuple[bool, int, float]:
        attributes_met = sum(sum(person.hits.values()) for person in verdict.everybody)
        confidence = sum(sum(person.confidences.values()) for person in verdict.everybody)
        return verdict.is_met_where_checked, attributes_met, confidence

    return rank(new) > rank(old)


def describe_miss(verdict: Verdict) -> str:
    """Returns a text such as "read as young". It is empty if nothing that is checked was missed."""
    if not verdict.others:
        return _describe_person(verdict)
    people = enumerate(map(_describe_person, verdict.everybody), 1)
    return "; ".join(f"role {number}: {miss}" for number, miss in people if miss)


def _describe_person(verdict: Verdict) -> str:
    causes = []
    read_instead = [verdict.read[attribute] for attribute, hit in verdict.hits.items() if not hit]
    if read_instead:
        causes.append(f"read as {', '.join(read_instead)}")
    if verdict.unread:
        causes.append(f"{', '.join(verdict.unread)} could not be read")
    return "; ".join(causes)
