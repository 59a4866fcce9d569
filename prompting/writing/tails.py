"""Words what follows a noun, such as 'with glasses in a wheelchair', and joins it to the prompt."""

import re

from ..reading.lexicon import classify
from ..reading.word_kinds import WordKind
from ..reading.words import DETERMINERS, FUNCTION_WORDS
from . import word_lists as lists
from .descriptions import Description
from .edits import Edit
from .grammar import for_several, is_only_a_person, is_participle, is_worn, listed
from .noun_phrases import words_after
from .terms import Slot, Term
from .word_order import PromptWord

_TEXT_GOES_ON = re.compile(r" +[\w(\[{]")
_LIST_GOES_ON = re.compile(r"(?:(?! (?:in|on|at|with|\w+ing) )[^.;:\n\"]){0,90}?,? and ")
_WORDS_OF_AN_OBJECT = 6
_WOULD_ATTACH = frozenset({"with", "holding", "carrying", "cradling"})


def tail_of(description: Description, is_plural: bool = False) -> str:
    """Returns all that follows the noun, from its first space or comma, with no comma at its end."""
    attached, set_off = _phrases(_with_glasses_as_clothing(description), is_plural)
    return "".join(f" {phrase}" for phrase in attached) + "".join(f", {item}" for item in set_off)


def write_tail(prompt: str, position: int, description: Description, is_plural: bool) -> list[Edit]:
    """Returns the edits that put the tail at a position, as one with the prompt's own 'with ...'."""
    following = words_after(prompt, position, _WORDS_OF_AN_OBJECT)
    next_word = following[0].text if following else ""
    edits = []
    description = _with_glasses_as_clothing(description)
    shared = _slot_that_goes_on(following)
    if shared and description.texts_in(shared):
        items = _texts(description, shared, is_plural)
        edits.append(_put_first_in_list(prompt, following[0].end, items))
        description = description.without(shared)

    if shared is Slot.CLOTHING and next_word == "in":
        description = description.having(map(_using, description.terms))

    attached, set_off = _phrases(description, is_plural, next_word)
    if attached and next_word == "with" and description.texts_in(Slot.FEATURE):
        # In 'a doctor with a patient', a second 'with' would not be heard as a new start.
        features = listed(_texts(description, Slot.FEATURE, is_plural))
        attached, set_off = _phrases(description.without(Slot.FEATURE), is_plural, next_word)
        set_off.insert(0, f"who {'have' if is_plural else 'has'} {features}")
    tail = "".join(f" {phrase}" for phrase in attached) + "".join(f", {item}" for item in set_off)
    has_two_verbs = description.texts_in(Slot.ACTION) and is_participle(next_word)
    has_two_lists = edits and next_word == "wearing" and description.texts_in(Slot.FEATURE)
    if set_off or has_two_verbs or has_two_lists:
        tail += closing_comma(prompt, position)
    return [Edit(position, position, tail), *edits] if tail else edits


def terms_that_crowd(prompt: str, position: int, description: Description) -> list[Term]:
    """Returns the terms that need a sentence, as in 'of average build in a hijab taking a pulse'.

    Inside a sentence, one phrase can follow the noun. None can before the prompt's own 'with' or
    'holding', which would seem to belong to that phrase.
    """
    following = words_after(prompt, position, _WORDS_OF_AN_OBJECT)
    description = _with_glasses_as_clothing(description)
    slots = {Slot.FEATURE, Slot.PLACE, Slot.CLOTHING} - {_slot_that_goes_on(following)}
    terms = [term for term in description.terms if term.slot in slots and not term.is_literal]
    phrases = len({term.slot for term in terms}) + bool(description.texts_in(Slot.DESCENT))
    return terms if following and (following[0].text in _WOULD_ATTACH or phrases > 1) else []


def closing_comma(prompt: str, position: int) -> str:
    """Returns the comma that ends an insertion, if the sentence goes on after it."""
    return "," if text_goes_on(prompt, position) else ""


def text_goes_on(prompt: str, position: int) -> bool:
    return bool(_TEXT_GOES_ON.match(prompt, position))


def _with_glasses_as_clothing(description: Description) -> Description:
    """'In a hijab and glasses' is one phrase, where 'in a hijab with glasses' is two."""
    if description.texts_in(Slot.PLACE):  # 'with glasses in a wheelchair' puts them in it
        worn: tuple[str, ...] = lists.EYEWEAR + lists.HEARING_AIDS
    else:
        worn = lists.EYEWEAR if description.texts_in(Slot.CLOTHING) else ()
    eyewear = [term for term in description.terms if term.text in worn and not term.is_literal]
    others = [term for term in description.terms if term not in eyewear]
    return description.having([*others, *(Term(Slot.CLOTHING, term.text) for term in eyewear)])


def _phrases(
    description: Description, is_plural: bool, next_word: str = ""
) -> tuple[list[str], list[str]]:
    """Returns the phrases that follow the noun directly, and those that stand between commas."""
    features = listed(_texts(description, Slot.FEATURE, is_plural))
    clothing = listed(_texts(description, Slot.CLOTHING, is_plural))
    places = _texts(description, Slot.PLACE, is_plural)
    actions = description.texts_in(Slot.ACTION)
    descent = " and ".join(description.texts_in(Slot.DESCENT)).replace(" and of ", " and ")
    attached = [descent] if descent else []
    if clothing and not places and (features or next_word != "in"):
        attached.append(f"in {clothing}")
    elif clothing:
        actions.insert(0, f"wearing {clothing}")
    if features:
        attached.append(f"with {features}")
    attached += places
    set_off = description.texts_in(Slot.ASIDE)
    if actions and (features or places):
        set_off.insert(0, listed(actions))
    elif actions:
        attached.append(listed(actions))
    return attached, set_off


def _using(term: Term) -> Term:
    """Before 'in a white coat', 'in a wheelchair' would seem to wear the coat."""
    if term.slot is not Slot.PLACE or not term.text.endswith(tuple(lists.AIDS_USED)):
        return term
    return Term(Slot.ASIDE, term.text.replace("in ", "using ", 1))


def _texts(description: Description, slot: Slot, is_plural: bool) -> list[str]:
    return [
        for_several(term.text) if is_plural and not term.is_literal else term.text
        for term in description.terms
        if term.slot is slot
    ]


def _slot_that_goes_on(following: list[PromptWord]) -> Slot | None:
    """Returns the slot of the prompt's own next phrase, if more can be listed in that phrase."""
    if len(following) < 2:
        return None
    lead, *rest = (word.text for word in following)
    thing = []
    for word in rest:
        if word in FUNCTION_WORDS and word not in DETERMINERS:
            break
        thing.append(word)
    if lead == "wearing" or (lead == "in" and any(map(is_worn, thing))):
        return Slot.CLOTHING
    if lead != "with" or not thing:
        return None
    return None if _is_company(thing) else Slot.FEATURE


def _is_company(words: list[str]) -> bool:
    """Whether the words name a person or an animal, as 'a young patient' does."""
    last_flags = classify(words[-1])
    is_a_noun = words[0] in DETERMINERS or not last_flags & WordKind.ADJECTIVE
    if last_flags & (WordKind.BODY | WordKind.GOODS) or words[-1] in lists.COLOURS:
        return False
    if is_a_noun and last_flags & (WordKind.PERSON | WordKind.ANIMAL):
        return True
    return any(map(is_only_a_person, words))


def _put_first_in_list(prompt: str, position: int, items: list[str]) -> Edit:
    """Adds items after a 'with' or a 'wearing', with an 'and' unless the prompt's list has one."""
    joint = "," if _LIST_GOES_ON.match(prompt, position) else " and"
    return Edit(position, position, f" {', '.join(items)}{joint}")
