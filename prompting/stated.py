"""Keeps what a prompt states, for a cast that was dealt before the prompt was known."""

from dataclasses import replace

from ..mix.axes import Mix
from ..mix.cast import Cast
from .languages.reading import read_prompt
from .minors.rules import axes_kept_out


def settled_axes(prompt: str, mix: Mix) -> set[str]:
    """Returns the names of the mix's axes that the prompt settles for anybody in it."""
    findings, _ = read_prompt(prompt, mix)
    return set(findings.settled) & set(mix.names)


def keeping_stated(cast: Cast, prompt: str) -> Cast:
    """Returns the cast, less the axes that the prompt settles and the lines that depend on them."""
    if not cast.awaits_prompt:
        return cast
    settled = settled_axes(prompt, cast.mix) | axes_kept_out(prompt, cast.mix)
    if not settled:
        return cast
    open_lines = cast.mix.without(settled)
    closed = tuple(name for name in cast.mix.names if name not in open_lines.names)
    roles = []
    for role in cast.roles:
        attributes = tuple(name for name in role.attributes if name in open_lines.attributes)
        roles.append(replace(role, attributes=attributes, settled=closed))
    return replace(cast, mix=open_lines, roles=tuple(roles), settled=closed, awaits_prompt=False)
