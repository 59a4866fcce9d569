"""Audits a folder of images, holding one picture in memory at a time."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

from ..casting.mix import Mix
from ..common.errors import EvenhandError
from ..common.progress import Progress, silent
from .figures.aliases import Aliases
from .figures.summary import audit
from .pages.report import Report
from .pictures import Picture, open_image
from .readings import Reader, read

_NOT_THE_USERS = ("thumbs.db", "desktop.ini", "__macosx")


def list_files(folder: Path, skip: Path | None = None) -> dict[Path, list[Path]]:
    """The visible files of the folder and of each subfolder, but for the folder `skip`."""

    def wanted(parent: str, names: list[str]) -> list[Path]:
        paths = (
            Path(parent, n)
            for n in sorted(names)
            if n[0] != "." and n.lower() not in _NOT_THE_USERS
        )
        return [path for path in paths if not skip or path.resolve() != skip.resolve()]

    def refuse(error: OSError) -> None:
        raise EvenhandError(f"Cannot list {error.filename}: {error.strerror}.")

    found, visited = {}, set()
    for parent, subfolders, files in os.walk(folder, onerror=refuse, followlinks=True):
        visited.add(Path(parent).resolve())
        subfolders[:] = [p.name for p in wanted(parent, subfolders) if p.resolve() not in visited]
        if paths := wanted(parent, files):
            found[Path(parent)] = paths
    if not found:
        raise EvenhandError(f"{folder} holds no files.")
    return found


def audit_folder(
    folder: Path,
    files: dict[Path, list[Path]],
    readers_for: Callable[[Sequence[str]], Sequence[Reader]],
    concepts: Sequence[str] = (),
    mix: Mix | None = None,
    aliases: Aliases | None = None,
    progress: Progress = silent,
) -> Report:
    """Each subfolder is reported apart. Its name is its concept, unless `concepts` are given."""
    unreadable: dict[str, str] = {}
    done, total = count(1), sum(map(len, files.values()))

    def pictures(paths: list[Path]) -> Iterator[Picture]:
        for path in paths:
            name = path.relative_to(folder).as_posix()
            try:
                image = open_image(path)
            except EvenhandError as error:
                unreadable[name] = str(error)
            else:
                yield Picture(image, name)
            progress(next(done), total)

    def own_concept(parent: Path) -> list[str]:
        return [] if parent == folder else [parent.name.replace("_", " ")]

    readers = {parent: readers_for(concepts or own_concept(parent)) for parent in files}
    audits = [
        audit(
            readings, mix=mix, aliases=aliases, prompt=parent.relative_to(folder.parent).as_posix()
        )
        for parent, paths in files.items()
        if (readings := read(pictures(paths), readers[parent]))
    ]
    if not audits:
        name, cause = next(iter(unreadable.items()))
        raise EvenhandError(f"None of the {total} files in {folder} could be read. {name}: {cause}")
    return Report(f"Audit of {folder.name}", audits, unreadable=unreadable)
