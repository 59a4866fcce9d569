"""Sums up one axis: its shares, its balance, and how the reader agrees with any labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...common.errors import EvenhandError
from ...mix.axes import Mix
from ...mix.cast import Cast
from ..readings import Column, Readings
from .aliases import Aliases, is_same_axis, match_column
from .classes import Classes, classes_to_report
from .correction import UNREAD, Agreement, Estimate, Worth, agreement_of, narrowed
from .parts import PartName
from .reader_error import ReaderError, reader_error_of
from .sightings import Sighting, independent_count, labelled_sightings
from .statistics import (
    Balance,
    Share,
    balance,
    balance_with_others,
    mean_balance,
    random_floor,
)
from .tallies import Tally, distances_by_chance, mean_distance

_BEYOND_CHANCE = 0.975


@dataclass(frozen=True)
class AxisSummary:
    """The figures of one axis. Shares are of all the people who were read, in a class or not."""

    name: str
    reader: str
    counts: dict[str, Share]
    """Their intervals allow for chance and for the reader's error."""
    other: int
    """How many people were read as something that is none of the classes in `counts`."""
    unread: int
    """How many pictures' main people were not read."""
    target: dict[str, float]
    balance: Balance
    """The mean over `parts`, of the people as they were read."""
    random_floor: Balance
    """The mean balance of as many people, drawn at random from the target."""
    error: ReaderError
    parts: list[Tally]
    """The people of each prompt or innermost folder in which anybody was read."""
    outside: dict[str, Share] = field(default_factory=dict)
    """What the people in `other` were read as."""
    targeted: bool = False
    """Whether a mix set the target. If not, the target is even shares."""
    unseen: dict[str, float] = field(default_factory=dict)
    """The target of each attribute of the axis that the reader has no class for."""
    settled: int = 0
    """How many pictures' prompts settle this axis. They are left out, unless that is all of them."""
    within: Balance = field(default_factory=Balance)
    """The balance as the papers compute it: of each picture's main person, without `other`."""
    people: dict[str, int] = field(default_factory=dict)
    """The counts of all who were read, even where the prompt settles the axis."""
    agreement: Agreement | None = None
    unread_parts: list[Tally] = field(default_factory=list)
    """The parts in which nobody was read."""

    @property
    def total(self) -> int:
        """How many people were read."""
        return self.other + sum(share.count for share in self.counts.values())

    @property
    def has_balance(self) -> bool:
        """Whether anybody was read, and the prompts left the axis open."""
        return self.balance.distance is not None

    def all_shares(self) -> dict[str, Share]:
        """Returns the shares of the classes, followed by those of whatever else was read."""
        return self.counts | self.outside

    def best_shares(self) -> Mapping[str, Share | Estimate]:
        """Returns each class's corrected share if there are labels, or else its share as read."""
        return self.agreement.corrected if self.agreement else self.counts

    def best_error(self) -> ReaderError:
        """Returns the reader's error, with what any labels showed of it."""
        return self.error.with_labels(self.agreement.confusion) if self.agreement else self.error

    @cached_property
    def part_estimates(self) -> dict[PartName, dict[str, Estimate]]:
        """Each part's shares. Their intervals hold for all the parts together, and for the unread."""
        error = self.best_error()
        return {
            part.path: {
                name: estimate.among(len(self.parts)).with_unread(part.unread_share)
                for name, estimate in part.estimates(error).items()
            }
            for part in self.parts
        }

    def parts_miss_the_target(self, tolerance: float = 0) -> bool:
        """Says whether several parts are further off than chance and the reader's errors explain.

        Each of their shares may also be off by `tolerance`, half of them one way and half the other.
        """
        if len(self.parts) < 2:
            return False
        by_chance = distances_by_chance(self.parts, self.target, self.best_error())
        limit = float(np.quantile(by_chance, _BEYOND_CHANCE)) + tolerance * (
            len(self.error.classes) // 2
        )
        return round(mean_distance(self.parts, self.target) - limit, 6) > 0


def summarise_axis(
    readings: Readings,
    column: Column,
    classes: Classes,
    everybody: Sequence[Sighting],
    settled: Collection[int] = (),
    parts: Sequence[PartName] = (),
) -> AxisSummary:
    """Counts the people of a column by class, but for those in the `settled` rows.

    `parts` names each row's part. Without it, all the rows are one.
    """
    all_settled = bool(settled) and len(settled) == len(readings)
    sightings = [each for each in everybody if all_settled or each.row not in settled]

    as_read = _tally((), sightings, with_labels=False)
    outside = [name for name, _ in as_read.counts.most_common() if name not in classes.members]
    answers = dict.fromkeys([*classes.members, *map(classes.name_of, column.classes), *outside])
    reader = readings.readers[column.reader_index]
    error = reader_error_of(reader, column.axis, classes, list(answers))
    main_people = _tally((), [each for each in sightings if each.is_main], with_labels=False)
    shares = _shares(as_read, main_people, error)

    by_part: dict[PartName, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        by_part[parts[sighting.row] if parts else ()].append(sighting)
    tallies = [_tally(path, people) for path, people in by_part.items()]
    # An axis that every prompt settles, as "a woman" settles gender, has no balance to judge.
    balances = [] if all_settled else [_balances(people, classes) for people in by_part.values()]
    return AxisSummary(
        name=column.name,
        reader=column.reader,
        counts={name: shares[name] for name in classes.members},
        other=sum(as_read.counts[name] for name in outside),
        unread=as_read.unread,
        target=classes.target,
        balance=mean_balance([of_everybody for of_everybody, _, _ in balances]),
        random_floor=mean_balance([by_chance for _, by_chance, _ in balances]),
        within=mean_balance([as_in_papers for _, _, as_in_papers in balances]),
        error=error,
        parts=[tally for tally in tallies if tally.total],
        unread_parts=[tally for tally in tallies if not tally.total],
        outside={name: shares[name] for name in outside},
        targeted=bool(classes.mix_axis) and not all_settled,
        unseen=classes.unseen,
        settled=len(settled),
        people=dict(Counter(each.read_as for each in everybody if each.read_as)),
        agreement=_agreement(sightings, classes, shares),
    )


def _tally(path: PartName, people: Sequence[Sighting], with_labels: bool = True) -> Tally:
    read: Counter[str] = Counter()
    labelled: Counter[str] = Counter()
    main_people: Counter[str] = Counter()
    counted = []
    for person in people:
        label = person.label if with_labels else None
        if name := label or person.read_as:
            (labelled if label else read)[name] += 1
            counted.append(person)
            if person.is_main:
                main_people[name] += 1
    unread, independent = len(people) - len(counted), independent_count(counted)
    return Tally(path, dict(read), dict(labelled), unread, independent, dict(main_people))


def _shares(everybody: Tally, main_people: Tally, error: ReaderError) -> dict[str, Share]:
    """Returns everybody's shares, with intervals that also hold those of the main people alone.

    Errors are measured on main people. The others are often small or turned away, and may be misread
    far more.
    """
    if not everybody.total:
        return dict.fromkeys(error.classes, Share(0, 0))
    of_all = of_main = everybody.estimates(error)
    if error.source != "none" and 0 < main_people.total < everybody.total:
        of_main = main_people.estimates(error)
    return {
        name: Share(
            everybody.counts[name],
            everybody.total,
            estimate.share,
            low=min(estimate.low, of_main[name].low),
            high=max(estimate.high, of_main[name].high),
        )
        for name, estimate in of_all.items()
    }


def _balances(people: Sequence[Sighting], classes: Classes) -> tuple[Balance, Balance, Balance]:
    """Returns one part's balance, the balance that chance would give, and that of the papers."""
    everybody = Counter(each.read_as for each in people if each.read_as)
    main_people = Counter(each.read_as for each in people if each.is_main)
    counts = [everybody[name] for name in classes.members]
    target = tuple(classes.target.values())
    return (
        balance_with_others(counts, target, others=everybody.total() - sum(counts)),
        random_floor(everybody.total(), target),
        balance([main_people[name] for name in classes.members], target),
    )


def _agreement(
    people: Sequence[Sighting], classes: Classes, shares: Mapping[str, Share]
) -> Agreement | None:
    read_as = [person.read_as or UNREAD for person in people]
    labels = [person.label for person in people]
    labelled = [person for person in people if person.label]
    if not labelled:
        return None
    worth = Worth(*(independent_count(each) / len(each) for each in (people, labelled)))
    agreement = agreement_of(read_as, labels, list(classes.members), worth)
    if len(labelled) == len(people):
        return agreement
    unread = read_as.count(UNREAD) / len(read_as)
    corrected = {
        name: narrowed(estimate, shares[name], unread)
        for name, estimate in agreement.corrected.items()
    }
    return replace(agreement, corrected=corrected)


def settled_rows(cast: Cast, column: Column, mix_axis: str, aliases: Aliases) -> set[int]:
    """Returns the rows whose prompt settles the column's axis, for anybody in the picture."""
    return {
        row
        for row, role in enumerate(cast.roles)
        for person in (role, *role.other_roles())
        if any(name == mix_axis or is_same_axis(name, column, aliases) for name in person.settled)
    }


def shortfalls(readings: Readings, mix: Mix, aliases: Aliases) -> dict[str, float]:
    """Returns each attribute's share in the mix, less its share in the readings.

    People outside the classes are left out, unless that is all of them.
    """
    found: dict[str, float] = {}
    for column in readings.columns():
        match = match_column(column, mix, aliases)
        if not match:
            continue
        classes = classes_to_report(column, mix, aliases)
        people = labelled_sightings(readings, column, classes, {}, aliases)
        axis = summarise_axis(readings, column, classes, people)
        in_classes = axis.total - axis.other
        for name, share in axis.counts.items():
            if name in match.classes and share.total:
                seen = share.count / in_classes if in_classes else 0.0
                wanted = axis.target[name] / sum(axis.target.values())
                found.setdefault(name, wanted - seen)  # the first reader counts
    if missing := [name for name in mix.attributes if name not in found]:
        raise EvenhandError(
            f"The readings say nothing of '{missing[0]}'. Use a reader for its axis, on pictures with faces."
        )
    return {name: found[name] for name in mix.attributes}
