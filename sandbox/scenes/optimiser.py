"""The training loop of every part of the scenes model."""

from collections.abc import Callable
from pathlib import Path
from time import monotonic

import torch
from safetensors.torch import save
from torch import Tensor, nn

from ...common.files import write_atomically

Loss = Callable[[], Tensor]


@torch.no_grad()
def _muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    """Muon, in float32. torch's own runs in bfloat16, which most CPUs only emulate."""
    assert weight.grad is not None
    update = weight.grad.lerp(momentum.lerp_(weight.grad, 0.05), 0.95)
    tall = update.shape[0] > update.shape[1]
    update = (update.T if tall else update) / update.norm().clamp(1e-7)
    for _ in range(5):
        gram = update @ update.T
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    weight.mul_(1 - 0.02 * rate)
    weight.sub_(update.T if tall else update, alpha=0.2 * max(weight.shape) ** 0.5 * rate)


def optimise(model: nn.Module, loss: Loss, seconds: float, rate: float, path: Path) -> None:
    """Warms up, holds, then decays to zero as the time runs out. Saves a moving average as it goes."""
    weights = dict(model.named_parameters())
    momenta = {
        name: torch.zeros_like(weight)
        for name, weight in weights.items()
        if weight.ndim == 2 and "blocks" in name and "mod" not in name
    }
    rest = [weight for name, weight in weights.items() if name not in momenta]
    adam = torch.optim.Adam(rest, rate, (0.9, 0.98), fused=True)
    average = {name: weight.detach().clone() for name, weight in weights.items()}
    end, step, losses = monotonic() + seconds, 0, []

    def store() -> None:
        write_atomically(path, save({name: weight.half() for name, weight in average.items()}))

    while (left := (end - monotonic()) / seconds) > 0:
        step += 1
        model.zero_grad()
        for _ in range(3):
            (value := loss()).backward()
            losses.append(value.item())
        nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        now = adam.param_groups[0]["lr"] = rate * min(1, step / 30, left / 0.8)
        adam.step()
        for name, weight in weights.items():
            if name in momenta:
                _muon_step(weight, momenta[name], now)
            average[name].lerp_(weight.detach(), 0.02)
        if step % 50 == 0:
            print(f"step {step}, {left:.0%} left, loss {sum(losses) / len(losses):.4f}", flush=True)
            losses.clear()
            store()
    store()
