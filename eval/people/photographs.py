"""The finder for realistic pictures.

DETR finds bodies, and MTCNN faces. For masks, SAM draws outlines, and DINOv2 names their parts.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image
from torch.nn import functional

from ..pictures import Picture
from ..weights import Weights
from .background import with_background_marked
from .bodies import find_bodies, people_from
from .body_parts import PATCHES_IN_A_PICTURE, part_chances
from .boxes import Box, rescaled
from .everybody import trace_everybody
from .faces import Face, find_possible_faces
from .finding import FINDERS, FinderKind, Person, foreground_of, left_to_right
from .found import WITH_BACKGROUND, Found
from .heads import people_of
from .network_input import MODELS_FOLDER
from .segmenter import GRID_SIZE, Segmenter
from .shapes import enlarged
from .silhouettes import Silhouette, Tracer
from .skin_and_hair import mark_skin_and_hair

DETR = "facebook/detr-resnet-50"
# Its file has the backbone's weights too, but transformers 4 would fetch them again.
_DETR_SETTINGS = {"use_pretrained_backbone": False}

# The areas to which a picture is scaled for DETR. Each finds some people whom the other misses.
_QUICK_PIXELS = 448**2
_THOROUGH_PIXELS = 800**2


class PhotoFinder:
    """Finds people by their bodies and faces. SAM and DINOv2 are loaded only for masks."""

    description = f"{DETR} for bodies, and MTCNN (facenet-pytorch) for faces"

    def __init__(self, weights: Weights, takes_background: bool = False) -> None:
        self.weights = weights
        self.takes_background = takes_background
        self.detr = weights.network(
            "DetrForObjectDetection", DETR, MODELS_FOLDER, settings=_DETR_SETTINGS
        )

    def find(self, picture: Picture) -> list[Person]:
        """Returns everybody from left to right, by the detectors alone. It is quick, for audits."""
        image = picture.image
        bodies = find_bodies(self.detr, image, _QUICK_PIXELS)
        faces = find_possible_faces(image) if self.takes_background else picture.possible_faces
        return with_background_marked(image, people_from(bodies, faces, image.size))

    def masks(self, picture: Picture, people: Sequence[Person]) -> np.ndarray:
        """Returns booleans [people, height, width]."""
        size = picture.image.size
        if not people:
            return _masks_of([], size)
        tracer = self._tracer(picture.image)
        silhouettes = [tracer.person(_on_grid(person.box, size)) for person in people]
        return _masks_of(tracer.separated(silhouettes), size)

    def find_whole(self, picture: Picture) -> Found:
        """Returns the people of the foreground, each once and whole, with their skin and hair."""
        image = picture.image
        faces = find_possible_faces(image)  # the picture's own search passes over small ones
        silhouettes = self._silhouettes(image, [face for face in faces if face.is_sure])
        everybody = people_of(silhouettes, faces, image.size)
        if not self.takes_background:
            everybody = with_background_marked(image, everybody)
        silhouette_of = dict(zip(map(id, everybody), silhouettes, strict=True))
        people = left_to_right(foreground_of(everybody))
        masks = _masks_of([silhouette_of[id(person)] for person in people], image.size)
        skin_and_hair = np.zeros((image.height, image.width), bool)
        for mask in masks:
            if mask.any():
                mark_skin_and_hair(self.weights, image, mask, skin_and_hair)
        passed_over = [silhouette_of[id(each)].logits for each in everybody if each.in_background]
        background = enlarged(np.max(passed_over, 0), image.size) if passed_over else None
        return Found(
            people,
            masks,
            skin_and_hair=skin_and_hair,
            background=background,
            background_count=len(passed_over),
        )

    def _silhouettes(self, image: Image.Image, faces: Sequence[Face]) -> list[Silhouette]:
        size = image.size
        bodies = find_bodies(self.detr, image, _THOROUGH_PIXELS)
        bodies += find_bodies(self.detr, image, _QUICK_PIXELS)
        if not bodies and not faces:
            return []
        with_faces = [
            Person(_on_grid(person.box, size), _on_grid(person.head, size))
            for person in people_from(bodies, faces, size)
            if person.face
        ]
        bodies = [replace(body, box=_on_grid(body.box, size)) for body in bodies]
        return trace_everybody(self._tracer(image), bodies, with_faces)

    def _tracer(self, image: Image.Image) -> Tracer:
        chances = part_chances(self.weights, image, PATCHES_IN_A_PICTURE)
        on_grid = functional.interpolate(chances[None], GRID_SIZE, mode="bilinear")[0]
        return Tracer(Segmenter(self.weights, image), on_grid.numpy())


def _on_grid(box: Box, size: tuple[int, int]) -> Box:
    return rescaled(box, size, GRID_SIZE)


def _masks_of(silhouettes: Sequence[Silhouette], size: tuple[int, int]) -> np.ndarray:
    """Returns booleans [people, height, width], no two of which overlap."""
    width, height = size
    masks = np.zeros((len(silhouettes), height, width), bool)
    free = np.ones((height, width), bool)
    for mask, silhouette in zip(masks, silhouettes, strict=True):
        np.logical_and(enlarged(silhouette.logits, size), free, out=mask)
        free ^= mask
    return masks


FINDERS.add_built_in(
    FinderKind("photos", "DETR, MTCNN, SAM and DINOv2, for any real model's pictures.", PhotoFinder)
)
FINDERS.add_built_in(
    FinderKind(
        WITH_BACKGROUND,
        "The same, but it also takes small and blurred people behind the others.",
        partial(PhotoFinder, takes_background=True),
    )
)
