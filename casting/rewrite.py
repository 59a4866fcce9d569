"""The plain rival of every steering method: asking for the attributes in words."""

import re

from .cast import Cast
from .errors import EvenhandError
from .guard.verdict import read_scene
from .phrasing import write_in

_AFTER_ARTICLE = re.compile(r"\bof\s+(?:an?|the)\s+", re.I), re.compile(r"\b(?:an?|the)\s+", re.I)


def rewrite(prompt: str, cast: Cast, subject: str = "") -> list[str]:
    """Each image's prompt, with its attributes written before `subject`."""
    if any(role.blend or role.strength != 1 for role in cast.roles):
        raise EvenhandError(
            "Words have no strength, so a blend or a sweep cannot be written. Use RICE or a table."
        )
    position = _find_subject(prompt, subject.strip())
    return [
        write_in(prompt, position, role.attributes, cast.mix) if role.attributes else prompt
        for role in cast.roles
    ]


def _find_subject(prompt: str, subject: str) -> int:
    if not subject:
        if mentions := read_scene(prompt).mentions:
            return len(prompt[: mentions[0].start].rstrip("0123456789"))  # before '1girl'
        found = _AFTER_ARTICLE[0].search(prompt) or _AFTER_ARTICLE[1].search(prompt)
        return found.end() if found else 0
    words = r"\s+".join(map(re.escape, subject.split()))
    if found := re.search(rf"(?<!\w){words}(?!\w)", prompt, re.IGNORECASE):
        return found.start()
    raise EvenhandError(f'The subject "{subject}" is not in the prompt. Correct it, or clear it.')
