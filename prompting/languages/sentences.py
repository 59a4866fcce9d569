"""What the writers share: lists, a sentence of its own, and a few people who stand for a crowd."""

import re
from collections.abc import Sequence

from ...mix.axes import Axis, Mix
from ...mix.text.attribute_lists import NONE
from ..writing.edits import Edit, PersonToWrite
from .masking import is_json, pictured_text

_EXAMPLES_OF_A_CROWD = 4
_SENTENCE_END = re.compile(
    r"[。！？]|(?<![A-Z\d])[.!?](?=\s|$)|(?=\s*(?:$|--\w))|(?<![：\s])(?=\s*\n)"
)


def listed(items: Sequence[str], comma: str, last: str) -> str:
    """Joins items as 'a, b and c', where `last` stands for ' and '."""
    if len(items) < 2:
        return "".join(items)
    return comma.join(items[:-1]) + last + items[-1]


def add_sentence(prompt: str, after: int, sentence: str, full_stop: str, space: str) -> Edit:
    """Puts a sentence after the one that holds the position. In JSON it stays in that string."""
    text = pictured_text(prompt)
    limit = len(text)
    if (is_json(prompt) or text.startswith('"')) and '"' in text[after:]:
        limit = text.index('"', after)
    end = _SENTENCE_END.search(text, after, limit)
    assert end, "the pattern matches at the limit"
    if end[0]:
        return Edit(end.end(), end.end(), f"{space}{sentence}{full_stop}")
    needs_a_stop = not text[: end.start()].endswith((".", ",", "，", ":", "：", ";", "；", "…"))
    lead = full_stop if needs_a_stop else ""
    return Edit(end.start(), end.start(), f"{lead}{space}{sentence}{full_stop}")


def examples_of(mix: Mix) -> list[PersonToWrite]:
    """Returns a few different people who together come near the mix's shares."""
    axes = mix.overall().axes
    columns = [_seats(axis, turn) for turn, axis in enumerate(axes)]
    roles = [tuple(name for name in row if name != NONE) for row in zip(*columns, strict=True)]
    possible = []
    for role in roles:
        kept = [name for name in role if _is_allowed(name, role, mix)]
        possible.append(tuple(kept))
    return [PersonToWrite(role) for role in dict.fromkeys(possible) if role]


def _is_allowed(attribute: str, role: tuple[str, ...], mix: Mix) -> bool:
    line = mix.line_for(mix.axis_of(attribute).name, role)
    return bool(line and attribute in line.wanted)


def _seats(axis: Axis, turn: int) -> list[str]:
    """Shares out the examples as seats are in an election. Each axis has an order of its own."""
    shares = axis.wanted
    seats: list[str] = []
    for _ in range(_EXAMPLES_OF_A_CROWD):
        seats.append(max(shares, key=lambda name: shares[name] / (2 * seats.count(name) + 1)))
    first, second, third, fourth = seats
    orders = ([first, second, third, fourth], [first, third, second, fourth])
    return [*orders, [second, first, third, fourth]][turn % 3]
