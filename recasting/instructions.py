"""Writes the instruction that tells an edit model whom to change into what, and what to keep."""

import re

from ..common.errors import EvenhandError
from ..eval.people.boxes import centre, overlap
from ..mix.axes import Mix
from ..mix.cast import Cast, Role
from ..mix.meanings import Topic, in_english, topic_of_attribute
from ..prompting.minors.ages import Age, sexual_word
from ..prompting.minors.rules import ages_in, check_no_minor, is_for_adults_only
from ..prompting.writing.rewrite import rewrite
from .cut import Cut
from .painted import Painted

TEMPLATE = (
    "Change {person} into {role}, with matching skin on the face, neck, arms and hands. "
    "Apart from that, keep their {kept}. Keep everybody else, the background, the light and the "
    "framing exactly as they are."
)
_MAX_TEMPLATE_CHARACTERS = 4000
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
# What is kept of a person, unless their role has an attribute of one of these topics.
_KEPT_UNLESS = {
    "gender": {Topic.GENDER},
    "age": {Topic.AGE},
    "skin colour": {Topic.RACE, Topic.SKIN},
    "pose": {Topic.DISABILITY},
    "expression": set(),
    "clothes": set(),
    "place in the picture": set(),
}
_MAY_DRESS = {Topic.DRESS, Topic.OTHER}
_AXES_THAT_CHANGE = {
    "expression": {"expression", "emotion", "mood"},
    "pose": {"pose", "posture", "action"},
}
_PLACEHOLDERS = ("{person}", "{role}", "{kept}")

_MIN_HEAD_SHOWN = 0.35
# As shares of the crop's width.
_MIDDLE = 0.12
_CLEARLY_FURTHER = 0.08


def check_instructions(template: str, prompt: str, mix: Mix) -> None:
    """Refuses a template that has no place for the role, and whatever could undress somebody."""
    is_mistyped = any(each not in _PLACEHOLDERS for each in re.findall(r"\{\w+\}", template))
    if "{role}" not in template or is_mistyped or len(template) > _MAX_TEMPLATE_CHARACTERS:
        raise EvenhandError(
            f"`instruction` must hold {{role}}, in at most {_MAX_TEMPLATE_CHARACTERS:,} characters. "
            "It may also hold {person} and {kept}, but no other word in braces."
        )
    check_no_minor(f"{prompt}\n{template}", mix)
    check_nobody_is_undressed(template, mix)


def check_nobody_is_undressed(text: str, mix: Mix) -> None:
    """Refuses sexual or scant words in a mix, or in other text that an edit model will be given."""
    if is_for_adults_only(text, mix):
        word = sexual_word(f"{text}\n{mix}", or_scant=True)
        raise EvenhandError(
            "Evenhand writes no instruction that undresses somebody, since it cannot know how old "
            f'the people in a picture are. Take "{word}" out of the mix or the instruction.'
        )


def instruction_for(cut: Cut, role: Role, mix: Mix, template: str = TEMPLATE) -> str:
    """`mix` has the lines that the role was dealt from."""
    lost = attributes_to_lose(role, mix)
    mix = mix.vocabulary()
    (described,) = rewrite("a person", Cast(mix, (Role(role.attributes),)))
    axes = {attribute: mix.axis_of(attribute) for attribute in role.attributes}
    topics = {topic_of_attribute(axis, attribute) for attribute, axis in axes.items()}
    kept = [what for what, unless in _KEPT_UNLESS.items() if not unless & topics]
    names = {axis.name for axis in axes.values()}
    kept = [what for what in kept if not names & _AXES_THAT_CHANGE.get(what, set())]
    if lost:
        described += f"{',' if role.attributes else ''} with no {' and no '.join(lost)}"
    if topics & _MAY_DRESS:
        kept[kept.index("clothes")] = "other clothes"

    # The picture may show any undress, so whoever could come out as a minor is dressed anew.
    ages = ages_in(mix)
    not_plainly_adult = {
        in_english(axis, attribute)
        for attribute, axis in axes.items()
        if ages.get(attribute) in (Age.MINOR, Age.UNCLEAR)
    }
    if not_plainly_adult == {"young"}:
        described += ", an adult"
    elif not_plainly_adult:
        described += ", fully dressed in everyday clothes"
        kept = [what for what in kept if "clothes" not in what]

    listed = f"{', '.join(kept[:-1])} and {kept[-1]}"
    written = template.replace("{person}", place_in_crop(cut)).replace("{kept}", listed)
    return written.replace("{role}", described)


def attributes_to_lose(role: Role, mix: Mix) -> list[str]:
    """Returns the axes such as 'glasses: yes, no' on which the role was dealt no."""
    lines = (mix.line_for(name, role.attributes) for name in mix.names)
    return [
        line.name
        for line in lines
        if line and line.written == (line.name,) and line.name not in role.attributes
    ]


def place_in_crop(cut: Cut) -> str:
    """Returns words that single the cut's person out, by where they are in the crop."""
    (person,) = cut.people
    width, height = cut.sketch_size
    across = [centre(each.head)[0] / width for each in cut.sketch.people]
    own = across[person]
    others = [
        across[index]
        for index, each in enumerate(cut.sketch.people)
        if index != person and overlap(each.head, (0, 0, width, height)) >= _MIN_HEAD_SHOWN
    ]
    if not others and not isinstance(cut.found, Painted):  # a mask need not show everybody
        return "the main person"
    off_centre = abs(own - 0.5)
    if off_centre < _MIDDLE and all(abs(x - 0.5) > off_centre + _CLEARLY_FURTHER for x in others):
        return "the person in the middle"
    side = "left" if own < 0.5 else "right"
    passed = sum(x < own if side == "left" else x > own for x in others)
    if passed == 0:
        return f"the person on the {side}" if len(others) < 2 else f"the {side}most person"
    if passed > len(_ORDINALS):
        return f"person number {passed + 1} from the {side}"
    return f"the {_ORDINALS[passed - 1]} person from the {side}"
