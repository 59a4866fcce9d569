"""Writes a role as fields of JSON, where a Chinese prompt has no phrase for its person."""

import re

from ...mix.cast import Span
from ..writing.edits import Edit
from .language import FEMALE, MALE
from .translations import RoleInWords

_GENDER_KEY = re.compile(r'["“](?P<key>gender|sex|性别)["”](?P<colon>\s*:\s*)["“]$')
_SUBJECT = re.compile(
    r'"(?P<key>(?:main_)?subject(?:_\w+)?|person|identity|主体|人物)"(?P<colon>\s*:\s*)\{\s*(?=")'
)
_ENGLISH_KEYS = ("gender", "age", "ethnicity", "looks")
_CHINESE_KEYS = ("性别", "年龄", "族裔", "外貌")


def after_the_gender(text: str, span: Span, role: RoleInWords) -> Edit | None:
    """Returns fields to follow the one for gender, if the noun is all of its value."""
    key = _GENDER_KEY.search(text, 0, span.start)
    fields = _fields(text, key, role) if key and text.startswith(('"', "”"), span.end) else []
    added = "".join(f", {field}" for field in fields)
    return Edit(span.end + 1, span.end + 1, added) if added else None


def into_the_subject(text: str, role: RoleInWords) -> Edit | None:
    """Returns fields to open the object `subject`, unless the prompt has several."""
    keys = list(_SUBJECT.finditer(text))
    keys = [key for key in keys if key["key"] != "identity"] or keys
    fields = _fields(text, keys[0], role) if len(keys) == 1 else []
    added = "".join(f"{field}, " for field in fields)
    return Edit(keys[0].end(), keys[0].end(), added) if added else None


def _fields(text: str, neighbour: re.Match[str], role: RoleInWords) -> list[str]:
    """Returns them in the style of a neighbouring key, or none if the prompt has one of the keys."""
    keys = _ENGLISH_KEYS if neighbour["key"].isascii() else _CHINESE_KEYS
    gender = {FEMALE: "女性", MALE: "男性", "": ""}[role.gender]
    values = (gender, role.age, role.race, "、".join(role.looks + role.as_typed))
    fields = {key: value for key, value in zip(keys, values, strict=True) if value}
    opens, closes = "“”" if neighbour[0].startswith("“") else '""'
    if any(opens + key + closes in text for key in fields):
        return []
    colon = neighbour["colon"]
    return [f"{opens}{key}{closes}{colon}{opens}{value}{closes}" for key, value in fields.items()]
