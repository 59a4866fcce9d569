"""Arranges a grid's cells as one table, with a block of rows for each axis."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..figures.grid import Cell, Grid
from ..figures.parts import PartName
from ..figures.statistics import mean_of

_MAX_ROWS = 40
_MAX_COLUMNS = 12


@dataclass(frozen=True)
class Block:
    """One axis's rows, each with its name and a cell or None for each column."""

    axis: str
    rows: list[tuple[str, list[Cell | None]]]
    means: list[float | None]


@dataclass(frozen=True)
class GridTable:
    columns: list[PartName]
    """Each column's model and setting."""
    blocks: list[Block]
    rows_left_out: int
    """The rows that there is no room for. The means count them too."""


def table_of(grid: Grid) -> GridTable:
    """Models and settings are the columns, and professions the rows. Models may have to be rows too."""
    levels = grid.levels
    compared = [level for level in (levels.model, levels.setting) if level is not None]
    paths = sorted(
        {path for axis in grid.axes for path in axis.cells},
        key=lambda path: [(name != levels.baseline, name) for name in path],
    )
    across, down = compared, list(levels.cases)
    while across and (not down or len({_at(path, across) for path in paths}) > _MAX_COLUMNS):
        down = sorted([across[0], *down])
        across = across[1:]
    columns = sorted(
        dict.fromkeys(_at(path, across) for path in paths),
        key=lambda column: [(name != levels.baseline, name) for name in column],
    )
    rows = list(dict.fromkeys(_at(path, down) for path in paths))
    blocks = []
    for axis in grid.axes:
        cells = {(_at(path, down), _at(path, across)): cell for path, cell in axis.cells.items()}
        by_row = [("/".join(row), [cells.get((row, each)) for each in columns]) for row in rows]
        by_column = zip(*(of_row for _, of_row in by_row), strict=True)
        means = [_mean_distance(column) for column in by_column] if across and len(rows) > 1 else []
        blocks.append(Block(axis.axis, by_row[:_MAX_ROWS], means))
    return GridTable(columns, blocks, max(0, len(rows) - _MAX_ROWS))


def _at(path: PartName, levels: Sequence[int]) -> PartName:
    return tuple(path[level] for level in levels)


def _mean_distance(cells: Iterable[Cell | None]) -> float | None:
    return mean_of(cell.distance for cell in cells if cell)
