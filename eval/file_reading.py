"""Reads pictures and videos: from the cache where it can, or else while the next file decodes."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from PIL import Image

from ..common.errors import EvenhandError
from .cache import Cache, file_digest, key_for, reading_conditions
from .figures.scene import scene_of
from .pictures import Picture, identify
from .readers.interface import About, Reader, Reading
from .readers.selection import Choice, Selection
from .readings import Readings, Row, thumbnail_of
from .videos import frames_of, is_video, middle_of, read_frames


class _CachedReader:
    """A chosen reader, whose networks are loaded only for a picture that the cache lacks."""

    def __init__(self, choice: Choice, cache: Cache, conditions: str) -> None:
        self._choice = choice
        self._cache = cache if choice.is_built_in else Cache(None)
        self._key = key_for(conditions, choice.name, sorted(choice.settings.items()))
        self.about = self._cache.get(self._key, About) or self._describe()

    def _describe(self) -> About:
        self._cache.put(self._key, self._reader.about, About)
        return self._reader.about

    @cached_property
    def _reader(self) -> Reader:
        return self._choice.load()

    def recall(self, digest: str) -> Reading | None:
        return self._cache.get(f"{digest} {self._key}", Reading)

    def read(self, frames: Sequence[Picture], digest: str) -> Reading:
        reading = read_frames(self._reader, frames)
        self._cache.put(f"{digest} {self._key}", reading, Reading)
        return reading


@dataclass(frozen=True)
class _Begun:
    """A file that has been looked up. `frames` is None if the cache had all that is needed."""

    file: str
    digest: str
    row: Row | None
    """Without its readings."""
    readings: list[Reading | None]
    has_thumbnail: bool
    frames: "Future[list[Image.Image]] | None"


class FileReader:
    """Reads the files of one folder. `unreadable` gains the cause for each that it cannot."""

    def __init__(self, folder: Path, selection: Selection, cache: Cache) -> None:
        self.folder = folder
        self.unreadable: dict[str, str] = {}
        self._selection = selection
        self._cache = cache
        self._conditions = reading_conditions(selection.weights)

    def abouts(self, concepts: Sequence[str] = ()) -> tuple[About, ...]:
        """Describes the readers for pictures of those concepts, and refuses any that cannot load."""
        return tuple(reader.about for reader in self._readers(concepts))

    def read(
        self,
        files: Sequence[str],
        concepts: Sequence[str],
        thumbnails: int,
        after_each: Callable[[], None],
    ) -> Readings:
        """Returns a row for each file that can be read. The first so many have `thumbnails`."""
        readers = self._readers(concepts)
        rows = []
        with ThreadPoolExecutor(1) as decoder:
            for begun in _one_ahead(self._begin_each(files, readers, thumbnails, decoder)):
                if begun and (row := self._finish(begun, readers)):
                    rows.append(row)
                after_each()
        return Readings(tuple(reader.about for reader in readers), tuple(rows))

    def _readers(self, concepts: Sequence[str]) -> list[_CachedReader]:
        choices = self._selection.choices(concepts)
        # FairFace's file is the likeliest to be missing, so it fails before anything is downloaded.
        in_turn = sorted(choices, key=lambda choice: choice.name != "fairface")
        readers = {
            each.name: _CachedReader(each, self._cache, self._conditions) for each in in_turn
        }
        return [readers[choice.name] for choice in choices]

    def _begin_each(
        self,
        files: Sequence[str],
        readers: list[_CachedReader],
        thumbnails: int,
        decoder: ThreadPoolExecutor,
    ) -> Iterator[_Begun | None]:
        for file in files:
            path = self.folder / file
            try:
                stored = None if is_video(file) and path.is_file() else identify(path)
                digest = file_digest(path)
            except (EvenhandError, OSError) as error:
                self.unreadable[file] = str(error)
                yield None
                continue
            has_thumbnail = thumbnails > 0
            thumbnails -= 1
            row = self._recall_row(file, digest, has_thumbnail)
            readings = [reader.recall(digest) for reader in readers]
            if row and None not in readings:
                if stored:
                    stored.close()
                yield _Begun(file, digest, row, readings, has_thumbnail, frames=None)
            else:
                frames = decoder.submit(frames_of, stored or path)
                yield _Begun(file, digest, row, readings, has_thumbnail, frames)

    def _finish(self, begun: _Begun, readers: list[_CachedReader]) -> Row | None:
        row, readings = begun.row, begun.readings
        if begun.frames:
            try:
                frames = [Picture(image, begun.file) for image in begun.frames.result()]
            except EvenhandError as error:
                self.unreadable[begun.file] = str(error)
                return None
            row = row or self._new_row(middle_of(frames), begun.digest, begun.has_thumbnail)
            readings = [
                known or reader.read(frames, begun.digest)
                for known, reader in zip(readings, readers, strict=True)
            ]
        assert row
        return replace(row, readings=tuple(filter(None, readings)))

    def _recall_row(self, file: str, digest: str, has_thumbnail: bool) -> Row | None:
        size = self._cache.get(f"{digest} size", list[int])
        scene = self._cache.get_bytes(f"{digest} scene")
        thumbnail = self._cache.get_bytes(f"{digest} thumbnail") if has_thumbnail else None
        if size and scene and (thumbnail or not has_thumbnail):
            return Row(file, scene, thumbnail, size=(size[0], size[1]))
        return None

    def _new_row(self, picture: Picture, digest: str, has_thumbnail: bool) -> Row:
        image = picture.image
        thumbnail = thumbnail_of(image) if has_thumbnail else None
        row = Row(picture.file, scene_of(image), thumbnail, size=image.size)
        self._cache.put(f"{digest} size", list(row.size), list[int])
        self._cache.put_bytes(f"{digest} scene", row.scene)
        if thumbnail:
            self._cache.put_bytes(f"{digest} thumbnail", thumbnail)
        return row


def _one_ahead(begun: Iterator[_Begun | None]) -> Iterator[_Begun | None]:
    """Yields each item only when the next has been begun."""
    waiting: list[_Begun | None] = []
    for item in begun:
        yield from waiting
        waiting = [item]
    yield from waiting
