"""Saves the finished pictures of a run that is cancelled or fails, as ComfyUI then drops them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from torch import Tensor

from ...common.notes import Note
from ...eval.pictures import to_image
from .folders import FOLDER, new_output_folder
from .progress import announce


@contextmanager
def saving_if_stopped(finished: Callable[[], Sequence[tuple[int, Tensor]]]) -> Iterator[None]:
    """`finished` returns the pictures so far, each after its index in the run."""
    try:
        yield
    except BaseException:  # which ComfyUI's Cancel is
        if pictures := finished():
            folder, address = new_output_folder(f"{FOLDER}/stopped", keep=True)
            for index, pixels in pictures:
                to_image(pixels).save(folder / f"image_{index + 1:03}.png")
            text = (
                f"the run was stopped. Its finished pictures are in output/{address['subfolder']}."
            )
            announce([Note.warning(text)])
        raise
