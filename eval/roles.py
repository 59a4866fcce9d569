"""Finds the role that each picture of a folder was asked for, from its name and its stored cast."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from PIL import Image

from ..common.errors import EvenhandError
from ..mix.axes import Mix, pooled_mix
from ..mix.cast import Cast, KeptAs, PicturePlan, Role, subjects_mix_of
from ..mix.cast_file import FOLDER, PNG_KEY, CastFile
from ..mix.file_names import read_file_name
from ..mix.vocabulary import in_one_vocabulary
from .set_pictures import roles_in_sets


@dataclass(frozen=True)
class PictureRole:
    """What one picture was asked to show, how it was asked for, and the cast that it is from."""

    role: Role
    plan: PicturePlan
    cast_file: CastFile
    kept_as: KeptAs | None = None


@dataclass(frozen=True)
class FolderRoles:
    """The roles that were found for a folder's pictures, with notes on those that were not."""

    by_file: Mapping[str, PictureRole] = field(default_factory=dict)
    """The pictures whose role is known, by their path within the folder."""
    notes: Sequence[str] = ()
    target: Mix | None = None
    """The mix that the user gave, which takes the place of the casts' mixes."""

    @property
    def models(self) -> set[str]:
        """The files of the image models that made the pictures."""
        return {model for picture in self.by_file.values() for model in picture.cast_file.models}

    def classes(self) -> str:
        """Returns every attribute that was asked for, as the text of a mix for readers, or ""."""
        if not self.by_file:
            return ""
        mix = self.cast_of(list(self.by_file)).everybodys_mix.vocabulary()
        return str(mix) if mix.axes else ""

    def cast_of(self, files: Sequence[str]) -> Cast:
        """Returns one cast for these pictures. None of them counts on an axis that its mix lacks."""
        pictures = [self.by_file[file] for file in files]
        kept_as = tuple(picture.kept_as for picture in pictures if picture.kept_as)
        if self.target:
            as_asked = tuple(picture.role for picture in pictures)
            return Cast(self.target, as_asked, kept_as=kept_as)
        mix = pooled_mix(picture.cast_file.cast.mix for picture in pictures)
        roles = []
        for picture in pictures:
            lacking = [name for name in mix.names if name not in picture.cast_file.cast.mix.names]
            role = picture.role
            others_settled = tuple((*other.settled, *lacking) for other in role.other_roles())
            settled = (*role.settled, *lacking)
            roles.append(replace(role, settled=settled, others_settled=others_settled))
        subjects_mix = subjects_mix_of(picture.cast_file.cast for picture in pictures)
        return Cast(mix, tuple(roles), all_subjects_mix=subjects_mix, kept_as=kept_as)

    def with_target(self, target: Mix) -> "FolderRoles":
        """Sets the user's mix as the target. If it lacks a role's attribute, no role is kept."""
        attributes = {name for picture in self.by_file.values() for name in picture.role.attributes}
        if missing := sorted(attributes - set(target.attributes)):
            note = f"The pictures' roles are not scored, since --ask lacks '{missing[0]}'."
            return FolderRoles(notes=[*self.notes, note])
        return replace(self, target=target)


def find_roles(folder: Path, files: Sequence[str]) -> FolderRoles:
    """Looks up the role of each file whose name holds a cast's id, or that a set has kept."""
    cast_files, names, notes = roles_in_sets(folder, files)
    failures = []
    for file in files:
        name = read_file_name(PurePosixPath(file).name)
        if not name or file in names:
            continue
        try:
            if name.cast_id not in cast_files:
                stored = _load_cast(folder / file, name.cast_id)
                cast_files[name.cast_id] = CastFile.from_json(stored)
            if not 0 <= name.index < len(cast_files[name.cast_id].cast):
                raise EvenhandError("it has no picture of that number")
            names[file] = name
        except EvenhandError as error:
            failures.append(f"{file}, whose cast is {FOLDER}/{name.cast_id}.json: {error}")

    casts = in_one_vocabulary([cast_file.cast for cast_file in cast_files.values()])
    for cast_id, cast in zip(list(cast_files), casts, strict=True):
        cast_files[cast_id] = replace(cast_files[cast_id], cast=cast)
    by_file = {}
    for file, name in names.items():
        cast_file = cast_files[name.cast_id]
        cast = cast_file.cast
        kept_as = cast.kept_as[name.index] if cast.kept_as else None
        by_file[file] = PictureRole(
            cast.roles[name.index], cast.plans[name.index], cast_file, kept_as
        )
    if failures:
        notes.append(
            f"Pictures whose role could not be found: {len(failures)}, such as {failures[0]}."
        )
    return FolderRoles(by_file, notes)


def _load_cast(picture: Path, cast_id: str) -> Any:
    """Returns a cast's JSON from the picture itself, or else from an output folder above it."""
    # The picture may have no copy, or be no picture at all, which the audit reports later.
    with suppress(Exception), Image.open(picture) as image:
        return json.loads(image.info[PNG_KEY])[cast_id]
    for parent in picture.parents:
        path = parent / FOLDER / f"{cast_id}.json"
        if path.is_file():
            try:
                return json.loads(path.read_bytes())
            except (OSError, ValueError) as error:
                raise EvenhandError(f"it is damaged ({error})") from None
    raise EvenhandError("copy that file from ComfyUI's output folder")
