"""Chooses the classes in which an axis is reported, and sorts readings and labels into them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...mix.ages import read_age_band
from ...mix.axes import Mix
from ...mix.known_words import topic_named, usual_name
from ...mix.text.attribute_lists import NONE
from ..readers.interface import OTHER
from ..readings import Column
from .aliases import Aliases, match_column

# How published label files spell some of the readers' classes, and what a spreadsheet makes of the
# bands of age that it takes for dates.
_LABEL_SPELLINGS = {
    "f": "female",
    "m": "male",
    "latino hispanic": "latino",
    "more than 70": "70+",
    "african american": "black",
    "oct-19": "10-19",
    "19-oct": "10-19",
    "9-mar": "3-9",
    "09-mar": "3-9",
    "mar-09": "3-9",
    "3-sep": "3-9",
    "03-sep": "3-9",
}


@dataclass(frozen=True)
class Classes:
    """The classes in which a column is reported: the mix's attributes, or else the reader's own."""

    members: dict[str, set[str]]
    """For each reported class, the reader's classes that count as it."""
    target: dict[str, float]
    """Each class's share as it was typed. Together with `unseen` they add up to 1."""
    mix_axis: str = ""
    """The name of the mix's axis that the target is from, if any."""
    unseen: dict[str, float] = field(default_factory=dict)
    """The target of each attribute that the reader has no class for."""

    def name_of(self, answer: str) -> str:
        """Returns the class that one of the reader's classes counts as, or else its own name."""
        return next((name for name, members in self.members.items() if answer in members), answer)


def classes_to_report(column: Column, mix: Mix | None, aliases: Aliases) -> Classes:
    unchanged = {name: {name} for name in column.classes}
    even = Classes(unchanged, {name: 1 / len(unchanged) for name in unchanged})
    match = match_column(column, mix, aliases) if mix else None
    if not match:
        return even
    shares = dict(zip(match.axis.attributes, map(float, match.axis.shares), strict=True))
    if not any(shares[name] for name in match.classes):
        return even
    matched = set().union(*match.classes.values())
    unmatched = {name: {name} for name in column.classes if name not in matched}
    is_lone = len(match.classes) == 1
    members = dict(match.classes)
    if NONE in shares:
        shares["none"] = shares.pop(NONE)
    if shares.get("none") and (unmatched or is_lone):
        members["none"] = {*unmatched, OTHER}
    elif is_lone:  # one attribute alone has no balance, so the reader's other classes stay
        members |= unmatched
    target = {name: shares.get(name, 0.0) for name in members}
    unseen = {name: share for name, share in shares.items() if share and name not in members}
    return Classes(members, target, match.axis.name, unseen)


def class_of_label(
    label: str, classes: Mapping[str, set[str]], aliases: Aliases, axis: str = ""
) -> str:
    """Returns the class that a label counts as, such as 'asian' for 'east_asian', or else the label.

    `classes` has the reader's classes that count as each reported class.
    """
    if label in classes:
        return label
    plain = re.sub(r"[_/ ]+", " ", label)
    plain = _LABEL_SPELLINGS.get(plain, plain)
    topic = topic_named(axis)
    in_english = usual_name(topic, plain) if topic else None
    for word in filter(None, (plain, plain.removesuffix("s"), in_english)):
        for meanings in ({word}, aliases.get(word, {word})):
            for name, members in classes.items():
                if meanings <= {name, *members, *aliases.get(name, ())}:
                    return name
    return _class_of_age(plain, classes) or label


def _class_of_age(label: str, classes: Mapping[str, set[str]]) -> str | None:
    """Returns the class whose bands hold every year of a label such as '25' or '20 - 29'."""
    ages = read_age_band(label)
    if not ages:
        return None
    for name, members in classes.items():
        bands = [band for member in members if (band := read_age_band(member))]
        years = {year for band in bands for year in range(band.youngest, band.oldest + 1)}
        if years.issuperset(range(ages.youngest, ages.oldest + 1)):
            return name
    return None
