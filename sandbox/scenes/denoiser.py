"""The denoiser: FLUX's layout and names at width 128, with one head and no pooled vector."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, TEXT_WIDTH = 128, 512
TEXT_ROWS = 128
"""ComfyUI pads this encoder's output with zeros to 128 rows."""
_GRID = (8, 16)


def condense(text: Tensor) -> tuple[Tensor, Tensor]:
    """Drops the zero rows that all prompts have, but for one that stands for them all.

    Returns the rows, and the attention bias [rows] that weights that one. Text has no position.
    """
    used = text.any(-1).any(0)
    bias = torch.zeros(int(used.sum()) + 1)
    bias[-1] = (~used).sum().log()
    return functional.pad(text[:, used], (0, 0, 0, 1)), bias


def _condense_masked(text: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """The same for prompts side by side under a mask on attention, which becomes part of the bias."""
    used = text.any(-1).any(0).view(-1, TEXT_ROWS)
    weights = used.float()
    weights[:, -1] += (~used).sum(1)
    weights = functional.pad(weights.flatten(), (0, math.prod(_GRID)), value=1)
    kept = weights > 0
    return text[:, kept[: text.shape[1]]], mask[0, kept][:, kept] + weights[kept].log()


def _norm(states: Tensor, shift: Tensor, scale: Tensor) -> Tensor:
    return functional.layer_norm(states, (WIDTH,), eps=1e-6) * (1 + scale) + shift


def _named(**parts: nn.Module) -> Any:
    return nn.ModuleDict(parts)


def _zeros(outputs: int) -> nn.Linear:
    layer = nn.Linear(WIDTH, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class _Heads(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query_norm, self.key_norm = nn.RMSNorm(WIDTH, 1e-6), nn.RMSNorm(WIDTH, 1e-6)

    def forward(self, qkv: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        query, key, value = qkv.chunk(3, -1)
        return self.query_norm(query), self.key_norm(key), value


def _attend(query: Tensor, key: Tensor, value: Tensor, turn: Tensor, bias: Tensor) -> Tensor:
    def rotated(states: Tensor) -> Tensor:
        (even, odd), (cos, sin) = (states[..., ::2], states[..., 1::2]), turn
        return torch.cat((even * cos - odd * sin, even * sin + odd * cos), -1)

    # Written out, since the fused kernel's backward pass is slower on a CPU.
    return (rotated(query) @ rotated(key).mT * WIDTH**-0.5 + bias).softmax(-1) @ value


class _Double(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.sides = []
        for side in ("txt", "img"):
            parts = {
                "mod": _named(lin=_zeros(6 * WIDTH)),
                "attn": _named(
                    qkv=nn.Linear(WIDTH, 3 * WIDTH), norm=_Heads(), proj=nn.Linear(WIDTH, WIDTH)
                ),
                "mlp": nn.Sequential(
                    nn.Linear(WIDTH, 4 * WIDTH), nn.GELU("tanh"), nn.Linear(4 * WIDTH, WIDTH)
                ),
            }
            for name, part in parts.items():
                self.add_module(f"{side}_{name}", part)
            self.sides.append(tuple(parts.values()))

    def forward(
        self, text: Tensor, image: Tensor, time: Tensor, turn: Tensor, bias: Tensor
    ) -> list[Tensor]:
        both = text, image
        sides = [
            (states, mod.lin(time).chunk(6, -1), attn, mlp)
            for states, (mod, attn, mlp) in zip(both, self.sides, strict=True)
        ]
        heads = [attn.norm(attn.qkv(_norm(x, *mod[:2]))) for x, mod, attn, _ in sides]
        query, key, value = (torch.cat(pair, 1) for pair in zip(*heads, strict=True))
        seen = _attend(query, key, value, turn, bias).split([x.shape[1] for x in both], 1)
        done = []
        for (states, mod, attn, mlp), part in zip(sides, seen, strict=True):
            states = states + mod[2] * attn.proj(part)
            done.append(states + mod[5] * mlp(_norm(states, *mod[3:5])))
        return done


class _Single(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.linear1, self.linear2 = nn.Linear(WIDTH, 7 * WIDTH), nn.Linear(5 * WIDTH, WIDTH)
        self.norm, self.modulation = _Heads(), _named(lin=_zeros(3 * WIDTH))

    def forward(self, states: Tensor, time: Tensor, turn: Tensor, bias: Tensor) -> Tensor:
        shift, scale, gate = self.modulation.lin(time).chunk(3, -1)
        qkv, wide = self.linear1(_norm(states, shift, scale)).split([3 * WIDTH, 4 * WIDTH], -1)
        query, key, value = self.norm(qkv)
        seen = _attend(query, key, value, turn, bias)
        # GELU's tanh form as a sigmoid, which compiles to faster code.
        wide = wide * torch.sigmoid(math.sqrt(8 / math.pi) * (wide + 0.044715 * wide**3))
        return states + gate * self.linear2(torch.cat((seen, wide), -1))


class Denoiser(nn.Module):
    """Predicts noise minus latent."""

    def __init__(self) -> None:
        super().__init__()
        self.img_in, self.txt_in = nn.Linear(64, WIDTH), nn.Linear(TEXT_WIDTH, WIDTH)
        nn.init.normal_(self.txt_in.weight, std=0.2)  # T5's states are small
        self.time_in = _named(in_layer=nn.Linear(256, WIDTH), out_layer=nn.Linear(WIDTH, WIDTH))
        self.double_blocks = nn.ModuleList(_Double() for _ in range(2))
        self.single_blocks = nn.ModuleList(_Single() for _ in range(4))
        modulation = nn.Sequential(nn.SiLU(), _zeros(2 * WIDTH))
        self.final_layer = _named(linear=_zeros(64), adaLN_modulation=modulation)
        rates = 10000 ** -(torch.arange(28) / 28)
        rows, columns = torch.cartesian_prod(*map(torch.arange, _GRID)).split(1, 1)
        self.angles = functional.pad(torch.cat((rows * rates, columns * rates), 1), (8, 0))

    def forward(
        self, latent: Tensor, sigma: Tensor, text: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """`text` is [n, rows, 512], padded with zeros as the host pads it."""
        if mask is None:
            text, bias = condense(text)
            bias = functional.pad(bias, (0, len(self.angles)))
        else:
            text, bias = _condense_masked(text, mask)
        rows = text.shape[1]
        phases = 1000 * sigma[:, None, None] * 10000 ** -(torch.arange(128) / 128)
        time = self.time_in.in_layer(torch.cat((phases.cos(), phases.sin()), -1))
        time = self.time_in.out_layer(functional.silu(time))
        angles = functional.pad(self.angles, (0, 0, rows, 0))
        shared = functional.silu(time), torch.stack((angles.cos(), angles.sin())), bias
        both = [self.txt_in(text), self.img_in(functional.pixel_unshuffle(latent, 2).flatten(2).mT)]
        for block in self.double_blocks:
            both = block(*both, *shared)
        states = torch.cat(both, 1)
        for block in self.single_blocks:
            states = block(states, *shared)
        shift, scale = self.final_layer.adaLN_modulation(time).chunk(2, -1)
        patches = self.final_layer.linear(_norm(states[:, rows:], shift, scale))
        return functional.pixel_shuffle(patches.mT.unflatten(2, _GRID), 2)
