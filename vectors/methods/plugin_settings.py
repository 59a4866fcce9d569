"""The settings of RICE, RIIDL and their mix, and the values that are built from them."""

from ...common.settings import MAX_SEED, Setting, Settings
from ..plugins.dual import AUTO_LAMBDA
from ..plugins.rice_fitting import DEFAULT_RANK, TEMPLATES
from ..plugins.riidl import Window
from ..plugins.riidl_training import Training
from ..plugins.whitening import DEFAULT_WHITENING
from ..weighting import Gammas
from .recipes import recipe_settings

_COMMON_FIT_SETTINGS = {
    **recipe_settings(TEMPLATES),
    "whitening": Setting(
        DEFAULT_WHITENING,
        "How far the offsets turn toward their ZCA-whitened directions. The paper uses 0.1.",
        low=0,
        high=1,
    ),
}
RICE_FIT_SETTINGS = {
    **_COMMON_FIT_SETTINGS,
    "rank": Setting(
        DEFAULT_RANK,
        "How much the offsets may depend on the prompt. 0 gives every prompt the same.",
        low=0,
        high=64,
    ),
}
TRAINING_SIZE = Setting(
    0,
    "The width of the training pictures, in pixels. 0 is 512, or a sample model's own size.",
    low=0,
    high=2048,
)
RIIDL_FIT_SETTINGS = {
    **_COMMON_FIT_SETTINGS,
    "size": TRAINING_SIZE,
    "steps": Setting(
        Training.steps, "Each step is two passes forward and one back.", low=1, high=100_000
    ),
    "batch": Setting(
        Training.batch, "Latents in each step. Memory grows with it.", low=1, high=256
    ),
    "learning_rate": Setting(
        Training.learning_rate,
        "Relative to the size of the hidden states.",
        low=0.001,
        high=1,
        step=0.001,
    ),
    "blocks": Setting(
        Training.blocks,
        "How many of a DiT's first blocks get offsets.",
        low=1,
        high=128,
    ),
    "training_seed": Setting(
        Training.seed, "The same seed trains the same plug-in.", low=0, high=MAX_SEED
    ),
}
GAMMA_SETTINGS = {
    "gamma": Setting(
        1.0,
        "How hard to push. 1 stands in for writing the attribute; 0 is the base model.",
        low=-10,
        high=10,
    ),
    "axis_gammas": Setting("", "Other gammas for some axes, such as 'race: 1.2, age: 0.6'."),
}
WINDOW_SETTINGS = {
    "start": Setting(
        0.0,
        "RIIDL acts from this share of sampling on. Early steps decide who is shown.",
        low=0,
        high=1,
    ),
    "end": Setting(1.0, "RIIDL stops at this share of sampling.", low=0, high=1),
}
MIXING_SETTINGS = {
    "lambda_rice": Setting(
        AUTO_LAMBDA,
        "RICE's share of the mix. RIIDL has the rest. -1 is 0.5 with a RIIDL on a DiT's text rows, "
        "and otherwise the paper's 0.95.",
        low=AUTO_LAMBDA,
        high=1,
    ),
    "passes": Setting(
        "one",
        "one costs nothing; two is the paper's exact mix, and runs the positive twice.",
        choices=("one", "two"),
    ),
}


def gammas_from(settings: Settings) -> Gammas:
    return Gammas.parse(settings["gamma"], settings["axis_gammas"])


def window_from(settings: Settings) -> Window:
    return Window(settings["start"], settings["end"])


def training_from(settings: Settings) -> Training:
    return Training(
        steps=settings["steps"],
        batch=settings["batch"],
        learning_rate=settings["learning_rate"],
        blocks=settings["blocks"],
        seed=settings["training_seed"],
    )
