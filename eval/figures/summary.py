"""Sums up the readings of one set of pictures against a cast, a baseline or labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from ...common.errors import EvenhandError
from ...mix.axes import Mix
from ...mix.cast import Cast, KeptAs
from ..readings import Readings
from .aliases import Aliases, parse_aliases
from .axes import AxisSummary, settled_rows, summarise_axis
from .classes import classes_to_report
from .labels import Labels
from .parts import PartName, part_of_each_row
from .scene import compare_scenes
from .sightings import Sighting, labelled_sightings
from .statistics import Share, mean_of
from .verdicts import Verdict, hit_rate_of, judge, matches_by_attribute, rows_of_people

Figures = dict[str, float | None]
"""Single numbers by name, such as `hit_rate` or `entropy_race`. None is undefined."""

_WIDE_ASPECT = 1.6


@dataclass(frozen=True)
class RoleSummary:
    """The figures of the pictures that were asked for the same role."""

    images: int
    hit_rate: Share
    coherence: float | None


@dataclass(frozen=True)
class Summary:
    """The figures of one set of pictures. The counts of faces are None if no reader counted any."""

    images: int
    """The number of rows, which are people if the cast has a role for each person."""
    no_face: int | None
    several_faces: int | None
    axes: list[AxisSummary]
    means: Figures
    """The mean of each quantity that a reader measured, such as `coherence`."""
    hit_rate: Share | None = None
    """The share that was read as its role asked. It is None without a cast."""
    groups: dict[str, RoleSummary] = field(default_factory=dict)
    """The figures of each role, by its text."""
    not_measured: list[str] = field(default_factory=list)
    """The mix's attributes that no reader has a class for."""
    people: int | None = None
    unjudged: int = 0
    """How many pictures count against the hit rate only because they could not be read."""
    unchecked: int = 0
    """How many count against it only because no reader can see part of their role."""
    why_unread: dict[str, int] = field(default_factory=dict)
    """How often the readers gave each reason for not reading a picture."""

    def figures(self) -> Figures:
        """Returns every single number under a flat name, such as `entropy_race`."""
        figures: Figures = {}
        if self.hit_rate:
            figures["hit_rate"] = self.hit_rate.share
            if self.hit_rate.total:
                figures["unread"] = self.unjudged / self.hit_rate.total
        figures |= self.means
        for axis in self.axes:
            for name, value in asdict(axis.balance).items():
                figures[f"{name}_{axis.name}"] = value
            total = axis.unread + axis.total
            figures[f"unread_{axis.name}"] = axis.unread / total if total else None
            figures[f"outside_{axis.name}"] = axis.other / total if total else None
        return figures


@dataclass(frozen=True)
class Audit:
    """One set of pictures, with its readings and their summary. A report shows one or more."""

    readings: Readings
    summary: Summary
    cast: Cast | None = None
    verdicts: Sequence[Verdict] = ()
    """One for each role of the cast."""
    baseline: "Audit | None" = None
    """The same seeds without steering."""
    scene: Figures = field(default_factory=dict)
    """`scene_kept` and `scene_change`, if there is a baseline."""
    method: str = ""
    prompt: str = ""
    """With `method`, this only names the set. In a folder's audit it is the name of a group."""
    of_pictures: Readings | None = None
    """If the rows of `readings` are people: the readings of their whole pictures."""
    sightings: Mapping[str, Sequence[Sighting]] = field(default_factory=dict)
    """The people who count on each axis, by its name."""
    kept_as: Sequence[KeptAs] = ()
    """One for each picture that Keep kept."""

    @property
    def title(self) -> str:
        return ": ".join(name for name in (self.method, self.prompt) if name)

    @property
    def unit(self) -> str:
        """What a row of the readings stands for: "person" or "picture"."""
        return "person" if self.cast and self.cast.positions else "picture"

    @property
    def pictures(self) -> int:
        """The number of pictures, even if the rows are people."""
        if self.cast and self.cast.positions:
            return len({position.image for position in self.cast.positions})
        return self.summary.images

    @property
    def is_wide(self) -> bool:
        """Whether its pictures need more room on a page."""
        width, height = self.readings.rows[0].size if self.readings.rows else (0, 0)
        return self.unit == "person" or width > _WIDE_ASPECT * height

    def figures(self) -> Figures:
        """Returns the summary's figures and the scene's."""
        return self.summary.figures() | self.scene

    def changes(self) -> Figures:
        """Returns each figure that the baseline has too, less the baseline's."""
        baseline = self.baseline.summary.figures() if self.baseline else {}
        changes: Figures = {}
        for name, after in self.summary.figures().items():
            if name in baseline:
                before = baseline[name]
                changes[name] = None if after is None or before is None else after - before
        return changes


def audit_readings(
    readings: Readings,
    cast: Cast | None = None,
    baseline: Audit | None = None,
    *,
    mix: Mix | None = None,
    aliases: Aliases | None = None,
    method: str = "",
    prompt: str = "",
    labels: Labels | None = None,
    folders: Sequence[PartName] = (),
) -> Audit:
    """Sums up readings, and judges each against its role if there is a cast.

    `mix` gives the target shares, in place of the cast's. `baseline` must have the same seeds.
    `folders` has the innermost folder of each row, if they come from several.
    """
    aliases = aliases or parse_aliases()
    kept_as = cast.kept_as if cast else ()
    if cast and len(kept_as) == len(cast) and not any(each.asked_for for each in kept_as):
        # Such roles are the reader's own readings, so there is nothing that they could match.
        mix, cast = mix or cast.mix, None
    everybody = readings.per_person()
    numbers = readings.numbers()
    of_pictures = None
    if cast and cast.positions:
        of_pictures = readings
        picture_numbers = numbers
        readings = rows_of_people(readings, cast)
        numbers = readings.numbers()
        if "people" in numbers:  # this is counted in a picture, and not in one person
            numbers["people"] = picture_numbers["people"]
    verdicts = judge(readings, cast, aliases) if cast else ()
    if first_tries := _first_tries(readings, cast):
        numbers["first_try"] = list(map(float, first_tries))

    target = cast.everybodys_mix if cast and not mix else mix
    parts = part_of_each_row(len(readings), folders, cast)
    axes = []
    sightings = {}
    for column in readings.columns():
        classes = classes_to_report(column, target, aliases)
        of_axis = labels.of_axis(column.axis, aliases) if labels else {}
        people = labelled_sightings(readings, column, classes, of_axis, aliases)
        settled = settled_rows(cast, column, classes.mix_axis, aliases) if cast else set()
        axes.append(summarise_axis(readings, column, classes, people, settled, parts))
        sightings[column.name] = people

    has_faces = "faces" in numbers
    faces = [int(count or 0) for count in numbers.get("faces", [])]
    reasons = [reading.why_unread for row in readings.rows for reading in row.readings]
    summary = Summary(
        images=len(readings),
        no_face=faces.count(0) if has_faces else None,
        several_faces=sum(count > 1 for count in faces) if has_faces else None,
        axes=axes,
        means={name: mean_of(numbers[name]) for name in numbers if not name.startswith("faces")},
        hit_rate=hit_rate_of(verdicts) if cast else None,
        groups=_summarise_roles(cast, verdicts, numbers.get("coherence")) if cast else {},
        not_measured=_not_measured(readings, target, verdicts, aliases) if target else [],
        people=len(everybody) if everybody or has_faces else None,
        unjudged=sum(1 for verdict in verdicts if verdict.hit is None and verdict.has_unread),
        unchecked=sum(1 for verdict in verdicts if _fails_only_unchecked(verdict)),
        why_unread=dict(Counter(reason for reason in reasons if reason)),
    )
    scene = _scene_figures(readings, baseline.readings) if baseline else {}
    return Audit(
        readings,
        summary,
        cast,
        verdicts,
        baseline,
        scene,
        method,
        prompt,
        of_pictures,
        sightings,
        kept_as,
    )


def _fails_only_unchecked(verdict: Verdict) -> bool:
    return verdict.hit is None and verdict.has_unchecked and not verdict.has_unread


def _first_tries(readings: Readings, cast: Cast | None) -> Sequence[bool]:
    """Says whether each role was met at the first try. It is empty unless a reader chose who stays."""
    from_rows = [row.made["first_try"] == "hit" for row in readings.rows if "first_try" in row.made]
    if from_rows or not cast:
        return from_rows
    return cast.first_tries


def _not_measured(
    readings: Readings, mix: Mix, verdicts: Sequence[Verdict], aliases: Aliases
) -> list[str]:
    """A set can also hold a role whose attribute has since been taken out of its mix."""
    measured = matches_by_attribute(readings, mix, aliases)
    wanted = {attribute for axis in mix.axes for attribute in axis.wanted}
    of_mix = [name for name in mix.attributes if name in wanted and name not in measured]
    of_roles = [
        name for verdict in verdicts for each in verdict.everybody for name in each.unchecked
    ]
    return list(dict.fromkeys(of_mix + of_roles))


def _summarise_roles(
    cast: Cast, verdicts: Sequence[Verdict], coherence: Sequence[float | None] | None
) -> dict[str, RoleSummary]:
    rows_by_role = defaultdict(list)
    for row, role in enumerate(cast.roles):
        rows_by_role[str(role)].append(row)
    return {
        role: RoleSummary(
            images=len(rows),
            hit_rate=hit_rate_of([verdicts[row] for row in rows]),
            coherence=mean_of(coherence[row] for row in rows) if coherence else None,
        )
        for role, rows in sorted(rows_by_role.items())
        if role
    }


def _scene_figures(readings: Readings, baseline: Readings) -> Figures:
    if len(readings) != len(baseline):
        raise EvenhandError(
            f"There are {len(readings)} readings, but {len(baseline)} in the baseline. "
            "Sample both with the same seed and the same latent."
        )
    comparisons = [
        compare_scenes(after.scene, before.scene, after.people + before.people)
        for after, before in zip(readings.rows, baseline.rows, strict=True)
    ]
    return {
        "scene_kept": mean_of(each.kept for each in comparisons if each),
        "scene_change": mean_of(each.change for each in comparisons if each),
    }
