"""Refuses a table for a model that ignores the pooled vector.

Chroma takes FLUX.1's conditioning without complaint, so only the model can tell. A hook in the
conditioning would be shown the model, but ComfyUI then loads it again without dynamic VRAM.
"""

from typing import Any

from safetensors import SafetensorError, safe_open

from ...common.errors import EvenhandError
from ...vectors.steering import NO_POOLED_REMEDY
from .graph import GraphNode

_FOLDER_BY_INPUT = {"unet_name": "diffusion_models", "ckpt_name": "checkpoints"}
_LAYER_OF_CHROMA = "distilled_guidance_layer."


def check_reads_pooled(patcher: Any) -> None:
    """Refuses a MODEL that is known to ignore the pooled vector. Another pack's model passes."""
    import comfy.model_base as models

    model = patcher.model
    is_comfys_own = type(model).__module__ == models.__name__
    is_not_passed_on = is_comfys_own and type(model).encode_adm is models.BaseModel.encode_adm
    has_no_input_for_it = getattr(model.diffusion_model, "vector_in", True) is None
    if is_not_passed_on or has_no_input_for_it or isinstance(model, models.Chroma):
        raise _ignores_pooled(type(model.model_config).__name__)


def check_samplers_read_pooled(node: GraphNode) -> None:
    """Refuses a graph that samples this node's result with a safetensors file of Chroma."""
    samplers = [each for each in node.downstream() if "model" in each.inputs]
    # A LoRA's loader also takes the CLIP, which may come from another model's file.
    loaders = [each for one in samplers for each in one.source("model").upstream(["clip"])]
    for loader in loaders:
        for input_name, folder in _FOLDER_BY_INPUT.items():
            name = loader.value(input_name)
            if isinstance(name, str) and _is_chroma(folder, name):
                raise _ignores_pooled("Chroma")


def _is_chroma(folder: str, name: str) -> bool:
    import folder_paths

    path = folder_paths.get_full_path(folder, name)
    if not path:
        return False
    try:
        with safe_open(path, "np") as file:
            return any(_LAYER_OF_CHROMA in key for key in list(file.keys()))
    except (SafetensorError, OSError):  # another format, or a fault that its loader will name
        return False


def _ignores_pooled(model: str) -> EvenhandError:
    return EvenhandError(
        f"The sampler's model is {model}, which ignores the pooled vector, so a table would do "
        f"nothing. {NO_POOLED_REMEDY}"
    )
