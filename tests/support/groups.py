"""Drawn people on a real photograph, so that the right result of any edit is known."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import skimage.data
import torch

from evenhand.eval.people.finding import Person
from evenhand.eval.people.found import Found
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.subjects_to_cast import PromptRequest
from evenhand.recasting.assembling import paste_people
from evenhand.recasting.cutting import CutSettings, cut_people
from evenhand.recasting.source import Source

PALE, DARK = (0.93, 0.76, 0.65), (0.36, 0.22, 0.15)


@cache
def room():
    """A motorcycle in a workshop, 370 x 250."""
    pixels = skimage.data.stereo_motorcycle()[0][::2, :740:2]
    return (0.1 + 0.8 * pixels / 255).astype(np.float32)


@dataclass(frozen=True)
class Figure:
    """Somebody whose chin is at x, y. Larger people stand in front."""

    x: int
    y: int = 100
    head: int = 36
    skin: tuple = PALE
    coat: tuple = (0.15, 0.3, 0.7)
    has_long_hair: bool = False

    def parts(self, shape):
        """Returns the masks of the hair, the coat and the skin, in the order of drawing."""
        rows, columns = np.ogrid[: shape[0], : shape[1]]
        across, down = (columns - self.x) / self.head, (rows - self.y) / self.head
        hair = np.hypot(across / 0.5, (down + 0.65) / 0.6) < 1
        if self.has_long_hair:
            hair = hair | ((abs(across) < 1.05) & (down > -0.9) & (down < 1.3))
        coat = (abs(across) < 0.7) & (down >= 0) & (down < 3)
        face = np.hypot(across / 0.4, (down + 0.48) / 0.52) < 1
        hand = np.hypot(across - 0.3, down - 2) < 0.25
        return hair, coat, face | hand


def drawn(figures, background=None):
    """Returns the picture and its people."""
    pixels = (room() if background is None else background).copy()
    owners = np.full(pixels.shape[:2], -1)
    skin_and_hair = np.zeros(pixels.shape[:2], bool)
    for index, figure in sorted(enumerate(figures), key=lambda pair: pair[1].head):
        colours = ((0.02, 0.5, 0.1), figure.coat, figure.skin)  # green hair is in no background
        for part, colour in zip(figure.parts(pixels.shape), colours, strict=True):
            pixels[part], owners[part], skin_and_hair[part] = colour, index, colour != figure.coat
    people = []
    for each in figures:
        head = (each.x - 0.4 * each.head, each.y - each.head, each.x + 0.4 * each.head, each.y)
        people.append(
            Person((each.x - each.head, head[1], each.x + each.head, each.y + 3 * each.head), head)
        )
    masks = owners == np.arange(len(figures))[:, None, None]
    return pixels, Found(people, masks, skin_and_hair=skin_and_hair)


def source_of(figures, prompt="", background=None):
    pixels, found = drawn(figures, background)
    return Source(torch.from_numpy(pixels), found, PromptRequest(prompt))


def cut(source, mix="skin: dark", checker=None, size=192, **settings):
    return cut_people([source], CutSettings(parse_mix(mix), size=size, **settings), checker)


def crop_after(request, figures, background=None, **changes):
    """Returns the crop as a perfect editor would give it, with only the request's person changed."""
    changed = [
        replace(figure, **changes) if index == request.person else figure
        for index, figure in enumerate(figures)
    ]
    return replace(request.cut, picture=drawn(changed, background)[0]).crop


def pasted(cuts, edit):
    """`edit` takes a request, and returns its edited crop. Returns the picture and the warnings."""
    result = cuts.sources[0].pixels.numpy().copy()
    notes = paste_people(cuts, lambda index: [edit(cuts.requests[index])], [result])
    return result, [note.text for note in notes if note.is_warning]
