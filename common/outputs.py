"""An output folder: one run writes to it at a time, and the user's own files in it stay."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from .errors import EvenhandError
from .files import make_folder

LOCK_FILE = ".evenhand.lock"


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Makes the folder, and refuses if another run is using it. The lock ends with its process."""
    from filelock import FileLock, Timeout

    make_folder(folder)
    lock = FileLock(folder / LOCK_FILE, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise EvenhandError(
            f"Another run of Evenhand is writing to {folder}. Wait for it, or give another --out."
        ) from None
    except OSError as error:
        raise EvenhandError(f"Cannot write to {folder}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def digest(data: bytes) -> str:
    """Returns a fingerprint by which a later run can tell that a file is unchanged."""
    return hashlib.sha256(data).hexdigest()


def free_names(
    folder: Path, names: Sequence[str], written: Mapping[str, str], inputs: Collection[Path]
) -> dict[str, str]:
    """Maps each wanted file name to one that can be written without overwriting a user's file.

    That is the name itself, or else `name-2`, `name-3` and so on. A file is the user's if it is one
    of the run's `inputs`, or if it is not as an earlier run left it.
    `written` has the digest of each file that such a run wrote.
    """

    def is_free(name: str) -> bool:
        path = folder / name
        if not path.is_file():
            return True
        is_input = any(path.samefile(file) for file in inputs if file.exists())
        return not is_input and digest(path.read_bytes()) == written.get(name)

    def candidates(name: str) -> Iterator[str]:
        yield name
        for number in count(2):
            yield f"{Path(name).stem}-{number}{Path(name).suffix}"

    return {name: next(filter(is_free, candidates(name))) for name in names}
