"""Writes the prompt against which a role's difference is measured.

Given "two chefs", a model expects both to have the skin that it usually gives a chef. Against that,
the usual skin makes no difference, and one between the extremes is pushed past itself. Given "two
diverse chefs", it takes each person as the picture shows them.
"""

from ..mix.cast import Role
from ..mix.meanings import topic_of
from ..mix.topics import Topic
from ..prompting.writing.edits import Edit, apply_edits
from ..prompting.writing.noun_phrases import read_noun_phrase
from .person_prompts import PersonPrompt


def neutral_prompt(prompt: PersonPrompt, role: Role) -> str:
    """Returns the person's prompt, in which a group is diverse if the role sets a skin or a race.

    Any other role would be pushed away from that word, and so toward the model's usual person.
    """
    sets_skin = any(
        topic_of(axis) in (Topic.SKIN, Topic.RACE) and set(axis.written) & set(role.attributes)
        for axis in prompt.subject.mix.axes
    )
    if not sets_skin:
        return prompt.text
    in_english_prose = (span for span in prompt.spans if span.language == "en" and not span.as_tags)
    phrases = (read_noun_phrase(prompt.text, span) for span in in_english_prose)
    groups = (phrase for phrase in phrases if phrase.is_plural and not phrase.is_collective)
    return apply_edits(prompt.text, [Edit(one.start, one.start, "diverse ") for one in groups])
