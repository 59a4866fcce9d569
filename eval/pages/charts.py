"""The chart that Report draws in the graph."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from PIL import Image

from ..figures.statistics import Share
from ..figures.summary import Audit, AxisSummary
from ..figures.sweeps import curves
from .curves import draw_sweep
from .drawing import COLOUR, INK, MUTED, clipped, new_figure, shown, to_image

_HEADLINES = ("hit_rate", "coherence", "scene_kept")
_MOST_BARS = 24


def draw_chart(audit: Audit) -> Image.Image:
    """For each axis the shares that were read, beside the target and the baseline; or a sweep's curves."""
    if swept := curves(audit):
        return draw_sweep(swept)
    summary, figures = audit.summary, audit.figures()
    before = {axis.name: axis for axis in audit.baseline.summary.axes} if audit.baseline else {}
    groups = {
        name: group.hit_rate for name, group in summary.groups.items() if group.hit_rate.total
    }
    bars = [len(axis.counts) for axis in summary.axes] + [len(groups)] * bool(groups)
    heights = [min(count, _MOST_BARS) + 2.2 for count in bars]
    with new_figure(7.5, 0.9 + 0.32 * sum(heights)) as figure:
        headline = [
            f"{name.replace('_', ' ')} {shown(figures[name])}"
            for name in _HEADLINES
            if name in figures
        ]
        figure.suptitle("   ".join([f"{summary.images} images", *headline]), fontweight="bold")
        plots: Any = (
            figure.subplots(len(bars), squeeze=False, height_ratios=heights)[:, 0] if bars else []
        )
        for plot, axis in zip(plots, summary.axes, strict=False):
            _draw_axis(plot, axis, before.get(axis.name))
        if groups:
            _draw_shares(plots[-1], groups, "read")
            plots[-1].set_title("Hit rate by group", loc="left", fontsize=10)
        if summary.axes:
            figure.legend(
                *plots[0].get_legend_handles_labels(),
                loc="outside lower center",
                ncols=3,
                frameon=False,
            )
        return to_image(figure)


def _draw_axis(plot: Axes, axis: AxisSummary, baseline: AxisSummary | None) -> None:
    _draw_shares(plot, axis.counts, "read, with 95% interval")
    names = list(axis.counts)[:_MOST_BARS]
    if baseline:
        before = [getattr(baseline.counts.get(name), "share", None) or 0 for name in names]
        plot.barh(np.arange(len(names)) + 0.36, before, 0.2, color=MUTED, label="baseline")
    target = [axis.target[name] for name in names]
    plot.scatter(
        target,
        range(len(names)),
        s=260,
        c="#e08a00",
        marker="|",
        linewidths=2.5,
        label="target",
        zorder=3,
    )
    title = f"{clipped(axis.name)} ({axis.reader}): entropy {shown(axis.balance.entropy)}"
    plot.set_title(f"{title}, {axis.other} other, {axis.unread} not read", loc="left", fontsize=10)


def _draw_shares(plot: Axes, shares: dict[str, Share], label: str) -> None:
    drawn = list(shares.items())[:_MOST_BARS]
    middle, low, high = np.array([(s.share or 0, s.low or 0, s.high or 0) for _, s in drawn]).T
    plot.barh(range(len(drawn)), middle, 0.5, color=COLOUR, label=label)
    plot.hlines(range(len(drawn)), low, high, INK, linewidth=1)
    plot.set_yticks(
        range(len(drawn)), [f"{clipped(name)}  {s.count}/{s.total}" for name, s in drawn]
    )
    plot.set(xlim=(0, 1.01), ylim=(len(drawn) - 0.4, -0.6))
    if len(drawn) < len(shares):
        plot.set_xlabel(f"The first {len(drawn)} of {len(shares)}; the saved report has all.")
