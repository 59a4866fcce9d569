"""A conditioning's entries as ComfyUI's sampler holds them.

There each entry is a single dict, which has the options, the tokens as `cross_attn`, and a `uuid`.
The sampler's `conds` have a list of such entries, or None, for the positive and for the negative.
"""

from typing import Any

from torch import Tensor

from ...vectors.conditioning import POOLED, Conditioning

SamplerEntry = dict[str, Any]
Conds = list[list[SamplerEntry] | None]


def as_sampler_entries(
    model: Any, conditioning: Conditioning, latent: Tensor
) -> list[SamplerEntry]:
    """Converts a conditioning as a sampler does, which gives each entry its `model_conds`."""
    import comfy.sampler_helpers
    import comfy.samplers

    entries = comfy.sampler_helpers.convert_cond(conditioning)
    return comfy.samplers.encode_model_conds(
        model.extra_conds, entries, latent, latent.device, "positive"
    )


def entries_with_mark(entries: list[SamplerEntry] | None, mark: str) -> list[SamplerEntry]:
    """Returns the entries that carry this mark and are to obey it.

    Conditioning Zero Out makes a negative out of the positive, and copies its marks. Those do not count.
    """
    return [entry for entry in entries or () if mark in entry and not _is_zeroed(entry)]


def _is_zeroed(entry: SamplerEntry) -> bool:
    tensors = [entry[key] for key in (POOLED, "cross_attn") if entry.get(key) is not None]
    # This runs at every step, and the first row nearly always settles it.
    return not any(tensor[..., :1, :].any() or tensor.any() for tensor in tensors)
