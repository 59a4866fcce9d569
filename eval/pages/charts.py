"""Draws the chart that the Report node shows. Sizes are in inches, and font sizes in points."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from PIL import Image

from ..figures.axes import AxisSummary
from ..figures.statistics import Share
from ..figures.summary import Audit
from ..figures.sweeps import sweep_curves
from .curves import draw_sweep
from .drawing import COLOUR, INK, MUTED, TARGET, clipped, figure_to_image, new_figure
from .share_findings import leading_axes
from .words import percent, spaced

_MAX_AXES = 4
_MAX_BARS = 12
_FONT_SIZE = 19  # large, since a node shows the chart at half its size or less
_WIDTH = 7.5
_BAR_HEIGHT = 0.42
_LEGEND_HEIGHT = 0.8
_TITLE_HEIGHT_IN_BARS = 1.8


def draw_chart(audit: Audit) -> Image.Image:
    """Draws each axis's shares beside the target and the baseline, or else a sweep's curves."""
    if curves := sweep_curves(audit):
        return draw_sweep(curves)
    axes = leading_axes(audit)[:_MAX_AXES]
    before = {axis.name: axis for axis in audit.baseline.summary.axes} if audit.baseline else {}
    heights = [min(len(axis.all_shares()), _MAX_BARS) + _TITLE_HEIGHT_IN_BARS for axis in axes]
    with new_figure(_WIDTH, _LEGEND_HEIGHT + _BAR_HEIGHT * sum(heights), _FONT_SIZE) as figure:
        if not axes:
            figure.suptitle("No reader read an axis.")
            return figure_to_image(figure)
        plots: Any = figure.subplots(len(axes), squeeze=False, height_ratios=heights)[:, 0]
        legend = {}
        for plot, axis in zip(plots, axes, strict=True):
            _draw_axis(plot, axis, before.get(axis.name))
            handles, labels = plot.get_legend_handles_labels()
            legend.update(dict(zip(labels, handles, strict=True)))
        figure.legend(
            legend.values(),
            legend.keys(),
            loc="outside lower center",
            ncols=3,
            frameon=False,
            columnspacing=1,
            handlelength=1,
        )
        return figure_to_image(figure)


def _draw_axis(plot: Axes, axis: AxisSummary, baseline: AxisSummary | None) -> None:
    _draw_shares(plot, axis.all_shares())
    names = list(axis.counts)[:_MAX_BARS]
    rows = np.arange(len(names))
    if baseline:
        before = [baseline.counts.get(name, Share(0, 0)).share or 0 for name in names]
        just_below = rows + 0.36
        plot.barh(just_below, before, height=0.2, color=MUTED, label="before")
    if axis.targeted:
        target = [axis.target[name] for name in names]
        plot.scatter(target, rows, s=500, c=TARGET, marker="|", lw=4, label="target", zorder=3)
    title = clipped(spaced(axis.name), length=20)
    if axis.settled and not axis.targeted:
        title += ", settled"
    if axis.unread:
        title += f", {axis.unread} not read"
    plot.set_title(title, loc="left", fontsize=_FONT_SIZE, fontweight="bold")


def _draw_shares(plot: Axes, shares: dict[str, Share]) -> None:
    """Draws a bar for each share, with a line across it for its interval."""
    names = list(shares)[:_MAX_BARS]
    rows = range(len(names))
    values = [shares[name].share or 0 for name in names]
    lows = [shares[name].low or 0 for name in names]
    highs = [shares[name].high or 0 for name in names]
    plot.barh(rows, values, height=0.5, color=COLOUR, label="read")
    plot.hlines(rows, lows, highs, INK, linewidth=1)
    labels = [f"{clipped(names[row], length=16)} {percent(values[row])}" for row in rows]
    plot.set_yticks(rows, labels)
    plot.set(xticks=[], xlim=(0, 1.01), ylim=(len(names) - 0.4, -0.6))  # the first is at the top
    if len(names) < len(shares):
        plot.set_xlabel(f"The first {len(names)} of {len(shares)}")
