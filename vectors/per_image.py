"""What lets one conditioning hold another prompt for each image, among nodes that expect one row.

ComfyUI's nodes know nothing of this. Conditioning Concat and Redux join one row of tokens to ours,
and the mask and area nodes overwrite options, so the two classes here answer for themselves.
"""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from ..common.errors import EvenhandError

_PRODUCTS = (torch.mul, Tensor.mul, Tensor.__mul__, Tensor.__rmul__)


class PerImage(Tensor):
    """A tensor whose first axis is the images. Joining and multiplying line up on that axis.

    Every other operation gives a plain tensor, so the model never meets one of these.
    """

    @classmethod
    def __torch_function__(
        cls, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        with torch._C.DisableTorchFunctionSubclass():
            if func is torch.cat and (*args[1:], kwargs.get("dim"))[0] in (1, -2) and args:
                images = max(map(len, args[0]))
                rows = [part.expand(images, *part.shape[1:]) for part in args[0]]
                return func(rows, *args[1:], **kwargs).as_subclass(cls)
            if func in _PRODUCTS:
                other = max(args, key=lambda arg: getattr(arg, "ndim", 0))
                args = [_weights(a, other) if type(a) is cls and a.ndim == 1 else a for a in args]
            return func(*args, **kwargs)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.as_subclass(Tensor).__reduce_ex__(protocol)

    def __deepcopy__(self, memo: Any) -> Tensor:
        return per_image(self.clone())


def check_batch(images: int, latent: Tensor) -> None:
    if images not in (1, len(latent)):
        raise EvenhandError(
            f"The cast is for {images} images, but the sampler's latent has {len(latent)}. "
            "Wire the same latent to Cast and to the sampler."
        )


def _weights(weights: Tensor, like: Tensor) -> Tensor:
    check_batch(len(weights), like)
    return weights.view(-1, *[1] * (like.ndim - 1)).to(like.device)


def per_image(tensor: Tensor) -> Tensor:
    return tensor.as_subclass(PerImage) if len(tensor) > 1 else tensor


class ForSomeImages(dict[str, Any]):
    """An entry's options, whose `strength` is zero for the batch's other images.

    The sampler multiplies the entry's mask by it, whatever the latent's shape.
    """

    def __init__(self, options: dict[str, Any], images: Tensor) -> None:
        super().__init__(options)
        self.images = images
        self["strength"] = options.get("strength", 1.0)

    def __setitem__(self, key: str, value: Any) -> None:
        if key == "strength" and not isinstance(value, PerImage):
            value = per_image(self.images * value)
        super().__setitem__(key, value)

    def copy(self) -> "ForSomeImages":
        return ForSomeImages(self, self.images)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return OrderedDict, (), None, None, iter(self.items())
