"""Gathers a prompt's mentions into people, and finds what it says of each, in any language."""

import re
from dataclasses import dataclass, field

from ...mix.meanings import Topic
from ..reading.figures import places_of_names
from ..reading.lexicon import fold
from ..reading.subjects import Kinship
from .language import CROWD, FEMALE, MALE, Cues, Mention, found

_REFERENCE_REACH = 14  # characters from the words for a picture to the noun that it shows
_COMPANION_REACH = 8
_CAPITALISED_WORDS = re.compile(r"[A-Z][a-z-]+(?:[ -](?:de )?[A-Z][a-z-]+)+")
_LOWER_CASE_PAIR = re.compile(r"(?<![A-Za-z])(?<![A-Za-z] )[a-z]+ [a-z]+(?= ?[一-鿿\uff0c。])")
"""Amid Chinese, two Latin words stand out as a name does, even without capitals."""
_STYLE_BEFORE = re.compile(
    r"(?:(?:e?st[iy]l\w*|стил\w+)(?: \w+)?|灵感来[自源]于?) ?$", re.IGNORECASE
)
_FIELDS = {
    Topic.AGE: r'\b(?:age|age_\w+|edad|idade|âge|Alter|возраст|年齢|나이|연령)[" *]*: ?"?[^",\n]*\d',
    Topic.RACE: r'\b(?:ethnicity|race|etni\w+|ethni\w+|raza|raça|民族|人種|인종|민족)[" *\xa0]*: ?"?\w+',
}
"""A field or a labelled line states its topic, whatever the words of its value."""
_STYLE_AFTER = re.compile(r"[ -]?的?(?:[风風]|스타일|Stil)")


@dataclass
class Person:
    """Somebody in the picture, or a group that one noun names."""

    mentions: list[Mention]
    """The first is the one at which their role is written."""
    text: str = ""
    """The parts of the prompt that are about them, with `@` before each of their nouns."""
    gender: str = ""
    stated: dict[Topic, list[str]] = field(default_factory=dict)
    is_from_reference: bool = False

    @property
    def first(self) -> Mention:
        return self.mentions[0]


def find_people(text: str, mentions: list[Mention], cues: Cues) -> list[Person]:
    """Returns the people in the order of the prompt, but with a single person before a crowd."""
    people = _group(mentions)
    _share_out_text(text, people)
    people = _with_one_crowd(_without_described_groups(people, text))
    for person in people:
        person.stated = stated_in(person.text, cues)
    _read_genders(text, people, cues)
    _mark_references(text, people, mentions, cues)
    return sorted(people, key=lambda person: (person.first.is_owner, person.first.number is None))


def stated_in(text: str, cues: Cues) -> dict[Topic, list[str]]:
    """Returns the words by which the text states each topic but gender."""
    stated = {}
    for topic, pattern in cues.topics.items():
        words = found(pattern, text) + found(pattern, text.replace("@", ""))
        words += found(_FIELDS[topic], text) if topic in _FIELDS else []
        if words:
            stated[topic] = [word.replace("@", "").strip() for word in words]
    return stated


def name_in(text: str, people: list[Person], cues: Cues) -> str:
    """Returns the name of the particular person whom the prompt is about, or ''.

    A name after somebody else's description is taken for a style, or for a brand.
    """
    if name_in_latin := _well_known_full_name(text):
        return name_in_latin
    if people and (likeness := re.search(cues.likeness, text)):
        return likeness[0]
    counted = [person.first for person in people if person.first.number is not None]
    singles = [mention for mention in counted if mention.is_new or not mention.kind.is_vague]
    marked = text
    for mention in singles:
        marked = f"{marked[: mention.start]}@{marked[mention.start + 1 :]}"
    for source in (marked, text):
        name = re.search(cues.named, source, re.IGNORECASE)
        if not name:
            continue
        first = min(singles, key=lambda mention: mention.start, default=None)
        if not first or (name.start() <= first.start and name.end() <= first.end):
            is_in_their_phrase = first and first.is_new and first.phrase_start < name.start()
            if not is_in_their_phrase:
                return name[0]
        elif name.start() <= first.end + 1:
            return name[0]
    return ""


def _well_known_full_name(text: str) -> str:
    """Returns a name of the English reader's list, unless it only names a style."""
    for run in (*_CAPITALISED_WORDS.finditer(text), *_LOWER_CASE_PAIR.finditer(text)):
        words = fold(run[0]).split()
        is_a_style = _STYLE_BEFORE.search(text, 0, run.start()) or _STYLE_AFTER.match(
            text, run.end()
        )
        if len(places_of_names(words)) > 1 and not is_a_style:
            return run[0]
    return ""


def _group(mentions: list[Mention]) -> list[Person]:
    """Takes a mention that brings nobody in for one more of an earlier person, where it can be."""
    clear = [mention for mention in mentions if not mention.kind.is_vague or mention.is_new]
    clear = clear or mentions[:1]
    people: list[Person] = []
    for mention in clear:
        same = next((person for person in people if _is_called_again(person, mention)), None)
        if same:
            same.mentions.append(mention)
        else:
            people.append(Person([mention]))
    return people


def _without_described_groups(people: list[Person], text: str) -> list[Person]:
    """Leaves out a group, or the people who may be its members, so that nobody gets two roles.

    Of 'two characters' who are then described, the members stay. What it says counts for each.
    """
    for group in [person for person in people if (person.first.number or 1) > 1]:
        counted = [each for each in people if each is not group and each.first.number]
        later = [each for each in counted if _is_described_after(group, each, text)]
        kind = group.first.kind
        are_kin = len(counted) == group.first.number and all(
            each.first.kind.generation is not None or each.first.kind.gender for each in counted
        )
        are_all_described = kind.kinship is Kinship.NONE and (
            sum(each.first.is_new and each.first.number == 1 for each in later)
            == group.first.number
        )
        if (are_kin and kind.kinship is not Kinship.NONE) or (
            (kind.is_vague or kind.is_plain or are_all_described) and len(counted) > 1
        ):
            left_out = [group]
            for member in counted:
                member.text = group.text + member.text
        else:
            left_out = (
                later if len(later) > 1 else [one for one in later if _could_be_of(group, one)]
            )
            for member in left_out:  # what is stated of any of them holds for the group
                group.text += member.text
                group.mentions += member.mentions
        if any(person is group for person in people):
            people = [person for person in people if not any(person is each for each in left_out)]
    return people


def _is_described_after(group: Person, other: Person, text: str) -> bool:
    """Whether they are in a later sentence, or are 'the man' after 'a man and a woman'."""
    between = text[group.first.end : other.first.start]
    is_a_spouse = (
        group.first.kind.gender == "both" and other.first.kind.gender and not other.first.is_new
    )
    return bool(between and is_a_spouse) or bool(re.search("[。：:\n]", between))


def _could_be_of(group: Person, other: Person) -> bool:
    kind = other.first.kind
    is_general = kind.is_vague or kind.is_plain or kind.gender or kind.states_age
    return bool(is_general and group.first.kind.gender in ("", "both", kind.gender))


def _with_one_crowd(people: list[Person]) -> list[Person]:
    """Keeps the first crowd. A later one, such as its children, is mostly a part of it."""
    crowds = [person for person in people if person.first.number is None]
    has_everybody = bool(crowds) and crowds[0].first.kind == CROWD
    later = [person for person in crowds[1:] if has_everybody or not person.first.is_new]
    return [person for person in people if not any(person is each for each in later)]


def _is_called_again(person: Person, later: Mention) -> bool:
    has_had_the_noun = any(mention.lemma == later.lemma for mention in person.mentions)
    return (has_had_the_noun and not later.is_new) or _is_the_same(person.first, later)


def _is_the_same(earlier: Mention, later: Mention) -> bool:
    has_the_same_noun = later.lemma == earlier.lemma
    if later.is_new:  # 'a girl' after 'three girls' is one of them
        is_one_of_them = (earlier.number or 1) >= max(2, later.number or 1)
        return has_the_same_noun and is_one_of_them
    if has_the_same_noun:
        return True
    if later.number != earlier.number or later.kind.generation is not None:
        return False
    if later.kind.is_vague or later.kind.is_plain or earlier.kind.is_vague:
        return True
    if later.kind == earlier.kind and later.kind.states_age and later.start - earlier.end > 1:
        return True  # as 'the kid' is after 'a child'
    is_beside = later.phrase_start - earlier.end <= _COMPANION_REACH
    is_a_job = not earlier.kind.gender
    genders = {earlier.kind.gender, later.kind.gender} - {""}
    return bool(later.kind.gender) and len(genders) == 1 and not (is_beside and is_a_job)


def _share_out_text(text: str, people: list[Person]) -> None:
    """Gives each person the text from each of their phrases up to the next person's.

    What follows a lesser person's sentence is about the main one again, or about either.
    """
    places = [(mention, person) for person in people for mention in person.mentions]
    places.sort(key=lambda place: place[0].start)
    main = next((person for person in people if person.first.number is not None), None)
    for index, (mention, person) in enumerate(places):
        start = mention.phrase_start if index else 0
        earlier = places[index - 1][0]
        if index and text[earlier.end : mention.start] in ("和", "与"):
            person.text += text[
                earlier.phrase_start : earlier.start
            ]  # as in 'a young man and woman'
        is_last = index + 1 == len(places)
        end = len(text) if is_last else max(mention.end, places[index + 1][0].phrase_start)
        person.text += f"{text[start : mention.start]}@{text[mention.start : end]}\n"
        if main and person is not main:
            marks = "[。.\n]" if person.first.number else "[。.\n\uff0c,]"
            main.text += "".join(re.split(f"({marks})", text[mention.end : end])[1:]) + "\n"


def _read_genders(text: str, people: list[Person], cues: Cues) -> None:
    """Reads each person's nouns, and then the pronouns that nobody's noun accounts for."""
    for person in people:
        for mention in person.mentions:
            noun = text[mention.start : mention.end]
            if mention.kind.states_age:
                person.stated.setdefault(Topic.AGE, []).append(noun)
            if mention.kind.gender:
                person.gender = person.gender or mention.kind.gender
                person.stated.setdefault(Topic.GENDER, []).append(noun)
    main = next((person for person in people if person.first.number == 1), None)
    by_noun = {person.gender for person in people}
    for person in people:
        if person.gender:
            continue
        scope = text if person is main else person.text
        for gender, pattern in ((FEMALE, cues.female), (MALE, cues.male)):
            words = found(pattern, person.text if gender in by_noun else scope)
            is_their_own = gender not in by_noun or person.first.lemma == people[0].first.lemma
            if words and (is_their_own or _goes_on_with(pattern, person, people, text)):
                person.gender = person.gender or gender
                person.stated.setdefault(Topic.GENDER, []).extend(words)


def _goes_on_with(pronoun: str, person: Person, people: list[Person], text: str) -> bool:
    """Whether the pronoun opens the clause after theirs, and their sentence has nobody before them."""
    start, end = person.first.start, person.first.end
    sentence_start = max(text.rfind(mark, 0, start) for mark in '。\n"')
    has_company = any(
        sentence_start < one.start < start for each in people for one in each.mentions
    )
    is_alone = person.first.number is not None and not has_company
    return is_alone and bool(re.match(f"[^\n，。]*[，。](?:{pronoun})", text[end:]))


def _mark_references(text: str, people: list[Person], mentions: list[Mention], cues: Cues) -> None:
    """Marks those whom a picture shows. If it is not said who that is, all who are not added may be."""
    pictures = [
        match
        for match in re.finditer(cues.any_reference, text, re.IGNORECASE)
        if not re.match(cues.borrowed_thing, text[match.end() :], re.IGNORECASE)
        or any(_is_shown_by(mention, match, text) for mention in mentions)
    ]
    if not people or not (pictures or found(cues.same_face, text)):
        return
    for person in people:
        person.is_from_reference = any(
            _is_shown_by(mention, picture, text)
            for mention in person.mentions
            for picture in pictures
        )
    shown = [person for person in people if person.is_from_reference]
    unsure = [person for person in people if not person.is_from_reference]
    is_said = any(_is_shown_by(mention, match, text) for mention in mentions for match in pictures)
    for index, person in enumerate(unsure):
        start = person.first.phrase_start
        shares_their_phrase = _shares_their_phrase(text, person.first, shown)
        is_added = found(cues.companion, text[max(0, start - _COMPANION_REACH) : start + 2])
        if is_added and (is_said or index) and not shares_their_phrase:
            continue
        has_a_shown_gender = person.gender and any(person.gender == one.gender for one in shown)
        is_vaguely_said = all(one.first.kind.is_vague or one.first.kind.is_plain for one in shown)
        may_be_them = person.first.number is not None or (not shown and index == 0)
        if has_a_shown_gender or shares_their_phrase or (is_vaguely_said and may_be_them):
            person.is_from_reference = True


def _shares_their_phrase(text: str, mention: Mention, shown: list[Person]) -> bool:
    """Whether it is the woman of 'the man and woman in the picture'."""
    joints = (text[one.first.end : mention.start] for one in shown)
    return bool(mention.kind.gender) and any(joint in ("和", "与") for joint in joints)


def _is_shown_by(mention: Mention, picture: re.Match[str], text: str) -> bool:
    if picture.end() <= mention.start:
        between = text[picture.end() : mention.start]
    else:
        between = text[mention.end : picture.start()]
    return len(between) <= _REFERENCE_REACH and not re.search("[。.,\uff0c和与]", between)
