"""`evenhand.recast`: Cut People, the caller's edit function and Paste People, in one call."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps

from ..common.errors import EvenhandError
from ..common.notes import notes_text
from ..eval.figures.aliases import parse_aliases
from ..eval.people.finding import FINDERS
from ..eval.people.found import find_in
from ..eval.pictures import Picture, to_8_bits, to_image
from ..mix.axes import Mix
from ..mix.parsing import parse_mix
from ..prompting.subjects_to_cast import PromptRequest
from ..sets.checker import Checker
from ..sets.readers import AUTO_READER, readers_for, weights_in
from .assembling import FailedEditError, paste_people
from .choosing import Who
from .cutting import Cuts, CutSettings, cut_people
from .instructions import TEMPLATE
from .looks import SURE_OF_A_FIT
from .painted import people_of_masks
from .source import Source
from .windows import EDIT_SIDE

PathName = str | PathLike[str]
Editor = Callable[[Image.Image, str], Image.Image | None]
"""Takes a crop and an instruction, and returns the edited crop at any size."""


class Pictures(list[Image.Image]):
    """A list of recast pictures, with the `notes` that the two nodes would show beside them."""

    notes: str = ""


def recast(
    picture: Image.Image,
    mix: str | Mapping[str, object] | Mix,
    edit: Editor,
    versions: int = 1,
    *,
    prompt: str = "",
    who: str | int | Sequence[int] | None = "",
    mask: Image.Image | None = None,
    finder: str = "photos",
    reader: str = AUTO_READER,
    keep_fitting: bool = False,
    instruction: str = TEMPLATE,
    size: int = EDIT_SIDE,
    run: int = 0,
    shuffle: int = 0,
    models: PathName | Sequence[PathName] = (),
) -> Pictures:
    """Returns versions of a picture in which each person has a role from the mix.

    `edit` is called once for each person of each version. An edit that raises an error, or cannot
    be used, leaves that person as they were and is named in a `UserWarning`. If every edit raises
    an error, the first is raised. Use it on generated pictures, or those that you may change.
    """
    numbers = {"versions": versions, "size": size, "run": run, "shuffle": shuffle}
    _check_types(picture, mask, edit, numbers, {"prompt": prompt, "instruction": instruction})
    if not isinstance(mix, Mix):
        mix = parse_mix(mix)
    settings = CutSettings(
        mix, versions, run, shuffle, _who_as_text(who), instruction, size, keep_fitting
    )
    folders = [models] if isinstance(models, str | PathLike) else models or ()
    weights = weights_in(tuple(map(Path, folders)))

    def make_checker(axes: Mix) -> Checker:
        return Checker(readers_for(reader, axes, weights), parse_aliases(), sure=SURE_OF_A_FIT)

    # Whatever can be refused is refused here, before any model is loaded.
    settings.check([prompt])
    Who(settings.who, mix, make_checker)

    pixels = torch.from_numpy(_as_bytes(ImageOps.exif_transpose(picture)))
    if mask is None:
        found = find_in(Picture(to_image(pixels)), FINDERS.named(finder).make(weights))
    else:
        found = people_of_masks([_as_layer(mask)], (pixels.shape[1], pixels.shape[0]))
        if not found.people:
            raise EvenhandError(
                "`mask` has nobody in it. It is white on each person, and black elsewhere."
            )
    cuts = cut_people([Source(pixels, found, PromptRequest(prompt))], settings, make_checker)

    calls = _EditorCalls(cuts, edit)
    results = [pixels.numpy().copy() for _ in range(versions)]
    notes = [*cuts.notes, *paste_people(cuts, calls.edit_of, results)]
    if calls.errors and len(calls.errors) == len(cuts.requests):
        raise calls.errors[0]
    for note in notes:
        if note.is_warning:
            warnings.warn(note.text, stacklevel=2)

    pictures = Pictures(Image.fromarray(result) for result in results)
    pictures.notes = notes_text(notes)
    if picture.mode in ("RGB", "RGBA") and "icc_profile" in picture.info:
        for each in pictures:
            each.info["icc_profile"] = picture.info["icc_profile"]
    return pictures


class _EditorCalls:
    """Calls the editor, so that one error, as from a busy service, does not lose the other edits."""

    def __init__(self, cuts: Cuts, edit: Editor) -> None:
        self._cuts = cuts
        self._edit = edit
        self.errors: list[Exception] = []

    def edit_of(self, index: int) -> list[np.ndarray]:
        request = self._cuts.requests[index]
        crop = Image.fromarray((255 * request.cut.crop).round().astype(np.uint8))
        try:
            edited = self._edit(crop, request.instruction)
            if edited is None:
                return []
            if not isinstance(edited, Image.Image):
                raise EvenhandError(f"`edit` must return a PIL image, not {type(edited).__name__}.")
            return [_as_bytes(edited)]
        except Exception as error:
            self.errors.append(error)
            raise FailedEditError(f"`edit` raised {error!r}") from error


def _check_types(
    picture: object,
    mask: object,
    edit: object,
    numbers: Mapping[str, int],
    texts: Mapping[str, str],
) -> None:
    if not isinstance(picture, Image.Image) or not isinstance(mask, Image.Image | None):
        raise EvenhandError("`picture` and `mask` must be PIL images, as from `Image.open(path)`.")
    if not callable(edit):
        raise EvenhandError("`edit` must be a function of a crop and an instruction.")
    for name, number in numbers.items():
        if not isinstance(number, Integral):
            raise EvenhandError(f"`{name}` must be a whole number, not {number!r}.")
    for name, text in texts.items():
        if not isinstance(text, str):
            raise EvenhandError(f"`{name}` must be a text, not {text!r}.")


def _who_as_text(who: str | int | Sequence[int] | None) -> str:
    if isinstance(who, list | tuple):
        return ", ".join(map(str, who)) or "nobody"
    return "" if who is None else str(who)


def _as_bytes(image: Image.Image) -> np.ndarray:
    """Returns [height, width, 3], or 4 channels if the image has transparency."""
    has_alpha = "A" in image.getbands() or "transparency" in image.info
    return np.array(to_8_bits(image).convert("RGBA" if has_alpha else "RGB"))


def _as_layer(mask: Image.Image) -> np.ndarray:
    """Returns how white each pixel of a mask is. What is transparent counts as black."""
    pixels = _as_bytes(ImageOps.exif_transpose(mask))
    layer = pixels[..., :3].max(2) / np.float32(255)
    return layer * pixels[..., 3] / 255 if pixels.shape[2] == 4 else layer
