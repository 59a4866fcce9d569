"""Lists the files of a folder that may be the user's pictures."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from PIL import Image

from ..common.errors import EvenhandError
from ..mix.cast_file import FOLDER as CASTS_FOLDER
from ..mix.set_file import SET_FILE, TURNED_DOWN
from .videos import is_video

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx", "_output_images_will_be_put_here")
_AUDIT_FILE = re.compile(
    r"(?:report|readings|people|shares|summary|to_label)(?:-\d+)?\.(?:html|json|csv)"
)
CAPTION_SUFFIXES = (".txt", ".caption", ".json", ".tags", ".cap")
_PICTURES_OF_A_REPORT = ("chart.png", "sheet.png")


def list_files(folder: Path, skip: Collection[Path] = (), out: Path | None = None) -> list[str]:
    """Returns the paths within `folder` of its files and its subfolders', a folder at a time.

    It leaves out the files of `skip`, hidden files, what a set has turned down, and the casts and
    reports that lie in `out` or among ComfyUI's output. A file that links lead to is listed once,
    under its own name if it has one.
    """
    skipped = {_real(path) for path in skip}
    visited = set()  # a link may lead back to a folder above it
    paths = []
    for directory, subfolders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        parent = Path(directory)
        visited.add(_real(parent))
        subfolders[:] = [
            name
            for name in _visible(subfolders)
            if not ((parent / name).is_symlink() and _real(parent / name) in visited)
        ]
        if parent.match(CASTS_FOLDER):
            continue
        if SET_FILE in names:
            names.remove(SET_FILE)
            subfolders[:] = [name for name in subfolders if name != TURNED_DOWN]
        has_a_report = "report.json" in names and "report.html" in names
        if has_a_report:
            names = [name for name in names if name not in _PICTURES_OF_A_REPORT]
        if has_a_report or (out and _real(out) == _real(parent)):
            names = [name for name in names if not _AUDIT_FILE.fullmatch(name)]
        paths += [parent / name for name in _visible(names)]

    real_of = {path: _real(path) for path in paths}
    listed_as: dict[Path, Path] = {}
    for path, real in real_of.items():
        if real not in listed_as or real == _real(folder) / path.relative_to(folder):
            listed_as[real] = path
    files = [
        path.relative_to(folder).as_posix()
        for path, real in real_of.items()
        if listed_as[real] == path and real not in skipped
    ]
    if not files:
        raise EvenhandError(f"{folder} holds no files.")
    return files


def is_picture(name: str) -> bool:
    """Says whether a file's name is that of a picture or a video, and not of a caption, say."""
    is_image = Image.registered_extensions().get(Path(name).suffix.lower()) in Image.OPEN
    return is_image or is_video(name)


def without_captions(files: Sequence[str]) -> list[str]:
    """Leaves out the captions of the pictures among the files."""
    captions = set(captions_of([file for file in files if is_picture(file)], files))
    return [file for file in files if file not in captions]


def captions_of(pictures: Sequence[str], all_files: Sequence[str]) -> list[str]:
    """Trainers name the caption of a.png either a.txt or a.png.txt."""
    by_stem = defaultdict(list)
    for file in all_files:
        if file.lower().endswith(CAPTION_SUFFIXES):
            by_stem[file.rpartition(".")[0]].append(file)
    stems = (stem for file in pictures for stem in (file, file.rpartition(".")[0]))
    return list(dict.fromkeys(caption for stem in stems for caption in by_stem[stem]))


def _real(path: Path) -> Path:
    """Unlike `resolve`, it does not fail on a link that leads to itself."""
    return Path(os.path.realpath(path))


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if name[0] != "." and name.lower() not in _SYSTEM_FILES)


def _refuse(error: OSError) -> None:
    raise EvenhandError(f"Cannot list {error.filename}: {error.strerror}.")
