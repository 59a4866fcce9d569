"""Splits a set of pictures into parts, one for each prompt or innermost folder.

Balance is worked out for each part and then averaged, so that opposite skews cannot cancel.
"""

from collections import Counter
from collections.abc import Sequence

from ...mix.cast import Cast

PartName = tuple[str, ...]
"""Names a part, from its outermost folder to its prompt's subject."""
SINGLE_PICTURES: PartName = ("single pictures",)


def part_of_each_row(rows: int, folders: Sequence[PartName], cast: Cast | None) -> list[PartName]:
    """One picture cannot show a skew, so all that would be alone in a part form one together."""
    paths = list(folders) or [()] * rows
    if cast:
        subjects_by_folder: dict[PartName, set[str]] = {path: set() for path in paths}
        for path, role in zip(paths, cast.roles, strict=True):
            subjects_by_folder[path].add(role.noun)
        paths = [
            (*path, role.noun) if role.noun and len(subjects_by_folder[path]) > 1 else path
            for path, role in zip(paths, cast.roles, strict=True)
        ]
    sizes = Counter(paths)
    return [path if sizes[path] > 1 else SINGLE_PICTURES for path in paths]
