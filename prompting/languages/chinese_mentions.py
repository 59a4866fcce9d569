"""Finds the nouns for people in a Chinese prompt, with their measure words."""

import re
from dataclasses import replace

from ..lazy_pattern import LazyPattern
from ..reading.subjects import LifeStage
from .chinese_checks import (
    CLAUSE_END,
    LONGEST_PHRASE,
    LONGEST_PREFIX,
    PLURAL,
    is_called_they,
    is_part_of_the_scenery,
    names_people,
    without_vague_ones,
)
from .chinese_others import (
    is_a_repeat,
    is_another,
    restates_the_first,
    with_relatives,
    without_titles,
)
from .language import ANYBODY, FEMALE, MALE, WORKER, Mention, NounKind, any_of
from .lists import chinese, chinese_nouns
from .masking import blank

_NOT_PEOPLE = LazyPattern(chinese.NOT_PEOPLE)
_NUMBER = rf"(?<![第图\d])(?P<number>[{''.join(chinese.NUMBERS)}]+|\d+(?:,\d{{3}})*)"
MEASURE = LazyPattern(
    rf"(?P<many>{chinese.MANY})|(?:{_NUMBER}\s?|(?P<known>[这那该每同]一?))(?P<measure>[位名个对])"
)
_UNLISTED_NOUN = LazyPattern(
    rf"(?:[一两三四五六][位名]|一群)(?:[^{CLAUSE_END}]{{1,24}}?的)??"
    rf"{chinese.ORIGINS}?"
    rf"(?!所有)(?P<noun>(?<!所)[^\W的着在]{{1,4}}?{chinese_nouns.NOUN_ENDING})(?!性)"
    rf"(?={chinese.AFTER_A_SUBJECT}|[^{CLAUSE_END}的]*(?:[{CLAUSE_END}]|$))"
)
_UNLISTED_AFTER_ANY_MEASURE = LazyPattern(
    rf"[一两三四五六][位名个](?:[^{CLAUSE_END}]{{1,24}}?的)??"
    rf"{chinese.ORIGINS}?(?P<noun>(?!所有)(?<!所)[^\W的着在由□]{{1,4}}?(?:{chinese_nouns.SURE_ENDING}|者)"
    rf"|[^\W的着在□]{{2}}人(?={chinese.AFTER_A_SUBJECT})(?!的))"
)
# Only people are counted by these two measure words, so whatever stands before the verb is somebody.
_UNKNOWN_NOUN = LazyPattern(
    rf"(?<![另中每])[一两三四五六][位名](?![则也正都])(?:[^{CLAUSE_END}]{{1,24}}的)??"
    r"(?P<noun>[^\W的地着在a-z□]{2,4}?)"
    rf"(?=(?:正?在|[站坐]在|.着)[^{CLAUSE_END}的]*(?:[{CLAUSE_END}]|$))"
)
_ENGLISH_NOUN = LazyPattern(
    r"[一两三四五六][位名]\s?(?P<noun>[a-z]+(?: [a-z]+)?)(?=\s?[正在站坐，。]|$)"
)
_UNLISTED_TRADE = LazyPattern(
    rf"(?:^|(?<=[，。：的]))(?!所有)(?P<noun>[^\W的着在□一位名个]{{2,3}}{chinese_nouns.SURE_ENDING})"
    rf"(?!的)(?={chinese.AFTER_A_SUBJECT})"
)
_UNLISTED_PLURAL = LazyPattern(
    rf"(?<![一-鿿])(?P<noun>[一-鿿]{{1,2}}?(?:[工徒]|{chinese_nouns.SURE_ENDING}))(?=们)"
)
_COUNTED_TAG = LazyPattern(r"(?<=\d)(?P<noun>[男女])(?=[，,、])")
# Here two words only seem to hold a noun.
_STARTS_NO_NOUN = (
    "(?![男女]模特|美女[性子孩士]|术士兵|型男[性子孩士]|(?<=墨)水手|(?<=手)机长|(?<=初)学者"
    "|(?<=科)技工)"
)
_PRONOUN_AS_A_SUBJECT = LazyPattern(
    "^[他她](?!们)|(?<=[，。])她(?=身?穿着|身[穿着]|留着|正?[站坐]在|以|的[肩头脸眼])"
)
_OWNS = LazyPattern(f"的{chinese.BELONGINGS}")
_ALL_OF_THEM = LazyPattern("纷纷|(?<=的人)都")
_DONE_TOGETHER = LazyPattern(
    f"[^{CLAUSE_END}和与跟同]{{0,8}}(?:对决|互相|相互|彼此|聚集|围坐|排队)"
)
_TINY = LazyPattern("微[型缩小]的?(?:..)?$")
_FAMILY_SIZE = LazyPattern("一家(.)口")


def without_false_nouns(text: str) -> str:
    """Blanks the words that only hold a noun or a pronoun, as 'robot' holds 'person'."""
    nouns = {match.span() for match in _noun_pattern(()).finditer(text) if len(match[0]) > 1}

    def blank_unless_in_a_noun(match: re.Match[str]) -> str:
        first, last = match.span()
        is_in_a_noun = any(
            start < first < end or (start == first and last < end) for start, end in nouns
        )
        return match[0] if is_in_a_noun else "□" * len(match[0])

    if re.search(chinese.OF_A_MASCOT, text):
        text = re.sub("(?:[男女]性)?(?:角色|人物|主体|主角)", lambda noun: "□" * len(noun[0]), text)
    text = _NOT_PEOPLE.sub(blank_unless_in_a_noun, text)
    return blank(re.compile(f"{chinese.SCULPTURE}.*"), text)


def find_mentions(text: str, users_nouns: tuple[str, ...] = ()) -> list[Mention]:
    """Returns the mentions in their order. `text` is in simplified characters."""
    mentions: list[Mention] = []
    for start, end in _noun_places(text, users_nouns):
        earliest = mentions[-1].end if mentions else 0
        mention = _mention_at(text, start, end, earliest)
        if is_a_repeat(text, mentions, mention):
            mention = replace(mention, is_new=False, is_repeat=True)
        first = next((one for one in mentions if not one.kind.is_vague), None)
        if first and restates_the_first(text, first, mention):
            mention = replace(mention, kind=replace(mention.kind, is_plain=True), is_new=False)
            mentions.append(mention)
            continue
        is_first = not any(one.is_new or not one.kind.is_vague for one in mentions)
        is_somebody = names_people(text, mention) and (
            is_first or is_another(text, mention, mentions)
        )
        if is_somebody or text[start:end] in users_nouns:
            is_many = is_part_of_the_scenery(text, mention) and not _has_the_noun(mentions, mention)
            mentions.append(replace(mention, number=None) if is_many else mention)
    if len(mentions) == 1 and is_called_they(text, mentions[0]):
        return [replace(mentions[0], number=None)]
    mentions = with_relatives(text, without_titles(mentions))
    return without_vague_ones(text, mentions) or _lone_pronoun(text)


def _has_the_noun(mentions: list[Mention], later: Mention) -> bool:
    return any(mention.lemma == later.lemma for mention in mentions)


def _lone_pronoun(text: str) -> list[Mention]:
    """Returns the pronoun that brings in the person of a prompt which has no noun for them."""
    match = _PRONOUN_AS_A_SUBJECT.search(text)
    if not match or re.search(f"{chinese.ANIMAL}|□(?!像)|[他她男女]", text[: match.start()]):
        return []
    return [Mention(match[0], chinese_nouns.PRONOUNS[match[0]], *match.span(), match.start())]


def compound_start(text: str, start: int) -> int:
    """Returns where the compound starts that ends in the noun at `start`."""
    boundaries = re.finditer(rf"^|[^一-鿿](?!版)|{chinese.BEFORE_A_NOUN}", text[:start])
    last = max(match.end() for match in boundaries)
    without_the_role = re.sub("[男女]性?|[黑白]人", "", text[last:start])
    return last if len(without_the_role) <= LONGEST_PREFIX else start


def measure_before(text: str, start: int, earliest: int = 0) -> re.Match[str] | None:
    """Returns the measure word that counts the noun at `start`, if there is one."""
    earliest = max(earliest, start - LONGEST_PHRASE)
    for measure in reversed(list(MEASURE.finditer(text, earliest, start))):
        between = text[measure.end() : start]
        is_for_people = measure["measure"] in ("位", "名")
        is_one_phrase = not re.search(
            "[。；;:：\n]" if is_for_people else "[。；;:：\n，,]|^[^的着色]{1,4}[和与]", between
        )
        ends_in_a_modifier = re.search(
            rf"(?:^|的)(?:(?!描绘|展[示现])[^{CLAUSE_END}着在是和与有]){{0,9}}$", between
        )
        if is_one_phrase and ends_in_a_modifier:
            return measure
        if measure["measure"] == "个" and re.fullmatch("[^。]*[穿戴留有][^。]*的", between):
            return measure
    return None


def _noun_pattern(users_nouns: tuple[str, ...]) -> re.Pattern[str]:
    nouns = [*chinese_nouns.NOUNS, *(re.escape(noun).replace("\\ ", "~") for noun in users_nouns)]
    return re.compile(_STARTS_NO_NOUN + any_of(" ".join(nouns)) + "|CEO")


def _noun_places(text: str, users_nouns: tuple[str, ...]) -> list[tuple[int, int]]:
    """Returns where each noun is. Of several in a row, as in 'woman doctor', the last one counts."""
    places: list[tuple[int, int]] = []
    for match in _noun_pattern(users_nouns).finditer(text):
        if places and _is_one_compound(text, places[-1], match):
            if match[0] in ("人", "人物", "角色", "主角", "主体", "身影", "对象"):
                continue
            if match[0] in chinese_nouns.OFTEN_A_VERB or text.endswith("性 ", 0, match.start()):
                continue
            places.pop()
        places.append(match.span())
    patterns = (
        _UNLISTED_AFTER_ANY_MEASURE,
        _UNLISTED_NOUN,
        _UNLISTED_TRADE,
        _UNLISTED_PLURAL,
        _COUNTED_TAG,
        _ENGLISH_NOUN,
        _UNKNOWN_NOUN,
    )
    for match in (match for pattern in patterns for match in pattern.finditer(text)):
        clause = re.match(f"[^{CLAUSE_END}]*", text[match.end() :])
        listed_until = match.end() + (
            clause.end() if clause and text[match.end() :][:1] == "的" else 0
        )
        after = text[match.end() :].removeprefix(" ")
        if not re.match(chinese.AFTER_A_SUBJECT, after):  # it may start a compound
            listed_until = max(listed_until, match.end() + 2 * LONGEST_PREFIX)
        taken = [(start, end) for start, end in places if text[start:end] != "人"]
        if not any(match.start() < end and start < listed_until for start, end in taken):
            places = [place for place in places if not match.start() < place[1] <= match.end()]
            places.append(match.span("noun"))
    return sorted(places)


def _is_one_compound(text: str, earlier: tuple[int, int], later: re.Match[str]) -> bool:
    """Whether two nouns name one person, as those of 'woman fitness coach' do."""
    start, end = earlier
    between = text[end : later.start()]
    if between in ("", " ", "男", "女"):
        return True
    kind = chinese_nouns.NOUNS.get(later[0], ANYBODY)
    if text[start:end] in ("黑人", "白人") and re.fullmatch(
        f"[^{CLAUSE_END}的和与在着]{{0,6}}[男女]", between
    ):
        return True
    could_be_a_job = kind.generation is None and not kind.states_age and not kind.is_plain
    is_one_word = re.fullmatch(
        f"[男女]?性?[一-鿿]{{0,{LONGEST_PREFIX}}}(?: ?[A-Z\\d]+ ?)?", between
    )
    has_a_verb = re.match(chinese.AFTER_A_SUBJECT, between) or re.search(
        chinese.BEFORE_A_NOUN, between
    )
    describes = text[start:end] in chinese_nouns.OFTEN_A_DESCRIPTION
    return describes and could_be_a_job and bool(is_one_word) and not has_a_verb


def _mention_at(text: str, start: int, end: int, earliest: int) -> Mention:
    noun = text[start:end]
    compound = max(earliest, compound_start(text, start))
    listed = chinese_nouns.NOUNS.get(noun)
    kind = listed or chinese_nouns.KINDS_BY_ENDING.get(noun[-1], ANYBODY)
    kind = _with_prefix(kind, text[compound:start] if listed else text[compound : end - 1])
    measure = measure_before(text, start, earliest)
    if measure and measure[0] == "一组" and re.match("的?(?:[肖人]像|照片|写真)", text[end:]):
        measure = None  # it counts the pictures
    clause_start = max(text.rfind(mark, 0, start) for mark in CLAUSE_END) + 1
    if measure:
        phrase_start = measure.start()
    else:
        phrase_start = max(clause_start, earliest) if text[:compound].endswith("的") else compound
    return Mention(
        lemma=noun,
        kind=kind,
        start=start,
        end=end,
        phrase_start=phrase_start,
        number=_count(text, start, end, kind, measure),
        is_new=bool(measure and not measure["known"]),
        is_owner=bool(_OWNS.match(text, end)),
    )


def _with_prefix(kind: NounKind, prefix: str) -> NounKind:
    """Adds what the start of a compound says, such as 'female' or 'old'."""
    if re.search("[女男]|少年", prefix):
        kind = replace(kind, gender=FEMALE if "女" in prefix else MALE, is_vague=False)
    if re.search("[老小][男女]?$|^老|少[年女]|[儿孩]童|[男女]孩", prefix):
        kind = replace(kind, states_age=True)
    if re.search("[幼婴]儿$", prefix) and kind.generation == 0:
        kind = replace(kind, states_age=True, life_stage=LifeStage.CHILD)
    return kind


def _act_together(text: str, start: int, end: int) -> bool:
    """Whether the noun alone is the subject of a verb that takes several, such as 'duel'."""
    has_a_partner = re.search(f"[和与跟、][^{CLAUSE_END}]*$", text[:start])
    return not has_a_partner and bool(_DONE_TOGETHER.match(text, end))


def _count(
    text: str, start: int, end: int, kind: NounKind, measure: re.Match[str] | None
) -> int | None:
    if size := _FAMILY_SIZE.fullmatch(text[start:end]):
        return chinese.NUMBERS[size[1]]
    if PLURAL.match(text, end) or text.endswith(("所有", "全体", "+"), 0, start):
        return None
    if not measure and text.endswith("工人", 0, end) and _TINY.search(text, 0, start):
        return None
    if not measure and _ALL_OF_THEM.match(text, end):
        return None
    if not measure and kind in (ANYBODY, WORKER) and _act_together(text, start, end):
        return None
    if measure and measure["many"]:
        return None
    if not measure or not measure["number"]:
        if count := re.search(r"(?<![\dA-Za-z:])([2-6两三四五六])$", text[:start]):
            return chinese.NUMBERS.get(count[1]) or int(count[1])
        is_often_plural = text[start:end] in chinese_nouns.OFTEN_PLURAL
        return None if is_often_plural and not measure else kind.number
    digits = measure["number"]
    number = int(digits) if digits.isdecimal() else chinese.NUMBERS.get(digits)
    if number is None or kind.number is None:
        return None
    return 2 * number if measure["measure"] == "对" else max(number, kind.number)
