"""What the Save and Load nodes of tables and plug-ins share."""

from ..common.errors import EvenhandError
from .host.folders import path_to_load, stored_names
from .node import Node
from .schema import CLIP, Input, line, listed, switch


def save_inputs(default_name: str) -> dict[str, Input]:
    return {
        "name": line(default_name, "A name in models/evenhand/. It may have a subfolder."),
        "overwrite": switch(False, "Replace a file of that name that holds something else."),
    }


class Loader(Node):
    FUNCTION = "load"

    INPUTS = {
        "clip": CLIP,
        "name": listed(stored_names, "A file in models/evenhand/. It is checked against `clip`."),
    }

    @classmethod
    def VALIDATE_INPUTS(cls, name: str | None) -> bool | str:
        """Replaces the host's check, which would refuse a name saved on another system."""
        try:
            return name is None or bool(path_to_load(name))
        except EvenhandError as error:
            return str(error)

    @classmethod
    def IS_CHANGED(cls, name: str, clip: object = None) -> str:
        status = path_to_load(name).stat()
        return f"{status.st_mtime_ns} {status.st_size}"
