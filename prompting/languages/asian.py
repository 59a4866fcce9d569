"""Finds the people of a Japanese or Korean prompt, and writes a role before their noun."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...mix.axes import Mix
from ...mix.cast import Span
from ..reading.subjects import LifeStage
from ..writing.edits import Edit, PersonToWrite
from .grammar import AsianGrammar
from .language import ANYBODY, FEMALE, MALE, SPOUSES, Mention, NounKind, any_of
from .lists import japanese, korean
from .masking import blank
from .sentences import add_sentence, examples_of, listed
from .translations import RoleInWords, role_in_words

GRAMMARS = {"ja": japanese.GRAMMAR, "ko": korean.GRAMMAR}
_CLAUSE_START = re.compile(r"[^、。,.\n]*$")


def find_mentions(text: str, grammar: AsianGrammar, users_nouns: tuple[str, ...]) -> list[Mention]:
    """Returns the mentions in their order. Of two nouns in a row, the second one counts."""
    text = blank(re.compile(grammar.not_people), text)
    listed_nouns = f"{grammar.before_a_noun}{any_of(' '.join(grammar.nouns))}"
    pattern = "|".join([*map(re.escape, users_nouns), f"{listed_nouns}(?:{grammar.after_a_noun})"])
    mentions: list[Mention] = []
    for match in re.finditer(pattern, text):
        kind = grammar.nouns.get(match[0], ANYBODY)
        compound = re.search(grammar.compound, text[: match.start()])
        kind = _with_gender_of(compound[0] if compound else "", kind)
        if mentions and text[mentions[-1].end : match.start()] in (" ", grammar.link):
            if kind.is_vague:
                continue
            if mentions[-1].kind.generation is None and kind.generation is None:
                described = mentions.pop().kind
                kind = replace(
                    kind,
                    gender=kind.gender or described.gender,
                    states_age=kind.states_age or described.states_age,
                )
        before, after = text[: match.start()], text[match.end() :]
        count = re.search(grammar.count_before, before) or re.match(grammar.count_after, after)
        number = kind.number
        if count:
            digits = count["number"]
            number = int(digits) if digits.isdecimal() else grammar.numbers.get(digits)
        elif re.search(grammar.many_before, before) or re.match(grammar.many_after, after):
            number = None
        clause = _CLAUSE_START.search(before)
        start = max(clause.start() if clause else 0, mentions[-1].end if mentions else 0)
        mentions.append(Mention(match[0], kind, *match.span(), start, number))
    return mentions


def _with_gender_of(prefix: str, kind: NounKind) -> NounKind:
    """Adds the gender that the start of a compound states, as in 'female idol'."""
    for gender, signs in ((FEMALE, "女|여[성자]"), (MALE, "男|남[성자]")):
        if not kind.gender and re.search(signs, prefix):
            return replace(kind, gender=gender, is_vague=False)
    return kind


def write_people(
    prompt: str, span: Span, people: Sequence[PersonToWrite], mix: Mix, grammar: AsianGrammar
) -> list[Edit]:
    """Returns the edits that describe the people whom one noun names."""
    if len(people) > 1:
        return _sentence(prompt, span, people, mix, grammar, grammar.phrases.group_is)
    role = role_in_words(prompt, people[0], mix, grammar.code)
    noun = prompt[span.start : span.end]
    kind = grammar.nouns.get(noun, ANYBODY)
    if kind.is_plain:
        return [Edit(span.start, span.end, _person(role, grammar, role.is_a_child))]
    compound = re.search(grammar.compound, prompt[: span.start])
    start = compound.start() if compound else span.start
    nouns = [words for words in (role.race, _gender(role, grammar)) if words]
    joins_the_noun = start == span.start and not role.gender and noun in ("女性", "男性")
    core = grammar.space.join(nouns)
    if core and not joins_the_noun and not core.endswith(grammar.link):
        core += grammar.link
    words = [*_modifiers(role, grammar), core]
    return [Edit(start, start, "".join(word + grammar.space for word in words if word))]


def write_crowd(prompt: str, span: Span, mix: Mix, grammar: AsianGrammar) -> list[Edit]:
    """Returns the edits that name a few of an uncounted group's people."""
    people = examples_of(mix)
    if len(people) < 2:
        return write_people(prompt, span, people, mix, grammar) if people else []
    return _sentence(prompt, span, people, mix, grammar, grammar.phrases.crowd_has)


def _sentence(
    prompt: str,
    span: Span,
    people: Sequence[PersonToWrite],
    mix: Mix,
    grammar: AsianGrammar,
    pattern: str,
) -> list[Edit]:
    noun = prompt[span.start : span.end]
    kind = grammar.nouns.get(noun, ANYBODY)
    phrases = []
    for index, person in enumerate(people):
        role = role_in_words(prompt, person, mix, grammar.code)
        if kind.gender in (FEMALE, MALE):
            role.gender = kind.gender
        elif kind == SPOUSES:
            role.gender = FEMALE if index % 2 else MALE
        is_a_child = role.is_a_child or kind.life_stage in (LifeStage.CHILD, LifeStage.BABY)
        phrases.append(_person(role, grammar, is_a_child))
    last = grammar.phrases.last_in_a_list if len(phrases) == 2 else grammar.comma
    everybody = listed(phrases, grammar.comma, last).replace("아이과", "아이와")  # after a vowel
    sentence = pattern.format(
        noun="その人たち" if kind.is_plain or kind.gender in (FEMALE, MALE) else noun,
        role=everybody,
    )
    return [add_sentence(prompt, span.end, sentence, grammar.full_stop, grammar.space)]


def _gender(role: RoleInWords, grammar: AsianGrammar) -> str:
    nouns = grammar.phrases.child if role.is_a_child else grammar.phrases.person
    return nouns[role.gender] if role.gender else ""


def _modifiers(role: RoleInWords, grammar: AsianGrammar) -> list[str]:
    typed = [words.removesuffix(grammar.link) + grammar.link for words in role.as_typed]
    return [grammar.comma.join(role.looks + typed), role.age]


def _person(role: RoleInWords, grammar: AsianGrammar, is_a_child: bool) -> str:
    noun = (grammar.phrases.child if is_a_child else grammar.phrases.person)[role.gender]
    race = role.race
    if noun in ("人", "사람") and race.endswith(("人", "인")):  # the race's own word is a noun
        noun = ""
    elif race and (is_a_child or not role.gender):
        race = race.removesuffix(grammar.link) + grammar.link
    return grammar.space.join(word for word in (*_modifiers(role, grammar), race, noun) if word)
