"""The readers' real networks, loaded once for all the tests of a process."""

from evenhand.eval.weights import Weights

WEIGHTS = Weights()
