"""Puts the readers' networks under ComfyUI's memory management."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import torch

from ...common.progress import Progress
from ...eval.placement import Placement
from ...eval.weights import USUAL_WORKING_MEMORY, Weights
from .folders import model_folders
from .progress import host_progress

Loaded = TypeVar("Loaded")

_shared: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


def load_once(key: Hashable, load: Callable[[], Loaded]) -> Loaded:
    """Returns what any node has loaded under this key, or loads it. It lives while a node holds it."""
    loaded = _shared.get(key)
    if loaded is None:
        loaded = _shared[key] = load()
    return loaded


def host_device() -> torch.device:
    """Returns the readers' device. With --novram ComfyUI moves no weights, so that is the CPU."""
    import comfy.model_management as management

    if management.vram_state == management.VRAMState.NO_VRAM:
        return torch.device("cpu")
    return management.get_torch_device()


class HostPlacement:
    """A `Placement` for one network, which ComfyUI may then offload whenever it needs the room."""

    def __init__(self, working_memory: int) -> None:
        self.working_memory = working_memory
        self.patcher: Any = None

    def __call__(self, network: torch.nn.Module) -> torch.device:
        import comfy.model_management as management
        import comfy.model_patcher

        if self.patcher is None:
            # ComfyUI assigns `device`, which is read-only on a transformers model.
            holder = torch.nn.ModuleList([network])
            device = host_device()
            offload_device = device if device.type == "cpu" else management.unet_offload_device()
            self.patcher = comfy.model_patcher.ModelPatcher(holder, device, offload_device)
        loaded = any(patcher is self.patcher for patcher in management.loaded_models())
        if not loaded or self.patcher.loaded_size() < self.patcher.model_size():
            # These layers cannot stream their weights, so they are loaded whole.
            management.load_models_gpu([self.patcher], self.working_memory, force_full_load=True)
        return self.patcher.load_device


class HostWeights(Weights):
    """Loads the readers' networks from ComfyUI's folders, and shares them between nodes."""

    def folders(self, name: str) -> list[Path]:
        """Returns the folders, and creates the first, since errors tell the user to put files there."""
        folders = model_folders(name)
        with suppress(OSError):  # a shared install's models may be read-only
            folders[0].mkdir(parents=True, exist_ok=True)
        return folders

    def device(self) -> torch.device:
        return host_device()

    def placement(self, working_memory: int = USUAL_WORKING_MEMORY) -> Placement:
        return HostPlacement(working_memory)

    def progress(self) -> Progress:
        return host_progress()

    def once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        return super().once(key, lambda: load_once(key, load))
