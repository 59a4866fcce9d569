"""Tells the user of ComfyUI how a running node is doing."""

import logging
from collections.abc import Sequence
from typing import Any

from torch import Tensor

from ...common.notes import Note, notes_text
from ...common.progress import Progress
from .running import host_server


class RunDisplay:
    """The running node's progress bar, with the live preview that KSampler shows."""

    def __init__(self) -> None:
        import comfy.utils

        self._bar = comfy.utils.ProgressBar(1)
        self._previewers: dict[type, Any] = {}
        self._preview: Any = None

    def preview(self, patcher: Any, finished: Tensor) -> None:
        """Has the next `report` show the model's estimate, if the user has turned previews on."""
        import latent_preview

        latent_format = patcher.model.latent_format
        kind = type(latent_format)
        if kind not in self._previewers:
            self._previewers[kind] = latent_preview.get_previewer(
                patcher.load_device, latent_format
            )
        if previewer := self._previewers[kind]:
            self._preview = previewer.decode_latent_to_preview_image("JPEG", finished)

    def report(self, done: int, total: int) -> None:
        """Moves the bar, and raises if the user has cancelled."""
        import comfy.model_management

        comfy.model_management.throw_exception_if_processing_interrupted()
        preview, self._preview = self._preview, None
        self._bar.update_absolute(done, max(total, 1), preview)


def host_progress() -> Progress:
    """Returns a callback that moves the node's progress bar, and raises if the user has cancelled."""
    return RunDisplay().report


def announce(notes: Sequence[Note]) -> None:
    """Logs the notes, and shows them on the running node without waiting for its result."""
    from comfy_execution.utils import get_executing_context

    if not notes:
        return
    text = notes_text(notes)
    warns = any(note.is_warning for note in notes)
    logging.getLogger("evenhand").log(logging.WARNING if warns else logging.INFO, text)
    server, running = host_server(), get_executing_context()
    if server and running:
        message = {"prompt_id": running.prompt_id, "node": running.node_id, "text": text}
        server.send_sync("evenhand.notes", message | {"warns": warns}, server.client_id)
