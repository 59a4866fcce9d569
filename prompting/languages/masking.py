"""Blanks the parts of a prompt that do not say who is in the picture. All else keeps its place."""

import re
from collections.abc import Iterable

from ..lazy_pattern import LazyPattern
from .language import KEY_FOR_A_SUPPLIED_FACE, any_of

BLANK = "\u00b6"
"""Stands for each blanked character. No word runs across it."""
_NEGATIVE = any_of(
    r"""
    negative[\w~]* avoid exclude [负負反][面向]提示[词詞]? [负負]面[词詞]? 避免 排除 禁止
    ネガティブ\w* 네거티브[\w~]*
    부정~프롬프트 prompt~n[eé]gati(?:vo|f) negativ\w*[~-]prompt негативный~промпт
    """
)
_NOT_A_DESCRIPTION = any_of(
    "id type text title label font 文字 文本 文案 [标標][题題] [类類]型 字[体體]"
)
_CURLY_KEY = LazyPattern(r"“\w{1,40}”\s*:\s*[\[{]")
_JSON_KEY = r'"[^"\n]{1,40}"\s*:\s*["\[{]|' + _CURLY_KEY.pattern
_JSON_PARTS = LazyPattern(
    rf'"(?:{_NEGATIVE}|{_NOT_A_DESCRIPTION})"\s*:\s*(?:"[^"]*"|\[[^][]*\])'
    rf'|"(?!reference_image|{KEY_FOR_A_SUPPLIED_FACE})[^"\n]{{1,40}}"(?=\s*:\s*[\[{{])',
    re.IGNORECASE,
)
_OPEN_SUBJECT = LazyPattern(
    r'"(?:\w*(?:subject|character|person)s?|主[体體]|人物|角色)"\s*:[\s\[]*\{[^{}]*$'
)
_LETTERING = LazyPattern(
    r'"[^"\n]*"|“[^”\n]*”|「[^」\n]*」|『[^』\n]*』|《[^》\n]*》|«[^»\n]*»|„[^“\n]*“'
)
_NEVER_PICTURED = LazyPattern(
    rf"{_NEGATIVE}\s*[:\uff1a]\s*[^\n。]*|--no [^.\n-]*|<lora:[^>]*>", re.IGNORECASE
)
_BEFORE_A_PROMPT = LazyPattern(
    r"(?<!negative )(?:提示[词詞]|prompt)\s?\d?\s?[:：]\s*$", re.IGNORECASE
)
_SUPPLIED_PICTURE = LazyPattern("(?:[参參]考|附)[图圖]|input image", re.IGNORECASE)
_LONGEST_LETTERING = 0.8  # of the prompt. Longer quotation marks enclose the prompt itself.


def pictured_text(prompt: str, ignored: Iterable[str] = ()) -> str:
    """Returns the prompt without its lettering, its negative fields and the user's ignored words."""
    if _CURLY_KEY.search(prompt):  # a word processor has curled the quotation marks of JSON
        prompt = re.sub("[“”]", '"', prompt)
    if is_json(prompt):
        text = _JSON_PARTS.sub(
            lambda part: part[0] if _is_a_persons_type(part) else BLANK * len(part[0]), prompt
        )
    else:
        outside = _LETTERING.sub("", prompt).strip()
        longest = _LONGEST_LETTERING * len(prompt) if outside else 0  # or it is all in quotes
        text = _LETTERING.sub(
            lambda quote: BLANK * len(quote[0]) if _is_lettering(quote, longest) else quote[0],
            prompt,
        )
    text = blank(_NEVER_PICTURED, text)
    for word in ignored:
        text = blank(re.compile(re.escape(word), re.IGNORECASE), text)
    return text


def _is_a_persons_type(field: re.Match[str]) -> bool:
    """Whether it is the `type` of a subject, which says who they are, and not that of the picture."""
    is_a_type = field[0].startswith(('"type"', '"类型"', '"類型"'))
    return is_a_type and bool(_OPEN_SUBJECT.search(field.string, 0, field.start()))


def _is_lettering(quote: re.Match[str], longest: float) -> bool:
    """Whether a quotation is text in the picture, and is neither a prompt nor a picture's name."""
    is_a_prompt = _BEFORE_A_PROMPT.search(quote.string, 0, quote.start())
    return len(quote[0]) <= longest and not is_a_prompt and not _SUPPLIED_PICTURE.search(quote[0])


def is_json(prompt: str) -> bool:
    return bool(re.search(_JSON_KEY, prompt))


def blank(pattern: re.Pattern[str] | LazyPattern, text: str) -> str:
    return pattern.sub(lambda match: BLANK * len(match[0]), text)
