"""Applies `who` to a picture: by the people's numbers, their places, or what a reader sees."""

import re
import unicodedata
from dataclasses import dataclass, replace

from ..common.errors import EvenhandError
from ..common.notes import Note
from ..eval.people.boxes import centre
from ..eval.people.found import Found
from ..mix.axes import Mix
from .looks import Looks, MakeChecker, axes_that_tell
from .source import Source
from .who import is_everybody, read_numbers, unclear_who
from .who_in_words import Description, Place, read_description

_BUT = re.compile(r"\b(?:but(?: not)?|except(?: for)?|apart from|other than|not)\b")
_BETWEEN_PARTS = re.compile(r"[,;&+\n\u3001]|\band\b")
_WORD_BEFORE_NUMBERS = re.compile(r"\b(?:persons?|people|numbers?|no\.) *(?=#?\d)")
_MAX_CHARACTERS = 1000

_Part = tuple[Description | list[int], str]
"""Some people, described or by their indices, and the prompt's noun for them or ""."""


@dataclass(frozen=True)
class Choice:
    """Who changes in one picture."""

    nouns: dict[int, str]
    """The prompt's noun for each chosen person, or "", by their index from the left."""
    problems: list[str]
    """What the user should be warned of, as clauses."""

    def notes(self, picture: int, found: Found) -> list[Note]:
        """`picture` is counted from 1."""
        notes = [Note.warning(f"in picture {picture}, {problem}") for problem in self.problems]
        if passed_over := found.note_on_background():
            notes.append(Note(f"Picture {picture} has {passed_over}."))
        return notes


class Who:
    """A parsed `who`, such as '1, 3', 'women', 'the two on the left: nurse' or 'all but 2'."""

    def __init__(self, text: str, mix: Mix, make_checker: MakeChecker) -> None:
        if len(text) > _MAX_CHARACTERS:
            raise unclear_who(text)
        typed = unicodedata.normalize("NFKC", text).casefold()
        taken, *left_out = _BUT.split(typed, maxsplit=1)
        self._taken = None if is_everybody(taken) else _parts(taken, mix, text)
        self._left_out = _parts(left_out[0], mix, text) if left_out else []
        described = [people for people, _ in (*(self._taken or ()), *self._left_out)]
        attributes = [
            name for each in described if isinstance(each, Description) for name in each.attributes
        ]
        self._looks = Looks(axes_that_tell(attributes, mix) if attributes else mix, make_checker)

    def choose(self, source: Source) -> Choice:
        count = len(source.found.people)
        if count == 0:
            return Choice({}, ["nobody was found. Paint a `mask`, or choose another `finder`."])
        problems: list[str] = []
        nouns = dict.fromkeys(range(count), "") if self._taken is None else {}
        for people, noun in self._taken or ():
            nouns |= dict.fromkeys(self._indices(people, source, problems), noun)
        for people, _ in self._left_out:
            for person in self._indices(people, source, problems):
                nouns.pop(person, None)
        if not nouns and not problems:
            problems.append("`who` leaves nobody.")
        return Choice(dict(sorted(nouns.items())), problems)

    def _indices(
        self, people: Description | list[int], source: Source, problems: list[str]
    ) -> list[int]:
        """Adds to `problems` if the picture has fewer such people than are asked for."""
        count = len(source.found.people)
        if isinstance(people, list):
            if absent := [str(person + 1) for person in people if person >= count]:
                problems.append(f"`who` asks for {', '.join(absent)}, of {count} found.")
            return [person for person in people if person < count]
        fitting = [
            person
            for person in range(count)
            if not people.attributes or self._looks.is_read_as(source, person, people.attributes)
        ]
        chosen = _at_their_place(people, fitting, source)
        if len(chosen) < (people.count or 1):
            fit = f"only {len(chosen)}" if chosen else "none"
            problems.append(
                f"`who` asks for '{people.text}', which {fit} of the {count} found fit."
            )
        return chosen


def _parts(typed: str, mix: Mix, whole_text: str) -> list[_Part]:
    parts: list[_Part] = []
    later_place = Place.LEFT
    for piece in reversed(_BETWEEN_PARTS.split(typed)):
        if is_everybody(piece):  # blank, as after a last comma
            continue
        if numbers := read_numbers(_WORD_BEFORE_NUMBERS.sub("", piece)):
            parts[:0] = [([person], noun) for person, noun in numbers.items()]
            continue
        words, _, noun = piece.strip(" .\"'\ufeff\u200b").partition(":")
        description = read_description(words.strip(), mix)
        if not description:
            raise unclear_who(whole_text)
        if not description.names_its_place:
            description = replace(description, place=later_place)
        elif description.skipped:
            later_place = description.place or later_place
        parts.insert(0, (description, re.sub(r"^(?:an?|the) ", "", noun.strip())))
    if not parts:
        raise unclear_who(whole_text)
    return parts


def _at_their_place(description: Description, fitting: list[int], source: Source) -> list[int]:
    """Returns those of the fitting people whom the description's place and count single out."""
    place, count = description.place, description.count
    if place is None:
        if count and len(fitting) > count:
            numbers = ", ".join(str(person + 1) for person in fitting)
            raise EvenhandError(
                f"`who` says '{description.text}', which fits people {numbers}. Add a place, as in "
                f"'{description.text} on the left', or give their numbers."
            )
        return fitting
    depth = source.found.back_to_front()

    def remoteness(person: int) -> float:
        """From 0 at that place to 1 at the opposite one."""
        x, _ = centre(source.head(person))
        nearness = (depth.index(person) + 0.5) / len(depth)
        in_the_row = abs(2 * (person + 0.5) / len(depth) - 1)
        return {
            Place.LEFT: x,
            Place.RIGHT: 1 - x,
            Place.MIDDLE: in_the_row + abs(x - 0.5) / len(depth),  # the row's, before the picture's
            Place.FRONT: 1 - nearness,
            Place.BACK: nearness,
        }[place]

    if count is None:
        return [person for person in fitting if remoteness(person) < 0.5]
    return sorted(fitting, key=remoteness)[description.skipped : description.skipped + count]
