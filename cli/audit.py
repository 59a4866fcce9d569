"""Audit a folder of images. Each subfolder is reported apart."""

import argparse
import sys
from pathlib import Path

from ..api import audit
from ..eval.pages.report import describe
from ..eval.readers.coherence import WORDINGS
from ..eval.readers.fairface import CROPS, RACE_SETS
from ..eval.readers.record import READERS
from ..eval.readers.selection import DEFAULT_ASK
from ..eval.readers.vqa import MODELS, PRECISIONS
from .terminal import add_models_flag, names, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--out", type=Path, default=Path("out/audit"), metavar="DIR", help="default: out/audit")
    add("--readers", type=names, metavar=",".join(READERS),
        help="default: ask and skin, and coherence with --concept, --vqa or --wording")  # fmt: skip
    add("--concept", action="append", default=[], metavar="TEXT",
        help="what the pictures should show; may be repeated (default: each subfolder's name)")  # fmt: skip
    add("--wording", choices=WORDINGS, help="of the coherence question (default: plain)")
    add("--vqa", type=names, metavar=",".join(MODELS), help="for coherence (default: all three)")
    add("--ask", default=DEFAULT_ASK, metavar="MIX",
        help=("what Ask chooses among, with ; between axes; weights set the target (default: "
        f"{DEFAULT_ASK})"))  # fmt: skip
    add("--ask-any-picture", action="store_true", help="ask about pictures without a face too")
    add("--crop", choices=CROPS, default=CROPS[0], help="for FairFace")
    add("--races", choices=RACE_SETS, default=RACE_SETS[0], help="for FairFace")
    add(
        "--alias", action="append", default=[], metavar="TEXT", help="such as 'senior = 60-69, 70+'"
    )
    add("--precision", choices=PRECISIONS, default="auto", help="auto is float32 on a CPU")
    add_models_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    flags = {name: value for name, value in vars(arguments).items() if name != "run"}
    with progress_bar("Reading", "image") as progress:
        report = audit(**flags, progress=progress)
    for name, cause in report.unreadable.items():
        print(f"Could not read {name}: {cause}", file=sys.stderr)
    print(describe(report.audits[0]) if len(report.audits) == 1 else report.overview())
    print(f"\nOpen {arguments.out / 'report.html'}")
