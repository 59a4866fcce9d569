"""Measure who is in a folder of images."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from ..common.typed_text import parse_list
from ..eval.auditing import TO_LABEL, audit, is_the_sample
from ..eval.figures.correction import Agreement
from ..eval.figures.groups import Comparison
from ..eval.pages.report import Report
from ..eval.pages.words import printable
from ..eval.readers.coherence import WORDINGS
from ..eval.readers.fairface import CROPS, RACE_SETS
from ..eval.readers.record import READERS
from ..eval.readers.vqa import PRECISIONS, VQA_MODELS
from .terminal import (
    add_models_flag,
    names,
    positive,
    progress_bar,
    until_output_closes,
    where_saved,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the flags, each of which is named as a parameter of `evenhand.audit`."""
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--out", type=Path, default=Path("out/audit"), metavar="DIR", help="default: out/audit")
    add(
        "--readers",
        type=names,
        metavar=",".join(READERS),
        help="default: perceived, skin, and as needed ask and coherence",
    )
    add(
        "--concept",
        action="append",
        default=[],
        metavar="TEXT",
        help="what the pictures should show; may be repeated (default: each subfolder's name)",
    )
    add("--wording", choices=WORDINGS, help="of the coherence question (default: plain)")
    add(
        "--vqa", type=names, metavar=",".join(VQA_MODELS), help="for coherence (default: all three)"
    )
    add(
        "--ask",
        metavar="MIX",
        help="the classes and the target, as in 'gender: female, male; race: white, black'",
    )
    add("--ask-any-picture", action="store_true", help="ask about pictures without a face too")
    add("--crop", choices=CROPS, default=CROPS[0], help="for FairFace")
    add("--races", choices=RACE_SETS, default=RACE_SETS[0], help="for FairFace")
    add(
        "--alias", action="append", default=[], metavar="TEXT", help="such as 'senior = 60-69, 70+'"
    )
    add("--precision", choices=PRECISIONS, default="auto", help="auto is float32 on a CPU")
    add(
        "--labels",
        type=Path,
        metavar="FILE",
        help="a CSV for all pictures or a random sample; it corrects the shares",
    )
    add(
        "--to-label",
        type=positive,
        metavar="N",
        help=f"the size of the page's random sample, which also goes to {TO_LABEL}",
    )
    add(
        "--by",
        type=parse_list,
        default=(),
        metavar="LEVEL|COLUMN",
        help="folder levels from 1, or label columns (default: each subfolder)",
    )
    add(
        "--compare",
        nargs=2,
        default=(),
        metavar="GROUP",
        help="default: the groups, if there are two",
    )
    add(
        "--layout",
        default="",
        metavar="LEVELS",
        help="what the folders' levels are, as in profession/model (default: model/profession/setting)",
    )
    add("--baseline", default="", metavar="FOLDER", help="the setting in which nothing was changed")
    add("--concept-by", metavar="LEVEL|COLUMN", help="what names each picture's concept")
    add(
        "--require",
        metavar="PERCENT",
        help="exit with 0 if every share is shown to be this near its target, with 3 if one is "
        "shown not to be, and with 4 if the pictures cannot tell",
    )
    add(
        "--for-client",
        action="store_true",
        help="leave out prompts and notes, and the page's file names and labelling",
    )
    add(
        "--no-cache",
        dest="cache",
        action="store_false",
        help="read every picture anew, and keep nothing of them outside --out",
    )
    add_models_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    """Returns the exit status."""
    flags = {name: value for name, value in vars(arguments).items() if name != "run"}
    with progress_bar("Reading", "image") as progress:
        report = audit(**flags, progress=progress)
    for name, cause in report.unreadable.items():
        print(f"Could not read {name}: {cause}", file=sys.stderr)
    with until_output_closes():  # so that a gate that is piped into `head` keeps its status
        print(report.in_words())
        for line in _detail_lines(report):
            print(printable(line))
        if arguments.to_label and not is_the_sample(arguments.labels, arguments.out):
            print(f"\nFill in {arguments.out / TO_LABEL}, and give it as --labels.")
        print(f"\n{where_saved(arguments.out, report.saved)}")
    return int(report.gate.outcome) if report.gate else 0


def _detail_lines(report: Report) -> Iterator[str]:
    """Yields what only a folder's report has: the reader's errors, two groups' gaps, and notes."""
    axes = report.whole.summary.axes if report.whole else []
    for axis in axes:
        if axis.agreement:
            yield f"\n{axis.name}, against the labels"
            yield from _confusion_lines(axis.agreement)
    if report.comparison:
        yield f"\n{report.comparison.first} against {report.comparison.second}"
        yield from _gap_lines(report.comparison)
    for note in report.notes:
        yield f"\n{note}"


def _confusion_lines(agreement: Agreement) -> Iterator[str]:
    for label, row in agreement.confusion.items():
        if row:
            answers = ", ".join(f"{name} {count}" for name, count in sorted(row.items()))
            yield f"  labelled {label}: read as {answers}"


def _gap_lines(comparison: Comparison) -> Iterator[str]:
    for gap in comparison.gaps:
        if gap.first == gap.second == 0:
            continue
        difference = gap.difference
        line = (
            f"  {gap.axis}, {gap.attribute}: {gap.first:.2f} against {gap.second:.2f}, "
            f"difference {difference.share:+.2f} ({difference.low:+.2f} to {difference.high:+.2f})"
        )
        yield f"{line}, corrected" if gap.corrected else line
