"""The finder for real pictures: DETR's bodies, MTCNN's faces and SAM's masks."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from ..pictures import Picture
from ..weights import Weights, as_batch
from .faces import SURE, Box, Face
from .finding import FINDERS, FinderKind, Person, area, around_face, centre, left_to_right, overlap

DETR, SAM, FOLDER = "facebook/detr-resnet-50", "facebook/sam-vit-base", "people"
_DETR_PIXELS, _SAM_SIDE = 448**2, 1024
_SURE_BODY, _POSSIBLE_BODY = 0.9, 0.5
_SMALLEST_BODY = 0.06  # of the picture's height


def _normalised(image: Image.Image, scale: float) -> Tensor:
    size = max(32, round(image.width * scale)), max(32, round(image.height * scale))
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    return (as_batch([image.resize(size, Image.Resampling.BILINEAR)]) - mean) / deviation


class PhotoFinder:
    """SAM is loaded only when masks are asked for."""

    description = f"{DETR} for bodies, and MTCNN (facenet-pytorch) for faces"

    def __init__(self, weights: Weights) -> None:
        self.weights, self.detr = weights, weights.network("DetrForObjectDetection", DETR, FOLDER)

    def find(self, picture: Picture) -> list[Person]:
        """A doubtful face counts if it is where a body's head is, and a doubtful body if it has a face."""
        bodies, faces = self._bodies(picture.image), picture.possible_faces
        pairs = sorted(
            (misfit, -sureness, b, f)
            for b, (box, sureness) in enumerate(bodies)
            for f, face in enumerate(faces)
            if (misfit := _misfit(face, box) + 1 - sureness) < (2 if face.confidence >= SURE else 1)
        )
        owners: dict[int, int] = {}
        for *_, body, face in pairs:
            if face not in owners and body not in owners.values():
                owners[face] = body
        people = [Person(bodies[b][0], faces[f].box, faces[f]) for f, b in owners.items()]
        people += [
            around_face(face, picture.image.size)
            for f, face in enumerate(faces)
            if f not in owners and face.confidence >= SURE
        ]
        for b, (box, sureness) in enumerate(bodies):
            twice = any(_same_body(box, person.box) for person in people)
            tall = box[3] - box[1] >= _SMALLEST_BODY * picture.image.height
            if b not in owners.values() and sureness >= _SURE_BODY and tall and not twice:
                people.append(Person(box, _head_of(box)))
        return left_to_right(people)

    def _bodies(self, image: Image.Image) -> list[tuple[Box, float]]:
        """The surest first."""
        device = self.detr.place(self.detr.module)
        pixels = _normalised(
            image, (_DETR_PIXELS / max(image.width * image.height, max(image.size) ** 2 / 4)) ** 0.5
        )
        seen = self.detr.module(pixel_values=pixels.to(device))
        chances = seen.logits[0].softmax(-1)[:, self.detr.module.config.label2id["person"]].cpu()
        middle, size = seen.pred_boxes[0].cpu().split(2, 1)
        boxes = torch.cat([middle - size / 2, middle + size / 2], 1).clamp(0, 1)
        boxes *= torch.tensor(image.size * 2)
        return [
            (tuple(boxes[i].tolist()), float(chances[i]))
            for i in chances.argsort(descending=True)
            if chances[i] >= _POSSIBLE_BODY
        ]

    def masks(self, picture: Picture, people: Sequence[Person]) -> np.ndarray:
        image = picture.image
        if not people:
            return np.zeros((0, image.height, image.width), bool)
        sam, scale = self.weights.network("SamModel", SAM, FOLDER), _SAM_SIDE / max(image.size)
        device, pixels = sam.place(sam.module), _normalised(image, scale)
        height, width = pixels.shape[2:]
        padded = functional.pad(pixels, (0, _SAM_SIDE - width, 0, _SAM_SIDE - height))
        seen = sam.module.get_image_embeddings(padded.to(device))
        best = torch.zeros(image.height, image.width)
        owner = torch.full(best.shape, -1, dtype=torch.int16)
        for index, person in enumerate(people):
            # A point on the face keeps the head with its body, where boxes overlap.
            hints = {"input_boxes": [[person.box]]}
            if person.face:
                hints["input_points"] = [[[centre(person.head)]]]  # type: ignore[list-item]
            given = {
                name: (torch.tensor(at) * scale).float().to(device) for name, at in hints.items()
            }
            logits = sam.module(image_embeddings=seen, multimask_output=False, **given).pred_masks[
                0
            ]
            whole = functional.interpolate(logits.cpu(), _SAM_SIDE, mode="bilinear")
            own = functional.interpolate(whole[..., :height, :width], best.shape, mode="bilinear")[
                0, 0
            ]
            owner[own > best], best = index, best.maximum(own)
        return owner.numpy() == np.arange(len(people))[:, None, None]


def _misfit(face: Face, body: Box) -> float:
    """Below 1, the face is about where that body's head belongs."""
    if overlap(face.box, body) < 0.7:
        return np.inf
    below = (face.box[1] - body[1]) / max(face.box[3] - face.box[1], (body[3] - body[1]) / 8)
    aside = abs(centre(face.box)[0] - centre(body)[0]) / (body[2] - body[0])
    return max(0, below - 0.5) / 1.5 + aside


def _same_body(first: Box, second: Box) -> bool:
    sizes = sorted(map(area, (first, second)))
    return overlap(first, second) > 0.85 and sizes[0] > 0.5 * sizes[1]


def _head_of(body: Box) -> Box:
    left, top, right, bottom = body
    side, middle = min((right - left) / 2, (bottom - top) / 3), (left + right) / 2
    return middle - side / 2, top + side / 8, middle + side / 2, top + 9 * side / 8


PHOTOS = FINDERS.add_own(
    FinderKind("photos", "DETR, MTCNN and SAM, for any real model's pictures.", PhotoFinder)
)
