"""Has the host place its models and results as it does on a GPU, with or without its flags."""

from contextlib import ExitStack
from unittest import mock

import comfy.model_management as management

from .second_device import DEVICE, SecondDevice

_STATES = {"default": "NORMAL_VRAM", "gpu-only": "HIGH_VRAM", "lowvram": "LOW_VRAM"}
_undo = ExitStack()


def place(name):
    """It lasts, in the thread that runs the nodes, until another is chosen. 'cpu' ends it."""
    management.unload_all_models()
    _undo.close()
    if name == "cpu":
        return
    free = 0 if name == "lowvram" else 2**36  # with no room, the host streams each layer's weights

    def memory(device=None, torch_free_too=False):
        room = free if device in (None, DEVICE) else 2**36
        return (room, room) if torch_free_too else room

    changes = {
        "get_torch_device": lambda: DEVICE,
        "get_free_memory": memory,
        "is_device_mps": lambda _: False,
        "vram_state": management.VRAMState[_STATES[name]],
    }
    if name != "lowvram":  # as on a GPU that has float16, which decides where text is encoded
        changes["text_encoder_device"] = lambda: DEVICE
    _undo.enter_context(mock.patch.multiple(management, **changes))
    _undo.enter_context(mock.patch.object(management.args, "gpu_only", name == "gpu-only"))
    _undo.enter_context(SecondDevice())
