"""What ComfyUI's save nodes store with a picture, and the file that they would write for a video."""

import tempfile
from pathlib import Path
from typing import Any

from ...common.errors import EvenhandError

VIDEO_SUFFIX = ".mp4"


def metadata_for(graph: Any, png_info: Any) -> dict[str, Any]:
    """Returns the workflow that lets a saved file be dropped on the editor, unless that is turned off."""
    from comfy.cli_args import args

    if args.disable_metadata:
        return {}
    return {**({"prompt": graph} if graph else {}), **(png_info or {})}


def video_file(video: Any, metadata: dict[str, Any]) -> bytes:
    """Returns a VIDEO as the bytes of an MP4 file, with its sound."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"video{VIDEO_SUFFIX}")
            video.save_to(str(path), metadata=metadata or None)
            return path.read_bytes()
    except OSError as error:
        raise EvenhandError(f"Could not write a video: {error.strerror}.") from error
