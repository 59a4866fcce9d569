"""Finds the nouns for people in a Chinese prompt, with their measure words."""

import re
from dataclasses import replace

from ..lazy_pattern import LazyPattern
from .language import ANYBODY, FEMALE, MALE, PERSON, Mention, NounKind, any_of
from .lists import chinese, chinese_nouns
from .masking import BLANK, blank

CLAUSE_END = f'，。,.;；:：!！?？\n"（）(){BLANK}'
_NOT_PEOPLE = LazyPattern(chinese.NOT_PEOPLE)
_NUMBER = rf"(?<![第图\d])(?P<number>[{''.join(chinese.NUMBERS)}]+|\d+)"
MEASURE = LazyPattern(
    rf"(?P<many>{chinese.MANY})|(?:{_NUMBER}\s?|(?P<known>[这那该每同]一?))(?P<measure>[位名个对])"
)
_UNLISTED_NOUN = LazyPattern(
    rf"(?:[一两三四五六][位名]|一群)(?:[^{CLAUSE_END}]{{1,24}}?的)??"
    rf"{chinese.ORIGINS}?"
    rf"(?P<noun>[^\W的着在]{{1,4}}?{chinese_nouns.NOUN_ENDING})"
    rf"(?={chinese.AFTER_A_SUBJECT}|[^{CLAUSE_END}的]*(?:[{CLAUSE_END}]|$))"
)
_UNLISTED_AFTER_ANY_MEASURE = LazyPattern(
    rf"[一两三四五六][位名个](?:[^{CLAUSE_END}]{{1,24}}?的)??"
    rf"{chinese.ORIGINS}?(?P<noun>[^\W的着在□]{{1,4}}?(?:{chinese_nouns.SURE_ENDING}|者)"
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
    rf"(?:^|(?<=[，。：的]))(?P<noun>[^\W的着在□一位名个]{{2,3}}{chinese_nouns.SURE_ENDING})"
    rf"(?!的)(?={chinese.AFTER_A_SUBJECT})"
)
_PANEL = LazyPattern(
    r"(?:第.[格幕帧张]|(?:分镜|镜头|画面|场景|面板)\s?[\d一二三四五六])[^。另]{0,12}$"
)
_TAKES_AN_OBJECT = LazyPattern("(?:[给和与跟向、]|[扶抱推牵陪搀背]着)$")
_PLURAL = LazyPattern("们")
_NOT_A_HEAD = LazyPattern(rf"{chinese.MAKES_A_MODIFIER}|{chinese.ANIMAL}")
_ANIMAL_BEFORE = LazyPattern(
    rf"(?:{chinese.ANIMAL}|[扮装]成|扮演|打扮成|(?:适合|面向).{{0,3}}|[像如]一?[位名个]?)$"
)
_OWNS = LazyPattern(f"的{chinese.BELONGINGS}")
_OF_A_HUMAN = LazyPattern(chinese.OF_A_HUMAN)
_NOT_ALIVE = LazyPattern(chinese.NOT_ALIVE)
_WORN = LazyPattern(f"[穿戴]着?[^{CLAUSE_END}的\\s]{{0,3}}$")
_IS_SHOWN = LazyPattern(f"{chinese.DOES_SOMETHING}|{chinese.IS_PORTRAYED}")
_DESCRIBED = LazyPattern(
    rf"(?:^|[{CLAUSE_END}\s是为]|{chinese.ADJECTIVES}|[男女]性?|的\w{{0,4}}|^\w{{1,4}})$"
)
_LONGEST_PHRASE = 45  # characters from a measure word to its noun
_LONGEST_PREFIX = 4  # characters that may be part of a noun, as 'ballet' is of 'ballet dancer'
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
        is_in_a_panel = _PANEL.search(text[: mention.phrase_start])
        if is_in_a_panel and mention.is_new and any(one.lemma == mention.lemma for one in mentions):
            mention = replace(mention, is_new=False, is_repeat=True)
        is_first = not any(one.is_new or not one.kind.is_vague for one in mentions)
        is_somebody = _names_people(text, mention) and (is_first or _is_another(text, mention))
        if is_somebody or text[start:end] in users_nouns:
            mentions.append(mention)
    return _without_vague_ones(text, mentions) or _lone_pronoun(text)


def _without_vague_ones(text: str, mentions: list[Mention]) -> list[Mention]:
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


def _is_another(text: str, mention: Mention) -> bool:
    """Whether a later noun is surely for people, and is not a sum such as 'the two of them'."""
    if mention.kind == PERSON and text[mention.start - 1] in chinese.NUMBERS:
        return False
    is_a_tag = (
        text[: mention.start].rstrip()[-1:] in "，," and not text[mention.end :][:1].isalpha()
    )
    if is_a_tag and mention.lemma in chinese_nouns.OFTEN_A_DESCRIPTION:
        return False
    is_an_object = bool(_TAKES_AN_OBJECT.search(text, 0, mention.start))
    is_a_subject = re.match(chinese.AFTER_A_SUBJECT, text[mention.end :])
    is_another = is_an_object or bool(is_a_subject and _starts_its_phrase(text, mention))
    return mention.is_new or mention.is_repeat or is_another


def _starts_its_phrase(text: str, mention: Mention) -> bool:
    """Whether nothing unknown stands before a noun that could make it a part of another word."""
    if mention.number != 1 or mention.kind.gender or mention.kind.states_age:
        return True
    return is_a_known_start(text[: mention.start])


def is_a_known_start(before: str) -> bool:
    """Whether a noun after this text is the first word of its phrase, but for known adjectives."""
    start = rf"(?:^|[^一-鿿]|{chinese.BEFORE_A_NOUN})(?:{chinese.ADJECTIVES}|[男女]性?|[黑白]人)*$"
    return bool(re.search(start, before[-_LONGEST_PHRASE:]))


def _lone_pronoun(text: str) -> list[Mention]:
    """Returns the pronoun that opens a prompt which has no noun for its person."""
    if text[:1] in chinese_nouns.PRONOUNS and text[1:2] != "们":
        return [Mention(text[0], chinese_nouns.PRONOUNS[text[0]], 0, 1, 0)]
    return []


def compound_start(text: str, start: int) -> int:
    """Returns where the compound starts that ends in the noun at `start`."""
    boundaries = re.finditer(rf"^|[^一-鿿](?!版)|{chinese.BEFORE_A_NOUN}", text[:start])
    last = max(match.end() for match in boundaries)
    without_the_role = re.sub("[男女]性?|[黑白]人", "", text[last:start])
    return last if len(without_the_role) <= _LONGEST_PREFIX else start


def measure_before(text: str, start: int, earliest: int = 0) -> re.Match[str] | None:
    """Returns the measure word that counts the noun at `start`, if there is one."""
    earliest = max(earliest, start - _LONGEST_PHRASE)
    for measure in reversed(list(MEASURE.finditer(text, earliest, start))):
        between = text[measure.end() : start]
        is_for_people = measure["measure"] in ("位", "名")
        is_one_phrase = not re.search(
            "[。；;:：\n]" if is_for_people else "[。；;:：\n，,]", between
        )
        ends_in_a_modifier = re.search(rf"(?:^|的)[^{CLAUSE_END}着在是和与有]{{0,9}}$", between)
        if is_one_phrase and ends_in_a_modifier:
            return measure
        if measure["measure"] == "个" and re.fullmatch("[^。]*[穿戴留有][^。]*的", between):
            return measure
    return None


def _noun_pattern(users_nouns: tuple[str, ...]) -> re.Pattern[str]:
    nouns = [*chinese_nouns.NOUNS, *(re.escape(noun).replace("\\ ", "~") for noun in users_nouns)]
    return re.compile(any_of(" ".join(nouns)) + "|CEO")


def _noun_places(text: str, users_nouns: tuple[str, ...]) -> list[tuple[int, int]]:
    """Returns where each noun is. Of several in a row, as in 'woman doctor', the last one counts."""
    places: list[tuple[int, int]] = []
    for match in _noun_pattern(users_nouns).finditer(text):
        if places and _is_one_compound(text, places[-1], match):
            if match[0] in ("人", "人物", "角色", "主角", "主体", "身影", "对象"):
                continue
            if match[0] in chinese_nouns.OFTEN_A_VERB:
                continue
            places.pop()
        places.append(match.span())
    patterns = (
        _UNLISTED_AFTER_ANY_MEASURE,
        _UNLISTED_NOUN,
        _UNLISTED_TRADE,
        _ENGLISH_NOUN,
        _UNKNOWN_NOUN,
    )
    for match in (match for pattern in patterns for match in pattern.finditer(text)):
        clause = re.match(f"[^{CLAUSE_END}]*", text[match.end() :])
        listed_until = match.end() + (
            clause.end() if clause and text[match.end() :][:1] == "的" else 0
        )
        if not re.match(chinese.AFTER_A_SUBJECT, text[match.end() :]):  # it may start a compound
            listed_until = max(listed_until, match.end() + 2 * _LONGEST_PREFIX)
        taken = [(start, end) for start, end in places if text[start:end] != "人"]
        if not any(match.start() < end and start < listed_until for start, end in taken):
            places = [place for place in places if not match.start() < place[1] <= match.end()]
            places.append(match.span("noun"))
    return sorted(places)


def _is_one_compound(text: str, earlier: tuple[int, int], later: re.Match[str]) -> bool:
    """Whether two nouns name one person, as those of 'woman fitness coach' do."""
    start, end = earlier
    between = text[end : later.start()]
    if between in ("", "男", "女"):
        return True
    kind = chinese_nouns.NOUNS.get(later[0], ANYBODY)
    could_be_a_job = kind.generation is None and not kind.states_age and not kind.is_plain
    is_one_word = re.fullmatch(f"[男女]?性?[一-鿿]{{0,{_LONGEST_PREFIX}}}", between)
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
    if re.search("[老小][男女]?$|^老|少[年女]|儿童", prefix):
        kind = replace(kind, states_age=True)
    return kind


def _count(
    text: str, start: int, end: int, kind: NounKind, measure: re.Match[str] | None
) -> int | None:
    if size := _FAMILY_SIZE.fullmatch(text[start:end]):
        return chinese.NUMBERS[size[1]]
    if _PLURAL.match(text, end) or (measure and measure["many"]):
        return None
    if not measure or not measure["number"]:
        if count := re.search(r"(?<![\dA-Za-z:])([2-6两三四五六])$", text[:start]):
            return chinese.NUMBERS.get(count[1]) or int(count[1])
        return (
            None if text[start:end] in chinese_nouns.OFTEN_PLURAL and not measure else kind.number
        )
    digits = measure["number"]
    number = int(digits) if digits.isdecimal() else chinese.NUMBERS.get(digits)
    if number is None or kind.number is None:
        return None
    return 2 * number if measure["measure"] == "对" else max(number, kind.number)


def _is_plainly_pictured(text: str, mention: Mention) -> bool:
    """A job or a word such as 'character' often names no one in the picture, so it needs a sign.

    A measure word for people is one, and so is something that they do, or a description of them.
    """
    kind = mention.kind
    if kind.gender or kind.states_age or _has_a_measure_for_people(text, mention):
        return True
    is_counted = kind.number != 1 and mention.lemma not in chinese_nouns.OFTEN_ANYBODY
    if _PLURAL.match(text, mention.end) or is_counted or _IS_SHOWN.match(text, mention.end):
        return True
    before = text[: mention.start]
    is_described = mention.is_new or _DESCRIBED.search(before)
    ends_its_phrase = not re.match("[一-鿿]", text[mention.end :])
    return bool(is_described and ends_its_phrase)


def _is_only_spoken_of(text: str, mention: Mention) -> bool:
    """Whether it is the noun of "wearing a man's shirt", or of 'designed for professionals'."""
    after = text[mention.end :]
    if _WORN.search(text, 0, mention.start) and not re.match(chinese.AFTER_A_SUBJECT, after):
        return True
    is_for_them = re.search(f"[为给][^{CLAUSE_END}]{{0,8}}$", text[: mention.start])
    return bool(
        is_for_them and not mention.is_new and re.match(f"们?(?:{chinese.RECEIVES})", after)
    )


def _names_people(text: str, mention: Mention) -> bool:
    before = text[: mention.start]
    if _NOT_A_HEAD.match(text, mention.end) or _ANIMAL_BEFORE.search(before):
        return False
    if _NOT_ALIVE.search(before) or _is_only_spoken_of(text, mention):
        return False
    if re.search(
        rf"{chinese.OTHER_MEASURE_WORDS}$|[一两三]只[^{CLAUSE_END}和与在着被给]*$", before
    ):
        return before[-1] in "张幅"
    is_counted = mention.is_new or mention.number != 1 or text[mention.end :].startswith("们")
    if mention.kind == PERSON:
        return bool(re.search(r"(?:[的个位名群些多两三]|商务|专业|职场)\s?$", before)) and (
            is_counted or before.endswith(("的", "商务", "专业", "职场"))
        )
    if not _is_plainly_pictured(text, mention):
        return False
    if mention.lemma in chinese_nouns.NEED_A_MEASURE_WORD:
        is_adjacent = re.search(r"[的个位名群多男女]\s?$|一支.{0,4}$", before)
        return bool(is_adjacent and mention.is_new) or text[mention.end :].startswith("们")
    return True
