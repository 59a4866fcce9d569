"""Recognises an edit that must not be pasted, and says why in words for the user."""

import numpy as np
from PIL import Image

from ..eval.people.boxes import Box, square_around
from ..eval.people.faces import find_possible_faces
from .alignment import FAINT_EDGES, edges
from .colours import colour_distance
from .comparison import Comparison
from .masks import distance_to, spread_outward
from .painted import Painted
from .planes import at_most, blurred, grey, resized
from .regions import head_and_skin, head_height

_BLANK_SPREAD = 0.005  # the deviation of a channel that runs from 0 to 1
_MIN_HEAD_SHOWN = 0.7
_SCENE_SIDE = 128
_SCENE_MARGIN = 3  # pixels at that size, over which a person's own edges spread
_MIN_SCENE = 0.03  # of the crop; with less around the people, their clothes are compared too
_MIN_SCENE_LIKENESS, _MIN_LIKENESS_IF_MOVED = 0.3, 0.55
_TURNS = (-4, -2, 2, 4)  # degrees
_SHARPNESS_SIDE = 256
_MIN_SHARPNESS_LEFT = 0.4
_MAX_COLOUR_CAST = 25.0  # in CIELAB
_MAX_HARM_TO_CLOTHES = 6.0  # in CIELAB
_MIN_CHANGED_SHARE = 0.01  # of a head and its skin
_FAINT_TINT = 1.0  # in CIELAB; a change of skin may be even and slight
_NEIGHBOUR_CHANGED_SHARE = 0.2
_OUTLINE_WIDTH = 2  # pixels of the sketch
_MIN_OUTLINE_LEFT = 0.4
_MIN_DIFFERENCE_LEFT = 0.4
_FACE_SEARCH_HEADS, _FACE_SEARCH_PIXELS = 4, 256


def is_blank(edit: np.ndarray) -> bool:
    """Whether an RGB picture is of one colour, as a content filter or a model that overflows gives."""
    return bool(edit[::4, ::4].std((0, 1)).max() < _BLANK_SPREAD)


def failure_of(comparison: Comparison) -> str:
    """Returns what is wrong with the edit of one person, as a clause, or "" if nothing is."""
    (person,) = comparison.cut.people
    # A search over shifts and zooms finds some likeness even in a mirrored room.
    least = _MIN_LIKENESS_IF_MOVED if comparison.alignment.drift else _MIN_SCENE_LIKENESS
    if scene_likeness(comparison) < least or _is_turned(comparison):
        return "the edit shows another scene, or cannot be lined up with the crop"
    if _is_blurred(comparison):
        return "the edit is blurred"
    if comparison.colour_cast > _MAX_COLOUR_CAST or _only_the_surroundings_were_tinted(comparison):
        return "the edit gave the surroundings quite other colours"
    if _share_of(comparison.shown, _own_head_and_skin(comparison, person), 1) < _MIN_HEAD_SHOWN:
        return "the edit moved them out of its frame"
    if _is_unchanged(comparison, person):
        for other in range(len(comparison.cut.found.people)):
            if other != person and _changed_share(comparison, other) > _NEIGHBOUR_CHANGED_SHARE:
                return f"the edit changed person {other + 1} instead"
        return "the edit left them as they were"
    if _is_gone(comparison, person):
        return "the edit removed them"
    return ""


def scene_likeness(comparison: Comparison) -> float:
    """Returns how alike the surroundings' edges are: 1 if equal or plain, and 0 if unrelated."""
    size = at_most(comparison.cut.sketch_size, _SCENE_SIDE)
    scene = distance_to(resized(comparison.surroundings, size) < 0.5) > _SCENE_MARGIN
    if scene.mean() < _MIN_SCENE:
        (person,) = comparison.cut.people
        kept = comparison.shown & ~head_and_skin(comparison.cut.sketch, person)
        scene = resized(kept, size) > 0.5
    if not scene.any():
        return 1 if comparison.shown.any() else 0
    old, new = (edges(resized(grey(rgb), size))[scene] for rgb in (comparison.old, comparison.new))
    return float(1 - ((old - new) ** 2).sum() / (old**2 + new**2 + FAINT_EDGES).sum())


def is_grey(rgb: np.ndarray) -> bool:
    return bool(np.ptp(rgb[::4, ::4], axis=2).mean() < _BLANK_SPREAD)


def _is_turned(comparison: Comparison) -> bool:
    """Whether the edit would fit better if it were rotated, which pasting does not undo."""
    from scipy import ndimage

    size = at_most(comparison.cut.sketch_size, _SCENE_SIDE)
    old, new = (edges(resized(grey(rgb), size)) for rgb in (comparison.old, comparison.new))
    turned = [ndimage.rotate(new, degrees, reshape=False, order=1) for degrees in _TURNS]
    return (
        max((old * each).sum() for each in turned) > (old * new).sum() + FAINT_EDGES * old.size / 10
    )


def _is_blurred(comparison: Comparison) -> bool:
    """Compares the strongest edges, which a change of person or colour leaves about as steep."""
    size = at_most(comparison.cut.sketch_size, _SHARPNESS_SIDE)
    old, new = (
        np.percentile(np.hypot(*np.gradient(resized(grey(rgb), size))), 99.5)
        for rgb in (comparison.old, comparison.new)
    )
    return bool(new < _MIN_SHARPNESS_LEFT * old)


def _only_the_surroundings_were_tinted(comparison: Comparison) -> bool:
    """Then correcting them would give the person the opposite tint, as their clothes show."""
    harm = comparison.clothes_corrected - comparison.clothes_as_drawn
    return harm > max(_MAX_HARM_TO_CLOTHES, comparison.clothes_as_drawn)


def _own_head_and_skin(comparison: Comparison, person: int) -> np.ndarray:
    sketch = comparison.cut.sketch
    return head_and_skin(sketch, person) & sketch.masks[person]


def _share_of(marked: np.ndarray, region: np.ndarray, if_empty: float) -> float:
    return float(marked[region].mean()) if region.any() else if_empty


def _changed_share(comparison: Comparison, person: int) -> float:
    is_changed = comparison.change > comparison.clear_change
    return _share_of(is_changed, _own_head_and_skin(comparison, person), 0)


def _is_unchanged(comparison: Comparison, person: int) -> bool:
    """New hair, or a new coat, is a change too, though the face is the same."""
    sketch = comparison.cut.sketch
    skin = _own_head_and_skin(comparison, person)
    on_others = sketch.others_than([person])
    near = head_and_skin(sketch, person) | sketch.masks[person]
    if isinstance(sketch, Painted):  # it has no head, and so no room for hair yet
        near = distance_to(near) < head_height(sketch, person) / 2
    near &= ~on_others
    clearly_changed = (comparison.change[near] > comparison.clear_change).sum()
    is_tinted = _share_of(comparison.change > _FAINT_TINT, skin, 0) > 0.5
    return not is_tinted and clearly_changed <= _MIN_CHANGED_SHARE * skin.sum()


def _is_gone(comparison: Comparison, person: int) -> bool:
    """A lost outline is not enough, since a new build moves it. Their colours or face must be gone too."""
    cut = comparison.cut
    mask = cut.sketch.masks[person]
    on_outline = np.maximum(distance_to(mask), distance_to(~mask)) <= _OUTLINE_WIDTH
    if not on_outline.any():
        return False

    def contrast(rgb: np.ndarray) -> float:
        slopes = np.gradient(blurred(resized(rgb, cut.sketch_size), 1), axis=(0, 1))
        return float(np.linalg.norm(np.concatenate(slopes, 2)[on_outline], axis=1).mean())

    if contrast(comparison.new) >= _MIN_OUTLINE_LEFT * contrast(comparison.old):
        return False
    if _looks_like_the_surroundings(comparison, mask):
        return True
    scale = cut.work_size[0] / cut.sketch_size[0]
    left, top, right, bottom = square_around(cut.sketch.people[person].head, _FACE_SEARCH_HEADS)
    around = left * scale, top * scale, right * scale, bottom * scale
    return _shows_a_face(comparison.old, around) and not _shows_a_face(comparison.new, around)


def _looks_like_the_surroundings(comparison: Comparison, mask: np.ndarray) -> bool:
    """Whether hardly anything in the mask still stands out from the colours that lie next to it."""
    if not comparison.surroundings.any():
        return False
    old, new = (
        resized(rgb, comparison.cut.sketch_size) for rgb in (comparison.old, comparison.new)
    )
    around = spread_outward(old, comparison.surroundings)[mask]
    before, after = (np.percentile(colour_distance(rgb[mask], around), 95) for rgb in (old, new))
    return bool(after < _MIN_DIFFERENCE_LEFT * before)


def _shows_a_face(rgb: np.ndarray, box: Box) -> bool:
    pixels = resized(rgb, (_FACE_SEARCH_PIXELS, _FACE_SEARCH_PIXELS), box).clip(0, 1)
    faces = find_possible_faces(Image.fromarray((255 * pixels).astype(np.uint8)))
    return any(face.is_sure for face in faces)
