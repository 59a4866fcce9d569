"""The denoiser: FLUX's layout and weight names at width 128, with one head and no pooled vector."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, TEXT_WIDTH = 128, 512
TEXT_ROWS = 128
"""ComfyUI pads this encoder's output with zeros to 128 rows."""

_GRID = (8, 16)  # the image's patches, down and across
_PATCHES = math.prod(_GRID)
_PATCH_WIDTH = 16 * 2 * 2  # the latent's channels at 2 x 2 places
_TIME_WIDTH = 256
_THETA = 10_000
# As in FLUX, 8 pairs of channels have no position, 28 turn with the row, and 28 with the column.
_STILL_PAIRS, _PAIRS_PER_AXIS = 8, 28


class Context(NamedTuple):
    """What every block of one forward pass is given."""

    time: Tensor  # [n, 1, width]
    cos: Tensor  # [rows, width / 2], of the rotary position embedding
    sin: Tensor
    bias: Tensor  # [rows] or [rows, rows], added to the attention scores


def condense(text: Tensor, rows_apart: int = 0) -> tuple[Tensor, Tensor]:
    """Replaces the rows of padding that all prompts share with a single row.

    Returns the text [n, rows, 512], and the attention bias [rows] that gives the single row the
    weight of them all. The result is the same, since text has no position. The last `rows_apart` rows
    stay as they are, and last, so that each can take an offset of its own.
    """
    text, apart = text.split([text.shape[1] - rows_apart, rows_apart], 1)
    used = text.any(-1).any(0)
    bias = torch.zeros(int(used.sum()) + 1)
    bias[-1] = (~used).sum().log()
    condensed = functional.pad(text[:, used], (0, 0, 0, 1))
    return torch.cat((condensed, apart), 1), functional.pad(bias, (0, rows_apart))


def _condense_masked(text: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Does `condense` for prompts laid side by side under an attention mask.

    The bias [rows, rows] covers the image too, and includes the mask.
    """
    used = text.any(-1).any(0).view(-1, TEXT_ROWS)  # [prompts, 128]
    copies = used.float()
    copies[:, -1] += (~used).sum(1)
    copies = functional.pad(copies.flatten(), (0, _PATCHES), value=1)
    kept = copies > 0
    return text[:, kept[: text.shape[1]]], mask[0, kept][:, kept] + copies[kept].log()


def _frequencies(count: int) -> Tensor:
    return _THETA ** -(torch.arange(count) / count)


def _patch_angles() -> Tensor:
    """Returns the rotary angles [patches, width / 2]."""
    rows, columns = torch.cartesian_prod(*map(torch.arange, _GRID)).split(1, 1)
    rates = _frequencies(_PAIRS_PER_AXIS)
    return functional.pad(torch.cat((rows * rates, columns * rates), 1), (_STILL_PAIRS, 0))


def _embed_sigma(sigma: Tensor) -> Tensor:
    """Turns noise levels [n] into sinusoids [n, 1, 256]."""
    phases = 1000 * sigma[:, None, None] * _frequencies(_TIME_WIDTH // 2)
    return torch.cat((phases.cos(), phases.sin()), -1)


def _rotate(states: Tensor, context: Context) -> Tensor:
    even, odd = states[..., ::2], states[..., 1::2]
    cos, sin = context.cos, context.sin
    return torch.cat((even * cos - odd * sin, even * sin + odd * cos), -1)


def _attention(query: Tensor, key: Tensor, value: Tensor, context: Context) -> Tensor:
    # It is written out, since the fused kernel's backward pass is slower on a CPU.
    scores = _rotate(query, context) @ _rotate(key, context).mT * WIDTH**-0.5
    return (scores + context.bias).softmax(-1) @ value


def _modulate(states: Tensor, shift: Tensor, scale: Tensor) -> Tensor:
    return functional.layer_norm(states, (WIDTH,), eps=1e-6) * (1 + scale) + shift


def _gelu(x: Tensor) -> Tensor:
    """Computes GELU's tanh form with a sigmoid, which compiles to faster code."""
    return x * torch.sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3))


def _group(**layers: nn.Module) -> Any:
    """Nests layers, so that their weights get FLUX's dotted names."""
    return nn.ModuleDict(layers)


def _zero_linear(outputs: int) -> nn.Linear:
    layer = nn.Linear(WIDTH, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class _QKNorm(nn.Module):
    """Splits [n, rows, 3 x width] into queries, keys and values, and normalises the first two."""

    def __init__(self) -> None:
        super().__init__()
        self.query_norm = nn.RMSNorm(WIDTH, eps=1e-6)
        self.key_norm = nn.RMSNorm(WIDTH, eps=1e-6)

    def forward(self, qkv: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        query, key, value = qkv.chunk(3, -1)
        return self.query_norm(query), self.key_norm(key), value


class _Modulation(NamedTuple):
    """How the noise level shifts, scales and gates one stream of a block. Each is [n, 1, width]."""

    shift: Tensor
    scale: Tensor
    gate: Tensor
    mlp_shift: Tensor
    mlp_scale: Tensor
    mlp_gate: Tensor


def _attention_layers() -> Any:
    return _group(qkv=nn.Linear(WIDTH, 3 * WIDTH), norm=_QKNorm(), proj=nn.Linear(WIDTH, WIDTH))


def _mlp() -> nn.Module:
    return nn.Sequential(nn.Linear(WIDTH, 4 * WIDTH), nn.GELU("tanh"), nn.Linear(4 * WIDTH, WIDTH))


def _project(states: Tensor, mod: _Modulation, attn: Any) -> tuple[Tensor, Tensor, Tensor]:
    return attn.norm(attn.qkv(_modulate(states, mod.shift, mod.scale)))


def _update(states: Tensor, attended: Tensor, mod: _Modulation, mlp: nn.Module) -> Tensor:
    states = states + mod.gate * attended
    return states + mod.mlp_gate * mlp(_modulate(states, mod.mlp_shift, mod.mlp_scale))


class _DoubleBlock(nn.Module):
    """Text and image have separate weights, and attend to each other."""

    def __init__(self) -> None:
        super().__init__()
        self.txt_mod = _group(lin=_zero_linear(6 * WIDTH))
        self.txt_attn = _attention_layers()
        self.txt_mlp = _mlp()
        self.img_mod = _group(lin=_zero_linear(6 * WIDTH))
        self.img_attn = _attention_layers()
        self.img_mlp = _mlp()

    def forward(self, text: Tensor, image: Tensor, context: Context) -> tuple[Tensor, Tensor]:
        text_mod = _Modulation(*self.txt_mod.lin(context.time).chunk(6, -1))
        image_mod = _Modulation(*self.img_mod.lin(context.time).chunk(6, -1))
        text_qkv = _project(text, text_mod, self.txt_attn)
        image_qkv = _project(image, image_mod, self.img_attn)
        query, key, value = (torch.cat(pair, 1) for pair in zip(text_qkv, image_qkv, strict=True))
        attended = _attention(query, key, value, context)
        for_text, for_image = attended.split([text.shape[1], image.shape[1]], 1)
        text = _update(text, self.txt_attn.proj(for_text), text_mod, self.txt_mlp)
        image = _update(image, self.img_attn.proj(for_image), image_mod, self.img_mlp)
        return text, image


class _SingleBlock(nn.Module):
    """Text and image are one sequence, and the attention and the MLP run side by side."""

    def __init__(self) -> None:
        super().__init__()
        self.linear1 = nn.Linear(WIDTH, (3 + 4) * WIDTH)
        self.linear2 = nn.Linear((1 + 4) * WIDTH, WIDTH)
        self.norm = _QKNorm()
        self.modulation = _group(lin=_zero_linear(3 * WIDTH))

    def forward(self, states: Tensor, context: Context) -> Tensor:
        shift, scale, gate = self.modulation.lin(context.time).chunk(3, -1)
        qkv, mlp = self.linear1(_modulate(states, shift, scale)).split([3 * WIDTH, 4 * WIDTH], -1)
        query, key, value = self.norm(qkv)
        attended = _attention(query, key, value, context)
        return states + gate * self.linear2(torch.cat((attended, _gelu(mlp)), -1))


class Denoiser(nn.Module):
    """Predicts noise minus latent."""

    def __init__(self) -> None:
        super().__init__()
        self.img_in = nn.Linear(_PATCH_WIDTH, WIDTH)
        self.txt_in = nn.Linear(TEXT_WIDTH, WIDTH)
        nn.init.normal_(self.txt_in.weight, std=0.2)  # T5's states are small
        self.time_in = _group(
            in_layer=nn.Linear(_TIME_WIDTH, WIDTH), out_layer=nn.Linear(WIDTH, WIDTH)
        )
        self.double_blocks = nn.ModuleList(_DoubleBlock() for _ in range(2))
        self.single_blocks = nn.ModuleList(_SingleBlock() for _ in range(4))
        modulation = nn.Sequential(nn.SiLU(), _zero_linear(2 * WIDTH))
        self.final_layer = _group(linear=_zero_linear(_PATCH_WIDTH), adaLN_modulation=modulation)
        self.patch_angles = _patch_angles()

    def forward(
        self,
        latent: Tensor,
        sigma: Tensor,
        text: Tensor,
        mask: Tensor | None = None,
        rows_apart: int = 0,
    ) -> Tensor:
        """`latent` is [n, 16, 16, 32], `sigma` [n], and `text` [n, rows, 512], padded with zeros."""
        if mask is None:
            text, bias = condense(text, rows_apart)
            bias = functional.pad(bias, (0, _PATCHES))
        else:
            text, bias = _condense_masked(text, mask)
        text_rows = text.shape[1]
        time = self.time_in.out_layer(functional.silu(self.time_in.in_layer(_embed_sigma(sigma))))
        angles = functional.pad(self.patch_angles, (0, 0, text_rows, 0))  # text has no position
        context = Context(functional.silu(time), angles.cos(), angles.sin(), bias)

        text = self.txt_in(text)
        # [n, patches, width]
        image = self.img_in(functional.pixel_unshuffle(latent, 2).flatten(2).mT)
        for block in self.double_blocks:
            text, image = block(text, image, context)
        states = torch.cat((text, image), 1)
        for block in self.single_blocks:
            states = block(states, context)

        shift, scale = self.final_layer.adaLN_modulation(time).chunk(2, -1)
        patches = self.final_layer.linear(_modulate(states[:, text_rows:], shift, scale))
        return functional.pixel_shuffle(patches.mT.unflatten(2, _GRID), 2)
