"""Find People: a mask and a number for each person in a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from ..backends.comfy.folders import new_output_folder
from ..backends.comfy.images import to_tensor
from ..backends.comfy.memory import HostWeights
from ..common.notes import Note
from ..eval.people.found import numbered
from ..eval.pictures import to_image
from .shared.inputs import PEOPLE
from .shared.node import NodeWithNotes, with_notes
from .shared.people_inputs import FINDER, find_people
from .shared.widgets import link

_MAX_PREVIEW_SIZE = 1536  # pixels


class FindPeople(NodeWithNotes):
    """Finds the people in the foreground of each picture, and shows them numbered from left to right."""

    CATEGORY = "evenhand/helpers"
    SEARCH_ALIASES = ("detect people", "person mask", "segment people")
    OUTPUT_NODE = True
    FUNCTION = "find"
    INPUTS = {"images": link("IMAGE", "Any pictures.")}
    OPTIONAL = {"finder": FINDER}
    OUTPUTS = {
        "people": (PEOPLE, "Each picture's people, for Cut People or Recast."),
        "masks": ("MASK", "One for each person, picture by picture. With nobody, one empty mask."),
        "preview": ("IMAGE", "The pictures with their people tinted and numbered."),
    }

    def find(self, images: Tensor, finder: str = "photos") -> dict[str, Any]:
        weights = HostWeights()
        found = find_people(list(images), finder, weights)
        self.weights = weights  # so that they stay loaded for as long as the node is in the graph
        previews, notes = [], []
        for number, (pixels, each) in enumerate(zip(images, found, strict=True), 1):
            previews.append(numbered(to_image(pixels), each))
            found_text = f"Picture {number}: {len(each.people) or 'nobody'} found"
            notes.append(Note(", and ".join(filter(None, [found_text, each.note_on_background()]))))
        masks = _as_host_masks([mask for each in found for mask in each.masks], images.shape[1:3])
        result = with_notes(notes, found, masks, torch.cat([to_tensor(each) for each in previews]))
        result["ui"]["images"] = _shown_on_the_node(previews)
        return result


def _as_host_masks(masks: Sequence[np.ndarray], shape: Sequence[int]) -> Tensor:
    """Returns floats [masks, height, width]. NumPy's zeros take no memory until they are written."""
    floats = np.zeros((max(1, len(masks)), *shape), np.float32)
    for index, mask in enumerate(masks):
        floats[index][mask] = 1
    return torch.from_numpy(floats)


def _shown_on_the_node(previews: Sequence[Image.Image]) -> list[dict[str, str]]:
    """Saves small copies in the host's temporary folder, and returns their addresses."""
    folder, address = new_output_folder("evenhand/people", keep=False)
    addresses = []
    for number, preview in enumerate(previews, 1):
        small = preview.copy()
        small.thumbnail((_MAX_PREVIEW_SIZE, _MAX_PREVIEW_SIZE))
        small.save(folder / f"{number}.png", compress_level=1)
        addresses.append({"filename": f"{number}.png", **address})
    return addresses
