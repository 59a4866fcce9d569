"""Passes gradients through a denoiser that ComfyUI loaded for inference, without copying it.

ComfyUI's weights are inference tensors, which autograd refuses to keep, and its blocks add in
place, which spoils what autograd has kept. So each block is run again during the backward pass,
on copies that last only as long as that block.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode
from torch.utils.checkpoint import checkpoint

from ...common.errors import EvenhandError

_BLOCK_CLASSES = {
    "DoubleStreamBlock",
    "SingleStreamBlock",
    "JointBlock",
    "ResBlock",
    "BasicTransformerBlock",
}
_SEQUENCES = (list, tuple)


def _carries_gradient(value: Any) -> bool:
    """Whether it is, or holds, a tensor with a gradient. Every operation asks, so pytree is too slow."""
    if isinstance(value, Tensor):
        return value.requires_grad and not isinstance(value, nn.Parameter)
    return type(value) in _SEQUENCES and any(map(_carries_gradient, value))


def _frozen(value: Any) -> Any:
    if type(value) in _SEQUENCES:
        return type(value)(map(_frozen, value))
    if not isinstance(value, Tensor) or _carries_gradient(value):
        return value
    if value.is_inference():
        return value.detach().clone()
    return value.detach() if isinstance(value, nn.Parameter) else value


class _FrozenWeights(TorchFunctionMode):
    """Keeps gradients from all weights, and copies a weight out of inference mode when it meets one."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if not _carries_gradient((*args, *kwargs.values())):
            with torch.no_grad():
                return func(*args, **kwargs)
        return func(*_frozen(args), **{name: _frozen(value) for name, value in kwargs.items()})


@contextmanager
def _recording() -> Iterator[None]:
    """Lets autograd record a pass. It keeps copies, which later changes in place cannot spoil."""
    keep_copies = torch.autograd.graph.saved_tensors_hooks(
        pack_hook=lambda tensor: tensor.detach().clone(), unpack_hook=lambda copy: copy
    )
    with keep_copies, _FrozenWeights():
        yield


def _checkpointed(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Runs a block so that it is run again in the backward pass, whichever arguments carry gradients."""
    arguments = dict(enumerate(args)) | kwargs  # by position or by name
    tensors = {key: value for key, value in arguments.items() if isinstance(value, Tensor)}
    tracked = [key for key, value in tensors.items() if _carries_gradient(value)]
    if not tracked:
        return forward(*args, **kwargs)

    def run(*tracked_tensors: Tensor) -> Any:
        current = arguments | dict(zip(tracked, tracked_tensors, strict=True))
        copies = {
            key: value.clone() if isinstance(value, Tensor) else value
            for key, value in current.items()
        }
        positional = [copies[position] for position in range(len(args))]
        named = {name: copies[name] for name in kwargs}
        with _recording():
            return forward(*positional, **named)

    inputs = [arguments[key] for key in tracked]
    return checkpoint(run, *inputs, use_reentrant=True, preserve_rng_state=False)


@contextmanager
def differentiable(network: nn.Module) -> Iterator[None]:
    """Makes one forward pass of the network differentiable. It does nothing while gradients are off."""
    with ExitStack() as undo:
        if torch.is_grad_enabled():
            for block in network.modules():
                if type(block).__name__ in _BLOCK_CLASSES and "forward" not in vars(block):
                    block.forward = partial(_checkpointed, block.forward)
                    undo.callback(delattr, block, "forward")
            undo.enter_context(_recording())
        yield


@contextmanager
def training(patcher: Any) -> Iterator[None]:
    """Turns on ComfyUI's differentiable kernels for a training run, and explains its failures."""
    import comfy.model_management as management

    was_training = getattr(management, "in_training", False)
    management.in_training = True
    patcher.pre_run()
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise EvenhandError(
            "RIIDL ran out of memory. Lower `batch`, `size` or `blocks`."
        ) from error
    except RuntimeError as error:
        raise EvenhandError(
            "RIIDL could not train on this model. Quantised kernels (GGUF, Nunchaku, fp8_fast), "
            "Sage attention and compiled models pass no gradients, and `clip` must be the model's "
            "own. Train on the plain model; the plug-in then works with the others. "
            f"The cause: {error}"
        ) from error
    finally:
        management.in_training = was_training
        patcher.cleanup()
