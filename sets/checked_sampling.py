"""Checked sampling, which draws again each picture that misses its role.

Two numbers name a picture here. `image` is its index in its batch. `index` is its place in the
whole run, and so also that of its role in the cast.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from torch import Tensor

from ..common.errors import EvenhandError
from ..common.notes import Note
from ..common.progress import Progress, silent
from ..common.seeds import seed_for
from ..eval.figures.verdicts import Verdict
from ..eval.readings import Readings, Row
from ..mix.cast import Cast
from ..vectors.conditioning import Conditioning
from .checker import Checker, describe_miss, is_better
from .judging import Judge
from .sampler import Latent, Sampler, Watch

_EARLY_LOOKS = (1 / 2, 2 / 3)  # the shares of the steps after which the unfinished picture is read
_SURE_EARLY = 0.97  # how sure of a miss the reader must be then, since the picture can still change


@dataclass(frozen=True)
class Batch:
    """What one KSampler would be given."""

    sampler: Sampler
    positive: Conditioning
    latent: Latent
    seed: int
    prompt: str = ""
    """The prompt as it was typed, without its roles. It is empty if that is not known."""

    def __len__(self) -> int:
        return len(self.latent["samples"])

    def can_stand_for(self, other: "Batch") -> bool:
        """Says whether a picture of this batch would serve in the other, if it shows the right role."""
        ours, theirs = self.latent["samples"], other.latent["samples"]
        same_size = ours.shape[1:] == theirs.shape[1:]
        both_empty = not ours.any() and not theirs.any()
        same_prompt = self is other or (self.prompt != "" and self.prompt == other.prompt)
        return same_size and both_empty and same_prompt

    def noise_index(self, image: int) -> int:
        """Returns which of the seed's noises the image starts from, which is its `batch_index`."""
        return self.latent.get("batch_index", range(len(self)))[image]

    def decode(self, samples: Tensor) -> Tensor:
        """Returns a picture for each sample, and refuses a video's frames."""
        pixels = self.sampler.decode(samples)
        if len(pixels) != len(samples):
            raise EvenhandError("Use KSampler for video. Checked Sampler takes still pictures.")
        return pixels


@dataclass(frozen=True)
class Attempt:
    """One finished picture, what the readers saw in it, and how that compares with a role."""

    samples: Tensor
    pixels: Tensor
    row: Row
    verdict: Verdict


class _Abandoned(Exception):
    """Stops the sampler when every picture that it is drawing is already a clear miss."""


class CheckedRun:
    """Draws a picture for each role of a cast, and draws the misses again.

    Iterate over `attempts` to do the work. After that, `readings` and `notes` describe it.

    With `early`, a clear miss is abandoned before it is finished. With `swap`, a miss that surely
    shows a later role of the same prompt is kept for that role.
    """

    def __init__(
        self,
        batches: Sequence[Batch],
        cast: Cast,
        checker: Checker,
        early: bool = True,
        swap: bool = False,
    ) -> None:
        if cast.positions:
            raise EvenhandError("Wire Mix Prompt's cast. Recast has a `reader` of its own.")
        self._batch_by_index = [batch for batch in batches for _ in range(len(batch))]
        if len(self._batch_by_index) != len(cast):
            raise EvenhandError(
                f"Wire the latent that the cast was dealt for: the cast has {len(cast)} roles, but "
                f"the sampler is given {len(self._batch_by_index)} images."
            )
        self.batches = batches
        self.cast = cast
        self.checker = checker
        self.early = early
        self.swap = swap

        self._judge = Judge(checker, cast)
        self.warnings = self._judge.warnings()
        self.first_tries: list[bool] = []
        """Whether each role was met at the first try."""
        self.drawn = 0
        """How many pictures were begun, including the abandoned ones."""
        self.abandoned = 0
        self.unfinished_batch: dict[int, Tensor] = {}
        """By index, the best picture so far for each role of the batch that is being drawn."""

        self._swapped: dict[int, Attempt] = {}  # the misses that are kept for later roles, by index
        self._rows: list[Row] = []
        self._verdicts: list[Verdict] = []
        self._picture_notes: list[Note] = []
        self._progress: Progress = silent

    def attempts(self, progress: Progress = silent) -> Iterator[Attempt]:
        """Yields the attempt that is kept for each role, in the cast's order."""
        self._progress = progress
        start = 0
        for batch in self.batches:
            indices = range(start, start + len(batch))
            self.unfinished_batch = {}
            first_attempts = []
            if not all(index in self._swapped for index in indices):
                first_attempts = self._draw(batch, indices, tries_before=0)
            for index, attempt in zip(indices, first_attempts, strict=False):
                self.unfinished_batch[index] = attempt.pixels
            for image, index in enumerate(indices):
                first = first_attempts[image] if first_attempts else None
                yield self._fill_role(batch, image, index, first)
            start += len(batch)

    def _fill_role(self, batch: Batch, image: int, index: int, first: Attempt | None) -> Attempt:
        """Draws until the role is met or the tries run out, and returns the best attempt.

        `first` is None if the first try was abandoned, or was never drawn.
        """
        self.first_tries.append(first is not None and bool(first.verdict.hit))
        swapped = self._swapped.pop(index, None)
        best = first
        tries = 1
        while best is None or self.checker.should_redraw(best.verdict):
            if swapped is not None:
                best = swapped
                break
            if tries == self.checker.tries:
                break
            if self.swap and best is not None and self._keep_for_later_role(best, index):
                best = None
            for attempt in self._draw(batch, [index], tries_before=tries, only=image):
                if best is None or is_better(attempt.verdict, best.verdict):
                    best = attempt
                    self.unfinished_batch[index] = best.pixels
            tries += 1
        assert best is not None  # the last try is never abandoned or given away
        self.unfinished_batch[index] = best.pixels
        self._record(best, index, tries, was_swapped=best is swapped)
        return best

    def _keep_for_later_role(self, miss: Attempt, index: int) -> bool:
        """Keeps the miss for the first later role that it surely shows. Says whether there is one."""
        batch = self._batch_by_index[index]
        for later in range(index + 1, len(self.cast)):
            if later in self._swapped or not batch.can_stand_for(self._batch_by_index[later]):
                continue
            role = self.cast.roles[later]
            if self._judge.surely_shows(miss.row, role, drawn_for=self.cast.roles[index]):
                self._swapped[later] = replace(miss, verdict=self._judge.verdict(miss.row, role))
                return True
        return False

    def _draw(
        self, batch: Batch, indices: Sequence[int], tries_before: int, only: int | None = None
    ) -> list[Attempt]:
        """Draws and reads the whole batch, or `only` one image of it from a new seed.

        Returns no attempts if the drawing was abandoned.
        """
        seed = batch.seed if only is None else seed_for(batch.seed, indices[0], tries_before)
        is_last_try = tries_before + 1 == self.checker.tries
        watch = self._watcher(indices, may_abandon=self.early and not is_last_try)
        self.drawn += len(indices)
        try:
            samples = batch.sampler.sample(batch.positive, batch.latent, seed, watch, only)
        except _Abandoned:
            self.abandoned += len(indices)
            return []

        attempts = []
        for image, (index, pixels) in enumerate(zip(indices, batch.decode(samples), strict=True)):
            role = self.cast.roles[index]
            made = {
                "role": str(role),
                "seed": str(seed),
                "batch_index": str(batch.noise_index(image) if only is None else 0),
                "try": str(tries_before + 1),
            }
            row = replace(self.checker.read_picture(pixels), made=made)
            verdict = self._judge.verdict(row, role)
            attempts.append(Attempt(samples[image], pixels, row, verdict))
        return attempts

    def _watcher(self, indices: Sequence[int], may_abandon: bool) -> Watch:
        """Returns a step callback that reports progress, and abandons a batch of clear misses."""

        def watch(done: int, steps: int, estimate: Callable[[], Tensor]) -> None:
            self._progress(indices[0] * steps + len(indices) * done, len(self.cast) * steps)
            time_to_look = done < steps and any(done == ceil(look * steps) for look in _EARLY_LOOKS)
            if may_abandon and time_to_look and self._all_clearly_miss(estimate(), indices):
                raise _Abandoned

        return watch

    def _all_clearly_miss(self, estimates: Tensor, indices: Sequence[int]) -> bool:
        for pixels, index in zip(estimates, indices, strict=False):
            row = self.checker.read_picture(pixels)
            verdict = self._judge.verdict(row, self.cast.roles[index])
            if not self.checker.is_clear_miss(verdict, at_least=_SURE_EARLY):
                return False
        return True

    def _record(self, kept: Attempt, index: int, tries: int, was_swapped: bool) -> None:
        """Adds the kept attempt to the readings and to the notes."""
        role = self.cast.roles[index]
        first_try = "hit" if self.first_tries[index] else "miss"
        made = kept.row.made | {"tries": str(tries), "first_try": first_try}
        self._rows.append(replace(kept.row, file=f"image {index + 1}", made=made))
        self._verdicts.append(kept.verdict)

        line = f"{index + 1}. {str(role) or 'as typed'}"
        if was_swapped:
            line += f", drawn for {made['role']}"
        if made["try"] != "1":
            line += f", try {made['try']}: seed {made['seed']}"
        self._picture_notes.append(Note(line))

        cause = describe_miss(kept.verdict)
        if cause:
            if not self.checker.should_redraw(kept.verdict):
                cause += ", too unsurely to redraw"
            self.warnings.append(Note.unmet(f"image {index + 1}, {role}: {cause}."))

    def readings(self) -> Readings:
        """Returns a row for each kept picture, which also records how to draw it again."""
        return self.checker.as_readings(self._rows)

    def notes(self) -> list[Note]:
        """Returns a summary, the warnings, and then a line for each picture."""
        summary = (
            f"{self._outcome()}. {self.first_tries.count(True)} matched at the first try. "
            f"Pictures begun: {self.drawn}, of which {self.abandoned} abandoned early."
        )
        notes = [Note(summary)]
        if all(verdict.unread and not verdict.hits for verdict in self._verdicts):
            notes.append(Note("No picture could be read. Does this `reader` suit these pictures?"))
        return [*notes, *self.warnings, *self._picture_notes]

    def _outcome(self) -> str:
        unmet = [verdict for verdict in self._verdicts if describe_miss(verdict)]
        if unmet:
            return f"Roles unmet: {len(unmet)} of {len(self.cast)}"
        if self.warnings or not all(verdict.hit for verdict in self._verdicts):
            return "No role is unmet, as far as the reader could check"
        return "No role is unmet"
