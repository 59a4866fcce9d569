"""Puts a role into a language's words, by the table in `lists/attributes.tsv`.

In that table, an adjective that agrees with its noun is given as 'masculine/feminine'.
"""

import csv
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ...mix.axes import Axis, Mix
from ...mix.meanings import Topic, age_range, in_english, topic_of, topic_of_attribute
from ..minors.ages import Age, age_of, girl_or_boy
from ..minors.rules import adult_wording, is_for_adults_only
from ..reading.life_stages import ADULT_AGE
from ..writing.edits import PersonToWrite
from .language import FEMALE, MALE

_GENDERS = {"female": FEMALE, "girl": FEMALE, "male": MALE, "boy": MALE}
_YES = frozenset("yes true 是 有 戴".split())
_SAYS_NOTHING = frozenset("no false other 否 无 無 没有 沒有 不戴".split())
_WIDEST_BAND = 30  # years. A wider band of age is written as its youngest years.
_SIZE_OF_A_DECADE = 10
# What leads up to the telling word of a translation, as 'wearing' does to 'glasses'.
_LEAD = re.compile(
    r"^(?:[留戴穿坐拄拿扶牵长带]着|装?有|(?:con|com|avec|mit|im|en|em|со?|в) (?:des |une? )?)"
)
_PARTICLE = re.compile("(?:を|に|のある|[을를이가] ).*")


@dataclass
class RoleInWords:
    """One person's role in one language. Each part is empty if the role does not have it."""

    gender: str = ""
    """`FEMALE` or `MALE`. The writer chooses the noun for it."""
    age: str = ""
    race: str = ""
    looks: list[str] = field(default_factory=list)
    """The other attributes that have a translation, and then the details."""
    as_typed: list[str] = field(default_factory=list)
    """The user's own wordings, and the attributes that have no translation."""
    is_a_child: bool = False


def role_in_words(prompt: str, person: PersonToWrite, mix: Mix, language: str) -> RoleInWords:
    """Translates the role. In a sexual prompt, whoever could be a minor is called an adult."""
    must_be_adult = bool(adult_wording(prompt, mix).keys() & set(person.attributes))
    lines = [*mix.axes, *(line for _, section in mix.sections for line in section)]
    role = RoleInWords()
    for attribute in person.attributes:
        axis = next(line for line in lines if attribute in line.attributes)
        _add(role, axis, attribute, language)
        wording = dict(axis.wordings).get(attribute)
        if wording and age_of(wording, axis.name) is Age.UNCLEAR:
            must_be_adult |= is_for_adults_only(prompt, mix) or bool(girl_or_boy(prompt))
    if must_be_adult:
        is_young = role.age == translate("age", "young", language)
        role.age = translate("age", "young adult" if is_young else "adult", language)
        role.is_a_child = False
    role.looks += [translate("detail", detail, language) or detail for detail in person.details]
    return role


def english_name(axis: Axis, attribute: str) -> str:
    """Returns the usual English name. For 'yes' it is that of the axis, such as 'glasses'."""
    if attribute.split()[0] in _YES:
        return in_english(axis, axis.name)
    return in_english(axis, attribute)


def translate(topic: str, english: str, language: str) -> str:
    """Returns the table's words, or '' if it has none."""
    return _table().get((topic, english), {}).get(language, "")


def stating_words(axis: Axis, language: str) -> list[str]:
    """Returns the words by which a prompt in the language would state one of the attributes."""
    words = []
    for attribute in axis.written:
        translation = _translation(axis, attribute, language).lower()
        words += [_PARTICLE.sub("", _LEAD.sub("", form)) for form in translation.split("/")]
        if attribute.split()[0] not in _YES | _SAYS_NOTHING and topic_of(axis) is Topic.OTHER:
            words.append(_LEAD.sub("", attribute))
    return [word for word in words if len(word) > 1]


def _add(role: RoleInWords, axis: Axis, attribute: str, language: str) -> None:
    english = english_name(axis, attribute)
    topic = topic_of_attribute(axis, attribute)
    words = _translation(axis, attribute, language)
    ages = age_range(axis, attribute)
    role.is_a_child |= bool(ages and ages[1] < ADULT_AGE) or english in ("girl", "boy")
    if wording := dict(axis.wordings).get(attribute):
        role.as_typed.append(wording)
    elif topic is Topic.GENDER and english in _GENDERS:
        role.gender = _GENDERS[english]
    elif not words:
        if english.removesuffix(axis.name).strip() not in _SAYS_NOTHING:
            role.as_typed.append(english if attribute.split()[0] in _YES else attribute)
    elif topic is Topic.AGE and not role.age:
        role.age = words
    elif topic is Topic.RACE and not role.race:
        role.race = words
    else:
        role.looks.append(words)


def _translation(axis: Axis, attribute: str, language: str) -> str:
    english = english_name(axis, attribute)
    named = axis.name if attribute.split()[0] in _YES else attribute
    topic = topic_of_attribute(axis, named)
    if words := translate(topic.value, english, language):
        return words
    if ages := age_range(axis, attribute):
        youngest, oldest = ages
        if oldest - youngest > _WIDEST_BAND:
            oldest = youngest + _SIZE_OF_A_DECADE
        return translate("age", "{} years", language).format((youngest + oldest + 1) // 2)
    return ""


@cache
def _table() -> dict[tuple[str, str], dict[str, str]]:
    path = Path(__file__).parent / "lists" / "attributes.tsv"
    with path.open(encoding="utf-8", newline="") as file:
        return {(row["topic"], row["english"]): row for row in csv.DictReader(file, delimiter="\t")}
