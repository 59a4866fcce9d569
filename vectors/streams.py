"""Where each text encoder's tokens lie in a conditioning, and how two prompts line up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from torch import Tensor

from .conditioning import POOLED, Conditioning


@dataclass(frozen=True)
class Stream:
    """One encoder's part of the token tensor. CLIP has an end token in each chunk of 77."""

    name: str
    columns: range
    words: dict[int, int]
    """The token id in each row that holds the prompt itself."""
    ends: tuple[int, ...]
    padding: tuple[int, ...]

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

    def _shared_ending(self, other: "Stream") -> int:
        """How many tokens the two prompts end on alike."""
        pairs = zip(reversed(self.words.values()), reversed(other.words.values()), strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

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
