"""Changes the hints of a conditioning's ControlNets. A hint is the picture that guides one.

To sample one image of a batch, or a crop of a picture, the hints must be cut down to match.
"""

from collections.abc import Callable, Sequence
from typing import Any

from torch import Tensor

from ...vectors.conditioning import Conditioning


def with_changed_hints(
    conditionings: Sequence[Conditioning], change: Callable[[Tensor], Tensor]
) -> list[Conditioning]:
    """Returns the conditionings with copies of their ControlNets, whose hints are changed.

    A ControlNet that several entries share is copied once, so that it stays shared.
    """
    copies: dict[int, Any] = {}

    def changed_copy(control: Any) -> Any:
        if control is None:
            return None
        if id(control) not in copies:
            copy = control.copy()
            # ComfyUI keeps the hint in the first of these, and any inpainting mask in the second.
            copy.cond_hint_original = change(control.cond_hint_original)
            copy.extra_concat_orig = [change(picture) for picture in control.extra_concat_orig]
            copy.set_previous_controlnet(changed_copy(control.previous_controlnet))
            copies[id(control)] = copy
        return copies[id(control)]

    changed = []
    for conditioning in conditionings:
        entries = []
        for tokens, options in conditioning:
            if "control" in options:
                options = {**options, "control": changed_copy(options["control"])}
            entries.append([tokens, options])
        changed.append(entries)
    return changed
