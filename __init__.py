"""Evenhand: steer a batch of pictures to a chosen mix of people, and measure whether it worked."""

__version__ = "0.1.0"

from .common import moved  # isort: skip  # first, so that it sees every other import

from .casting.script import prompts
from .common.errors import EvenhandError
from .common.settings import Setting
from .eval.auditing import audit
from .eval.people.finding import FinderKind, Person
from .eval.pictures import Picture
from .eval.readers.record import ReaderKind
from .eval.readings import About, Reading, believe
from .nodes import NODE_CLASS_MAPPINGS, NODE_DISPLAY_NAME_MAPPINGS
from .pipelines.steering import steer
from .registering import register
from .vectors.methods import Method, Models, Task

WEB_DIRECTORY = "./web"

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
    "audit",
    "believe",
    "prompts",
    "register",
    "steer",
]


def __getattr__(name: str) -> object:
    return moved.find_moved(name)
