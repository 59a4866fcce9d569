"""Fit RICE, Train RIIDL, and saving and loading either."""

from typing import Any

from torch import Tensor

from ..vectors.plugins.distillation import Training, train_riidl
from ..vectors.plugins.loading import Plugin, check_encoder, load_plugin
from ..vectors.plugins.rice import DEFAULT_RANK, TEMPLATES, Rice, fit_rice
from ..vectors.plugins.riidl import Riidl
from ..vectors.plugins.whitening import DEFAULT_WHITENING
from .host.denoiser import HostDenoiser
from .host.encoder import HostEncoder
from .host.folders import path_to_load, path_to_save
from .host.gradients import training
from .host.progress import host_progress
from .images import to_tensor
from .schema import (
    CLIP,
    MAX_SEED,
    MODEL,
    PLUGIN,
    Inputs,
    integer,
    link,
    number,
    read_recipe,
    recipe_inputs,
)
from .storage import Loader, save_inputs

_WHITENING = number(
    DEFAULT_WHITENING,
    0,
    1,
    "How far the offsets turn toward their ZCA-whitened directions. The paper uses 0.1.",
)


class _PluginNode:
    CATEGORY = "evenhand/plug-ins"
    RETURN_TYPES: tuple[str, ...] = (PLUGIN,)
    RETURN_NAMES: tuple[str, ...] = ("plugin",)
    OUTPUT_TOOLTIPS: tuple[str, ...] = ("For its Apply node, or for Dual Space.",)


class FitRice(_PluginNode):
    DESCRIPTION = (
        "Learns what each attribute does to your text encoder's output, so that it can be added "
        "to any prompt. It needs no denoiser and no gradients."
    )
    FUNCTION = "fit"

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        rank = integer(
            DEFAULT_RANK,
            0,
            64,
            "How much the offsets may depend on the prompt. 0 gives every prompt the same.",
        )
        return {
            "required": {
                "clip": CLIP,
                **recipe_inputs(TEMPLATES),
                "whitening": _WHITENING,
                "rank": rank,
            }
        }

    def fit(self, clip: Any, whitening: float, rank: int, **recipe: Any) -> tuple[Rice]:
        return (
            fit_rice(HostEncoder(clip), read_recipe(**recipe), whitening, rank, host_progress()),
        )


class TrainRiidl(_PluginNode):
    DESCRIPTION = (
        "Learns offsets inside the denoiser that have the effect of each attribute. It needs no "
        "images, and leaves the model's weights as they are."
    )
    FUNCTION = "train"
    RETURN_TYPES = (PLUGIN, "IMAGE")
    RETURN_NAMES = ("plugin", "loss_curve")
    OUTPUT_TOOLTIPS = (*_PluginNode.OUTPUT_TOOLTIPS, "For Preview Image. It should fall.")

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "model": MODEL,
                "clip": CLIP,
                **recipe_inputs(TEMPLATES),
                "whitening": _WHITENING,
                "size": integer(
                    512,
                    64,
                    2048,
                    "The side of the training pictures, in pixels. The sandbox needs 64.",
                ),
                "steps": integer(
                    1200, 1, 100_000, "Each step is two passes forward and part of one back."
                ),
                "batch": integer(2, 1, 256, "Latents in each step. Memory grows with it."),
                "learning_rate": number(
                    Training.learning_rate,
                    0.001,
                    1,
                    "Relative to the size of the hidden states.",
                    0.001,
                ),
                "blocks": integer(
                    Training.blocks,
                    1,
                    128,
                    "How many of a DiT's last blocks get an offset. More is stronger and slower.",
                ),
                "training_seed": integer(0, 0, MAX_SEED, "The same seed trains the same plug-in."),
            }
        }

    def train(
        self,
        model: Any,
        clip: Any,
        whitening: float,
        size: int,
        steps: int,
        batch: int,
        learning_rate: float,
        blocks: int,
        training_seed: int,
        **recipe: Any,
    ) -> tuple[Riidl, Tensor]:
        from ..eval.curves import draw_losses

        settings = Training(steps, batch, learning_rate, blocks, training_seed)
        denoiser, encoder = HostDenoiser(model, size), HostEncoder(clip)
        with training(model):
            riidl = train_riidl(
                denoiser, encoder, read_recipe(**recipe), settings, whitening, host_progress()
            )
        return riidl, to_tensor(draw_losses(riidl.losses))


class SavePlugin(_PluginNode):
    DESCRIPTION = "Writes a RICE or RIIDL plug-in to models/evenhand/, and passes it on."
    FUNCTION = "save"
    OUTPUT_NODE = True

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "plugin": link(PLUGIN, "From Fit RICE or Train RIIDL."),
                **save_inputs("people_rice"),
            }
        }

    def save(self, plugin: Plugin, name: str, overwrite: bool) -> tuple[Plugin]:
        plugin.save(path_to_save(name), overwrite)
        return (plugin,)


class LoadPlugin(_PluginNode, Loader):
    DESCRIPTION = (
        "Opens a saved RICE or RIIDL plug-in, and checks that it was made with this encoder."
    )

    def load(self, clip: Any, name: str) -> tuple[Plugin]:
        plugin = load_plugin(path_to_load(name))
        check_encoder(plugin, HostEncoder(clip), name)
        return (plugin,)
