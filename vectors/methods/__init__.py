"""Methods: ways to turn a prompt and a cast into conditioning, each defined by one record."""

from . import baselines, built_in
from .record import METHODS, Method, Models, Task

__all__ = ["METHODS", "Method", "Models", "Task", "baselines", "built_in"]
