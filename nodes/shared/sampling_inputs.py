"""What Recast and Checked Sampler share: the sampler's settings, and the reader that checks."""

from collections.abc import Sequence

from ...backends.comfy.models import AUTO_CFG
from ...backends.comfy.sampler import sampler_names, scheduler_names
from ...common.settings import Setting, parse_settings
from ...eval.figures.aliases import parse_aliases
from ...eval.readers.interface import Reader
from ...eval.readers.perceived import other_axes
from ...eval.readers.record import READERS
from ...eval.weights import Weights
from ...mix.axes import Mix
from ...sets.checker import MAX_TRIES, SURE, Checker
from .inputs import ALIASES
from .lists import ListInputs
from .widgets import Input, changing_choice, integer, number, text_box

AUTO_READER = "auto"
NO_READER = "none"

SAMPLER_INPUTS = {
    "seed": integer(0, 0, 2**64 - 1, "The noise.", after_run="randomize"),
    "steps": integer(20, 1, 10_000, "As for KSampler with this model."),
    "cfg": number(
        AUTO_CFG,
        0,
        100,
        "As for KSampler. 0 chooses: 1 for FLUX and Z-Image, and 4 for a model that is not distilled. "
        "Set 1 for a Turbo or Lightning version of such a model.",
        0.1,
    ),
    "sampler_name": changing_choice(sampler_names, "As for KSampler."),
    "scheduler": changing_choice(scheduler_names, "As for KSampler."),
}
HOST_SAMPLER_FIELDS = ("model", "vae", "steps", "cfg", "sampler_name", "scheduler", "denoise")
"""The inputs that `HostSampler` takes under the same names."""

TRIES = integer(3, 1, MAX_TRIES, "How often a role may be drawn in all. Keep it low.")
READER_SETTINGS = {
    "sure": number(SURE, 0.5, 1, "How sure of a miss the reader must be before it is drawn again."),
    "reader_settings": text_box(
        "", "The settings that differ from the reader's defaults: 'precision = float32'."
    ),
    "aliases": ALIASES,
}


def reader_input(first_choices: Sequence[str], tooltip: str) -> Input:
    return changing_choice(lambda: [*first_choices, *READERS], tooltip)


def make_checker(inputs: ListInputs, mix: Mix, weights: Weights) -> Checker:
    """Returns the checker that the node's `reader`, `tries` and `READER_SETTINGS` describe."""
    aliases = parse_aliases(inputs.one("aliases"))
    axes_by_reader = _axes_by_reader(inputs.one("reader"), mix.vocabulary())
    readers = _make_readers(axes_by_reader, inputs.one("reader_settings"), weights)
    return Checker(readers, aliases, inputs.one("tries"), inputs.one("sure"))


def _axes_by_reader(name: str, mix: Mix) -> dict[str, Mix]:
    """`auto` stands for Perceived on the axes that it knows, and Ask on the others."""
    if name != AUTO_READER:
        return {name: mix}
    unknown = other_axes(mix)
    axes_by_reader = {}
    if len(unknown) < len(mix.axes):
        axes_by_reader["perceived"] = mix
    if unknown:
        axes_by_reader["ask"] = Mix(unknown)
    return axes_by_reader


def _make_readers(axes_by_reader: dict[str, Mix], typed: str, weights: Weights) -> list[Reader]:
    """Each reader gets those of the typed settings that it has, and its axes as `attributes`."""
    declared: dict[str, Setting] = {}
    for name in axes_by_reader:
        declared.update(READERS.named(name).settings)
    chosen = parse_settings(typed, declared)
    readers = []
    for name, axes in axes_by_reader.items():
        kind = READERS.named(name)
        offered = {"attributes": str(axes), "concept": ""} | chosen
        settings = {key: value for key, value in offered.items() if key in kind.settings}
        readers.append(kind.reader(settings, weights))
    return readers
