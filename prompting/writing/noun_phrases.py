"""Reads the words around a subject's noun, among which its description has to fit."""

import re
from dataclasses import dataclass

from ...mix.cast import Span
from ..minors.ages import minor_word
from ..reading.lexicon import classify, fold
from ..reading.person_nouns import UNMARKED_PLURALS
from ..reading.syntax import prose_of
from ..reading.word_kinds import WordKind
from ..reading.words import DETERMINERS, FUNCTION_WORDS
from . import word_lists as lists
from .grammar import is_only_a_person, is_participle
from .sentences import end_of_text, is_json
from .terms import Slot
from .word_order import PromptWord, is_a_bare_verb, is_foreign, only_describes, with_slots

# Some sites store prompts with spaces inside words, as in 'half - elf' and 'a 1 9 8 0 s spy'.
_SPACED_PREFIX = r"\b(?:half|high|sci|cyber|anti|non|semi|ex) - "
_SPACED_START = re.compile(rf"(?:{_SPACED_PREFIX}|\b(?:\d )+(?=\d))\w$")
_SPACED_SUFFIX = r" - (?:haired|skinned|eyed|aged|looking)\b"
_WORD = re.compile(rf"(?:{_SPACED_PREFIX})?[^\W_]+(?:[-/'’][^\W_]+|{_SPACED_SUFFIX})*['’]?")
_NEXT_WORD = re.compile(rf" ({_WORD.pattern})")
_POSSESSIVE = re.compile(r"(?:['’]s|(?<=s)['’])$")
_DECADE_OF_LIFE = re.compile(
    r" in (?:his|her|their) (?:(?:early|mid|late)[- ])?(?:\d0'?s|\w+ties)\b"
    r"(?: (?:to|or) (?:(?:early|mid|late)[- ])?(?:\d0'?s|\w+ties)\b)?"
)
_PLACEHOLDER = re.compile(r"\[[A-Z ]+\]")  # as in 'a portrait of [PERSON]', if `subject` names it
_LOOK_BACK = 120  # characters
_ARTICLE_AT_END = re.compile(r"(?<![\w-])an? $", re.IGNORECASE)
_START_OF_AN_ITEM = re.compile(r'(?:^|[,.:"\n]|\bof) *$')
_MOST_WORDS_BEFORE = 4
_MOST_WORDS_AFTER = 4
_MOST_WORDS_OF_A_CLAUSE = 7
_REST_OF_A_LIST = re.compile(r", [\w-]+(?: [\w-]+)?,? and ")
_CLAUSE_END = re.compile(r"[,.;!](?:\s|$)|\n|\s*$")


@dataclass(frozen=True)
class NounPhrase:
    """A subject's noun with the words that describe it, as 'tall young software engineer'."""

    modifiers: tuple[tuple[PromptWord, Slot | None], ...]
    """The words before the noun, each with its slot. An opinion such as 'beautiful' has none."""
    noun: PromptWord
    """Without the ending of a possessive."""
    end: int
    """Where words can follow: after 'goddess of fire', or after "cook's face"."""
    owned: Span | None = None
    """The 'face' of "a cook's face"."""
    is_short_and_closed: bool = False
    """Whether all its words must describe the noun: a few after 'a', or one that starts an item."""

    @property
    def start(self) -> int:
        return self.modifiers[0][0].start if self.modifiers else self.noun.start

    @property
    def is_plural(self) -> bool:
        if self.noun.text in lists.NATIONALITIES:
            return False
        if self.noun.text in UNMARKED_PLURALS:
            return True
        return bool(classify(self.noun.text) & WordKind.PLURAL) or self.is_collective

    @property
    def is_collective(self) -> bool:
        """Whether the noun is one like 'team', which names a group and is itself singular."""
        return self.noun.text in lists.COLLECTIVES

    def place_for(self, slot: Slot) -> int:
        """Returns where an adjective goes: before the first word that English puts after it."""
        place = self.noun.start
        for word, words_slot in reversed(self.modifiers):
            if words_slot is None and only_describes(word.text):
                continue
            if words_slot is None or words_slot <= slot:
                break
            place = word.start
        return place


def read_noun_phrase(prompt: str, span: Span) -> NounPhrase:
    """Returns the phrase around a span. Syntax such as '{nurse|pilot}' is taken as one noun."""
    prose = prose_of(prompt)
    if is_json(prompt):
        span = Span(span.start, min(span.end, end_of_text(prompt, span.start)))
    look_from = max(0, span.start - _LOOK_BACK)
    is_a_placeholder = _PLACEHOLDER.fullmatch(prompt, max(0, span.start - 1), span.end + 1)
    if is_a_placeholder:
        span = Span(*is_a_placeholder.span())
    elif spaced := _SPACED_START.search(prompt, look_from, span.start + 1):
        span = Span(spaced.start(), span.end)
    before = _modifiers_before(prompt, _words_in(prose.text, look_from, span.start), span.start)
    inside = _words_in(prompt, span.start, span.end)
    is_syntax = prose.unbreakable_at(span.start) or prose.unbreakable_at(span.end - 1)
    if not inside or is_syntax or is_a_placeholder:
        whole = PromptWord("", span.start, span.end)
        return NounPhrase(with_slots(before, whole, span.start), whole, span.end)

    noun_index = _index_of_noun(inside)
    noun = inside[noun_index]
    owned = None
    if ending := _POSSESSIVE.search(noun.text):
        if noun.end < span.end:
            owned = Span(inside[noun_index + 1].start, span.end)
        noun = PromptWord(noun.text[: ending.start()], noun.start, noun.end - len(ending[0]))
    words = before + inside[:noun_index]
    is_closed = _is_short_and_closed(prompt, words)
    end = span.end if owned else _end_of_phrase(prompt, span.end)
    return NounPhrase(with_slots(words, noun, span.start, is_closed), noun, end, owned, is_closed)


def _is_short_and_closed(prompt: str, words: list[PromptWord]) -> bool:
    if not words:
        return False
    lead = prompt[max(0, words[0].start - _LOOK_BACK) : words[0].start]
    if _ARTICLE_AT_END.search(lead):
        return len(words) <= _MOST_WORDS_BEFORE
    return (
        len(words) == 1 and bool(_START_OF_AN_ITEM.search(lead)) and not is_foreign(words[0].text)
    )


def short_name(prompt: str, phrase: NounPhrase) -> str:
    """Returns what a later sentence can call the people, such as 'cook' or 'crew members'."""
    if phrase.noun.text in ("member", "members") and phrase.modifiers:
        return prompt[phrase.modifiers[-1][0].start : phrase.noun.end].lower()
    return phrase.noun.text


def is_of_children(prompt: str, phrase: NounPhrase) -> bool:
    words = prompt[phrase.start : phrase.noun.end]
    nouns = {*lists.CHILDRENS_NOUNS_BY_GENDER, *lists.SCHOOLCHILDREN}
    return phrase.noun.text in nouns or bool(minor_word(words))


def words_after(prompt: str, position: int, most: int = _MOST_WORDS_AFTER) -> list[PromptWord]:
    """Returns the words that follow a position, up to any punctuation."""
    words: list[PromptWord] = []
    while len(words) < most and (match := _NEXT_WORD.match(prompt, position)):
        words.append(PromptWord(fold(match[1]), *match.span(1)))
        position = match.end()
    return words


def end_of_clause(prompt: str, position: int) -> int:
    """Returns the end of a short clause that names nobody else, or else the position itself.

    What is said there, as after 'two doctors in white coats', does not break up the clause.
    """
    words = words_after(prompt, position, most=_MOST_WORDS_OF_A_CLAUSE)
    if not words or not _CLAUSE_END.match(prompt, words[-1].end):
        return position
    is_by_somebody = any(word.text == "by" for word in words)
    if is_by_somebody or _REST_OF_A_LIST.match(prompt, words[-1].end):
        return position
    if any(
        classify(word.text) & WordKind.PERSON and word.text not in lists.COLOURS for word in words
    ):
        return position
    last_flags = classify(words[-1].text)
    may_be_in_a_list = last_flags & WordKind.ADJECTIVE and prompt.startswith(",", words[-1].end)
    return position if may_be_in_a_list and len(words) > 1 else words[-1].end


def _words_in(text: str, start: int, end: int) -> list[PromptWord]:
    return [PromptWord(fold(word[0]), *word.span()) for word in _WORD.finditer(text, start, end)]


def _index_of_noun(words: list[PromptWord]) -> int:
    """A typed subject may go on after its noun, as 'man in a hat' does."""
    for index, word in enumerate(words):
        if _POSSESSIVE.search(word.text):
            return index
        if index and word.text in FUNCTION_WORDS:
            return index - 1
    return len(words) - 1


def _modifiers_before(prompt: str, words: list[PromptWord], position: int) -> list[PromptWord]:
    modifiers: list[PromptWord] = []
    for word in reversed(words):
        is_an_age = word.text.isdecimal() and modifiers and modifiers[0].text.startswith("year")
        is_a_count = word.text.isdecimal() or word.text in lists.COUNT_WORDS
        if prompt[word.end : position] not in (" ", "/") or (is_a_count and not is_an_age):
            break
        if word.text in FUNCTION_WORDS or word.text in lists.PICTURE_WORDS:
            break
        if _POSSESSIVE.search(word.text) or _acts_as_a_verb(prompt, word):
            break
        if modifiers and modifiers[0].text.endswith("ed") and is_only_a_person(word.text):
            break  # somebody else, as in 'a queen armored guard'
        modifiers.insert(0, word)
        position = word.start
    return modifiers


def _acts_as_a_verb(prompt: str, word: PromptWord) -> bool:
    """Whether it does as in 'a man helping nurses', and not as in 'a smiling nurse'."""
    if not classify(word.text) & WordKind.MOSTLY_VERB:
        return False
    if word.text.endswith("ed") or word.text in lists.KIND_WORDS:
        return False
    words_before = _WORD.findall(prompt[max(0, word.start - _LOOK_BACK) : word.start].lower())
    if not words_before or words_before[-1] in ("a", "an", "the"):
        return False
    previous = words_before[-1]
    is_in_a_noun_phrase = previous == "of" or (
        previous not in FUNCTION_WORDS and classify(previous) & WordKind.ADJECTIVE
    )
    return not (is_a_bare_verb(word.text) and is_in_a_noun_phrase)


def _end_of_phrase(prompt: str, position: int) -> int:
    """Passes what cannot be parted from the noun, as in 'boy character' and 'goddess of fire'."""
    for word in words_after(prompt, position):
        if word.text in FUNCTION_WORDS or not _is_surely_a_noun(word.text):
            break
        position = word.end
    if age := _DECADE_OF_LIFE.match(prompt, position):
        return age.end()
    following = words_after(prompt, position, most=2 * _MOST_WORDS_AFTER)
    if len(following) < 2 or following[0].text != "of":
        return position
    has_noun = False
    for word, next_word in zip(following[1:], [*following[2:], None], strict=True):
        joins_two_nouns = (
            word.text == "and" and next_word and next_word.text not in DETERMINERS - {"the"}
        )
        if joins_two_nouns or (word.text in DETERMINERS and not has_noun):
            has_noun = False
            continue
        is_a_verb = classify(word.text) & WordKind.MOSTLY_VERB or is_participle(word.text)
        if word.text in FUNCTION_WORDS or (has_noun and is_a_verb):
            break
        has_noun, position = True, word.end
    return position


def _is_surely_a_noun(word: str) -> bool:
    if word in ("female", "male"):  # as in 'an elf male'
        return True
    if word.endswith("ing"):
        return False
    flags = classify(word)
    may_be_a_verb = flags & WordKind.VERB and word not in ("character", "face", "model", "figure")
    return (
        bool(flags & WordKind.MOSTLY_NOUN) and not may_be_a_verb and not flags & WordKind.ADJECTIVE
    )
