"""Remembers what each reader saw in each picture, so that no audit reads a picture twice.

A picture is known by its file's bytes, so it may be moved or renamed. A reader is known by its
settings, its code and its weights. The cache holds no file names, and may be deleted at any time.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..common.version import __version__
from .placement import quickest_dtype
from .weights import Weights

Value = TypeVar("Value")

_FILE_NAME = "readings-1.sqlite"
_SECONDS_TO_WAIT = 10  # for another audit that is writing
_CODE_THAT_READS = (
    "readers/*.*",
    "people/*.*",
    "pictures.py",
    "videos.py",
    "colour.py",
    "figures/aliases.py",
)
_KINDS_OF_MODEL = ("people", "vqa", "fairface")
_BYTES_AT_ONCE = 2**20


def cache_folder() -> Path:
    if chosen := os.environ.get("EVENHAND_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "evenhand"


class Cache:
    """Values by key. If its file cannot be used, it holds nothing, and `problem` says why."""

    def __init__(self, folder: Path | None) -> None:
        self.problem = ""
        self._database: sqlite3.Connection | None = None
        if folder is None:
            return
        self._file = folder / _FILE_NAME
        with self._giving_up_on_errors():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._file, _SECONDS_TO_WAIT, isolation_level=None)
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = NORMAL")
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS kept (key TEXT PRIMARY KEY, value BLOB)"
            )

    def get_bytes(self, key: str) -> bytes | None:
        if self._database:
            with self._giving_up_on_errors():
                for (value,) in self._database.execute(
                    "SELECT value FROM kept WHERE key = ?", [key]
                ):
                    return value
        return None

    def put_bytes(self, key: str, value: bytes) -> None:
        """The value is on disk when this returns, so an audit that is stopped loses nothing."""
        if self._database:
            with self._giving_up_on_errors():
                self._database.execute("REPLACE INTO kept VALUES (?, ?)", [key, value])

    def get(self, key: str, kind: type[Value]) -> Value | None:
        stored = self.get_bytes(key)
        try:
            return None if stored is None else _adapter(kind).validate_json(stored)
        except ValidationError:  # as for a NaN, which JSON cannot hold
            return None

    def put(self, key: str, value: Value, kind: type[Value]) -> None:
        if self._database:
            self.put_bytes(key, _adapter(kind).dump_json(value))

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    @contextmanager
    def _giving_up_on_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self.problem = (
                f"The cache {self._file} cannot be used ({error}), so the next audit will read these "
                "pictures again. Delete it, or set EVENHAND_CACHE to another folder."
            )
            self.close()


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def file_digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for block in iter(partial(file.read, _BYTES_AT_ONCE), b""):
            digest.update(block)
    return digest.hexdigest()


def key_for(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def reading_conditions(weights: Weights) -> str:
    """Returns a key for all that could change a built-in reader's answers, besides its settings."""
    local_weights = []
    for folder in dict.fromkeys(each for kind in _KINDS_OF_MODEL for each in weights.folders(kind)):
        configs = [*folder.glob("*/config.json"), *folder.glob("*/*/config.json")]
        for file in (*folder.glob("*.pt"), *(f for each in configs for f in each.parent.iterdir())):
            if file.is_file():
                local_weights.append((str(file), file.stat().st_size, file.stat().st_mtime_ns))
    dtype = quickest_dtype(weights.device())
    return key_for(__version__, _code_digest(), sorted(local_weights), dtype)


@cache
def _code_digest() -> str:
    """Tells apart two checkouts of one version. The readers' bundled weights count as code."""
    files = (file for pattern in _CODE_THAT_READS for file in Path(__file__).parent.glob(pattern))
    return key_for(*(file_digest(file) for file in sorted(files) if file.is_file()))
