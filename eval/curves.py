"""Line charts."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from .drawing import COLOUR, MUTED, new_figure, to_image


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
