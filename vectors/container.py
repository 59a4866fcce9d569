"""Reads and writes the file that holds a table or a plug-in.

It is a safetensors file with a JSON header in its metadata. The header names the file's kind
("table", "rice" or "riidl") and format version, and has a checksum for each tensor.
"""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ..common.errors import EvenhandError
from ..common.files import write_atomically

_NEWEST_VERSIONS = {"riidl": 2}
"""Other kinds have only version 1. A file gets the lowest that can hold it, for older releases."""
SUFFIX = ".safetensors"
_METADATA_KEY = "evenhand"
_NODE_THAT_LOADS = {"table": "Load Table", "rice": "Load Plug-in", "riidl": "Load Plug-in"}

Header = dict[str, Any]
Tensors = dict[str, Tensor]
Stored = TypeVar("Stored")


def write_file(
    path: Path, kind: str, header: Header, tensors: Tensors, overwrite: bool, version: int = 1
) -> None:
    """Writes the file. Replacing other contents needs `overwrite`, but saving again is harmless."""
    tensors = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}
    checksums = {name: _checksum(tensor) for name, tensor in tensors.items()}
    header = {"kind": kind, "format_version": version, **header, "sha256": checksums}
    data = save(tensors, {_METADATA_KEY: json.dumps(header)})
    if not overwrite and path.is_file():
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
        raise EvenhandError(
            f"{path.name} already exists with other contents. "
            "Choose another name, or turn `overwrite` on."
        )
    write_atomically(path, data)


def read_file(path: Path, builders: Mapping[str, Callable[[Header, Tensors], Stored]]) -> Stored:
    """Checks the file, and returns what the builder for its kind makes of it.

    A kind that has no builder is refused. A builder reports damage by raising a `ValueError`.
    """
    try:
        with safe_open(path, "pt") as file:
            header = _read_header(path, file.metadata() or {}, kinds=list(builders))
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        _check_tensors(path, header["sha256"], tensors)
        return builders[header["kind"]](header, tensors)
    except EvenhandError:
        raise
    except OSError as error:
        raise EvenhandError(f"Could not open {path}: {error}. Check the name.") from error
    except (SafetensorError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise EvenhandError(
            f"{path.name} is damaged, or is not an Evenhand file ({error}). "
            "Copy it again, or make it anew."
        ) from error


def kind_of(path: Path) -> str:
    """Returns the kind that the file's header names, or "" if it is not a whole Evenhand file."""
    try:
        with safe_open(path, "pt") as file:
            return str(json.loads(file.metadata()[_METADATA_KEY])["kind"])
    except (OSError, SafetensorError, ValueError, KeyError, TypeError):
        return ""


def _read_header(path: Path, metadata: dict[str, str], kinds: Collection[str]) -> Header:
    if _METADATA_KEY not in metadata:
        raise EvenhandError(
            f"{path.name} is not an Evenhand file; it may be a model or a LoRA. "
            "Choose a file that one of Evenhand's Save nodes wrote."
        )
    header: Header = json.loads(metadata[_METADATA_KEY])
    newest = _NEWEST_VERSIONS.get(header["kind"], 1)
    if header["format_version"] > newest:
        raise EvenhandError(
            f"{path.name} has format version {header['format_version']}, and this Evenhand reads "
            f"up to {newest}. Update Evenhand."
        )
    if header["kind"] not in kinds:
        remedy = _NODE_THAT_LOADS.get(header["kind"], "a newer Evenhand")
        raise EvenhandError(f"{path.name} is a {header['kind']} file. Open it with {remedy}.")
    return header


def _check_tensors(path: Path, checksums: dict[str, str], tensors: Tensors) -> None:
    missing = sorted(checksums.keys() - tensors.keys())
    if missing:
        raise EvenhandError(
            f"{path.name} is damaged: it needs the tensors {', '.join(missing)}, but holds only "
            f"{', '.join(sorted(tensors)) or 'none'}. Copy it again, or make it anew."
        )
    for name, checksum in checksums.items():
        if _checksum(tensors[name]) != checksum:
            raise ValueError(f"the tensor '{name}' fails its checksum")


def _checksum(tensor: Tensor) -> str:
    return hashlib.sha256(tensor.flatten().view(torch.uint8).numpy().tobytes()).hexdigest()
