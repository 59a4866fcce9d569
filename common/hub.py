"""The models that Evenhand downloads from the Hugging Face hub, each at a fixed revision."""

import logging
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .progress import Progress


class _Pin(NamedTuple):
    commit: str
    megabytes: int


_PINNED = {
    "facebook/detr-resnet-50": _Pin("1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b", 167),
    "facebook/dinov2-small": _Pin("ed25f3a31f01632728cabb09d1542f84ab7b0056", 88),
    "facebook/sam2.1-hiera-tiny": _Pin("de431c4043854a71d8101e17995dfe596bf101a5", 156),
    "facebook/sam-vit-base": _Pin("70c1a07f894ebb5b307fd9eaaee97b9dfc16068f", 375),
    "google/siglip-base-patch16-224": _Pin("7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", 813),
    "google-t5/t5-small": _Pin("df1b051c49625cf57a3d0d8d3863ed4d13564fe4", 242),
    "Salesforce/blip-vqa-base": _Pin("787b3d35d57e49572baabd22884b3d5a05acf072", 1539),
}
_WEIGHTS_FILE = "model.safetensors"
_POLL_SECONDS = 0.25

logger = logging.getLogger("evenhand")


def revision_of(source: str) -> str:
    """Returns the commit that a hub model is pinned to, or "main" for a folder or another model."""
    return _PINNED[source].commit if source in _PINNED else "main"


def download_weights(source: str, progress: Progress) -> None:
    """Brings a pinned model's weights into the hub's cache, and reports progress in megabytes.

    Not every version of the hub's client has a progress callback, so the cache's growth is watched.
    """
    from huggingface_hub import constants, try_to_load_from_cache

    if source not in _PINNED:
        return
    commit, megabytes = _PINNED[source]
    if isinstance(try_to_load_from_cache(source, _WEIGHTS_FILE, revision=commit), str):
        return
    logger.info("Evenhand: downloading %s (%d MB). This happens once.", source, megabytes)
    download = _start_download(source, commit)
    blobs = Path(constants.HF_HUB_CACHE, f"models--{source.replace('/', '--')}", "blobs")
    while wait([download], timeout=_POLL_SECONDS).not_done:
        with suppress(FileNotFoundError):  # the file is renamed when it is whole
            arrived = max((file.stat().st_size for file in blobs.glob("*.incomplete")), default=0)
            progress(min(arrived // 10**6, megabytes), megabytes)
    download.result()
    progress(megabytes, megabytes)


def _start_download(source: str, commit: str) -> Future[str]:
    """Downloads on a thread that goes on after a cancel, so that a second try has less to fetch."""
    from huggingface_hub import hf_hub_download

    download: Future[str] = Future()

    def fetch() -> None:
        try:
            download.set_result(hf_hub_download(source, _WEIGHTS_FILE, revision=commit))
        except Exception as error:  # each version's HTTP library has errors of its own
            download.set_exception(OSError(str(error)))

    threading.Thread(target=fetch, daemon=True).start()
    return download
