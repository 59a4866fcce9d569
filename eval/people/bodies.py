"""Finds bodies with the DETR detector, and pairs them with faces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from PIL import Image

from ..weights import Network
from .boxes import Box, area, box_height, box_width, centre, edge_limits, overlap
from .faces import Face
from .finding import Person, left_to_right, person_from_face
from .network_input import network_input, size_with_area

_MIN_INPUT_SIZE = 32
_MIN_CONFIDENCE = 0.5
_SURE_CONFIDENCE = 0.9
_MIN_HEIGHT_WITHOUT_FACE = 0.06  # of the picture's height
_MIN_FACE_INSIDE_BODY = 0.7  # of the face's area
_HEADS_PER_BODY = 8
_MAX_COST_OF_SURE_FACE = 2
_MAX_COST_OF_DOUBTFUL_FACE = 1
_SAME_BODY_OVERLAP = 0.85
_SAME_BODY_AREA_RATIO = 0.5


@dataclass(frozen=True)
class Body:
    box: Box
    confidence: float

    @property
    def is_sure(self) -> bool:
        return self.confidence >= _SURE_CONFIDENCE


def find_bodies(detr: Network, image: Image.Image, pixels: int) -> list[Body]:
    """Returns the bodies that DETR finds in the image scaled to so many pixels, the surest first."""
    scaled = network_input(image, size_with_area(image.size, pixels, _MIN_INPUT_SIZE))
    output = detr.module(pixel_values=scaled.to(detr.move_to_device()))
    person_class = detr.module.config.label2id["person"]
    confidences = output.logits[0].softmax(-1)[:, person_class].cpu()  # [queries]
    middle, size = output.pred_boxes[0].cpu().split(2, 1)  # each [queries, 2], in fractions
    boxes = torch.cat([middle - size / 2, middle + size / 2], 1).clamp(0, 1)
    boxes *= torch.tensor(edge_limits(image.size))
    return [
        Body(tuple(boxes[query].tolist()), float(confidences[query]))
        for query in confidences.argsort(descending=True)
        if confidences[query] >= _MIN_CONFIDENCE
    ]


def people_from(
    bodies: Sequence[Body], faces: Sequence[Face], size: tuple[int, int]
) -> list[Person]:
    """Returns the people of a picture of that size, from left to right.

    A face and a body that belong together are a person, even if the detectors doubt them.
    Alone, a face or a body is a person only if its detector is sure.
    """
    body_of_face = _match_faces_to_bodies(faces, bodies)
    people = [
        Person(bodies[body].box, faces[face].box, faces[face])
        for face, body in body_of_face.items()
    ]
    for index, face in enumerate(faces):
        if index not in body_of_face and face.is_sure:
            people.append(person_from_face(face, size))
    _, height = size
    for index, body in enumerate(bodies):
        if index in body_of_face.values() or not body.is_sure:
            continue
        is_tall = box_height(body.box) >= _MIN_HEIGHT_WITHOUT_FACE * height
        if is_tall and not any(_is_same_body(body.box, person.box) for person in people):
            people.append(Person(body.box, estimate_head(body.box)))
    return left_to_right(people)


def _match_faces_to_bodies(faces: Sequence[Face], bodies: Sequence[Body]) -> dict[int, int]:
    """Pairs faces with bodies, the best fit first. Returns a body's index for each paired face's."""
    candidates = []
    for body_index, body in enumerate(bodies):
        for face_index, face in enumerate(faces):
            cost = _misplacement(face.box, body.box) + 1 - body.confidence
            if cost < (_MAX_COST_OF_SURE_FACE if face.is_sure else _MAX_COST_OF_DOUBTFUL_FACE):
                candidates.append((cost, -body.confidence, body_index, face_index))
    body_of_face: dict[int, int] = {}
    for _, _, body_index, face_index in sorted(candidates):
        if face_index not in body_of_face and body_index not in body_of_face.values():
            body_of_face[face_index] = body_index
    return body_of_face


def _misplacement(face: Box, body: Box) -> float:
    """Says how far a face is from where this body's head belongs. Below 1, it is about there."""
    if overlap(face, body) < _MIN_FACE_INSIDE_BODY:
        return math.inf
    head_height = max(box_height(face), box_height(body) / _HEADS_PER_BODY)
    (_, face_top, _, _), (_, body_top, _, _) = face, body
    heads_below_top = (face_top - body_top) / head_height
    widths_aside = abs(centre(face)[0] - centre(body)[0]) / box_width(body)
    # Half a head of hair or hat above the face costs nothing, and two heads cost 1.
    return max(0, heads_below_top - 0.5) / 1.5 + widths_aside


def _is_same_body(first: Box, second: Box) -> bool:
    smaller, larger = sorted([area(first), area(second)])
    return overlap(first, second) > _SAME_BODY_OVERLAP and smaller > _SAME_BODY_AREA_RATIO * larger


def estimate_head(body: Box) -> Box:
    """Returns a square at the top of a body, in the middle, just below where the hair would be."""
    side = min(box_width(body) / 2, box_height(body) / 3)
    middle = centre(body)[0]
    _, top, _, _ = body
    return middle - side / 2, top + side / 8, middle + side / 2, top + 9 * side / 8
