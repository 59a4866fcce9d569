"""The reader Ask, in which the VQA model BLIP chooses among the attributes of any axis."""

from dataclasses import replace

import torch
from PIL import Image
from torch import Tensor

from ...mix.axes import Axis, Mix
from ...mix.text.attribute_lists import NONE
from ..people.faces import Face
from ..people.finding import person_from_face
from ..pictures import Picture
from .interface import About, Belief, Reading, believe
from .per_person import FACE_DETECTOR, boxes_covering, read_each_face
from .questions import NONE_OF_THEM, Choosing, asking_about
from .vqa import Blip


class Ask:
    """Asks about each axis of a mix, as in "Is this person wearing a hijab?".

    With `people`, each face is read, and a picture without one is left unread, since BLIP always
    answers. Without it, the question is about the whole picture.
    """

    def __init__(self, blip: Blip, mix: Mix, people: bool = True) -> None:
        self.blip = blip
        self.people = people
        axes = _axes_to_ask(mix)
        self.askings = {axis.name: asking_about(axis, people) for axis in axes}
        self.questions = [text for asking in self.askings.values() for text in asking.questions]
        blip.tokenize(self.questions)  # refuses a long question before any picture is read
        questions = " | ".join(self.questions)
        self.about = About(
            name="ask",
            axes={axis.name: axis.attributes for axis in axes},
            numbers=("faces",),
            settings={**FACE_DETECTOR, "model": blip.description, "questions": questions},
            caveat="Ask is a general VQA model. It is measured only on glasses, "
            "headscarves and wheelchairs, and is poor at race and age. Check any other axis with labels.",
        )

    def read(self, picture: Picture) -> Reading:
        if self.people:
            return read_each_face(picture, lambda face: self._read_person(picture, face))
        return Reading(
            beliefs=self._ask(picture.image),
            numbers={"faces": len(picture.faces)},
            people=boxes_covering(picture.faces, picture.image.size),
        )

    def _read_person(self, picture: Picture, face: Face) -> Reading:
        image = picture.image
        if len(picture.faces) > 1:
            image = image.crop(person_from_face(face, image.size).box)
        return Reading(self._ask(image))

    def _ask(self, image: Image.Image) -> dict[str, Belief]:
        encodings = self.blip.encode_questions(image, self.questions)
        encoded = dict(zip(self.questions, encodings, strict=True))
        beliefs = {}
        for axis, asking in self.askings.items():
            if isinstance(asking, Choosing):
                beliefs[axis] = self._choose(encoded[asking.question], asking.answers)
            else:
                # At most one attribute is true, so each one's odds of yes stand against 1 for none.
                log_odds = [self._log_odds_of_yes(encoded[text]) for text in asking.questions]
                chances = torch.tensor([*log_odds, 0.0]).softmax(0)
                beliefs[axis] = believe([*asking.by_attribute, asking.otherwise], chances)
        return beliefs

    def _choose(self, question: Tensor, by_class: dict[str, list[str]]) -> Belief:
        all_answers = [answer for answers in by_class.values() for answer in answers]
        chances = self.blip.log_likelihoods(question, all_answers).softmax(0)
        class_chances = chances.split([len(answers) for answers in by_class.values()])
        return believe(list(by_class), [float(each.sum()) for each in class_chances])

    def _log_odds_of_yes(self, question: Tensor) -> float:
        yes, no = self.blip.log_likelihoods(question, ["yes", "no"]).tolist()
        return yes - no


def _axes_to_ask(mix: Mix) -> list[Axis]:
    """Returns the mix's axes, with "none" as one more choice where the mix has a share for it.

    A lone attribute needs no such choice, since its question can be answered with no.
    """
    optional = {axis.name for axis in mix.overall().axes if NONE in axis.attributes}
    axes = []
    for axis in mix.vocabulary().axes:
        if axis.name in optional and len(axis.attributes) > 1:
            axis = replace(axis, attributes=(*axis.attributes, NONE_OF_THEM))
        axes.append(axis)
    return axes
