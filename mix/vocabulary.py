"""Rewords the casts of different queues, so that their mixes can be read as one."""

from collections.abc import Sequence
from dataclasses import replace

from .axes import Mix
from .cast import Cast

_USUAL_AXIS_NAMES = {"sex": "gender", "ethnicity": "race", "skin tone": "skin"}
_AXES_THAT_READERS_KNOW = ("gender", "race", "age", "skin")
"""Readers know these axes' attributes by name, so it is other axes' attributes that are renamed."""


def in_one_vocabulary(casts: Sequence[Cast]) -> list[Cast]:
    """Rewords the casts so that each axis has one name, and no attribute stands on two axes.

    Beside `gender`, the axis `sex` becomes `gender`. Beside the skin `dark`, the hair `dark` becomes
    `dark hair`.
    """
    new_axis_names = _axis_synonyms(casts)
    lines = [axis for cast in casts for axis in cast.mix.axes]
    lines = [replace(axis, name=new_axis_names.get(axis.name, axis.name)) for axis in lines]
    axis_of: dict[str, str] = {}
    for axis in sorted(lines, key=lambda axis: axis.name not in _AXES_THAT_READERS_KNOW):
        for attribute in axis.written:
            axis_of.setdefault(attribute, axis.name)
    return [_reword(cast, new_axis_names, axis_of) for cast in casts]


def _axis_synonyms(casts: Sequence[Cast]) -> dict[str, str]:
    """Maps a synonym to the usual name, if some cast uses that name and no cast uses both."""
    synonyms = {}
    for synonym, usual in _USUAL_AXIS_NAMES.items():
        with_usual = [cast.mix.names for cast in casts if usual in cast.mix.names]
        if with_usual and not any(synonym in names for names in with_usual):
            synonyms[synonym] = usual
    return synonyms


def _reword(cast: Cast, new_axis_names: dict[str, str], axis_of: dict[str, str]) -> Cast:
    """Renames a cast's axes, and those of its attributes that `axis_of` gives to another axis."""

    def rename_axis(name: str) -> str:
        return new_axis_names.get(name, name)

    new_attributes = {}
    for axis in cast.mix.axes:
        for attribute in axis.written:
            if axis_of[attribute] != rename_axis(axis.name):
                new_attributes[attribute] = f"{attribute} {axis.name}"

    def rename_attributes(attributes: Sequence[str]) -> tuple[str, ...]:
        return tuple(new_attributes.get(attribute, attribute) for attribute in attributes)

    def rename_mix(mix: Mix) -> Mix:
        lines = (axis.renamed(lambda old: new_attributes.get(old, old)) for axis in mix.axes)
        return Mix(tuple(replace(axis, name=rename_axis(axis.name)) for axis in lines))

    roles = (
        replace(
            role,
            attributes=rename_attributes(role.attributes),
            others=tuple((noun, rename_attributes(theirs)) for noun, theirs in role.others),
            settled=tuple(map(rename_axis, role.settled)),
            others_settled=tuple(tuple(map(rename_axis, axes)) for axes in role.others_settled),
        )
        for role in cast.roles
    )
    subjects_mix = cast.all_subjects_mix and rename_mix(cast.all_subjects_mix)
    return replace(
        cast, mix=rename_mix(cast.mix), roles=tuple(roles), all_subjects_mix=subjects_mix
    )
