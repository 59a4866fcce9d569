"""Deals a mix to the people of some pictures, for Recast and Cut People alike."""

from collections.abc import Mapping, Sequence

from ..common.errors import EvenhandError
from ..common.notes import Note
from ..mix.axes import pooled_mix
from ..mix.cast import Cast, Position, Role, check_deal
from ..mix.dealing import roles_at
from ..prompting.roles.fitting import fit_to_dealt_age
from ..prompting.roles.relatives import fit_relatives
from ..prompting.subjects_to_cast import SubjectToCast
from .source import Source


def cast_for_people(
    sources: Sequence[Source],
    chosen: Sequence[Mapping[int, SubjectToCast]],
    notes: Sequence[Note],
    versions: int,
    run: int,
    shuffle: int,
) -> Cast:
    """Returns a cast with a role and a position for each chosen person, in each source's versions in turn.

    `chosen` has each source's people who change, with their subjects. If there are none at all, the
    `notes` say why. Otherwise they become the cast's, with any on relatives.
    """
    if not any(chosen):
        causes = [note for note in notes if note.is_warning] or notes
        text = " ".join(dict.fromkeys(note.text for note in causes))
        raise EvenhandError(f"There is nobody to recast: {text}")
    fitted = [fit_relatives(list(people.values())) for people in chosen]
    pictures = [picture for picture in range(len(sources)) for _ in range(versions)]
    groups = [fitted[picture] for picture in pictures]
    positions = [
        Position(image, sources[picture].head(person), person + 1)
        for image, picture in enumerate(pictures)
        for person in chosen[picture]
    ]
    on_relatives = (note for group in fitted for subject in group for note in subject.notes)
    return Cast(
        pooled_mix(subject.mix for group in groups for subject in group),
        tuple(deal_to_people(groups, run, shuffle)),
        tuple(dict.fromkeys([*notes, *on_relatives])),
        positions=tuple(positions),
        trailing_images=len(pictures) - positions[-1].image - 1,
    )


def deal_to_people(groups: Sequence[Sequence[SubjectToCast]], run: int, shuffle: int) -> list[Role]:
    """Returns a role for each person, given the subjects of each image's people."""
    check_deal(sum(map(len, groups)), run)
    groups = [group for group in groups if group]
    pattern = tuple(tuple(person.to_deal for person in group) for group in groups)
    dealt = roles_at(pattern, range(run * len(groups), (run + 1) * len(groups)), shuffle)
    return [
        Role(fit_to_dealt_age(attributes, person.mix), settled=person.settled)
        for group, picture in zip(groups, dealt, strict=True)
        for person, attributes in zip(group, picture, strict=True)
    ]
