"""The guard's decision about one prompt and one mix: whether to steer it, and on which axes."""

from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import shorten

from ...mix.axes import Mix
from .corrections import NO_CORRECTIONS, Corrections
from .language import find_foreign_words
from .mentions import group_nouns
from .parsed_prompt import ParsedPrompt, parse_prompt
from .people import group_by_person
from .references import implies_a_given_person, people_from_reference, reference_words
from .settled import SettledAxes, find_settled, stated_attribute
from .tagger import Shows
from .words import GENDERED_PRONOUNS, Tag, Word

IMPLIED = "(implied)"
"""Stands for a noun or a name where the prompt has a person, but no word for them."""
_LEAST_CONFIDENCE = 0.75  # below this, the user is warned
_FOREIGN_WORDS_TO_QUOTE = 4
_MAX_QUOTED_CHARACTERS = 40


@dataclass(frozen=True)
class Findings:
    """What the guard found. Each text holds the prompt's words that showed it, or is empty."""

    person: str
    """The main person's noun or pronoun, or `IMPLIED`."""
    named: str
    """The name of the particular person whom the prompt shows, or `IMPLIED`."""
    group: str
    """The nouns that put several people in the picture."""
    foreign: str
    """The first words that are not English."""
    settled: SettledAxes
    always: tuple[str, ...]
    """The names of the axes that the user wants steered whatever the prompt says."""
    is_unsure: bool
    reference: str = ""
    """The words that point to a reference picture, if everybody in the prompt comes from one."""

    @property
    def has_unnamed_person(self) -> bool:
        """Whether the prompt shows a person who is nobody in particular."""
        return bool(self.person) and not self.named

    def leaves_open(self, axis: str) -> bool:
        can_be_steered = self.has_unnamed_person and not self.reference
        return axis in self.always or (can_be_steered and axis not in self.settled)

    def open_lines(self, mix: Mix) -> Mix:
        """Returns the lines that are left to deal. A stated attribute can meet a line's condition."""
        closed = [name for name in mix.names if not self.leaves_open(name)]
        stated = [
            stated_attribute(axis, self.settled.get(axis.name, ()))
            for axis in mix.vocabulary().axes
            if axis.name in closed
        ]
        return mix.without(closed, known=set(filter(None, stated)))


def examine(prompt: str, mix: Mix, corrections: Corrections = NO_CORRECTIONS) -> Findings:
    """Examines the prompt as a whole, so an axis that it settles for anybody is settled."""
    parsed = parse_prompt(prompt, corrections.people, corrections.ignored)
    foreign = find_foreign_words(parsed.words)
    has_users_noun = any(word.text in corrections.people for word in parsed.words)
    is_readable = has_users_noun or not foreign.are_most_of_it
    return Findings(
        person=_main_person(prompt, parsed) if is_readable else "",
        named=_name(prompt, parsed) if is_readable and parsed.shows == Shows.NAMED else "",
        group='", "'.join(_as_typed(prompt, [noun]) for noun in group_nouns(parsed.mentions)),
        foreign=_excerpt(prompt, foreign.words),
        settled=find_settled(parsed, mix, corrections),
        always=corrections.always,
        is_unsure=is_readable and parsed.confidence < _LEAST_CONFIDENCE,
        reference=_reference(prompt, parsed, corrections) if is_readable else "",
    )


def _reference(prompt: str, parsed: ParsedPrompt, corrections: Corrections) -> str:
    people = group_by_person(parsed.mentions, prompt)
    if not all(people_from_reference(prompt, people, corrections.ignored)):
        return ""
    if parsed.shows != Shows.PERSON:
        return ""
    words = reference_words(prompt, corrections.ignored)
    is_given = people or implies_a_given_person(prompt, corrections.ignored)
    return words or (_main_person(prompt, parsed) if is_given else "")


def _main_person(prompt: str, parsed: ParsedPrompt) -> str:
    if parsed.mentions:
        main, *_ = group_by_person(parsed.mentions, prompt)
        return _as_typed(prompt, [main[0].noun])
    if parsed.shows != Shows.PERSON:
        return ""
    leads = (text for phrase in parsed.phrases for text in phrase.lead)
    return next((text for text in leads if text in GENDERED_PRONOUNS), IMPLIED)


def _name(prompt: str, parsed: ParsedPrompt) -> str:
    for phrase in parsed.phrases:
        if name := [word for word in phrase.words if word.tag == Tag.NAME]:
            return _as_typed(prompt, name)
    return IMPLIED


def _excerpt(prompt: str, words: list[Word]) -> str:
    text = _as_typed(prompt, words[:_FOREIGN_WORDS_TO_QUOTE])
    if whole_words := shorten(text, _MAX_QUOTED_CHARACTERS, placeholder=""):
        return whole_words
    return _as_typed(prompt, words[:1])[: _MAX_QUOTED_CHARACTERS // 2]  # a script with no spaces


def _as_typed(prompt: str, words: Iterable[Word]) -> str:
    return " ".join(prompt[word.start : word.end] for word in words)
