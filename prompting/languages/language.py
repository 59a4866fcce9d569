"""What is known of a language, and what its reader finds in a prompt."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...mix.meanings import Topic
from ..reading.subjects import Kinship, LifeStage

FEMALE = "female"
MALE = "male"
KEY_FOR_A_SUPPLIED_FACE = (
    "(?:biometric|face|facial|identity|subject|(?:fe)?male)_(?:reference|lock|preserv|match|source)"
    "|preserve_(?:face|facial|identity|original)|use_reference"
)
"""The keys of JSON mostly stay English, whatever the language of its values."""


@dataclass(frozen=True)
class NounKind:
    """What a noun says of the people whom it names."""

    gender: str = ""
    states_age: bool = False
    life_stage: LifeStage = LifeStage.UNSTATED
    number: int | None = 1
    kinship: Kinship = Kinship.NONE
    generation: int | None = None
    is_vague: bool = False
    """Whether it often only points back to somebody, as 'the subject' does."""
    is_plain: bool = False
    """Whether it says no more than 'person', so that 'woman' or 'man' can take its place."""


PERSON = NounKind(is_plain=True)
FIGURE = NounKind(is_vague=True)
ANYBODY = NounKind()
WORKER = NounKind(life_stage=LifeStage.ADULT)
WOMAN = NounKind(FEMALE, life_stage=LifeStage.ADULT)
MAN = NounKind(MALE, life_stage=LifeStage.ADULT)
WOMAN_OF_AN_AGE = NounKind(FEMALE, states_age=True)
MAN_OF_AN_AGE = NounKind(MALE, states_age=True)
PERSON_OF_AN_AGE = NounKind(states_age=True)
GIRL = NounKind(FEMALE, True, LifeStage.CHILD)
BOY = NounKind(MALE, True, LifeStage.CHILD)
CHILD = NounKind("", True, LifeStage.CHILD)
BABY = NounKind("", True, LifeStage.BABY)
DAUGHTER = NounKind(FEMALE, generation=0)
SON = NounKind(MALE, generation=0)
PARENT = NounKind(life_stage=LifeStage.ADULT, generation=1)
MOTHER = NounKind(FEMALE, life_stage=LifeStage.ADULT, generation=1)
FATHER = NounKind(MALE, life_stage=LifeStage.ADULT, generation=1)
GRANDMOTHER = NounKind(FEMALE, True, LifeStage.ADULT, generation=2)
GRANDFATHER = NounKind(MALE, True, LifeStage.ADULT, generation=2)
COUPLE = NounKind(life_stage=LifeStage.ADULT, number=2, kinship=Kinship.COUPLE)
SPOUSES = NounKind("both", life_stage=LifeStage.ADULT, number=2, kinship=Kinship.COUPLE)
RELATIVES = NounKind("both", True, number=None, kinship=Kinship.FAMILY)
SISTERS = NounKind(FEMALE, number=2, kinship=Kinship.SIBLINGS)
BROTHERS = NounKind(MALE, number=2, kinship=Kinship.SIBLINGS)
TWINS = NounKind(number=2, kinship=Kinship.TWINS)
FAMILY = NounKind(number=None, kinship=Kinship.FAMILY)
CROWD = NounKind(number=None)


@dataclass(frozen=True)
class Cues:
    """Regular expressions for what a prompt says of its people, on the text that `masking` gives."""

    female: str
    male: str
    topics: Mapping[Topic, str]
    reference: str
    """Words for a picture that the user supplies."""
    named: str
    """A particular person's name."""
    not_old: str = "(?!)"
    """Words that do not state an age, but contradict middle age and old age."""
    not_elderly: str = "(?!)"
    """Words that contradict only old age, as black hair does."""
    not_young: str = "(?!)"
    not_male: str = "(?!)"
    not_female: str = "(?!)"
    east_asian_past: str = "(?!)"
    """Words that set the picture in East Asia's history or legends, so that no other race fits."""
    east_asian_custom: str = "(?!)"
    """Words for a local custom or place. 'A woman' there may be anybody, but not 'the boatman'."""
    borrowed_thing: str = "(?!)"
    """What follows `reference` when only a thing or a style is taken from the picture."""
    same_face: str = "(?!)"
    """Words that ask to keep somebody's looks, which needs a picture of them."""
    companion: str = "(?!)"
    """Words that set one more person beside another."""
    another: str = "(?!)"
    """Words by which a later sentence brings in somebody else, such as 'behind' or 'another'."""
    of_a_human: str = "(?!)"
    """Words for hair, clothes or the like, which show that a 'subject' is a human."""
    likeness: str = "(?!)"
    """A name that says whose face somebody has, wherever it stands."""

    @property
    def any_reference(self) -> str:
        """`reference`, with the English words that prompts in every language borrow."""
        numbered = r"image_(?:\d|[a-z]\b|url|ref)|image ?[1-9]\b"
        english = f"uploaded|attached|reference[ _](?:image|photo)|{numbered}"
        return rf"{self.reference}|\b(?:{english}|(?:{KEY_FOR_A_SUPPLIED_FACE})(?!\w*.:\s*false))"


@dataclass(frozen=True)
class Mention:
    """One place where a prompt has a noun for people."""

    lemma: str
    """The noun as the lists have it."""
    kind: NounKind
    start: int
    end: int
    phrase_start: int
    """Where the words that lead up to the noun start, such as its article."""
    number: int | None = 1
    is_new: bool = False
    """Whether it brings somebody in, as 'a nurse' does and 'the nurse' does not."""
    is_owner: bool = False
    is_repeat: bool = False
    """Whether it brings an earlier person in anew, as a second panel does."""


def kinds_by_noun(lists: Mapping[NounKind, str]) -> dict[str, NounKind]:
    """Turns lists of nouns that are separated by white space into each noun's kind."""
    return {noun: kind for kind, nouns in lists.items() for noun in nouns.split()}


def any_of(entries: str) -> str:
    """Joins regular expressions that are separated by white space. `~` stands for a space."""
    longest_first = sorted(entries.split(), key=len, reverse=True)
    return "(?:" + "|".join(longest_first).replace("~", " ") + ")"


def whole_words(entries: str) -> str:
    """Is like `any_of`, for a script with spaces between its words."""
    return rf"\b{any_of(entries)}\b"


def found(pattern: str, text: str) -> list[str]:
    """Returns each text that the pattern matches, whatever its case."""
    return [match[0] for match in re.finditer(pattern, text, re.IGNORECASE)]
