"""Weaves one description into a subject's phrase: 'a male nurse' becomes 'an elderly male nurse'."""

import re
from collections import defaultdict
from dataclasses import replace

from ..minors.ages import minor_word
from ..reading.lexicon import classify, is_a_verb_for_one
from ..reading.word_kinds import HUMAN, WordKind
from ..reading.words import FUNCTION_WORDS
from . import word_lists as lists
from .crowd_words import what_one_has
from .descriptions import Description
from .edits import Edit, apply_edits
from .grammar import capitalise, is_name
from .literal import article
from .noun_phrases import NounPhrase, words_after
from .sentences import add_sentence
from .tails import terms_that_crowd, write_tail
from .terms import Slot

# 'a', 'an', 'a/an' or 'a(n)', with nothing after it but spaces and opening brackets.
_ARTICLE_AT_END = re.compile(r"(?<![\w-])(a/an|a\(n\)|an?)\s+[(\[]*$", re.IGNORECASE)
_ANOTHER_AT_END = re.compile(r"\b(another) $", re.IGNORECASE)
_DETERMINER_AT_END = re.compile(r"\b(?:an?|the|my|your|his|her|our|their|this|that) $", re.I)
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n\"“|]|\\n)[\s(\[*#>-]*$")
_LIGHT_LOOKS = re.compile(
    r"\b(?:(?:pale|fair|light|porcelain|ivory|milky|alabaster),?[ -](?:[\w-]+,? ){0,2}"
    r"(?:skin|complexion|face)|blonde?\b|redhead|pale (?:\w+ )?(?:wo)?m[ae]n\b)",
    re.IGNORECASE,
)
_PAINTED_SKIN = re.compile(
    r"\b(?:red|blue|green|purple|pink|gr[ae]y|charcoal|silver)[ -](?:colou?r(?:ed)? )?skin",
    re.IGNORECASE,
)
_LOOK_BACK = 24  # characters
_FEWEST_IN_CAPITALS = 4  # words
_FEWEST_IN_TITLE_CASE = 5


def write_role(prompt: str, phrase: NounPhrase, description: Description) -> list[Edit]:
    """Returns the edits that describe the phrase's person, or all of its people alike."""
    is_pronoun = phrase.noun.text in lists.PRONOUNS_FOR_ANYBODY
    old_noun = "person" if is_pronoun else phrase.noun.text
    description, noun = _choose_noun(prompt, description, phrase, old_noun)
    description = _fitted(prompt, description, phrase, noun)

    adjectives_at: dict[int, list[str]] = defaultdict(list)
    for term in description.adjectives:
        adjectives_at[phrase.place_for(term.slot)].append(term.text)
    if is_pronoun:
        words = " ".join([*adjectives_at.pop(phrase.noun.start, []), noun])
        edits = [Edit(phrase.noun.start, phrase.noun.end, f"{article(words)} {words}")]
    else:
        edits = [Edit(at, at, " ".join([*words, ""])) for at, words in adjectives_at.items()]
        if noun != old_noun:
            edits.append(_new_noun(prompt, phrase, noun))
        edits = _without_a_needless_adult(edits, phrase, description)
    edits = _fit_start(prompt, phrase, sorted(edits, key=lambda edit: (edit.start, edit.end)))

    if _is_in_capitals(prompt, phrase):
        edits = [replace(edit, text=edit.text.upper()) for edit in edits]
    elif is_in_title_case(prompt, phrase):
        edits = [replace(edit, text=_in_title_case(edit.text)) for edit in edits]

    has_tail = any(Slot.KIND < term.slot < Slot.ASIDE for term in description.terms)
    if has_tail and phrase.owned:
        return _turn_possessive_round(prompt, phrase, edits, description)
    if (
        not phrase.is_plural
        and noun
        and (crowded := terms_that_crowd(prompt, phrase.end, description))
    ):
        description = description.having(
            term for term in description.terms if term.text not in (one.text for one in crowded)
        )
        sentence = f"The {noun} {what_one_has(crowded)}"
        tail = write_tail(prompt, phrase.end, description, is_plural=False)
        return [*edits, *tail, add_sentence(prompt, phrase.end, sentence)]
    return edits + write_tail(prompt, phrase.end, description, phrase.is_plural)


def could_take_a_colour(phrase: NounPhrase, noun: str) -> bool:
    """Whether 'black' or 'white' before the phrase's noun could describe something else than a race."""
    kinds = [word.text for word, slot in phrase.modifiers if slot is Slot.KIND]
    if any(word in lists.NOUNS_THAT_TAKE_A_COLOUR for word in (noun, noun[:-1], *kinds)):
        return True
    if kinds and kinds[0] in lists.STYLE_WORDS:
        return True
    if any(
        word.text in ("black", "white") and slot is Slot.HAIR for word, slot in phrase.modifiers
    ):
        return True  # as in 'a black haired woman'
    things = WordKind.ANIMAL | WordKind.GOODS | WordKind.BODY
    if any(classify(word) & things and word not in lists.KIND_WORDS for word in kinds):
        return True  # as in 'a black cat owner'
    return not classify(noun.split(" ")[-1]) & WordKind.PERSON and not phrase.is_collective


def is_at_odds(prompt: str, phrase: NounPhrase, race: str) -> bool:
    """Whether the race needs to be called a descent, as it does beside 'French' or 'blonde'."""
    if race == "Black" and _LIGHT_LOOKS.search(prompt):
        return True  # 'Black' would be read as a colour that the prompt denies
    words = "-".join([*(word.text for word, _ in phrase.modifiers), phrase.noun.text]).split("-")
    nationalities = lists.NATIONALITIES | lists.NOUNS_WITH_A_NATIONALITY
    return race != "white" and not nationalities.isdisjoint(words)


def _choose_noun(
    prompt: str, description: Description, phrase: NounPhrase, noun: str
) -> tuple[Description, str]:
    """Keeps a noun that is a part of a longer name, as in 'delivery person' or 'child prodigy'."""
    is_compound = phrase.modifiers and phrase.modifiers[-1][1] is Slot.KIND
    if is_compound and noun in ("child", "children", "kid", "kids", "adult", "parent"):
        return description.with_noun("")[0], noun
    stands_alone = phrase.end == phrase.noun.end and not is_compound
    if noun in lists.ADULTS_NOUNS_BY_GENDER and stands_alone and not minor_word(prompt):
        return description.with_noun_for_an_adult(noun)
    return description.with_noun(noun)


def _fitted(prompt: str, description: Description, phrase: NounPhrase, noun: str) -> Description:
    """Chooses among the ways to say a thing, by the words that the phrase has."""
    present = {
        word.text
        for word, slot in phrase.modifiers
        if slot is Slot.RACE or word.text not in lists.COLOURS  # 'black haired' says no race
    }
    description = description.having(t for t in description.terms if t.text.lower() not in present)
    can_follow = _can_be_followed_by_descent(prompt, phrase)
    race = description.text_in(Slot.RACE)
    if can_follow and race and (noun in lists.FANTASY_BEINGS or _PAINTED_SKIN.search(prompt)):
        description = description.with_race_as_features()
    elif can_follow and is_at_odds(prompt, phrase, race):
        description = description.with_race_as_descent()
    elif could_take_a_colour(phrase, noun):
        description = description.with_plain_race(can_follow)
    if can_follow:
        description = description.with_build_after_the_noun()
    own_adjectives = sum(slot is not Slot.KIND for _, slot in phrase.modifiers)
    return description.with_few_adjectives(own_adjectives)


def _can_be_followed_by_descent(prompt: str, phrase: NounPhrase) -> bool:
    """'Of African descent' cannot follow 'a goddess of fire', nor stand inside a heap of keywords."""
    if not phrase.noun.text:
        return True
    passed = prompt[phrase.noun.end : phrase.end].lower().split()
    if phrase.owned or not all(classify(word) & HUMAN for word in passed):
        return False
    following = words_after(prompt, phrase.end, most=1)
    if not following or following[0].text in FUNCTION_WORDS:
        return True
    next_word = following[0].text
    is_a_verb = WordKind.MOSTLY_VERB in classify(next_word) or is_a_verb_for_one(next_word)
    return is_a_verb or next_word.endswith(("ed", "ing", "ly"))


def _without_a_needless_adult(
    edits: list[Edit], phrase: NounPhrase, description: Description
) -> list[Edit]:
    """Writes 'an elderly woman' for 'an adult woman'. A 'young adult woman' keeps the word."""
    adult = next((word for word, _ in phrase.modifiers if word.text == "adult"), None)
    age = description.text_in(Slot.AGE)
    may_go = phrase.noun.text in ("woman", "man") or not description.is_for_adults_only
    is_plainly_adult = age in ("middle-aged", "elderly") and may_go
    if not adult or not (is_plainly_adult or age.endswith("adult")):
        return edits
    return [
        replace(edit, end=adult.end + 1) if edit.start == adult.start else edit for edit in edits
    ]


def _is_in_capitals(prompt: str, phrase: NounPhrase) -> bool:
    """Whether the words around the noun are in capitals too, unlike those of 'A CEO at work'."""
    around = prompt[max(0, phrase.start - _LOOK_BACK) : phrase.noun.end + _LOOK_BACK]
    return (
        bool(phrase.noun.text) and around.isupper() and len(around.split()) >= _FEWEST_IN_CAPITALS
    )


def is_in_title_case(prompt: str, phrase: NounPhrase) -> bool:
    """Whether it is in prose such as 'A Young Man Leans On A Car', where every word has a capital."""
    line = prompt[phrase.start : phrase.noun.end + 2 * _LOOK_BACK].partition("\n")[0]
    words = re.findall(r"(?<![\w'-])[^\W\d]\w\w+", line)
    return len(words) >= _FEWEST_IN_TITLE_CASE and all(word.istitle() for word in words)


def _in_title_case(text: str) -> str:
    return " ".join(capitalise(word) for word in text.split(" "))


def _new_noun(prompt: str, phrase: NounPhrase, noun: str) -> Edit:
    start, end = phrase.noun.start, phrase.noun.end
    if prompt[start:end].isupper():
        return Edit(start, end, noun.upper())
    return Edit(start, end, capitalise(noun) if prompt[start].isupper() else noun)


def _fit_start(prompt: str, phrase: NounPhrase, edits: list[Edit]) -> list[Edit]:
    """Mends the article before the first new word, or moves a sentence's capital to that word."""
    if not edits:
        return edits
    first, *rest = edits
    look_from = max(0, first.start - _LOOK_BACK)
    if first.start == phrase.start and _follows_a_picture(prompt, phrase):
        return [replace(first, text=f"of {article(first.text)} {first.text}"), *rest]
    old = _ARTICLE_AT_END.search(prompt, look_from, first.start)
    if not old and phrase.noun.text == "person":  # 'another old man' would say so of the first too
        old = _ANOTHER_AT_END.search(prompt, look_from, first.start)
    if old:
        fitted = article(first.text)
        return [Edit(*old.span(1), capitalise(fitted) if old[1][0] == "A" else fitted), *edits]
    starts_a_sentence = _SENTENCE_START.search(prompt, look_from, first.start)
    if not starts_a_sentence or not prompt[first.start].isupper():
        return edits
    first = replace(first, text=capitalise(first.text))
    if first.end > first.start:
        return [first, *rest]
    if rest and rest[0].start == first.start:  # the new noun
        return [first, replace(rest[0], text=rest[0].text.lower()), *rest[1:]]
    if _keeps_its_capital(prompt, first.start):
        return [first, *rest]
    return [Edit(first.start, first.start + 1, first.text + prompt[first.start].lower()), *rest]


def _follows_a_picture(prompt: str, phrase: NounPhrase) -> bool:
    """Whether it is like 'illustration woman', where new words need an 'of a' before them."""
    before = prompt[max(0, phrase.start - _LOOK_BACK) : phrase.start].lower().split(" ")
    is_one_person = phrase.noun.text in lists.PLAINEST_NOUNS and not phrase.is_plural
    follows_it = before[-1] == "" and not lists.PICTURES_OF_SOMEBODY.isdisjoint(before[-2:])
    return is_one_person and follows_it


def _keeps_its_capital(prompt: str, position: int) -> bool:
    """A name does, and so does a word in a title, where the next word has a capital too."""
    words = re.match(r"([\w-]+)(?: (\w+))?", prompt[position : position + 2 * _LOOK_BACK])
    if not words or len(words[1]) == 1:  # as in 'C# developer' and 'K pop singer'
        return True
    if is_name(words[1]) or words[1].lower() in lists.COMPASS_WORDS:
        return True
    return bool(words[2]) and words[2][0].isupper() and not is_name(words[2])


def _turn_possessive_round(
    prompt: str, phrase: NounPhrase, edits: list[Edit], description: Description
) -> list[Edit]:
    """Writes 'the face of a cook with glasses', since nothing can follow the cook in "a cook's face"."""
    assert phrase.owned
    owned = prompt[phrase.owned.start : phrase.owned.end]
    determiner = _DETERMINER_AT_END.search(prompt, max(0, phrase.start - _LOOK_BACK), phrase.start)
    start = determiner.start() if determiner else phrase.start
    moved = (Edit(edit.start - start, edit.end - start, edit.text) for edit in edits)
    owner = apply_edits(prompt[start : phrase.noun.end], moved)
    if not determiner and not phrase.is_plural:
        owner = f"{article(owner)} {owner}"
    turned = f"the {owned} of {owner[0].lower()}{owner[1:]}"
    if determiner and prompt[start].isupper():
        turned = capitalise(turned)
    tail = write_tail(prompt, phrase.end, description, phrase.is_plural)
    return [Edit(start, phrase.end, turned), *tail]
