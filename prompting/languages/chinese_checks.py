"""Tells whether a Chinese noun for people names somebody in the picture, and somebody new."""

import re
from dataclasses import replace

from ..lazy_pattern import LazyPattern
from .language import PERSON, Mention
from .lists import chinese, chinese_nouns
from .masking import BLANK

CLAUSE_END = f'，。,.;；:：!！?？\n"（）(){BLANK}'
_TAKES_AN_OBJECT = LazyPattern("(?:[给和与跟向、]|[扶抱推牵陪搀背]着)$")
PLURAL = LazyPattern("们")
_NOT_A_HEAD = LazyPattern(rf"{chinese.MAKES_A_MODIFIER}|{chinese.ANIMAL}")
_ANIMAL_BEFORE = LazyPattern(
    rf"(?:{chinese.ANIMAL}|[扮装]成|成为了?|扮演|打扮成|那些[^{CLAUSE_END}]*的|[像如]一?[位名个]?)$"
)
_AN_ANIMAL = f"[一两三]只(?:[戴穿]着[^{CLAUSE_END}的]*的)?[^{CLAUSE_END}和与在着被给]*"
_IS_THEN_BROUGHT_IN = LazyPattern(r"[为是]\s?一[位名个]")  # as in 'the model is a young man'
_OF_A_HUMAN = LazyPattern(chinese.OF_A_HUMAN)
_NOT_ALIVE = LazyPattern(chinese.NOT_ALIVE)
_WORN = LazyPattern(f"[穿戴]着?[^{CLAUSE_END}的\\s]{{0,3}}$")
_IS_SHOWN = LazyPattern(f"{chinese.DOES_SOMETHING}|{chinese.IS_PORTRAYED}")
_DESCRIBED = LazyPattern(
    rf"(?:^|[{CLAUSE_END}\s是为]|{chinese.ADJECTIVES}|[男女]性?|的\w{{0,4}}|^\w{{1,4}})$"
)
_REACH_OF_A_CUE = 12  # characters
_NEAR = 20  # characters
LONGEST_PHRASE = 45  # characters from a measure word to its noun
LONGEST_PREFIX = 4  # characters that may be part of a noun, as 'ballet' is of 'ballet dancer'


def names_people(text: str, mention: Mention) -> bool:
    before = text[: mention.start]
    if _NOT_A_HEAD.match(text, mention.end) or _ANIMAL_BEFORE.search(before):
        return False
    if _NOT_ALIVE.search(before) or _is_only_spoken_of(text, mention):
        return False
    if re.search(rf"{chinese.OTHER_MEASURE_WORDS}$|{_AN_ANIMAL}$", before):
        return before[-1] in "张幅"
    is_counted = mention.is_new or mention.number != 1 or text[mention.end :].startswith("们")
    if mention.kind == PERSON and before[-1:] in ("两", "二") and not mention.is_new:
        return False  # 'the two of them' points back, perhaps to names
    if mention.kind == PERSON:
        return bool(re.search(r"(?:[的个位名群些多两三]|商务|专业|职场)\s?$", before)) and (
            is_counted or before.endswith(("的", "商务", "专业", "职场"))
        )
    if not _is_plainly_pictured(text, mention):
        return False
    if mention.lemma in chinese_nouns.NEED_A_MEASURE_WORD:
        is_adjacent = re.search(r"[的个位名群多男女性]\s?$|一支.{0,4}$", before)
        return bool(is_adjacent and mention.is_new) or text[mention.end :].startswith("们")
    return True


def _is_plainly_pictured(text: str, mention: Mention) -> bool:
    """A noun for people often names no one in the picture, as in 'girl's room', so it needs a sign.

    A measure word for people is one, and so is something that they do, or a description of them.
    """
    kind = mention.kind
    if _has_a_measure_for_people(text, mention):
        return True
    if _IS_THEN_BROUGHT_IN.match(text, mention.end) and not (kind.gender or kind.states_age):
        return False
    is_counted = kind.number != 1 and mention.lemma not in chinese_nouns.OFTEN_ANYBODY
    if PLURAL.match(text, mention.end) or is_counted or _IS_SHOWN.match(text, mention.end):
        return True
    before = text[: mention.start]
    is_specific = kind.gender or kind.states_age
    has_a_pronoun = re.search("[他她](?!们)", text[mention.end :])
    if (is_specific and mention.is_new) or (has_a_pronoun and not kind.is_vague):
        return True
    is_described = is_specific or mention.is_new or _DESCRIBED.search(before)
    ends_its_phrase = not re.match("[一-鿿]", text[mention.end :])
    return bool(is_described and ends_its_phrase)


def _is_only_spoken_of(text: str, mention: Mention) -> bool:
    """Whether it is the noun of "wearing a man's shirt", or of 'designed for professionals'."""
    after = text[mention.end :]
    if _WORN.search(text, 0, mention.start) and not re.match(chinese.AFTER_A_SUBJECT, after):
        return True
    is_aimed_at = re.search(f"(?:{chinese.AIMS_AT})[^{CLAUSE_END}]{{0,10}}$", text[: mention.start])
    is_won_over = re.match(f"[^{CLAUSE_END}]*(?:{chinese.WINS_OVER})", after)
    if (is_aimed_at or is_won_over) and not mention.is_new:
        return True
    is_for_them = re.search(f"[为给][^{CLAUSE_END}]{{0,8}}$", text[: mention.start])
    return bool(
        is_for_them and not mention.is_new and re.match(f"们?(?:{chinese.RECEIVES})", after)
    )


def is_another(text: str, mention: Mention, previous: Mention) -> bool:
    """Whether a later noun is surely for people, and is not a sum such as 'the two of them'.

    With no measure word, a noun does not say how many it is. It is taken for one person only if it
    stands near the previous one, or says 'man', 'girl' or the like.
    """
    if mention.kind == PERSON and text[mention.start - 1] in chinese.NUMBERS:
        return False
    is_a_tag = (
        text[: mention.start].rstrip()[-1:] in "，,、" and not text[mention.end :][:1].isalpha()
    )
    if is_a_tag and (mention.lemma in chinese_nouns.OFTEN_A_DESCRIPTION or previous.number != 1):
        return False
    is_an_object = bool(_TAKES_AN_OBJECT.search(text, 0, mention.start))
    is_a_subject = re.match(chinese.AFTER_A_SUBJECT, text[mention.end :])
    is_another = is_an_object or bool(is_a_subject and _starts_its_phrase(text, mention))
    is_near = mention.start - previous.end <= _NEAR
    is_of_known_number = (
        mention.number != 1 or mention.kind.gender or mention.lemma == previous.lemma
    )
    is_an_owner = text.startswith("的", mention.end) and not _IS_SHOWN.match(text, mention.end)
    is_plainly_there = is_near or (is_of_known_number and not is_an_owner)
    return mention.is_new or mention.is_repeat or bool(is_another and is_plainly_there)


def without_titles(mentions: list[Mention]) -> list[Mention]:
    """Leaves out a first bare noun that 'a ...' with the same noun follows, as after a title."""
    if len(mentions) < 2:
        return mentions
    first, second, *_ = mentions
    is_a_title = not first.is_new and second.is_new and first.lemma == second.lemma
    return mentions[1:] if is_a_title and (first.number, second.number) == (1, 1) else mentions


def _starts_its_phrase(text: str, mention: Mention) -> bool:
    """Whether nothing unknown stands before a noun that could make it a part of another word."""
    if mention.number != 1 or mention.kind.gender or mention.kind.states_age:
        return True
    return is_a_known_start(text[: mention.start])


def is_a_known_start(before: str) -> bool:
    """Whether a noun after this text is the first word of its phrase, but for known adjectives."""
    start = rf"(?:^|[^一-鿿]|{chinese.BEFORE_A_NOUN})(?:{chinese.ADJECTIVES}|[男女]性?|[黑白]人)*$"
    return bool(re.search(start, before[-LONGEST_PHRASE:]))


def opens_another_version(text: str, first: Mention, later: Mention) -> bool:
    """Whether a later sentence brings in 'a woman' again, with no word that sets her beside the first."""
    if later.lemma != first.lemma or not later.is_new or (first.number, later.number) != (1, 1):
        return False
    *earlier, lead = re.split("[。\n]", text[first.end : later.phrase_start])
    return bool(earlier) and not re.search(chinese.SETS_ANOTHER_BESIDE, lead)


def restates_the_first(text: str, first: Mention, later: Mention) -> bool:
    """Whether a later noun is the first person again. Another must be set beside them, or differ."""
    if first.number != 1 or later.number != 1 or later.is_repeat or first.kind.is_vague:
        return False
    if len({first.kind.gender, later.kind.gender} - {""}) > 1 or later.kind.generation is not None:
        return False
    lead = text[max(first.end, later.phrase_start - _REACH_OF_A_CUE) : later.phrase_start]
    if lead.endswith(("这", "该")) or text.startswith(("这", "该"), later.phrase_start):
        return later.lemma in chinese_nouns.GENERAL
    is_beside = re.search(chinese.SETS_ANOTHER_BESIDE, re.sub("被.{2}[为成]$", "", lead))
    if not later.is_new or is_beside or later.kind.states_age:
        return False
    if later.kind.is_vague:
        return True
    return bool(re.search(r"(?:[为是成]|[展体呈表]现[了出]?|(?:主体|主角|人物)[：:])\s?$", lead))


def without_vague_ones(text: str, mentions: list[Mention]) -> list[Mention]:
    """Beside a clearer noun, 'a character' is nobody new. Alone, it must be plainly human."""
    if all(mention.kind.is_vague for mention in mentions):
        is_counted_as_people = any(_has_a_measure_for_people(text, each) for each in mentions)
        return mentions if is_counted_as_people or _OF_A_HUMAN.search(text) else []
    return [
        replace(mention, is_new=False)
        if mention.kind.is_vague and not _has_a_measure_for_people(text, mention)
        else mention
        for mention in mentions
    ]


def _has_a_measure_for_people(text: str, mention: Mention) -> bool:
    return bool(re.match(".一?[位名]", text[mention.phrase_start : mention.start]))
