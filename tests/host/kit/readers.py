"""Readers with fixed answers, registered as a notebook would."""

import runpy
import sys
from functools import cache
from pathlib import Path

import comfy.model_management


@cache
def patches():
    """The names of tests/support/patches.py."""
    return runpy.run_path(Path(__file__).resolve().parents[2] / "support/patches.py")


def register():
    pack = sys.modules["evenhand"]

    class SaysOld:
        about = pack.About("says_old", {"look": ("old", "young")}, (), {})

        def __init__(self, unloads):
            self.unloads = unloads

        def read(self, picture):
            if self.unloads:
                comfy.model_management.unload_all_models()
            return pack.Reading({"look": pack.believe(("old", "young"), (1, 0))})

    class UnloadsLater(SaysOld):
        """At first there is room beside the denoiser, which the host looks for as on a GPU."""

        def read(self, picture):
            comfy.model_management.free_memory(0, comfy.model_management.get_torch_device())
            reading = super().read(picture)
            self.unloads = True
            return reading

    pack.register(pack.ReaderKind("unloads_later", "", lambda *_: UnloadsLater(False)))
    pack.register(pack.ReaderKind("says_old", "", lambda *_: SaysOld(False)))
    pack.register(pack.ReaderKind("unloads", "", lambda *_: SaysOld(True)))
    patches()["register"]()
