"""An encoder whose right answers can be worked out by hand."""

import zlib

import torch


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
