"""Loads the networks of finders and readers, from a models folder or else from the hub."""

import pickle
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError

from ..common.errors import EvenhandError
from ..common.hub import download_weights, revision_of
from ..common.progress import Progress, silent
from .placement import Placement, best_device, on_best_device

Loaded = TypeVar("Loaded")

USUAL_WORKING_MEMORY = 2**30
"""The bytes that a network needs beside its weights, unless it asks for another amount."""


@dataclass(eq=False)
class Network:
    """A transformers model, with the function that puts it on its device."""

    module: Any
    place: Placement

    def move_to_device(self) -> torch.device:
        """Call this before each use, since ComfyUI may have offloaded the model."""
        return self.place(self.module)


class Weights:
    """Finds networks, loads each once, and says where they run. ComfyUI's backend subclasses it.

    `models` are folders that are laid out like ComfyUI's `models`, or that hold weights directly.
    """

    def __init__(self, models: Sequence[Path] = ()) -> None:
        self.models = models
        self._loaded: dict[Hashable, Any] = {}

    def folders(self, name: str) -> list[Path]:
        """Returns the folders to search for one kind of model, such as "vqa".

        The user's come first, then those of the ComfyUI that holds the pack, then `./models`.
        """
        roots = list(self.models)
        custom_nodes = Path(__file__).parent.parent.parent
        if (custom_nodes.parent / "comfy").is_dir():
            roots.append(custom_nodes.parent / "models")
        roots.append(Path.cwd() / "models")
        return [path for root in roots for path in (root / name, root)]

    def device(self) -> torch.device:
        return best_device()

    def placement(self, working_memory: int = USUAL_WORKING_MEMORY) -> Placement:
        """Returns the placement for one network, which needs so many bytes beside its weights."""
        return on_best_device

    def progress(self) -> Progress:
        """Returns the progress bar for one download. At a terminal, the hub's client shows one."""
        return silent

    def network(
        self,
        architecture: str,
        repository: str,
        folder: str,
        working_memory: int = USUAL_WORKING_MEMORY,
        dtype: torch.dtype | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> Network:
        """Loads the transformers class `architecture` from `models/<folder>/`, or from the hub.

        `settings` replace those of the model's own configuration.
        """

        def load() -> Network:
            folders = self.folders(folder)
            module = load_pretrained(
                architecture, repository, folders, progress=self.progress(), settings=settings
            )
            return Network(module.to(dtype) if dtype else module, self.placement(working_memory))

        return self.once((architecture, repository, dtype, str(settings)), load)

    def once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        """Returns what `load` returns, calling it only the first time that `key` is asked for."""
        if key not in self._loaded:
            self._loaded[key] = load()
        return self._loaded[key]


def find_source(repository: str, folders: Sequence[Path]) -> str:
    """Returns the path of the model's first copy in `folders`, or else its name on the hub."""
    for folder in folders:
        for name in (_without_owner(repository), repository):
            if (folder / name).is_dir():
                return str(folder / name)
    return repository


def load_pretrained(
    architecture: str,
    repository: str,
    folders: Sequence[Path],
    advice: str = "",
    progress: Progress = silent,
    settings: Mapping[str, Any] | None = None,
) -> Any:
    """Loads a transformers model, frozen. If that fails, `advice` is added to the error's remedy."""
    import transformers

    source = find_source(repository, folders)
    revision = revision_of(source)
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # or it lists every tensor of a part that is not used
    try:
        download_weights(source, progress)
        model_class = getattr(transformers, architecture)
        config = model_class.config_class.from_pretrained(
            source, revision=revision, **(settings or {})
        )
        network, loading_info = model_class.from_pretrained(
            source, config=config, revision=revision, output_loading_info=True, weights_only=True
        )
        if loading_info["missing_keys"]:  # they would be filled with random numbers
            raise ValueError(f"it lacks the tensor {min(loading_info['missing_keys'])}")
    except (OSError, ValueError, SafetensorError, pickle.UnpicklingError) as error:
        raise loading_error(repository, folders, advice, error) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
    return network.eval().requires_grad_(False)


def loading_error(
    repository: str, folders: Sequence[Path], advice: str, cause: Exception
) -> EvenhandError:
    """Returns the error that tells the user where to get a model's files, and where to put them."""
    folder = (folders[0] if folders else Path("models")) / _without_owner(repository)
    return EvenhandError(
        f"Could not load {find_source(repository, folders)}. Put config.json, model.safetensors (or "
        "pytorch_model.bin) and any tokenizer and preprocessor files from "
        f"https://huggingface.co/{repository} in {folder}{advice}. "
        f"The cause: {str(cause).splitlines()[0][:200]}"
    )


def _without_owner(repository: str) -> str:
    return repository.partition("/")[2]
