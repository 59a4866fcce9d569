"""An encoder whose right answers can be worked out by hand."""

import zlib

import torch

from evenhand.vectors.streams import Encoded, Stream


def word_vector(word, width=16, salt=0):
    generator = torch.Generator().manual_seed(zlib.crc32(word.encode()) + salt)
    return torch.randn(width, generator=generator)


class WordEncoder:
    """Each word is a token, and the pooled vector is their sum. Articles count for nothing."""

    token_width = 16

    def __init__(self, family="words", salt=0):
        self.family, self.salt = family, salt

    def _tokens(self, prompt):
        words = [word for word in prompt.replace(",", " ").split() if word not in ("a", "an")]
        return torch.stack([word_vector(word, salt=self.salt) for word in words])

    def pooled(self, prompts):
        return torch.stack([self._tokens(prompt).sum(0) for prompt in prompts])

    def encode(self, prompt):
        return [[self._tokens(prompt)[None], {"pooled_output": self.pooled([prompt])}]]


class CausalEncoder:
    """Like a language model: no pooled vector and no padding, but an end token that sums it all."""

    family, token_width, uses_pooled = "causal", 16, False

    def __init__(self, padded_to=0):
        self.padded_to = padded_to

    def encode_streams(self, prompt):
        words = [word for word in prompt.replace(",", " ").split() if word not in ("a", "an")]
        states = [word_vector(word) for word in words]
        tail = max(1, self.padded_to - len(words))
        tokens = torch.stack(states + [sum(states)] * tail)[None]
        options = {} if self.padded_to else {"attention_mask": torch.ones(tokens.shape[:2])}
        ids = [zlib.crc32(word.encode()) for word in words] + [0] * tail
        return Encoded([[tokens, options]], (Stream.of("lm", range(16), [ids], 0),))
