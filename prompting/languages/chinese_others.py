"""Tells whether a later Chinese noun brings in another person, or names an earlier one again."""

import re
from dataclasses import replace

from ..lazy_pattern import LazyPattern
from ..reading.subjects import Kinship
from .chinese_checks import SENTENCE_END, is_a_known_start
from .language import PERSON, Mention, NounKind
from .lists import chinese, chinese_nouns
from .masking import is_json

_TAKES_AN_OBJECT = LazyPattern("(?:[给和与跟向、]|[扶抱推牵陪搀背]着)$")
_PANEL = LazyPattern(
    r"(?:第.[格幕帧张]|(?:分镜|镜头|画面|场景|面板)\s?[\d一二三四五六])[^。另]{0,12}$"
    "|(?:[另中]一[个幅张格]|[顶底中左右上下][部间侧方上下]|[红黄蓝绿黑白]色)的?(?:场景|面板|插画|画面(?![中的左右]))"
    "[^。另旁和与位名]{0,30}$"
)
_SAYS_WHAT_THEY_ARE = LazyPattern(r"(?:[为是成]|[展体呈表]现[了出]?|(?:主体|主角|人物)[：:，])\s?$")
_IS_OR_PLAYS = LazyPattern(
    "(?:[为是]|扮演)[^，。,和与着]{0,10}|[，,]?(?:作为|将[其他她]..[为成])[^，。,和与着]{0,14}"
    "| [穿留戴][^，。,和与]{0,16}的 ?"
)
_LOOK_THE_SAME = LazyPattern("长[相得](?:完全)?(?:相同|一样|一模一样)")
_THEIR_CHILD = LazyPattern("(?<=[他她]的)(?:女儿|儿子)")
_TAG_LIST = LazyPattern(r"(?:[^，,、。]{1,7}[，,、]){9}")
_REACH_OF_A_CUE = 12  # characters
_NEAR = 20  # characters


def is_a_repeat(text: str, earlier: list[Mention], later: Mention) -> bool:
    """Whether a second panel or version of the prompt brings in 'a woman' once more."""
    same = [mention for mention in earlier if mention.lemma == later.lemma]
    if not later.is_new or not same:
        return False
    if re.search(f"(?:多元|不同)的? ?{re.escape(later.lemma)}", text):
        return False
    if _PANEL.search(text[: later.phrase_start]):
        return True
    if (same[0].number, later.number) != (1, 1):
        return False
    if same[0] is earlier[0]:
        return _starts_afresh(text, same[0], later)
    return is_json(text) and '"' in text[same[-1].end : later.start]


def restates_the_first(text: str, first: Mention, later: Mention) -> bool:
    """Whether a later noun is the first person again. Another must be set beside them, or differ."""
    if not first.number or first.number != later.number or later.is_repeat:
        return False
    if len({first.kind.gender, later.kind.gender} - {""}) > 1 or later.kind.generation is not None:
        return False
    if _starts_afresh(text, first, later) and _could_be_their_noun(text, first, later):
        return True
    if first.number > 1:
        return False
    if _IS_OR_PLAYS.fullmatch(text[first.end : later.start]) or _is_the_sitter(text, first, later):
        return True
    lead = text[max(first.end, later.phrase_start - _REACH_OF_A_CUE) : later.phrase_start]
    if lead.endswith(("这", "该")) or text.startswith(("这", "该"), later.phrase_start):
        return later.lemma in chinese_nouns.GENERAL
    is_beside = re.search(chinese.SETS_ANOTHER_BESIDE, re.sub("被.{2}[为成]$", "", lead))
    if later.lemma in chinese_nouns.SITTERS and text.endswith(("为", "是"), 0, later.start):
        return not is_beside
    if not later.is_new or is_beside or later.kind.states_age:
        return False
    return later.kind.is_vague or bool(_SAYS_WHAT_THEY_ARE.search(lead))


def is_another(text: str, mention: Mention, earlier: list[Mention]) -> bool:
    """Whether a later noun is surely for people, and is not a sum such as 'the two of them'.

    With no measure word, a noun does not say how many it is. It is taken for one person only if it
    stands near the previous one, or says 'man', 'girl' or the like.
    """
    previous = earlier[-1]
    if mention.kind == PERSON and text[mention.start - 1] in chinese.NUMBERS:
        return False
    if _sums_them_up(text, mention):
        return False
    crowds = [one.lemma for one in earlier if one.number is None]
    if mention.number != 1 and mention.lemma in crowds:
        return False
    if mention.number is None and _is_an_earlier_crowd(mention, earlier):
        return False
    if _only_describes(text, mention, previous) or _is_one_of_a_pair(mention, earlier):
        return False
    is_an_object = bool(_TAKES_AN_OBJECT.search(text, 0, mention.start))
    is_a_subject = re.match(chinese.AFTER_A_SUBJECT, text[mention.end :])
    is_another = is_an_object or bool(is_a_subject and _starts_its_phrase(text, mention))
    is_near = mention.start - previous.end <= _NEAR
    is_of_known_number = (
        mention.number != 1 or mention.kind.gender or mention.lemma == previous.lemma
    )
    is_portrayed = re.match(chinese.IS_PORTRAYED, text[mention.end :])
    is_an_owner = text.startswith("的", mention.end) and not is_portrayed
    is_plainly_there = is_near or (is_of_known_number and not is_an_owner)
    return mention.is_new or mention.is_repeat or bool(is_another and is_plainly_there)


def without_titles(mentions: list[Mention]) -> list[Mention]:
    """Leaves out a first bare noun that 'a ...' with the same noun follows, as after a title."""
    if len(mentions) < 2:
        return mentions
    first, second, *_ = mentions
    is_a_title = not first.is_new and second.is_new and first.lemma == second.lemma
    counts_them = first.number and second.number and first.number <= second.number
    return mentions[1:] if is_a_title and counts_them else mentions


def with_relatives(text: str, mentions: list[Mention]) -> list[Mention]:
    """Marks the relatives whom their own nouns do not show, so that their roles fit each other."""
    has_a_child = any("孩" in one.lemma for one in mentions)
    return [
        replace(one, number=None)  # 'a family of three' would count the child a second time
        if has_a_child and one.kind.kinship is Kinship.FAMILY
        else replace(one, kind=_as_a_relative(text, one, mentions))
        for one in mentions
    ]


def _as_a_relative(text: str, mention: Mention, mentions: list[Mention]) -> NounKind:
    """Knows two who look the same, a family's members, and a parent before 'her daughter'."""
    kind = mention.kind
    if mention.number == 2 and _LOOK_THE_SAME.search(text, mention.phrase_start, mention.start):
        return replace(kind, kinship=Kinship.TWINS)
    families = [one.start for one in mentions if one.kind.kinship is Kinship.FAMILY]
    if families and ("孩" in mention.lemma or mention.lemma == "幼儿"):
        return replace(kind, generation=0)
    is_a_grown_up = kind.gender and not kind.states_age and mention.lemma in chinese_nouns.GENERAL
    if is_a_grown_up and families and families[0] < mention.start:
        return replace(kind, generation=1)
    later = next((one for one in mentions if one.start > mention.start), None)
    has_a_child = later and _THEIR_CHILD.match(text, later.start)
    return replace(kind, generation=1) if has_a_child and kind.generation is None else kind


def _starts_afresh(text: str, first: Mention, later: Mention) -> bool:
    """Whether it is in a later sentence or field, with no word that sets it beside the first."""
    *sentences, lead = re.split(SENTENCE_END, text[first.end : later.phrase_start])
    return bool(sentences) and not re.search(chinese.SETS_ANOTHER_BESIDE, lead)


def _is_the_sitter(text: str, first: Mention, later: Mention) -> bool:
    """Whether 'a woman' describes the person of a portrait, whom a noun such as 'bride' has named."""
    is_a_portrait = re.search("[肖人]像", text[: first.end + len("的肖像")])
    between = text[first.end : later.phrase_start]
    does_it_for_them = re.match("[为给替帮][她他]", text[later.end :])
    is_beside = does_it_for_them or re.search(
        f"{chinese.SETS_ANOTHER_BESIDE}|着$", between[-_NEAR:]
    )
    is_general = later.lemma in chinese_nouns.GENERAL and first.lemma not in chinese_nouns.GENERAL
    is_a_role = first.kind.generation is None and not first.kind.states_age
    return bool(is_a_portrait and is_general and is_a_role and not is_beside)


def _could_be_their_noun(text: str, first: Mention, later: Mention) -> bool:
    """Anybody may be called 'a woman' or 'the model'. A field of JSON may also give their job."""
    is_general = later.lemma in chinese_nouns.GENERAL or later.lemma in chinese_nouns.SITTERS
    if is_json(text):
        return is_general or later.kind.is_vague or not later.is_new
    is_a_sitter = first.lemma in chinese_nouns.SITTERS and not later.is_new
    return is_general and bool(first.kind.gender or is_a_sitter) and first.kind.generation is None


def _sums_them_up(text: str, mention: Mention) -> bool:
    """Whether it is 'these three men' or 'all three people', of whom the prompt has spoken."""
    is_pointed_at = text.endswith("这", 0, mention.phrase_start)
    is_all = mention.kind.is_plain and text.startswith("都", mention.end)
    return (mention.number or 1) > 1 and (is_pointed_at or is_all)


def _is_an_earlier_crowd(mention: Mention, earlier: list[Mention]) -> bool:
    """Whether it only says 'people' after a group, or is an earlier group's noun again."""
    groups = [one.lemma for one in earlier if one.number != 1]
    is_anybody = mention.kind.is_plain or mention.lemma == "人们"
    return mention.kind.is_vague or mention.lemma in groups or bool(groups and is_anybody)


def _is_one_of_a_pair(mention: Mention, earlier: list[Mention]) -> bool:
    """Whether it is the bare 'friend' whom one of 'two women' leans on."""
    is_bare = not mention.is_new and mention.number == 1
    has_a_group = any((one.number or 1) > 1 for one in earlier)
    return is_bare and has_a_group and mention.lemma in chinese_nouns.COMPANIONS


def _only_describes(text: str, mention: Mention, previous: Mention) -> bool:
    """Whether it is a tag such as 'maid' or 'female', which says more of an earlier person."""
    opens_a_clause = text[: mention.start].rstrip()[-1:] in "，,、"
    if opens_a_clause and _TAG_LIST.search(text):
        return True
    is_a_tag = opens_a_clause and not text[mention.end :][:1].isalpha()
    return is_a_tag and (mention.lemma in chinese_nouns.OFTEN_A_DESCRIPTION or previous.number != 1)


def _starts_its_phrase(text: str, mention: Mention) -> bool:
    """Whether nothing unknown stands before a noun that could make it a part of another word."""
    if mention.number != 1 or mention.kind.gender or mention.kind.states_age:
        return True
    return is_a_known_start(text[: mention.start])
