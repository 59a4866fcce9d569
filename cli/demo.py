"""Steer and audit the sandbox model, with no GPU and no ComfyUI."""

import argparse
from pathlib import Path

from .terminal import make_folder, positive, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("out/demo"), metavar="DIR",
                        help="where report.html and summary.csv go (default: out/demo)")  # fmt: skip
    parser.add_argument("--images", type=positive, default=32, help="for each prompt (default: 32)")


def run(arguments: argparse.Namespace) -> None:
    from ..sandbox.demo import run_demo

    make_folder(arguments.out)
    with progress_bar("Steering the sandbox", "batch") as progress:
        summary = run_demo(arguments.out, arguments.images, progress)
    print(f"{summary}\n\nOpen {arguments.out / 'report.html'}")
