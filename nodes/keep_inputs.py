"""Unpacks the pictures and videos that Keep is given, and refuses wiring that would mislead."""

import json
from dataclasses import dataclass, field
from typing import Any

from PIL import Image
from torch import Tensor

from ..backends.comfy.graph import GraphNode
from ..backends.comfy.saving import VIDEO_SUFFIX, metadata_for, video_file
from ..common.errors import EvenhandError
from ..eval.pictures import to_image
from ..sets.candidates import Candidate
from .shared.lists import ListInputs

PICTURES = "IMAGE,VIDEO"
_NODES_THAT_GIVE_NAMES = ("EvenhandPromptText", "EvenhandPrompt")
_KEPT, _MISSED = 0, 1  # the numbers of Keep's outputs
_FRAME_RATE_INPUTS = ("fps", "frame_rate")


@dataclass
class Given:
    """The pictures of one queue, one by one."""

    candidates: list[Candidate] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)
    """Each as ComfyUI passes it on: a batch of one, or a video."""
    batch_sizes: list[int] = field(default_factory=list)
    """How many came in each item of the list."""


def given_pictures(inputs: ListInputs) -> Given:
    node = inputs.graph_node
    metadata = metadata_for(node.graph, inputs.first("png_info"))
    texts = {name: json.dumps(value) for name, value in metadata.items()}
    given = Given()
    for item in inputs.all("images"):
        if isinstance(item, Tensor):
            if len(item) > 1:
                _check_not_frames(node)
            given.candidates += [Candidate.of_image(_as_saved(each), texts) for each in item]
            given.values += item.split(1)
            given.batch_sizes.append(len(item))
        else:
            given.candidates.append(Candidate.of_video(video_file(item, metadata), VIDEO_SUFFIX))
            given.values.append(item)
            given.batch_sizes.append(1)
    return given


def _as_saved(pixels: Tensor) -> Image.Image:
    """Keeps a picture's transparency."""
    if pixels.shape[-1] != 4:
        return to_image(pixels)
    image = to_image(pixels[..., :3])
    image.putalpha(to_image(pixels[..., 3:]).getchannel(0))
    return image


def _check_not_frames(keep: GraphNode) -> None:
    """A video's frames look like a batch, and would fill a set with one person."""
    for user in keep.source("images").users():
        if any(name in user.inputs for name in _FRAME_RATE_INPUTS):
            raise EvenhandError(
                f"These images are the frames of a video, since node {user.id} takes them at a frame "
                "rate. Wire them through Create Video, and its output to Keep."
            )


def check_names_are_not_shifted(keep: GraphNode) -> None:
    """Keep passes on only some pictures, so a list of names for all would label them wrongly."""
    for saver in (*keep.downstream(_KEPT), *keep.downstream(_MISSED)):
        sources = saver.source("filename_prefix").upstream()
        if keep not in sources and any(n.class_type in _NODES_THAT_GIVE_NAMES for n in sources):
            raise EvenhandError(
                f"Node {saver.id} would save Keep's pictures under the names of other pictures. Take "
                "`names` off it, or give it the pictures from before Keep. A set names its own files."
            )
