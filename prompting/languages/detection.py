"""Tells which language a prompt is in. An English prompt costs one pass over its words."""

import re

from ..lazy_pattern import LazyPattern
from ..reading.language import LEAST_UNREAD_WORDS, WORDS_OF_UNREAD_LANGUAGES
from ..reading.lexicon import classify, fold
from ..reading.word_kinds import NAMES
from .european_mentions import GRAMMARS, count_nouns, noun_called
from .grammar import EuropeanGrammar

ENGLISH = "en"
"""Also stands for any language that has no reader, of which the English reader warns."""

_KANA = LazyPattern("[\u3041-\u3096\u30a1-\u30fa]")
_HAN = LazyPattern("[\u3400-\u9fff]")
_HANGUL = LazyPattern("[\uac00-\ud7af]")
_CYRILLIC = LazyPattern("[\u0400-\u04ff]")
_NOT_RUSSIAN = LazyPattern("[іїєґўјљњћђџәғқңөұүһ]", re.IGNORECASE)
_LATIN_WORD = LazyPattern("[a-zß-ÿœ]+")
# A key of JSON, or the name of a place such as Los Angeles.
_IN_ANY_LANGUAGE = LazyPattern(r'"\w+":|\b(?:L[oa]s|La|Le|El|Des?|Del) [A-Z]\w+')
_HAN_PER_KANA = 6  # at most, in Japanese
_ENGLISH_WORDS = frozenset(
    "the of with and is at by from for on wearing his her their to woman man girl boy fatale".split()
)
_WORDS_OF_OTHER_LANGUAGES = frozenset(
    "di della nel nella che gli sul sulla dei è donna uomo ragazza "  # Italian
    "een het met van op amb els dona och ett bir ve ile dengan yang".split()
)
_WORDS_PER_SIGN = 6  # at most, in a prompt that is in the signs' language
_SIGNS_PER_UNREAD_WORD = 4  # at most in Italian, which shares "un", "con" and "la" with Spanish
_LEAST_UNKNOWN = 0.25  # the share of a foreign prompt's words that English does not have


def language_of(text: str) -> str:
    """Returns the ISO 639-1 code of the language. Any word in another script decides it."""
    if not text.isascii() and (code := _by_script(text)):
        return code
    words = _LATIN_WORD.findall(_IN_ANY_LANGUAGE.sub(" ", text).lower())
    english = sum(word in _ENGLISH_WORDS for word in words)
    if _WORDS_PER_SIGN * english > len(words):
        return ENGLISH
    latin = [grammar for grammar in GRAMMARS.values() if grammar.common_words]
    best = max(latin, key=lambda grammar: _count_signs(words, grammar))
    signs = _count_signs(words, best)
    unread = [word for word in words if word in WORDS_OF_UNREAD_LANGUAGES]
    if len(set(unread)) >= LEAST_UNREAD_WORDS and _SIGNS_PER_UNREAD_WORD * len(unread) >= signs:
        return ENGLISH
    others = sum(word in _WORDS_OF_OTHER_LANGUAGES for word in words)
    is_likely = signs > 2 * (english + others)
    return best.code if is_likely and _is_not_english(words, best, signs) else ENGLISH


def is_mostly_latin(text: str) -> bool:
    """Whether the text has more words in Latin letters than it has of any other script."""
    others = len(_HAN.findall(text) + _KANA.findall(text) + _HANGUL.findall(text)) / 2
    others += len(re.findall(f"{_CYRILLIC.pattern}+", text))
    return len(_LATIN_WORD.findall(text.lower())) > others


def _by_script(text: str) -> str:
    han, kana = len(_HAN.findall(text)), len(_KANA.findall(text))
    counts = {
        "ja" if kana and _HAN_PER_KANA * kana >= han else "zh": han + kana,
        "ko": len(_HANGUL.findall(text)),
        "ru": 0 if _NOT_RUSSIAN.search(text) else len(_CYRILLIC.findall(text)) // 2,
    }
    code = max(counts, key=counts.__getitem__)
    return code if counts[code] else ""


def _count_signs(words: list[str], grammar: EuropeanGrammar) -> int:
    return sum(word in grammar.common_words for word in words) + count_nouns(words, grammar)


def _is_not_english(words: list[str], grammar: EuropeanGrammar, signs: int) -> bool:
    """Whether it opens with a foreign noun phrase, or has many words that English lacks."""
    if words[0] in grammar.new and any(noun_called(word, grammar) for word in words[1:4]):
        return True
    telling = [word for word in words if word not in grammar.common_words and len(word) > 2]
    unknown = [word for word in telling if not word.isascii() or not classify(fold(word)) & ~NAMES]
    has_foreign_noun = any(noun_called(word, grammar) for word in unknown)
    if _WORDS_PER_SIGN * signs < len(words):  # as in a list of tags
        return has_foreign_noun and 2 * len(unknown) > len(telling)
    common = {word for word in words if word in grammar.common_words}
    return (has_foreign_noun or len(common) > 1) and len(unknown) > _LEAST_UNKNOWN * len(telling)
