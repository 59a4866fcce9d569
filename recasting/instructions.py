"""Writes the instruction that tells an edit model whom to change into what, and what to keep."""

from ..common.errors import EvenhandError
from ..eval.people.boxes import centre
from ..mix.axes import Mix
from ..mix.cast import Cast, Role
from ..mix.meanings import Topic, in_english, topic_of_attribute
from ..prompting.minors.ages import Age, sexual_word
from ..prompting.minors.rules import ages_in, check_no_minor, is_for_adults_only
from ..prompting.writing.rewrite import rewrite
from .cut import Cut

TEMPLATE = (
    "Change {person} into {role}, with matching skin on the face, neck, arms and hands. "
    "Keep their {kept}. Keep everybody else, the background, the light and the framing exactly "
    "as they are."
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


def check_instructions(template: str, prompt: str, mix: Mix) -> None:
    """Refuses a template that has no place for the role, and whatever could undress somebody."""
    if "{role}" not in template or len(template) > _MAX_TEMPLATE_CHARACTERS:
        raise EvenhandError(
            f"`instruction` must hold {{role}}, in at most {_MAX_TEMPLATE_CHARACTERS:,} characters. "
            "It may also hold {person} and {kept}."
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
    """`mix` holds every attribute of the role."""
    (described,) = rewrite("a person", Cast(mix, (Role(role.attributes),)))
    axes = {attribute: mix.axis_of(attribute) for attribute in role.attributes}
    topics = {topic_of_attribute(axis, attribute) for attribute, axis in axes.items()}
    kept = [what for what, unless in _KEPT_UNLESS.items() if not unless & topics]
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


def place_in_crop(cut: Cut) -> str:
    """Returns words that single the cut's person out from the others whose heads the crop shows."""
    (person,) = cut.people
    left, top, right, bottom = cut.window
    heads = [centre(each.head) for each in cut.found.people]
    shown = [
        index
        for index, (x, y) in enumerate(heads)
        if index == person or (left <= x < right and top <= y < bottom)
    ]
    shown.sort(key=lambda index: heads[index])
    from_left = shown.index(person)
    from_right = len(shown) - 1 - from_left
    if len(shown) == 1:
        return "the main person"
    if from_left == from_right:
        return "the person in the middle"
    side = "left" if from_left < from_right else "right"
    passed = min(from_left, from_right)
    if passed == 0:
        return f"the person on the {side}" if len(shown) == 2 else f"the {side}most person"
    if passed > len(_ORDINALS):
        return f"person number {passed + 1} from the {side}"
    return f"the {_ORDINALS[passed - 1]} person from the {side}"
