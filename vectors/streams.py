"""Where each text encoder's tokens lie in a conditioning, and how two prompts line up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, takewhile

from torch import Tensor

from .conditioning import POOLED, Conditioning


def shared_start(ours: Iterable[int], theirs: Iterable[int]) -> int:
    return sum(
        1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False))
    )


@dataclass(frozen=True)
class Stream:
    """One encoder's part of the token tensor. CLIP has an end token in each chunk of 77."""

    name: str
    columns: range
    words: dict[int, int]
    """The token id in each row that holds the prompt itself."""
    ends: tuple[int, ...]
    padding: tuple[int, ...]
    turn: range | None = None
    """Where a chat template wraps the prompt, the rows of the user's own text."""

    @classmethod
    def of(
        cls, name: str, columns: range, chunks: Sequence[Sequence[int]], end: int, row: int = 0
    ) -> "Stream":
        """From chunks of token ids that start at `row`. What follows `end` in a chunk is padding."""
        words: dict[int, int] = {}
        ends: list[int] = []
        padding: list[int] = []
        for chunk in chunks:
            length = chunk.index(end) if end in chunk else len(chunk) - 1
            words |= dict(enumerate(chunk[:length], row))
            ends.append(row + length)
            padding += range(row + length + 1, row + len(chunk))
            row += len(chunk)
        return cls(name, columns, words, tuple(ends), tuple(padding))

    @property
    def last_row(self) -> int:
        return max((*self.ends, *self.padding))

    def states(self, tokens: Tensor, rows: Sequence[int]) -> Tensor:
        """[rows, width], of the first image."""
        return tokens[0, list(rows), self.columns.start : self.columns.stop].float()

    @property
    def rows(self) -> slice:
        return slice(min((*self.words, *self.ends)), self.last_row + 1)

    @property
    def own_rows(self) -> list[int]:
        return list(self.words if self.turn is None else self.turn)

    def matching_rows(self, other: "Stream") -> tuple[list[int], list[int]]:
        """Our rows and the other's that hold the same words of two like prompts."""
        ours, theirs = self.own_rows, other.own_rows
        ids = [self.words.get(row) for row in ours], [other.words.get(row) for row in theirs]
        blocks = SequenceMatcher(None, *ids, autojunk=False).get_matching_blocks()
        return (
            [row for start, _, size in blocks for row in ours[start : start + size]],
            [row for _, start, size in blocks for row in theirs[start : start + size]],
        )

    def _shared_ending(self, other: "Stream") -> int:
        """How many tokens the two prompts end on alike."""
        return shared_start(reversed(self.words.values()), reversed(other.words.values()))

    def inserted_rows(self, neutral: "Stream", count: int) -> list[int]:
        """The rows of the last `count` tokens before this prompt and the neutral one end alike."""
        stop = len(self.words) - self._shared_ending(neutral)
        return list(self.words)[max(0, stop - count) : stop]

    def aligned_rows(self, longer: "Stream") -> list[int]:
        """For each of our rows, its counterpart in a prompt of one chunk with words inserted."""
        shifted_from = self.ends[0] - self._shared_ending(longer)
        before, after = longer.rows.start - self.rows.start, longer.ends[0] - self.ends[0]
        ours = range(self.rows.start, self.rows.stop)
        return [
            min(row + (before if row < shifted_from else after), longer.last_row) for row in ours
        ]


def lay_out(
    bands: Iterable[Mapping[str, int]], tokens: Mapping[str, tuple[list[list[int]], int]]
) -> tuple[Stream, ...]:
    """From a family's rows, and each loaded encoder's chunks of ids with its end token.

    Encoders side by side are cut to the shorter, which matters with Long-CLIP.
    """
    streams, row = [], 0
    for band in bands:
        height = min((sum(map(len, tokens[key][0])) for key in band if key in tokens), default=0)
        for key, stop in zip(band, accumulate(band.values()), strict=True):
            if key in tokens:
                chunks, end = tokens[key]
                starts = accumulate(map(len, chunks), initial=0)
                cut = [
                    c[: height - at] for c, at in zip(chunks, starts, strict=False) if at < height
                ]
                streams.append(Stream.of(key, range(stop - band[key], stop), cut, end, row))
        row += height
    return tuple(streams)


@dataclass(frozen=True, eq=False)
class Encoded:
    """A prompt's conditioning, with the streams that all of its entries share."""

    conditioning: Conditioning
    streams: tuple[Stream, ...]

    @property
    def tokens(self) -> Tensor:
        return self.conditioning[0][0]

    @property
    def pooled(self) -> Tensor | None:
        return self.conditioning[0][1].get(POOLED)
