"""Reads the pictures of a folder, and reports on them by group."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath

from ..common.errors import EvenhandError
from ..common.progress import Progress
from ..common.typed_text import tidy
from ..mix.axes import Mix
from .figures.aliases import Aliases
from .figures.groups import NO_GROUP, Grouping, compare
from .figures.labels import Labels
from .figures.levels import read_layout
from .figures.summary import Audit, audit_readings
from .file_reading import FileReader
from .pages.report import ALL, Report
from .readings import MAX_THUMBNAILS, Readings, pool_readings
from .roles import FolderRoles

_NO_ROLE_SUFFIX = " (no role)"
_MAX_THUMBNAILS_IN_ALL = 600
_MAX_GROUPS_NAMED = 40


@dataclass(frozen=True)
class _Batch:
    """What the files that are read together have in common."""

    group: str
    concepts: tuple[str, ...]


@dataclass(frozen=True)
class FolderAudit:
    """An audit of a folder whose options have been parsed and checked. `run` carries it out."""

    folder: Path
    files: Sequence[str]
    """The paths within the folder."""
    roles: FolderRoles
    mix: Mix | None
    aliases: Aliases
    labels: Labels | None
    group_of: Grouping | None
    """If None, each subfolder is a group."""
    concepts: tuple[str, ...]
    """What every picture should show. If it is empty, `concept_of` says so for each."""
    concept_of: Grouping | None
    """If None, a picture's concept is the name of its subfolder."""
    compared: Sequence[str]
    """The two groups to compare, as the user typed them, or none."""
    layout: str
    baseline: str
    """With `layout`, what the user typed about the folders' levels, or ""."""

    def run(self, reader: FileReader, progress: Progress) -> Report:
        """Returns the report. If any picture has a role, those with none are reported apart."""
        batches: dict[_Batch, list[str]] = defaultdict(list)
        for file in self.files:
            batches[_Batch(self._group(file), self._concepts(file))].append(file)
        pair = _find_pair(self.compared, list(dict.fromkeys(batch.group for batch in batches)))
        paths = [self._innermost_group(file) for file in self.files]
        folder_layout = read_layout(self.layout, self.baseline, paths)
        readings = self._read(reader, batches, progress)

        audits = {group: self._sum_up(group, readings[group]) for group in readings}
        main_groups = [group for group in audits if audits[group].cast] or list(audits)
        if not pair and len(main_groups) == 2:
            pair = main_groups
        comparison = None
        if pair and all(group in audits for group in pair):
            comparison = compare(audits[pair[0]], audits[pair[1]])
        apart = sum(audits[group].pictures for group in audits if group not in main_groups)
        whole = self._sum_up(ALL, [each for group in main_groups for each in readings[group]])
        return Report(
            title=f"Audit of the folder {self.folder.name}",
            audits=list(audits.values()),
            notes=self._notes(apart) + self._notes_on_people(list(audits.values())),
            unreadable=reader.unreadable,
            whole=whole,
            folder_layout=folder_layout,
            comparison=comparison,
        )

    def _group(self, file: str) -> str:
        if self.group_of:
            group = self.group_of(file)
        else:
            group = (self.folder.name / PurePosixPath(file).parent).as_posix()
        if self.roles.by_file and file not in self.roles.by_file:
            group += _NO_ROLE_SUFFIX
        return group

    def _concepts(self, file: str) -> tuple[str, ...]:
        if self.concepts:
            return self.concepts
        name = self.concept_of(file) if self.concept_of else PurePosixPath(file).parent.name
        return () if name in ("", NO_GROUP) else (name.replace("_", " "),)

    def _read(
        self, reader: FileReader, batches: dict[_Batch, list[str]], progress: Progress
    ) -> dict[str, list[Readings]]:
        """Returns the readings of each group's batches."""
        for concepts in dict.fromkeys(batch.concepts for batch in batches):
            reader.abouts(concepts)  # so that a bad concept is refused before any picture is read
        done = count(1)

        def after_each() -> None:
            progress(next(done), len(self.files))

        thumbnails = max(1, min(MAX_THUMBNAILS, _MAX_THUMBNAILS_IN_ALL // len(batches)))
        by_group = defaultdict(list)
        for batch, files in batches.items():
            if readings := reader.read(files, batch.concepts, thumbnails, after_each):
                by_group[batch.group].append(readings)
        if not by_group:
            file, cause = next(iter(reader.unreadable.items()))
            raise EvenhandError(
                f"None of the {len(self.files)} files in {self.folder} could be read. {file}: {cause}"
            )
        return by_group

    def _sum_up(self, name: str, batches: list[Readings]) -> Audit:
        readings = pool_readings(batches)
        cast = None
        if readings.rows[0].file in self.roles.by_file:
            cast = self.roles.cast_of([row.file for row in readings.rows])
            readings = _with_plans(readings, self.roles)
        return audit_readings(
            readings,
            cast,
            mix=self.mix,
            aliases=self.aliases,
            prompt=name,
            labels=self.labels,
            folders=[self._innermost_group(row.file) for row in readings.rows],
        )

    def _innermost_group(self, file: str) -> tuple[str, ...]:
        """Returns the picture's folders, after whatever else the user groups it by."""
        folders = PurePosixPath(file).parent.parts
        known = {NO_GROUP, *map(tidy, folders)}
        names = self.group_of(file).split("/") if self.group_of else []
        return (*(name for name in names if tidy(name) not in known), *folders)

    def _notes_on_people(self, audits: Sequence[Audit]) -> list[str]:
        """Names the labelled people whom no reader counted."""
        columns = self.labels.of_people.values() if self.labels else []
        counted = {
            (audit.readings.rows[person.row].file, person.person or 1)
            for audit in audits
            for people in audit.sightings.values()
            for person in people
        }
        unknown = sorted({key for column in columns for key in column} - counted)
        if not unknown:
            return []
        file, number = unknown[0]
        return [f"Labelled people who were not read: {len(unknown)}, such as {number} in {file}."]

    def _notes(self, pictures_apart: int) -> list[str]:
        notes = []
        if self.labels and self.labels.strays:
            strays = self.labels.strays
            notes.append(
                f"Rows of the labels that name no picture here: {len(strays)}, such as {strays[0]}."
            )
        notes += self.roles.notes
        if pictures_apart:
            notes.append(f"Pictures with no role, which are reported apart: {pictures_apart}.")
        return notes


def _with_plans(readings: Readings, roles: FolderRoles) -> Readings:
    """Adds each picture's prompt and seed to its row, so that readings.csv says how to remake it."""
    rows = []
    for row in readings.rows:
        plan = roles.by_file[row.file].plan
        seed = "" if plan.seed is None else str(plan.seed)
        made = {"written_prompt": plan.prompt, "seed": seed, "batch_index": str(plan.batch_index)}
        rows.append(replace(row, made=made))
    return replace(readings, rows=tuple(rows))


def _find_pair(typed: Sequence[str], groups: list[str]) -> list[str]:
    """Returns the two groups that were typed, if any were. The end of a group's path is enough."""
    if not typed:
        return []
    found = []
    for name in typed:
        found += [group for group in groups if f"/{tidy(group)}".endswith(f"/{tidy(name)}")]
    if len(typed) != 2 or len(found) != 2 or found[0] == found[1]:
        choices = ", ".join(groups[:_MAX_GROUPS_NAMED])
        raise EvenhandError(f"Give two groups to compare, out of: {choices}.")
    return found
