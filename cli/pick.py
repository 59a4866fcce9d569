"""Copy from a folder the pictures that together come nearest to a mix."""

import argparse
from pathlib import Path

from ..eval.pages.words import printable
from ..eval.readers.record import READERS
from ..sets.picking import pick
from ..sets.readers import AUTO_READER
from .terminal import add_models_flag, positive, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the flags, each of which is named as a parameter of `evenhand.pick`."""
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="it is never changed")
    add("--mix", required=True, help="as in 'gender: female, male; race: white, black, asian'")
    add("--count", type=positive, required=True, metavar="N", help="how many pictures to pick")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="a new folder for them and their caption files (default: only list them)",
    )
    add(
        "--reader",
        default=AUTO_READER,
        metavar="|".join([AUTO_READER, *READERS]),
        help="auto is perceived for gender, race and age, skin for skin, and ask for other axes",
    )
    add(
        "--alias", action="append", default=[], metavar="TEXT", help="such as 'senior = 60-69, 70+'"
    )
    add(
        "--no-cache",
        dest="cache",
        action="store_false",
        help="read every picture anew, and keep nothing of them outside --out",
    )
    add_models_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    flags = {name: value for name, value in vars(arguments).items() if name != "run"}
    with progress_bar("Reading", "image") as progress:
        picked = pick(**flags, progress=progress)
    listed = map(str, picked) if arguments.out is None else ()
    for line in (*listed, *picked.notes.splitlines()):
        print(printable(line))
