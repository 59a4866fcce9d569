"""Reads how many people a noun stands for, and how they belong together."""

from enum import Enum, auto
from itertools import pairwise

from . import person_nouns as nouns
from .mentions import Mention
from .phrases import Phrase
from .word_kinds import WordKind
from .words import POSSESSIVE_PRONOUNS, Word

_NOT_A_COUNT_BEFORE = frozenset("year years month months yo d k s 0 foot feet".split())
_MOST_COUNTED = 99  # a larger number is a year, or a crowd


class Kinship(Enum):
    """How the people of one subject belong together."""

    NONE = auto()
    COUPLE = auto()
    FAMILY = auto()
    SIBLINGS = auto()
    TWINS = auto()


def count_people(mention: Mention, prompt: str) -> int | None:
    """Returns how many people the mention is of, or None for several that are not counted."""
    noun = _last_word(mention.noun)
    if not is_several(mention):
        return 1
    if prompt.endswith("+", 0, mention.noun.start):  # as in '6+girls'
        return None
    count = _number_among(mention.words)
    if noun in nouns.COLLECTIVES:
        return _number_after_of(mention.phrase) or count or nouns.GROUP_SIZES.get(noun)
    if noun.removesuffix("s") in nouns.COLLECTIVES:  # 'two teams' are more than two people
        return None
    if count:
        return count
    if any(word.text == "both" for word in mention.modifiers):
        return 2
    if _is_somebodys_parents(mention) or any(word.text == "twin" for word in mention.modifiers):
        return 2
    return nouns.GROUP_SIZES.get(collective_before(mention))


def is_several(mention: Mention) -> bool:
    follows_a = mention.phrase.lead[-1:] in (["a"], ["an"])
    is_counted = any(word.text in ("few", "dozen", "hundred", "thousand") for word in mention.words)
    if mention.noun.text in ("women", "men") and follows_a and not is_counted:
        return False  # 'a women', as people do type it
    return WordKind.PLURAL in mention.noun.flags or _last_word(mention.noun) in nouns.COLLECTIVES


def kinship_of(mention: Mention) -> Kinship:
    if not is_several(mention):
        return Kinship.NONE
    noun = _last_word(mention.noun)
    if (
        any(word.text in (*nouns.TWINS, "identical") for word in mention.words)
        or noun in nouns.TWINS
    ):
        return Kinship.TWINS
    if noun in nouns.COUPLES or _is_somebodys_parents(mention):
        return Kinship.COUPLE
    if noun in nouns.SIBLINGS:
        return Kinship.SIBLINGS
    if noun == "families":  # they are not kin to each other
        return Kinship.NONE
    if noun in nouns.FAMILIES or collective_before(mention) in nouns.FAMILIES:
        return Kinship.FAMILY
    return Kinship.NONE


def collective_before(mention: Mention) -> str:
    """Returns the 'team' of 'a team of doctors', or an empty string."""
    before = mention.phrase.before
    if before is None or mention.phrase.lead != ["of"]:
        return ""
    collective = _last_word(before.words[-1])
    return collective if collective in nouns.COLLECTIVES else ""


def is_a_number_of_things(mention: Mention) -> bool:
    """Whether it is the 'couple' of 'a couple of rings'. People after it are a mention of their own."""
    after = mention.phrase.after
    is_last = mention.noun is mention.phrase.words[-1]
    return (
        mention.noun.text in ("couple", "pair") and is_last and bool(after and after.lead == ["of"])
    )


def without_collectives(mentions: list[Mention]) -> list[Mention]:
    """Makes 'a team of doctors' one mention, that of the doctors, at the earlier place in the list."""
    members = {each.phrase.before: each for each in mentions if collective_before(each)}
    return list(dict.fromkeys(members.get(mention.phrase, mention) for mention in mentions))


def _is_somebodys_parents(mention: Mention) -> bool:
    is_owned = bool(POSSESSIVE_PRONOUNS & set(mention.phrase.lead[-1:]))
    is_a_pair = is_owned or _number_among(mention.words) == 2
    return is_a_pair and mention.noun.text in nouns.PAIRS_OF_PARENTS


def _number_after_of(phrase: Phrase) -> int | None:
    """Returns the four of 'a team of four'."""
    if phrase.after and phrase.after.lead == ["of"] and phrase.after.words:
        return _as_number(phrase.after.words[0].text)
    return None


def _number_among(words: list[Word]) -> int | None:
    """A word such as 'two' wins over digits, which may be those of 'a 3x3 grid showing two men'."""
    for word, following in sorted(pairwise(words), key=lambda pair: pair[0].text[0].isdecimal()):
        number = _as_number(word.text.removesuffix("-person").removesuffix("-piece"))
        if number and following.text.partition("-")[0] not in _NOT_A_COUNT_BEFORE:
            return number
    return None


def _as_number(text: str) -> int | None:
    """Returns the number that a word is, if that is two or more."""
    if text in nouns.NUMBER_WORDS[1:]:
        return nouns.NUMBER_WORDS.index(text) + 1
    if text.isdecimal() and len(text) <= len(str(_MOST_COUNTED)) and int(text) > 1:
        return int(text)
    return None


def _last_word(word: Word) -> str:
    return word.text.rpartition(" ")[2]
