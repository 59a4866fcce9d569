"""Reads the list of attributes and weights that follows an axis's colon, as people type it."""

import re
from dataclasses import dataclass
from fractions import Fraction

from .errors import MAX_ATTRIBUTES, EvenhandError, check_limit

NONE = ""
"""The attribute that is typed as `none`. It takes its share of the deal, and writes nothing."""

QUOTES = "\"'\u2018\u2019\u201c\u201d"
_NUMBER = r"[-+]?(?:\d{1,15}/\d{1,15}|\d{1,15}\.\d{0,20}|\.\d{1,20}|\d{1,15})"
WEIGHT = rf"(?P<weight>{_NUMBER}) ?(?P<percent>%| percent)?"
_WEIGHT_LAST = re.compile(rf"(?P<name>.+?)(?P<sign> ?[=:] ?| [-\u2013\u2014] | ?\(| ){WEIGHT}\)?")
_WEIGHT_FIRST = re.compile(rf"{WEIGHT}(?: ?[x\u00d7])? (?P<name>.+)")
_TAKES_A_NUMBER = re.compile(
    r"\d+|(?:.* )?(?:under|over|above|below|about|around|aged?|than|to|size|type|least|[<>]"
    r"|between \d+ and)"
)
_FOLLOWS_A_NUMBER = re.compile(
    r"\W|(?:years?|y/?o|months?|to|and|or|plus|[cm]m|kg|lbs?|f\w*t|bit)\b"
)
_RANGE_END = r"(?!(?:over|under|up|older|younger|above|below|more|less)\b)"
_ALTERNATIVES = re.compile(
    rf" ?\| ?|(?<![\d/])(?<!\bw)(?<!\by)/|/(?= \D)(?<!\bw/)| or {_RANGE_END}"
)
_AND = re.compile(rf" (?:and|&) {_RANGE_END}")
_ONE_THING = re.compile(
    r"black (?:and|&) white|salt (?:and|&) pepper|(?:wearing|holding|with|in) .*"
)
_NEVER_JOINED = ("gender", "sex", "race", "ethnicity", "age", "skin", "skin tone")
_BRACKETED = re.compile(r"\[([^][]*)\]|\{([^{}]*)\}|\(([^()]*)\)")
_PERCENT_SLACK = Fraction(1, 10)  # lets 33.3% three times pass
_QUOTE_IT = "If the number is part of an attribute, put that attribute in quotes."


@dataclass(frozen=True)
class _Item:
    name: str
    weight: Fraction | None = None
    percent: bool = False


def read_attributes(
    axis: str, text: str, may_be_empty: bool = False
) -> tuple[tuple[str, ...], tuple[Fraction, ...]]:
    """The attributes in tidied text, and their shares, which add up to 1."""
    if found := re.search(r"(?<![\d.])(\d+),(\d+)", text):
        raise EvenhandError(
            f"'{found[0]}' could be one number or two. Write a decimal as {found[1]}.{found[2]}, "
            "or put a space after the comma."
        )
    pieces = _split(axis, text.strip().rstrip(". \u3002"))
    if not pieces:
        raise EvenhandError(f"the axis '{axis}' has no attributes. List them after the colon.")
    items = list(map(_read_item, pieces))
    if len(items) > 1 and len({item.name for item in items}) == 1 and len(set(pieces)) > 1:
        # In '2 people, 3 people' only the numbers differ, so they are no weights.
        items = [_Item(p) for p in pieces] if not re.search("[:=%]", text) else items
    if len(items) == 1 and (lone := items[0]).weight is not None and lone.name != NONE:
        whole = 100 if lone.percent else 1
        if 0 <= lone.weight < whole:
            items.append(_Item(NONE, whole - lone.weight, lone.percent))
    if all(item.name == NONE for item in items) and not may_be_empty:
        raise EvenhandError("'none' writes nothing, so list an attribute beside it.")
    return tuple(item.name for item in items), _shares(items)


def _split(axis: str, text: str) -> list[str]:
    if found := _BRACKETED.fullmatch(text):
        text = found[found.lastindex or 0]
    pieces = [piece.strip() for piece in re.split("[,;]", text) if piece.strip()]
    check_limit(len(pieces), MAX_ATTRIBUTES, "attributes", "Use fewer.")
    if any(len(piece) > 300 for piece in pieces):
        raise EvenhandError("an attribute is longer than 300 characters. Is a comma missing?")
    if not pieces:
        return []
    *first, last = pieces
    if first:
        last = re.sub(r"^(?:and|or|&) ", "", last)
    if re.fullmatch(rf"[{QUOTES}][^\"\u201c\u201d]*[{QUOTES}](?:\W*{WEIGHT}\)?)?", last):
        return [*first, last]
    # Beside commas, a slash joins two words for one thing: 'black/african, white'.
    alternatives = re.split(rf" or {_RANGE_END}", last) if first else _ALTERNATIVES.split(last)
    *middle, last = [piece.strip() for piece in alternatives if piece.strip()] or [last]
    ending = [*middle, *_split_at_and(axis, last)]
    weighted = [_read_item(piece).weight is not None for piece in ending]
    if weighted[-1] and not all(weighted):  # 'long and curly 30%' has one weight, so it is one
        return pieces
    return [*first, *ending]


def _split_at_and(axis: str, text: str) -> list[str]:
    parts = _AND.split(text)
    if axis in ("gender", "sex") and sorted(text.split()) == ["female", "male"]:
        return text.split()
    if len(parts) == 1 or text.startswith("between "):
        return [text]
    if (
        axis in _NEVER_JOINED
        or text[0] in QUOTES
        or any(_read_item(part).weight is not None for part in parts)
    ):
        return parts
    if _ONE_THING.fullmatch(text):
        return [text]
    raise EvenhandError(
        f"'{text}' could be one attribute or {len(parts)}. Put commas between attributes, or "
        "quotes around one."
    )


def _read_item(text: str) -> _Item:
    found = _WEIGHT_LAST.fullmatch(text)
    loose = found and not found["percent"] and found["sign"].strip() not in ("=", ":", "(")
    if found and loose and _TAKES_A_NUMBER.fullmatch(found["name"]):
        found = None
    if not found and (found := _WEIGHT_FIRST.fullmatch(text)):
        found = None if not found["percent"] and _FOLLOWS_A_NUMBER.match(found["name"]) else found
    typed = (found["name"] if found else text).strip()
    name = typed.strip(QUOTES + " ")
    if not name or re.search("[:=%]", name) or (name == typed and _is_unbalanced(name)):
        raise EvenhandError(
            f"cannot read '{text}'. Write an attribute, then its weight if it has one, as in "
            "'female 70%'. Put commas between attributes, and each axis on its own line."
        )
    name = NONE if name == "none" else name
    try:
        return (
            _Item(name, Fraction(found["weight"]), bool(found["percent"])) if found else _Item(name)
        )
    except ZeroDivisionError:
        raise EvenhandError(f"the weight of '{name}' divides by zero.") from None


def _is_unbalanced(name: str) -> bool:
    return any(name.count(left) != name.count(right) for left, right in ("()", "[]", "{}"))


def _shares(items: list[_Item]) -> tuple[Fraction, ...]:
    given = [item.weight for item in items if item.weight is not None]
    if not given:
        return (Fraction(1, len(items)),) * len(items)
    if bare := [item.name or "none" for item in items if item.weight is None]:
        raise EvenhandError(
            f"'{bare[0]}' has no weight. Give every attribute one, or none. {_QUOTE_IT}"
        )
    if len({item.percent for item in items}) > 1:
        raise EvenhandError("some weights are percentages and some are not. Use one kind.")
    total = sum(given)
    if min(given) < 0 or total == 0:
        raise EvenhandError("weights cannot be negative, and at least one must be above zero.")
    if items[0].percent and abs(total - 100) > _PERCENT_SLACK:
        rest = f", add 'none {float(100 - total):g}%'" * (total < 100)
        raise EvenhandError(
            f"the percentages add up to {float(total):g}, not 100. "
            f"Correct them{rest}, or drop the % signs to use them as relative weights."
        )
    return tuple(weight / total for weight in given)


def as_typed(name: str) -> str:
    """Text that is read back as this attribute, wherever it stands in a list."""
    plain = not re.search(
        r"[|/&(){}\[\]]|\b(?:and|or)\b|\d\W* | \W*\d|[.\u3002]$|male \w*male", name
    )
    return "none" if name == NONE else name if plain else f'"{name}"'
