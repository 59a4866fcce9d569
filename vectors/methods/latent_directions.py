"""Defines the method `latent_directions`, the baseline that acts where RIIDL does."""

from dataclasses import replace

from ...common.settings import MAX_SEED, Setting, Settings
from ...mix.axes import Mix
from ..baselines.latent_directions import Discovery, discover_directions
from ..plugins.riidl import Riidl
from .built_in import RIIDL
from .plugin_settings import RIIDL_FIT_SETTINGS
from .recipes import recipe_of
from .record import Method, Models

_AS_FOR_RIIDL = ("attributes", "concepts", "templates", "size")
_FIT_SETTINGS = {
    **{name: RIIDL_FIT_SETTINGS[name] for name in _AS_FOR_RIIDL},
    "pictures": Setting(
        Discovery.pictures, "How many to draw of each attribute.", low=1, high=10_000
    ),
    "steps": Setting(
        Discovery.steps, "Each is a pass forward and half of one back.", low=1, high=100_000
    ),
    "batch": replace(RIIDL_FIT_SETTINGS["batch"], default=Discovery.batch),
    "learning_rate": replace(RIIDL_FIT_SETTINGS["learning_rate"], default=Discovery.learning_rate),
    "training_seed": Setting(
        Discovery.seed, "The same seed finds the same directions.", low=0, high=MAX_SEED
    ),
}


def _fit(models: Models, mix: Mix, settings: Settings) -> Riidl:
    # As in the paper, a role with several attributes takes the sum of their directions.
    recipe = recipe_of(mix, {**settings, "intersections": False})
    discovery = Discovery(
        pictures=settings["pictures"],
        steps=settings["steps"],
        batch=settings["batch"],
        learning_rate=settings["learning_rate"],
        seed=settings["training_seed"],
    )
    with models.open_denoiser(settings["size"]) as denoiser:
        return discover_directions(denoiser, models.encoder, recipe, discovery, models.progress)


LATENT_DIRECTIONS = Method(
    name="latent_directions",
    summary="Li et al.'s directions in the denoiser's middle, learned from its own pictures.",
    apply=RIIDL.apply,
    settings=RIIDL.settings,
    fit=_fit,
    fit_settings=_FIT_SETTINGS,
    needs_model=True,
)
