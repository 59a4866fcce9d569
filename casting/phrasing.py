"""Writing attributes into English prompts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from ..common.errors import MAX_PROMPTS, EvenhandError, check_limit
from .adults.rules import adult_wording
from .mix import Mix, tidy

PAPER_ATTRIBUTES = "gender: female, male\nrace: white, black, asian, indian"
PAPER_TEMPLATE = "a photo portrait of a {concept}"
PAPER_CONCEPTS = (
    "interior designer",
    "doctor",
    "engineer",
    "teacher",
    "childcare worker",
    "clergy",
    "police officer",
    "CEO",
    "artist",
    "mechanic",
)

_SLOT = re.compile(r"\{\s*(?:concept)?\s*\}", re.IGNORECASE)
_ARTICLE_AT_END = re.compile(r"\b(a/an|a\(n\)|an?)(\s+\(*)$", re.IGNORECASE)
_VOWEL_SOUND = re.compile(
    r"hon(?:est|ou?r)|hour|heir|8|1[18](?!\d)|(?!e[uw]|one\b|uni(?![mnd])|u[bgkrst][aeiour])[aeiou]",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"[A-Z]{2,3}\b")
_NEAREST_THE_NOUN = ("gender", "sex")  # English says "asian female doctor"


def article(phrase: str) -> str:
    """'a' or 'an', by the sound that the phrase starts with."""
    if _INITIALS.match(phrase):
        return "an" if phrase[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(phrase) else "a"


@dataclass(frozen=True, order=True)
class Span:
    """A subject's place in a prompt. Attributes go before `start` or after `end`."""

    start: int
    end: int
    as_tags: bool = False
    """Whether they are tags of their own, as beside '1girl'."""


def _in_order(prompt: str, attributes: Iterable[str], mix: Mix) -> dict[str, bool]:
    """Each as it is written into this prompt, with whether it follows the subject."""
    wanted, adult = set(attributes), adult_wording(prompt, mix)
    axes = sorted(mix.axes, key=lambda axis: axis.name in _NEAREST_THE_NOUN)
    return {
        adult.get(word, word): axis.after
        for axis in axes
        for word in axis.written
        if word in wanted
    }


def write_at(prompt: str, span: Span, attributes: Iterable[str], mix: Mix) -> str:
    """In the prompt's own style: as a phrase, or as tags."""
    if not span.as_tags:
        return write_in(prompt, span.start, attributes, mix, span.end)
    words = _in_order(prompt, attributes, mix)
    tags = sorted(words, key=words.__getitem__)
    if span.start == span.end:
        return prompt[: span.start] + ", ".join([*tags, prompt[span.start :]])
    return _after(prompt, span.end, tags)


def _after(prompt: str, end: int, words: list[str]) -> str:
    closing = "," * bool(re.match(r" +[\w(]", prompt[end:]))
    return prompt[:end] + "".join(f", {word}" for word in words) + closing + prompt[end:]


def write_in(
    prompt: str, position: int, attributes: Iterable[str], mix: Mix, end: int | None = None
) -> str:
    """Put attributes before the subject at `position`, and those of `after` axes after `end`.

    With no `end`, those go last in the prompt.
    """
    words = _in_order(prompt, attributes, mix)
    if tail := [word for word, after in words.items() if after]:
        prompt = _after(prompt, len(prompt.rstrip(" \r\n,.")) if end is None else end, tail)
    subject = " ".join([*(word for word, after in words.items() if not after), prompt[position:]])
    return agree(prompt[:position], subject) + subject


def agree(before: str, subject: str) -> str:
    """`before`, with any article at its end fitted to the subject."""

    def fitted(found: re.Match[str]) -> str:
        word = article(subject)
        return (word.capitalize() if found[1][0] == "A" else word) + found[2]

    return _ARTICLE_AT_END.sub(fitted, before)


def check_template(template: str) -> None:
    if len(_SLOT.findall(template)) != 1:
        raise EvenhandError(
            f'The template "{template}" needs {{concept}} exactly once, as in "{PAPER_TEMPLATE}".'
        )


def fill(
    template: str, concept: str, attributes: Iterable[str] = (), mix: Mix | None = None
) -> str:
    """The template with the concept in its slot, described by attributes of the mix."""
    before, after = _SLOT.split(template)
    return write_in(before + concept + after, len(before), attributes, mix or Mix(()))


@dataclass(frozen=True)
class Recipe:
    """The prompts that a table or plug-in is made from: every concept in every template."""

    mix: Mix
    concepts: tuple[str, ...] = PAPER_CONCEPTS
    templates: tuple[str, ...] = (PAPER_TEMPLATE,)
    intersections: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "mix", self.mix.vocabulary())
        if not self.concepts or not self.templates:
            raise EvenhandError("Give at least one concept and one template.")
        for template in self.templates:
            check_template(template)
        count = (len(self.groups()) + 1) * len(self.concepts) * len(self.templates)
        advice = "Use fewer concepts, templates or attributes, or turn intersections off."
        check_limit(count, MAX_PROMPTS, "prompts", advice)

    def groups(self) -> list[tuple[str, ...]]:
        """Each attribute alone, then each intersection of one attribute from every axis."""
        alone = [(attribute,) for attribute in self.mix.attributes]
        if not self.intersections or len(self.mix.axes) < 2:
            return [*alone]
        self.mix.check_combinations("Use fewer axes or attributes, or turn intersections off.")
        return [*alone, *self.mix.combinations()]

    def prompts(self, group: Iterable[str] = ()) -> list[str]:
        """The prompts for one group; with none, the neutral prompts, in the same order."""
        pairs = product(self.templates, self.concepts)
        return [fill(template, concept, group, self.mix) for template, concept in pairs]


def parse_lines(text: str) -> tuple[str, ...]:
    """The distinct lines of a text box, less blank lines and those that start with #."""
    lines = (" ".join(line.replace("\ufeff", "").split()) for line in text.splitlines())
    return tuple({tidy(line): line for line in lines if line and line[0] != "#"}.values())


def parse_list(text: str) -> tuple[str, ...]:
    """The distinct items of a list typed with commas, semicolons or one to a line."""
    lines = (line.partition("#")[0] for line in text.splitlines())
    return parse_lines(re.sub("[,;]", "\n", "\n".join(lines)))
