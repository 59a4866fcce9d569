"""Finds the objects and fields of a prompt that holds JSON, even if it is broken or cut short."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from .person_nouns import FEMALE, MALE

_START = re.compile(r'\{\s*"')
_TOKEN = re.compile(r'"(?P<text>(?:[^"\\]|\\.)*)"?(?P<colon>\s*:)?|[][{}]', re.DOTALL)
_DEEPEST = 16  # keys
_PERSON_KEY = re.compile(
    r"(?:\w+[_ ])?(?:subject|persona?|character|protagonist|(?:wo)?man|(?:fe)?male|girl|boy)s?"
    r"(?:[_ ]?\d|[_ ](?:details|description|analysis|profile|primary|main|left|right|adult|[ab]))?"
)
_KEY_FOR_HOW_IT_IS_SHOWN = re.compile(
    r"(?<![a-z])(?:camera|lens|lighting|shadows|highlights|focus|focal|framing|angle|perspective"
    r"|props|caption|typography|scale|palette|symbolism|mood|hashtags)(?![a-z])"
)
_KEY_FOR_A_DETAIL = re.compile(
    r"(?<![a-z])(?:outfit|attire|wardrobe|clothing|apparel|accessories|hair|hairstyle|makeup|body"
    r"|expression|title|alignment|variations)(?![a-z])"
)


@dataclass(eq=False)
class JsonObject:
    """What stands between a pair of braces."""

    path: tuple[str, ...]
    """The keys that lead to it, in lower case. The items of a list have that list's."""
    start: int
    """Just after the opening brace."""
    end: int
    keys: list[str] = field(default_factory=list)
    """Its own keys, as typed."""

    def holds(self, position: int) -> bool:
        return self.start <= position < self.end

    def is_called(self, nouns: frozenset[str]) -> bool:
        """Whether its key has one of these words."""
        return not nouns.isdisjoint(re.split("[_ ]", self.path[-1]))


@dataclass(frozen=True)
class JsonString:
    """A value in quotes. Its positions leave the quotes out."""

    path: tuple[str, ...]
    """The keys that lead to it, with its own last."""
    start: int
    end: int

    @property
    def is_about_the_picture(self) -> bool:
        """Whether it is under a key such as "lighting", where people are only referred to."""
        if any(_PERSON_KEY.fullmatch(key) for key in self.path):
            return False
        return any(_KEY_FOR_HOW_IT_IS_SHOWN.search(key) for key in self.path[-3:])

    @property
    def is_about_a_detail(self) -> bool:
        """Whether it is under a key such as "outfit", where 'mermaid' would name only a cut."""
        for key in reversed(self.path[-3:]):
            if _PERSON_KEY.fullmatch(key):
                break
            if _KEY_FOR_A_DETAIL.search(key):
                return True
        return False

    @property
    def is_a_remark(self) -> bool:
        """Whether it is no place to bring a person in."""
        return self.is_about_the_picture or self.is_about_a_detail


def string_at(prompt: str, position: int) -> JsonString | None:
    """Returns the value that holds the position, if it is inside JSON."""
    _, strings = _outline(prompt)
    return next((each for each in strings if each.start <= position < each.end), None)


def outermost_object(prompt: str) -> JsonObject | None:
    objects, _ = _outline(prompt)
    return next((each for each in objects if each.keys), None)


def objects_for_people(prompt: str) -> list[JsonObject]:
    """Returns the objects that each describe one person, such as that of the key "subject"."""
    objects, _ = _outline(prompt)
    found = [each for each in objects if each.keys and _is_for_a_person(each)]
    following = [*found[1:], None]
    # One that holds another, as "subjects" holds "man", is only a heading.
    return [
        each
        for each, later in zip(found, following, strict=False)
        if not (later and each.holds(later.start))
    ]


def object_called(prompt: str, noun: str) -> JsonObject | None:
    """Returns the object whose key is the noun, or else the only one whose key has its gender."""
    objects = objects_for_people(prompt)
    if same := [each for each in objects if each.path[-1] == noun]:
        return same[0]
    gender = FEMALE if noun in FEMALE else MALE if noun in MALE else frozenset()
    fitting = [each for each in objects if each.is_called(gender)]
    return fitting[0] if len(fitting) == 1 else None


def _is_for_a_person(candidate: JsonObject) -> bool:
    if not candidate.path or not _PERSON_KEY.fullmatch(candidate.path[-1]):
        return False
    if re.search("light|shadow|_on_|_to_|_of_", candidate.path[-1]):  # as in "light_on_subject"
        return False
    return not any(_KEY_FOR_HOW_IT_IS_SHOWN.search(key) for key in candidate.path[:-1])


@lru_cache(maxsize=32)
def _outline(prompt: str) -> tuple[list[JsonObject], list[JsonString]]:
    objects: list[JsonObject] = []
    strings: list[JsonString] = []
    start = _START.search(prompt)
    if not start:
        return objects, strings
    opened: list[JsonObject] = []  # a list is kept here too, for its path
    path: tuple[str, ...] = ()
    for token in _TOKEN.finditer(prompt, start.start()):
        if token[0] in "{[":
            opened.append(JsonObject(path, token.end(), len(prompt)))
            if token[0] == "{":
                objects.append(opened[-1])
        elif not opened:
            continue
        elif token[0] in "}]":
            opened.pop().end = token.start()
            path = opened[-1].path if opened else ()
        elif token["colon"]:
            opened[-1].keys.append(token["text"])
            path = (*opened[-1].path, token["text"].lower())[-_DEEPEST:]
        else:
            strings.append(JsonString(path, *token.span("text")))
    return objects, strings
