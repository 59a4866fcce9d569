"""Tells a mention that describes a person from one in a heading, a label or an instruction."""

import re
from enum import IntEnum

from .json_outline import string_at
from .mentions import Mention

_LOOK_BACK = 300  # characters
_MANNERS = frozenset(
    "aesthetic atmosphere vibe vibes style energy material jeans hat boots costume outfit cosplay "
    "proportions curls".split()
)
# As in "a 'diva' or influencer aesthetic".
_OTHER_MANNER = re.compile(r"['\u2019]? (?:or|/) '?(?:[\w'-]+ ){1,2}(?:aesthetic|vibe|style)")
_LEAD_TO_A_LIKENESS = frozenset("like resembling resembles if".split())
_JSON_KEY = re.compile(r'"([\w -]{1,60})"\s{0,3}:\s{0,3}"[^"]*$')
_IDENTIFYING_KEY = re.compile(
    r"(?:.*[_ -])?(?:id|key|ref|label|title|file|filename|task|mode|colou?r)"
)
_JOINED_WORDS = re.compile(r'"\w{1,40}_$')  # as in "focus_on_subject"
_CLASSIFYING_KEY = re.compile(r"(?:.*[_ -])?(?:type|name|kind|class|category|role|gender|sex)")
_DESCRIBING_KEY = re.compile("subject|person|prompt|descri|character|identity|scene|appearance")
_SIDE_KEY = re.compile("camera|light|focus|framing|composition|angle|style|mood|note|background")
_START_OF_A_LABEL = re.compile(r"(?:^|[\n.;|])[\W\d]*(?:[\w/&-]+ ){0,2}$")
_END_OF_A_LABEL = re.compile(r"(?:[ /][\w&/]+){0,2}(?: \([^()]{0,30}\))?[*\]]{0,2}:(?![\d.:])")
_REST_OF_A_HEADING = re.compile(r"(?: [A-Za-z&]+){1,3}[*\]]{0,2}[:\n]")
_START_OF_A_HEADING = re.compile(r"(?:^|\n)[ \t]*#{1,6} [^\n]*$")
_SPEECH = re.compile(r" *\n[\u201c\u300c]")  # on the line after its speaker's name
_INSTRUCTION = re.compile(
    r"(?:^|[\n.;:\"])\W*(?:keep|preserve|maintain|ensure|make sure|do not|don't|never|avoid|retain|"
    r"focus|you are|act as|analy[sz]e|match)\b[^\n.;:]*$",
    re.IGNORECASE,
)


class Placement(IntEnum):
    """Where a mention stands. The lower its number, the better it is to write beside."""

    DESCRIPTION = 0
    ASIDE = 1
    """In a remark, such as a possessive, or a JSON field about the camera."""
    LABEL = 2
    """In a heading, before a colon, or in a JSON field such as "type"."""
    INSTRUCTION = 3
    IDENTIFIER = 4
    """In a JSON field such as "id", which must stay as it is."""


def is_a_manner(mention: Mention, prompt: str) -> bool:
    """Whether the noun only names a look, as in 'gamer aesthetic' or 'boyfriend jeans'."""
    following = mention.phrase.words[mention.noun_index + 1 : mention.noun_index + 2]
    is_one_of_two = _OTHER_MANNER.match(prompt, mention.noun.end)
    return bool(is_one_of_two) or any(word.text in _MANNERS for word in following)


def is_a_likeness(mention: Mention) -> bool:
    """Whether it is like the noun of 'posed like a queen' or 'as if a friend took it'."""
    return not _LEAD_TO_A_LIKENESS.isdisjoint(mention.phrase.lead[-2:])


def is_in_a_heading(mention: Mention, prompt: str) -> bool:
    """Whether the noun only says what a heading is about, as in 'Character Features:'."""
    is_last = mention.noun is mention.phrase.words[-1]
    if is_last or not _REST_OF_A_HEADING.match(prompt, mention.noun.end):
        return False
    return placement_of(mention, prompt) == Placement.LABEL


def is_in_a_remark(mention: Mention, prompt: str) -> bool:
    """Whether it is under a JSON key such as "lighting" or "outfit", which brings nobody in."""
    value = string_at(prompt, mention.noun.start)
    return bool(value and value.is_a_remark)


def is_a_whole_field(mention: Mention, prompt: str) -> bool:
    """Whether its phrase is all of a JSON value, as in '"role": "tall woman"'."""
    value = string_at(prompt, mention.noun.start)
    if not value or not value.path or not _CLASSIFYING_KEY.fullmatch(value.path[-1]):
        return False
    is_all_of_it = (value.start, value.end) == (mention.words[0].start, mention.noun.end)
    return is_all_of_it and "_" not in prompt[value.start : value.end]


def placement_of(mention: Mention, prompt: str) -> Placement:
    noun = mention.noun
    before = prompt[max(0, noun.start - _LOOK_BACK) : noun.start]
    field = _JSON_KEY.search(before)
    key = field[1].lower() if field else ""
    is_in_a_setting = noun.text == "subject" and bool(_JOINED_WORDS.search(before))
    if is_in_a_setting or _IDENTIFYING_KEY.fullmatch(key):
        return Placement.IDENTIFIER
    if _INSTRUCTION.search(before):
        return Placement.INSTRUCTION
    has_article = bool({"a", "an"} & set(mention.phrase.lead))
    is_before_a_colon = _END_OF_A_LABEL.match(prompt, noun.end) and _START_OF_A_LABEL.search(before)
    names_a_speaker = _SPEECH.match(prompt, noun.end) and _START_OF_A_LABEL.search(before)
    if _START_OF_A_HEADING.search(before) or (names_a_speaker and not mention.phrase.lead):
        return Placement.LABEL
    if (is_before_a_colon or _CLASSIFYING_KEY.fullmatch(key)) and not has_article:
        return Placement.LABEL
    is_in_a_side_field = _SIDE_KEY.search(key) and not _DESCRIBING_KEY.search(key)
    if (
        noun.is_possessive
        or is_a_manner(mention, prompt)
        or is_a_likeness(mention)
        or is_in_a_side_field
    ):
        return Placement.ASIDE
    return Placement.ASIDE if is_in_a_remark(mention, prompt) else Placement.DESCRIPTION
