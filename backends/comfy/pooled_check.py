"""Stops a sampler whose model ignores the pooled vector, if a table has steered that vector.

Chroma takes FLUX.1's conditioning without complaint, so only the model can tell. The table's nodes
never see it, but ComfyUI shows it to each hook of a conditioning before it samples.
"""

from collections import OrderedDict
from functools import cache
from typing import Any

from ...common.errors import EvenhandError
from ...vectors.conditioning import Conditioning
from ...vectors.steering import NO_POOLED_REMEDY

_HOOKS = "hooks"


def check_reads_pooled(patcher: Any) -> None:
    """Refuses a MODEL that is known to ignore the pooled vector. Another pack's model passes."""
    import comfy.model_base as models

    model = patcher.model
    is_comfys_own = type(model).__module__ == models.__name__
    is_not_passed_on = is_comfys_own and type(model).encode_adm is models.BaseModel.encode_adm
    has_no_input_for_it = getattr(model.diffusion_model, "vector_in", True) is None
    if is_not_passed_on or has_no_input_for_it or isinstance(model, models.Chroma):
        raise EvenhandError(
            f"The sampler's model is {type(model.model_config).__name__}, which ignores the pooled "
            f"vector, so a table would do nothing. {NO_POOLED_REMEDY}"
        )


def with_pooled_check(conditioning: Conditioning) -> Conditioning:
    """Returns a copy that runs `check_reads_pooled` on the model that it is sampled with."""
    checked: Conditioning = []
    for tokens, options in conditioning:
        if type(options) is dict and _HOOKS not in options:
            options = _CheckedOptions(options | {_HOOKS: _checking_hooks()})
        checked.append([tokens, options])
    return checked


class _CheckedOptions(dict[str, Any]):
    """An entry's options, which leave the check behind when another pack saves them."""

    def copy(self) -> "_CheckedOptions":
        return _CheckedOptions(self)

    def __reduce_ex__(self, protocol: Any) -> Any:
        items = [(key, value) for key, value in self.items() if value is not _checking_hooks()]
        return OrderedDict, (), None, None, iter(items)


@cache
def _checking_hooks() -> Any:
    import comfy.hooks

    class PooledCheck(comfy.hooks.TransformerOptionsHook):
        def add_hook_patches(self, model: Any, *_: Any) -> bool:
            """Registers nothing, so the sampler drops the hook and runs as it would without it."""
            check_reads_pooled(model)
            return False

    hooks = comfy.hooks.HookGroup()
    hooks.add(PooledCheck())
    return hooks
