"""Blanks out a prompt's syntax, and gives the prose that is left at the same positions.

(a nurse:1.2) <lora:film:1> {by day|at night} // a draft
(a nurse    ) ,              by day/at night
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from ...common.errors import EvenhandError
from ...mix.cast import Span
from .lexicon import classify
from .word_kinds import WordKind

_FULL_WIDTH_PUNCTUATION = str.maketrans(
    "\uff0c\u3001\u3002\uff1b\uff1a\uff01\uff1f\uff08\uff09", ",,.;:!?()"
)
# What ends the instructions to the model in Lumina's prompts, a chat template's and PixelDiT's.
_INSTRUCTIONS_END = re.compile(
    r"(?:<prompt start>|<\|im_start\|>user|\buser prompt:)\s*", re.IGNORECASE
)
_URL_OR_COMMENT = re.compile(r"https?://[^\s\"]+|(?<!:)//.*|/\*(?s:.*?)(?:\*/|$)")
# '<lora:name:1>' or 'embedding:name'.
_ADD_ON = re.compile(r"<\w{1,20}:([^<>]{0,200})>|\bembedding:([^\s,()]+)")
_HTML_TAG = re.compile(r"</\w{1,20}>|<(?:b|i|u|p|em|strong|br ?/?)>")
_JSON_STRING = r'"(?:[^"\\]|\\.){0,4000}"'
_NEGATIVE = r"(?:negative\w*(?: prompt)?|avoid|exclude|forbidden)"
_NOT_PICTURED = re.compile(
    rf"\"{_NEGATIVE}\"\s*:\s*(?:{_JSON_STRING}|\[[^][]*\]|\{{[^{{}}]*\}}|\w*)"  # a JSON field
    rf"|\b{_NEGATIVE}:(?:\.\d|[^.\n])*"  # 'Avoid: blur'
    r"|(?<!\S)(?:--|\u2014)no\s(?:(?!--).)*|(?<!\S)--[a-z]+(?: [\d.:]+)?"  # Midjourney's options
    r"|\([^():]{0,200}:\s*(?:-[\d.]+|0(?:\.0*)?)\s*\)",  # a weight of zero or less
    re.IGNORECASE,
)
# What the model is told to be, as in 'You are an expert designer'.
_MODELS_ROLE = re.compile(
    r"(?:(?<![^\n.:>\"])|(?<=[.:>] ))(?:you are|act as) an? [^.,:\"\n]{1,60}", re.IGNORECASE
)
# Text to be drawn, as in 'a sign that says "Old Joe"', but not 'a "black" doctor'.
_LETTERING = re.compile(
    r"(?:(?<=\w)(?<!\ba)(?<!\ban)(?<!\bof)(?<!\bis)[ \t]{1,3}|\b(?:title|label|says|reads)\"?:\s{0,3})"
    r"[\"\u201c][^\"\u201c\u201d\n]{1,200}[\"\u201d](?!\s*:)",
    re.IGNORECASE,
)
# A JSON key, or 'subject:' at the start of a line.
_KEY = re.compile(r'"([\w -]{1,60})"\s{0,3}:|^[ \t]*(subject|prompt|character)[ \t]*:', re.I | re.M)
_KEY_FOR_AN_AXIS = re.compile(
    r"(?:apparent.)?age(?:.(?:range|group|appearance))?|gender(?:.\w+)?|sex|race|ethnicity|"
    r"complexion|skin(?:.?(?:tone|colou?r))?",
    re.IGNORECASE,
)
# '__job__', '${job}' or '<job>'.
_WILDCARD = re.compile(r"__\S[^\n,]{0,100}?__|\$\{[^{}]{1,100}\}|<[\w -]{1,60}>")
_WILDCARD_FOR_A_PERSON = re.compile("job|profession|occupation|role|person|people|character")
# '{nurse|pilot}', or a schedule such as '[nurse:pilot:0.5]'.
_CHOICE = re.compile(r"\{[^{}\"\u201d]+\}|\[[^][\"\u201d]*[|:][^][\"\u201d]*\]")
_MAX_CHOICE_DEPTH = 8
# The ':1.2' of '(nurse:1.2)', Midjourney's '::2', or the '2$$' of '{2$$a|b|c}'.
_WEIGHT = re.compile(r":{1,2}\s{0,3}[\d.]+\s{0,3}(?=[)\]])|::[\d.]*|\d{0,2}(?:-\d{1,2})?\$\$")
_BREAK = re.compile(r"\b(?:BREAK|AND)\b|\\n")
# Words with '_', '+' or '-' between them. Those like 'police_officer' or '6+girls' are one tag.
_JOINED_WORDS = re.compile(r"(?<![\w-])[^\W_]+(?:[_+-]+[^\W_]+|_\\?\([\w -]+\\?\))+")
_ONE_TAG = re.compile(r"_|\d\+")
# What a template leaves for its user to fill in, as in 'a poster of [SUBJECT]' or '[celebrity]'.
_PLACEHOLDER = re.compile(
    r"\[(?:[A-Z][A-Z_ /\\&'-]{2,40}|(?i:(?:insert|your|describe) [\w /]{1,40}|"
    r"(?:main )?(?:subject|character|celebrity|person|name)(?:[ _](?:name|description))?))\](?!\s*[:=\n])"
)

_JSON_START = re.compile(r'\s*[\[{][\s\[{]*"')
_KEY_FOR_THE_SUBJECT = re.compile("subject|person|prompt|descri|tags")


@dataclass(frozen=True)
class Prose:
    """A prompt without its syntax."""

    text: str
    """It is as long as the prompt, with spaces and commas where the syntax stands."""
    unbreakable: tuple[Span, ...]
    """The choices, schedules, wildcards and joined tags. Nothing is written inside one."""
    add_ons: str
    """The names of the LoRAs and embeddings."""

    def unbreakable_at(self, position: int) -> Span | None:
        """Returns the widest unbreakable span that holds this position."""
        around = (span for span in self.unbreakable if span.start <= position < span.end)
        return max(around, key=lambda span: span.end - span.start, default=None)

    def break_before(self, position: int) -> int:
        """Returns the position, or the start of the unbreakable span that holds it."""
        span = self.unbreakable_at(position)
        return span.start if span else position


def users_part(prompt: str) -> Span:
    """Returns the whole prompt, less any instructions to the model that surround the user's text."""
    start = max((match.end() for match in _INSTRUCTIONS_END.finditer(prompt)), default=0)
    end = prompt.find("<|im_end|>", start)
    return Span(start, end if end >= 0 else len(prompt))


@lru_cache(maxsize=32)
def prose_of(prompt: str) -> Prose:
    """Returns the prompt's prose. Each step sees only what the steps before it have left."""
    text = _without_comments(prompt)
    add_ons = " ".join(match[1] or match[2] or "" for match in _ADD_ON.finditer(text)).lower()
    text = _blank(_ADD_ON, text, leave=lambda _: ",")
    text = _blank(_HTML_TAG, text)
    text = _blank(_NOT_PICTURED, text)
    text = _blank(_MODELS_ROLE, text)
    text = _blank(_LETTERING, text)
    text = _blank(_KEY, text, leave=_key_as_prose)

    unbreakable = list(_WILDCARD.finditer(text))
    text = _blank(_WILDCARD, text, leave=_wildcard_as_prose)
    unbreakable += [match for match in _JOINED_WORDS.finditer(text) if _ONE_TAG.search(match[0])]
    for _ in range(_MAX_CHOICE_DEPTH):  # from the inside out
        unbreakable += _CHOICE.finditer(text)
        text = _blank(_CHOICE, text, leave=_choice_as_prose)

    text = _blank(_WEIGHT, text)
    text = _blank(_BREAK, text, leave=lambda _: ",")
    spans = tuple(Span(*match.span()) for match in unbreakable)
    return Prose(text.replace("_", " "), spans, add_ons)


def is_in_a_placeholder(prompt: str, position: int) -> bool:
    return any(span.start <= position < span.end for span in placeholders_of(prompt))


@lru_cache(maxsize=32)
def placeholders_of(prompt: str) -> tuple[Span, ...]:
    """Returns the blanks of a template. A heading such as '[SUBJECT]:' is none."""
    return tuple(Span(*match.span()) for match in _PLACEHOLDER.finditer(prompt))


def pictured_text(prompt: str) -> str:
    """Returns the prompt with blanks for what is not to be pictured, such as a negative field."""
    return _blank(_NOT_PICTURED, _without_comments(prompt))


def _without_comments(prompt: str) -> str:
    part = users_part(prompt)
    text = prompt[part.start : part.end].rjust(part.end).ljust(len(prompt))
    return _blank(_URL_OR_COMMENT, text.translate(_FULL_WIDTH_PUNCTUATION))


def _blank(
    pattern: re.Pattern[str], text: str, leave: Callable[[re.Match[str]], str] = lambda _: ""
) -> str:
    """Replaces each match by what `leave` returns for it, padded with spaces to the same length."""
    return pattern.sub(lambda match: leave(match).ljust(len(match[0])), text)


def _key_as_prose(key: re.Match[str]) -> str:
    """Keeps a key such as "age", since its value settles an axis."""
    name = key[1] or ""
    return f" {name}:" if _KEY_FOR_AN_AXIS.fullmatch(name) else ""


def _wildcard_as_prose(wildcard: re.Match[str]) -> str:
    """Another node fills a wildcard in later, so only its name says whether it is a person."""
    is_person = any(
        _WILDCARD_FOR_A_PERSON.match(word) or classify(word) & WordKind.PERSON
        for word in re.findall("[a-z]+", wildcard[0].lower())
    )
    return "person" if is_person and len(wildcard[0]) >= len("person") else ""


def _choice_as_prose(choice: re.Match[str]) -> str:
    options = _blank(_WEIGHT, choice[0])[1:-1]
    return " " + re.sub("[|:]", "/", options)


def json_subject_start(prompt: str) -> int | None:
    """Returns the start of the string that is likeliest to describe a JSON prompt's subject.

    It returns None if the prompt is not JSON.
    """
    if not _JSON_START.match(prompt):
        return None
    starts = []
    key = ""
    for string in re.finditer(rf"(?P<text>{_JSON_STRING})(?P<colon>\s*:)?", prompt):
        if string["colon"]:
            key = string["text"].lower()
        elif not re.search(_NEGATIVE, key):
            after_quote = string.start() + 1
            if _KEY_FOR_THE_SUBJECT.search(key):
                return after_quote
            starts.append(after_quote)
    if not starts:
        raise EvenhandError("This JSON prompt has no text to write the role into. Add a subject.")
    return starts[0]
