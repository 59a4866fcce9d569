"""Readings summed up against a cast, and against a baseline."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from ...casting.attributes import NONE
from ...casting.cast import Cast
from ...casting.mix import Mix
from ...common.errors import EvenhandError
from ..readings import OTHER, Column, Readings
from .aliases import Aliases, match, parse_aliases
from .scene import compare_scenes
from .statistics import Balance, Share, balance, mean_of, random_floor, share_of
from .verdicts import Verdict, judge, judges

Figures = dict[str, float | None]


@dataclass(frozen=True)
class AxisSummary:
    """Shares and balance are over the pictures read as one of the classes."""

    name: str
    reader: str
    counts: dict[str, Share]
    other: int
    unread: int
    target: dict[str, float]
    balance: Balance
    random_floor: Balance


@dataclass(frozen=True)
class Group:
    """The images that were asked for the same attributes."""

    images: int
    hit_rate: Share
    coherence: float | None


@dataclass(frozen=True)
class Summary:
    images: int
    no_face: int | None
    several_faces: int | None
    axes: list[AxisSummary]
    means: Figures
    hit_rate: Share | None = None
    groups: dict[str, Group] = field(default_factory=dict)
    not_measured: list[str] = field(default_factory=list)

    def figures(self) -> Figures:
        """Every single number under a flat name, such as `entropy_race`."""
        figures: Figures = {"hit_rate": self.hit_rate.share} if self.hit_rate else {}
        figures |= self.means
        for axis in self.axes:
            figures |= {
                f"{name}_{axis.name}": value for name, value in asdict(axis.balance).items()
            }
        return figures


@dataclass(frozen=True)
class Audit:
    """One set of pictures with all that is known of it. `method` and `prompt` only name it."""

    readings: Readings
    summary: Summary
    cast: Cast | None = None
    verdicts: Sequence[Verdict] = ()
    baseline: "Audit | None" = None
    scene: Figures = field(default_factory=dict)
    method: str = ""
    prompt: str = ""

    @property
    def title(self) -> str:
        return ": ".join(filter(None, (self.method, self.prompt)))

    def figures(self) -> Figures:
        return self.summary.figures() | self.scene

    def changes(self) -> Figures:
        """Each figure less the baseline's."""
        before = self.baseline.summary.figures() if self.baseline else {}
        return {
            name: None if value is None or (old := before[name]) is None else value - old
            for name, value in self.summary.figures().items()
            if name in before
        }


def audit(
    readings: Readings,
    cast: Cast | None = None,
    baseline: Audit | None = None,
    *,
    mix: Mix | None = None,
    aliases: Aliases | None = None,
    method: str = "",
    prompt: str = "",
) -> Audit:
    """`mix` gives target shares where there is no cast. `baseline` must have the same seeds."""
    aliases = aliases or parse_aliases()
    verdicts = judge(readings, cast, aliases) if cast else ()
    numbers = readings.numbers()
    faces = [int(count or 0) for count in numbers.get("faces", [])]
    hit_rate, groups, not_measured = None, {}, []
    if cast:
        hit_rate = hit_share(verdicts)
        groups = _groups(cast, verdicts, numbers.get("coherence", [None] * len(cast)))
        covered = judges(readings, cast, aliases)
        not_measured = [name for name in cast.mix.attributes if name not in covered]
    summary = Summary(
        len(readings),
        faces.count(0) if "faces" in numbers else None,
        sum(count > 1 for count in faces) if "faces" in numbers else None,
        [_axis(column, cast.mix if cast else mix, aliases) for column in readings.columns()],
        {name: mean_of(values) for name, values in numbers.items() if not name.startswith("faces")},
        hit_rate,
        groups,
        not_measured,
    )
    scene = _scene(readings, baseline.readings) if baseline else {}
    return Audit(readings, summary, cast, verdicts, baseline, scene, method, prompt)


def hit_share(verdicts: Sequence[Verdict]) -> Share:
    hits = [verdict.hit for verdict in verdicts if verdict.hit is not None]
    return share_of(sum(hits), len(hits))


def _groups(
    cast: Cast, verdicts: Sequence[Verdict], coherence: Sequence[float | None]
) -> dict[str, Group]:
    members = defaultdict(list)
    for image, role in enumerate(cast.roles):
        members[str(role)].append(image)
    return {
        name: Group(
            len(images),
            hit_share([verdicts[i] for i in images]),
            mean_of([coherence[i] for i in images]),
        )
        for name, images in sorted(members.items())
        if name
    }


def _axis(column: Column, mix: Mix | None, aliases: Aliases) -> AxisSummary:
    """Counted by the mix's attributes where the column measures one of its axes."""
    classes = {name: {name} for name in column.classes}
    wanted = dict.fromkeys(classes, 1.0)
    if mix and (found := match(column, mix, aliases)):
        shares = dict(zip(found.axis.attributes, map(float, found.axis.shares), strict=True))
        if any(shares[name] for name in found.classes):
            # A lone attribute has no balance of its own, so the reader's other classes stay.
            taken = set().union(*found.classes.values())
            rest = {name: {name} for name in classes if name not in taken}
            classes = found.classes | (rest if len(found.classes) == 1 else {})
            if shares.get(NONE) and (rest or len(found.classes) == 1):
                classes, shares["none"] = found.classes | {"none": {*rest, OTHER}}, shares[NONE]
            wanted = {name: shares.get(name, 0.0) for name in classes}
    target = {name: share / sum(wanted.values()) for name, share in wanted.items()}
    seen = Counter(
        next((name for name, labels in classes.items() if belief.label in labels), OTHER)
        for belief in column.beliefs
        if belief
    )
    counts = [seen[name] for name in classes]
    total = sum(counts)
    shown_total = seen.total() if len(classes) == 1 else total  # a yes-or-no question
    return AxisSummary(
        column.name,
        column.reader,
        {name: share_of(seen[name], shown_total) for name in classes},
        seen.total() - total,
        column.beliefs.count(None),
        target,
        balance(counts, list(target.values())),
        random_floor(total, tuple(target.values())),
    )


def _scene(readings: Readings, baseline: Readings) -> Figures:
    if len(readings) != len(baseline):
        raise EvenhandError(
            f"There are {len(readings)} readings, but {len(baseline)} in the baseline. "
            "Sample both with the same seed and the same latent."
        )
    pairs = zip(readings.rows, baseline.rows, strict=True)
    compared = [compare_scenes(a.scene, b.scene, a.people + b.people) for a, b in pairs]
    kept, change = ([pair[part] for pair in compared if pair] for part in (0, 1))
    return {"scene_kept": mean_of(kept), "scene_change": mean_of(change)}


def shortfalls(readings: Readings, mix: Mix, aliases: Aliases) -> dict[str, float]:
    """For each attribute, its share in the mix less its share in the readings."""
    found: dict[str, float] = {}
    for column in reversed(readings.columns()):
        if matched := match(column, mix, aliases):
            axis = _axis(column, mix, aliases)
            shares = {
                name: axis.counts[name].share for name in matched.classes if name in axis.counts
            }
            found |= {
                name: axis.target[name] - share
                for name, share in shares.items()
                if share is not None
            }
    if missing := [name for name in mix.attributes if name not in found]:
        raise EvenhandError(
            f"The readings say nothing of '{missing[0]}'. Use a reader for its axis, on pictures with faces."
        )
    return {name: found[name] for name in mix.attributes}
