"""Tells whether a Chinese noun for people names somebody in the picture."""

import re
from dataclasses import replace

from ..lazy_pattern import LazyPattern
from .language import PERSON, Mention
from .lists import chinese, chinese_nouns
from .masking import BLANK

CLAUSE_END = f'，。,.;；:：!！?？\n"（）(){BLANK}'
SENTENCE_END = '[。\n"]'
PLURAL = LazyPattern("们")
_NOT_A_HEAD = LazyPattern(rf"{chinese.MAKES_A_MODIFIER}|{chinese.ANIMAL}")
_ANIMAL_BEFORE = LazyPattern(
    rf"(?:{chinese.ANIMAL}|[扮装]成|成为了?|扮演|打扮成|那些[^{CLAUSE_END}]*的|[像如]一?[位名个]?)$"
)
_AN_ANIMAL = f"[一两三]只(?:[戴穿]着[^{CLAUSE_END}的]*的)?[^{CLAUSE_END}和与在着被给]*"
_IS_THEN_BROUGHT_IN = LazyPattern(r"[为是]\s?一[位名个]")  # as in 'the model is a young man'
_OF_A_HUMAN = LazyPattern(chinese.OF_A_HUMAN)
_NOT_ALIVE = LazyPattern(chinese.NOT_ALIVE)
_LIKENS = LazyPattern("(?:(?<![一-鿿])像是?|[就好]像是?|如同|[宛犹]如|仿佛|好似|宛若)$")
_WORN = LazyPattern(f"[穿戴]着?[^{CLAUSE_END}的\\s]{{0,3}}$")
_IS_SHOWN = LazyPattern(f"{chinese.DOES_SOMETHING}|{chinese.IS_PORTRAYED}")
_DESCRIBED = LazyPattern(
    rf"(?:^|[{CLAUSE_END}\s是为]|{chinese.ADJECTIVES}|[男女]性?|的\w{{0,4}}|^\w{{1,4}})$"
)
_IN_A_FIELD_OF_ANOTHER_AXIS = LazyPattern(r'"(?:age\w*|ethnicity|年龄|种族)":\s*"[^"]*$')
_OPENS_A_FIELD = LazyPattern(rf':\s*"(?:一张)?(?:{chinese.ADJECTIVES}的?)+$')
_IN_THE_SUBJECTS_FIELD = LazyPattern(r'(?:subject|description|identity|prompt)":\s*"[^"]*$')
_AN_EXAMPLE = LazyPattern(chinese.AN_EXAMPLE)
_TEMPLATE = LazyPattern(chinese.TEMPLATE, re.IGNORECASE)
_FEWEST_SIGNS_OF_A_FACE = 3
_LATE = 30  # characters
LONGEST_PHRASE = 45  # characters from a measure word to its noun
LONGEST_PREFIX = 4  # characters that may be part of a noun, as 'ballet' is of 'ballet dancer'


def names_people(text: str, mention: Mention) -> bool:
    before = text[: mention.start]
    if _NOT_A_HEAD.match(text, mention.end) or _ANIMAL_BEFORE.search(before):
        return False
    if _is_a_simile(text, mention) or re.match(chinese.ANIMAL, mention.lemma):
        return False
    if _TEMPLATE.search(text) and not _is_given_outright(text, mention):
        return False
    if _AN_EXAMPLE.search(before) and not mention.is_new:
        return False
    if _NOT_ALIVE.search(before) or _is_only_spoken_of(text, mention):
        return False
    if _is_an_earlier_animal(before, mention) or _IN_A_FIELD_OF_ANOTHER_AXIS.search(before):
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
    if not _is_plainly_pictured(text, mention) or _is_a_passing_word(text, mention):
        return False
    if mention.lemma in chinese_nouns.NEED_A_MEASURE_WORD:
        is_adjacent = re.search(r"[的个位名群多男女性]\s?$|一支.{0,4}$", before)
        is_a_head = re.match(f"{chinese.AFTER_A_SUBJECT}|{_IS_SHOWN.pattern}", text[mention.end :])
        is_plural = PLURAL.match(text, mention.end)
        return bool((is_adjacent and mention.is_new and is_a_head) or is_plural)
    return True


def _is_a_simile(text: str, mention: Mention) -> bool:
    is_closed = text.endswith("像", 0, mention.phrase_start) and re.match(
        f"[^{CLAUSE_END}]{{0,14}}(?:一样|般)", text[mention.start :]
    )
    return bool(is_closed or _LIKENS.search(text, 0, mention.phrase_start))


def _is_given_outright(text: str, mention: Mention) -> bool:
    """In a template, most nouns are examples or stand for whoever the input will name."""
    kind = mention.kind
    if kind.gender and mention.number == 1:
        return True
    is_one = mention.is_new and mention.number == 1 and not kind.is_vague
    return is_one and bool(_OF_A_HUMAN.search(_sentence_of(text, mention)))


def _is_a_passing_word(text: str, mention: Mention) -> bool:
    """Whether a bare job comes late, does nothing and is not described, as in 'creator theme'."""
    if (
        not _is_a_bare_job(mention)
        or mention.start < _LATE
        or is_part_of_the_scenery(text, mention)
    ):
        return False
    if mention.kind.states_age or not re.match(chinese.ONLY_MENTIONED, text[mention.end :]):
        return False
    lead = re.split(SENTENCE_END, text[: mention.start])[-1][-_LATE:]
    is_the_subject = re.search(chinese.NAMES_THE_SUBJECT, lead) or _IN_THE_SUBJECTS_FIELD.search(
        text, 0, mention.start
    )
    is_described = _OF_A_HUMAN.search(text, mention.phrase_start, mention.end + _LATE)
    return not (is_the_subject or is_described)


def _is_a_bare_job(mention: Mention) -> bool:
    """Whether it has no measure word, and so could name one person, several or nobody."""
    kind = mention.kind
    if kind.gender or kind.is_vague or kind.is_plain or mention.lemma in chinese_nouns.SITTERS:
        return False
    return not (mention.is_new or mention.is_repeat) and mention.number == 1


def is_called_they(text: str, mention: Mention) -> bool:
    """Whether the next pronoun after a bare job is 'they'."""
    return _is_a_bare_job(mention) and bool(re.match("[^他她]*[她□]们", text[mention.end :]))


def _is_an_earlier_animal(before: str, mention: Mention) -> bool:
    """Whether it is 'the detective' after 'a fox detective', or 'its mother' after 'a cub'."""
    if mention.is_new:
        return False
    if mention.lemma in chinese_nouns.ALSO_OF_ANIMALS:
        return bool(re.search("拟人|一[只头]|它们", before)) and not re.search("[位名]", before)
    return bool(re.search(f"{chinese.ANIMAL}{re.escape(mention.lemma)}", before))


def _is_plainly_pictured(text: str, mention: Mention) -> bool:
    """A noun for people often names no one in the picture, as in 'girl's room', so it needs a sign.

    A measure word for people is one, and so is something that they do, or a description of them.
    """
    kind = mention.kind
    has_looks = mention.is_new and _OF_A_HUMAN.search(text, mention.phrase_start, mention.start)
    if has_looks or _has_a_measure_for_people(text, mention):
        return True
    if _IS_THEN_BROUGHT_IN.match(text, mention.end) and not (kind.gender or kind.states_age):
        return False
    is_counted = kind.number != 1 and mention.lemma not in chinese_nouns.OFTEN_ANYBODY
    if PLURAL.match(text, mention.end) or is_counted or _IS_SHOWN.match(text, mention.end):
        return True
    before = text[: mention.start]
    if mention.lemma == "人们" and before[-1:] in CLAUSE_END:
        return True
    is_specific = kind.gender or kind.states_age
    if is_specific and _OPENS_A_FIELD.search(before):
        return True
    has_a_pronoun = re.search("[他她](?!们)", text[mention.end :])
    if (is_specific and mention.is_new) or (has_a_pronoun and not kind.is_vague):
        return True
    is_described = is_specific or mention.is_new or _DESCRIBED.search(before)
    ends_its_phrase = not re.match("[一-鿿]", text[mention.end :])
    return bool(is_described and ends_its_phrase)


def _is_only_spoken_of(text: str, mention: Mention) -> bool:
    """Whether it is the noun of "wearing a man's shirt", or of 'designed for professionals'."""
    after = text[mention.end :]
    if _WORN.search(text, 0, mention.start) and not re.match(
        f"{chinese.AFTER_A_SUBJECT}|以", after
    ):
        return True
    is_aimed_at = re.search(f"(?:{chinese.AIMS_AT})[^{CLAUSE_END}]{{0,10}}$", text[: mention.start])
    is_won_over = re.match(f"[^{CLAUSE_END}]*(?:{chinese.WINS_OVER})", after)
    only_could = re.match("们?(?:可以|能够|随手)", after)
    if (is_aimed_at or is_won_over or only_could) and not mention.is_new:
        return True
    is_for_them = re.search(f"[为给][^{CLAUSE_END}]{{0,8}}$", text[: mention.start])
    return bool(
        is_for_them and not mention.is_new and re.match(f"们?(?:{chinese.RECEIVES})", after)
    )


def is_part_of_the_scenery(text: str, mention: Mention) -> bool:
    """Whether a bare job comes late and in a list, as in 'tiny workers, cranes and scaffolding'."""
    if not _is_a_bare_job(mention) or mention.start < _LATE:
        return False
    after = text[mention.end :]
    opens_a_list = re.match("、|和(?![他她一])", after)
    closes_one = text.endswith(("、", "和"), 0, mention.start) and not after[:1].isalpha()
    return bool(opens_a_list or closes_one)


def is_a_known_start(before: str) -> bool:
    """Whether a noun after this text is the first word of its phrase, but for known adjectives."""
    start = rf"(?:^|[^一-鿿]|{chinese.BEFORE_A_NOUN})(?:{chinese.ADJECTIVES}|[男女]性?|[黑白]人)*$"
    return bool(re.search(start, before[-LONGEST_PHRASE:]))


def without_vague_ones(text: str, mentions: list[Mention]) -> list[Mention]:
    """Beside a clearer noun, 'a character' is nobody new. Alone, it must be plainly human."""
    if all(mention.kind.is_vague for mention in mentions):
        if any(_has_a_measure_for_people(text, mention) for mention in mentions):
            return mentions
        for index, mention in enumerate(mentions):
            if _OF_A_HUMAN.search(_sentence_of(text, mention)):
                return mentions if mentions[0].is_new else mentions[index:]
        signs_needed = 1 if any(mention.is_new for mention in mentions) else 2
        is_human = len(set(_OF_A_HUMAN.findall(text))) >= signs_needed or _has_a_face(text)
        return mentions if is_human else []
    return [
        replace(mention, is_new=False)
        if mention.kind.is_vague and not _is_counted_in_earnest(text, mention)
        else mention
        for mention in mentions
    ]


def _has_a_face(text: str) -> bool:
    return len(set(re.findall(chinese.OF_A_FACE, text))) >= _FEWEST_SIGNS_OF_A_FACE


def _is_counted_in_earnest(text: str, mention: Mention) -> bool:
    """'A real person' only asks for realism, in a prompt that has a clearer noun."""
    is_real = re.search("(?:真实|现实)(?:生活)?中?的?$", text[: mention.start])
    return _has_a_measure_for_people(text, mention) and not is_real


def _sentence_of(text: str, mention: Mention) -> str:
    before = re.split(SENTENCE_END, text[: mention.start])[-1]
    return before + re.split(SENTENCE_END, text[mention.start :])[0]


def _has_a_measure_for_people(text: str, mention: Mention) -> bool:
    return bool(re.match(".一?[位名]", text[mention.phrase_start : mention.start]))
