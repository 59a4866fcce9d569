"""Defines the methods `default` and `words`, and those of the two papers: the table and the plug-ins."""

from dataclasses import replace

from ...common.settings import Setting, Settings
from ...mix.axes import Mix
from ...prompting.writing.rewrite import NATURAL, WORDINGS, rewrite
from ..conditioning import Conditioning
from ..encoder import encode_each
from ..plugins.dual import apply_dual
from ..plugins.rice import Rice, apply_rice
from ..plugins.rice_fitting import fit_rice
from ..plugins.riidl import Riidl, apply_riidl
from ..plugins.riidl_training import train_riidl
from ..recipe import PAPER_CONCEPTS, PAPER_TEMPLATE
from ..steering import TOKEN_MODES, apply_cast
from ..table import PAPER_STRENGTH, Table, build_table
from .plugin_settings import (
    GAMMA_SETTINGS,
    MIXING_SETTINGS,
    RICE_FIT_SETTINGS,
    RIIDL_FIT_SETTINGS,
    WINDOW_SETTINGS,
    gammas_from,
    training_from,
    window_from,
)
from .recipes import recipe_of, recipe_settings
from .record import Method, Models, Task

# Limits for a fit on the spot, while the user waits. A table runs only CLIP, so it can afford more.
_QUICK_TABLE_INTERSECTIONS = 64
_QUICK_PLUGIN_INTERSECTIONS = 8
_QUICK_PLUGIN_CONCEPTS = PAPER_CONCEPTS[:4]

SUBJECT = Setting("", "The words that the attributes go before. Empty: Evenhand looks for them.")
_WORDING = Setting(
    NATURAL,
    "natural: as a careful writer would put it. literal: the attributes as you typed them, in the "
    "order of the mix.",
    choices=WORDINGS,
)


def _apply_nothing(task: Task) -> Conditioning:
    return task.encoder.encode(task.prompt)


DEFAULT = Method(name="default", summary="No steering.", apply=_apply_nothing)


def _apply_words(task: Task) -> Conditioning:
    prompts = rewrite(task.prompt, task.cast, task.settings["subject"], task.settings["wording"])
    return encode_each(task.encoder, prompts, task.progress)


WORDS = Method(
    name="words",
    summary="The attributes written into the prompt.",
    apply=_apply_words,
    settings={"subject": SUBJECT, "wording": _WORDING},
    each_subject=True,
    only_rewrites=True,
)


def _fit_table(models: Models, mix: Mix, settings: Settings) -> Table:
    return build_table(models.encoder, recipe_of(mix, settings), models.progress)


def _apply_table(task: Task) -> Conditioning:
    return apply_cast(
        task.encoder.encode(task.prompt),
        task.fitted,
        task.cast,
        strength=task.settings["strength"],
        tokens=task.settings["tokens"],
    )


def _quick_table_settings(mix: Mix) -> Settings:
    return {"intersections": mix.vocabulary().count_combinations() <= _QUICK_TABLE_INTERSECTIONS}


_STRENGTH = Setting(
    PAPER_STRENGTH,
    "How hard to push; negative pushes away. The paper uses 1.25. Too much loses the subject.",
    low=-10,
    high=10,
)
_TOKENS = Setting(
    "keep",
    "mute: the paper's setting; steering is strong, but only the gist of the prompt's first 75 "
    "tokens is left. keep: your whole prompt counts, but it can drown out the steering.",
    choices=TOKEN_MODES,
)

TABLE = Method(
    name="table",
    summary="Embedding Arithmetic's table, with the whole prompt kept.",
    apply=_apply_table,
    settings={"strength": _STRENGTH, "tokens": _TOKENS},
    fit=_fit_table,
    fit_settings=recipe_settings([PAPER_TEMPLATE]),
    quick=_quick_table_settings,
    needs_pooled=True,
    note="Your whole prompt is kept, and it can drown out a table. `words` and `rice` steer more "
    "surely, and `table_muted` is the paper's setting.",
)
TABLE_MUTED = replace(
    TABLE,
    name="table_muted",
    summary="Embedding Arithmetic's table, with the tokens muted as in its paper.",
    settings={"strength": _STRENGTH, "tokens": replace(_TOKENS, default="mute")},
    note="The table mutes the prompt's tokens, as its paper does, so only the prompt's gist is left.",
)


def fewer_prompts(mix: Mix) -> Settings:
    """Returns a plug-in's quick settings: four concepts, and intersections only if they are few."""
    return {
        "concepts": _QUICK_PLUGIN_CONCEPTS,
        "intersections": mix.vocabulary().count_combinations() <= _QUICK_PLUGIN_INTERSECTIONS,
    }


def _fit_rice(models: Models, mix: Mix, settings: Settings) -> Rice:
    recipe = recipe_of(mix, settings)
    return fit_rice(
        models.encoder, recipe, settings["whitening"], settings["rank"], models.progress
    )


def _apply_rice(task: Task) -> Conditioning:
    encoded = task.encoder.encode_streams(task.prompt)
    return apply_rice(encoded, task.fitted, task.cast, gammas_from(task.settings))


RICE = Method(
    name="rice",
    summary="The RICE plug-in, which changes the encoded prompt.",
    apply=_apply_rice,
    settings=GAMMA_SETTINGS,
    fit=_fit_rice,
    fit_settings=RICE_FIT_SETTINGS,
    quick=fewer_prompts,
)


def _fit_riidl(models: Models, mix: Mix, settings: Settings) -> Riidl:
    recipe = recipe_of(mix, settings)
    training = training_from(settings)
    with models.open_denoiser(settings["size"]) as denoiser:
        return train_riidl(
            denoiser, models.encoder, recipe, training, settings["whitening"], models.progress
        )


def _apply_riidl(task: Task) -> Conditioning:
    gammas = gammas_from(task.settings)
    window = window_from(task.settings)
    return apply_riidl(task.encoder.encode(task.prompt), task.fitted, task.cast, gammas, window)


RIIDL = Method(
    name="riidl",
    summary="The RIIDL plug-in, which changes the denoiser's states.",
    apply=_apply_riidl,
    settings=GAMMA_SETTINGS | WINDOW_SETTINGS,
    fit=_fit_riidl,
    fit_settings=RIIDL_FIT_SETTINGS,
    quick=fewer_prompts,
    needs_model=True,
)


def _fit_dual(models: Models, mix: Mix, settings: Settings) -> tuple[Rice, Riidl]:
    """Fits each plug-in through its method, so that a fit which that remembers is not repeated."""
    rice = RICE.fitted(models, mix, {name: settings[name] for name in RICE.fit_settings})
    riidl = RIIDL.fitted(models, mix, {name: settings[name] for name in RIIDL.fit_settings})
    return rice, riidl


def _apply_dual(task: Task) -> Conditioning:
    rice, riidl = task.fitted
    return apply_dual(
        task.encoder.encode_streams(task.prompt),
        rice,
        riidl,
        task.cast,
        gammas=gammas_from(task.settings),
        lambda_rice=task.settings["lambda_rice"],
        exact=task.settings["passes"] == "two",
        window=window_from(task.settings),
    )


DUAL = Method(
    name="dual",
    summary="Both plug-ins, mixed by one lambda.",
    apply=_apply_dual,
    settings=GAMMA_SETTINGS | MIXING_SETTINGS | WINDOW_SETTINGS,
    fit=_fit_dual,
    fit_settings=RICE_FIT_SETTINGS | RIIDL_FIT_SETTINGS,
    quick=fewer_prompts,
    needs_model=True,
)
