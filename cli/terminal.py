"""What the subcommands share: a progress bar, types of argument, and their last lines."""

import argparse
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from ..common.progress import Progress
from ..common.typed_text import parse_list


@contextmanager
def progress_bar(title: str, unit: str) -> Iterator[Progress]:
    """Shows a bar on the terminal, and yields the `Progress` that moves it."""
    with tqdm(desc=title, unit=unit, mininterval=0.5) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report


@contextmanager
def until_output_closes() -> Iterator[None]:
    """Ends the block quietly when the next program, such as `head`, has all that it wants."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        for stream in (sys.stdout, sys.stderr):  # or Python's own last flush would fail too
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def positive(text: str) -> int:
    """Parses an argument that is a whole number above 0."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def names(text: str) -> tuple[str, ...]:
    """Parses an argument that is a list of names, with commas or spaces between them."""
    return parse_list(text.lower().replace(" ", ","))


def add_models_flag(parser: argparse.ArgumentParser) -> None:
    help_text = "where to look for the readers' weights before the hub, such as ComfyUI/models"
    parser.add_argument(
        "--models", type=Path, action="append", default=[], metavar="DIR", help=help_text
    )


def where_saved(out: Path, saved: Mapping[str, str]) -> str:
    """Says where a report is. `saved` maps each file's usual name to the name that it got."""
    lines = [
        f"{out / name} is yours, and is kept. The new one is {used}."
        for name, used in saved.items()
        if used != name
    ]
    return "\n".join([*lines, f"Open {out / saved['report.html']}"])
