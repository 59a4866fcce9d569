"""Puts a crowd's spreads into words, such as 'women and men, mostly white with some Black people'."""

from collections.abc import Sequence
from fractions import Fraction

from .grammar import for_several, listed
from .spreads import MANY, MOST, NEARLY_ALL, SOME, Spread
from .terms import Slot, Term

Nouns = dict[str, str]
"""What the people of each gender are called, and under `EVERYBODY` all of them."""
EVERYBODY = ""
ADULTS = {EVERYBODY: "people", "female": "women", "male": "men", "girl": "women", "boy": "men"}
ANY_AGE = ADULTS | {"girl": "girls", "boy": "boys"}
CHILDREN = ANY_AGE | {EVERYBODY: "children", "female": "girls", "male": "boys"}

_AMOUNTS = ((NEARLY_ALL, "nearly all"), (MOST, "mostly"), (MANY, "many"), (SOME, "some"))
_VARIETIES = {Slot.AGE: "ages", Slot.BUILD: "builds", Slot.SKIN: "skin tones"}
_MOST_NAMED = 6  # attributes of one axis


def main_clauses(spreads: Sequence[Spread], nouns: Nouns, who: str) -> tuple[list[str], list[str]]:
    """Returns what can follow 'the `who` are', and what is said only of some, as 'some in hijabs' is."""
    races = genders = ""
    varieties: list[str] = []
    majorities: list[str] = []
    minorities: list[str] = []
    for spread in spreads:
        words = [_of_several(term, nouns) for term in spread.terms[:_MOST_NAMED]]
        if not spread.is_even and (spread.largest_share >= MOST or spread.slot is Slot.RACE):
            place = 0 if spread.slot in (Slot.RACE, Slot.GENDER) else len(majorities)
            majorities.insert(place, _uneven_clause(spread, nouns, who))
        elif not spread.is_even:
            minorities += _uneven_parts(spread, nouns)
        elif spread.slot is Slot.RACE and not races:
            races = listed(words)
        elif spread.slot is Slot.GENDER and not genders:
            genders = listed(words)
        elif spread.slot in _VARIETIES and len(words) > 2:  # two are better named
            must_say_adult = spread.slot is Slot.AGE and nouns["girl"] == ADULTS["girl"]
            varieties.append("adult ages" if must_say_adult else _VARIETIES[spread.slot])
        else:
            minorities += [f"some {one}" for one in words]
    noun = genders or nouns[EVERYBODY]
    people = f"a mix of {races} {noun}" if races else genders
    if noun in ("women", "girls"):
        people = people.replace("Latino", "Latina")
    if varieties:
        people = f"{people} of different {listed(sorted(varieties))}".lstrip()
    return [people, *majorities] if people else majorities, minorities


def rare_sentence(terms: Sequence[Term], whom: str, is_a_handful: bool) -> str:
    """Returns one such as 'One of them is in a wheelchair and another wears a hijab'."""
    first, second = ("One", "another") if is_a_handful else ("A few", "a few")
    subjects = (f"{first} of {whom}", second)
    pairs = zip(subjects, terms, strict=False)
    return listed([f"{subject} {_with_verb(term, is_a_handful)}" for subject, term in pairs])


def what_one_has(terms: Sequence[Term]) -> str:
    """Returns words such as 'has freckles and a cane, and wears a hijab'."""
    parts = []
    for slot in sorted({term.slot for term in terms}):
        things = listed([term.text for term in terms if term.slot is slot])
        parts.append(_with_verb(Term(slot, things), is_singular=True))
    return ", and ".join(parts) if any(" and " in part for part in parts) else listed(parts)


def _with_verb(term: Term, is_singular: bool) -> str:
    verbs = {Slot.FEATURE: ("has", "have"), Slot.CLOTHING: ("wears", "wear")}
    singular, plural = verbs.get(term.slot, ("is", "are"))
    return f"{singular} {term.text}" if is_singular else f"{plural} {for_several(term.text)}"


def _uneven_clause(spread: Spread, nouns: Nouns, who: str) -> str:
    """Returns words such as 'mostly white with some Black and a few Asian guests'."""
    parts = _uneven_parts(spread, nouns)
    if len(parts) == 1 or spread.slot not in (Slot.RACE, Slot.GENDER):
        return listed(parts)
    people = f" {nouns[EVERYBODY] if ' ' in who else who}" if spread.slot is Slot.RACE else ""
    return f"{parts[0]} with {listed(parts[1:])}{people}"


def _uneven_parts(spread: Spread, nouns: Nouns) -> list[str]:
    """Races that have about the same share are named together, as in 'a few Black and Asian'."""
    shares = spread.shares[:_MOST_NAMED]
    if spread.slot is not Slot.RACE:
        return [f"{_amount(share)} {_of_several(term, nouns)}" for term, share in shares]
    by_amount: dict[str, list[str]] = {}
    for term, share in shares:
        by_amount.setdefault(_amount(share), []).append(term.text)
    return [f"{amount} {listed(races)}" for amount, races in by_amount.items()]


def _amount(share: Fraction) -> str:
    return next((words for least, words in _AMOUNTS if share >= least), "a few")


def _of_several(term: Term, nouns: Nouns) -> str:
    if term.slot is Slot.GENDER:
        return nouns.get(term.text, f"{term.text} people")
    if term.text.endswith("-year-old"):
        return f"aged about {term.text.removesuffix('-year-old')}"
    if term.slot is Slot.AGE and term.text.endswith("adult"):
        return f"{term.text}s"
    lead = {Slot.FEATURE: "with ", Slot.CLOTHING: "in "}.get(term.slot, "")
    return lead + for_several(term.text)
