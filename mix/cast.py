"""The cast: a role for each picture of a batch, and what is known of how it was dealt."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ..common.errors import MAX_BATCH, EvenhandError, check_limit
from ..common.notes import Note
from .axes import Mix, pooled_mix
from .dealing import DEFAULT_ORDER, role_sequence
from .text.attribute_lists import NONE


@dataclass(frozen=True, order=True)
class Span:
    """A subject's place in a prompt, in characters. Attributes go before `start` or after `end`."""

    start: int
    end: int
    as_tags: bool = False
    """Whether the attributes are written as separate tags, as beside '1girl'."""
    language: str = field(default="en", compare=False)
    """The ISO 639-1 code of the language that the attributes are written in."""
    repeats: tuple["Span", ...] = field(default=(), compare=False)
    """Where the same subject is brought in anew, as in a second panel. They are described there too."""

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Role:
    """What one picture is asked to show, and how strongly."""

    attributes: tuple[str, ...]
    """The main subject's attributes, in the order of the mix's axes."""
    strength: float = 1.0
    toward: tuple[str, ...] = ()
    """In a blend, the attributes of the further end. `attributes` are those of the nearer."""
    blend: float = 0.0
    """How far the role lies toward that further end, from 0 to 0.5."""
    others: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The picture's other people, each as their noun and their attributes."""
    details: tuple[tuple[str, ...], ...] = field(default=(), compare=False)
    """With `distinct`, the features of each person, the main one first."""
    settled: tuple[str, ...] = field(default=(), compare=False)
    """Its cast's `settled`. The role keeps a copy, since casts of several prompts can be joined."""
    others_settled: tuple[tuple[str, ...], ...] = field(default=(), compare=False)
    """For each of `others`, the names of the axes that were not dealt to them."""
    noun: str = field(default="", compare=False)
    """The main subject's noun, if a prompt was read."""
    crowds: tuple[str, ...] = field(default=(), compare=False)
    """The nouns of the picture's crowds."""
    crowd_turn: int = field(default=0, compare=False)
    """Counts up from picture to picture, so that a crowd's rare attributes take turns."""

    def other_roles(self) -> list["Role"]:
        """Returns a role of their own for each of `others`."""
        settled = self.others_settled or [()] * len(self.others)
        return [
            Role(attributes, settled=axes, noun=noun)
            for (noun, attributes), axes in zip(self.others, settled, strict=True)
        ]

    def descriptions(self) -> list[str]:
        """Returns a text for each person who has attributes, and for each crowd.

        One person needs no name. Those who share a noun are numbered, as in 'doctors 2: male'.
        """
        main = ", ".join(self.attributes)
        if self.blend:
            main += f" ({self.blend:.0%} {' '.join(self.toward)})"
        if self.strength != 1:
            main += f" x {self.strength:g}"
        nouns = [self.noun if self.others else "", *(noun for noun, _ in self.others)]
        texts = [main, *(", ".join(attributes) for _, attributes in self.others)]
        described = []
        for index, (noun, text) in enumerate(zip(nouns, texts, strict=True)):
            name = noun
            if noun and nouns.count(noun) > 1:
                name += f" {nouns[: index + 1].count(noun)}"
            if text:
                described.append(f"{name}: {text}" if name else text)
        return described + [f"{noun}: a mixed crowd" for noun in self.crowds]

    def __str__(self) -> str:
        """Returns text such as 'female, asian x 1.5', or 'nurse: female; patient: male'."""
        return "; ".join(self.descriptions())


@dataclass(frozen=True)
class Crowd:
    """A group that is too large or too vague for a role each, and is written as mixed."""

    span: Span
    mix: Mix
    """The lines that the prompt leaves open for them."""


@dataclass(frozen=True)
class Position:
    """Where a role's person is."""

    image: int
    """The picture's index in the batch."""
    head: tuple[float, float, float, float]
    """The box around the head, as fractions of the picture's width and height."""
    number: int = 1
    """The person's number, as the node's notes and its `who` count."""


@dataclass(frozen=True)
class PicturePlan:
    """How one picture is asked for: its written prompt, its noise and the start of its file's name."""

    prompt: str
    seed: int | None
    """None where the sampler's seed cannot be known."""
    batch_index: int = 0
    name: str = ""


@dataclass(frozen=True)
class KeptAs:
    """How one picture came to fill its role in a set."""

    asked_for: Role | None
    """None if nothing was asked, so that its role is only what the reader saw."""
    typed_prompt: str
    is_by_hand: bool
    """Whether the user accepted it, though the reader saw a miss."""


@dataclass(frozen=True)
class Cast:
    """One role for each picture of a batch or, if it has `positions`, for each person in them.

    Only `mix` and `roles` are always there. The other fields come from one kind of node each, and two
    casts are equal whatever they hold of where they came from.
    """

    mix: Mix
    """The axes that the main subject's attributes were dealt from."""
    roles: tuple[Role, ...]
    notes: tuple[Note, ...] = ()
    settled: tuple[str, ...] = ()
    """The names of the axes that were not dealt, because the prompt states them already."""
    sweep: bool = False
    """Whether it comes from Sweep, which tries exact strengths. No method may then scale them."""
    subject: str = field(default="", compare=False)
    """The main subject's noun, if a prompt was read."""
    prompt: str = field(default="", compare=False)
    """The prompt that the cast was dealt for, if a subject was found in it."""
    spans: tuple[Span, ...] = field(default=(), compare=False)
    """Where each person stands in `prompt`, the main one first. Those of one noun share a span."""
    crowds: tuple[Crowd, ...] = field(default=(), compare=False)
    others_mixes: tuple[Mix, ...] = field(default=(), compare=False)
    """The lines that each of a role's `others` was dealt from."""
    all_subjects_mix: Mix | None = None
    """If the prompt has several subjects: every attribute that any of them can get."""
    all_prompts_mix: Mix | None = None
    """The shares over a whole list of prompts, if those prompts settle different axes."""
    positions: tuple[Position, ...] = ()
    """Where each role's person is, if the roles are for people and not for whole pictures."""
    trailing_images: int = 0
    """How many pictures follow the last one that has a position."""
    first_tries: tuple[bool, ...] = field(default=(), compare=False)
    """From a node that draws misses again: whether each role was met without that."""
    kept_as: tuple[KeptAs, ...] = field(default=(), compare=False)
    """One for each of its pictures that Keep kept."""
    plans: tuple[PicturePlan, ...] = field(default=(), compare=False)
    """One for each role, from a node that writes the prompts out."""
    awaits_prompt: bool = field(default=False, compare=False)
    """Whether it was dealt with no prompt. Whoever applies it must drop the axes that theirs states."""
    set_name: str = field(default="", compare=False)
    """The set that lacks these roles, if Mix Prompt Text was given one."""

    @property
    def writable_mix(self) -> Mix:
        """A mix that holds every attribute that any subject can get."""
        return self.all_subjects_mix or self.mix

    @property
    def target_mix(self) -> Mix:
        """The mix that this cast and the others of its list should meet together."""
        return self.all_prompts_mix or self.mix

    @property
    def everybodys_mix(self) -> Mix:
        """The mix that all the people of these pictures should meet together.

        The people of a group may each have a mix of their own, so for groups it is what was dealt.
        """
        people = [person for role in self.roles for person in (role, *role.other_roles())]
        if len(people) == len(self.roles):
            return self.mix
        axes = []
        for axis in pooled_mix([self.mix, self.writable_mix]).vocabulary().axes:
            dealt = Counter(
                next((name for name in person.attributes if name in axis.written), NONE)
                for person in people
                if axis.name not in person.settled
            )
            if dealt:
                names = tuple(dict.fromkeys([*axis.written, *dealt]))
                shares = tuple(Fraction(dealt[name], dealt.total()) for name in names)
                axes.append(replace(axis, attributes=names, shares=shares))
        return Mix(tuple(axes))

    @property
    def picture_count(self) -> int:
        with_roles = self.positions[-1].image + 1 if self.positions else len(self.roles)
        return with_roles + self.trailing_images

    def __len__(self) -> int:
        return len(self.roles)

    def __add__(self, other: "Cast") -> "Cast":
        """Returns a cast for these pictures followed by the other's."""
        if self.target_mix != other.target_mix:
            raise EvenhandError("These casts are of different mixes. Use a report for each.")
        moved = (
            replace(place, image=place.image + self.picture_count) for place in other.positions
        )
        trailing_images = other.trailing_images
        if not other.positions:
            trailing_images += self.trailing_images
        return replace(
            self,
            mix=self.target_mix,
            all_subjects_mix=subjects_mix_of([self, other]),
            roles=self.roles + other.roles,
            notes=tuple(dict.fromkeys(self.notes + other.notes)),
            positions=(*self.positions, *moved),
            trailing_images=trailing_images,
            first_tries=self.first_tries + other.first_tries,
            plans=self.plans + other.plans,
        )

    def picked(self, images: Iterable[int] | None) -> "Cast":
        """Returns the cast for the pictures at these indices of the batch, or with None for all.

        Users give the indices through a node's `pick` input, so the error speaks of that.
        """
        indices = range(len(self)) if images is None else list(images)
        for index in indices:
            if not 0 <= index < len(self):
                raise EvenhandError(
                    f"`pick` asks for batch index {index}, but `latent` is a batch of {len(self)}. "
                    "Wire the full batch to `latent`."
                )
        plans = tuple(self.plans[index] for index in indices) if self.plans else ()
        return replace(self, roles=tuple(self.roles[index] for index in indices), plans=plans)

    def check_one_subject(self, method: str) -> None:
        """Refuses a cast with several subjects. `method` names what cannot tell them apart."""
        if nouns := [noun for role in self.roles for noun, _ in role.others]:
            raise EvenhandError(
                f"{method} steers everybody in a picture alike, so '{self.subject}' and "
                f"'{nouns[0]}' cannot have a role each. Use Mix Prompt with the method `words`, or "
                "take the section out of the mix."
            )

    def listing(self) -> str:
        """Returns the roles as text, one a line."""
        return "\n".join(map(str, self.roles))


def subjects_mix_of(casts: Iterable[Cast]) -> Mix | None:
    """Returns the `all_subjects_mix` of these casts together."""
    mixes = [cast.all_subjects_mix for cast in casts if cast.all_subjects_mix]
    return pooled_mix(mixes).vocabulary() if mixes else None


def check_deal(batch: int, run: int) -> None:
    """Refuses a batch size or a run number that cannot be dealt."""
    check_limit(batch, MAX_BATCH, "images in a batch", "Use smaller batches over several runs.")
    if batch < 1 or run < 0:
        raise EvenhandError(
            f"A cast needs a batch of 1 or more and a run of 0 or more, not {batch} and {run}."
        )


def deal(
    mix: Mix,
    batch: int,
    run: int = 0,
    shuffle: int = 0,
    pick: Iterable[int] | None = None,
    order: str = DEFAULT_ORDER,
) -> Cast:
    """Deals a cast with no regard to any prompt.

    Picture i takes place `run * batch + i` of the mix's sequence. `pick` keeps only some pictures.
    """
    check_deal(batch, run)
    mix.check_no_sections("A cast without a prompt")
    sequence = role_sequence(mix, shuffle, order)
    roles = tuple(Role(sequence[run * batch + image]) for image in range(batch))
    notes = (Note(sequence.note),) if sequence.note else ()
    return Cast(mix, roles, notes).picked(pick)


def blend(mix: Mix, steps: int) -> Cast:
    """Returns a cast that goes from each axis's first attribute to its second, in even steps.

    An axis with one attribute keeps it throughout.
    """
    check_limit(steps, MAX_BATCH, "images in a batch", "Use fewer steps.")
    mix.check_unconditional("A blend")
    if steps < 2 or max(len(axis.attributes) for axis in mix.axes) != 2:
        raise EvenhandError(
            "A blend needs two or more steps, and an axis with exactly two attributes, as in "
            "'age: young, elderly'. Other axes may have one or two."
        )
    first = mix.as_written(axis.attributes[0] for axis in mix.axes)
    last = mix.as_written(axis.attributes[-1] for axis in mix.axes)
    roles = []
    for step in range(steps):
        progress = step / (steps - 1)
        if progress <= 0.5:
            roles.append(Role(first, strength=1, toward=last, blend=progress))
        else:
            roles.append(Role(last, strength=1, toward=first, blend=1 - progress))
    return Cast(mix, tuple(roles))
