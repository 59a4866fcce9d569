"""Describes a person whom the prompt only implies, in its prose, its tags or its JSON."""

import re

from ..reading.json_outline import objects_for_people, outermost_object, string_at
from ..reading.main_person import is_the_main_person
from ..reading.person_nouns import BABIES, CHILDREN, is_among
from ..reading.syntax import prose_of
from . import word_lists as lists
from .descriptions import Description
from .edits import Edit
from .grammar import without_article
from .groups import as_noun_phrase, as_predicate
from .json_fields import is_in_the_object_of_another, object_of, write_fields
from .noun_phrases import NounPhrase
from .sentences import add_sentence, end_of_text, is_json, json_key_at
from .tags import tags_of
from .tails import closing_comma
from .terms import Slot

_KEY_FOR_SOMETHING_ELSE = re.compile(
    r"(?<![a-z])(?:id|age|gender|sex|focus|framing|perspective|angle|lens|camera|lighting|position"
    r"|layout|highlights|shadows|texture|eyes|nose|lips)(?![a-z])"
)
_SUBJECT_FIELD = re.compile(
    r'"(?:(?:main|primary)[_ ])?(?:subject|person|character)s?(?:[_ ](?:details|description))?"'
    r'\s*:\s*(?:\[\s*)?"',
    re.IGNORECASE,
)
_TEXT_FIELD = re.compile(
    r'"(?:(?!negative)\w*prompt|description|tags)"\s*:\s*(?:\[\s*)?"', re.IGNORECASE
)
# A 'portrait' that can be followed by 'of a woman'.
_PORTRAIT = re.compile(
    r"\b(?:portrait|headshot|selfie)(?=[,.]| (?:with|in|on|at|wearing|standing|sitting|looking)\b|$)",
    re.IGNORECASE,
)
_FULL_STOP = re.compile(r"(?<=[a-z)]{2})[.!](?=\s|$)")
_PRONOUNS = {
    "She": re.compile(r"\b(?:she|her)\b", re.IGNORECASE),
    "He": re.compile(r"\b(?:he|his|him)\b", re.IGNORECASE),
}
_BODY_PART = re.compile(r" (?:body|face|skin|head|torso|hands?|eyes?)\b", re.IGNORECASE)
_PROSE = re.compile(r"^(?:An?|The) |\b(?i:she|he)\b")
_MOST_WORDS_IN_A_TAG = 5
_FEWEST_COMMAS_OF_TAGS = 3
_OPENING = 160  # characters, within which a 'portrait' names the whole picture


def write_implied(prompt: str, position: int, description: Description) -> list[Edit]:
    """Returns the edits that bring the person in. `position` is where the user's own text starts."""
    if is_json(prompt) and (edit := _in_json(prompt, description)):
        return [edit]
    return [_in_text(prompt, position, description)]


def write_elsewhere(prompt: str, phrase: NounPhrase, description: Description) -> Edit | None:
    """Describes a person whose noun is no place for it, as in 'sharp focus on the subject'.

    It returns None if the noun is a good place.
    """
    if phrase.is_plural:
        return None
    is_brought_in = any(slot is Slot.GENDER for _, slot in phrase.modifiers)  # 'a male subject'
    is_only_referred_to = (phrase.noun.text == "subject" and not is_brought_in) or (
        phrase.noun.text == "human" and _BODY_PART.match(prompt, phrase.noun.end)
    )
    key = json_key_at(prompt, phrase.start)
    is_misplaced = key and (is_only_referred_to or _KEY_FOR_SOMETHING_ELSE.search(key))
    value = string_at(prompt, phrase.start)
    is_a_remark = value and value.is_a_remark
    is_in_anothers = is_in_the_object_of_another(prompt, phrase)
    if (is_misplaced or is_a_remark or is_in_anothers) and (target := object_of(prompt, phrase)):
        return write_fields(prompt, target, description)
    if is_misplaced or (value and value.is_about_a_detail):
        is_main = is_the_main_person(prompt, phrase.noun.start)
        return _in_json(prompt, description) if is_main else None
    if is_only_referred_to and not prompt.startswith(":", phrase.noun.end):
        return add_sentence(prompt, phrase.end, sentence_about(prompt, description))
    return None


def _in_json(prompt: str, description: Description) -> Edit | None:
    """Writes in the subject's field, or else in the prompt's own text, or else in a new field."""
    if objects := objects_for_people(prompt):
        return write_fields(prompt, objects[0], description)
    if field := _SUBJECT_FIELD.search(prompt):
        return add_sentence(prompt, field.end(), sentence_about(prompt, description))
    for field in _TEXT_FIELD.finditer(prompt):
        depth = prompt.count("{", 0, field.start()) - prompt.count("}", 0, field.start())
        if depth <= 1 or "prompt" in field[0].lower():  # a deeper description may be the wall's
            return _in_text(prompt, field.end(), description)
    whole = outermost_object(prompt)
    return write_fields(prompt, whole, description) if whole else None


def _in_text(prompt: str, start: int, description: Description) -> Edit:
    prose = prose_of(prompt).text
    end = end_of_text(prompt, start)
    portrait = _PORTRAIT.search(prose, start, end)
    if portrait and portrait.start() < start + _OPENING and description.text_in(Slot.GENDER):
        person = as_noun_phrase(description, "person")
        closing = closing_comma(prompt, portrait.end()) if " with " in person else ""
        return Edit(portrait.end(), portrait.end(), f" of {person}{closing}")
    first_item = re.split("[,\n]", prose[start:end])[0]
    is_a_tag = len(first_item.split()) <= _MOST_WORDS_IN_A_TAG and not _PROSE.search(first_item)
    if not is_a_tag or _FULL_STOP.search(prose, start, end):
        return add_sentence(prompt, start, sentence_about(prompt, description))
    return Edit(start, start, _as_tags(description))


def is_a_list_of_tags(prompt: str, position: int) -> bool:
    """Whether commas part the text from here on into many items, and no full stop into sentences."""
    text = prose_of(prompt).text[position : end_of_text(prompt, position)]
    return text.count(",") >= _FEWEST_COMMAS_OF_TAGS and not _FULL_STOP.search(text.rstrip(". "))


def sentence_about(prompt: str, description: Description, noun: str = "") -> str:
    """Returns a sentence that describes the person, whom the prompt may call by a noun."""
    pronoun = {"female": "She", "male": "He"}.get(noun)
    noun = "" if pronoun or noun in ("human", *lists.NOUNS_FOR_ANYBODY) else noun
    has_a_predicate = description.adjectives or description.text_in(Slot.DESCENT)
    needs_a_noun = description.text_in(Slot.GENDER) and not is_among(noun, CHILDREN | BABIES)
    if needs_a_noun or not has_a_predicate:
        return f"The {noun or 'subject'} is {as_noun_phrase(description, 'person')}"
    pronouns = (
        [pronoun] if pronoun else [one for one, forms in _PRONOUNS.items() if forms.search(prompt)]
    )
    who = pronouns[0] if len(pronouns) == 1 and not noun else f"The {noun or 'person'}"
    return f"{who} is {as_predicate(description)}"


def _as_tags(description: Description) -> str:
    """With a gender, the adjectives and a noun make one tag, such as 'elderly Black woman'."""
    if not description.text_in(Slot.GENDER):
        return ", ".join([*tags_of(description), ""])
    adjectives = description.having(description.adjectives)
    others = description.having(term for term in description.terms if term not in adjectives.terms)
    return ", ".join([without_article(as_noun_phrase(adjectives, "person")), *tags_of(others), ""])
