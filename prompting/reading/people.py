"""Sorts a prompt's mentions by person."""

import re
from itertools import pairwise

from . import person_nouns as nouns
from .bystanders import is_doubtful, is_only_remarked_on, without_the_crowd_again
from .groups import count_people, is_several, without_collectives
from .json_outline import object_called, string_at
from .lexicon import is_a_verb_for_one
from .mentions import Mention
from .phrases import Phrase
from .placement import Placement, is_a_whole_field, placement_of
from .words import POSSESSIVE_PRONOUNS

Person = list[Mention]
"""All the mentions of one person. The first is the one to write beside."""

_MAX_MENTIONS = 60  # so that a list of thousands of nouns is still read quickly
_LEAD_TO_THE_SAME_PERSON = frozenset("as into is like or who being".split())
_LEAD_TO_A_BYSTANDER = frozenset("with beside while where".split())
_LEAD_TO_A_NAMESAKE = re.compile(r"\banother$|^(?:and|with|\w* ?to|beside|behind|near) an?$")
_CHANGES = re.compile(r"\b(?:turn|transform|convert|change|make)\b", re.IGNORECASE)
_NEXT_JSON_ITEM = re.compile(r'\}\s*,\s*\{\s*"')
# As in 'On the left is a man', 'The central character' or 'One is a woman'.
_SINGLES_OUT = re.compile(
    r"\b(?:left|right|cent(?:er|re|ral)|middle(?!.(?:age|east))|one|other|first|second|third)\b[^.\n\"]{0,30}$",
    re.IGNORECASE,
)
_LOOK_BACK = 40  # characters
_PANEL = re.compile(r"\b(?:panel|frame|scene|shot|slide|page|left|right|top|bottom)\b", re.I)


def group_by_person(mentions: list[Mention], prompt: str) -> list[Person]:
    """Returns the people, the main one first. Alternatives, as in 'nurse/pilot', are one person."""
    mentions = without_collectives(mentions[:_MAX_MENTIONS])
    if not mentions:
        return []
    placements = {mention: placement_of(mention, prompt) for mention in mentions}
    in_order = sorted(mentions, key=lambda mention: mention.noun.start)
    stands_for = _resolve_labels(in_order, placements, prompt)
    best = stands_for.get(mentions[0], mentions[0])
    people = [[best]]
    person_of = {best: people[0]}
    unlabelled = [mention for mention in in_order if mention not in stands_for]
    for index, mention in enumerate(unlabelled):
        if mention is best:
            continue
        if index and mention.noun.is_alternative:
            person = person_of[unlabelled[index - 1]]
        else:
            person = _person_meant(mention, people, prompt)
        if not person:
            people.append(person)
        person.append(mention)
        person_of[mention] = person
    for label, described in stands_for.items():
        person_of[described].append(label)
    main, *others = (_best_first(person, placements, prompt) for person in people)
    if is_only_remarked_on(main[0], prompt):
        with_objects = [each for each in others if object_called(prompt, each[0].noun.text)]
        main, *others = with_objects or [main, *others]
    certain = [main, *(each for each in others if not is_doubtful(each[0], prompt))]
    return _without_described_groups(without_the_crowd_again(certain), prompt)


def repeats_of(person: Person, prompt: str) -> list[Mention]:
    """Returns the later mentions that bring the person in anew, as a second panel's 'a chef' does."""
    repeats = []
    last = person[0]
    for mention in sorted(person[1:], key=lambda mention: mention.noun.start):
        if mention.noun.text != last.noun.text or mention.noun.start < last.noun.start:
            continue
        lead = mention.phrase.lead
        is_in_a_new_panel = _PANEL.search(prompt, last.noun.end, mention.noun.start)
        is_anew = lead[-1:] in (["a"], ["an"]) or (is_in_a_new_panel and not lead)
        is_known = mention.words[0].text == "same" or mention.noun.text == "subject"
        refers_back = _LEAD_TO_THE_SAME_PERSON & set(lead) or is_known
        if is_anew and not refers_back and placement_of(mention, prompt) == Placement.DESCRIPTION:
            repeats.append(mention)
            last = mention
    return repeats


def _without_described_groups(people: list[Person], prompt: str) -> list[Person]:
    """Leaves out 'a couple' or 'four actors' if the prompt goes on to describe them one by one.

    What it says of the group then counts for each of them.
    """
    firsts = [person[0] for person in people]

    def is_described(group: Mention) -> bool:
        count = count_people(group, prompt) if is_several(group) else None
        if not count or any(each.noun.start < group.noun.start for each in firsts):
            return False
        later = [each for each in firsts if each is not group and not _is_company(each, group)]
        plain = [
            each for each in later if nouns.is_among(each.noun.text, nouns.PARTNERS | nouns.GENERAL)
        ]
        is_vague = nouns.is_among(group.noun.text, nouns.VAGUE)
        are_namesakes = any(_is_the_plural(group, each) for each in later)
        is_all_there = sum(count_people(each, prompt) or 0 for each in later) == count
        return len(plain) > 1 or ((is_vague or are_namesakes) and is_all_there)

    kept = [first for first in firsts if not is_described(first)]
    return [
        person
        for person in people
        if person[0] in kept and not _is_a_member(person[0], kept, prompt)
    ]


def _is_company(mention: Mention, group: Mention) -> bool:
    """Whether it is like the 'man' of 'two doctors examine a man', who is not one of them."""
    is_spelled_out = nouns.is_among(group.noun.text, nouns.COLLECTIVES | nouns.VAGUE)
    return not is_spelled_out and group.phrase in _earlier_in_clause(mention.phrase)


def _is_singled_out(mention: Mention, group: Mention, prompt: str) -> bool:
    """Whether it is like 'on the left is a man', after 'three survivors'."""
    if is_several(mention) or not nouns.is_among(mention.noun.text, nouns.GENERAL):
        return False
    if (count_people(group, prompt) or 0) < 2 or _is_company(mention, group):
        return False
    look_from = max(group.noun.end, mention.noun.start - _LOOK_BACK)
    return bool(_SINGLES_OUT.search(prompt, look_from, mention.noun.start))


def _is_a_member(mention: Mention, others: list[Mention], prompt: str) -> bool:
    """Whether it is like 'a model' after 'two models', who has a role as one of them."""
    for group in others:
        if group.noun.start >= mention.noun.start or not count_people(group, ""):
            continue
        before = mention.phrase.before
        if before and group.phrase in _earlier_in_clause(mention.phrase):
            continue  # as in 'two nurses and a nurse'
        is_a_partner = group.noun.text == "couple" and mention.noun.text in nouns.PARTNERS
        if _is_the_plural(group, mention) or (is_a_partner and mention.phrase.lead[-1:] == ["the"]):
            return True
        if _is_singled_out(mention, group, prompt):
            return True
    return False


def _is_the_plural(group: Mention, member: Mention) -> bool:
    noun = member.noun.text
    return group.noun.text in (f"{noun}s", noun.replace("man", "men")) and not is_several(member)


def _resolve_labels(
    in_order: list[Mention], placements: dict[Mention, Placement], prompt: str
) -> dict[Mention, Mention]:
    """Returns, for a label such as '"type": "person"', the mention in the text that it stands for."""
    stands_for: dict[Mention, Mention] = {}
    for label, following in reversed(list(pairwise(in_order))):
        is_a_label = placements[label] in (Placement.LABEL, Placement.IDENTIFIER)
        if is_a_label and _is_label_of(label, following, prompt):
            stands_for[label] = stands_for.get(following, following)
    return stands_for


def _is_label_of(label: Mention, following: Mention, prompt: str) -> bool:
    if is_several(label) != is_several(following) or not _could_be_one(label, following):
        return False
    between = prompt[label.noun.end : following.noun.start]
    if '"' in between:
        return "}" not in between
    return nouns.is_among(label.noun.text, nouns.GENERAL) and "." not in between


def _person_meant(mention: Mention, people: list[Person], prompt: str) -> Person:
    """Returns the known person whom the mention is of, or a new empty list."""
    for person in people:
        namesakes = [other for other in person if other.noun.text == mention.noun.text]
        if namesakes:
            return [] if any(_are_two(other, mention) for other in namesakes) else person
    for person in people:
        if any(_is_said_to_be(one, mention) or _are_in_apposition(one, mention) for one in person):
            return person
    main = people[0]
    is_their_new_form = mention.phrase.lead[:1] == ["into"] and _is_changed(prompt, main[0])
    if mention.noun.text == "subject" or is_their_new_form or _says_who_it_is(mention, main):
        return main
    is_brought_in = not is_several(mention) and mention.phrase.lead[-1:] in (["a"], ["an"])
    if (is_several(main[0]) and is_brought_in) or _is_singled_out(mention, main[0], prompt):
        return []
    is_a_partner = main[0].noun.text == "couple" and mention.noun.text in nouns.PARTNERS
    may_be_main = mention.is_main or _refers_back(mention, main[0])
    if is_a_partner or not may_be_main or not _could_be_one(main[0], mention):
        return []
    if _are_two_json_items(main[0], mention, prompt):
        return []
    return [] if any(_are_two(other, mention) for other in main) else main


def _are_two_json_items(one: Mention, other: Mention, prompt: str) -> bool:
    """Whether they are in two objects of one list. Some other list may merely lie between them."""
    starts = sorted((one.noun.start, other.noun.start))
    if not _NEXT_JSON_ITEM.search(prompt, *starts):
        return False
    if is_several(one) != is_several(other):
        return True
    first, second = (string_at(prompt, start) for start in starts)
    return not (first and second) or first.path[:1] == second.path[:1]


def _says_who_it_is(mention: Mention, main: Person) -> bool:
    """Whether it opens a clause as 'a young man' does, of a main person who is only 'the subject'."""
    is_only_the_subject = all(each.noun.text == "subject" for each in main)
    is_general = nouns.is_among(mention.noun.text, nouns.GENERAL) and not is_several(mention)
    phrase = mention.phrase
    follows_something = phrase.before or (phrase.before_comma and phrase.lead)
    return is_only_the_subject and is_general and not follows_something


def _is_changed(prompt: str, mention: Mention) -> bool:
    """Whether it is the first noun of 'turn the person into a knight'."""
    return bool(_CHANGES.search(prompt, 0, mention.noun.start))


def _is_said_to_be(first: Mention, second: Mention) -> bool:
    """Whether they are the two nouns of 'the mayor is the referee' or 'a man who is a vet'."""
    lead = second.phrase.lead
    if lead[:1] == ["who"]:
        lead = lead[1:]
    follows_at_once = second.phrase.before is first.phrase and first.phrase.words[-1] is first.noun
    is_a_predicate = lead[:1] in (["is"], ["are"]) and set(lead[1:]) <= {"a", "an", "the"}
    return follows_at_once and is_a_predicate


def _are_in_apposition(one: Mention, other: Mention) -> bool:
    """Whether they are the two nouns of 'a hipster, handsome, 55-year-old man'."""
    first, second = sorted((one, other), key=lambda mention: mention.noun.start)
    if second.phrase.lead or not second.modifiers or is_several(first) or is_several(second):
        return False
    if second.noun.text not in nouns.GENERAL or first.noun.text in nouns.GENERAL:
        return False
    previous = second.phrase.before_comma
    while previous and previous is not first.phrase and _is_one_adjective(previous):
        previous = previous.before_comma
    return previous is first.phrase and _could_be_one(first, second)


def _is_one_adjective(phrase: Phrase) -> bool:
    return phrase.stands_alone and len(phrase.words) == 1 and not phrase.words[0].is_person_noun


def _refers_back(mention: Mention, main: Mention) -> bool:
    """Whether it is a plain 'the girl', after a main person who is called 'a young woman'."""
    is_plain = mention.phrase.lead[-1:] in (["the"], ["this"]) and not mention.modifiers
    are_general = all(nouns.is_among(each.noun.text, nouns.GENERAL) for each in (mention, main))
    is_young = any(word.text == "young" for word in main.modifiers)
    if nouns.is_among(mention.noun.text, nouns.GIRLS_AND_BOYS) and not is_young:
        return False
    return is_plain and are_general and is_several(mention) == is_several(main)


def _could_be_one(first: Mention, second: Mention) -> bool:
    texts = {word.text for word in (*first.words, *second.words)}
    if {first.noun.text, second.noun.text} == {"man", "boy"} and "young" not in texts:
        return False
    return not (texts & nouns.FEMALE and texts & nouns.MALE)


def _are_two(one: Mention, other: Mention) -> bool:
    """Whether the wording sets two mentions side by side, as in 'a doctor examines a pilot'."""
    first, second = sorted((one, other), key=lambda mention: mention.noun.start)
    lead = second.phrase.lead
    if not lead or first.phrase is second.phrase:
        return False
    both_act = _acts(first) and _acts(second)
    if _LEAD_TO_THE_SAME_PERSON & set(lead):  # but not 'a nurse waits as a doctor reads'
        return both_act and lead[0] == "as" and first.noun.text != second.noun.text
    is_in_one_clause = first.phrase in _earlier_in_clause(second.phrase)
    if first.noun.text == second.noun.text:
        is_another = lead[-1] == "another" or not _could_be_one(first, second)
        return is_another or (is_in_one_clause and bool(_LEAD_TO_A_NAMESAKE.search(" ".join(lead))))
    if is_in_one_clause:
        return lead[0] != "of" and not first.noun.is_possessive
    is_general = any(nouns.is_among(each.noun.text, nouns.GENERAL) for each in (first, second))
    if lead[-1] in POSSESSIVE_PRONOUNS and is_several(first) != is_several(second):
        return not is_general
    if lead == ["the"] and second.phrase.before_comma and not is_general and _acts(first):
        return both_act or bool(second.phrase.after and second.phrase.after.lead[0].endswith("ing"))
    is_beside = lead[0] in _LEAD_TO_A_BYSTANDER or _is_in_a_list(second.phrase)
    return lead[-1] in ("a", "an") and not is_general and (is_beside or both_act)


def _acts(mention: Mention) -> bool:
    """Whether a verb such as 'checks' follows the noun."""
    after = mention.phrase.after
    rest = [word.text for word in mention.phrase.words[mention.noun_index + 1 :]]
    following = rest or (after.lead if after else [])
    return bool(following) and is_a_verb_for_one(following[0])


def _earlier_in_clause(phrase: Phrase) -> list[Phrase]:
    earlier = []
    while phrase.before:
        phrase = phrase.before
        earlier.append(phrase)
    return earlier


def _is_in_a_list(phrase: Phrase) -> bool:
    """Whether it follows a comma and a person, or an 'and', as in 'a doctor, a nurse and a porter'."""
    previous = phrase.before_comma
    follows_a_person = previous and previous.words and previous.words[-1].is_person_noun
    return bool(follows_a_person) or phrase.lead[0] == "and"


def _best_first(person: Person, placements: dict[Mention, Placement], prompt: str) -> Person:
    """Puts first the mention that introduces the person. Among equals, the tagger's best one stays."""

    def rank(mention: Mention) -> tuple[Placement, bool, bool, bool, bool]:
        placement = placements[mention]
        refers_back = mention.phrase.lead[-1:] in (["the"], ["this"])
        is_a_field = (
            placement == Placement.LABEL
            and not nouns.is_among(mention.noun.text, nouns.VAGUE)
            and is_a_whole_field(mention, prompt)
        )
        if is_a_field:  # '"role": "woman"' is a better place than 'behind the woman'
            placement = Placement.DESCRIPTION
        elif (
            not mention.phrase.lead
            and not mention.modifiers
            and string_at(prompt, mention.noun.start)
        ):
            refers_back = True  # JSON leaves out the 'the', as in '"action": "model waving"'
        is_uncounted = is_several(person[0]) and count_people(mention, prompt) in (None, 1)
        return placement, mention.noun.text == "subject", refers_back, is_a_field, is_uncounted

    return sorted(person, key=rank)
