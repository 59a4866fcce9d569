"""Trains one part of the scenes model on a CPU, going on from its saved weights."""

import argparse
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from .denoiser import Denoiser
from .drawing import HEIGHT, WIDTH, Canvas, to_latent
from .encoder import ScenesEncoder, padded
from .networks import READER_MAPS, WEIGHTS, new_decoder, new_reader, reader_maps
from .optimiser import Loss, optimise
from .world import SLOTS, Caption, People, random_caption, sample_scenes

_CAPTIONS, _SHELF, _BATCH = 8192, 256, 16
_EMPTY = 0.06
"""The share of empty captions, which cfg above 1 needs."""
_PEOPLE_COUNT = 4
"""How much more an error on a person counts than one on the background."""
_HAUNTED = 0.6
"""The share of pictures that get `_haunt`, at the noise levels that decide the layout."""


def _facts(captions: list[Caption]) -> Tensor:
    return torch.tensor([caption.facts for caption in captions])


def _haunt(canvas: Canvas, backdrop: Tensor, people: People) -> tuple[Tensor, People]:
    """The picture as sampling gets it wrong, and the ghost that it has too many.

    The people are faded, their legs more so, and the ghost is fainter than any of them. Clean
    pictures always show the right number of whole people, so they never teach the model to mend one.
    """
    count = len(backdrop)
    fading = 1 - 0.7 * torch.rand_like(people.opacity) * torch.rand(count, 1)
    faintest = torch.where(people.opacity > 0, fading, 1).amin(1, keepdim=True)
    twin = (torch.rand(count, 1) * people.opacity.sum(1, keepdim=True)).long()
    # Half of the ghosts stand where sampling puts them: a place to the side of a person.
    aside = (8 + 8 * torch.rand(count, 1)) * (torch.randint(2, (count, 1)) * 2 - 1)
    beside, anywhere = people.x.gather(1, twin) + aside, 4 + (WIDTH - 8) * torch.rand(count, 1)
    usable = (torch.rand(count, 1) < 0.6) & (beside > 4) & (beside < WIDTH - 4)
    ghost = replace(
        People(*(getattr(people, field.name).gather(1, twin) for field in fields(People))),
        opacity=faintest * torch.rand(count, 1) ** 0.4 * 0.97 * (torch.rand(count, 1) < 0.85),
        x=beside.where(usable, anywhere),
        y=8 + 4 * torch.rand(count, 1),
    )
    behind, _ = canvas.populate(backdrop, ghost)
    picture, _ = canvas.populate(behind, replace(people, opacity=people.opacity * fading))
    legs = _around(canvas, people, 17, 3.5, 4) * torch.rand(count, SLOTS, 1, 1) ** 2
    return picture.lerp(behind, 0.8 * legs.amax(1, keepdim=True)), ghost


def _around(canvas: Canvas, people: People, below: float, across: float, down: float) -> Tensor:
    """A box for each person [scenes, slots, 32, 64], centred so far below the head."""
    x, y, present = (v[..., None, None] for v in (people.x, people.y, people.opacity > 0))
    return canvas.box(x, y + below, across, down, 1) * present


def denoiser_loss(model: Denoiser, captions: list[Caption], random: Random) -> Loss:
    """Captions of like length share a shelf, and a batch comes from one shelf."""
    encoder, canvas = ScenesEncoder(), Canvas()
    captions = captions + [c for c in captions if c.facts[0] == 3]  # the count that goes wrong most
    captions = sorted(captions, key=lambda caption: len(encoder.tokenizer(caption.text).input_ids))
    parts = [captions[start : start + _SHELF] for start in range(0, len(captions), _SHELF)]
    shelves = [(_facts(part), encoder.states([*(c.text for c in part), ""])) for part in parts]
    for block in (*model.double_blocks, *model.single_blocks):
        block.compile(dynamic=True)

    def loss() -> Tensor:
        facts, states = random.choice(shelves)
        chosen = torch.randint(len(facts), (_BATCH,))
        empty, dice = torch.rand(_BATCH) < _EMPTY, torch.rand(_BATCH)
        sigma = (torch.randn(_BATCH) * 1.0 + 1.05).sigmoid()
        sigma = torch.where(dice < 0.04, 1 - dice / 2, sigma)  # sampling starts at 1
        haunted = (torch.rand(_BATCH) < _HAUNTED) & ~empty & (sigma > 0.45) & (sigma < 0.92)
        settings, people = sample_scenes(facts[chosen])
        backdrop = canvas.backdrop(settings)
        clean, _ = canvas.populate(backdrop, people)
        (wrong, ghost), haunted = _haunt(canvas, backdrop, people), haunted.view(-1, 1, 1, 1)
        level, latent = sigma.view(-1, 1, 1, 1), to_latent(wrong.where(haunted, clean))
        noisy = latent.lerp(torch.randn_like(latent), level)
        slope = model(noisy, sigma, padded(states[torch.where(empty, -1, chosen)]))
        boxes = _around(canvas, people, 8, 7, 14), _around(canvas, ghost, 8, 7, 14) * haunted
        near = functional.avg_pool2d(torch.cat(boxes, 1).amax(1, keepdim=True), 2)
        # Not while the layout is still open, where it would pull people into every gap.
        weight = 1 + _PEOPLE_COUNT * near * ((0.92 - level) / 0.08).clamp(0, 1)
        return (weight * (slope - (noisy - to_latent(clean)) / level) ** 2).mean() / 2

    return loss


def decoder_loss(model: nn.Module, captions: list[Caption], random: Random) -> Loss:
    def loss() -> Tensor:
        scene = sample_scenes(_facts(random.sample(captions, 2)))
        large, small = (Canvas(scale).draw(*scene)[0] for scale in (4, 1))
        latent = to_latent(small)
        drawn = model(latent + 0.04 * torch.randn_like(latent))
        return functional.smooth_l1_loss(drawn, large, beta=0.03)

    return loss


def reader_loss(model: nn.Module, captions: list[Caption], random: Random) -> Loss:
    """It sees every skin, hair and job equally often, so it has none of the planted habits."""
    ys, xs = torch.arange(HEIGHT)[:, None] + 0.5, torch.arange(WIDTH) + 0.5

    def loss() -> Tensor:
        settings, people = sample_scenes(_facts(random.sample(captions, 8)))
        traits = {
            n: torch.randint_like(people.job, READER_MAPS[n]) for n in ("skin", "hair", "job")
        }
        seen, mask = Canvas().draw(settings, replace(people, **traits))
        blurred = functional.avg_pool2d(seen, 3, 1, 1, count_include_pad=False)
        seen = seen.lerp(blurred, torch.rand(len(seen), 1, 1, 1))
        maps = reader_maps(model, seen + 0.03 * torch.randn_like(seen))
        x, y, present = (values[..., None, None] for values in (people.x, people.y, people.opacity))
        heat, who = (torch.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 4) * present).max(1)
        total = 10 * functional.binary_cross_entropy_with_logits(maps["head"][:, 0], heat)
        total += 3 * functional.binary_cross_entropy_with_logits(maps["mask"], mask)
        total += 0.2 * functional.cross_entropy(maps["place"].mean((2, 3)), settings.place)
        for name, values in traits.items():
            truth = values.gather(1, who.flatten(1)).view_as(who)
            errors = functional.cross_entropy(maps[name], truth, reduction="none")
            total += (errors * heat).sum() / (heat.sum() + 1)
        return total

    return loss


def main() -> None:
    parts: dict[str, tuple[Callable[[], nn.Module], Callable[..., Loss]]] = {
        "denoiser": (Denoiser, denoiser_loss),
        "decoder": (new_decoder, decoder_loss),
        "reader": (new_reader, reader_loss),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("minutes", type=float)
    parser.add_argument("--rate", type=float, default=1.5e-3, help="the peak learning rate")
    parser.add_argument("--seed", type=int, default=0, help="give each run another")
    parser.add_argument("--weights", type=Path, default=WEIGHTS, metavar="FOLDER")
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    torch.set_flush_denormal(True)
    random, (new, loss_of) = Random(arguments.seed), parts[arguments.part]
    model, path = new(), arguments.weights / f"{arguments.part}.safetensors"
    if path.exists():
        model.load_state_dict(load_file(path))
    loss = loss_of(model, [random_caption(random) for _ in range(_CAPTIONS)], random)
    optimise(model, loss, 60 * arguments.minutes, arguments.rate, path)


if __name__ == "__main__":
    main()
