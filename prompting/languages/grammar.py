"""What the reader and the writer need to know of a language other than Chinese and English."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .language import Cues, NounKind


@dataclass(frozen=True)
class Phrases:
    """The words and sentences that are written. Those by gender have '' for none."""

    person: Mapping[str, str]
    """'Woman', 'man' and 'person', with any article."""
    child: Mapping[str, str]
    one_is: str
    """A sentence with `{noun}` and `{role}`."""
    each_is: str
    group_is: str
    crowd_has: str
    last_in_a_list: str
    with_word: str = ""
    it_is: str = ""
    """Like `one_is`, for a noun such as 'woman', which the role would only repeat."""
    pronouns: Mapping[str, str] = field(default_factory=dict)
    """What `{pronoun}` stands for in `it_is`."""


@dataclass(frozen=True)
class EuropeanGrammar:
    """A language with spaces between its words, in which words agree with their noun."""

    code: str
    common_words: frozenset[str]
    """They tell the language from others."""
    nouns: Mapping[NounKind, str]
    """Each noun is 'masculine/feminine', or one word whose gender its kind or `feminine` gives."""
    feminine: frozenset[str]
    """The nouns that are feminine in grammar, and say nothing of anybody's gender."""
    endings: tuple[tuple[str, str], ...]
    """How a singular changes by case: a pattern for its end, and the endings in its place."""
    plurals: tuple[tuple[str, str], ...]
    irregular_plurals: Mapping[str, str]
    new: Mapping[str, str]
    """The indefinite articles, each with its gender."""
    known: Mapping[str, str]
    """The other words that open a noun's phrase, each with its gender if that is sure."""
    numbers: str
    """The words for two to six. Those for one number are joined by slashes."""
    many: str
    not_a_person: str
    """A pattern for the words before a noun that is only a costume, a style or an absence."""
    free_after: str
    """A pattern for what can follow a role, since it does not agree with the noun."""
    agrees: str
    """A pattern for the words that may agree with the person, so that gender cannot be changed."""
    definite: Mapping[str, str]
    cues: Cues
    phrases: Phrases
    adjectives_lead: bool = False
    need_an_article: frozenset[str] = frozenset()
    """The nouns that mostly mean something else, unless an indefinite article brings them in."""
    other_article: Mapping[str, str] = field(default_factory=dict)
    """The feminine form of each masculine article."""


@dataclass(frozen=True)
class AsianGrammar:
    """A language in which a role goes before its noun, and nothing agrees."""

    code: str
    nouns: Mapping[str, NounKind]
    before_a_noun: str
    """A pattern, looking behind, for where a noun may start."""
    after_a_noun: str
    """A pattern for what follows a noun that is not part of a longer word."""
    compound: str
    """A pattern for the start of a compound, which is not parted from its noun."""
    count_before: str
    count_after: str
    """Patterns in which the group `number` is a key of `numbers`, or digits."""
    numbers: Mapping[str, int]
    many_before: str
    many_after: str
    not_people: str
    space: str
    comma: str
    full_stop: str
    link: str
    """What joins a noun for race or gender to the person's own noun."""
    cues: Cues
    phrases: Phrases
