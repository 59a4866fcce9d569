"""What DETR, SigLIP, DINOv2 and SAM make of one portrait, for comparing versions of transformers."""

from evenhand.eval.people.body_parts import part_chances
from evenhand.eval.people.found import find_in
from evenhand.eval.people.photographs import PhotoFinder
from evenhand.eval.pictures import Picture
from evenhand.eval.readers.built_in import PERCEIVED

from .data import astronaut


def outputs(weights):
    picture = Picture(astronaut())
    (seen,) = PERCEIVED.reader({}, weights).read(picture).persons
    (person,) = PhotoFinder(weights).find(picture)
    (mask,) = find_in(picture, PhotoFinder(weights)).masks
    return {
        "detr": [edge / 512 for edge in person.box],
        "siglip": list(seen.reading.beliefs["age"].probabilities.values()),
        "dino": part_chances(weights, picture.image, 100).mean((1, 2)).tolist(),
        "sam": mask.reshape(4, -1).mean(1).tolist(),
    }
