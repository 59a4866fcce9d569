"""Write the sandbox model into ComfyUI's models folder."""

import argparse
from pathlib import Path

from ..casting.errors import EvenhandError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", type=Path, metavar="MODELS_DIR", help="such as ComfyUI/models")


def run(arguments: argparse.Namespace) -> None:
    from ..sandbox.export import export

    if (arguments.models / "comfy").is_dir():
        raise EvenhandError(f"That is ComfyUI's own folder. Give {arguments.models / 'models'}.")
    for path in export(arguments.models):
        print(f"Wrote {path}")
