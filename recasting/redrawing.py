"""Redraws some people of one picture in place, each from a separate conditioning."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..common.errors import EvenhandError
from ..common.seeds import seed_for
from ..eval.people.found import Found
from ..sets.sampler import Watch
from ..vectors.baselines import concept_algebra
from ..vectors.conditioning import POOLED, Conditioning
from .comparison import compare
from .cut import Cut
from .editing import PUSH, Edit
from .inpainter import Inpainter
from .outlines import outline_within
from .painted import Painted
from .pasting import paste
from .planes import Size, Window, as_rgb, resized, sampled, size_of, slices_of
from .regional_prompts import blended, differ_only_in_text, in_one_pass, territories
from .regions import HEAD_AND_SKIN, check_extent, head_height, opacities, region_box
from .views import Figure, View, canvas_size, plan_views

AUTO = "auto"
BLENDED = "blended"
ONE_AT_A_TIME = "one at a time"
GROUP_MODES = (AUTO, BLENDED, ONE_AT_A_TIME)
"""How the people of one view are drawn. `AUTO` takes one pass for all if it can, and else blends."""

ReportShare = Callable[[float], None]
"""Is called with the share of the work that is done, from 0 to 1."""


@dataclass(frozen=True)
class RedrawSettings:
    """How people are redrawn, whatever their roles."""

    extent: str = HEAD_AND_SKIN
    """How much of each person changes: one of `EXTENTS`. The node calls it `redraw`."""
    push: float = PUSH
    group_mode: str = AUTO
    """One of `GROUP_MODES`. The node calls it `way`."""
    resolution: int = 0
    """The side of a square with as many pixels as are sampled. With 0, `canvas_size` chooses."""


class PictureRedrawer:
    """Holds the regions of a picture's chosen people, and redraws any of them as often as asked."""

    def __init__(
        self,
        inpainter: Inpainter,
        pixels: Tensor,
        found: Found,
        chosen: Sequence[int],
        settings: RedrawSettings,
    ) -> None:
        if settings.group_mode not in GROUP_MODES:
            raise EvenhandError(
                f"`way` is one of {', '.join(GROUP_MODES)}, not {settings.group_mode!r}."
            )
        check_extent(settings.extent)
        self.inpainter = inpainter
        self.pixels = pixels
        self.found = found
        self.settings = settings
        height, width = pixels.shape[:2]
        self.size = (width, height)
        self.canvas = canvas_size(
            self.size, settings.resolution, inpainter.side, inpainter.multiple
        )
        self._figures = {
            person: Figure(
                region_box(found, person, settings.extent),
                found.people[person].head,
                head_height(found, person),
            )
            for person in chosen
        }
        self._last_regions: dict[int, tuple[Window, np.ndarray]] = {}

    def encode_whole_picture(self) -> Tensor:
        return self._encode(self._cut(self.pixels, View((0, 0, *self.size), self.canvas)))

    def copy_person(self, person: int, drawn: Tensor, into: Tensor) -> None:
        """Copies one person's part of the last `redraw` into another version of the picture."""
        window, region = self._last_regions[person]
        inside = slices_of(window)
        target = into.numpy()[inside]
        region = sampled(region, size_of(target), (0, 0, *size_of(region)))
        np.copyto(target, drawn.numpy()[inside], where=region[..., None])

    def count_passes(
        self,
        steered: Mapping[int, Conditioning],
        neutral: Mapping[int, Conditioning],
        in_words: bool,
    ) -> int:
        """Counts the model's passes that `redraw` would take. The VAE runs once for each size of view."""
        passes = 0
        samples_by_size: dict[Size, Tensor] = {}
        for view in self._views(steered):
            cut = self._cut(self.pixels, view)
            if view.size not in samples_by_size:
                samples_by_size[view.size] = self._encode(cut)
            layers = opacities(cut.sketch, view.people, self.settings.extent)
            edit = self._edit(view, samples_by_size[view.size], layers, steered, neutral, in_words)
            passes += self.inpainter.count_passes(edit)
        return passes

    def redraw(
        self,
        pixels: Tensor,
        steered: Mapping[int, Conditioning],
        neutral: Mapping[int, Conditioning],
        seed: int,
        in_words: bool,
        report: ReportShare,
    ) -> Tensor:
        """Returns a copy of the pixels in which each person of `steered` is drawn anew.

        `neutral` has their conditionings without a role, and people of one subject share one
        object there. `in_words` says whether the roles are written into the prompts.
        """
        views = self._views(steered)
        result = pixels.clone()
        for index, view in enumerate(views):
            cut = self._cut(result, view)
            layers = opacities(cut.sketch, view.people, self.settings.extent)
            edit = self._edit(view, self._encode(cut), layers, steered, neutral, in_words)
            watch = _reporting(report, index, len(views))
            samples = self.inpainter.edit(edit, seed_for(seed, index), watch)
            self._paste(cut, self.inpainter.decode(samples)[0], layers)
        return result

    def _cut(self, pixels: Tensor, view: View) -> Cut:
        return Cut(pixels.numpy(), self.found, tuple(view.people), view.window, view.size)

    def _encode(self, cut: Cut) -> Tensor:
        return self.inpainter.encode(torch.from_numpy(cut.crop)[None])

    def _paste(self, cut: Cut, drawn: Tensor, layers: np.ndarray) -> None:
        """The sampler kept the surroundings in place, so there is nothing to line up."""
        comparison = compare(cut, as_rgb(drawn.float().cpu().numpy()))
        outline = outline_within(comparison, room=layers.sum(0))
        paste(comparison, outline, cut.picture, only_on_masks=isinstance(self.found, Painted))
        for person, layer in zip(cut.people, layers, strict=True):
            self._last_regions[person] = cut.window, layer > 0

    def _views(self, steered: Mapping[int, Conditioning]) -> list[View]:
        """Returns the views to sample in turn, each with the people who are drawn in it."""
        figures = {person: self._figures[person] for person in steered}
        views = plan_views(self.size, self.canvas, self.inpainter.multiple, figures)
        # Concept Algebra edits the whole prediction, so it can follow only one role at a time.
        uses_algebra = any(
            concept_algebra.MARK in conditioning[0][1] for conditioning in steered.values()
        )
        if self.settings.group_mode == ONE_AT_A_TIME or uses_algebra:
            return [replace(view, people=[person]) for view in views for person in view.people]
        return views

    def _edit(
        self,
        view: View,
        samples: Tensor,
        layers: np.ndarray,
        steered_by_person: Mapping[int, Conditioning],
        neutral_by_person: Mapping[int, Conditioning],
        in_words: bool,
    ) -> Edit:
        """Describes the edit of one view. `layers` are its people's opacities, at any size."""
        steered = [steered_by_person[person] for person in view.people]
        neutral = [neutral_by_person[person] for person in view.people]
        opacity = torch.from_numpy(np.stack([resized(layer, view.size) for layer in layers])).clamp(
            0, 1
        )
        areas = territories(opacity)
        # In one pass, different subjects would take on each other's clothes.
        one_subject = all(conditioning is neutral[0] for conditioning in neutral)
        joint_neutral = neutral[0] if one_subject else blended(neutral, areas)
        grid = self.inpainter.token_grid(samples)
        if grid and one_subject and self._suits_one_pass(steered, joint_neutral, in_words):
            roles = in_one_pass(steered, areas, joint_neutral, grid)
        else:
            roles = blended(steered, areas)

        cells = functional.adaptive_max_pool2d(
            opacity.amax(0, keepdim=True), tuple(samples.shape[-2:])
        )
        left, top, right, bottom = view.window
        width, height = self.size
        return Edit(
            roles=roles,
            neutral=joint_neutral,
            samples=samples,
            mask=(cells > 0.5).float()[None],
            push=self.settings.push,
            window=(left / width, top / height, right / width, bottom / height),
            picture_size=self.size,
        )

    def _suits_one_pass(
        self, steered: Sequence[Conditioning], neutral: Conditioning, in_words: bool
    ) -> bool:
        if self.settings.group_mode != AUTO or len(steered) < 2:
            return False
        # One pass has one pooled vector for all, which will not do for a method that steers by it.
        may_steer_by_pooled = not in_words and neutral[0][1].get(POOLED) is not None
        return differ_only_in_text(steered) and not may_steer_by_pooled


def _reporting(report: ReportShare, view_index: int, view_count: int) -> Watch:
    """Returns a step callback that reports one view's steps as a share of all the views' steps."""

    def watch(done: int, steps: int, estimate: object) -> None:
        report((view_index + done / steps) / view_count)

    return watch
