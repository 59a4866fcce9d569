"""The plain rival of every steering method: asking for the attributes in words."""

from .cast import Cast, Role
from .errors import EvenhandError
from .phrasing import write_in
from .subjects import find_main, find_noun, find_typed


def rewrite(prompt: str, cast: Cast, subject: str = "") -> list[str]:
    """Each image's prompt, with its attributes written beside `subject`."""
    if any(role.blend or role.strength != 1 for role in cast.roles):
        raise EvenhandError(
            "Words have no strength, so a blend or a sweep cannot be written. Use RICE or a table."
        )
    if subject.strip():
        main = find_typed(prompt, subject.strip())
    else:
        main = (cast.subject and find_noun(prompt, cast.subject)) or find_main(prompt)
    nouns = {noun for role in cast.roles for noun, _ in role.others}
    spans = {noun: find_noun(prompt, noun) or find_typed(prompt, noun) for noun in nouns}

    def written(role: Role) -> str:
        text = prompt
        people = [(main, role.attributes), *((spans[noun], own) for noun, own in role.others)]
        for span, attributes in sorted(people, reverse=True):  # so that earlier spans stay put
            if attributes:
                text = write_in(text, span.start, attributes, cast.words or cast.mix, span.end)
        return text

    return list(map(written, cast.roles))
