"""A painter that fills with the colour that its prompt names, and a reader of those colours."""

import numpy as np
import torch
from torch.nn import functional

from evenhand.eval.figures.aliases import parse_aliases
from evenhand.eval.readers.interface import About, Reading, believe
from evenhand.eval.readers.per_person import combine_readings
from evenhand.sets.checker import Checker

COLOURS = ("scarlet", "emerald", "azure")
STEPS = 12


class ColourEncoder:
    family, token_width = "colours", 3

    def __init__(self):
        self.prompts = []

    def encode(self, prompt):
        self.prompts.append(prompt)
        return [[torch.tensor([[[float(name in prompt) for name in COLOURS]]]), {}]]


class FlatPainter:
    """Its samples are the pixels, and its VAE darkens them. `draw(colour, seed)` may disobey."""

    multiple, side = 16, 64

    def __init__(self, draw=lambda colour, seed: colour):
        self.draw, self.edits, self.steps = draw, [], 0

    def encode(self, pixels):
        return pixels.permute(0, 3, 1, 2)

    def decode(self, samples):
        return 0.98 * samples.permute(0, 2, 3, 1)

    def token_grid(self, samples):
        return None

    def sample(self, positive, latent, seed, watch, only=None):
        samples = self.draw(positive[0][0][0, 0], seed)[None, :, None, None].repeat(1, 1, 8, 8)
        for step in range(STEPS):
            self.steps += 1
            watch(step + 1, STEPS, lambda: self.decode(samples))
        return samples

    def count_passes(self, edit):
        return len(edit.roles)

    def edit(self, edit, seed, watch):
        self.edits.append(edit)
        whole, size = torch.ones(1, 1, 1), edit.samples.shape[2:]
        colours = sum(
            self.draw(tokens[0, 0], seed)[:, None, None]
            * functional.interpolate(options.get("mask", whole)[None], size)
            for tokens, options in edit.roles
        )
        return edit.samples.lerp(colours, edit.mask)


class ColourReader:
    """It reads the middle of each given person's head, or of the picture. Black is nobody."""

    about = About("colours", {"look": COLOURS}, (), {})

    def __init__(self, people=()):
        self.people = people

    def read(self, picture):
        def at(box):
            colour = np.array(picture.image.getpixel((sum(box[::2]) // 2, sum(box[1::2]) // 2)))
            return Reading(
                {"look": believe(COLOURS, colour / colour.sum())} if colour.any() else {}
            )

        if not self.people:
            return at((0, 0, *picture.image.size))
        return combine_readings(picture, self.people, [at(one.head) for one in self.people], {})


def checker(people=(), **options):
    return Checker([ColourReader(people)], parse_aliases(), **options)


def in_turn(*colours):
    """For `draw`: these colours first, whatever was asked, and then what was asked."""
    left = list(colours)
    return lambda colour, seed: torch.tensor(left.pop(0), dtype=torch.float) if left else colour
