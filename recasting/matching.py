"""Works out which of a prompt's subjects each person of a picture is."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..prompting.subjects_to_cast import SubjectToCast
from ..vectors.encoder import Encoder
from .inpainter import Inpainter
from .person_prompts import people_named
from .planes import at_most, sampled, size_of

_RULED_OUT = 1e6  # a cost far above any error
_MASK_SIDE = 1024  # larger masks are measured at this size
_MIN_AREA = 1e-6  # for a person with an empty mask


def restoration_errors(
    inpainter: Inpainter,
    encoder: Encoder,
    prompts: Sequence[str],
    samples: Tensor,
    masks: np.ndarray,
) -> np.ndarray:
    """Returns [people, subjects]: how badly the model restores each person from noise as each subject.

    `prompts` has each subject's, `samples` is the encoded picture, and `masks` is [people, height, width].
    """
    size = size_of(masks[0])
    small = np.stack([sampled(mask, at_most(size, _MASK_SIDE), (0, 0, *size)) for mask in masks])
    errors = []
    for prompt in prompts:
        guess = inpainter.guess(encoder.encode(prompt), samples, seed=0)
        error_by_cell = (guess - samples).float().square().flatten(0, -3).mean(0).cpu()
        rows, columns = error_by_cell.shape
        weights = functional.adaptive_avg_pool2d(torch.from_numpy(small).float(), (rows, columns))
        areas = weights.sum((1, 2)).clamp(min=_MIN_AREA)
        errors.append((weights * error_by_cell).sum((1, 2)) / areas)
    return torch.stack(errors, 1).numpy()


def match_subjects(
    errors: np.ndarray, subjects: Sequence[SubjectToCast], known: Mapping[int, SubjectToCast]
) -> list[SubjectToCast]:
    """Returns each person's subject: the known one, or else the one with the least error.

    If the subjects' mixes differ, every subject gets as many people as the prompt gives it before
    any gets more. Otherwise the picture decides alone, since it may not show what its prompt says.
    """
    from scipy.optimize import linear_sum_assignment

    costs = errors.copy()
    for person, subject in known.items():
        costs[person] = _RULED_OUT
        costs[person, subjects.index(subject)] = 0
    choices = costs.argmin(1)
    if len({subject.mix for subject in subjects}) > 1:
        places = np.repeat(np.arange(len(subjects)), [people_named([each]) for each in subjects])
        people, taken = linear_sum_assignment((costs - costs.min(1, keepdims=True))[:, places])
        choices[people] = places[taken]
    return [known.get(person, subjects[choice]) for person, choice in enumerate(choices)]
