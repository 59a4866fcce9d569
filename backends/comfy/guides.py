"""Cuts the pictures that guide a model down to one view of the picture that is recast.

A guide is a ControlNet's picture, a reference or inpainting latent, or the picture of a ControlNet
that patches the model. Left whole, it would lay the entire scene over a close-up.
"""

import copy
import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from torch import Tensor
from torch.nn import functional

from ...common.errors import EvenhandError
from ...recasting.editing import Edit
from ...vectors.conditioning import Conditioning
from .controlnets import with_changed_hints

_WHOLE_PICTURE = (0, 0, 1, 1)
_SAME_SHAPE = 1.1  # the nodes that scale a reference for a model change its shape by less than this
_MASK_OPTIONS = ("concat_mask", "mask")
# Where a patch keeps what it was given. Pictures are [n, height, width, 3].
_PATCH_PICTURES = ("image", "inpaint_image")
_PATCH_MASK = "mask"
_PATCH_ENCODINGS = ("hint_latent", "render_video", "cond_image")  # which cannot be cut
_CANNOT_CUT = (
    "Recast draws people in close-ups, and cannot cut {} down to match. Leave it out, or use Cut "
    "People and Paste People around your own workflow."
)


@dataclass(frozen=True)
class GuideCutter:
    """Cuts guides to the window of an edit, at the size at which that is sampled."""

    edit: Edit
    vae: Any

    @property
    def _is_whole_picture(self) -> bool:
        return tuple(self.edit.window) == _WHOLE_PICTURE

    def check(self, conditionings: Sequence[Conditioning], patcher: Any) -> None:
        """Refuses the guides that cannot be cut. It runs no model."""
        if self._is_whole_picture:
            return
        for conditioning in conditionings:
            for _, options in conditioning:
                latent = options.get("concat_latent_image")
                is_foreign = latent is not None and latent.shape[1] != self.edit.samples.shape[1]
                if is_foreign or "concat_image" in options:
                    raise EvenhandError(_CANNOT_CUT.format("the picture in the conditioning"))
        for patch in _patches_of(patcher):
            is_encoded = any(_holds(patch, name) for name in _PATCH_ENCODINGS)
            if is_encoded or (_has_picture(patch) and _arguments_of(patch) is None):
                raise EvenhandError(_CANNOT_CUT.format(f"`model`'s {type(patch).__name__}"))

    def cut_conditionings(self, conditionings: Sequence[Conditioning]) -> list[Conditioning]:
        """Returns copies of the conditionings. A latent that they share is cut only once."""
        if self._is_whole_picture:
            return list(conditionings)
        cut_latents: dict[int, Tensor] = {}

        def cut_once(latent: Tensor) -> Tensor:
            if id(latent) not in cut_latents:
                cut_latents[id(latent)] = self._cut_latent(latent)
            return cut_latents[id(latent)]

        def cut_options(options: dict[str, Any]) -> dict[str, Any]:
            cut: dict[str, Any] = {
                name: self._cut(options[name]) for name in _MASK_OPTIONS if name in options
            }
            if "concat_latent_image" in options:
                cut["concat_latent_image"] = cut_once(options["concat_latent_image"])
            if "reference_latents" in options:
                cut["reference_latents"] = [
                    cut_once(latent) if self._has_shape_of_picture(latent) else latent
                    for latent in options["reference_latents"]
                ]
            return options | cut

        return [
            [[tokens, cut_options(options)] for tokens, options in conditioning]
            for conditioning in with_changed_hints(conditionings, self._cut)
        ]

    def cut_model(self, patcher: Any) -> Any:
        """Returns a clone whose patches are made anew from their cut pictures."""
        if self._is_whole_picture or not any(map(_has_picture, _patches_of(patcher))):
            return patcher
        clone = (
            patcher.clone()
        )  # ComfyUI 0.3.64 copies the patches too, so the clone's are looked up
        guides = filter(_has_picture, _patches_of(clone))
        remade = {id(patch): self._remade(patch) for patch in guides}
        options = clone.model_options["transformer_options"]
        options["patches"] = {
            site: [_with_replaced(patch, remade) for patch in patches]
            for site, patches in options["patches"].items()
        }
        return clone

    def _remade(self, patch: Any) -> Any:
        arguments = _arguments_of(patch)
        assert arguments is not None  # `check` has refused the others
        for name in _PATCH_PICTURES:
            if _holds(patch, name):
                arguments[name] = self._cut_pixels(arguments[name])
        if _holds(patch, _PATCH_MASK):
            arguments[_PATCH_MASK] = self._cut(arguments[_PATCH_MASK])
        return type(patch)(**arguments)

    def _has_shape_of_picture(self, latent: Tensor) -> bool:
        """A reference of another shape shows something else, such as a style, and stays whole."""
        width, height = self.edit.picture_size
        stretch = latent.shape[-1] / latent.shape[-2] / (width / height)
        return 1 / _SAME_SHAPE < stretch < _SAME_SHAPE

    def _cut_latent(self, latent: Tensor) -> Tensor:
        """Goes by way of the pixels, since an enlarged latent is not that of an enlarged picture."""
        return self.vae.encode(self._cut_pixels(self.vae.decode(latent[:1]).flatten(0, -4)))

    def _cut_pixels(self, pixels: Tensor) -> Tensor:
        return self._cut(pixels.movedim(-1, 1)).movedim(1, -1)

    def _cut(self, planes: Tensor) -> Tensor:
        """Cuts [..., height, width]. As in ComfyUI, the picture covers the middle of a guide."""
        height, width = planes.shape[-2:]
        picture_width, picture_height = self.edit.picture_size
        scale = min(width / picture_width, height / picture_height)
        left, top, right, bottom = self.edit.window
        rows = _cells_between(top, bottom, scale * picture_height, height)
        columns = _cells_between(left, right, scale * picture_width, width)
        window = planes[..., rows, columns].float()

        ratio = self.vae.spacial_compression_encode()
        size = [ratio * cells for cells in self.edit.samples.shape[-2:]]
        batch = window.reshape(-1, 1, *window.shape[-2:])
        scaled = functional.interpolate(batch, size, mode="bilinear", antialias=True)
        return scaled.reshape(*planes.shape[:-2], *size)


def _cells_between(start: float, end: float, covered: float, length: int) -> slice:
    """Turns fractions of the middle `covered` cells of an axis into a slice of at least one."""
    margin = (length - covered) / 2
    first = min(round(margin + start * covered), length - 1)
    return slice(first, max(round(margin + end * covered), first + 1))


def _patches_of(patcher: Any) -> Iterator[Any]:
    """Yields each of the model's patches once, although one may act at several sites."""
    by_site = patcher.model_options["transformer_options"].get("patches", {})
    yield from {id(patch): patch for patches in by_site.values() for patch in patches}.values()


def _holds(patch: Any, name: str) -> bool:
    return isinstance(getattr(patch, name, None), Tensor)


def _has_picture(patch: Any) -> bool:
    return any(_holds(patch, name) for name in _PATCH_PICTURES)


def _arguments_of(patch: Any) -> dict[str, Any] | None:
    """Returns what the patch was made from, or None if it has not kept all that under its names."""
    names = inspect.signature(type(patch)).parameters
    held = [name for name in (*_PATCH_PICTURES, _PATCH_MASK) if _holds(patch, name)]
    if all(hasattr(patch, name) for name in names) and all(name in names for name in held):
        return {name: getattr(patch, name) for name in names}
    return None


def _with_replaced(patch: Any, remade: dict[int, Any]) -> Any:
    """Returns the patch as remade, or a copy if it only refers to one that was, as Anima's do."""
    if id(patch) in remade:
        return remade[id(patch)]
    attributes = getattr(patch, "__dict__", {})
    changed = {name: remade[id(held)] for name, held in attributes.items() if id(held) in remade}
    if not changed:
        return patch
    follower = copy.copy(patch)
    vars(follower).update(changed)
    return follower
