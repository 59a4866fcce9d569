"""Where readers find their weights, and where those run."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch

from .placement import Placement, best_device, on_best_device

Loaded = TypeVar("Loaded")


class Weights:
    """`models` are folders laid out like ComfyUI's `models`, or that hold the weights directly."""

    def __init__(self, models: Sequence[Path] = ()) -> None:
        self.models, self.held = models, dict[Hashable, Any]()

    def folders(self, name: str) -> list[Path]:
        """Those given, then those of the ComfyUI that the pack sits in, then `./models`."""
        host = Path(__file__).parents[4:5]
        beside = [folder / "models" for folder in host if (folder / "comfy").is_dir()]
        roots = (*self.models, *beside, Path.cwd() / "models")
        return [path for root in roots for path in (root / name, root)]

    def device(self) -> torch.device:
        return best_device()

    def placement(self) -> Placement:
        """For one network."""
        return on_best_device

    def once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        if key not in self.held:
            self.held[key] = load()
        return self.held[key]
