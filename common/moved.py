"""Keeps every released import path working, from one table."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

PUBLIC_NAME = "evenhand"
_PACKAGE = __name__.rsplit(".", 2)[0]

MOVED = {
    "casting.errors": "common.errors",
    "casting.progress": "common.progress",
    "files": "common.files",
    "eval.faces": "eval.people.faces",
    "eval.labels": "eval.figures.aliases",
    "eval.readers.placement": "eval.placement",
    "eval.scene": "eval.figures.scene",
    "eval.statistics": "eval.figures.statistics",
    "eval.summary": "eval.figures.summary",
    "eval.sweeps": "eval.figures.sweeps",
    "eval.verdicts": "eval.figures.verdicts",
    "eval.charts": "eval.pages.charts",
    "eval.curves": "eval.pages.curves",
    "eval.drawing": "eval.pages.drawing",
    "eval.heatmaps": "eval.pages.heatmaps",
    "eval.report": "eval.pages.report",
    "eval.sheets": "eval.pages.sheets",
    "eval.tables": "eval.pages.spreadsheets",
    "casting.guard.lexicon.Is": "casting.guard.lexicon:WordKind",
    "cli.terminal.make_folder": "common.files:make_folder",
    "eval.placement.Place": "eval.placement:Placement",
    "nodes.host.denoiser.taps_of": "nodes.host.denoiser:hook_points_of",
    "nodes.host.memory.HostPlace": "nodes.host.memory:HostPlacement",
    "sandbox.methods.Method": "sandbox.methods:Way",
    "study.definition.tomllib": "study.toml:tomllib",
    "study.methods.Method": "study.methods:Contender",
    "vectors.denoiser.Tap": "vectors.denoiser:HookPoint",
    "vectors.plugins.riidl.Push": "vectors.plugins.riidl:RiidlMark",
}
"""From a released name to today's `module`, or `module:name`."""
_HAD_MORE = {old.rpartition(".")[0] for old in MOVED}


def find_moved(old: str) -> Any:
    """For a module's `__getattr__`, given its dotted name within the package."""
    if old not in MOVED:
        raise AttributeError(f"{PUBLIC_NAME} has no {old}")
    module, _, name = MOVED[old].partition(":")
    found = import_module(f"{_PACKAGE}.{module}")
    return getattr(found, name) if name else found


class _SameAs(Loader):
    def __init__(self, target: str) -> None:
        self.target = target

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self.target)


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        inner = self.name.removeprefix(f"{_PACKAGE}.")
        vars(module)["__getattr__"] = lambda name: find_moved(f"{inner}.{name}")


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        if name.startswith(f"{_PACKAGE}."):
            inner = name.removeprefix(f"{_PACKAGE}.")
            if ":" not in MOVED.get(inner, ":"):
                return ModuleSpec(name, _SameAs(f"{_PACKAGE}.{MOVED[inner]}"))
            if inner in _HAD_MORE and (spec := PathFinder.find_spec(name, path)):
                spec.loader = _WithOldNames(name, str(spec.origin))
                return spec
        elif name.startswith(f"{PUBLIC_NAME}.") and sys.modules[PUBLIC_NAME].__name__ == _PACKAGE:
            return ModuleSpec(name, _SameAs(_PACKAGE + name.removeprefix(PUBLIC_NAME)))
        return None


def install() -> None:
    """ComfyUI imports the pack under its folder's name. Other packages still say `import evenhand`."""
    sys.modules.setdefault(PUBLIC_NAME, sys.modules[_PACKAGE])
    sys.meta_path.insert(0, _Finder())


install()
