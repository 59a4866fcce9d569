"""Checks the tagger's nouns against the lexicon and the words around them."""

import re

from . import person_nouns as nouns
from .lexicon import classify, is_a_verb_for_one
from .look_patterns import BUILD_ADJECTIVE, CLOTHES
from .word_kinds import HUMAN, PLAIN_NOUN, WordKind
from .words import FUNCTION_WORDS, Word

_BRING_SOMEBODY_IN = frozenset(("a", "an", "another", "both", "several", *nouns.NUMBER_WORDS[1:]))
_POINT_TO_SOMEBODY = frozenset("the his her their".split())
_OFTEN_SOMETHING_ELSE = WordKind.INDIVIDUAL | WordKind.ANIMAL | WordKind.GOODS | WordKind.ADJECTIVE
_ENDING_OF_A_DOER = re.compile(r"(?:[eo]r|ist|ian|[ae]nt|ee|m[ae]n|person|mate)s?$")
_EVERYDAY_PEOPLE = nouns.ADULTS | nouns.CHILDREN | nouns.PARENTS | nouns.GRANDPARENTS | nouns.OTHERS
# What follows these is a likeness, or the same person again.
_BEFORE_A_LIKENESS = re.compile(
    r"\b(?:(?:dress|pos|work|act|disguis|cosplay|imagin)\w* (?:up )?as|like|into|is|was|be|being|"
    r"considered|not|no|without|resembl\w+|becom\w+|of|from)$"
)
_CREDIT = re.compile(
    r"\b(?:photo\w*|shot|taken|captured|drawn|painted|painting|art|designed|inspired)(?: \w+ly)? by$"
)
_OF_A_SCHOOL = re.compile(r"(?:painting|sculpture|drawing) (?:by|of)")  # 'a cubist painting of'
_WORN = re.compile(r"\b(?:wear\w*|in|white|black|gr[ae]y|cuffed|baggy|running)\b")
_HAVING = frozenset("with has have his her their".split())
_MARKETS = ("women", "men", "children", "kids", "ladies")  # as in "a women's magazine"
_OF_A_HAND = frozenset("hand hands thumb finger fingers fingertip fingertips palm wrist".split())
_TOYS = ("toy", "gingerbread")
_MOST_MODIFIERS = 3
_LOOK_BACK = 5  # words


def is_plainly_a_person(words: list[Word], index: int) -> bool:
    """Whether the word is a noun such as 'doctor', after a determiner, and is somebody pictured."""
    word = words[index]
    is_counted = index > 0 and words[index - 1].text in nouns.NUMBER_WORDS[1:]
    if word.text in nouns.GARMENTS and is_counted:  # 'two boxers', unless they are worn
        is_a_person = WordKind.PERSON in classify(word.text.removesuffix("s"))
        return is_a_person and not is_something_else(words, index)
    if word.is_possessive or not _is_seldom_anything_else(word):
        return False
    start = _determiner_before(words, index)
    if start is None or not _ends_its_phrase(words, index):
        return False
    if words[start].text in ("a", "an") and is_a_verb_for_one(word.text):  # 'a mentor coaches'
        return False
    lead = _text_before(words, start)
    is_in_a_next_clause = lead.endswith(",") and follows_a_person(words, start - 1)
    may_be_another = words[start].text == "their" or is_in_a_next_clause
    is_another_who_acts = may_be_another and _does_something(words, index)
    is_only_meant = start < _LOOK_BACK and lead.endswith(" for")  # 'a gift for a teacher'
    needs_company = words[start].text in _POINT_TO_SOMEBODY or is_only_meant
    if needs_company and not (is_another_who_acts or follows_a_person(words, start)):
        return False
    if _BEFORE_A_LIKENESS.search(lead) or is_something_else(words, index):
        return False
    return not lead.endswith(" as") or _is_followed_by_a_verb(words, index)


def is_an_everyday_person(words: list[Word], index: int) -> bool:
    """Whether the word is one such as 'nurse', and stands alone as a tag or a JSON value does."""
    neighbours = words[max(0, index - 1) : index] + words[index + 1 : index + 2]
    is_alone = not any(word.text[0].isalnum() for word in neighbours)
    return is_alone and words[index].text in _EVERYDAY_PEOPLE - {"adult"}


def is_something_else(words: list[Word], index: int) -> bool:
    """Whether a noun for a person here names a thing, a build, or whoever made the picture."""
    word = words[index]
    following = words[index + 1].text if index + 1 < len(words) else ""
    if following in nouns.THINGS_NAMED_AFTER_PEOPLE:
        return True
    if word.text.endswith("ist") and _OF_A_SCHOOL.fullmatch(_text_after(words, index)):
        return True
    if word.text.partition(" ")[0] in _TOYS or (index > 0 and words[index - 1].text in _TOYS):
        return True
    if word.text in nouns.GARMENTS:
        before = _text_before(words, index)
        return bool(_WORN.search(before) or CLOTHES.search(before))
    if word.text in nouns.SELDOM_PEOPLE and not any(each.text == "baseball" for each in words):
        return not _does_something(words, index)
    if word.text in ("pupil", "pupils"):
        return any(each.text in ("eye", "eyes", "iris") for each in words)
    if word.text == "figure":
        before = _text_before(words, index)
        is_a_build = _HAVING & set(before.split()) and BUILD_ADJECTIVE.search(before)
        return bool(is_a_build) or before.endswith("hourglass")
    if word.is_possessive and word.text == "person":
        return following in _OF_A_HAND
    if word.is_possessive and word.text in _MARKETS:
        return not any(
            each.flags & (WordKind.BODY | HUMAN) for each in words[index + 1 : index + 4]
        )
    start = _determiner_before(words, index)
    if start is None:
        return False
    if word.text in nouns.TOOLS:
        return _text_before(words, start).endswith(
            ("with", "using", "uses", "holding", "holds", "drives")
        )
    return word.text in nouns.MAKERS and bool(_CREDIT.search(_text_before(words, start)))


def _is_seldom_anything_else(word: Word) -> bool:
    """The lexicon also has such people as a 'fossil' and a 'minimalist'."""
    if WordKind.PERSON not in word.flags or nouns.is_among(word.text, nouns.ALSO_THINGS):
        return False
    if nouns.is_among(word.text, _EVERYDAY_PEOPLE):
        return True
    return not word.flags & _OFTEN_SOMETHING_ELSE and bool(_ENDING_OF_A_DOER.search(word.text))


def _determiner_before(words: list[Word], index: int) -> int | None:
    """Returns the place of the 'a' of 'a tired warehouse worker', if the noun has such a word."""
    for earlier in range(index - 1, max(-1, index - _MOST_MODIFIERS - 2), -1):
        word = words[earlier]
        if word.text in _BRING_SOMEBODY_IN or word.text in _POINT_TO_SOMEBODY:
            return earlier
        is_a_modifier = word.text[0].isalpha() and word.text not in FUNCTION_WORDS
        if not is_a_modifier or (WordKind.ANIMAL | PLAIN_NOUN) in word.flags:
            return None
        if WordKind.PLURAL in word.flags:  # as in 'a mentor coaches'
            return None
    return None


def _ends_its_phrase(words: list[Word], index: int) -> bool:
    """Whether it is the 'visitor' of 'a visitor waits', and not that of 'a visitor badge'."""
    if index + 1 == len(words):
        return True
    following = words[index + 1]
    if following.text in FUNCTION_WORDS or not following.text[0].isalnum():
        return True
    is_a_participle = following.text.endswith(("ing", "ed")) and following.text != "clothing"
    return is_a_participle or following.text.endswith("ly") or is_a_verb_for_one(following.text)


def _is_followed_by_a_verb(words: list[Word], index: int) -> bool:
    return index + 1 < len(words) and is_a_verb_for_one(words[index + 1].text)


def _does_something(words: list[Word], index: int) -> bool:
    is_doing = index + 1 < len(words) and words[index + 1].text.endswith("ing")
    return is_doing or _is_followed_by_a_verb(words, index)


def follows_a_person(words: list[Word], index: int) -> bool:
    """Whether a noun for a person stands earlier in the clause. If not, 'the' may refer back."""
    for word in reversed(words[:index]):
        if not word.text[0].isalnum():
            return False
        if WordKind.PERSON in word.flags:
            return True
    return False


def _text_before(words: list[Word], index: int) -> str:
    return " ".join(word.text for word in words[max(0, index - _LOOK_BACK) : index])


def _text_after(words: list[Word], index: int) -> str:
    return " ".join(word.text for word in words[index + 1 : index + 3])
