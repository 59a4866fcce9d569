"""Runs Mix Prompt, Checked Sampler and Recast on the scenes model, for the demo and benchmarks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from statistics import fmean

import torch
from torch import Tensor

from ...eval.figures.aliases import parse_aliases
from ...eval.figures.summary import Audit, audit_readings
from ...eval.people.boxes import Box
from ...eval.people.found import find_in
from ...eval.pictures import Picture, to_image
from ...eval.readings import Readings, read
from ...mix.cast import Cast, Position, Role
from ...prompting.prompt_list import cast_prompts
from ...prompting.subjects_to_cast import PromptRequest
from ...prompting.writing.rewrite import rewrite
from ...recasting.recast import Recasting, RecastSettings
from ...recasting.source import Source
from ...sets.checked_sampling import Batch, CheckedRun
from ...sets.checker import Checker
from ...vectors.conditioning import Conditioning
from ...vectors.methods import Models
from .colours import ColourReader
from .model import Scenes
from .reader import ScenesFinder, ScenesReader, find_people
from .sampler import ScenesSampler
from .world import MIX

_NOBODY: Box = (0, 0, 0, 0)


@dataclass(frozen=True)
class Outcome:
    """The pictures of one job, with the cast that they were asked to show."""

    pixels: Tensor
    """[n, 128, 256, 3]."""
    cast: Cast
    passes: float
    """The denoiser's forward passes for each picture, on average."""

    @cached_property
    def readings(self) -> Readings:
        """The readings of `ScenesReader`, which never takes part in choosing a picture."""
        pictures = (Picture(to_image(p), f"image {n}") for n, p in enumerate(self.pixels, 1))
        return read(pictures, [ScenesReader()])

    def audit(self, method: str = "", prompt: str = "") -> Audit:
        return audit_readings(self.readings, self.cast, method=method, prompt=prompt)

    @property
    def hit_rate(self) -> float:
        return fmean(bool(verdict.hit) for verdict in self.audit().verdicts)


def colour_checker(tries: int = 3) -> Checker:
    """Returns a checker that chooses with another reader than the one that judges an `Outcome`."""
    return Checker([ColourReader()], parse_aliases(), tries)


def roles_in(cast: Cast, image: int) -> list[Role]:
    """Returns the roles of the people in one picture."""
    placed = zip(cast.roles, cast.positions, strict=True)
    return [role for role, position in placed if position.image == image]


def match_heads(roles: Sequence[Role], labels: Mapping[Box, set[str]]) -> tuple[Box, ...]:
    """Returns a head for each role, so that as many roles as possible are met.

    `labels` has what was read at each head. An empty box stands for a missing person.
    """

    def roles_met(heads: tuple[Box, ...]) -> int:
        pairs = zip(roles, heads, strict=True)
        return sum(set(role.attributes) <= labels.get(head, set()) for role, head in pairs)

    missing = [_NOBODY] * (len(roles) - len(labels))
    return max(permutations([*labels, *missing], len(roles)), key=roles_met)


class Jobs:
    """Each prompt gets `batch` pictures, with the noise of `seed` plus the prompt's index."""

    def __init__(self, scenes: Scenes, prompts: Sequence[str], batch: int, seed: int = 0) -> None:
        self.scenes = scenes
        self.sampler = ScenesSampler(scenes)
        self.seed = seed
        self.cast_prompts = cast_prompts(MIX, [PromptRequest(prompt, batch) for prompt in prompts])
        first, *others = (prompt.cast for prompt in self.cast_prompts)
        self.cast = sum(others, first)
        self.prompts = [prompt for prompt in prompts for _ in range(batch)]
        """The prompt of each picture, as it was typed."""

    def batches(self, written: bool) -> list[Batch]:
        """Returns a batch for each picture, as Mix Prompt does. `written` puts the roles in the text."""
        batches = []
        for seed, prompt in enumerate(self.cast_prompts, self.seed):
            typed = prompt.request.prompt
            for image, text in enumerate(prompt.written()):
                positive = self.scenes.encoder.encode(text if written else typed)
                batches.append(
                    Batch(self.sampler, positive, self.sampler.empty(image), seed, typed)
                )
        return batches

    def outcome(self, pictures: Sequence[Tensor], cast: Cast) -> Outcome:
        """Ends a job, and starts the count of passes again for the next."""
        passes = self.sampler.passes / len(pictures)
        self.sampler.passes = 0
        return Outcome(torch.stack(list(pictures)), cast, passes)

    def sampled(self, written: bool) -> Outcome:
        """Samples the prompts as typed, or with each role written in."""
        samples = [self._sample(batch, batch.positive) for batch in self.batches(written)]
        return self.outcome([self.sampler.decode(latent)[0] for latent in samples], self.cast)

    def rewritten(self, group_cast: Cast, texts: Sequence[str] = ()) -> Outcome:
        """Samples `texts`, or else each prompt with its first role written in for the whole group.

        A prompt cannot place anybody, so people take whichever of the roles fit them best.
        """
        pictures, positions = [], []
        casts = [prompt.cast for prompt in self.cast_prompts for _ in prompt.images]
        for image, (batch, cast) in enumerate(zip(self.batches(written=False), casts, strict=True)):
            roles = roles_in(group_cast, image)
            if texts:
                text = texts[image]
            elif roles:
                text = rewrite(batch.prompt, replace(cast, roles=(roles[0],)))[0]
            else:
                text = batch.prompt
            samples = self._sample(batch, self.scenes.encoder.encode(text))
            pictures.append(self.sampler.decode(samples)[0])
            labels = {}
            for person in find_people(self.scenes.decode(samples))[0].people:
                labels[person.head] = {belief.label for belief in person.beliefs.values()}
            positions += [Position(image, head) for head in match_heads(roles, labels)]
        return self.outcome(
            pictures, replace(group_cast, positions=tuple(positions), first_tries=())
        )

    def checked(self, checker: Checker, early: bool = True, swap: bool = False) -> Outcome:
        """Samples with the roles written in, and draws each miss again."""
        run = CheckedRun(self.batches(written=True), self.cast, checker, early, swap)
        pictures = [attempt.pixels for attempt in run.attempts()]
        return self.outcome(pictures, replace(self.cast, first_tries=tuple(run.first_tries)))

    def sources(self, drafts: Outcome) -> list[Source]:
        """Finds the people in each draft, for Recast."""
        sources = []
        for pixels, prompt in zip(drafts.pixels, self.prompts, strict=True):
            found = find_in(Picture(to_image(pixels)), ScenesFinder())
            sources.append(Source(pixels, found, PromptRequest(prompt)))
        return sources

    def recast(
        self,
        drafts: Outcome,
        settings: RecastSettings | None = None,
        checker: Checker | None = None,
    ) -> Outcome:
        """Redraws the people of the drafts to the mix."""
        settings = settings or RecastSettings(MIX, seed=self.seed)
        models = Models(self.scenes.encoder)
        recasting = Recasting(self.sampler, models, self.sources(drafts), settings, checker)
        return self.outcome(list(recasting.pictures()), recasting.checked_cast())

    def _sample(self, batch: Batch, positive: Conditioning) -> Tensor:
        return self.sampler.sample(positive, batch.latent, batch.seed, lambda *_: None)
