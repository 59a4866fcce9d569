"""The functions behind `import evenhand`. docs/python.md describes them."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .casting.mix import parse_mix
from .common.errors import EvenhandError
from .common.progress import Progress, silent
from .common.settings import Settings
from .eval.figures.aliases import parse_aliases
from .eval.readers.built_in import DEFAULT_ASK
from .eval.readers.record import READERS, ReaderKind
from .eval.readers.selection import Selection
from .eval.readers.vqa import MODELS
from .vectors.methods import METHODS, Method

if TYPE_CHECKING:
    from .eval.pages.report import Report

Record = TypeVar("Record", Method, ReaderKind)
Folder = str | PathLike[str]


def register(record: Record) -> Record:
    """Makes a method or a reader known by its name, in this process."""
    registry: Any = READERS if isinstance(record, ReaderKind) else METHODS
    registry.register(record)
    return record


def _several(value: Any) -> tuple[Any, ...]:
    return (value,) if isinstance(value, str | PathLike) else tuple(value)


def audit(
    folder: Folder,
    out: Folder | None = None,
    *,
    readers: Sequence[str] | None = None,
    ask: str = DEFAULT_ASK,
    ask_any_picture: bool = False,
    concept: Sequence[str] = (),
    wording: str | None = None,
    vqa: Sequence[str] | None = None,
    crop: str = "aligned",
    races: str = "seven",
    alias: Sequence[str] = (),
    precision: str = "auto",
    models: Folder | Sequence[Folder] = (),
    settings: Mapping[str, Settings] | None = None,
    progress: Progress = silent,
) -> "Report":
    """What `evenhand audit` does, under its flags' names. With `out`, the files are written there."""
    from .common.files import make_folder
    from .eval.folder import audit_folder, list_files

    usual = ("ask", "skin", *["coherence"] * bool(concept or vqa or wording))
    selection = Selection(
        usual if readers is None else _several(readers),
        ask,
        not ask_any_picture,
        tuple(MODELS) if vqa is None else _several(vqa),
        wording or "plain",
        crop,
        races,
        precision,
        tuple(map(Path, _several(models))),
        settings or {},
    )
    root, concepts = Path(folder).resolve(), _several(concept) if concept else ()
    aliases = parse_aliases("\n".join(_several(alias)))
    files = list_files(root, skip=None if out is None else Path(out))
    if "coherence" in selection.names and not concepts and list(files) == [root]:
        raise EvenhandError("Coherence needs --concept, or images in subfolders named for theirs.")
    if out is not None:
        make_folder(Path(out))
    mix = parse_mix(ask) if "ask" in selection.names else None
    report = audit_folder(root, files, selection.readers, concepts, mix, aliases, progress)
    if out is not None:
        report.save(Path(out))
    return report
