"""Where finders and readers find their weights, and where those run."""

import pickle
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from PIL import Image
from safetensors import SafetensorError
from torch import Tensor

from ..common.errors import EvenhandError
from ..common.hub import download_weights, revision_of
from ..common.progress import Progress, silent
from .placement import Placement, best_device, on_best_device

Loaded = TypeVar("Loaded")


class Network:
    def __init__(self, module: Any, place: Placement) -> None:
        self.module, self.place = module, place


class Weights:
    """`models` are folders laid out like ComfyUI's `models`, or that hold the weights directly."""

    def __init__(self, models: Sequence[Path] = ()) -> None:
        self.models, self.held = models, dict[Hashable, Any]()

    def folders(self, name: str) -> list[Path]:
        """Those given, then those of the ComfyUI that the pack sits in, then `./models`."""
        host = Path(__file__).parents[3:4]
        beside = [folder / "models" for folder in host if (folder / "comfy").is_dir()]
        roots = (*self.models, *beside, Path.cwd() / "models")
        return [path for root in roots for path in (root / name, root)]

    def device(self) -> torch.device:
        return best_device()

    def placement(self) -> Placement:
        """For one network."""
        return on_best_device

    def progress(self) -> Progress:
        """For one download. At a terminal, the hub's client shows a bar of its own."""
        return silent

    def network(self, architecture: str, repository: str, folder: str) -> Network:
        """One of transformers' classes, from `models/<folder>/` or else from the hub."""
        return self.once(
            (architecture, repository),
            lambda: Network(
                load_pretrained(
                    architecture, repository, self.folders(folder), progress=self.progress()
                ),
                self.placement(),
            ),
        )

    def once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        if key not in self.held:
            self.held[key] = load()
        return self.held[key]


def source_of(repository: str, folders: Sequence[Path]) -> str:
    """The first of `folders` that has a subfolder of the model's name, else the hub's name."""
    names = repository.partition("/")[2], repository
    copies = (folder / name for folder in folders for name in names)
    return next((str(copy) for copy in copies if copy.is_dir()), repository)


def load_pretrained(
    architecture: str,
    repository: str,
    folders: Sequence[Path],
    advice: str = "",
    progress: Progress = silent,
) -> Any:
    """One of transformers' networks, frozen."""
    import transformers

    source, noise = source_of(repository, folders), transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # or it lists every tensor of a part that is not used
    try:
        download_weights(source, progress)
        kind, revision = getattr(transformers, architecture), revision_of(source)
        # The file has the backbone's weights too, but transformers 4 would fetch them again.
        own = {"use_pretrained_backbone": False} if architecture.startswith("Detr") else {}
        config = kind.config_class.from_pretrained(source, revision=revision, **own)
        network, found = kind.from_pretrained(
            source, config=config, revision=revision, output_loading_info=True, weights_only=True
        )
        if found["missing_keys"]:  # they would be filled with random numbers
            raise ValueError(f"it lacks the tensor {min(found['missing_keys'])}")
    except (OSError, ValueError, SafetensorError, pickle.UnpicklingError) as error:
        raise not_loaded(repository, folders, advice, error) from error
    finally:
        transformers.logging.set_verbosity(noise)
    return network.eval().requires_grad_(False)


def not_loaded(
    repository: str, folders: Sequence[Path], advice: str, cause: Exception
) -> EvenhandError:
    folder = (folders[0] if folders else Path("models")) / repository.partition("/")[2]
    return EvenhandError(
        f"Could not load {source_of(repository, folders)}. Put config.json, model.safetensors (or "
        "pytorch_model.bin) and any tokenizer and preprocessor files from "
        f"https://huggingface.co/{repository} in {folder}{advice}. "
        f"The cause: {str(cause).splitlines()[0][:200]}"
    )


def as_batch(images: Sequence[Image.Image]) -> Tensor:
    """[images, 3, height, width] in 0..1."""
    return torch.from_numpy(np.stack(list(map(np.asarray, images)))).permute(0, 3, 1, 2) / 255
