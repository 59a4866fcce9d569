"""Steer and audit the sandbox model, with no GPU and no ComfyUI."""

import argparse
from pathlib import Path

from ..common.files import make_folder
from .terminal import names, positive, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("out/demo"), metavar="DIR",
                        help="where report.html and summary.csv go (default: out/demo)")  # fmt: skip
    parser.add_argument("--images", type=positive, default=32, help="for each prompt (default: 32)")
    parser.add_argument("--methods", type=names, help="such as table,prompt (default: all)")


def run(arguments: argparse.Namespace) -> None:
    from ..eval.readers.selection import check_names
    from ..sandbox.demo import run_demo
    from ..sandbox.methods import Methods
    from ..vectors.methods import METHODS

    chosen = arguments.methods or Methods.NAMES
    check_names(chosen, list(METHODS), "methods")
    make_folder(arguments.out)
    with progress_bar("Steering the sandbox", "batch") as progress:
        report = run_demo(arguments.images, chosen, progress)
    report.save(arguments.out)
    print(f"{report.overview()}\n\nOpen {arguments.out / 'report.html'}")
