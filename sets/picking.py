"""`evenhand.pick`: copies from a folder the pictures that together come nearest to a mix."""

import shutil
import uuid
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import count as counting
from numbers import Integral
from os import PathLike
from pathlib import Path, PurePosixPath

from ..common.errors import EvenhandError
from ..common.files import make_folder
from ..common.notes import Note, notes_text
from ..common.progress import Progress, silent
from ..eval.cache import Cache, cache_folder, file_digest
from ..eval.figures.aliases import Aliases, parse_aliases
from ..eval.file_reading import FileReader
from ..eval.files import CAPTION_SUFFIXES, captions_of, is_picture, list_files
from ..eval.readings import Readings, Row
from ..mix.axes import Mix
from ..mix.parsing import parse_mix
from ..mix.text.attribute_lists import NONE
from .people import Look, looks_in
from .readers import AUTO_READER, selection_for
from .solver import nearest_to_mix

PathName = str | PathLike[str]


class Files(list[Path]):
    """A list of pictures' files, with `notes` on how near they come to the mix."""

    notes: str = ""
    lacking: Mapping[str, int] = {}
    """How many more people the mix asks for, of each attribute or role that is short."""


def pick(
    folder: PathName,
    mix: str | Mapping[str, object] | Mix,
    count: int,
    out: PathName | None = None,
    *,
    reader: str = AUTO_READER,
    alias: Sequence[str] = (),
    models: PathName | Sequence[PathName] = (),
    cache: bool = True,
    progress: Progress = silent,
) -> Files:
    """Returns the `count` pictures and videos of a folder whose people come nearest to the mix.

    With `out`, it copies them there with their caption files, and returns the copies. It never
    changes `folder`.
    """
    folder = Path(folder).resolve()
    mix = mix if isinstance(mix, Mix) else parse_mix(mix)
    mix.check_no_sections("pick")
    if not isinstance(count, Integral) or count < 1:
        raise EvenhandError(f"`count` must be a whole number above 0, not {count!r}.")
    if out is not None:
        _check_out(Path(out).resolve(), folder)
    aliases = parse_aliases(alias if isinstance(alias, str) else "\n".join(alias))
    all_files = list_files(folder)
    files = [file for file in all_files if is_picture(file)]
    _check_enough(count, len(files), "pictures and videos", folder)

    with closing(Cache(cache_folder() if cache else None)) as remembered:
        file_reader = FileReader(folder, selection_for(reader, mix, as_paths(models)), remembered)
        looks_in(Readings(file_reader.abouts()), mix, aliases)  # refuses a reader before the work
        done = counting(1)
        readings = file_reader.read(files, (), 0, lambda: progress(next(done), len(files)))
        if remembered.problem:
            warnings.warn(remembered.problem, stacklevel=2)
    different = _without_copies(readings.rows, folder, all_files)
    if len(readings) < count:
        file, cause = next(iter(file_reader.unreadable.items()))
        raise EvenhandError(
            f"Only {len(readings)} pictures could be read, so {count} cannot be picked. {file}: {cause}"
        )
    chosen, notes, lacking = choose_files(
        Readings(readings.readers, different), mix, count, aliases
    )
    if copies := len(readings) - len(different):
        notes.append(Note(f"Copies of another file, which were left out: {copies}."))
    not_captions = [file for file in all_files if not file.lower().endswith(CAPTION_SUFFIXES)]
    if others := [file for file in not_captions if not is_picture(file)]:
        notes.append(Note(f"Files of a kind that is not read: {len(others)}, such as {others[0]}."))
    for file, cause in file_reader.unreadable.items():
        notes.append(Note.warning(f"could not read {file}: {cause}."))
    if out is not None:
        captions = captions_of(chosen, all_files)
        _copy([*chosen, *captions], folder, Path(out).resolve())
        notes.append(Note(f"Copied to {out}, with {len(captions)} caption files."))

    picked = Files(Path(folder if out is None else out) / file for file in chosen)
    picked.notes, picked.lacking = notes_text(notes), lacking
    return picked


def as_paths(folders: PathName | Sequence[PathName]) -> tuple[Path, ...]:
    return tuple(map(Path, [folders] if isinstance(folders, str | PathLike) else folders))


def choose_files(
    readings: Readings, mix: Mix, count: int, aliases: Aliases
) -> tuple[list[str], list[Note], dict[str, int]]:
    """Returns the files to take, notes on them, and how many people of each attribute they lack."""
    everybody = zip(readings.rows, looks_in(readings, mix, aliases), strict=True)
    looks_by_file = {row.file: looks for row, looks in everybody if looks}
    _check_enough(count, len(looks_by_file), "different pictures with somebody in them")
    files, looks = list(looks_by_file), list(looks_by_file.values())
    chosen = nearest_to_mix(looks, files, mix, count)

    people = [look for index in chosen for look in looks[index]]
    notes = [Note(f"Picked {count} of {len(readings)} pictures, which show {len(people)} people.")]
    in_folder = Counter(name for each in looks for look in each for name in look.attributes)
    tally, lacking = _against_mix(people, mix)
    notes += tally
    for name, many in lacking.items():
        text = f"{many} more who are {name} would meet the mix. The whole folder has {in_folder[name]}."
        notes.append(Note.unmet(text))
    if nobody := len(readings) - len(files):
        notes.append(Note(f"Pictures in which nobody was read, which were left out: {nobody}."))
    return [files[index] for index in chosen], notes, lacking


def _against_mix(people: Sequence[Look], mix: Mix) -> tuple[list[Note], dict[str, int]]:
    """Returns a line for each axis, and the attributes that are a whole person or more short."""
    counts = Counter(name for look in people for name in look.attributes)
    notes, lacking = [], {}
    for axis in mix.overall().axes:
        parts = []
        for name, share in zip(axis.attributes, axis.shares, strict=True):
            if name != NONE:
                quota = share * len(people)
                parts.append(f"{counts[name]} {name} ({float(quota):.4g} asked)")
                if quota - counts[name] >= 1:
                    lacking[name] = int(quota - counts[name])
        notes.append(Note(f"{axis.name}: {', '.join(parts)}"))
    if outside := Counter(word for look in people for word in look.outside):
        listed = ", ".join(f"{many} {word}" for word, many in outside.most_common())
        notes.append(Note(f"Outside the mix: {listed}"))
    return notes, lacking


def _check_enough(count: int, available: int, what: str, folder: object = "The folder") -> None:
    if count > available:
        raise EvenhandError(f"{folder} has only {available} {what}, so {count} cannot be picked.")


def _check_out(out: Path, folder: Path) -> None:
    if out.is_relative_to(folder):
        raise EvenhandError(
            f"{out} is inside {folder}, which pick never changes. Give another --out."
        )
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise EvenhandError(
            f"{out} is not an empty folder, and what it holds would spoil the mix. Give another --out."
        )


def _without_copies(rows: Sequence[Row], folder: Path, all_files: Sequence[str]) -> tuple[Row, ...]:
    """Keeps one of the files that have the same bytes, with a caption if any has one.

    Only those that look alike are compared.
    """
    alike = Counter(row.scene for row in rows)
    different: dict[object, Row] = {}
    stems = {file.rpartition(".")[0] for file in captions_of([row.file for row in rows], all_files)}

    def has_caption(row: Row) -> bool:
        return row.file in stems or row.file.rpartition(".")[0] in stems

    for row in sorted(rows, key=lambda row: not has_caption(row)):
        key = file_digest(folder / row.file) if alike[row.scene] > 1 else row.scene
        different.setdefault(key, row)
    return tuple(different.values())


def _copy(files: Sequence[str], folder: Path, out: Path) -> None:
    """Keeps the subfolders, whose names tell a trainer how often to repeat. A failure leaves nothing."""
    make_folder(out)
    partial = out / f".{uuid.uuid4().hex}.partial"
    try:
        for file in map(PurePosixPath, files):
            (partial / file.parent).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / file, partial / file)
        for copy in sorted(partial.iterdir()):
            copy.rename(out / copy.name)
    except OSError as error:
        raise EvenhandError(
            f"Could not copy to {out}: {error.strerror}. Check its permissions and free space."
        ) from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
