"""Deals a role to each person in some pictures, and redraws them in those roles.

Three numbers are used here, all counted from 0. `picture` is an index into the sources. `image` is
an index into the results, which hold each source's versions in turn. `person` counts from the left.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np
from torch import Tensor

from ..common.notes import Note
from ..common.progress import Progress, silent, with_progress
from ..common.seeds import seed_for
from ..common.settings import Settings
from ..eval.figures.verdicts import Verdict
from ..mix.axes import Mix
from ..mix.cast import Cast, Role, check_deal
from ..sets.checker import Checker, describe_miss, is_better
from ..vectors.conditioning import Conditioning
from ..vectors.methods import Method, Models
from ..vectors.methods.built_in import WORDS
from .choosing import Who
from .dealing import cast_for_people
from .inpainter import Inpainter
from .looks import MakeChecker, no_reader
from .matching import restoration_errors
from .neutral_prompts import neutral_prompt
from .planning import Plan, plan_picture
from .redrawing import PictureRedrawer, RedrawSettings, ReportShare
from .source import Source
from .who import MAX_PEOPLE

_PROGRESS_PER_IMAGE = 100


@dataclass(frozen=True)
class RecastSettings:
    """What the user asks for. The fields are named after the inputs of the node Recast."""

    mix: Mix
    versions: int = 1
    seed: int = 0
    run: int = 0
    shuffle: int = 0
    who: str = ""
    method: Method = WORDS
    method_settings: Settings = field(default_factory=dict)
    redraw: RedrawSettings = field(default_factory=RedrawSettings)


class Recasting:
    """One run of Recast.

    `cast` and the first `warnings` are known as soon as it is built. Iterate over `pictures` to do
    the work, which adds to `notes` and `warnings`. With a checker, misses are drawn again.
    """

    def __init__(
        self,
        inpainter: Inpainter,
        models: Models,
        sources: Sequence[Source],
        settings: RecastSettings,
        checker: Checker | None = None,
        reader_for_who: MakeChecker = no_reader,
    ) -> None:
        check_deal(len(sources) * settings.versions, settings.run)
        self.inpainter = inpainter
        self.models = models
        self.sources = sources
        self.settings = settings
        self.checker = checker

        who = Who(settings.who, settings.mix, reader_for_who)
        self._plans = []
        notes = []
        for number, source in enumerate(sources, 1):
            choice = who.choose(source)
            self._plans.append(self._plan(source, choice.nouns))
            notes += choice.notes(number, source.found)
            notes += [note for subject in self._plans[-1].subjects for note in subject.notes]
        chosen = [
            {person: prompt.subject for person, prompt in plan.people.items()}
            for plan in self._plans
        ]
        self.cast = cast_for_people(
            sources, chosen, notes, settings.versions, settings.run, settings.shuffle
        )
        self.notes = [note for note in self.cast.notes if not note.is_warning]
        self.warnings = checker.coverage_warnings(self.cast) if checker else []
        self.warnings += [note for note in self.cast.notes if note.is_warning]

        self._first_tries: list[bool] = []
        self._images_done = 0
        self._best_try: dict[int, Tensor] = {}  # of the image that is being drawn, by its index
        self._steered = lru_cache(MAX_PEOPLE)(self._steer)
        self._encoded = lru_cache(MAX_PEOPLE)(models.encoder.encode)

    def cost(self, progress: Progress = silent) -> Note:
        """Says how much work `pictures` will be, and refuses what the model could not do.

        It goes through the first version of each picture, but runs no denoiser.
        """
        versions = self.settings.versions
        passes = first_role = 0
        for picture, source in enumerate(with_progress(self.sources, progress)):
            people = self._plans[picture].people
            roles = dict(zip(people, self.cast.roles[first_role:], strict=False))
            steered = {person: self._steered(picture, person, roles[person]) for person in roles}
            neutral = {person: self._neutral(picture, person, roles[person]) for person in roles}
            in_words = self.settings.method.each_subject
            redrawer = self._redrawer(source, list(people))
            passes += versions * redrawer.count_passes(steered, neutral, in_words)
            first_role += versions * len(people)
        text = f"This run takes about {passes:,} passes of the model"
        if self.checker and self.checker.tries > 1:
            text += f", or up to {passes * self.checker.tries:,} if people miss their roles"
        return Note(f"{text}. Fewer `versions`, `steps` or people in `who` take fewer.")

    def pictures(self, progress: Progress = silent) -> Iterator[Tensor]:
        """Yields each source's versions in turn, as [height, width, channels]."""
        versions = self.settings.versions
        dealt = iter(self.cast.roles)
        for picture, (source, plan) in enumerate(zip(self.sources, self._plans, strict=True)):
            redrawer = self._redrawer(source, list(plan.people))
            for image in range(picture * versions, (picture + 1) * versions):
                roles = {person: next(dealt) for person in plan.people}
                report = partial(_report_progress, progress, image, len(self.sources) * versions)
                yield self._draw_version(redrawer, picture, image, roles, report)
                self._images_done, self._best_try = image + 1, {}

    def pictures_so_far(self, yielded: Sequence[Tensor]) -> list[tuple[int, Tensor]]:
        """After `pictures` was stopped, returns each image that has a finished try, by its index.

        `yielded` is where the caller has put the pictures.
        """
        return [*enumerate(yielded[: self._images_done]), *self._best_try.items()]

    def checked_cast(self) -> Cast:
        """Returns the cast. After a run with a checker, it says which roles were met at the first try."""
        return replace(self.cast, first_tries=tuple(self._first_tries))

    def _redrawer(self, source: Source, people: Sequence[int]) -> PictureRedrawer:
        return PictureRedrawer(
            self.inpainter, source.pixels, source.found, people, self.settings.redraw
        )

    def _plan(self, source: Source, nouns: Mapping[int, str]) -> Plan:
        def measure_errors(prompts: Sequence[str]) -> np.ndarray:
            return restoration_errors(
                self.inpainter,
                self.models.encoder,
                prompts,
                samples=self._redrawer(source, people=[]).encode_whole_picture(),
                masks=source.found.masks,
            )

        people_count = len(source.found.people)
        return plan_picture(source.request, people_count, self.settings.mix, nouns, measure_errors)

    def _steer(self, picture: int, person: int, role: Role) -> Conditioning:
        """Returns the conditioning from which the person is drawn in that role."""
        method, mix = self.settings.method, self.settings.mix
        prompt = self._plans[picture].people[person]
        cast = prompt.cast(role, in_every_place=method.each_subject)
        cast = replace(cast, all_subjects_mix=mix.vocabulary())
        method_settings = {**method.quick(mix), **self.settings.method_settings}
        fitted = method.fitted(self.models, mix, method_settings)
        silent_models = replace(self.models, progress=silent)
        return method.steer(silent_models, prompt.text, cast, method_settings, fitted=fitted)

    def _neutral(self, picture: int, person: int, role: Role) -> Conditioning:
        """Returns the conditioning from which the role differs. Equal texts give one object."""
        prompt = self._plans[picture].people[person]
        in_words = self.settings.method.each_subject
        return self._encoded(neutral_prompt(prompt, role) if in_words else prompt.text)

    def _draw_version(
        self,
        redrawer: PictureRedrawer,
        picture: int,
        image: int,
        roles: Mapping[int, Role],
        report: ReportShare,
    ) -> Tensor:
        """Draws everybody, and then those who miss. Each person's best try is kept."""
        source, plan = self.sources[picture], self._plans[picture]
        neutral = {person: self._neutral(picture, person, roles[person]) for person in roles}
        in_words = self.settings.method.each_subject
        best = source.pixels
        to_draw = list(roles)
        verdicts: dict[int, Verdict] = {}
        for tries_before in range(self.checker.tries if self.checker else 1):
            steered = {person: self._steered(picture, person, roles[person]) for person in to_draw}
            seed = seed_for(self.settings.seed, image, tries_before)
            drawn = redrawer.redraw(best, steered, neutral, seed, in_words, report)
            new_verdicts = self._judge(drawn, source, roles)
            if tries_before == 0:
                best = drawn
            else:
                for person in to_draw:
                    if is_better(new_verdicts[person], verdicts[person]):
                        redrawer.copy_person(person, drawn, into=best)
            self._best_try = {image: best}
            if self.checker is None:
                break
            if tries_before == 0:
                verdicts = new_verdicts
                if self.checker.tries > 1:
                    self._first_tries += [bool(verdict.hit) for verdict in verdicts.values()]
            else:
                verdicts = self._judge(best, source, roles)
            to_draw = [person for person in roles if self.checker.should_redraw(verdicts[person])]
            if not to_draw:
                break
        self._add_notes(image, plan, roles, verdicts)
        return best

    def _judge(
        self, pixels: Tensor, source: Source, roles: Mapping[int, Role]
    ) -> dict[int, Verdict]:
        """Returns each person's verdict, or none at all without a checker."""
        if self.checker is None:
            return {}
        row = self.checker.read_picture(pixels)
        return {
            person: self.checker.verdict(row.at(source.head(person)), role, self.cast.mix)
            for person, role in roles.items()
        }

    def _add_notes(
        self, image: int, plan: Plan, roles: Mapping[int, Role], verdicts: Mapping[int, Verdict]
    ) -> None:
        self.notes.append(Note(f"Image {image + 1}" if roles else f"Image {image + 1}: unchanged"))
        for person, role in roles.items():
            label = str(person + 1)
            if len(plan.subjects) > 1:
                label += f" ({plan.people[person].subject.noun})"
            self.notes.append(Note(f"  {label}: {str(role) or 'as typed'}"))
            cause = describe_miss(verdicts[person]) if person in verdicts else ""
            if cause:
                text = f"image {image + 1}, person {person + 1}, {role}: {cause}."
                self.warnings.append(Note.unmet(text))


def _report_progress(progress: Progress, image: int, image_count: int, share_done: float) -> None:
    progress(round(_PROGRESS_PER_IMAGE * (image + share_done)), _PROGRESS_PER_IMAGE * image_count)
