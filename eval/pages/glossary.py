"""What a report's page calls each figure, and how it explains it."""

from collections.abc import Sequence
from dataclasses import dataclass

from .words import decimal, percent, spaced


@dataclass(frozen=True)
class Definition:
    """A kind of figure, in plain words. One that `is_share` is written in percent."""

    name: str
    meaning: str
    is_share: bool = False


# A figure's kind is the start of its name, as `entropy` is of `entropy_race`.
_DEFINITIONS = {
    "hit_rate": Definition(
        "Matched",
        "the share of pictures read as asked. What was not read or not checked is no match.",
        is_share=True,
    ),
    "unread": Definition(
        "Not read",
        "the share of pictures in which the reader found nobody that it could read.",
        is_share=True,
    ),
    "outside": Definition(
        "Outside the classes",
        "the share read as something other than the listed classes.",
        is_share=True,
    ),
    "concept_kept": Definition(
        "Profession kept",
        "the share of pictures that still show the profession asked for.",
        is_share=True,
    ),
    "coherence": Definition(
        "Coherence", "how sure the reader is that a picture still shows its subject, from 0 to 1."
    ),
    "scene_kept": Definition(
        "Scene kept",
        "the share of the background whose colour is as without steering.",
        is_share=True,
    ),
    "scene_change": Definition(
        "Scene change", "the background's mean change of colour. 2 is just noticeable."
    ),
    "entropy": Definition(
        "Entropy", "1 if the classes are even, 0 if all are one. It flatters: 70 to 30 scores 0.88."
    ),
    "deviation_ratio": Definition(
        "Deviation ratio", "how far the furthest class is from an even share, from 0 to 1."
    ),
    "distance": Definition(
        "Distance", "the share of people who would have to change class to meet the target."
    ),
    "skin_lightness": Definition("Skin lightness", "CIELAB L*, from 0 (black) to 100 (white)."),
    "skin_hue_angle": Definition("Skin hue", "the CIELAB hue in degrees. Higher is more golden."),
    "people": Definition("People", "how many were found in a picture, on average."),
    "first_try": Definition(
        "Matched at once", "the share of pictures whose first try was read as asked.", is_share=True
    ),
}


def figure_name(figure: str) -> str:
    """Returns a figure's heading, such as "Entropy, skin tone" for `entropy_skin_tone`."""
    kind = _kind_of(figure)
    if not kind:
        return spaced(figure).capitalize()
    name = _DEFINITIONS[kind].name
    rest = spaced(figure.removeprefix(kind)).strip()
    if not rest:
        return name
    return f"{name} {rest}" if rest.startswith("(") else f"{name}, {rest}"


def figure_value(figure: str, value: float | None) -> str:
    """Formats the value of a figure, in percent if it is a share."""
    kind = _kind_of(figure)
    return percent(value) if kind and _DEFINITIONS[kind].is_share else decimal(value)


def definitions_of(figures: Sequence[str]) -> list[Definition]:
    """Returns the definitions that these figures need, each once."""
    kinds = dict.fromkeys(map(_kind_of, figures))
    return [_DEFINITIONS[kind] for kind in kinds if kind]


def _kind_of(figure: str) -> str:
    return max((kind for kind in _DEFINITIONS if figure.startswith(kind)), key=len, default="")
