"""`evenhand.audit`: checks the options of a folder's audit, chooses its readers, and runs it."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..common.errors import EvenhandError
from ..common.files import write_atomically
from ..common.outputs import sole_writer
from ..common.progress import Progress, silent
from ..common.settings import Settings
from ..mix.axes import Mix
from ..mix.parsing import parse_mix
from .cache import Cache, cache_folder
from .figures.aliases import Aliases, parse_aliases
from .figures.gate import check_shares, read_tolerance
from .figures.groups import Grouping, grouping
from .figures.labels import Labels, read_labels
from .file_reading import FileReader
from .files import is_picture, list_files, without_captions
from .labelling import SAMPLE_SIZE, random_sample, sample_for_page
from .pages.saving import digests_of_last_report
from .pages.share_findings import leading_axes
from .pages.spreadsheets import to_csv
from .readers.built_in import DEFAULT_ASK
from .readers.by_axis import axes_by_reader
from .readers.record import READERS
from .readers.selection import Selection
from .readers.vqa import VQA_MODELS
from .roles import find_roles

if TYPE_CHECKING:
    from .pages.report import Report

PathName = str | PathLike[str]
TO_LABEL = "to_label.csv"


def audit(
    folder: PathName,
    out: PathName | None = None,
    *,
    readers: Sequence[str] | None = None,
    ask: str | None = None,
    ask_any_picture: bool = False,
    concept: Sequence[str] = (),
    wording: str | None = None,
    vqa: Sequence[str] | None = None,
    crop: str = "aligned",
    races: str = "seven",
    alias: Sequence[str] = (),
    precision: str = "auto",
    models: PathName | Sequence[PathName] = (),
    labels: PathName | None = None,
    to_label: int | None = None,
    by: str | int | Sequence[str | int] = (),
    compare: Sequence[str] = (),
    concept_by: str | int | None = None,
    settings: Mapping[str, Settings] | None = None,
    layout: str = "",
    baseline: str = "",
    require: str | float | None = None,
    for_client: bool = False,
    cache: bool = True,
    progress: Progress = silent,
) -> "Report":
    """Reads the pictures of a folder and its subfolders, and returns a report on who is in them.

    The options are the flags of `evenhand audit`, which docs/auditing.md explains. `settings` holds
    the settings of single readers, by the reader's name. With `out`, the report is saved there.
    """
    from .folder import FolderAudit  # it imports Matplotlib, which `import evenhand` should not

    folder = Path(folder).resolve()
    out = None if out is None else Path(out)
    labels_file = None if labels is None else Path(labels)
    concepts = _as_tuple(concept) if concept else ()
    mix = None if ask is None else parse_mix(ask)
    aliases = parse_aliases("\n".join(_as_tuple(alias)))
    tolerance = None if require is None else read_tolerance(require)
    files = without_captions(list_files(folder, skip=[labels_file] if labels_file else [], out=out))
    pictures = list(filter(is_picture, files))
    file_labels = read_labels(labels_file, folder, pictures or files) if labels_file else None
    roles = find_roles(folder, files)
    if mix:
        roles = roles.with_target(mix)
    if tolerance is not None and not (mix or roles.by_file):
        raise EvenhandError("--require needs a target. Give the mix that you want with --ask.")

    if readers is None:
        readers = _readers_made_for(roles.models)
    selection = Selection(
        names=("skin",) if readers is None else _as_tuple(readers),
        ask=ask or roles.classes() or DEFAULT_ASK,
        ask_people=not ask_any_picture,
        vqa=tuple(VQA_MODELS) if vqa is None else _as_tuple(vqa),
        wording=wording or "plain",
        crop=crop,
        races=races,
        precision=precision,
        models=tuple(map(Path, _as_tuple(models))),
    )
    if readers is None:
        selection = _with_default_readers(selection, coherence=bool(concept or vqa or wording))
    elif selection.names == ("perceived",) and mix:
        selection = _with_readers_for_other_axes(selection, mix)
    for_labels = _settings_for_labels(selection, file_labels)
    selection = replace(
        selection, settings={**selection.settings, **for_labels, **(settings or {})}
    )

    group_keys = _as_tuple(by)
    group_of = grouping(group_keys, file_labels, files) if group_keys else None
    concept_of = None
    if not concepts and any(map(selection.takes_concept, selection.names)):
        concept_of = _concept_source(selection, concept_by, group_of, file_labels, files)
    folder_audit = FolderAudit(
        folder=folder,
        files=files,
        roles=roles,
        mix=mix,
        aliases=aliases,
        labels=file_labels,
        group_of=group_of,
        concepts=concepts,
        concept_of=concept_of,
        compared=compare,
        layout=layout,
        baseline=baseline,
    )

    with (
        sole_writer(out) if out else nullcontext(),
        closing(Cache(cache_folder() if cache else None)) as remembered,
    ):
        if out:
            digests_of_last_report(out)  # refuses somebody else's report.json before the work
        reader = FileReader(folder, selection, remembered)
        axes = [axis for about in reader.abouts() for axis in about.axes]
        if file_labels and not group_of:
            _check_label_columns(file_labels, axes, aliases)
        if to_label and not is_the_sample(labels_file, out):
            _write_sample(out, pictures, _axes_to_label(axes, mix), to_label)
        report = folder_audit.run(reader, progress)
        whole = report.whole
        assert whole
        if tolerance is not None:
            gate = check_shares(whole.summary.axes, whole.summary.not_measured, tolerance)
            report = replace(report, gate=gate)
        if for_client:
            report = report.for_client()
        elif out:
            count = to_label or SAMPLE_SIZE
            sample = sample_for_page(folder, whole, leading_axes(whole), count, remembered)
            report = replace(report, sample=sample)
        if remembered.problem:  # it names a local path, so it stays out of the report
            warnings.warn(remembered.problem, stacklevel=2)
        if out is None:
            return report
        return replace(report, saved=report.save(out, inputs=[labels_file] if labels_file else []))


def is_the_sample(labels: Path | None, out: Path | None) -> bool:
    """Says whether the labels are the sample that `to_label` wrote, which the user has filled in."""
    if labels is None or out is None:
        return False
    return labels.resolve() == (out / TO_LABEL).resolve()


def _as_tuple(value: Any) -> tuple[Any, ...]:
    """Lets the caller give one value in place of a sequence."""
    return (value,) if isinstance(value, str | int | PathLike) else tuple(value)


def _readers_made_for(models: set[str]) -> list[str] | None:
    """Returns the readers for a miniature model's drawings, if that model made all the pictures."""
    names = [name for name, kind in READERS.built_in.items() if models == {kind.made_for}]
    return names or None


def _with_default_readers(selection: Selection, coherence: bool) -> Selection:
    """Chooses the readers for real pictures. Ask gets only the axes that no other can read."""
    names = []
    settings = {}
    for_ask = parse_mix(selection.ask)
    if selection.ask_people:
        names.append("perceived")
        for_ask = axes_by_reader(for_ask).get("ask", Mix(()))
    if for_ask.axes:
        names.append("ask")
        settings["ask"] = {"attributes": str(for_ask)}
    names.append("skin")
    if coherence:
        names.append("coherence")
    return replace(selection, names=tuple(names), settings=settings)


def _with_readers_for_other_axes(selection: Selection, mix: Mix) -> Selection:
    """Adds to Perceived the readers for those axes of the mix that it cannot read."""
    needed = axes_by_reader(mix)
    settings = {"ask": {"attributes": str(needed["ask"])}} if "ask" in needed else {}
    return replace(selection, names=tuple(dict.fromkeys(["perceived", *needed])), settings=settings)


def _settings_for_labels(selection: Selection, labels: Labels | None) -> dict[str, Settings]:
    """Has Perceived read broad races if the labels say 'asian', which is none of its seven."""
    labelled = set(labels.of_axis("race", parse_aliases()).values()) if labels else set()
    mix = parse_mix(selection.ask)
    mix_has_races = "race" in mix.names or "ethnicity" in mix.names
    if "perceived" not in selection.names or "asian" not in labelled or mix_has_races:
        return {}
    further = sorted(labelled & {"latino", "hispanic", "indian", "middle eastern"})
    races = ", ".join(["white", "black", "asian", *further])
    return {"perceived": {"attributes": f"{mix}\nrace: {races}"}}


def _concept_source(
    selection: Selection,
    concept_by: str | int | None,
    group_of: Grouping | None,
    labels: Labels | None,
    files: list[str],
) -> Grouping | None:
    """Returns the function that names each picture's concept, or None if its subfolder does."""
    if concept_by is not None:
        return grouping([concept_by], labels, files)
    if "coherence" not in selection.names:
        return lambda file: ""
    if not group_of:
        if not any("/" in file for file in files):
            raise EvenhandError(
                "Coherence needs --concept, or images in subfolders named for theirs."
            )
        return None
    # A group that is an inner folder may be no concept, as in nurse/outdoors.
    for file in files:
        folders = file.split("/")[:-1]
        if len(folders) > 1 and group_of(file).endswith(folders[-1]):
            raise EvenhandError(
                "Say which folder level or label column names the concept, as in --concept-by 1, "
                "or give --concept."
            )
    return group_of


def _check_label_columns(labels: Labels, axes: list[str], aliases: Aliases) -> None:
    """Refuses labels that say nothing about any axis that is read."""
    if any(labels.of_axis(axis, aliases) for axis in axes):
        return
    columns = [
        name if labels.of_axis(name, aliases) else f"{name} (empty)" for name in labels.columns
    ]
    raise EvenhandError(
        f"The labels have no filled-in column for {', '.join(axes)}. Their columns are: "
        f"{', '.join(columns) or 'none'}. Fill one in, or rename it."
    )


def _axes_to_label(axes: list[str], mix: Mix | None) -> list[str]:
    """Leaves out Skin Tone's axes, and then those that the mix lacks, unless none would be left."""
    without_skin = [axis for axis in axes if not axis.startswith("skin_")]
    if without_skin:
        axes = without_skin
    in_mix = [axis for axis in axes if mix and axis in mix.names]
    return in_mix if in_mix else axes


def _write_sample(out: Path | None, files: list[str], axes: list[str], count: int) -> None:
    if out is None:
        raise EvenhandError("`to_label` writes a file, so it needs `out`.")
    # The readings are left out, since they would sway whoever labels the sample.
    sample = random_sample(files, count)
    rows = [{"file": file} | dict.fromkeys(axes, "") for file in sample]
    path = out / TO_LABEL
    data = to_csv(rows)
    if path.exists() and path.read_bytes() != data:
        raise EvenhandError(
            f"{path} exists, and may hold your labels. Move it, or give another --out."
        )
    write_atomically(path, data)
