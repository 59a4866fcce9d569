"""Makes a model obey RIIDL's marks, through wrappers that stack with other packs' patches."""

from typing import Any

import torch
from torch import Tensor

from ...casting.errors import EvenhandError
from ...vectors.denoiser import editing
from ...vectors.per_image import check_batch
from ...vectors.plugins.riidl import MARK, Push
from .denoiser import family_of, taps_of


def with_wrappers(patcher: Any, key: str, **wrappers: Any) -> Any:
    """A clone with these wrappers, in place of any that an earlier node added under `key`."""
    clone = patcher.clone()
    for kind, wrapper in wrappers.items():
        clone.remove_wrappers_with_key(kind, key)
        clone.add_wrapper_with_key(kind, key, wrapper)
    return clone


def obeying_marks(patcher: Any) -> Any:
    return with_wrappers(patcher, MARK, calc_cond_batch=_find_marks, apply_model=_add_offsets)


def is_zeroed(entry: dict[str, Any]) -> bool:
    """ConditioningZeroOut makes a negative out of the positive, and copies its marks."""
    tensors = (entry.get("pooled_output"), entry.get("cross_attn"))
    return not any(tensor is not None and tensor.any() for tensor in tensors)


def _find_marks(
    proceed: Any, model: Any, conds: list[Any], x: Tensor, sigma: Tensor, options: dict[str, Any]
) -> Any:
    """Only here are whole entries seen. Further in they are rows of one batch, known by uuid."""
    active: dict[Any, list[Push]] = {}
    for entry in (entry for cond in conds for entry in cond or ()):
        if MARK not in entry or is_zeroed(entry):
            continue
        for push in entry[MARK]:
            check_batch(push.images, x)
            if push.denoiser != family_of(model):
                raise EvenhandError(
                    f"RIIDL was trained on {push.denoiser}, but the sampler's model is {family_of(model)}."
                )
            first, last = (
                model.model_sampling.percent_to_sigma(p)
                for p in (push.window.start, push.window.end)
            )
            if last <= sigma[0] <= first:
                active.setdefault(entry["uuid"], []).append(push)
    inner = {**options.get("transformer_options", {}), MARK: active}
    return proceed(model, conds, x, sigma, {**options, "transformer_options": inner})


def _add_offsets(
    proceed: Any,
    x: Tensor,
    sigma: Tensor,
    concat: Any,
    tokens: Tensor,
    control: Any,
    options: dict[str, Any],
    **more: Any,
) -> Any:
    marks: dict[Any, list[Push]] = options.get(MARK, {})
    chunks = [marks.get(uuid, []) for uuid in options.get("uuids", ())]
    sites = {site for pushes in chunks for push in pushes for site in push.offsets}

    def edit(site: str, states: Tensor) -> Tensor:
        offsets = torch.zeros(len(chunks), len(states) // len(chunks), states.shape[-1])
        for chunk, pushes in enumerate(chunks):
            for push in pushes:
                offsets[chunk] += push.offsets.get(site, 0)
        return offsets.flatten(0, 1)

    taps = taps_of(proceed.class_obj.diffusion_model, tokens.shape[1]) if sites else {}
    with editing({site: taps[site] for site in sites}, edit) as reached:
        denoised = proceed(x, sigma, concat, tokens, control, options, **more)
    # A cache such as EasyCache skips the network on later steps, but never on the first.
    if sites and not reached and sigma[0] >= options.get("sample_sigmas", sigma)[0]:
        raise EvenhandError(
            "RIIDL's blocks were never run, so it would do nothing. Another node may compile or "
            "replace them: remove it, or use RICE alone."
        )
    return denoised
