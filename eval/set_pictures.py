"""Finds a set's pictures in its folder, and gives an audit their roles."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from pathlib import Path, PurePosixPath

from ..common.errors import EvenhandError
from ..mix.cast_file import CastFile
from ..mix.file_names import NamedPicture
from ..mix.set_file import SET_FILE, SetFile
from .files import is_picture

FINGERPRINT_DIGITS = 12
_FINGERPRINT = re.compile(rf"(?<![0-9a-f])[0-9a-f]{{{FINGERPRINT_DIGITS}}}(?![0-9a-f])")


def by_fingerprint(names: Iterable[str], known: Container[str]) -> dict[str, str]:
    """Returns the name of each known picture's file. Of several copies, it takes the shortest name.

    So a picture may be renamed, retouched or converted, as long as its name keeps the fingerprint.
    """
    found: dict[str, str] = {}
    for name in sorted(names, key=lambda name: (len(name), name)):
        if is_picture(name):
            for fingerprint in _FINGERPRINT.findall(name):
                if fingerprint in known:
                    found.setdefault(fingerprint, name)
                    break
    return found


def how_many_were_kept(kept: int, given: int) -> str:
    return f"These {kept} pictures were kept out of {given}."


def roles_in_sets(
    folder: Path, files: Sequence[str]
) -> tuple[dict[str, CastFile], dict[str, NamedPicture], list[str]]:
    """Returns a cast for each set among the files, each kept file's place in its cast, and notes."""
    names_by_parent = defaultdict(list)
    for file in map(PurePosixPath, files):
        names_by_parent[file.parent].append(file.name)
    casts, places, notes = {}, {}, []
    for parent, names in names_by_parent.items():
        if not (folder / parent / SET_FILE).is_file():
            continue
        label = (folder.name / parent).as_posix()
        try:
            stored = SetFile.load(folder / parent)
        except EvenhandError:
            notes.append(
                f"{label}/{SET_FILE} is damaged or too new, so its pictures have no roles."
            )
            continue
        name_of = by_fingerprint(names, {entry.fingerprint for entry in stored.entries})
        kept = [entry for entry in stored.entries if entry.fingerprint in name_of]
        if not kept:
            continue
        casts[label] = CastFile(stored.cast_of(kept), stored.plan.models)
        for index, entry in enumerate(kept):
            places[(parent / name_of[entry.fingerprint]).as_posix()] = NamedPicture(label, index)
        notes.append(f"{label} is a set. {how_many_were_kept(len(kept), len(stored.entries))}")
    return casts, places, notes
