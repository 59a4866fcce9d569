"""Line charts."""

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image

from ..figures.sweeps import Group, Point
from .drawing import COLOUR, MISS, MUTED, clipped, new_figure, to_image

_MOST_CURVES = 24


def draw_losses(losses: Sequence[float]) -> Image.Image:
    window = max(1, len(losses) // 15)
    with new_figure(6, 3.5) as figure:
        plot = figure.subplots()
        plot.plot(range(1, len(losses) + 1), losses, color=MUTED, linewidth=0.8, label="each step")
        smooth = np.convolve(losses, np.ones(window) / window, "valid")
        plot.plot(
            np.arange(len(smooth)) + (window + 1) / 2,
            smooth,
            color=COLOUR,
            label=f"mean of {window}",
        )
        plot.set(
            title="RIIDL: distance from the teacher", xlabel="step", ylabel="loss", ylim=(0, None)
        )
        plot.legend(frameon=False)
        return to_image(figure)


def draw_sweep(curves: Mapping[Group, Sequence[Point]]) -> Image.Image:
    """The paper's hypothesis 3: confidence should rise with strength, until coherence gives way."""
    drawn = list(curves.items())[:_MOST_CURVES]
    columns = min(len(drawn), 4 if len(drawn) > 6 else 3)
    rows = -(-len(drawn) // columns)
    with new_figure(max(6, 3.2 * columns), 0.7 + 2.3 * rows) as figure:
        for place, (group, points) in enumerate(drawn, 1):
            plot, strengths = figure.add_subplot(rows, columns, place), [p.strength for p in points]
            for name, colour in (("confidence", COLOUR), ("coherence", MISS)):
                values = np.array([getattr(point, name) for point in points], float)
                plot.plot(strengths, values, ".-", color=colour, label=name)
            plot.set(title=clipped(" + ".join(group)), xlabel="strength", ylim=(-0.03, 1.03))
        if len(drawn) < len(curves):
            figure.suptitle(f"The first {len(drawn)} of {len(curves)}; the saved report has all")
        figure.legend(
            *plot.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
        )
        return to_image(figure)
