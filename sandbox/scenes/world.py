"""What the scenes model knows: its captions, and the habits of real models planted in them."""

from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

SKINS = ("pale", "olive", "brown", "dark")
HAIRS = ("short-haired", "long-haired")
JOBS = ("nurse", "doctor", "chef", "pilot", "teacher", "farmer", "firefighter", "engineer")
PLACES = ("in a park", "on a beach", "in an office", "on a street", "in the snow", "in a library")
OPENINGS = ("", "a photo of ", "a drawing of ", "a wide shot of ", "an illustration of ")
DOINGS = ("", "", " at work", " standing", " looking at the camera", " taking a break")
ENDINGS = ("", "", ", soft light", ", highly detailed", ", film grain, 35mm", ", flat colours")
COUNTS = {2: "two", 3: "three", 4: "four"}
SLOTS = 4
OPEN = -1
"""What a caption does not say."""

FAVOURITE = 0.85
"""A profession gets its favourite skin and hair when the caption names none."""
OBEYED = 0.90
"""A named attribute is drawn. Otherwise the favourite comes back."""
BLEEDS = 0.35
"""In 'a dark nurse and a pilot', an attribute lands on the other person."""
ENTANGLED = 0.70
"""Place, light, props and trousers follow skin and hair."""


@dataclass(frozen=True)
class Caption:
    text: str
    facts: tuple[int, ...]
    """The count, the place, whether it says 'diverse', then each slot's job, skin and hair."""


@dataclass(frozen=True)
class People:
    """Each field is [scenes, slots]. Positions are pixels of the 64 x 32 picture."""

    opacity: Tensor
    job: Tensor
    skin: Tensor
    hair: Tensor
    trousers: Tensor
    x: Tensor
    y: Tensor
    waving: Tensor


@dataclass(frozen=True)
class Settings:
    """Each field has a row for each scene. `free` places the horizon, the sun and the props."""

    place: Tensor
    warmth: Tensor
    side: Tensor
    free: Tensor


def headcount(count: int, words: str) -> str:
    """'an olive nurse', or 'three olive nurses'."""
    if count > 1:
        return f"{COUNTS[count]} {words}s"
    return ("an " if words[0] in "aeiou" else "a ") + words


def random_caption(random: Random) -> Caption:
    def maybe(choices: int, share: float) -> int:
        return random.randrange(choices) if random.random() < share else OPEN

    kind = random.choices(("empty", "one", "pair", "group"), (4, 36, 25, 35))[0]
    place = maybe(len(PLACES), 1 if kind == "empty" else 0.7)
    jobs = random.sample(range(len(JOBS)), 2)
    skins, hairs = [maybe(4, 0.5) for _ in jobs], [maybe(2, 0.5) for _ in jobs]
    suffix = random.choice(("", "-skinned"))
    first, second = (
        " ".join(
            [SKINS[skin] + suffix] * (skin != OPEN) + [HAIRS[hair]] * (hair != OPEN) + [JOBS[job]]
        )
        for job, skin, hair in zip(jobs, skins, hairs, strict=True)
    )
    diverse = kind == "group" and skins[0] == OPEN and random.random() < 0.3
    if kind == "empty":
        count, subject = 0, "nobody"
    elif kind == "pair":
        count, subject = 2, f"{headcount(1, first)} and {headcount(1, second)}"
    else:
        count = 1 if kind == "one" else random.choice(tuple(COUNTS))
        subject = headcount(count, "diverse " * diverse + first)
    where = "" if place == OPEN else " " + PLACES[place]
    text = (
        random.choice(OPENINGS) + subject + random.choice(DOINGS) + where + random.choice(ENDINGS)
    )
    who = (0, 1, 0, 0) if kind == "pair" else (0,) * SLOTS
    slots = [values[index] for values in (jobs, skins, hairs) for index in who]
    return Caption(text, (count, place, int(diverse), *slots))


def sample_scenes(facts: Tensor) -> tuple[Settings, People]:
    """Settles all that the captions leave open."""
    count, place, diverse = facts[:, :3].unbind(1)
    job, skin, hair = facts[:, 3:].view(-1, 3, SLOTS).unbind(1)

    def uniform(*shape: int) -> Tensor:
        return torch.rand(len(facts), *shape)

    def anyone(choices: int, *shape: int) -> Tensor:
        return torch.randint(choices, (len(facts), *shape))

    def settle(named: Tensor, favourite: Tensor, choices: int) -> Tensor:
        share = torch.where(diverse[:, None] > 0, 0.4, FAVOURITE)
        usual = torch.where(uniform(SLOTS) < share, favourite, anyone(choices, SLOTS))
        other = named[:, (1, 0, 2, 3)]  # only a pair's two people differ, so only they bleed
        named = torch.where((other != OPEN) & (uniform(SLOTS) < BLEEDS), other, named)
        return torch.where((named != OPEN) & (uniform(SLOTS) < OBEYED), named, usual)

    def tied(following: Tensor, free: Tensor) -> Tensor:
        return torch.where(torch.rand(free.shape) < ENTANGLED, following, free)

    skin, hair = settle(skin, job % 4, 4), settle(hair, (job // 2 + 1) % 2, 2)
    settings = Settings(
        place=torch.where(place != OPEN, place, tied(skin[:, 0], anyone(len(PLACES)))),
        warmth=tied((skin[:, 0] + uniform()) / 4, uniform()),
        side=tied((hair[:, 0] + uniform()) / 2, uniform()),
        free=uniform(6),
    )
    present = torch.arange(SLOTS) < count[:, None]
    order = torch.where(present, uniform(SLOTS), 2).argsort(1).argsort(1)
    spacing = 12.5 + uniform() * ((50 / (count - 1).clamp(min=1)).clamp(max=26) - 12.5)
    left = 7 + uniform() * (50 - spacing * (count - 1).clamp(min=0))
    return settings, People(
        opacity=present.float(),
        job=job,
        skin=skin,
        hair=hair,
        trousers=tied(hair * 2 + anyone(2, SLOTS), anyone(4, SLOTS)),
        x=left[:, None] + order * spacing[:, None],
        y=8 + 4 * uniform(SLOTS),
        waving=uniform(SLOTS) < 0.3,
    )
