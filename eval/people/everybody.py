"""Turns the detectors' guesses into one whole silhouette for each person.

The detectors often report somebody twice, or two people as one, and SAM can leave out a hand or a
jacket. So a guess counts only if its outline has a head that nobody else has. Whatever then looks
like part of a person, and belongs to nobody, joins a neighbour or becomes a new person.

Boxes and places are in cells of SAM's grid.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from .bodies import Body
from .boxes import Box, box_height, box_width, centre, likeness
from .finding import Person
from .segmenter import Cell
from .shapes import (
    agreement,
    box_around,
    covers,
    grown,
    innermost,
    pieces_of,
    share_of,
    without_slivers,
)
from .silhouettes import Silhouette, Tracer, covered_by

_SAME_BOX = 0.85  # a box that is so like an earlier one is not outlined again
_MIN_TRUST = 0.4
_MIN_TRUST_WITHOUT_HEAD = 0.6
_UPRIGHT = 1.5  # the height of somebody who stands is at least so many widths
_HEADS_PER_BODY = 6
_MAX_HEAD_TAKEN = 0.4  # the share of a new head that may lie on people who are already found
_SAME_HEAD = 0.6  # the agreement between two guesses' heads
_ONLY_A_HEAD = 0.7  # the share of a silhouette that is its head, if it lacks its body
_REACH = 4  # cells between two shapes that count as touching

_SURELY_SOMEBODY = 0.6
_MIN_LEFTOVER_AREA = 25  # cells
_MAX_LEFTOVERS = 16
_MIN_LEFTOVER_ON_SOMEBODY = 0.6
_MIN_NEW_HEAD_AREA = 120  # cells, for somebody whom no detector reported
_MIN_PATCH_TRACED = 0.25  # if SAM outlines less of a patch, the rest of it is not tried
_MIN_SUPPORT = 0.3
_MIN_JOINED_FIT = 0.75
_BOX_SLACK = 0.1  # how much worse a person may fit the detector's boxes with a leftover


def trace_everybody(
    tracer: Tracer, bodies: Sequence[Body], with_faces: Sequence[Person]
) -> list[Silhouette]:
    """Returns silhouettes that do not overlap. `with_faces` are the people whose faces are sure."""
    faces = [centre(person.head) for person in with_faces]
    for person in with_faces:
        tracer.count_as_head(person.head)
    guesses = [guess for guess in _guesses(tracer, bodies) if _faces_in(guess.mask, faces) < 2]
    people: list[Silhouette] = []
    for guess in guesses:
        if _is_somebody_new(guess, people):
            people.append(guess)
    for person, face in zip(with_faces, faces, strict=True):
        if not _faces_in(covered_by(people), [face]):
            guess = tracer.person(person.box, [face], [other for other in faces if other != face])
            if _is_somebody_new(guess, people):
                people.append(guess)
    for guess in guesses:
        if _stands_apart(guess, people):
            tracer.count_as_head(_top_of(guess.mask))
            people.append(tracer.silhouette(guess.logits, guess.trust))
    if not people:  # somebody whose head is out of the picture, or nobody
        return guesses[:1] if any(body.is_sure for body in bodies) else []
    people = _with_heads_put_on(tracer, people, faces)
    people = tracer.separated(_with_leftovers(tracer, people, guesses, bodies))
    return [person for person in people if person.mask.any()]


def _guesses(tracer: Tracer, bodies: Sequence[Body]) -> list[Silhouette]:
    """Returns an outline for each body, the most trusted first."""
    guesses = []
    for index, body in enumerate(bodies):
        if all(likeness(body.box, earlier.box) < _SAME_BOX for earlier in bodies[:index]):
            guess = tracer.person(body.box)
            guesses.append(replace(guess, trust=body.confidence * guess.trust**2))
    trusted = [guess for guess in guesses if guess.trust >= _MIN_TRUST and guess.mask.any()]
    return sorted(trusted, key=lambda guess: -guess.trust)


def _faces_in(mask: np.ndarray, faces: Sequence[Cell]) -> int:
    return sum(covers(mask, face) for face in faces)


def _is_somebody_new(guess: Silhouette, people: Sequence[Silhouette]) -> bool:
    return bool(guess.head.any()) and share_of(guess.head, covered_by(people)) < _MAX_HEAD_TAKEN


def _stands_apart(guess: Silhouette, people: Sequence[Silhouette]) -> bool:
    """Whether this is surely one more person, though their head is too small or strange to be seen."""
    box = box_around(guess.mask)
    is_upright = box_height(box) > _UPRIGHT * box_width(box) and not guess.mask[0].any()
    is_sure = guess.trust > _MIN_TRUST_WITHOUT_HEAD
    return is_sure and is_upright and not _touch(guess.mask, covered_by(people))


def _top_of(mask: np.ndarray) -> Box:
    left, top, right, bottom = box_around(mask)
    return left, top, right, top + (bottom - top) / _HEADS_PER_BODY


def _with_heads_put_on(
    tracer: Tracer, people: list[Silhouette], faces: Sequence[Cell]
) -> list[Silhouette]:
    """Joins a head to the body below it, where the picture's edge has parted them.

    The body's long hair was then taken for a head of its own.
    """
    for upper, lower in permutations(people, 2):
        is_hair = (
            not _faces_in(lower.mask, faces) and share_of(lower.mask, lower.head) < _ONLY_A_HEAD
        )
        is_cut_off = lower.head[:, [0, -1]].any() and upper.head[:, [0, -1]].any()
        if is_hair and is_cut_off and _is_body_of(upper, lower.mask):
            others = [person for person in people if person not in (upper, lower)]
            return _with_heads_put_on(tracer, [tracer.joined(upper, lower), *others], faces)
    return people


def _is_body_of(person: Silhouette, piece: np.ndarray) -> bool:
    """Whether the person is no more than a head, and the piece starts under their chin."""
    if share_of(person.mask, person.head) < _ONLY_A_HEAD:
        return False
    head = box_around(person.head)
    left, top, right, _ = box_around(piece)
    x, y = centre(head)
    is_below = y < top < y + box_height(head) and left <= x <= right
    return is_below and _touch(piece, person.mask)


def _touch(first: np.ndarray, second: np.ndarray) -> bool:
    return bool((grown(first, _REACH) & second).any())


def _with_leftovers(
    tracer: Tracer, people: list[Silhouette], guesses: Sequence[Silhouette], bodies: Sequence[Body]
) -> list[Silhouette]:
    tried = covered_by([])
    for _ in range(_MAX_LEFTOVERS):
        taken = covered_by(people)
        free = (tracer.somebody > _SURELY_SOMEBODY) & ~grown(taken | tried, 1)
        patches = pieces_of(without_slivers(free, 2), _MIN_LEFTOVER_AREA)
        if not patches:
            break
        leftover = _trace_leftover(tracer, innermost(patches[0]), taken)
        if not leftover:
            tried |= patches[0]
            continue
        tried |= (
            leftover.mask if share_of(patches[0], leftover.mask) > _MIN_PATCH_TRACED else patches[0]
        )
        owner = _guessed_owner(leftover, people, guesses)
        if (
            not owner
            and leftover.head.sum() >= _MIN_NEW_HEAD_AREA
            and _has_own_head(leftover, people)
        ):
            people = [*people, leftover]
        elif owner := owner or _likely_owner(tracer, leftover, people, bodies):
            people = [tracer.joined(each, leftover) if each is owner else each for each in people]
    return people


def _trace_leftover(tracer: Tracer, spot: Cell, taken: np.ndarray) -> Silhouette | None:
    """Returns the largest thing at this spot that looks like a person, less what is taken."""
    choices = [
        tracer.silhouette(np.where(taken, -np.abs(choice.logits), choice.logits), choice.trust)
        for choice in tracer.choices(inside=[spot])
        if choice.trust >= _MIN_TRUST
    ]
    on_somebody = [
        choice
        for choice in choices
        if choice.mask.any() and tracer.somebody[choice.mask].mean() > _MIN_LEFTOVER_ON_SOMEBODY
    ]
    return max(on_somebody, key=lambda choice: choice.trust * choice.mask.sum(), default=None)


def _has_own_head(leftover: Silhouette, people: Sequence[Silhouette]) -> bool:
    """Tells a head from a neighbour's bun or ponytail, which is much smaller than their head."""
    neighbours = [person for person in people if _touch(leftover.head, person.mask)]
    return all(leftover.head.sum() > person.head.sum() / 2 for person in neighbours)


def _guessed_owner(
    leftover: Silhouette, people: Sequence[Silhouette], guesses: Sequence[Silhouette]
) -> Silhouette | None:
    """Returns the person to whom another guess, with the same head, gave the leftover."""

    def support(person: Silhouette) -> float:
        same = [guess for guess in guesses if agreement(guess.head, person.head) > _SAME_HEAD]
        return sum(guess.trust * share_of(leftover.mask, guess.mask) for guess in same)

    owner = max(people, key=support)
    return owner if support(owner) > _MIN_SUPPORT else None


def _likely_owner(
    tracer: Tracer, leftover: Silhouette, people: Sequence[Silhouette], bodies: Sequence[Body]
) -> Silhouette | None:
    """Returns the head that lacks this body, or the neighbour whom SAM best outlines with it."""

    def box_fit(mask: np.ndarray) -> float:
        box = box_around(mask)
        return max((likeness(box, body.box) for body in bodies), default=0)

    fits = {}
    for person in people:
        if _is_body_of(person, leftover.mask):
            return person
        whole = person.mask | leftover.mask
        box_gain = box_fit(whole) - box_fit(person.mask)
        if box_gain > -_BOX_SLACK and _touch(leftover.mask, person.mask):
            both = tracer.person(
                box_around(whole), [innermost(person.mask), innermost(leftover.mask)]
            )
            fit = min(both.trust, agreement(both.mask, whole), share_of(leftover.mask, both.mask))
            if fit > _MIN_JOINED_FIT:
                fits[person] = fit + box_gain
    return max(fits, key=fits.__getitem__, default=None)
