"""Words roles in an English prompt, in the way that suits each subject's place."""

from collections.abc import Sequence

from ...mix.axes import Mix
from ...mix.cast import Span
from ..reading.stated_gender import is_said_to_be_female
from .crowds import write_crowds
from .descriptions import Describer, Description
from .edits import Edit, PersonToWrite
from .groups import write_group
from .implied import write_elsewhere, write_implied
from .json_fields import write_members_as_fields
from .noun_phrases import read_noun_phrase
from .tags import write_tags
from .tangles import write_after_a_tangle


def write_people(prompt: str, span: Span, people: Sequence[PersonToWrite], mix: Mix) -> list[Edit]:
    """Returns the edits that describe the people whom one noun names. `mix` has their attributes."""
    describer = Describer(prompt, mix)
    members = [describer.describe(person) for person in people]
    if not any(member.terms for member in members):
        return []
    as_women = [member.for_a_woman() for member in members]
    if as_women != members and is_said_to_be_female(prompt, span):
        members = as_women
    places = (span, *span.repeats) if len(set(members)) == 1 else (span,)  # one list is enough
    edits = (edit for place in places for edit in _write_at(prompt, place, members))
    return list(dict.fromkeys(edits))  # two places in JSON may lead to one field


def write_crowd(prompt: str, span: Span, mix: Mix) -> list[Edit]:
    """Returns the edits that describe an uncounted group as mixed, in keeping with the mix's shares."""
    return write_crowds(prompt, [span], mix)


def _write_at(prompt: str, span: Span, members: Sequence[Description]) -> list[Edit]:
    if span.start == span.end:
        return write_implied(prompt, span.start, members[0])
    if not span.as_tags:
        phrase = read_noun_phrase(prompt, span)
        if len(members) == 1 and (edit := write_elsewhere(prompt, phrase, members[0])):
            return [edit]
        if len(members) == 1 and (edit := write_after_a_tangle(prompt, phrase, members[0])):
            return [edit]
        if len(members) > 1 and (edits := write_members_as_fields(prompt, phrase, members)):
            return edits
        return write_group(prompt, phrase, members)
    return [write_tags(prompt, span.end, members)]
