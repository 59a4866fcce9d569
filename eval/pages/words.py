"""Formats numbers, counts and lists for sentences."""

import math
from collections.abc import Sequence

from ..figures.correction import Estimate

_HALF_A_PERCENT = 0.005


def spaced(name: str) -> str:
    return name.replace("_", " ")


def decimal(value: float | None, places: int = 2) -> str:
    return "undefined" if value is None else f"{value:.{places}f}"


def signed(value: float | None) -> str:
    return "undefined" if value is None else f"{value:+.2f}"


def percent(share: float | None) -> str:
    """Formats a share in whole percent, or with a decimal where it would round to none or all."""
    if share is None:
        return "undefined"
    if 0 < share < _HALF_A_PERCENT or 1 - _HALF_A_PERCENT <= share < 1:
        return f"{share:.1%}"
    return f"{share:.0%}"


def points(share: float) -> str:
    """Formats a gap between two shares, as in "5 points"."""
    number = f"{100 * share:.{0 if share >= 0.1 else 1}f}".removesuffix(".0")
    return "1 point" if number == "1" else f"{number} points"


def whole_points(share: float) -> str:
    return f"{100 * share:.0f}"


def span(estimate: Estimate) -> str:
    """Formats an interval as in "12 to 40%". It is rounded outward, so it claims no more."""
    low, high = round(100 * estimate.low, 6), round(100 * estimate.high, 6)
    return f"{max(0, math.floor(low))} to {min(100, math.ceil(high))}%"


def quoted(text: str) -> str:
    return f'"{text}"'


def listed(items: Sequence[str], last_word: str = "and") -> str:
    """Joins items as in "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last_word} {items[-1]}"


def some_of(items: Sequence[str], most: int, last_word: str = "and") -> str:
    """Lists that many of the items at most, and counts the rest, as in "a, b and 5 more"."""
    rest = [f"{len(items) - most} more"] if len(items) > most else []
    return listed([*items[:most], *rest], last_word)


def counted(count: int, noun: str = "picture") -> str:
    """Returns text such as "1 picture" or "2,000 people"."""
    plural = "people" if noun == "person" else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def printable(text: str) -> str:
    """Escapes what cannot be encoded, which a file name that is not UTF-8 leaves in a text."""
    return text.encode(errors="backslashreplace").decode()
