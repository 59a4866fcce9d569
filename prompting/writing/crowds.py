"""Describes an uncounted group as mixed, in words that follow the mix's shares."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...mix.axes import Mix
from ...mix.cast import Span
from ..minors.ages import girl_or_boy
from ..reading.lexicon import classify
from ..reading.word_kinds import WordKind
from . import crowd_words
from . import word_lists as lists
from .descriptions import Describer, Description
from .edits import Edit
from .grammar import capitalise, is_name, listed
from .groups import write_shared_role
from .noun_phrases import NounPhrase, end_of_clause, is_of_children, read_noun_phrase, short_name
from .one_role import could_take_a_colour
from .sentences import add_sentence
from .spreads import SOME, Spread, draw, spreads_of
from .tags import write_tags
from .terms import Slot, Term

_PEOPLE_IN_A_HANDFUL = 5
_FEWS_IN_A_CROWD = 10  # 'a few' are taken to be a tenth of it
_FEW_RACES = 3  # so few are short enough to name again
_MOST_RARE_ATTRIBUTES = 2  # in one picture
_NAMED_IN_EVERY_PICTURE = (Slot.RACE, Slot.GENDER, Slot.AGE)
_GROUP_OF = re.compile(r"(\w+) of (?:[\w-]+ ){0,2}$")
_LEAD_TO_A_CROWD = lists.PICTURE_WORDS | lists.COLLECTIVES | {"a", "an", "the", "of"}
_LOOK_BACK = 48  # characters


def write_all_crowds(prompt: str, crowds: Mapping[Mix, Sequence[Span]], turn: int) -> list[Edit]:
    """Returns the edits for the crowds of each mix. No long list of races directly follows itself."""
    if not crowds:
        return []
    widest = max(crowds, key=lambda mix: len(mix.axes))
    edits = write_crowds(prompt, crowds[widest], widest, turn)
    listed_at = edits[-1].start if edits else None
    for mix, spans in crowds.items():
        if mix is not widest:
            is_covered = all(axis in widest.axes for axis in mix.axes)
            edits += write_crowds(prompt, spans, mix, turn, listed_at if is_covered else None)
    return edits


def write_crowds(
    prompt: str, spans: Sequence[Span], mix: Mix, turn: int = 0, listed_at: int | None = None
) -> list[Edit]:
    """Returns the edits for crowds of one mix, which say only once how they are mixed.

    What all of their people have goes before each noun, as it does for one person. `turn` decides
    which rare attributes this picture shows. `listed_at` is the place of the sentence about another
    crowd, which has all the lines of this mix.
    """
    describer = Describer(prompt, mix)
    spreads = spreads_of(mix, describer)
    shared = describer.description_of([one.terms[0] for one in spreads if one.largest_share == 1])
    phrases = [read_noun_phrase(prompt, span) for span in spans]
    edits = []
    for span, phrase in zip(spans, phrases, strict=True):
        if span.as_tags:
            edits.append(write_tags(prompt, span.end, [shared]))
        else:
            edits += write_shared_role(prompt, phrase, shared)
    mixed = [spread for spread in spreads if spread.largest_share < 1]
    has_many_races = any(one.slot is Slot.RACE and len(one.terms) > _FEW_RACES for one in mixed)
    if listed_at is not None and has_many_races:
        sentence = f"The {_name_of_all(prompt, phrases, shared)} are just as diverse"
        follows = add_sentence(prompt, max(phrase.end for phrase in phrases), sentence)
        if follows.start == listed_at:
            return [*edits, follows]
    if any(could_take_a_colour(phrase, phrase.noun.text) for phrase in phrases):
        mixed = [_with_plain_races(spread) for spread in mixed]
    return edits + _write_how_mixed(prompt, phrases, shared, mixed, turn)


def _write_how_mixed(
    prompt: str, phrases: list[NounPhrase], shared: Description, spreads: list[Spread], turn: int
) -> list[Edit]:
    is_a_handful = all(_is_a_handful(prompt, phrase) for phrase in phrases)
    if is_a_handful:
        spreads = [_with_few_races(spread, turn) for spread in spreads]
    spreads, rare = _take_out_rare(spreads, is_a_handful, turn)
    who = _name_of_all(prompt, phrases, shared)
    clauses, minorities = crowd_words.main_clauses(
        spreads, _nouns(prompt, phrases, shared, who), who
    )
    words = ", ".join([*clauses, listed(minorities)] if minorities else clauses)

    called_so = [phrase.end for phrase in phrases if phrase.noun.text == who]
    position = min(called_so) if called_so else max(phrase.end for phrase in phrases)
    sentences = []
    if clauses:
        sentences.append(f"{_opening(prompt, phrases[0], who, clauses[0])} {words}")
    elif minorities:
        sentences.append(f"The {who} vary, with {words}")
    if rare:
        whom = "them" if words else f"the {who}"
        sentences.append(crowd_words.rare_sentence(rare, whom, is_a_handful))
    return [add_sentence(prompt, position, ". ".join(sentences))] if sentences else []


def _opening(prompt: str, phrase: NounPhrase, who: str, first_clause: str) -> str:
    """Returns the first words of the sentence, such as 'The guests are'."""
    if _is_the_whole_prompt(prompt, phrase):
        return "They are"
    if phrase.is_collective and who.endswith(phrase.noun.text) and first_clause.startswith("a mix"):
        return f"The {phrase.noun.text} is"
    says_who = who in lists.PLAINEST_NOUNS and re.search(
        f"^a mix of .* {who}(?: of|$)", first_clause
    )
    return "The scene shows" if says_who else f"The {who} are"


def _is_the_whole_prompt(prompt: str, phrase: NounPhrase) -> bool:
    """Whether it is like 'a photo of a team of cooks at work', in which 'they' can be nobody else."""
    lead = set(prompt[: phrase.start].lower().split())
    rest = prompt[end_of_clause(prompt, phrase.end) :]
    return lead <= _LEAD_TO_A_CROWD and not rest.strip(" .\n")


def _is_a_handful(prompt: str, phrase: NounPhrase) -> bool:
    """Whether it is a small group, as 'a team' and 'a team of surgeons' are."""
    group_of = _GROUP_OF.search(prompt, max(0, phrase.start - _LOOK_BACK), phrase.start)
    return phrase.noun.text in lists.HANDFULS or bool(
        group_of and group_of[1].lower() in lists.HANDFULS
    )


def _with_few_races(spread: Spread, turn: int) -> Spread:
    """A handful cannot show every rare race, so it gets those that its people happen to draw."""
    if spread.slot is not Slot.RACE or spread.rare == spread.shares:
        return spread
    drawn = draw(spread.rare, _PEOPLE_IN_A_HANDFUL, turn)
    common = [pair for pair in spread.shares if pair not in spread.rare]
    return Spread([*common, *((term, SOME) for term in drawn)]) if spread.rare else spread


def _take_out_rare(
    spreads: list[Spread], is_a_handful: bool, turn: int
) -> tuple[list[Spread], list[Term]]:
    """Returns the spreads without attributes such as a wheelchair, and those of them to show now."""
    optional = [spread for spread in spreads if spread.slot not in _NAMED_IN_EVERY_PICTURE]
    rare = [pair for spread in optional for pair in spread.rare]
    rest = [spread.without([term for term, _ in rare]) for spread in spreads]
    drawn = draw(rare, _PEOPLE_IN_A_HANDFUL if is_a_handful else _FEWS_IN_A_CROWD, turn)
    return [spread for spread in rest if spread.shares], drawn[:_MOST_RARE_ATTRIBUTES]


def _nouns(
    prompt: str, phrases: list[NounPhrase], shared: Description, who: str
) -> crowd_words.Nouns:
    nouns = crowd_words.ANY_AGE
    if shared.is_for_adults_only:
        nouns = crowd_words.ADULTS
    elif all(is_of_children(prompt, phrase) for phrase in phrases):
        nouns = crowd_words.CHILDREN
    elif girl_or_boy(prompt):
        nouns = crowd_words.ADULTS
    if who in lists.PLAINEST_NOUNS:
        return nouns | {crowd_words.EVERYBODY: who}
    genders = {_stated_gender(phrase) for phrase in phrases}
    gender = genders.pop() if len(genders) == 1 else crowd_words.EVERYBODY
    return nouns | {crowd_words.EVERYBODY: nouns[gender]}


def _stated_gender(phrase: NounPhrase) -> str:
    """Returns the gender of 'female workers' or 'fishermen', and otherwise ''."""
    words = {word.text for word, _ in phrase.modifiers}
    if phrase.noun.text.endswith(lists.ENDINGS_FOR_WOMEN):
        words.add("female")
    elif phrase.noun.text.endswith(lists.ENDINGS_FOR_MEN):
        words.add("male")
    stated = words & {"female", "male"}
    return stated.pop() if len(stated) == 1 else crowd_words.EVERYBODY


def _name_of_all(prompt: str, phrases: list[NounPhrase], shared: Description) -> str:
    names = list(dict.fromkeys(_name_of(prompt, phrase, shared) for phrase in phrases))
    can_be_listed = "people" not in names and not any(one.is_collective for one in phrases)
    return listed(names) if len(names) == 1 or can_be_listed else "people"


def _name_of(prompt: str, phrase: NounPhrase, shared: Description) -> str:
    """Returns what the crowd is called when it is spoken of again."""
    if phrase.is_collective:
        who = "members of" if phrase.noun.text in lists.HANDFULS else "people in"
        return f"{who} the {phrase.noun.text}"
    may_be_people = classify(phrase.noun.text) & (WordKind.PERSON | WordKind.MAYBE_PERSON)
    if not phrase.is_plural or not may_be_people or phrase.noun.text in ("peoples", "crowds"):
        return "people"
    _, noun = shared.with_noun(short_name(prompt, phrase))
    typed = prompt[phrase.noun.start : phrase.noun.end]
    return capitalise(noun) if is_name(typed) and not typed.isupper() else noun


def _with_plain_races(spread: Spread) -> Spread:
    """'The knights are mostly white' could be about armour, unlike 'a mix of white and Asian men'."""
    if spread.slot is not Slot.RACE or spread.is_even:
        return spread
    plain = lists.RACES_THAT_ARE_COLOURS
    return Spread(
        [
            (replace(term, text=plain.get(term.text, term.text)), share)
            for term, share in spread.shares
        ]
    )
