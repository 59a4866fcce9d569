"""A picture that is to be recast."""

from dataclasses import dataclass

from torch import Tensor

from ..eval.people.boxes import Box, to_fractions
from ..eval.people.found import Found
from ..prompting.subjects_to_cast import PromptRequest


@dataclass(frozen=True, eq=False)
class Source:
    """A picture, with the people found in it and the prompt that describes it."""

    pixels: Tensor
    """[height, width, 3 or 4], on the CPU."""
    found: Found
    request: PromptRequest

    def head(self, person: int) -> Box:
        """Returns the box around a person's head, as fractions of the picture's width and height."""
        height, width = self.pixels.shape[:2]
        return to_fractions(self.found.people[person].head, (width, height))
