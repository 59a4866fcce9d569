"""A second device, played by the CPU, so that a tensor on the wrong one fails as it would on a GPU.

A tensor is on it if its storage is marked. So views, parameters and subclasses all keep their place.
"""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

DEVICE, CPU = torch.device("mps", 0), torch.device("cpu")
_CROSS_DEVICES = {"copy_", "_has_compatible_shallow_copy_type", "__set__", "backward"}
_TAKE_A_CPU_INDEX = {"__getitem__", "__setitem__"}


def is_there(tensor):
    return getattr(tensor.untyped_storage(), "is_on_second_device", False)


def _moved(tensor, there):
    if is_there(tensor) != there:
        tensor = tensor.clone()
        tensor.untyped_storage().is_on_second_device = there
    return tensor


def _names_it(value):
    return isinstance(value, str | torch.device) and str(value).startswith(DEVICE.type)


class SecondDevice(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, getattr(func, "__name__", "")
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, Tensor)]
        if any(tensor.is_meta for tensor in tensors) or name in ("device", "_parse_to"):
            return func(*args, **kwargs)
        if func == Tensor.device.__get__:
            return DEVICE if is_there(args[0]) else CPU
        if name in ("numpy", "__array__") and is_there(args[0]):
            raise TypeError("can't convert a tensor on the second device to numpy")
        named = [v for v in (*args, kwargs.get("device")) if isinstance(v, str | torch.device)]
        there = any(map(_names_it, named))
        args = [CPU if _names_it(value) else value for value in args]
        kwargs = {key: CPU if _names_it(value) else value for key, value in kwargs.items()}
        if name in ("to", "cpu", "type_as") or kwargs.get("device") is not None:
            there = there if named or name == "cpu" else is_there(tensors[-1])
            result = func(*args, **kwargs)
            return _moved(result, there) if isinstance(result, Tensor) else result
        places = {is_there(tensor) for tensor in tensors if tensor.ndim or is_there(tensor)}
        if name in _TAKE_A_CPU_INDEX and is_there(args[0]):
            values = [v for v in args[2:] if isinstance(v, Tensor) and v.ndim]
            places = {True, *(is_there(v) for v in values if torch.is_tensor(args[1]))}
        if len(places) > 1 and name not in _CROSS_DEVICES and not _only_copies(name, args):
            raise RuntimeError(f"Expected all tensors of {name} to be on the same device")
        result = func(*args, **kwargs)
        given = {tensor.untyped_storage() for tensor in tensors}
        for tensor in tree_leaves(result) if True in places else ():
            if isinstance(tensor, Tensor) and tensor.untyped_storage() not in given:
                tensor.untyped_storage().is_on_second_device = True
        return result


def _only_copies(name, args):
    """Assigning to a slice copies across devices."""
    return name == "__setitem__" and not any(map(torch.is_tensor, tree_leaves(args[1])))
