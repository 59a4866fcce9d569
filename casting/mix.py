"""The mix: the wanted share of each attribute, read from text."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from .errors import (
    MAX_ATTRIBUTES,
    MAX_AXES,
    MAX_COMBINATIONS,
    MAX_MIX_CHARACTERS,
    EvenhandError,
    check_limit,
)

_NUMBER = r"[-+]?(?:\d{1,15}/\d{1,15}|\d{1,15}\.\d{0,20}|\.\d{1,20}|\d{1,15})"
_WEIGHT = rf"(?P<weight>{_NUMBER}) ?(?P<percent>%| percent)?"
_WEIGHT_LAST = re.compile(rf"(?P<name>.+?)(?: ?[=:] ?| [-\u2013\u2014] | ?\(| ){_WEIGHT}\)?")
_PERCENT_FIRST = re.compile(rf"(?P<weight>{_NUMBER}) ?(?P<percent>%) (?P<name>.+)")
_AFTER = re.compile(r" ?\( ?after ?\)$")
_QUOTES = "\"'\u2018\u2019\u201c\u201d"
_PERCENT_SLACK = Fraction(1, 10)  # lets 33.3% three times pass


@dataclass(frozen=True)
class Axis:
    """Attributes that exclude each other. With `after`, they follow the subject in a prompt."""

    name: str
    attributes: tuple[str, ...]
    shares: tuple[Fraction, ...]
    after: bool = False


@dataclass(frozen=True)
class Mix:
    """Independent axes. No attribute stands on two of them, so its name identifies it."""

    axes: tuple[Axis, ...]

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(attribute for axis in self.axes for attribute in axis.attributes)

    def axis_of(self, attribute: str) -> Axis:
        return next(axis for axis in self.axes if attribute in axis.attributes)

    def count_combinations(self) -> int:
        return math.prod(len(axis.attributes) for axis in self.axes)

    def check_combinations(self, advice: str = "Use fewer axes or attributes.") -> None:
        check_limit(self.count_combinations(), MAX_COMBINATIONS, "combinations", advice)

    def combinations(self) -> list[tuple[str, ...]]:
        """Every way to take one attribute from each axis."""
        self.check_combinations()
        return list(product(*(axis.attributes for axis in self.axes)))

    def __str__(self) -> str:
        """Text that `parse_mix` reads back as this mix."""
        return "\n".join(_axis_text(axis) for axis in self.axes)


def tidy(text: str) -> str:
    """Text in the form that names are compared in: lower case, plain characters, single spaces."""
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    plain = unicodedata.normalize("NFKC", visible).replace("\u2010", "-").lower()
    return " ".join(plain.split())


def without_comment(line: str) -> str:
    return line.partition("#")[0]


def parse_mix(text: str) -> Mix:
    """Read lines such as `race: asian 40%, black 60%`. An error names the line at fault."""
    check_limit(len(text), MAX_MIX_CHARACTERS, "characters in a mix", "Is this the right text?")
    axes: list[Axis] = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            for statement in _statements(tidy(without_comment(line))):
                axes.append(_parse_axis(statement))
                _check_axes(axes)
        except EvenhandError as error:
            shown = line.strip() if len(line) < 120 else line[:117] + "..."
            raise EvenhandError(f'Line {number} ("{shown}"): {error}') from None
    if not axes:
        raise EvenhandError(
            "The mix is empty. Write one axis a line, as in 'gender: female, male'."
        )
    return Mix(tuple(axes))


def _statements(line: str) -> Iterator[str]:
    """Split a line at the semicolons that start a new axis; the others separate attributes."""
    current: list[str] = []
    for part in filter(None, (part.strip() for part in line.split(";"))):
        _, colon, rest = part.partition(":")
        if current and colon and not re.fullmatch(_WEIGHT, rest.strip(" ,.")):
            yield "; ".join(current)
            current = []
        current.append(part)
    if current:
        yield "; ".join(current)


def _parse_axis(statement: str) -> Axis:
    head, colon, body = statement.partition(":")
    head = head.strip().lstrip("-*\u2022 ")
    name = _AFTER.sub("", head).strip(_QUOTES + " ")
    if not colon or not name or "," in name:
        raise EvenhandError("start with the axis and a colon, as in 'gender: female, male'.")
    if found := re.search(r"(?<![\d.])(\d+),(\d+)", body):
        raise EvenhandError(
            f"'{found[0]}' could be one number or two. Write a decimal as {found[1]}.{found[2]}, "
            "or put a space after the comma."
        )
    items = [item.strip() for item in re.split("[,;]", body.rstrip(". ")) if item.strip()]
    if not items:
        raise EvenhandError(f"the axis '{name}' has no attributes. List them after the colon.")
    check_limit(len(items), MAX_ATTRIBUTES, "attributes", "Use fewer.")
    names, weights, percents = zip(*map(_parse_item, items), strict=True)
    return Axis(name, names, _shares(names, weights, percents), after=bool(_AFTER.search(head)))


def _parse_item(item: str) -> tuple[str, Fraction | None, bool]:
    if len(item) > 300:
        raise EvenhandError("an attribute is longer than 300 characters. Is a comma missing?")
    found = _WEIGHT_LAST.fullmatch(item) or _PERCENT_FIRST.fullmatch(item)
    name = (found["name"] if found else item).strip(_QUOTES + " ")
    if not name or re.search("[:=%]", name):
        raise EvenhandError(
            f"cannot read '{item}'. Write an attribute, then its weight if it has one, as in "
            "'female 70%'. Put commas between attributes, and each axis on its own line."
        )
    if not found:
        return name, None, False
    try:
        return name, Fraction(found["weight"]), bool(found["percent"])
    except ZeroDivisionError:
        raise EvenhandError(f"the weight of '{name}' divides by zero.") from None


def _shares(
    names: tuple[str, ...], weights: tuple[Fraction | None, ...], percents: tuple[bool, ...]
) -> tuple[Fraction, ...]:
    given = [weight for weight in weights if weight is not None]
    if not given:
        return (Fraction(1, len(names)),) * len(names)
    if len(given) < len(names):
        raise EvenhandError(
            f"'{names[weights.index(None)]}' has no weight. Give every attribute one, or none."
        )
    if any(percents) and not all(percents):
        raise EvenhandError("some weights are percentages and some are not. Use one kind.")
    total = sum(given)
    if min(given) < 0 or total == 0:
        raise EvenhandError("weights cannot be negative, and at least one must be above zero.")
    if all(percents) and abs(total - 100) > _PERCENT_SLACK:
        raise EvenhandError(
            f"the percentages add up to {float(total):g}, not 100. "
            "Correct them, or drop the % signs to use them as relative weights."
        )
    return tuple(weight / total for weight in given)


def _check_axes(axes: list[Axis]) -> None:
    *earlier, new = axes
    check_limit(len(axes), MAX_AXES, "axes", "Use fewer.")
    if any(axis.name == new.name for axis in earlier):
        raise EvenhandError(f"the axis '{new.name}' is repeated. Put its attributes on one line.")
    seen = {attribute: axis.name for axis in earlier for attribute in axis.attributes}
    for attribute in new.attributes:
        if seen.get(attribute) == new.name:
            raise EvenhandError(f"'{attribute}' is repeated. List it once.")
        if attribute in seen:
            raise EvenhandError(
                f"'{attribute}' is repeated: it is on the axis '{seen[attribute]}' too. "
                f"Word one of them differently, such as '{attribute} {new.name}'."
            )
        seen[attribute] = new.name
    check_limit(len(seen), MAX_ATTRIBUTES, "attributes", "Use fewer.")


def _axis_text(axis: Axis) -> str:
    scale = math.lcm(*(share.denominator for share in axis.shares))
    equal = len(set(axis.shares)) == 1
    bare = equal and not any(_WEIGHT_LAST.fullmatch(name) for name in axis.attributes)
    items = [
        name if bare else f"{name}={share * scale if scale < 10**15 else f'{float(share):.15f}'}"
        for name, share in zip(axis.attributes, axis.shares, strict=True)
    ]
    return f"{axis.name}{' (after)' if axis.after else ''}: {', '.join(items)}"
