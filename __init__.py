"""Evenhand: steer a batch of pictures to a chosen mix of people, and measure whether it worked."""

import sys
from typing import Any

from .backends.diffusers.steering import steer
from .common.errors import EvenhandError
from .common.settings import Setting
from .common.version import __version__
from .eval.auditing import audit
from .eval.people.finding import FinderKind, Person
from .eval.pictures import Picture
from .eval.readers.interface import About, Reading, believe
from .eval.readers.record import ReaderKind
from .nodes import NODES
from .prompting.prompt_list import prompts
from .recasting.with_an_editor import recast
from .registering import register
from .sandbox.nodes import SAMPLE_NODES
from .sets.in_python import fill, keep
from .sets.picking import pick
from .vectors.methods import Method, Models, Task

_ALL_NODES = NODES | SAMPLE_NODES
NODE_CLASS_MAPPINGS: dict[str, Any] = {key: node for key, (node, _) in _ALL_NODES.items()}
NODE_DISPLAY_NAME_MAPPINGS = {key: f"{name} (Evenhand)" for key, (_, name) in _ALL_NODES.items()}
WEB_DIRECTORY = "./web"

# ComfyUI imports the pack under its folder's name, and other packages still say `import evenhand`.
sys.modules.setdefault("evenhand", sys.modules[__name__])

__all__ = [
    "NODE_CLASS_MAPPINGS",
    "NODE_DISPLAY_NAME_MAPPINGS",
    "WEB_DIRECTORY",
    "About",
    "EvenhandError",
    "FinderKind",
    "Method",
    "Models",
    "Person",
    "Picture",
    "ReaderKind",
    "Reading",
    "Setting",
    "Task",
    "__version__",
    "audit",
    "believe",
    "fill",
    "keep",
    "pick",
    "prompts",
    "recast",
    "register",
    "steer",
]
