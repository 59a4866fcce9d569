"""Lets a VAE or a reader run between two steps of sampling, without disturbing it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor


class BetweenSteps:
    """Serves one run of a sampler."""

    def __init__(self, patcher: Any, samples: Tensor) -> None:
        self._patcher = patcher
        self._shape_with_negative = [2 * len(samples), *samples.shape[1:]]
        self._in_use: list[Any] = []

    @contextmanager
    def pause(self) -> Iterator[None]:
        """Afterwards the random state is restored, and any model that was pushed out is reloaded."""
        import comfy.model_management as management

        # They are asked for only once: after a VAE has loaded, ComfyUI counts no other as in use.
        self._in_use = self._in_use or management.loaded_models(only_currently_used=True)
        sizes = [model.loaded_size() for model in self._in_use]
        with torch.random.fork_rng(devices=[]):
            yield
        still_loaded = management.loaded_models()
        undisturbed = all(
            model in still_loaded and model.loaded_size() >= size
            for model, size in zip(self._in_use, sizes, strict=True)
        )
        if not undisturbed:
            memory = self._patcher.model.memory_required(self._shape_with_negative)
            management.load_models_gpu(self._in_use, memory)
            for model in self._in_use:
                model.pre_run()
