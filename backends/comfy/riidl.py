"""Makes a model add the offsets with which RIIDL has marked a conditioning."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from ...common.errors import EvenhandError
from ...vectors.denoiser import editing
from ...vectors.per_image import check_batch
from ...vectors.plugins.riidl import MARK, RiidlMark, Window
from .denoiser import family_of, hook_points_of
from .entries import Conds, entries_with_mark
from .tripwire import without_tripwires
from .wrappers import with_wrappers


def with_riidl(patcher: Any) -> Any:
    """Returns a clone that obeys RIIDL's marks."""
    return with_wrappers(patcher, MARK, calc_cond_batch=_find_marks, apply_model=_add_offsets)


def _find_marks(
    proceed: Any, model: Any, conds: Conds, x: Tensor, sigma: Tensor, options: dict[str, Any]
) -> Any:
    """Hands the marks that act at this step on to `_add_offsets`, by their entry's uuid.

    Only here are the entries whole. Further in they are chunks of one batch, known only by uuid.
    """
    active: dict[Any, list[RiidlMark]] = defaultdict(list)
    for entries in conds:
        for entry in entries_with_mark(entries, MARK):
            for mark in entry[MARK]:
                _check_fits(mark, model, x)
                if _is_open(mark.window, model, sigma[0]):
                    active[entry["uuid"]].append(mark)
    transformer_options = {**options.get("transformer_options", {}), MARK: dict(active)}
    options = {**options, "transformer_options": transformer_options}
    return proceed(model, without_tripwires(conds), x, sigma, options)


def _check_fits(mark: RiidlMark, model: Any, latent: Tensor) -> None:
    check_batch(mark.image_count, latent)
    family = family_of(model)
    if mark.denoiser_family != family:
        raise EvenhandError(
            f"RIIDL was trained on {mark.denoiser_family}, but the sampler's model is {family}."
        )


def _is_open(window: Window, model: Any, sigma: Tensor) -> bool:
    highest = model.model_sampling.percent_to_sigma(window.start)
    lowest = model.model_sampling.percent_to_sigma(window.end)
    return bool(lowest <= sigma <= highest)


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
    """Runs the network with hooks that add each chunk's offsets to its rows of the batch."""
    active: dict[Any, list[RiidlMark]] = options.get(MARK, {})
    marks_by_chunk = [active.get(uuid, []) for uuid in options.get("uuids", ())]
    shapes: dict[str, torch.Size] = {}  # of one image's offset, by site
    for marks in marks_by_chunk:
        for mark in marks:
            shapes |= {site: offset.shape[1:] for site, offset in mark.offsets.items()}
    if not shapes:
        return proceed(x, sigma, concat, tokens, control, options, **more)

    def offsets_at(site: str, states: Tensor) -> Tensor:
        images = len(states) // len(marks_by_chunk)
        offsets = torch.zeros(len(marks_by_chunk), images, *shapes[site])
        for chunk, marks in enumerate(marks_by_chunk):
            for mark in marks:
                offsets[chunk] += mark.offsets.get(site, 0)
        return offsets.flatten(0, 1)

    hook_points = hook_points_of(proceed.class_obj.diffusion_model, text_tokens=tokens.shape[1])
    used = {site: hook_points[site] for site in shapes}
    # ComfyUI's own blocks add in place too, except while some node takes gradients.
    with editing(used, offsets_at, in_place=torch.is_inference_mode_enabled()) as reached:
        denoised = proceed(x, sigma, concat, tokens, control, options, **more)
    # A cache such as EasyCache skips the network on later steps, but never on the first.
    first_sigma = options.get("sample_sigmas", sigma)[0]
    if not reached and sigma[0] >= first_sigma:
        raise EvenhandError(
            "RIIDL's blocks were never run, so it would do nothing. Another node may compile or "
            "replace them: remove it, or use RICE alone."
        )
    return denoised
