"""What Concept Algebra and Edit Weights need of the host."""

import re
from typing import Any

import torch
from torch import Tensor

from ...casting.errors import EvenhandError
from ...vectors.baselines.concept_algebra import MARK
from ...vectors.baselines.weight_edits import WeightEdit
from ...vectors.per_image import check_batch
from .patching import is_zeroed, with_wrappers

_TEXT_PROJECTION = re.compile(
    r"diffusion_model\.(.*attn2\.to_[kv]|context_embedder|txt_in)\.weight"
)


def doing_algebra(patcher: Any) -> Any:
    return with_wrappers(patcher, MARK, calc_cond_batch=_edit_predictions)


def _edit_predictions(
    proceed: Any, model: Any, conds: list[Any], x: Tensor, sigma: Tensor, options: dict[str, Any]
) -> Any:
    """Edits each marked branch before any guider sees it."""
    import comfy.sampler_helpers
    import comfy.samplers

    predictions = list(proceed(model, conds, x, sigma, options))
    for branch, cond in enumerate(conds):
        if marked := next(
            (entry for entry in cond or () if MARK in entry and not is_zeroed(entry)), None
        ):
            algebra, others = marked[MARK], []
            check_batch(len(algebra.targets), x)
            shared = {key: marked[key] for key in ("guidance",) if key in marked}
            for prompt in algebra.prompts:
                entries = comfy.sampler_helpers.convert_cond([[t, o | shared] for t, o in prompt])
                others.append(
                    comfy.samplers.encode_model_conds(
                        model.extra_conds, entries, x, x.device, "positive"
                    )
                )
            predictions[branch] = algebra.edit(
                predictions[branch], proceed(model, others, x, sigma, options)
            )
    return predictions


def with_edit(patcher: Any, edit: WeightEdit) -> Any:
    """A clone with the edit as a LoRA on every text projection, over any patches that it has."""
    import comfy.lora

    lora: dict[str, Tensor] = {}
    names = {}
    for key, ((weight, convert), *patches) in patcher.get_key_patches("diffusion_model.").items():
        if _TEXT_PROJECTION.fullmatch(key) and weight.shape[1] == edit.changes.shape[1]:
            plain = convert(weight.to("cpu", torch.float32, copy=True), inplace=True)
            up, down = edit.factors(comfy.lora.calculate_weight(patches, plain, key))
            lora |= {f"{key}.lora_up.weight": up, f"{key}.lora_down.weight": down}
            names[key] = key
    if not names:
        raise EvenhandError(
            f"`model` has no text projection of width {edit.changes.shape[1]} to edit. Edit Weights "
            "works on SD1.x, SDXL, SD3.5 and FLUX.1, each with its own CLIP."
        )
    clone = patcher.clone()
    clone.add_patches(comfy.lora.load_lora(lora, names))
    return clone
