"""Fit RICE, Train RIIDL, and saving and loading either."""

from typing import Any

from torch import Tensor

from ..casting.mix import Mix
from ..vectors.methods.built_in import RICE, RIIDL
from ..vectors.plugins.loading import Plugin, check_encoder, load_plugin
from ..vectors.plugins.rice import Rice
from ..vectors.plugins.riidl import Riidl
from .host.denoiser import host_models
from .host.encoder import HostEncoder
from .host.folders import path_to_load, path_to_save
from .images import to_tensor
from .node import Node
from .queued import HIDDEN, Queued, check_casts_of
from .schema import (
    CLIP,
    MODEL,
    PLUGIN,
    link,
    widgets,
)
from .storage import Loader, load_inputs, save_and_say, save_inputs


class _PluginNode(Node):
    CATEGORY = "evenhand/papers/plug-ins"
    OUTPUTS = {"plugin": (PLUGIN, "For its Apply node, or for Dual Space.")}


class FitRice(_PluginNode):
    """Learns what each attribute does to your text encoder's output, so that it can be added to any
    prompt. It needs no denoiser and no gradients."""

    FUNCTION = "run"
    HIDDEN = HIDDEN
    INPUTS = {"clip": CLIP, **widgets(RICE.fit_settings)}

    def run(self, graph: Any = None, node: Any = None, **inputs: Any) -> tuple[Rice]:
        check_casts_of(Queued.of(graph, node), "Fit RICE", inputs["attributes"])
        return self.fit(**inputs)

    def fit(self, clip: Any, whitening: float, rank: int, **recipe: Any) -> tuple[Rice]:
        settings = recipe | {"whitening": whitening, "rank": rank}
        return (RICE.fitted(host_models(clip), Mix(()), settings),)


class TrainRiidl(_PluginNode):
    """Learns offsets inside the denoiser that have the effect of each attribute. It needs no
    images, and leaves the model's weights as they are."""

    FUNCTION = "run"
    HIDDEN = HIDDEN
    INPUTS = {"model": MODEL, "clip": CLIP, **widgets(RIIDL.fit_settings)}
    OUTPUTS = {**_PluginNode.OUTPUTS, "loss_curve": ("IMAGE", "For Preview Image. It should fall.")}

    def run(self, graph: Any = None, node: Any = None, **inputs: Any) -> tuple[Riidl, Tensor]:
        check_casts_of(Queued.of(graph, node), "Train RIIDL", inputs["attributes"])
        return self.train(**inputs)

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
        from ..eval.pages.curves import draw_losses

        numbers = whitening, size, steps, batch, learning_rate, blocks, training_seed
        names = [name for name in RIIDL.fit_settings if name not in recipe]
        settings = recipe | dict(zip(names, numbers, strict=True))
        riidl = RIIDL.fitted(host_models(clip, model), Mix(()), settings)
        return riidl, to_tensor(draw_losses(riidl.losses))


class SavePlugin(_PluginNode):
    """Writes a RICE or RIIDL plug-in to models/evenhand/, and passes it on."""

    FUNCTION = "run"
    OUTPUT_NODE = True
    INPUTS = {
        "plugin": link(PLUGIN, "From Fit RICE or Train RIIDL."),
        **save_inputs("people_rice"),
    }

    def run(self, plugin: Plugin, name: str, overwrite: bool) -> dict[str, Any]:
        return save_and_say(plugin, name, overwrite, load_plugin, "Load Plug-in")

    def save(self, plugin: Plugin, name: str, overwrite: bool) -> tuple[Plugin]:
        plugin.save(path_to_save(name), overwrite)
        return (plugin,)


class LoadPlugin(_PluginNode, Loader):
    """Opens a saved RICE or RIIDL plug-in, and checks that it was made with this encoder."""

    INPUTS = load_inputs("rice", "riidl")

    def load(self, clip: Any, name: str) -> tuple[Plugin]:
        plugin = load_plugin(path_to_load(name))
        check_encoder(plugin, HostEncoder(clip), name)
        return (plugin,)
