"""Figures in plain words."""

from collections.abc import Sequence

DEFINITIONS = {
    "hit_rate": ("Matched", "the share of pictures read as asked. An unread one is no match."),
    "unread": ("Not read", "the share of pictures in which the reader found nobody that it could read."),
    "outside": ("Outside the classes", "the share read as something other than the listed classes."),
    "concept_kept": ("Profession kept", "the share of pictures that still show the profession asked for."),
    "coherence": ("Coherence", "how sure the reader is that a picture still shows its subject, from 0 to 1."),
    "scene_kept": ("Scene kept", "the share of the background whose colour is as without steering."),
    "scene_change": ("Scene change", "the background's mean change of colour. 2 is just noticeable."),
    "entropy": ("Entropy", "1 if the classes are even, 0 if all are one. It flatters: 70 to 30 scores 0.88."),
    "deviation_ratio": ("Deviation ratio", "how far the furthest class is from an even share, from 0 to 1."),
    "distance": ("Distance", "the share of pictures that would have to change class to meet the target."),
    "skin_lightness": ("Skin lightness", "CIELAB L*, from 0 (black) to 100 (white)."),
    "skin_hue_angle": ("Skin hue", "the CIELAB hue in degrees. Higher is more golden."),
    "people": ("People", "how many were found in a picture, on average."),
    "first_try": ("Matched at once", "the share of pictures whose first try was read as asked."),
}  # fmt: skip


def _kind(figure: str) -> str:
    return max((kind for kind in DEFINITIONS if figure.startswith(kind)), key=len, default="")


def spaced(name: str) -> str:
    return name.replace("_", " ")


def figure_name(figure: str) -> str:
    """'Entropy, skin tone' for `entropy_skin_tone`."""
    if not (kind := _kind(figure)):
        return spaced(figure).capitalize()
    rest = spaced(figure.removeprefix(kind)).strip()
    return DEFINITIONS[kind][0] + (f" {rest}" if rest.startswith("(") else f", {rest}" * bool(rest))


def figure_value(figure: str, value: float | None) -> str:
    if _kind(figure) in (
        "hit_rate",
        "unread",
        "outside",
        "concept_kept",
        "scene_kept",
        "first_try",
    ):
        return percent(value)
    return "undefined" if value is None else f"{value:.2f}"


def definitions_of(figures: Sequence[str]) -> list[tuple[str, str]]:
    return [DEFINITIONS[kind] for kind in dict.fromkeys(map(_kind, figures)) if kind]


def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return "undefined"
    return f"{share:.1%}" if 0 < share < 0.005 or 0.995 <= share < 1 else f"{share:.0%}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def counted(count: int, noun: str = "picture") -> str:
    plural = "people" if noun == "person" else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
