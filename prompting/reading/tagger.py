"""A small network that says who is in a prompt, and which words name them.

It reads bundled word vectors, beside the lexicon's flags, the names in `figures` and each word's
shape. `tools/tagger` trains it. A change to any feature or number here needs a new training.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from .figures import places_of_names
from .syntax import is_in_a_placeholder
from .word_kinds import WordKind
from .words import Tag, Word

WEIGHTS = Path(__file__).with_name("tagger.safetensors")
VECTORS = Path(__file__).with_name("vectors.safetensors")

VECTOR_WIDTH = 96
MEANING_FEATURES = 2 * VECTOR_WIDTH
"""A word's features start with two word vectors."""
_SIZE_FEATURES = 3
_TYPING_FEATURES = 9
_FEATURES = MEANING_FEATURES + len(WordKind) + _SIZE_FEATURES + _TYPING_FEATURES
_VECTOR_SCALE = 32  # the vectors are stored as bytes
_MAX_ADD_ON_CHARACTERS = 1000
# On a long prompt, a second network costs the most, so it is asked only if the first is in doubt.
_LONG_PROMPT = 150  # words and punctuation marks
_SURE = 0.9

_WIDTH = 192
_DROPOUT = 0.25
_SKIP_WEIGHT = 0.5  # of a word's own features, beside its context
_TAG_WEIGHT = 4  # of the tags, beside the states, in the summary of a prompt


class Shows(IntEnum):
    """What a prompt is a picture of."""

    NOBODY = 0
    PERSON = 1
    NAMED = 2
    """A particular person, real or fictional."""


@dataclass(frozen=True)
class Token:
    """A word as the network sees it."""

    text: str
    flags: WordKind
    typed: str
    """As it stands in the prompt, with the underscore that follows it, if one does."""
    is_a_placeholder: bool = False


@dataclass(frozen=True)
class Chances:
    """The network's probabilities for one prompt."""

    shows: np.ndarray
    """[Shows]"""
    tags: np.ndarray
    """[words, Tag]"""
    best: np.ndarray
    """[words]: that the word is the best one for the main person."""


class Network(nn.Module):
    """A two-way LSTM over a prompt's words."""

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Sequential(nn.Linear(_FEATURES, _WIDTH), nn.GELU(), nn.Dropout(_DROPOUT))
        self.context = nn.LSTM(
            _WIDTH,
            _WIDTH // 2,
            num_layers=2,
            batch_first=True,
            dropout=_DROPOUT,
            bidirectional=True,
        )
        self.dropout = nn.Dropout(_DROPOUT)
        self.tags = nn.Linear(_WIDTH, len(Tag) + 1)  # the last output is for `best`
        self.shows = nn.Linear(_WIDTH + len(Tag), len(Shows))

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Returns the logits of `shows`, `tags` and `best`, from [prompts, words, features]."""
        words = self.words(features)
        in_context, _ = self.context(words)
        states = self.dropout(in_context + _SKIP_WEIGHT * words)
        tags, best = self.tags(states).split(len(Tag), -1)
        summary = torch.cat((states, _TAG_WEIGHT * tags.softmax(-1)), -1).amax(1)
        return self.shows(summary), tags, best[..., 0]


def predict(tokens: Sequence[Token], add_ons: str) -> Chances:
    """Returns the mean of the bundled networks. `add_ons` names the prompt's LoRAs and embeddings."""
    features = features_of(tokens, add_ons)[None]
    with torch.inference_mode():
        first, *others = _networks()
        outputs = [first(features)]
        is_sure = outputs[0][0].softmax(-1).max() > _SURE
        if len(tokens) < _LONG_PROMPT or not is_sure:
            outputs += [network(features) for network in others]
        shows, tags, best = map(torch.cat, zip(*outputs, strict=True))
        return Chances(
            shows=shows.softmax(-1).mean(0).numpy(),
            tags=tags[:, :-1].softmax(-1).mean(0).numpy(),
            best=best[:, :-1].sigmoid().mean(0).numpy(),
        )


def tokens_of(prompt: str, words: Sequence[Word]) -> list[Token]:
    tokens = []
    for word in words:
        end = word.end + 1 if prompt.startswith("_", word.end) else word.end
        typed = prompt[word.start : end]
        tokens.append(Token(word.text, word.flags, typed, is_in_a_placeholder(prompt, word.start)))
    return tokens


def features_of(tokens: Sequence[Token], add_ons: str) -> Tensor:
    """Returns [words + 1, features]. The last row is zeros, which marks the end.

    The last column marks the names in `figures.txt`.
    """
    table = np.zeros((len(tokens) + 1, _FEATURES), np.float32)
    add_ons = add_ons[:_MAX_ADD_ON_CHARACTERS]
    in_a_known_name = set(places_of_names([token.text for token in tokens]))
    for row, token in enumerate(tokens):
        is_in_an_add_on = len(token.text) > 2 and token.text.replace(" ", "") in add_ons
        earliness = 1 / (1 + row / 8)  # 1 for the first word, and a half for the ninth
        table[row, :-_TYPING_FEATURES] = word_features(token.text, token.flags)
        table[row, -_TYPING_FEATURES:] = (
            token.typed[0].isupper(),
            token.typed.isupper(),
            token.typed.endswith(("'s", "\u2019s", "s'")),
            "_" in token.typed,
            is_in_an_add_on,
            bool(add_ons),
            earliness,
            token.is_a_placeholder,
            row in in_a_known_name,
        )
    return torch.from_numpy(table)


@lru_cache(maxsize=16384)
def word_features(text: str, flags: WordKind) -> np.ndarray:
    """Returns the features that are the same wherever the word stands: meaning, flags and size."""
    splitter, vectors = _word_vectors()
    parts = text.replace("-", " ").split() or [text]
    pieces_by_part = [[piece.id for piece in splitter.tokenize(part)] for part in parts]
    pieces = [piece for part in pieces_by_part for piece in part]
    head_piece = pieces_by_part[-1][0]
    meaning = np.concatenate([vectors[head_piece], vectors[pieces].mean(0)]) / _VECTOR_SCALE
    bits = (flags.value >> np.arange(len(WordKind))) & 1
    rarity = min(len(pieces) - len(parts), 4) / 2  # a rare word splits into more pieces
    size = [rarity, len(parts) > 1, any(map(str.isdigit, text))]
    return np.concatenate([meaning, bits, size], dtype=np.float32)


@cache
def _word_vectors() -> tuple[Any, np.ndarray]:
    """Returns what splits a word into pieces, and the vector of each piece."""
    from tokenizers.models import WordPiece

    stored = load_file(VECTORS)
    pieces = stored["pieces"].numpy().tobytes().decode().split("\n")
    splitter = WordPiece({piece: row for row, piece in enumerate(pieces)}, unk_token="[UNK]")
    return splitter, stored["vectors"].numpy()


@cache
def _networks() -> nn.ModuleList:
    weights = load_file(WEIGHTS)
    members = {name.partition(".")[0] for name in weights}
    with torch.random.fork_rng([]):  # so that building them leaves the host's seed alone
        networks = nn.ModuleList(Network() for _ in members)
    networks.load_state_dict(weights)
    return networks.eval().requires_grad_(False)
