"""Install Sample Model."""

from typing import Any

from ..common.errors import EvenhandError
from .host.folders import model_folders, models_root
from .host.progress import host_progress
from .node import Node
from .schema import choice, shown

_FIRST = {"scenes": "02_mix_any_cpu", "sandbox": "11_paper_table_sandbox"}
MODELS = tuple(_FIRST)


class InstallSampleModel(Node):
    """Writes a miniature model into ComfyUI's models folder, for trying Evenhand on any CPU. Run it
    once."""

    CATEGORY = "evenhand"
    FUNCTION = "install"
    OUTPUT_NODE = True
    OUTPUTS = {"notes": ("STRING", "Where the files went, and what to do next.")}
    INPUTS = {
        "model": choice(
            MODELS,
            "scenes draws up to four people, and downloads t5-small (242 MB). sandbox draws "
            "portraits, and downloads nothing.",
        )
    }

    @classmethod
    def IS_CHANGED(cls, model: str) -> float:
        """NaN equals nothing, so it runs again whenever a file is missing."""
        found = list(models_root().glob(f"*/evenhand_{model}.safetensors"))
        return 0.0 if len(found) >= 3 else float("nan")

    def install(self, model: str) -> dict[str, Any]:
        from ..sandbox import export as sandbox
        from ..sandbox.scenes import export as scenes

        if model not in MODELS:
            raise EvenhandError(f"`model` is {' or '.join(MODELS)}, not {model!r}.")
        if model == "scenes":
            paths = scenes.export(models_root(), host_progress(), model_folders("text_encoders"))
        else:
            paths = sandbox.export(models_root(), host_progress())
        notes = "\n".join([
            *(f"Wrote {path.relative_to(models_root().parent).as_posix()}" for path in paths),
            f"Now open Templates > evenhand > {_FIRST[model]}.",
        ])  # fmt: skip
        return shown(notes, notes)
