"""The host's CLIP object as an `Encoder`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from ...casting.errors import EvenhandError
from ...vectors.conditioning import Conditioning
from ...vectors.steering import NO_POOLED_REMEDY
from ...vectors.streams import Encoded, Stream
from .pooling import Pooler


@dataclass(frozen=True)
class _Family:
    name: str
    token_width: int
    pooled: dict[str, int] = field(default_factory=dict)
    """The CLIP models whose pooled vectors the denoiser reads, in order, with their widths."""
    rows: tuple[dict[str, int], ...] = ()
    """The token tensor from top to bottom: the encoders that lie side by side, with their widths."""


_CLIPS, _T5 = {"l": 768, "g": 1280}, {"t5xxl": 4096}

# By class name, since other families subclass these to make something else.
_FAMILIES = {
    "FluxClipModel": _Family("FLUX.1", 4096, {"l": 768}, (_T5,)),
    "SD3ClipModel": _Family("SD3", 4096, _CLIPS, (_CLIPS, _T5)),
    "SDXLClipModel": _Family("SDXL", 2048, {"g": 1280}, (_CLIPS,)),
    "SDXLRefinerClipModel": _Family("SDXL refiner", 1280, {"g": 1280}, ({"g": 1280},)),
    "SD1ClipModel": _Family("SD1.x", 768, {}, ({"l": 768},)),
    "SD2ClipModel": _Family("SD2", 1024, {}, ({"h": 1024},)),
}


_REMEMBERED = 16
_recent: WeakKeyDictionary[Any, dict[str, Encoded]] = WeakKeyDictionary()


class HostEncoder:
    def __init__(self, clip: Any) -> None:
        if clip is None:
            raise EvenhandError(
                "`clip` is empty: the checkpoint holds no text encoder. Use a CLIP loader."
            )
        self.clip, self.model = clip, clip.cond_stage_model
        # The host configures a family through a subclass with a trailing underscore.
        name = type(self.model).__name__.rstrip("_")
        self.known = name in _FAMILIES
        self.layout = _FAMILIES.get(name) or _Family(name, 0)
        self.poolers = {
            key: Pooler(part, clip.patcher.load_device)
            for key in self.layout.pooled
            if (part := getattr(self.model, f"clip_{key}", None)) is not None
        }

    @property
    def family(self) -> str:
        if len(self.layout.pooled) < 2:
            return self.layout.name
        parts = " + ".join(f"CLIP-{key.upper()}" for key in self.poolers)
        return f"{self.layout.name} ({parts or 'T5 alone'})"

    @property
    def token_width(self) -> int:
        return self.layout.token_width

    @property
    def uses_pooled(self) -> bool:
        return bool(self.poolers)

    def pooled(self, prompts: Sequence[str]) -> Tensor:
        """The stock encode's pooled vectors, without running T5."""
        if not self.poolers:
            raise EvenhandError(
                f"Tables steer through the pooled CLIP vector of FLUX.1, SD3.5 or SDXL, but `clip` "
                f"is {self.family}, whose model ignores that vector or has none. {NO_POOLED_REMEDY}"
            )
        self.clip.load_model()  # or another clone's LoRA answers
        self.model.reset_clip_options()
        self.model.set_clip_options({"execution_device": self.clip.patcher.load_device})
        parts = [
            self.poolers[key](self._first_chunks(key, prompts))
            if key in self.poolers
            else torch.zeros(len(prompts), width)
            for key, width in self.layout.pooled.items()
        ]
        return torch.cat(parts, dim=1)

    def _first_chunks(self, key: str, prompts: Sequence[str]) -> list[Any]:
        tokenizer = getattr(self.clip.tokenizer, f"clip_{key}")
        return [tokenizer.tokenize_with_weights(prompt)[0] for prompt in prompts]

    def encode(self, prompt: str) -> Conditioning:
        """What the stock CLIPTextEncode gives."""
        return self.clip.encode_from_tokens_scheduled(self.clip.tokenize(prompt))

    def encode_streams(self, prompt: str) -> Encoded:
        """Remembered, since the cast changes on every run and T5 should not be loaded again for that."""
        recent = _recent.setdefault(self.clip, {})
        recent[prompt] = recent.pop(prompt) if prompt in recent else self._encode_streams(prompt)
        if len(recent) > _REMEMBERED:
            del recent[next(iter(recent))]
        return recent[prompt]

    def _encode_streams(self, prompt: str) -> Encoded:
        tokens = self.clip.tokenize(prompt)
        conditioning = self.clip.encode_from_tokens_scheduled(tokens)
        _, length, width = conditioning[0][0].shape[-3:]
        if not self.known:
            return Encoded(conditioning, (self._only_stream(tokens, length, width),))
        streams, row = [], 0
        for band in self.layout.rows:
            column, chunks = 0, []
            for key, columns in band.items():
                if (
                    part := getattr(self.model, key if key == "t5xxl" else f"clip_{key}")
                ) is not None:
                    chunks, end = _ids(tokens[key]), part.special_tokens["end"]
                    streams.append(
                        Stream.of(key, range(column, column + columns), chunks, end, row)
                    )
                column += columns
            row += sum(map(len, chunks))
        if row != length:
            raise EvenhandError(
                f"{self.family} gave {length} token rows where {row} were expected. Is "
                "another node changing it?"
            )
        return Encoded(conditioning, tuple(streams))

    def _only_stream(self, tokens: dict[str, Any], length: int, width: int) -> Stream:
        """For a family with one encoder. Some drop a system prompt, so rows count from the end."""
        name, chunks = next(iter(tokens.items()))
        ids = [token for chunk in _ids(chunks) for token in chunk][-length:]
        if len(tokens) > 1 or len(ids) != length:
            raise EvenhandError(
                f"RICE cannot tell where {self.family} puts its tokens. Use Rewrite Prompt."
            )
        end = length - 1
        if ids[-2:] == ids[-1:] * 2:  # a run of one token at the end is padding
            while end and ids[end] == ids[-1]:
                end -= 1
        return Stream(
            name, range(width), dict(enumerate(ids[:end])), (end,), tuple(range(end + 1, length))
        )


def _ids(chunks: list[Any]) -> list[list[int]]:
    """A textual inversion's vectors have no id."""
    return [[token if isinstance(token, int) else -1 for token, *_ in chunk] for chunk in chunks]
