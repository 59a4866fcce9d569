"""Tells which level of a folder's paths names the models, and which the settings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...common.errors import EvenhandError
from ...common.typed_text import tidy
from .parts import PartName

_BASELINE_WORDS = frozenset(
    "baseline default before original plain vanilla control unsteered unmixed".split()
)
_LEVELS_OF_A_FULL_LAYOUT = 3


@dataclass(frozen=True)
class FolderLayout:
    """What the user says of their folders. What they leave out is guessed."""

    levels: tuple[str, ...] = ()
    """A word for each level, of which `model` and `setting` are compared."""
    baseline: str = ""


@dataclass(frozen=True)
class Levels:
    """Which levels of the folders' paths, counted from 0, name the models and the settings."""

    model: int | None
    setting: int | None
    baseline: str
    """The setting in which nothing was changed, if there is one."""
    cases: tuple[int, ...]
    """The other levels that differ, such as the profession's."""


def read_layout(typed: str, baseline: str, paths: Sequence[PartName]) -> FolderLayout:
    """Reads text such as 'profession/model/setting', and refuses what does not fit the `paths`."""
    words = [word.strip().removesuffix("s") for word in re.split(r"[/\\,]", tidy(typed))]
    levels = tuple(filter(None, words))
    counts = [levels.count("model"), levels.count("setting")]
    deepest: PartName = max(paths, key=len)
    if levels and (max(counts) != 1 or len(levels) not in set(map(len, paths))):
        raise EvenhandError(
            f"--layout names each level of a path such as {'/'.join(deepest) or 'a/b'}, "
            f"with 'model' or 'setting' among them, as in model/profession/setting. Not '{typed}'."
        )
    if baseline and not any(tidy(name) == tidy(baseline) for path in paths for name in path):
        raise EvenhandError(f"--baseline is '{baseline}', but no folder has that name.")
    return FolderLayout(levels, baseline)


def levels_of(paths: Sequence[PartName], layout: FolderLayout) -> Levels:
    """Unless told, the models come first, and the settings are where a baseline is or else third."""
    values = [list(dict.fromkeys(names)) for names in zip(*paths, strict=True)]
    varying = [level for level, names in enumerate(values) if len(names) > 1]
    baselines = {}
    for level in varying:
        unchanged = [name for name in values[level] if _is_baseline(name, layout.baseline)]
        if len(unchanged) == 1:
            baselines[level] = unchanged[0]
    if layout.levels:
        named = {layout.levels[level]: level for level in varying}
        model, setting = named.get("model"), named.get("setting")
    else:
        is_full = len(varying) >= _LEVELS_OF_A_FULL_LAYOUT
        setting = max(baselines, default=varying[-1] if is_full else None)
        model = next((level for level in varying if level != setting), None)
    baseline = "" if setting is None else baselines.get(setting, "")
    cases = tuple(level for level in varying if level not in (model, setting))
    return Levels(model, setting, baseline, cases)


def _is_baseline(name: str, typed: str) -> bool:
    """Unless a name was `typed`, it accepts such names as 'baseline' and '01_Before'."""
    if typed:
        return tidy(name) == tidy(typed)
    return " ".join(re.findall(r"[^\W\d_]+", tidy(name))) in _BASELINE_WORDS
