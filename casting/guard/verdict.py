"""The guard's decision about one prompt and one mix."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from ..errors import EvenhandError, check_limit
from ..mix import Mix, tidy, without_comment
from .lexicon import Is, fold
from .names import find_named
from .people import find_group, find_hint, find_mentions
from .phrases import Word, split_phrases, split_words
from .settled import Scene, settling_words, stated_attribute

MAX_PROMPT_CHARACTERS = 20_000
_PERSON, _IGNORE, _ALWAYS = "person", "ignore", "always"
A_PERSON = Is.PERSON | Is.NOUN | Is.MOSTLY_NOUN


@dataclass(frozen=True)
class Findings:
    """Each field holds the words that showed it, or nothing."""

    person: str = ""
    named: str = ""
    group: str = ""
    settled: dict[str, list[str]] = field(default_factory=dict)
    always: tuple[str, ...] = ()
    noun: str = ""
    """The person, unless only a word such as 'she' or 'portrait' implies one."""

    def leaves_open(self, axis: str) -> bool:
        return axis in self.always or bool(
            self.person and not self.named and axis not in self.settled
        )

    def open_part(self, mix: Mix) -> Mix:
        """The lines that are left to deal."""
        closed = [name for name in mix.names if not self.leaves_open(name)]
        axes = (axis for axis in mix.vocabulary().axes if axis.name in closed)
        stated = (stated_attribute(axis, self.settled.get(axis.name, ())) for axis in axes)
        return mix.without(closed, set(filter(None, stated)))

    def notes(self, mix: Mix) -> list[str]:
        notes = []
        if self.named:
            notes.append(
                f'The prompt names somebody ("{self.named}"), who is left as they are. '
                f'If that is no real person, add "ignore: {self.named}" to `words`.'
            )
        elif not self.person:
            notes.append(
                "No person was found in the prompt, so it is not steered. If there is "
                'one, add "person: <your word>" to `words`, or turn `guard` off.'
            )
        else:
            notes.append(f'The person is "{self.person}".')
            notes += [
                f"The prompt settles {axis} ({_quoted(words)}), so that is left alone."
                for axis, words in self.settled.items()
                if axis not in self.always and axis in mix.names
            ]
        notes += [
            f"{axis} is steered whatever the prompt says, as `words` asks." for axis in self.always
        ]
        notes += [
            f"{name} is left alone, as its condition is not met here."
            for name in mix.names
            if self.leaves_open(name) and name not in self.open_part(mix).names
        ]
        if steered := self.open_part(mix).vocabulary().names:
            notes.append(f"Balanced: {', '.join(steered)}.")
            if self.group:
                notes.append(
                    f'Warning: this is a group scene ("{self.group}"), and everybody in '
                    "a picture will get the same attributes."
                )
        return notes


def _quoted(words: Iterable[str]) -> str:
    return ", ".join(f'"{word}"' for word in words)


def read_scene(prompt: str, overrides: dict[str, Is] | None = None) -> Scene:
    check_limit(
        len(prompt),
        MAX_PROMPT_CHARACTERS,
        "characters in a prompt",
        "Shorten it.",
    )
    return _read_scene(prompt, tuple((overrides or {}).items()))


@lru_cache(maxsize=32)
def _read_scene(prompt: str, taught: tuple[tuple[str, Is], ...]) -> Scene:
    overrides = dict(taught)
    words = split_words(prompt, overrides)
    phrases = split_phrases(words)
    text = " ".join(word.text for word in words if overrides.get(word.text) != Is(0))
    return Scene(
        re.sub(r" (?=[,.:])", "", text).replace(" / ", "/"), phrases, find_mentions(phrases)
    )


def examine(prompt: str, mix: Mix, words: str = "") -> Findings:
    """`words` has lines such as `hair: bald`, `person: orc`, `ignore: Black Friday`, `always: age`."""
    mix = mix.vocabulary()
    given = _parse_words(words, mix)
    overrides = dict.fromkeys(given.get(_PERSON, ()), A_PERSON)
    scene = read_scene(prompt, overrides | dict.fromkeys(given.get(_IGNORE, ()), Is(0)))

    def typed(found: list[Word], joiner: str = " ") -> str:
        return joiner.join(prompt[word.start : word.end] for word in found)

    settled = {
        axis.name: settling_words(axis, scene, given.get(axis.name, ())) for axis in mix.axes
    }
    noun = typed([mention.noun for mention in scene.mentions[:1]])
    return Findings(
        noun or find_hint(scene.phrases) or "",
        typed(find_named(scene.phrases, scene.mentions)),
        typed(find_group(scene.mentions), '", "'),
        {axis: found for axis, found in settled.items() if found},
        tuple(axis.name for axis in mix.axes if fold(axis.name) in given.get(_ALWAYS, ())),
        re.sub("['\u2019]s?$", "", noun),
    )


def _parse_words(text: str, mix: Mix) -> dict[str, list[str]]:
    axes = [axis.name for axis in mix.axes]
    given: dict[str, list[str]] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if statement := tidy(without_comment(line)):
            name, _, rest = (part.strip() for part in statement.partition(":"))
            items = [fold(item.strip(" \"'")) for item in re.split("[,;]", rest) if item.strip()]
            wrong_axis = name == _ALWAYS and set(items) - set(map(fold, axes))
            if (
                name not in (*axes, _PERSON, _IGNORE, _ALWAYS)
                or not items
                or wrong_axis
                or ":" in rest
            ):
                raise EvenhandError(
                    f'Line {number} of `words` ("{line.strip()}"): start with an axis of the mix '
                    f"({', '.join(axes)}), 'person' or 'ignore', then a colon and the words. "
                    "Or write 'always:' and an axis."
                )
            given.setdefault(name, []).extend(items)
    return given
