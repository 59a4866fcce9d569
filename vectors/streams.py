"""Where each text encoder's tokens lie in a conditioning, and how two prompts line up."""

from collections.abc import Sequence
from dataclasses import dataclass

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

    def inserted_rows(self, neutral: "Stream", count: int) -> list[int]:
        """The rows of the last `count` tokens before this prompt and the neutral one end alike."""
        ours, theirs = list(self.words.values()), list(neutral.words.values())
        shared = 0
        while shared < min(len(ours), len(theirs)) and ours[-1 - shared] == theirs[-1 - shared]:
            shared += 1
        return list(self.words)[: len(ours) - shared][-count:] if count > 0 else []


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
