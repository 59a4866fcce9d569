"""The `evenhand` command.

Each subcommand is a module with `add_arguments` and `run`, which may return an exit status.
The module's docstring is its help.
"""

import argparse
import sys
from collections.abc import Sequence

from ..common.errors import EvenhandError
from ..common.version import __version__
from . import audit, demo, pick, sandbox, study, table1
from .terminal import until_output_closes

_COMMANDS = {
    "demo": demo,
    "sandbox": sandbox,
    "audit": audit,
    "pick": pick,
    "study": study,
    "table1": table1,
}
_EXTRA_BY_PACKAGE = {"diffusers": "sandbox", "open_clip": "sandbox", "ray": "ray"}
_INTERRUPTED = 130  # the exit status that shells give for Ctrl-C


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command line, and returns the exit status."""
    arguments = _make_parser().parse_args(argv)
    status = None
    try:
        with until_output_closes():
            status = arguments.run(arguments)
    except EvenhandError as error:
        return _fail(str(error))
    except ModuleNotFoundError as error:
        package = str(error.name).partition(".")[0]
        if package not in _EXTRA_BY_PACKAGE:
            raise
        extra = _EXTRA_BY_PACKAGE[package]
        return _fail(
            f'this needs the [{extra}] extra. In Evenhand\'s folder: pip install ".[{extra}]"'
        )
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status or 0


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "evenhand", description="Steer pictures to a mix of people, and measure whether it worked."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _fail(message: str) -> int:
    print(f"evenhand: {message}", file=sys.stderr)
    return 1
