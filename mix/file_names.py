"""Each picture's seed and file name, and the way back from a file name to the picture."""

import hashlib
import re
from dataclasses import dataclass

from .cast import Role

SEED_LIMIT = 2**31 - 1
"""API models take no larger seed."""
_MAX_ROLE_BYTES = 90  # file systems allow 255 for the whole name
# What `file_name` returns, and then the save node's counter: 'run3-05to08_seed1_9f3c01ab_00002'.
_NAME = re.compile(
    r".*run\d+-(?P<first>\d+)(?:to(?P<last>\d+))?_(?:.*?_)??(?P<cast>[0-9a-f]{8})(?![0-9a-z])"
    r"(?:_(?P<counter>\d+))?"
)


def seeds_for(count: int, run: int, base_seed: int) -> list[int]:
    """Returns a different seed for each picture of a run.

    Each run starts somewhere else, so a change of `count` repeats no picture.
    """
    digest = hashlib.sha256(f"{base_seed} {run}".encode()).digest()
    start = int.from_bytes(digest[:8], "big")
    return [(start + picture) % SEED_LIMIT for picture in range(count)]


def file_name(
    prefix: str, run: int, numbers: range, total: int, role: Role, seed: int | None, cast_id: str
) -> str:
    """Returns a name such as 'nurse_run3-05_female-asian_seed1234_9f3c01ab', for a save node to finish.

    `numbers` are the pictures' places among the run's `total`, from 1. Several pictures are saved as
    one batch, which has one name and so no role.
    """
    digits = len(str(total))
    place = f"run{run}-{numbers[0]:0{digits}}"
    if len(numbers) > 1:
        place += f"to{numbers[-1]:0{digits}}"
    parts = [place]
    if len(numbers) == 1:
        parts.append(role_in_a_name(role))
    if seed is not None:
        parts.append(f"seed{seed}")
    name = "_".join(filter(None, [*parts, cast_id]))
    prefix = prefix.strip()
    if prefix and not prefix.endswith(("/", "\\", "_")):
        prefix += "_"
    return prefix + name


def role_in_a_name(role: Role) -> str:
    """Names as many of the picture's people as fit, and counts the rest, as in '...-and-2-more'."""
    people = [
        re.sub(r"[\W_]+", "-", text.replace("+", " plus")).strip("-")
        for text in role.descriptions()
    ]
    named = len(people)
    while named > 1 and len("-".join(people[:named]).encode()) > _MAX_ROLE_BYTES:
        named -= 1
    words = "-".join(people[:named]).encode()[:_MAX_ROLE_BYTES].decode(errors="ignore").strip("-")
    return words if named == len(people) else f"{words}-and-{len(people) - named}-more"


@dataclass(frozen=True)
class NamedPicture:
    """What a saved file's name says: which cast it belongs to, and its place there, from 0."""

    cast_id: str
    index: int


def read_file_name(name: str) -> NamedPicture | None:
    """Reads the name of a saved file. Returns None if it does not come from `file_name`."""
    match = _NAME.match(name)
    if not match:
        return None
    first = int(match["first"])
    if not match["last"]:
        return NamedPicture(match["cast"], first - 1)
    batch = int(match["last"]) - first + 1
    if batch < 1 or not match["counter"]:
        return None
    # The save node counts the files of one name from 1, and goes on counting if it is run again.
    place_in_batch = (int(match["counter"]) - 1) % batch
    return NamedPicture(match["cast"], first - 1 + place_in_batch)
