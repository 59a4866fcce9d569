"""The cast: a mix dealt out over the images of a batch."""

from collections.abc import Iterable
from dataclasses import dataclass

from .errors import MAX_BATCH, EvenhandError, check_limit
from .mix import Mix
from .sequence import sequence_of


@dataclass(frozen=True)
class Role:
    """What one image is asked to show, in the mix's order, and how strongly."""

    attributes: tuple[str, ...]
    strength: float = 1.0

    def __str__(self) -> str:
        return ", ".join(self.attributes)


@dataclass(frozen=True)
class Cast:
    """One role for each image of a batch."""

    mix: Mix
    roles: tuple[Role, ...]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.roles)

    def __add__(self, other: "Cast") -> "Cast":
        """These images, then the other's."""
        if self.mix != other.mix:
            raise EvenhandError("These casts are of different mixes. Use a report for each.")
        return Cast(
            self.mix, self.roles + other.roles, tuple(dict.fromkeys(self.notes + other.notes))
        )

    def listing(self) -> str:
        return "\n".join(map(str, self.roles))


def deal(
    mix: Mix, batch: int, run: int = 0, shuffle: int = 0, pick: Iterable[int] | None = None
) -> Cast:
    """Image i takes place `run * batch + i` of the mix's sequence. `pick` keeps some images."""
    check_limit(batch, MAX_BATCH, "images in a batch", "Use smaller batches over several runs.")
    if batch < 1 or run < 0:
        raise EvenhandError(
            f"A cast needs a batch of 1 or more and a run of 0 or more, not {batch} and {run}."
        )
    images = list(range(batch) if pick is None else pick)
    if outside := [image for image in images if not 0 <= image < batch]:
        raise EvenhandError(
            f"`pick` asks for batch index {outside[0]}, but `latent` is a batch of {batch}. "
            "Wire the full batch to `latent`."
        )
    sequence = sequence_of(mix, shuffle)
    roles = tuple(Role(sequence[run * batch + image]) for image in images)
    return Cast(mix, roles, (sequence.note,) if sequence.note else ())
