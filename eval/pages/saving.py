"""Writes a report's files beside whatever the user keeps in the same folder."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from ...common.errors import EvenhandError
from ...common.files import write_atomically
from ...common.outputs import digest, free_names

FIGURES, PAGE = "report.json", "report.html"
_FIRST_FILES = ("readings.csv", "people.csv", "shares.csv", "summary.csv", PAGE)
_SLACK_SECONDS = 5


def save_files(
    folder: Path, files: Mapping[str, bytes], figures: dict[str, Any], inputs: Collection[Path]
) -> dict[str, str]:
    """Gives the name under which each file was saved. report.json lists them, with their digests."""
    names = free_names(folder, list(files), written_before(folder), inputs)
    listed = {names[name]: digest(data) for name, data in files.items()}
    for name, data in files.items():
        write_atomically(folder / names[name], data)
    text = json.dumps(figures | {"files": listed}, indent=1, allow_nan=False)
    write_atomically(folder / FIGURES, text.encode())
    return names


def written_before(folder: Path) -> dict[str, str]:
    """The digests of the last report's files. It refuses a report.json that is not Evenhand's."""
    path = folder / FIGURES
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        is_ours = "evenhand" in stored["software"]
    except (OSError, ValueError, KeyError, TypeError):
        is_ours = False
    if not is_ours:
        raise EvenhandError(
            f"{path} is not a report of Evenhand's. Move it, or give another --out."
        )
    if "files" in stored:
        return dict(stored["files"])
    # Without a list, a file is as it was written if it is no newer than the report.
    saved_at = path.stat().st_mtime + _SLACK_SECONDS
    found = (folder / name for name in _FIRST_FILES if (folder / name).is_file())
    return {p.name: digest(p.read_bytes()) for p in found if p.stat().st_mtime <= saved_at}
