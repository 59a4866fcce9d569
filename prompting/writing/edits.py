"""What every language's writer is given, and what it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass

_STOPS = (".", "。")


@dataclass(frozen=True)
class PersonToWrite:
    """What is to be said of one person."""

    attributes: tuple[str, ...]
    details: tuple[str, ...] = ()
    """Features that tell them from others of their role, as `prompting.roles.details` names them."""


@dataclass(frozen=True, order=True)
class Edit:
    """Puts `text` in the place of the prompt's characters from `start` up to `end`."""

    start: int
    end: int
    text: str


def apply_edits(prompt: str, edits: Iterable[Edit]) -> str:
    """Returns the edited prompt. Edits must not overlap.

    Those at one place keep their order, but a new sentence follows what is added to the old one.
    """
    pieces: list[str] = []
    copied_up_to = 0
    for edit in sorted(
        edits, key=lambda edit: (edit.start, edit.end, edit.text.startswith(_STOPS))
    ):
        follows_a_sentence = edit.start <= copied_up_to and pieces and pieces[-1].endswith(_STOPS)
        text = edit.text[1:] if follows_a_sentence and edit.text.startswith(_STOPS) else edit.text
        pieces += [prompt[copied_up_to : edit.start], text]
        copied_up_to = max(copied_up_to, edit.end)
    return "".join(pieces) + prompt[copied_up_to:]
