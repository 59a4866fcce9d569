"""Loads readers by name, as the command line and study files choose them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...common.errors import EvenhandError
from ...common.settings import Settings
from ...mix.parsing import parse_mix
from ..people.finding import FINDERS
from ..weights import Weights
from .built_in import DEFAULT_ASK
from .face_count import FaceCount
from .interface import Reader
from .record import READERS
from .vqa import VQA_MODELS


def check_names(names: Sequence[str], known: Sequence[str], what: str) -> None:
    """Refuses an empty list of names, or one that is not known. `what` is a plural for the error."""
    if not names or (set(names) - set(known)):
        raise EvenhandError(f"The {what} are some of {', '.join(known)}, not '{', '.join(names)}'.")


@dataclass(frozen=True)
class Choice:
    """One chosen reader with all its settings."""

    name: str
    settings: Settings
    load: Callable[[], Reader]
    is_built_in: bool
    """If not, some of its code is another package's, and we cannot tell when that changes."""


@dataclass(frozen=True)
class Selection:
    """The names of the chosen readers, with their options. Studies store these fields by name.

    Most fields are flags of `evenhand audit`. Each goes to the built-in readers that take it.
    """

    names: tuple[str, ...]
    ask: str = DEFAULT_ASK
    """The text of the mix whose attributes are the readers' classes."""
    ask_people: bool = True
    """Whether Ask reads only pictures that show a face."""
    vqa: tuple[str, ...] = tuple(VQA_MODELS)
    wording: str = "plain"
    crop: str = "aligned"
    races: str = "seven"
    precision: str = "auto"
    models: tuple[Path, ...] = ()
    settings: Mapping[str, Settings] = field(default_factory=dict)
    """Settings for single readers, by the reader's name. They override the fields above."""

    def __post_init__(self) -> None:
        """Refuses every mistake that can be seen before a network is loaded."""
        if not self.names:
            check_names((), list(READERS), "readers")
        check_names(self.vqa, list(VQA_MODELS), "VQA models")
        parse_mix(self.ask)
        for name in self.settings:
            if name not in self.names:
                raise EvenhandError(
                    f"There are settings for '{name}', which is not among the readers."
                )
        for name in self.names:
            self.settings_for(name)

    def takes_concept(self, name: str) -> bool:
        """Says whether a reader has a `concept` setting that the user has left open."""
        return "concept" in READERS[name].settings and "concept" not in self.settings.get(name, {})

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.models)

    def choices(self, concepts: Sequence[str] = ()) -> list[Choice]:
        """Returns the readers, not yet loaded. Coherence is last, or left out with no concept."""
        names = [name for name in dict.fromkeys(self.names) if name != "coherence"]
        if concepts and "coherence" in self.names:
            names.append("coherence")
        choices = [self._choice(name, concepts) for name in names]
        if self.names == ("coherence",):
            choices.insert(0, Choice("face count", {}, FaceCount, is_built_in=True))
        return choices

    def readers(self, concepts: Sequence[str] = ()) -> list[Reader]:
        """Returns the readers of `choices`, each loaded once."""
        if "fairface" in self.names:  # its file is the likeliest to be missing, so it fails first
            self._choice("fairface", concepts).load()
        return [choice.load() for choice in self.choices(concepts)]

    def _choice(self, name: str, concepts: Sequence[str]) -> Choice:
        settings = self.settings_for(name, concepts)

        def load() -> Reader:
            key = (name, *settings.items())
            return self.weights.once(key, lambda: READERS[name].reader(settings, self.weights))

        has_outside_finder = "finder" in settings and settings["finder"] not in FINDERS.built_in
        return Choice(name, settings, load, name in READERS.built_in and not has_outside_finder)

    def settings_for(self, name: str, concepts: Sequence[str] = ()) -> Settings:
        """Returns every setting of one reader, checked and with its defaults."""
        offered: dict[str, Any] = {"attributes": self.ask, "concept": "\n".join(concepts)}
        # Another package's `crop` or `wording` may mean something else.
        if name in READERS.built_in:
            offered |= {
                "wording": self.wording,
                "crop": self.crop,
                "races": self.races,
                "precision": self.precision,
                "people": self.ask_people,
            }
            offered |= {model: model in self.vqa for model in VQA_MODELS}
        kind = READERS.named(name)
        taken = {key: value for key, value in offered.items() if key in kind.settings}
        return kind.with_defaults({**taken, **self.settings.get(name, {})})
