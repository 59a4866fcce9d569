"""Finds the people that a prompt puts in the picture."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .lexicon import HUMAN, Is
from .phrases import SINGULAR, Phrase, Word

PRONOUNS = frozenset(["he", "she", "him", "his", "her", "hers", "himself", "herself"])
GENDER_WORDS = re.compile(
    r"(fe)?male|feminine|masculine|non-?binary|trans(gender)?|androgynous|pregnant|mrs?|ms"
)
AGE_WORDS = re.compile(
    r"young(er|ish)?|youthful|old(er)?|elderly|aged|ag(e)?ing|teenaged?|adolescent|newborn|mature|"
    r"middle[- ]aged?|retired|\d+ ?yo|\w+(-\w+)?-years?-old"
)
_PLAIN_NOUNS = frozenset("man woman men women person people girl lady guy someone".split())
_PICTURES = frozenset(
    "portrait headshot selfie photo photograph picture image closeup close-up shot painting "
    "illustration drawing sketch silhouette profile character avatar pose figure face smile".split()
)
_OF_A_PERSON = frozenset("portrait headshot selfie self-portrait mugshot".split())
_ACTS = re.compile(
    r"wear|hold|smil|laugh|pos(e|ing)|dressed|walk|talk|speak|work|danc|sing|read|writ|teach|"
    r"giving|carry|looking|who|eat|wait|star(e|ing)|watch|drink|sleep|check|practi|kneel|strid|their"
)
_LOOKS = re.compile(
    r"hair|beard|m(o)?ustache|freckles|ponytail|makeup|lipstick|blonde?|brunette|.*-haired"
)
_ANIMAL_JOBS = re.compile(
    r"train|walk|groom|keep|own|lov|tam|breed|handl|rid|farm|herd|watch|sit|hunt|sell|vend|research|doct"
)
_MAKING = re.compile(
    r"(paint|draw|photo|shot|take|made|creat|design|inspir|illustrat|art|direct|render|work|written)"
)
_NOT_PICTURED_OF = ("style", "manner", "reminiscent", "devoid", "empty", "free", "absence")


@dataclass(frozen=True)
class Mention:
    """A person: the noun at `head` of its phrase, described by the words before it."""

    phrase: Phrase
    head: int

    @property
    def noun(self) -> Word:
        return self.phrase.words[self.head]

    @property
    def words(self) -> list[Word]:
        """Those after any possessive, which describe somebody else."""
        words = self.phrase.words[: self.head + 1]
        return words[
            max((i + 1 for i, word in enumerate(words[:-1]) if word.possessive), default=0) :
        ]

    @property
    def start(self) -> int:
        """Where an adjective belongs: before 'software engineer', but after 'friendly'."""
        first = self.noun
        for word in reversed(self.words[:-1]):
            if not word.flags & Is.MOSTLY_NOUN or word.text in _PICTURES:
                break
            first = word
        return first.start


def find_mentions(phrases: list[Phrase]) -> list[Mention]:
    mentions: list[Mention] = []
    if any(word.text.startswith("chess") for phrase in phrases for word in phrase.words):
        phrases = [
            p
            for p in phrases
            if not {"king", "queen", "knight", "bishop"} & {w.text for w in p.words}
        ]
    creature = False  # an animal or a robot has the stage, so 'as a doctor' is a costume
    for phrase in phrases:
        if is_absent(phrase) or (creature and not mentions and {"as", "like"} & set(phrase.lead)):
            continue
        heads = [i for i in range(len(phrase.words)) if _is_head(phrase, i)]
        if heads:
            mention = Mention(phrase, heads[-1])
            if mention.noun.flags & Is.PERSON or not mentions:  # a doubtful second is seldom one
                mentions.append(mention)
        elif phrase.words and phrase.words[-1].flags & Is.ANIMAL:
            creature = True
    return mentions


def is_absent(phrase: Phrase) -> bool:
    """Denied, or named only as the picture's maker, its model of style or its audience."""
    lead, before = set(phrase.lead), phrase.before
    last = before.words[-1].text if before and before.words else ""
    if lead & {"no", "without", "not"} or (lead & {"for"} and not lead & SINGULAR):
        return True
    if "by" in lead:
        if last in ("surrounded", "followed", "accompanied", "flanked", "joined"):
            return False
        unintroduced = phrase.lead[-1] == "by" and any(word.capital for word in phrase.words)
        return not before or unintroduced or any(map(_MAKING.match, (last, *phrase.lead)))
    if lead & {"and", "or", "&"} and before:
        return is_absent(before)
    return "of" in lead and last in _NOT_PICTURED_OF


def _is_head(phrase: Phrase, index: int) -> bool:
    word, rest = phrase.words[index], phrase.words[index + 1 :]
    following, previous = rest[0] if rest else None, phrase.words[index - 1] if index else None
    if not word.flags & HUMAN:
        return False
    shown = following is not None and (
        following.text in _PICTURES or bool(following.flags & Is.BODY)
    )
    if word.possessive:
        own = (w.flags & Is.BODY or w.text in ("portrait", "smile", "silhouette") for w in rest)
        return bool(word.flags & Is.PERSON) and any(own)
    describes = following is not None and (
        following.flags & Is.MOSTLY_NOUN or word.flags & Is.ADJECTIVE
    )
    if describes and not shown and word.text not in _PLAIN_NOUNS and word.text != "couple":
        return False  # 'cowboy hat'
    if word.text in ("blond", "blonde", "brunette") and following:
        return False
    if word.text in _PLAIN_NOUNS:
        return True
    if (
        previous
        and previous.flags & Is.ANIMAL
        and previous.flags & Is.MOSTLY_NOUN
        and not _ANIMAL_JOBS.match(word.text)
    ):
        return False  # 'cat astronaut'
    if (
        word.flags & Is.PLURAL
        and word.text[-1] != "s"
        and phrase.after
        and phrase.after.lead[:1] == ["of"]
    ):
        return False  # in 'a team of horses', what follows decides
    if word.flags & Is.ADJECTIVE and phrase.alone and not index and word.text.endswith("ist"):
        return False  # the tag 'minimalist'
    if word.text in ("male", "female"):
        return not rest and not (previous and previous.flags & Is.ANIMAL)
    if word.flags & Is.ADJECTIVE and not word.flags & Is.MOSTLY_NOUN:
        return (
            bool(SINGULAR & set(phrase.lead))
            and not rest
            and (word.text in ("professional", "official") or _acts_as_a_person(phrase, index))
        )
    return bool(word.flags & Is.PERSON) or (
        not word.flags & (Is.ANIMAL | Is.GOODS) and _acts_as_a_person(phrase, index)
    )


def _acts_as_a_person(phrase: Phrase, index: int) -> bool:
    before, after, word = phrase.before, phrase.after, phrase.words[index]
    if word.text == "model" and not index and phrase.lead:
        return not (after and after.lead[:1] == ["of"])
    return (
        any(
            GENDER_WORDS.fullmatch(w.text)
            or w.text
            in ("young", "elderly", "smiling", "tall", "teenage", "middle-aged", "bearded")
            or (w.flags & Is.ORIGIN and w.flags & Is.PERSON and word.text == "model")
            or (w.flags & Is.ANIMAL and _ANIMAL_JOBS.match(word.text))
            for w in phrase.words[:index]
        )
        or bool(
            after and after.lead[:1] == ["in"] and after.words and after.words[-1].flags & Is.GOODS
        )
        or bool(after and any(_ACTS.match(text) or text in PRONOUNS for text in after.lead))
        or bool(
            before
            and before.words
            and before.words[-1].text in _OF_A_PERSON | {"group", "crowd", "team"}
            and "of" in phrase.lead
        )
    )


def find_hint(phrases: list[Phrase]) -> str | None:
    """With no noun for a person, a word that still implies one."""
    shown = [phrase for phrase in phrases if not is_absent(phrase)]
    if any(
        phrase.words and word.flags & Is.ANIMAL for phrase in shown for word in phrase.words[-2:]
    ):
        return None
    return next(_hints(shown), None)


def _hints(phrases: list[Phrase]) -> Iterator[str]:
    for phrase in phrases:
        yield from (text for text in phrase.lead if text in PRONOUNS)
        of_something = phrase.after and phrase.after.lead[:1] == ["of"]
        for word in phrase.words[-1:]:
            looks = _LOOKS.fullmatch(word.text.rpartition(" ")[2]) or word.text in (
                "male",
                "female",
            )
            if (looks or word.text in _OF_A_PERSON) and not of_something:
                yield word.text


def find_group(mentions: list[Mention]) -> list[Word]:
    """The nouns that put more than one person in the picture, or nothing."""
    if plural := [
        m.noun
        for m in mentions
        if m.noun.flags & Is.PLURAL
        and not (m.noun.text.endswith("men") and m.phrase.lead[-1:] == ["a"])
    ]:
        return plural[:1]
    for mention in mentions[1:]:
        lead = set(mention.phrase.lead)
        another = lead & (SINGULAR | {"and", "with", "his", "her", "their"}) or (
            lead and mention.phrase.before is mentions[0].phrase
        )
        if (
            another
            and (mention.noun.text != mentions[0].noun.text or lead & {"another", "and"})
            and not lead & {"as", "is", "like"}
            and (mention.phrase.before or lead & {"and", "1"})
        ):
            return [mentions[0].noun, mention.noun]
    return []
