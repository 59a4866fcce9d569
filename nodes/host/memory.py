"""Puts the readers' networks under the host's memory management."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import torch

Loaded = TypeVar("Loaded")

_WORKING_MEMORY = 2**30
_shared: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


def load_once(key: Hashable, load: Callable[[], Loaded]) -> Loaded:
    """Nodes share what they load. It is freed when the last node that holds it is dropped."""
    if (loaded := _shared.get(key)) is None:
        loaded = _shared[key] = load()
    return loaded


def host_device() -> torch.device:
    import comfy.model_management

    return comfy.model_management.get_torch_device()


class HostPlace:
    """A `Place` for one network, which the host may then offload whenever it needs the room."""

    def __init__(self) -> None:
        self.patcher: Any = None

    def __call__(self, network: torch.nn.Module) -> torch.device:
        import comfy.model_management as management
        import comfy.model_patcher

        if self.patcher is None:
            # The host assigns `device`, which is read-only on a transformers model.
            holder = torch.nn.ModuleList([network])
            offload = management.unet_offload_device()
            self.patcher = comfy.model_patcher.ModelPatcher(holder, host_device(), offload)
        loaded = any(patcher is self.patcher for patcher in management.loaded_models())
        if not loaded or self.patcher.loaded_size() < self.patcher.model_size():
            # These layers cannot stream their weights, so they are loaded whole.
            management.load_models_gpu([self.patcher], _WORKING_MEMORY, force_full_load=True)
        return self.patcher.load_device
