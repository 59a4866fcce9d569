"""Audit a folder of images. Each subfolder is reported apart."""

import argparse
import sys
from pathlib import Path

from ..casting.errors import EvenhandError
from ..casting.mix import parse_mix
from ..eval.folder import audit_folder, list_files
from ..eval.labels import parse_aliases
from ..eval.readers.coherence import WORDINGS
from ..eval.readers.fairface import CROPS, RACE_SETS
from ..eval.readers.selection import DEFAULT_ASK, NAMES, Selection
from ..eval.readers.vqa import MODELS, PRECISIONS
from ..eval.report import describe
from .terminal import add_models_flag, make_folder, names, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--out", type=Path, default=Path("out/audit"), metavar="DIR", help="default: out/audit")
    add("--readers", type=names, metavar=",".join(NAMES),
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
    scored = arguments.concept or arguments.vqa or arguments.wording
    selection = Selection(
        arguments.readers
        if arguments.readers is not None
        else ("ask", "skin", *["coherence"] * bool(scored)),
        arguments.ask,
        not arguments.ask_any_picture,
        tuple(MODELS) if arguments.vqa is None else arguments.vqa,
        arguments.wording or "plain",
        arguments.crop,
        arguments.races,
        arguments.precision,
        tuple(arguments.models),
    )
    folder, aliases = arguments.folder.resolve(), parse_aliases("\n".join(arguments.alias))
    files = list_files(folder, skip=arguments.out)
    if "coherence" in selection.names and not arguments.concept and list(files) == [folder]:
        raise EvenhandError("Coherence needs --concept, or images in subfolders named for theirs.")
    make_folder(arguments.out)
    mix = parse_mix(arguments.ask) if "ask" in selection.names else None
    with progress_bar("Reading", "image") as progress:
        report = audit_folder(
            folder, files, selection.readers, arguments.concept, mix, aliases, progress
        )
    report.save(arguments.out)
    for name, cause in report.unreadable.items():
        print(f"Could not read {name}: {cause}", file=sys.stderr)
    print(describe(report.audits[0]) if len(report.audits) == 1 else report.overview())
    print(f"\nOpen {arguments.out / 'report.html'}")
