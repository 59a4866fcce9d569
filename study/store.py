"""A study's results on disk.

study.json   what decides the results, so that a changed study is not resumed
jobs/        the readings of each finished job, as a JSON file that is written whole
images/      the pictures
"""

import base64
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..common.errors import EvenhandError
from ..common.files import write_atomically
from ..eval.readers.interface import VERSION, About, Belief, PersonReading, Reading
from ..eval.readings import Readings, Row
from .definition import Study
from .jobs import Job
from .migration import RIIDL_DESIGN, methods_trained_otherwise, migrate

FORMAT_VERSION = 1


class Store:
    """The folder of one study's results. Nothing is written until a job is saved."""

    def __init__(self, folder: Path, study: Study) -> None:
        """Opens the folder, and refuses one that holds another study's results."""
        self.folder = folder
        self.study_as_begun = study
        """The study to run and report. It differs from `study` if an older release began it."""
        self._study_file = folder / "study.json"
        self._identity = json.loads(json.dumps(study.identity()))
        self._misread_mix: str | None = None
        self._trained_otherwise: list[str] = []
        if self._study_file.exists():
            record = _read_json(self._study_file, "Delete the folder to start again.")
            migrated = migrate(record, study, self._identity)
            self._check_unchanged(migrated.identity)
            self.study_as_begun = migrated.study
            self._misread_mix = migrated.misread_mix
            self._trained_otherwise = methods_trained_otherwise(record, study)

    def _check_unchanged(self, stored: dict[str, Any]) -> None:
        changed = [key for key, value in self._identity.items() if value != stored.get(key)]
        if changed:
            raise EvenhandError(
                f"{self.folder} holds results from before the study's {' and '.join(changed)} "
                "changed. Undo the change to resume, or give another --out."
            )

    @property
    def is_resumable(self) -> bool:
        """Whether new pictures would belong with those that the folder has."""
        return not self._misread_mix and not self._trained_otherwise

    def check_resumable(self, jobs: Sequence[Job]) -> None:
        if names := [job.method for job in jobs if job.method in self._trained_otherwise]:
            raise EvenhandError(
                f"{self.folder} was begun by Evenhand 0.1, which trained the method {names[0]} "
                "otherwise. Finish it with that release, or give another --out."
            )
        if self._misread_mix:
            raise EvenhandError(
                f"{self.folder} was begun by Evenhand 0.1, which misread the mix "
                f'"{self._misread_mix}". New pictures would not match its own. Give another --out.'
            )

    def has(self, job: Job) -> bool:
        """Whether the job is finished."""
        return self._study_file.exists() and self._job_file(job).exists()

    def missing_pictures(self, job: Job) -> list[str]:
        """Lists a finished job's pictures that have since been deleted."""
        if not self.has(job):
            return []
        return [name for name in job.files if not (self.folder / name).is_file()]

    def save(self, job: Job, readings: Readings, images: list[bytes]) -> None:
        """Writes the job's pictures, and then its readings, whose file marks the job as finished."""
        if not self._study_file.exists():
            self._begin()
        for row, image in zip(readings.rows, images, strict=False):
            write_atomically(self.folder / row.file, image)
        _write_json(self._job_file(job), {"job": asdict(job), **asdict(readings)})

    def load(self, job: Job) -> Readings:
        stored = _read_json(self._job_file(job), "Delete it, and its job is done again.")
        readers = tuple(map(_load_about, stored["readers"]))
        return Readings(readers, tuple(map(_load_row, stored["rows"])))

    def was_read_otherwise(self, job: Job, readers: Sequence[About]) -> bool:
        """Whether a finished job was read by another version of one of these readers."""
        versions = {about.name: about.settings.get(VERSION) for about in readers}
        return any(
            about.name in versions and about.settings.get(VERSION) != versions[about.name]
            for about in self.load(job).readers
        )

    def pictures(self, job: Job) -> list[bytes]:
        """Returns a finished job's PNG files."""
        return [(self.folder / name).read_bytes() for name in job.files]

    def _begin(self) -> None:
        jobs = self.folder / "jobs"
        if any(jobs.glob("*.json")):
            raise EvenhandError(
                f"{jobs} has results, but no study.json says of what. Give another --out."
            )
        study = self.study_as_begun
        record = {"study": self._identity, "order": study.order, "wording": study.wording}
        _write_json(self._study_file, record | {"riidl": RIIDL_DESIGN})

    def _job_file(self, job: Job) -> Path:
        return self.folder / "jobs" / f"{job.name}.json"


def _write_json(path: Path, content: dict[str, Any]) -> None:
    """Writes the content with the format's version. Bytes become base64."""
    text = json.dumps(
        {"format_version": FORMAT_VERSION, **content},
        default=lambda raw: base64.b64encode(raw).decode(),
    )
    write_atomically(path, text.encode())


def _read_json(path: Path, remedy: str) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        is_newer = stored["format_version"] > FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise EvenhandError(f"{path} is damaged ({error}). {remedy}") from None
    if is_newer:
        raise EvenhandError(f"{path} was written by a newer Evenhand. Update Evenhand.")
    return stored


def _load_about(stored: dict[str, Any]) -> About:
    return About(
        name=stored["name"],
        axes={axis: tuple(classes) for axis, classes in stored["axes"].items()},
        numbers=tuple(stored["numbers"]),
        settings=stored["settings"],
        caveat=stored["caveat"],
        confusions=stored.get("confusions", {}),
        is_exact=stored.get("is_exact", False),
    )


def _load_row(stored: dict[str, Any]) -> Row:
    return Row(
        file=stored["file"],
        scene=base64.b64decode(stored["scene"]),
        thumbnail=base64.b64decode(stored["thumbnail"]) if stored["thumbnail"] else None,
        readings=tuple(map(_load_reading, stored["readings"])),
        size=tuple(stored.get("size", (0, 0))),
    )


def _load_reading(stored: dict[str, Any]) -> Reading:
    return Reading(
        beliefs={axis: Belief(**belief) for axis, belief in stored["beliefs"].items()},
        numbers=stored["numbers"],
        people=tuple(map(tuple, stored["people"])),
        persons=tuple(
            PersonReading(
                tuple(person["box"]), tuple(person["head"]), _load_reading(person["reading"])
            )
            for person in stored.get("persons", ())
        ),
        why_unread=stored.get("why_unread", ""),
    )
