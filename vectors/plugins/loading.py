"""Opens a plug-in of either kind."""

from collections.abc import Callable
from pathlib import Path

from .. import container
from ..encoder import Encoder, EncoderId
from . import rice, riidl

Plugin = rice.Rice | riidl.Riidl


def load_plugin(path: Path) -> Plugin:
    builders: dict[str, Callable[..., Plugin]] = {
        rice.KIND: rice.Rice.unpack,
        riidl.KIND: riidl.Riidl.unpack,
    }
    return container.read(path, builders)


def check_encoder(plugin: Plugin, encoder: Encoder, name: str = "The plug-in") -> None:
    remedy = "Load the encoder that it was made with, or make it again for this one."
    plugin.encoder.check(EncoderId.from_tokens(encoder), name, remedy)
