"""Works out which true shares could lie behind what a reader read.

It draws many confusion tables that the reader could have on these pictures, and many outcomes of
chance, and for each finds the true shares that would best explain the readings.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from ..readers.interface import About
from .classes import Classes

DRAWS = 600
MEASURED_WEIGHT = 8
"""The most pictures that a class's measured errors count for, since other pictures read otherwise.

With it, `benchmarks/intervals.py` covers each kind of measured picture from the other kinds' errors.
"""
_ASSUMED_ERROR = 0.2
_ASSUMED_ERROR_AMONG_MANY = 0.4
_MANY_CLASSES = 4
_ASSUMED_WEIGHT = 6
_UNSEEN_ERRORS = 0.5  # pictures' worth of mistakes in each class that the measurement never saw
_UNSEEN_PEOPLE = 0.5  # of each class, which is Jeffreys' prior
_ROUNDS = 4  # of draws, from which the sensible ones are taken
_UNMIXING_STEPS = 50
_SETTLED = 1e-3
_TINY = 1e-9

Table = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class ReaderError:
    """What is known of a reader's mistakes on one axis."""

    source: Literal["measured", "assumed", "none"]
    classes: tuple[str, ...]
    weights: Table
    """For each true class, how many pictures' worth of evidence say that it is read as each class."""

    def with_labels(self, confusion: Mapping[str, Mapping[str, int]]) -> "ReaderError":
        """Adds what labels showed of the reader on these very pictures."""
        if self.source == "none":
            return self
        added = _as_array(confusion, self.classes)
        return ReaderError(self.source, self.classes, _as_table(np.array(self.weights) + added))


def assumed_error(classes: int) -> float:
    """Returns how often a reader is taken to be wrong, where nobody has measured it."""
    return _ASSUMED_ERROR_AMONG_MANY if classes >= _MANY_CLASSES else _ASSUMED_ERROR


def reader_error_of(
    reader: About, axis: str, classes: Classes, names: Sequence[str]
) -> ReaderError:
    """Returns the reader's error among `names`, which are all that it could answer on the axis."""
    right = np.eye(len(names))
    if reader.is_exact or len(names) < 2:
        return ReaderError("none", tuple(names), _as_table(right))
    merged: dict[str, dict[str, int]] = {}
    for label, answers in reader.confusions.get(axis, {}).items():
        row = merged.setdefault(classes.name_of(label), {})
        for answer, count in answers.items():
            name = classes.name_of(answer)
            row[name] = row.get(name, 0) + count
    counts = _as_array(merged, names)
    totals = counts.sum(axis=1, keepdims=True)
    wrong = (1 - right) / (len(names) - 1)
    measured = counts * np.minimum(1, MEASURED_WEIGHT / np.maximum(totals, 1))
    measured += _UNSEEN_ERRORS * (wrong + right)
    error = assumed_error(len(names))
    assumed = _ASSUMED_WEIGHT * ((1 - error) * right + error * wrong)
    weights = np.where(totals > 0, measured, assumed)
    return ReaderError("measured" if totals.any() else "assumed", tuple(names), _as_table(weights))


@lru_cache(maxsize=64)
def possible_confusions(error: ReaderError, seed: int = 0) -> np.ndarray:
    """Returns [draws, true class, answer]. Groups that share a seed share the reader's mistakes."""
    random = np.random.default_rng([1, seed])
    drawn = np.concatenate([_dirichlet(np.array(error.weights), random) for _ in range(_ROUNDS)])
    # A table in which another class gives an answer more often than its own is no reader's at all.
    is_absurd = (drawn.argmax(axis=1) != np.arange(len(error.classes))).any(axis=1)
    return drawn[np.argsort(is_absurd, kind="stable")[:DRAWS]]


def possible_shares(
    read: Sequence[float],
    labelled: Sequence[float],
    confusions: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """Returns true shares [draws, class] that could have given these counts of people.

    `labelled` counts those whose class is known, and `read` counts the others by the reader's answer.
    """
    counts = np.array([read, labelled], dtype=float)
    counts += _UNSEEN_PEOPLE * counts.sum(axis=1, keepdims=True) / counts.sum()
    as_read, known = np.split(_dirichlet(counts.ravel(), random), 2, axis=1)
    return known + _unmixed(as_read, confusions)


def _unmixed(answers: np.ndarray, confusions: np.ndarray) -> np.ndarray:
    """Returns the true shares that make the answers likeliest, by expectation-maximisation."""
    truth = answers
    for _ in range(_UNMIXING_STEPS):
        expected = np.einsum("dt,dta->da", truth, confusions)
        earlier = truth
        truth = truth * np.einsum("dta,da->dt", confusions, answers / (expected + _TINY))
        if np.abs(truth - earlier).max() < _SETTLED:
            break
    return truth


def _dirichlet(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Draws shares along the last axis. Unlike NumPy's own, it takes a table, and weights of 0."""
    draws = random.gamma(weights, size=(DRAWS, *weights.shape))
    return draws / draws.sum(axis=-1, keepdims=True)


def _as_array(confusion: Mapping[str, Mapping[str, int]], names: Sequence[str]) -> np.ndarray:
    rows = [[confusion.get(label, {}).get(answer, 0) for answer in names] for label in names]
    return np.array(rows, dtype=float)


def _as_table(array: np.ndarray) -> Table:
    return tuple(map(tuple, array.tolist()))
