"""Words roles in a Chinese prompt, in the script that it is typed in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ...mix.axes import Axis, Mix
from ...mix.cast import Span
from ...mix.meanings import Topic, topic_of
from ...mix.text.attribute_lists import NONE
from ..minors.ages import girl_or_boy, sexual_word
from ..minors.rules import is_for_adults_only
from ..reading.subjects import Kinship, LifeStage
from ..writing.edits import Edit, PersonToWrite
from .chinese_checks import is_a_known_start
from .chinese_fields import after_the_gender, into_the_subject
from .chinese_mentions import (
    compound_start,
    find_mentions,
    measure_before,
    without_false_nouns,
)
from .chinese_script import in_script_of, simplified
from .language import ANYBODY, FEMALE, MALE, Mention, NounKind
from .lists import chinese, chinese_nouns
from .sentences import add_sentence, listed
from .translations import RoleInWords, role_in_words

_SIGN = {FEMALE: "女", MALE: "男", "": ""}
_NOUNS_BY_GENDER = {
    "人": ("女性", "男性"),
    "人士": ("女士", "男士"),
    "成人": ("成年女性", "成年男性"),
    "成年人": ("成年女性", "成年男性"),
    "年轻人": ("年轻女性", "年轻男性"),
    "中年人": ("中年女性", "中年男性"),
    "老农": ("老农妇", "老农夫"),
    "老师傅": ("老年女师傅", "老年男师傅"),
    "农夫": ("农妇", "农夫"),
    "婴儿": ("女婴", "男婴"),
    "新生儿": ("新生女婴", "新生男婴"),
    "家长": ("母亲", "父亲"),
    "病人": ("女病人", "男病人"),
    **dict.fromkeys(("老人", "老年人", "老者", "长者"), ("老太太", "老先生")),
    **dict.fromkeys(("孩子", "小孩", "小孩子", "儿童", "孩童", "小朋友"), ("小女孩", "小男孩")),
}
"""The nouns that change with gender, and do not merely take a sign for it."""
_PEOPLE_OF_AGE = {"年轻": "年轻人", "中年": "中年人", "年长": "老人"}
_AFTER_A_RACE = {"女人": "女子", "男人": "男子"}
_STANDS_ALONE = re.compile("(?:白人|黑人|原住民)$")
_SPOUSES = {
    "夫妻": ("丈夫", "妻子"),
    "夫妇": ("丈夫", "妻子"),
    "父母": ("父亲", "母亲"),
    "男女": ("男方", "女方"),
    "一男一女": ("男方", "女方"),
}
_OWNER = re.compile("(?:[他她]们?|孩子|宝宝|[男女]孩|患者|病人)的$")
_ENDS_IN_A_LOOK = re.compile(r"[坐穿戴留拄][^\W的]{1,8}的$")
_TAKE_NO_ROLE = ("身影", "人影", "主体", "对象")
_LOCAL_FACE = "东亚面孔"
"""It suits people at home, since 'of East Asian descent' is said of people abroad."""
_DESCRIBED_CHARACTER = re.compile(f"的(?:{chinese.KINDS_OF_PEOPLE})?角色$")
_ABBREVIATION = re.compile(r"(?<=[位名个的]) ?(?:[A-Z]{2,4}|K-?[Pp]op) ?$")
_COUNTED_PLAINLY = ("人", "女孩", "男孩", "角色", "人物")
_NEEDS_NO_PARTICLE = ("中年", "成年")
_FIRST_PART = re.compile(
    rf"(?:[酷男女性]|(?<![娇瘦矮弱渺微])小|(?<![高巨强庞伟])大|(?<![古苍衰年])老|"
    rf"(?<![肥微])胖|(?<![绝甜优完唯貌秀俊])美|{chinese.KINDS_OF_PEOPLE})*\Z"
)
"""What cannot be parted from a noun such as 'man'."""
_SHORT_DESCRIPTION = re.compile(r"(?:一[位名]|的) ?[^\W的着了在和与a-zA-Z\d]{1,5}[发型斑]$")
_ADULT = re.compile(r"(?<!未)成年(?:\w?色?发|\s)?$")
_PLAINLY_ADULT = ("中年", "年长")
_NUMERALS = "零一两三四五六七八九十"
_MOST_OF_A_CROWD = 0.6
_LEAST_OF_A_CROWD = 0.04


def write_people(prompt: str, span: Span, people: Sequence[PersonToWrite], mix: Mix) -> list[Edit]:
    """Returns the edits that describe the people whom one noun names."""
    text = simplified(prompt)
    roles = [role_in_words(prompt, person, mix, "zh") for person in people]
    if not span.as_tags:
        roles = [_at_home(role, text) for role in roles]
    if len(roles) == 2 and text[span.start : span.end] in _SPOUSES:
        edits = [_sentence(prompt, span, _each_spouse(text[span.start : span.end], roles))]
    elif any(role != roles[0] for role in roles):
        edits = [_for_a_group(prompt, span, roles)]
    elif span.as_tags or span.start == span.end:
        edits = [_as_tags(text, span, roles[0])]
    elif text[span.start : span.end] in chinese_nouns.PRONOUNS:
        edits = [_for_a_pronoun(prompt, span, roles[0])]
    elif _looks(roles[0]) and _OWNER.search(text, 0, span.start):
        edits = [_sentence(prompt, span, _of_one_person(text, span, roles[0]))]
    elif len(roles) == 1 and not _has_a_sure_place(text, span, roles[0]):
        edits = [_apart_from_the_noun(prompt, span, roles[0])]
    else:
        places = (span, *span.repeats)
        edits = [edit for place in places for edit in _at_the_noun(text, place, roles[0])]
    return [_as_typed(prompt, span, edit) for edit in edits]


def write_crowd(prompt: str, span: Span, mix: Mix) -> list[Edit]:
    """Returns the edits that say who is in an uncounted group, the commonest first."""
    axes = sorted(mix.overall().axes, key=lambda axis: topic_of(axis) is Topic.RACE)
    varied = [axis for axis in axes if len(axis.wanted) > 1]  # the list of races comes last
    shared = [name for axis in axes if axis not in varied for name in axis.wanted if name != NONE]
    clauses = [_of_all(prompt, shared, mix), *(_of_a_crowd(prompt, axis, mix) for axis in varied)]
    clauses = list(filter(None, clauses))
    if not clauses:
        return []
    noun = simplified(prompt)[span.start : span.end]
    is_collective = chinese_nouns.NOUNS.get(noun, ANYBODY).number is None
    who = noun if is_collective else f"这些{noun}"
    who = "这些人" if noun in ("人们", "男女", "众人") else who
    among = "中" if clauses[0].startswith("有") else ""
    sentence = re.sub("(?<=有女|各异)，有(?![的男])", "，包括", f"{who}{among}{'，'.join(clauses)}")
    if chinese_nouns.NOUNS.get(noun, ANYBODY).life_stage is LifeStage.CHILD:
        sentence = sentence.replace("有男有女", "有男孩也有女孩")
    return [_as_typed(prompt, span, _sentence(prompt, span, sentence))]


def _as_typed(prompt: str, span: Span, edit: Edit) -> Edit:
    """Puts the edit in the prompt's script, with the noun as the prompt spells it."""
    noun = prompt[span.start : span.end]
    text = in_script_of(prompt, edit.text).replace(in_script_of(prompt, simplified(noun)), noun)
    return replace(edit, text=text)


def _sentence(prompt: str, span: Span, sentence: str) -> Edit:
    return add_sentence(prompt, span.end, sentence, full_stop="。", space="")


def _at_home(role: RoleInWords, text: str) -> RoleInWords:
    """Words an East Asian role as a look, in a scene of East Asia's own past or customs."""
    local = f"{chinese.CUES.east_asian_past}|{chinese.CUES.east_asian_custom}"
    if role.race in ("东亚裔", "亚裔") and re.search(local, text):
        return replace(role, race="", looks=[*role.looks, _LOCAL_FACE])
    return role


def _for_a_pronoun(prompt: str, span: Span, role: RoleInWords) -> Edit:
    """The role replaces a pronoun that opens a sentence. Another may point back to something."""
    pronoun = prompt[span.start : span.end]
    phrase = "一位" + _noun_phrase(role, "女性" if pronoun == "她" else "男性")
    if span.start == 0 or prompt[span.start - 1] == "。":
        return Edit(span.start, span.end, phrase)
    return _sentence(prompt, span, f"{pronoun}是{phrase}")


def _for_a_group(prompt: str, span: Span, roles: list[RoleInWords]) -> Edit:
    """Describes each of a counted group in a sentence, or in tags that follow theirs."""
    text = simplified(prompt)
    who, members = _each_of_a_group(text, span, roles)
    if not span.as_tags:
        return _sentence(prompt, span, who + members)
    comma = _comma_of_tags(text, span)
    return Edit(span.end, span.end, comma + members.removeprefix("中，").replace("，", comma))


def _comma_of_tags(text: str, span: Span) -> str:
    if text.startswith("、", span.end):
        return "、"
    return ", " if ", " in text else "，"


def _stated_gender(text: str) -> str:
    """Returns the gender of the prompt's pronouns and other signs, if they all have one."""
    text = without_false_nouns(text)
    signs = {FEMALE: chinese.CUES.female, MALE: chinese.CUES.male}
    genders = [gender for gender, pattern in signs.items() if re.search(pattern, text)]
    return genders[0] if len(genders) == 1 else ""


def _has_a_sure_place(text: str, span: Span, role: RoleInWords) -> bool:
    """Whether it is known where the noun's compound starts, as it is not in 'show ballet dancer'."""
    noun = text[span.start : span.end]
    kind = chinese_nouns.NOUNS.get(noun, ANYBODY)
    if noun in _TAKE_NO_ROLE:
        return False
    if kind.is_vague and not measure_before(text, span.start):
        is_described = _DESCRIBED_CHARACTER.search(text, 0, span.end)
        return bool(
            is_described and re.match(f"(?!的){chinese.AFTER_A_SUBJECT}|以", text[span.end :])
        )
    if kind.number != 1 or is_a_known_start(text[: span.start]):
        return True
    if not _is_a_job(kind) and not kind.is_vague:
        # A race can stand straight before 'woman', whatever describes her. An age cannot.
        before = _FIRST_PART.sub("", text[: span.start])
        return not role.age or is_a_known_start(before) or _ends_in_a_description(before)
    start = compound_start(text, span.start)
    return start < span.start and _follows_a_boundary(text, start)


def _ends_in_a_description(before: str) -> bool:
    """Whether it ends in a short modifier for hair or looks, which a particle may follow."""
    return bool(_SHORT_DESCRIPTION.search(before))


def _is_a_job(kind: NounKind) -> bool:
    return not (kind.gender or kind.states_age or kind.is_vague or kind.is_plain)


def _follows_a_boundary(text: str, position: int) -> bool:
    """Whether a noun's phrase surely starts here, and no verb does."""
    return position == 0 or text[position - 1] in "的位名个对该此在为是和与着有 "


def _apart_from_the_noun(prompt: str, span: Span, role: RoleInWords) -> Edit:
    """Gives the role a sentence. In JSON, whoever is only called 'the subject' gets fields."""
    text = simplified(prompt)
    is_vague = chinese_nouns.NOUNS.get(text[span.start : span.end], ANYBODY).is_vague
    fields = into_the_subject(text, role) if is_vague else None
    return fields or _sentence(prompt, span, _of_one_person(text, span, role, is_pointed_at=True))


def _at_the_noun(text: str, span: Span, role: RoleInWords) -> list[Edit]:
    fields = after_the_gender(text, span, role)
    return [fields] if fields else _before_the_noun(text, span, role)


def _before_the_noun(text: str, span: Span, role: RoleInWords) -> list[Edit]:
    """Writes looks first, then any adjectives that are there, and then age, race and gender."""
    noun = text[span.start : span.end]
    start = compound_start(text, span.start)
    earlier = (mention.end for mention in _mentions(text) if mention.end <= span.start)
    measure = measure_before(text, span.start, max(earlier, default=0))
    if measure:
        start = max(start, measure.end())
    core = _place_of_the_role(text, span, start)
    if abbreviation := _ABBREVIATION.search(text, 0, core):  # as in 'an AI engineer'
        core = abbreviation.start()
    start = min(start, core)
    prefix = text[core : span.start]
    follows_a_modifier = text[:start].rstrip().endswith("的")

    if follows_a_modifier and _LOCAL_FACE in role.looks and (role.gender or noun != "人"):
        others = [look for look in role.looks if look != _LOCAL_FACE]
        role = replace(role, race="东亚", looks=others)  # one more modifier would read badly

    edits = []
    looks = _looks(role)
    if looks and measure and follows_a_modifier:
        edits.append(Edit(measure.end(), measure.end(), f"{looks}、"))
    elif looks and _ENDS_IN_A_LOOK.search(text, 0, start):
        edits.append(Edit(start - 1, start - 1, f"、{looks}"))
    elif looks:
        edits.append(Edit(start, start, f"{looks}的"))
    if role.age:
        origin = re.search(f"(?:{chinese.ORIGINS}[裔籍]?|[亚非华]裔|[黑白]人)\\s?$", text[:core])
        place = origin.start() if origin else core
        is_bare = follows_a_modifier or bool(looks)
        follows_an_adjective = place > start and re.search(f"{chinese.ADJECTIVES}$", text[:place])
        before = text[:place]
        needs_a_particle = not is_a_known_start(before) and _ends_in_a_description(before)
        particle = "的" if (follows_an_adjective and not is_bare) or needs_a_particle else ""
        age = _age(role.age, is_bare or place > start or bool(particle))
        edit = Edit(place, place, particle + age)
        edits.append(_beside_adult(text, place, role.age) or edit)
    head = _head(role, noun, prefix)
    if head.endswith(prefix + noun):
        edits.append(Edit(core, core, head.removesuffix(prefix + noun)))
    else:
        edits.append(Edit(core, span.end, head))
    return [edit for edit in edits if edit.text]


@lru_cache(maxsize=1)
def _mentions(text: str) -> tuple[Mention, ...]:
    """The last prompt's are kept, since a role may be written at many places in it."""
    return tuple(find_mentions(without_false_nouns(text)))


def _nouns_in(text: str) -> set[str]:
    return {mention.lemma for mention in _mentions(text)}


def _beside_adult(text: str, place: int, age: str) -> Edit | None:
    """Where the prompt says 'adult', a youthful age goes before that word, and a greater one replaces it."""
    adult = _ADULT.search(text, 0, place)
    if not adult:
        return None
    if age in _PLAINLY_ADULT:
        return Edit(adult.start(), adult.start() + len("成年"), age)
    return Edit(adult.start(), adult.start(), _age(age, text.endswith("的", 0, adult.start())))


def _place_of_the_role(text: str, span: Span, start: int) -> int:
    """Returns the place after the words that only describe the person, in a compound from `start`."""
    kind = chinese_nouns.NOUNS.get(text[span.start : span.end], ANYBODY)
    first_part = _FIRST_PART.search(text, 0, span.start)
    assert first_part, "the pattern matches at the limit"
    if not (_is_a_job(kind) or kind.is_vague) or not _follows_a_boundary(text, start):
        return first_part.start()
    adjectives = re.finditer(f"{chinese.ADJECTIVES}|(?=[男女]性)", text[start : span.start])
    return start + max((match.end() for match in adjectives), default=0)


def _looks(role: RoleInWords) -> str:
    return "、".join(words.removesuffix("的") for words in role.looks + role.as_typed)


def _age(age: str, is_bare: bool) -> str:
    if age in _NEEDS_NO_PARTICLE or is_bare:
        return age
    return f"{age}的"


def _head(role: RoleInWords, noun: str, prefix: str = "") -> str:
    """Returns the noun with race and gender. `prefix` is the start of its compound."""
    if role.gender and noun in _NOUNS_BY_GENDER:
        female, male = _NOUNS_BY_GENDER["孩子" if role.is_a_child and noun == "人" else noun]
        gendered = female if role.gender == FEMALE else male
        age, rest = re.findall("(年轻|中年|老年|成年|)(.+)", gendered)[0]
        return ("" if role.age else age) + role.race + prefix + rest
    if role.gender and noun in ("黑人", "白人", "亚洲人", "非洲人", "欧洲人"):
        return prefix + (noun if len(noun) == 2 else noun[:-1]) + _SIGN[role.gender] + "性"
    if noun in ("一家人", "这家人") and role.race and not prefix:
        return f"{noun[0]}个{role.race}家庭"
    if noun == "全家" and role.race and not prefix:
        return f"{role.race}一家"
    if re.fullmatch("一家.口", noun) and role.race and not prefix:
        return f"一个{role.race}{noun[2]}口之家"
    if noun == "年轻人" and _STANDS_ALONE.search(role.race) and not prefix:
        return f"年轻{role.race}"
    if noun == "人" and role.race and not prefix:
        return role.race if _STANDS_ALONE.search(role.race) else f"{role.race}人士"
    if role.race and not prefix:
        noun = _AFTER_A_RACE.get(noun, noun)
    if role.gender and prefix == "老":  # 'an elderly female farmer', and not 'a female old farmer'
        return f"老年{role.race}{_sign_before(noun, role.gender)}{noun}"
    return role.race + _sign_before(noun, role.gender, prefix) + prefix + noun


def _sign_before(noun: str, gender: str, prefix: str = "") -> str:
    """Returns the word for the gender. Its long form is always right, and its short one is usual."""
    if not gender or prefix + noun in chinese_nouns.TAKE_A_SHORT_SIGN:
        return _SIGN[gender]
    kind = chinese_nouns.NOUNS.get(noun, ANYBODY)
    is_a_plain_noun = not prefix and not kind.is_vague and kind.number == 1
    if gender == FEMALE and is_a_plain_noun and not noun.endswith(("人", "人员", "友", "者")):
        return _SIGN[gender]
    return f"{_SIGN[gender]}性"


def _noun_phrase(role: RoleInWords, noun: str) -> str:
    if noun == "人" and role.race.endswith("裔") and not role.gender and role.age in _PEOPLE_OF_AGE:
        return _noun_phrase(replace(role, age=""), _PEOPLE_OF_AGE[role.age])
    looks = _looks(role)
    age = _age(role.age, is_bare=bool(looks)) if role.age else ""
    return (f"{looks}的" if looks else "") + age + _head(role, noun)


def _as_tags(text: str, span: Span, role: RoleInWords) -> Edit:
    comma = _comma_of_tags(text, span)
    gender = f"{_SIGN[role.gender]}性" if role.gender else ""
    tags = [tag for tag in (gender, role.race, role.age, *role.looks, *role.as_typed) if tag]
    if span.start == span.end:
        return Edit(span.start, span.end, "".join(tag + comma for tag in tags))
    return Edit(span.end, span.end, "".join(comma + tag for tag in tags))


def _each_spouse(noun: str, roles: list[RoleInWords]) -> str:
    husband, wife = _SPOUSES[noun]
    man = _noun_phrase(replace(roles[0], gender=MALE), "人")
    woman = _noun_phrase(replace(roles[1], gender=FEMALE), "人")
    return f"{husband}是一位{man}，{wife}是一位{woman}"


def _of_one_person(text: str, span: Span, role: RoleInWords, is_pointed_at: bool = False) -> str:
    """Describes somebody in a sentence, where words before their noun could go wrong."""
    noun = text[span.start : span.end]
    kind = chinese_nouns.NOUNS.get(noun, ANYBODY)
    is_a_child = role.is_a_child or kind.life_stage in (LifeStage.CHILD, LifeStage.BABY)
    gender = kind.gender if kind.gender in (FEMALE, MALE) else role.gender or _stated_gender(text)
    phrase = _noun_phrase(replace(role, gender=gender), "孩子" if is_a_child else "人")
    measure = "个" if is_a_child else "位"
    pointer = f"这{measure}" if is_pointed_at else ""
    who = "画面中的人" if noun in _TAKE_NO_ROLE or kind.is_plain else pointer + noun
    who = f"画面中的{noun}" if noun in ("角色", "人物") else who
    if role == RoleInWords(race=role.race):
        return f"{who}是{role.race}"
    if pointer and kind.gender and noun in chinese_nouns.GENERAL | chinese_nouns.SITTERS:
        who = "她" if kind.gender == FEMALE else "他"
    return f"{who}是一{measure}{phrase}"


def _each_of_a_group(text: str, span: Span, roles: list[RoleInWords]) -> tuple[str, str]:
    """Returns the words that name the group, and the rest of a sentence about its members."""
    noun = text[span.start : span.end]
    kind = chinese_nouns.NOUNS.get(noun, ANYBODY)
    if kind.gender in (FEMALE, MALE) and kind.number == 1 and not sexual_word(text, or_scant=True):
        each = noun
    elif kind.gender in (FEMALE, MALE):
        each = f"{_SIGN[kind.gender]}性"
    else:
        each = "孩子" if kind.life_stage in (LifeStage.CHILD, LifeStage.BABY) else "人"
    of_all = _gender_of_all(text, span) if each == "人" else ""
    phrases = [_noun_phrase(replace(role, gender=role.gender or of_all), each) for role in roles]
    has_only_races = all(role == RoleInWords(race=role.race) and role.race for role in roles)
    if has_only_races:
        phrases = [role.race for role in roles]  # the noun is not said again for each
    has_only_ages = len(roles) > 2 and all(
        role == RoleInWords(age=role.age) and role.age in _PEOPLE_OF_AGE for role in roles
    )
    if has_only_ages and not sexual_word(text, or_scant=True):
        phrases = [_PEOPLE_OF_AGE[role.age] for role in roles]
    is_brief = has_only_races or has_only_ages
    count = _numeral(len(roles))
    measure = "个" if kind.life_stage is LifeStage.CHILD or noun in _COUNTED_PLAINLY else "位"
    if kind.kinship is Kinship.FAMILY:
        who = "这家人"
    elif kind.number == len(roles):
        who = f"这对{noun}"
    elif each != "孩子" and each in noun and not is_brief and len(_nouns_in(text)) == 1:
        who = f"这{count}人"  # each of them is given the noun
    elif kind.number != 1 or (kind.states_age and sexual_word(text, or_scant=True)):
        who = f"这{count}个人"
    else:
        who = f"这{count}{measure}{noun}"
    if len(roles) == 2:
        return who, f"中，一{measure}是{phrases[0]}，另一{measure}是{phrases[1]}"
    if is_brief and len(set(phrases)) == len(phrases):
        return who, f"分别是{listed(phrases, '、', '和')}"
    if is_brief:
        shares = Counter(phrases).most_common()
        return who, "中，" + "，".join(f"{_numeral(n)}{measure}是{words}" for words, n in shares)
    people = [f"{_numeral(times)}{measure}{phrase}" for phrase, times in Counter(phrases).items()]
    comma, last = ("，", "，以及") if any("、" in phrase for phrase in phrases) else ("、", "和")
    return who, f"分别是{listed(people, comma, last)}"


def _gender_of_all(text: str, span: Span) -> str:
    """Returns the gender that the prompt gives a whole group, as in 'two female models'."""
    before = text[: span.start].removesuffix("性")
    if before.endswith("男"):
        return MALE
    return FEMALE if before.endswith("女") or "她们" in text else ""


def _numeral(number: int) -> str:
    return _NUMERALS[number] if number < len(_NUMERALS) else str(number)


def _of_all(prompt: str, attributes: list[str], mix: Mix) -> str:
    """Returns one clause on what everybody in a crowd is."""
    role = role_in_words(prompt, PersonToWrite(tuple(attributes)), mix, "zh")
    role = _at_home(role, simplified(prompt))
    if role == RoleInWords(looks=[_LOCAL_FACE]):
        return f"都是{_LOCAL_FACE}"
    phrase = _kind_of_people(role)
    return "" if phrase == "人" else f"都是{phrase}"


def _kind_of_people(role: RoleInWords) -> str:
    return re.sub("(?<=裔)人士|(?<=年轻)的(?=人$)", "", _noun_phrase(role, "人"))


def _of_a_crowd(prompt: str, axis: Axis, mix: Mix) -> str:
    """Returns one clause on how a crowd varies along the axis."""
    by_share = sorted(axis.wanted.items(), key=lambda item: -item[1])
    names = [name for name, share in by_share if name != NONE and share >= _LEAST_OF_A_CROWD]
    roles = [role_in_words(prompt, PersonToWrite((name,)), mix, "zh") for name in names]
    kinds = [kind for kind in dict.fromkeys(map(_kind_of_people, roles)) if kind != "人"]
    if not kinds:
        return ""
    commonest, share = by_share[0]
    if commonest != NONE and share > _MOST_OF_A_CROWD and len(kinds) > 1:
        return f"以{kinds[0]}为主，也有{listed(kinds[1:], '、', '和')}"
    if topic_of(axis) is Topic.GENDER and set(kinds) == {"女性", "男性"}:
        return "有男有女"
    if topic_of(axis) is Topic.BUILD and len(kinds) > 1:
        return "体型各异"
    if NONE in axis.wanted and all(role.looks or role.as_typed for role in roles):
        return "，".join(f"有的{_looks(role)}" for role in roles)
    if topic_of(axis) is Topic.AGE and (len(kinds) > 2 or "岁" in "".join(kinds)):
        must_say_adult = is_for_adults_only(prompt, mix) or girl_or_boy(prompt)
        return "都是成年人，年龄各异" if must_say_adult else "年龄各异"
    return f"有{listed(kinds, '、', '和')}"
