"""Lays out a folder such as model/profession/setting, and compares its models and its settings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .axes import AxisSummary
from .contrasts import Contrast, Side, contrast
from .levels import FolderLayout, Levels, levels_of
from .parts import SINGLE_PICTURES, PartName
from .skews import Skew, skews_of
from .tallies import Tally, mean_distance


@dataclass(frozen=True)
class Cell:
    """How far one innermost folder is from the target, and the class that it has too much of."""

    distance: float
    leaning: str
    share: float
    """The share of the class that it leans to."""
    people: int


@dataclass(frozen=True)
class Swap:
    """A case that is skewed to one class in the baseline, and to another in a changed setting."""

    case: str
    setting: str
    before: Skew
    after: Skew


@dataclass(frozen=True)
class AxisGrid:
    """One axis's cells, by their folders' paths, and what they show."""

    axis: str
    cells: dict[PartName, Cell]
    models: Contrast | None
    """The model that is furthest from the target, against the nearest."""
    settings: list[Contrast]
    """The baseline against each other setting. Without one, the furthest against the nearest."""
    settings_by_model: dict[str, list[Contrast]]
    """The baseline against each other setting, for each model alone."""
    swaps: list[Swap]


@dataclass(frozen=True)
class Grid:
    """The distance of each innermost folder from the target, on each axis."""

    levels: Levels
    axes: list[AxisGrid]
    left_out: list[str]
    """The groups that lie at another depth than most, or in which nobody was read."""


def grid_of(axes: Sequence[AxisSummary], layout: FolderLayout | None = None) -> Grid | None:
    """Returns the grid, or None if there is nothing to compare."""
    layout = layout or FolderLayout()
    axes = [axis for axis in axes if axis.has_balance]
    paths = sorted({part.path for axis in axes for part in axis.parts})
    in_folders = [path for path in paths if path not in (SINGLE_PICTURES, ())]
    if len(in_folders) < 2:
        return None
    ((depth, _),) = Counter(map(len, in_folders)).most_common(1)
    laid_out = [path for path in in_folders if len(path) == (len(layout.levels) or depth)]
    if len(laid_out) < 2:
        return None
    levels = levels_of(laid_out, layout)
    left_out = {*paths, *(part.path for axis in axes for part in axis.unread_parts)} - {*laid_out}
    names = ["/".join(path) or "the top folder" for path in sorted(left_out)]
    return Grid(levels, [_axis_grid(axis, set(laid_out), levels) for axis in axes], names)


def grid_of_change(before: Sequence[AxisSummary], after: Sequence[AxisSummary]) -> Grid | None:
    """Returns the grid of two sets of pictures, as if they lay in the folders before and after."""
    earlier = {axis.name: axis.parts for axis in before}
    joined = []
    for axis in after:
        sides = {"before": earlier.get(axis.name, []), "after": axis.parts}
        parts = [replace(part, path=(*part.path, side)) for side in sides for part in sides[side]]
        joined.append(replace(axis, parts=parts))
    return grid_of(joined)


def _axis_grid(axis: AxisSummary, paths: set[PartName], levels: Levels) -> AxisGrid:
    parts = [part for part in axis.parts if part.path in paths]
    cells = {}
    for part in parts:
        leaning = part.leaning(axis.target)
        distance = part.distance(axis.target)
        cells[part.path] = Cell(distance, leaning, part.share(leaning), part.total)
    model, setting, baseline = levels.model, levels.setting, levels.baseline
    if setting is None or not baseline:
        widest = _widest(axis, _sides(parts, setting))
        models = _widest(axis, _sides(parts, model))
        return AxisGrid(axis.name, cells, models, [widest] if widest else [], {}, [])

    # A model's own bias is what it shows when nothing is changed.
    unchanged = [part for part in parts if part.path[setting] == baseline]
    of_models = _sides(parts, model)
    return AxisGrid(
        axis.name,
        cells,
        models=_widest(axis, _sides(unchanged, model)),
        settings=_changes(axis, _sides(parts, setting), baseline, models=1),
        settings_by_model={
            side.name: _changes(
                axis, _sides(list(side.cases.values()), setting), baseline, len(of_models)
            )
            for side in of_models
        },
        swaps=_swaps(axis, _sides(parts, setting), baseline),
    )


def _sides(parts: Sequence[Tally], level: int | None) -> list[Side]:
    """Sorts the parts by their name at one level. The rest of a part's path is its case."""
    if level is None:
        return []
    by_name: dict[str, dict[PartName, Tally]] = {}
    for part in parts:
        case = part.path[:level] + part.path[level + 1 :]
        by_name.setdefault(part.path[level], {})[case] = part
    return [Side(name, cases) for name, cases in by_name.items()]


def _widest(axis: AxisSummary, sides: Sequence[Side]) -> Contrast | None:
    """Returns the contrast of the side that is furthest from the target with the nearest."""
    if len(sides) < 2:
        return None
    in_all = set.intersection(*(set(side.cases) for side in sides))

    def distance(side: Side) -> float:
        return mean_distance([side.cases[case] for case in in_all or side.cases], axis.target)

    further, *_, nearer = sorted(sides, key=distance, reverse=True)
    pairs = len(sides) * (len(sides) - 1) // 2
    found = contrast(axis, further, nearer, pairs)
    return contrast(axis, nearer, further, pairs) if found and found.gap.share < 0 else found


def _changes(
    axis: AxisSummary, sides: Sequence[Side], baseline: str, models: int
) -> list[Contrast]:
    found = [
        contrast(axis, before, after, comparisons=models * (len(sides) - 1))
        for before, after in _with_baseline(sides, baseline)
    ]
    return [each for each in found if each]


def _swaps(axis: AxisSummary, sides: Sequence[Side], baseline: str) -> list[Swap]:
    skews = skews_of(axis)
    swaps = []
    for before, after in _with_baseline(sides, baseline):
        for case in sorted(before.cases.keys() & after.cases.keys()):
            old, new = skews.get(before.cases[case].path), skews.get(after.cases[case].path)
            if old and new and old.name != new.name:
                swaps.append(Swap("/".join(case), after.name, old, new))
    return swaps


def _with_baseline(sides: Sequence[Side], baseline: str) -> list[tuple[Side, Side]]:
    unchanged = [side for side in sides if side.name == baseline]
    return [(before, after) for before in unchanged for after in sides if after is not before]
