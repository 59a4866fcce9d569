"""What Recast, Checked Sampler and Keep share: the sampler's settings, and the reader that checks."""

from collections.abc import Sequence

from ...backends.comfy.models import AUTO_CFG
from ...backends.comfy.sampler import sampler_names, scheduler_names
from ...eval.figures.aliases import parse_aliases
from ...eval.readers.record import READERS
from ...eval.weights import Weights
from ...mix.axes import Mix
from ...sets.checker import MAX_TRIES, SURE_OF_A_MISS, Checker
from ...sets.readers import AUTO_READER, readers_for
from .inputs import ALIASES
from .lists import ListInputs
from .widgets import Input, changing_choice, integer, number, text_box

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
    "sure": number(
        SURE_OF_A_MISS, 0.5, 1, "How sure of a miss the reader must be to turn a picture down."
    ),
    "reader_settings": text_box(
        "", "The settings that differ from the reader's defaults: 'precision = float32'."
    ),
    "aliases": ALIASES,
}


def reader_input(first_choices: Sequence[str], tooltip: str) -> Input:
    return changing_choice(lambda: [*first_choices, *READERS], tooltip)


CHOOSING_READER = reader_input(
    [AUTO_READER],
    "auto is Perceived for gender, race and age (1 GB to download), Skin Tone for skin, and "
    "Ask for other axes (1.5 GB). scenes_colours is for the scenes model.",
)


def make_checker(inputs: ListInputs, mix: Mix, weights: Weights) -> Checker:
    """Returns the checker that the node's `reader`, `tries` and `READER_SETTINGS` describe."""
    aliases = parse_aliases(inputs.one("aliases"))
    readers = readers_for(inputs.one("reader"), mix, weights, inputs.one("reader_settings"))
    return Checker(readers, aliases, inputs.one("tries"), inputs.one("sure"))
