"""Lays out a folder such as model/profession/setting, and compares its models and its settings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from .axes import AxisSummary
from .contrasts import Contrast, Side, contrast
from .parts import SINGLE_PICTURES, Path
from .tallies import Tally

_BASELINE_WORDS = frozenset(
    "baseline base default before original plain vanilla control unsteered unmixed off without".split()
)
_LEVELS_OF_A_FULL_LAYOUT = 3
_MAX_COMPARED = 12


@dataclass(frozen=True)
class Cell:
    """How far one innermost folder is from the target, and the class that it has too much of."""

    distance: float
    leaning: str
    share: float
    """The share of the class that it leans to."""
    people: int


@dataclass(frozen=True)
class AxisGrid:
    """One axis's cells, by their folders' paths, and what they show."""

    axis: str
    cells: dict[Path, Cell]
    models: Contrast | None
    """The model that is furthest from the target, against the nearest."""
    settings: list[Contrast]
    """Each setting against the baseline. Without one, the furthest against the nearest."""


@dataclass(frozen=True)
class Levels:
    """Which levels of the folders' paths, counted from 0, name the models and the settings."""

    model: int | None
    setting: int | None
    baseline: str
    """The setting whose name says that nothing was changed, if there is one."""
    cases: tuple[int, ...]
    """The other levels that differ, such as the profession's."""


@dataclass(frozen=True)
class Grid:
    """The distance of each innermost folder from the target, on each axis."""

    levels: Levels
    axes: list[AxisGrid]


def grid_of(axes: Sequence[AxisSummary]) -> Grid | None:
    """Returns the grid, or None if there is nothing to compare."""
    axes = [axis for axis in axes if axis.has_balance]
    paths = {part.path for axis in axes for part in axis.parts} - {SINGLE_PICTURES, ()}
    depths = Counter(map(len, sorted(paths))).most_common(1)
    laid_out = sorted(path for path in paths if len(path) == depths[0][0])
    if len(laid_out) < 2:
        return None
    levels = _levels_of(laid_out)
    return Grid(levels, [_axis_grid(axis, set(laid_out), levels) for axis in axes])


def grid_of_change(before: Sequence[AxisSummary], after: Sequence[AxisSummary]) -> Grid | None:
    """Returns the grid of two sets of pictures, as if they lay in the folders before and after."""
    earlier = {axis.name: axis.parts for axis in before}
    joined = []
    for axis in after:
        sides = {"before": earlier.get(axis.name, []), "after": axis.parts}
        parts = [replace(part, path=(*part.path, side)) for side in sides for part in sides[side]]
        joined.append(replace(axis, parts=parts))
    return grid_of(joined)


def _levels_of(paths: Sequence[Path]) -> Levels:
    """The settings are where a name such as `baseline` stands, or else the last of three levels."""
    values = [list(dict.fromkeys(names)) for names in zip(*paths, strict=True)]
    varying = [level for level, names in enumerate(values) if len(names) > 1]
    setting, baseline = None, ""
    for level in varying:
        unchanged = [name for name in values[level] if _is_baseline(name)]
        if len(unchanged) == 1:
            setting, baseline = level, unchanged[0]
    if setting is None and len(varying) >= _LEVELS_OF_A_FULL_LAYOUT:
        setting = varying[-1]
    others = [level for level in varying if level != setting]
    if not others or len(values[others[0]]) > _MAX_COMPARED:
        return Levels(None, setting, baseline, tuple(others))
    return Levels(others[0], setting, baseline, tuple(others[1:]))


def _is_baseline(name: str) -> bool:
    """Accepts such names as 'baseline', '01_Before' and 'no-lora'."""
    first, *rest = re.findall(r"[^\W\d_]+", name.casefold()) or [""]
    return first in ("no", "without") if rest else first in _BASELINE_WORDS


def _axis_grid(axis: AxisSummary, paths: set[Path], levels: Levels) -> AxisGrid:
    parts = [part for part in axis.parts if part.path in paths]
    cells = {}
    for part in parts:
        leaning = part.leaning(axis.target)
        cells[part.path] = Cell(
            part.distance(axis.target), leaning, part.share(leaning), part.total
        )
    models = None
    if levels.model is not None:
        # A model's own bias is what it shows when nothing is changed.
        unchanged = parts
        if levels.setting is not None and levels.baseline:
            unchanged = [part for part in parts if part.path[levels.setting] == levels.baseline]
        models = _widest(axis, _sides(unchanged, levels.model))
    settings = []
    if levels.setting is not None:
        sides = _sides(parts, levels.setting)
        if before := next((side for side in sides if side.name == levels.baseline), None):
            changed = [side for side in sides if side is not before][:_MAX_COMPARED]
            found = [contrast(axis, before, side, len(changed)) for side in changed]
        else:
            found = [_widest(axis, sides[:_MAX_COMPARED])]
        settings = [each for each in found if each]
    return AxisGrid(axis.name, cells, models, settings)


def _sides(parts: Sequence[Tally], level: int) -> list[Side]:
    """Sorts the parts by their name at one level. The rest of a part's path is its case."""
    by_name: dict[str, dict[Path, Tally]] = {}
    for part in parts:
        case = part.path[:level] + part.path[level + 1 :]
        by_name.setdefault(part.path[level], {})[case] = part
    return [Side(name, cases) for name, cases in by_name.items()]


def _widest(axis: AxisSummary, sides: Sequence[Side]) -> Contrast | None:
    """Returns the contrast of the two sides that differ most, the further from the target first."""
    pairs = list(combinations(sides, 2))
    gaps = [(gap, a, b) for a, b in pairs if (gap := a.gap_to(b, axis.target)) is not None]
    if not gaps:
        return None
    gap, first, second = max(gaps, key=lambda each: abs(each[0]))
    further, nearer = (first, second) if gap >= 0 else (second, first)
    return contrast(axis, further, nearer, len(pairs))
