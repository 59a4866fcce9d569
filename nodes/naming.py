"""Gives each picture of a cast its file name, and stores the cast where an audit will find it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..casting.cast import Cast, Take
from ..casting.cast_file import FOLDER, PNG_KEY, CastFile
from ..casting.pictures import file_name
from ..common.files import write_atomically
from .host.folders import output_root
from .queued import Queued
from .schema import line

FILENAME_PREFIX = line("evenhand", "What each of `names` starts with. It may name a subfolder.")
_MOST_BYTES_IN_A_PICTURE = 250_000


def model_files(here: Queued) -> list[str]:
    """The image models that draw this node's pictures."""
    nodes = (node for end in here.ends() for node in end.upstream())
    names = (node.value(name) for node in nodes for name in ("unet_name", "ckpt_name"))
    return sorted({name for name in names if isinstance(name, str)})


def named(stored: CastFile, prefix: str, run: int, batches: Sequence[int]) -> Cast:
    """The cast with its takes named. `batches` says how many pictures share each name in turn."""
    cast, identifier = stored.cast, stored.identifier()
    takes: list[Take] = []
    for size in batches:
        first = len(takes)
        numbers, role = range(first + 1, first + size + 1), cast.roles[first]
        name = file_name(prefix, run, numbers, len(cast), role, cast.takes[first].seed, identifier)
        takes += [replace(take, name=name) for take in cast.takes[first : first + size]]
    return replace(cast, takes=tuple(takes))


def store(stored: CastFile, png_info: Sequence[Any], prompts: Sequence[str]) -> None:
    """In the output folder, and in the metadata that the host gives to this queue's save nodes.

    A picture that is passed on must not give away the other prompts of a wired list, so a cast of
    those is stored in the folder alone.
    """
    content, identifier = stored.to_json(), stored.identifier()
    data = json.dumps(content, indent=1, ensure_ascii=False).encode(errors="backslashreplace")
    write_atomically(output_root() / FOLDER / f"{identifier}.json", data)
    fits = len(set(prompts)) == 1 and len(data) <= _MOST_BYTES_IN_A_PICTURE
    if fits and isinstance(png_info[0], dict):
        png_info[0].setdefault(PNG_KEY, {})[identifier] = content
