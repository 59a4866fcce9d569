"""What RIIDL needs of a denoiser, and the hooks through which it reaches the hidden states."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import torch
from torch import Tensor, nn

from .conditioning import Conditioning

Edit = Callable[[str, Tensor], Tensor | None]
"""Given a site and its image states [images, positions, width], the offset [images, width] to add."""


class Denoiser(Protocol):
    @property
    def family(self) -> str:
        """A name for users, equal for networks of the same architecture and size."""

    @property
    def sites(self) -> list[str]:
        """The places that can take an offset, from the earliest to the latest."""

    def sigmas(self, steps: int) -> Tensor:
        """A sampling schedule: `steps` falling noise levels, then 0."""

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        """Latents at the top of the schedule."""

    def slope(
        self, latent: Tensor, sigma: Tensor, conditioning: Conditioning, edit: Edit | None = None
    ) -> Tensor:
        """The network's own output, noise or velocity: the slope that an Euler step follows."""


@dataclass(frozen=True)
class HookPoint:
    """Where a site's states pass: an argument of a DiT's block, or a UNet layer's output."""

    module: nn.Module
    argument: int | str | None = None
    first_image_token: int = 0


@contextmanager
def editing(taps: Mapping[str, HookPoint], edit: Edit) -> Iterator[set[str]]:
    """Offset the hidden states during one pass, leaving no trace. Gives the sites that it reached."""
    reached: set[str] = set()

    def before(site: str, tap: HookPoint, _: nn.Module, args: tuple, kwargs: dict) -> Any:
        reached.add(site)
        given: Any = kwargs if isinstance(tap.argument, str) else list(args)
        states, first = given[tap.argument], tap.first_image_token
        if (offset := edit(site, states[:, first:])) is None:
            return None
        images = states[:, first:] + offset.to(states)[:, None]
        given[tap.argument] = torch.cat([states[:, :first], images], 1) if first else images
        return (args, given) if given is kwargs else (tuple(given), kwargs)

    def after(site: str, _: nn.Module, __: tuple, states: Tensor) -> Tensor:
        reached.add(site)
        offset = edit(site, states.flatten(2).transpose(1, 2))
        return states if offset is None else states + offset.to(states)[:, :, None, None]

    with ExitStack() as hooks:
        for site, tap in taps.items():
            hooks.enter_context(
                tap.module.register_forward_hook(partial(after, site))
                if tap.argument is None
                else tap.module.register_forward_pre_hook(
                    partial(before, site, tap), with_kwargs=True
                )
            )
        yield reached
