"""What RIIDL needs of a denoiser, and the hooks through which it changes the hidden states.

A site is a place in the network where an offset can be added, such as the picture's rows at the
input of one block. Each block of a DiT has a text site too, which is the prompt's rows there.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import torch
from torch import Tensor, nn

from .conditioning import Conditioning

MAX_TEXT_ROWS = 24
"""The most rows of a text site that get offsets. They are its last, which are usually padding."""
_TEXT_SUFFIX = ".text"

Edit = Callable[[str, Tensor], Tensor | None]
"""Takes a site's name and the images' states there, [images, positions, width]. Returns the offset
[images, width] to add at every position, or [images, rows, width] to add to the last rows, or None
to leave the states alone."""


def text_site(site: str) -> str:
    """Returns the name of the text site in the same block."""
    return site + _TEXT_SUFFIX


def is_text_site(site: str) -> bool:
    return site.endswith(_TEXT_SUFFIX)


class Denoiser(Protocol):
    """An image model's network, as RIIDL's training runs it."""

    @property
    def family(self) -> str:
        """A name for users, equal for networks of the same architecture and size."""

    @property
    def sites(self) -> list[str]:
        """The names of the sites of the picture's states, from the earliest to the latest."""

    @property
    def has_text_sites(self) -> bool:
        """Whether the prompt's rows pass through the same blocks, as in a DiT."""

    @property
    def cfg(self) -> float:
        """The guidance scale that suits the model."""

    def sigmas(self, steps: int) -> Tensor:
        """Returns a sampling schedule: `steps` falling noise levels, then 0."""

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        """Returns `count` latents at the schedule's highest noise level."""

    def add_noise(self, latent: Tensor, noise: Tensor, sigma: Tensor) -> Tensor:
        """Returns finished latents as they would be at these noise levels."""

    def slope(
        self, latent: Tensor, sigma: Tensor, conditioning: Conditioning, edit: Edit | None = None
    ) -> Tensor:
        """Returns the network's output, noise or velocity: the slope that an Euler step follows."""


@torch.no_grad()
def states_at(
    sites: Collection[str],
    denoiser: Denoiser,
    latent: Tensor,
    sigma: Tensor,
    conditioning: Conditioning,
) -> dict[str, Tensor]:
    """Runs the denoiser once, and returns its states at these sites, on the CPU."""
    kept = {}

    def keep(site: str, states: Tensor) -> None:
        if site in sites:
            kept[site] = states.float().cpu().clone()

    denoiser.slope(latent, sigma, conditioning, keep)
    return kept


@dataclass(frozen=True)
class HookPoint:
    """Where a site's states pass: an argument of a DiT's block, or the output of a UNet's layer."""

    module: nn.Module
    argument: int | str | None = None
    """The position or name of the argument that holds the states. None means the output."""
    first_row: int = 0
    end_row: int | None = None
    """Where the site's rows begin and end, in an argument that holds both the text and the picture."""


@contextmanager
def editing(
    hook_points: Mapping[str, HookPoint], edit: Edit, in_place: bool = False
) -> Iterator[set[str]]:
    """Offsets the hidden states at these sites while the context is open.

    Yields a set that collects the sites which the network really passed. `in_place` saves a copy
    for each block, where nothing needs its input afterwards and every image has rows of its own.
    """
    reached: set[str] = set()

    def noting_edit(site: str, states: Tensor) -> Tensor | None:
        reached.add(site)
        return edit(site, states)

    with ExitStack() as hooks:
        for site, point in hook_points.items():
            get_offset = partial(noting_edit, site)
            if point.argument is None:
                hook = point.module.register_forward_hook(partial(_offset_output, get_offset))
            else:
                hook = point.module.register_forward_pre_hook(
                    partial(_offset_argument, get_offset, point, in_place), with_kwargs=True
                )
            hooks.enter_context(hook)
        yield reached


def _offset_output(
    get_offset: Callable[[Tensor], Tensor | None], module: nn.Module, args: tuple, output: Tensor
) -> Tensor:
    """A forward hook for a UNet's layer, whose output is [images, channels, height, width]."""
    offset = get_offset(output.flatten(2).transpose(1, 2))
    if offset is None:
        return output
    return output + offset.to(output)[:, :, None, None]


def _offset_argument(
    get_offset: Callable[[Tensor], Tensor | None],
    point: HookPoint,
    in_place: bool,
    module: nn.Module,
    args: tuple,
    kwargs: dict,
) -> tuple[tuple, dict] | None:
    """A forward pre-hook for a DiT's block, whose states are [images, tokens, width]."""
    positional = list(args)
    arguments: Any = kwargs if isinstance(point.argument, str) else positional
    states = arguments[point.argument]
    end = states.shape[1] if point.end_row is None else point.end_row
    offset = get_offset(states[:, point.first_row : end])
    if offset is None:
        return None
    if offset.ndim == 2:
        start, offset = point.first_row, offset[:, None]
    else:
        start = max(point.first_row, end - offset.shape[1])
        offset = offset[:, start - end :]
    if in_place:
        states[:, start:end] += offset.to(states)
        return None
    states = states.expand(max(len(states), len(offset)), -1, -1)  # one prompt may serve all images
    changed = states[:, start:end] + offset.to(states)
    arguments[point.argument] = torch.cat([states[:, :start], changed, states[:, end:]], 1)
    return tuple(positional), kwargs
