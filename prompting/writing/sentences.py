"""Adds a sentence to a prompt, and finds one's place in a prompt that is JSON."""

import re

from ..reading.syntax import prose_of
from .edits import Edit

_JSON_KEY = re.compile(r'"([\w -]+)"\s*:')
_FULL_STOP = r"(?P<stop>(?<!\b[A-Za-z])(?<!\b[DM]r)(?<!\bvs)[.!?]+[\"”)]?(?=\s|$|\\n))"
# A line's end, Midjourney's options, a link, a LoRA, a comment, BREAK, or the end of a chat template's turn.
_END_OF_TEXT = r"\n(?![a-z])|\\n| --[a-z]| https?://|<\w+:|(?<!:)//|/\*|\bBREAK\b|<\|im_end|$"
_SENTENCE_END = re.compile(f"{_FULL_STOP}|{_END_OF_TEXT}")
_NOTHING_BUT_A_STOP = re.compile(r"[.!](?:\s|$)|\s*$")
_STRING_END = re.compile(r'(?<!\\)"')


def is_json(prompt: str) -> bool:
    return bool(_JSON_KEY.search(prompt))


def json_key_at(prompt: str, position: int) -> str:
    """Returns the last key before a position, in lower case, or '' if there is none."""
    keys = _JSON_KEY.findall(prompt, 0, position)
    return keys[-1].lower() if keys else ""


def end_of_text(prompt: str, position: int) -> int:
    """Returns the end of the JSON string that holds the position, or else that of the prompt."""
    is_in_a_string = len(_STRING_END.findall(prompt, 0, position)) % 2 == 1
    if is_in_a_string and (is_json(prompt) or prompt.rstrip().endswith('"')):
        quote = _STRING_END.search(prompt, position)
        return quote.start() if quote else len(prompt)
    return len(prompt)


def ends_a_sentence(prompt: str, position: int) -> bool:
    return bool(_NOTHING_BUT_A_STOP.match(prompt, position))


def add_sentence(prompt: str, position: int, sentence: str) -> Edit:
    """Returns the edit that puts a sentence after the one that holds the position."""
    prose = prose_of(prompt)
    limit = end_of_text(prompt, position)
    for end in _SENTENCE_END.finditer(prompt, position, limit):
        if prompt[: end.start()].rstrip().endswith(":") and end.end() < limit:
            continue  # the sentence goes on in a list
        if not end["stop"]:
            limit = end.start()
            break
        if not prose.unbreakable_at(end.start()):
            return Edit(end.end(), end.end(), f" {sentence}.")
    last = len(prompt[:limit].rstrip(" \t\r\n,;"))
    stop = "" if prompt.endswith(".", 0, last) else "."
    if prompt[last:].strip() in (",", ";"):  # the prompt's last comma gives way to the full stop
        return Edit(last, len(prompt.rstrip()), f"{stop} {sentence}.")
    goes_on = prompt.startswith((",", ";"), last)
    return Edit(last, last, f"{stop} {sentence}{'' if goes_on else '.'}")
