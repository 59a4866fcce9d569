"""What Recast and Checked Sampler must know of a MODEL: its size, its cfg and its noise levels."""

from typing import Any

import torch
from torch import Tensor

from ...recasting.schedule import last_steps

AUTO_CFG = 0.0
"""The value of the input `cfg` that leaves the choice to `usual_cfg`."""

_MODELS_OF_512_PIXELS = ("SD15", "SD20")
# Most checkpoints of these are distilled, and ComfyUI loads the others as the same family.
_MOSTLY_DISTILLED = ("FluxSchnell", "Flux2", "ZImage", "Krea2", "ErnieImage")
_UNDISTILLED_CFG = 4.0
_FINE_STEPS = 1000
_STEP_CACHES = ("easycache", "lazycache")  # the keys of their wrappers


def side_of(patcher: Any) -> int:
    """Returns the side of the square pictures that the model is made for."""
    return 512 if _family(patcher) in _MODELS_OF_512_PIXELS else 1024


def usual_cfg(patcher: Any) -> float:
    """Returns 1 for a model that has its guidance built in, whose pictures a higher cfg burns."""
    takes_guidance = patcher.model.model_config.unet_config.get("guidance_embed")
    return 1.0 if takes_guidance or _family(patcher) in _MOSTLY_DISTILLED else _UNDISTILLED_CFG


def masked_attention_patch(patcher: Any) -> int | None:
    """Returns the side of a token in latent cells, or None if attention takes no mask.

    Only ComfyUI's own FLUX.1 takes one. Nunchaku puts another network into the same model, and
    that ignores the mask.
    """
    import comfy.ldm.flux.model

    network = patcher.get_model_object("diffusion_model")
    is_flux_1 = type(patcher.model).__name__ == "Flux"
    return network.patch_size if is_flux_1 and type(network) is comfy.ldm.flux.model.Flux else None


def sigmas_from(patcher: Any, scheduler: str, noise_share: float, steps: int) -> Tensor:
    """Returns a schedule that starts where noise is that share of the state, on any model."""
    import comfy.samplers

    sampling = patcher.get_model_object("model_sampling")
    sigmas = comfy.samplers.calculate_sigmas(sampling, scheduler, _FINE_STEPS).float().cpu()
    noise = sampling.noise_scaling(sigmas, torch.ones_like(sigmas), torch.zeros_like(sigmas))
    picture = sampling.noise_scaling(sigmas, torch.zeros_like(sigmas), torch.ones_like(sigmas))
    return last_steps(sigmas, noise / (noise + picture), noise_share, steps)


def without_step_caches(patcher: Any) -> Any:
    """Returns a clone without EasyCache and LazyCache.

    They answer a pass with an earlier one if its input is much the same. An edit is made of the
    small differences between such passes.
    """
    clone = patcher.clone()
    for function_name in list(clone.wrappers):
        for key in _STEP_CACHES:
            clone.remove_wrappers_with_key(function_name, key)
    return clone


def _family(patcher: Any) -> str:
    return type(patcher.model.model_config).__name__
