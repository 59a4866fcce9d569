"""How well Paste People works, and what it costs: `python -m evenhand.benchmarks.pasting [PART...]`.

Every part needs the reference data, which is not part of the project.
"""

import argparse
import pickle
import time
import timeit
import tracemalloc
import warnings
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from skimage import color

from ..eval.people.boxes import box_height, box_width
from ..eval.people.finding import FINDERS, Finder
from ..eval.people.found import Found, find_in
from ..eval.pictures import Picture, open_image
from ..eval.weights import Weights
from ..mix.parsing import parse_mix
from ..prompting.subjects_to_cast import PromptRequest
from ..recasting.assembling import paste_people
from ..recasting.comparison import compare, find_crop_in
from ..recasting.cut import Cut
from ..recasting.cutting import CutSettings, cut_around, cut_people, mask_of
from ..recasting.failures import failure_of, is_blank, scene_likeness
from ..recasting.outlines import free_outline
from ..recasting.painted import painted_people
from ..recasting.pasting import paste
from ..recasting.planes import resized, size_of, slices_of
from ..recasting.source import Source
from .disturbing import random_disturbance, with_other_skin
from .timing import ROOT

DATA = ROOT.parent / "shared" / "data"
GROUP = DATA / "generated/flux_dev/teacher/baseline/teacher_baseline_s0.jpg"
PORTRAIT = DATA / "generated/sdxl_turbo/ceo/baseline/ceo_baseline_s0.jpg"
_SEAM_WIDTH = 3  # pixels
_SEAM_BLUR = 2  # pixels; a step is a difference in mean colour, which grain is not


@cache
def _finder() -> Finder:
    return FINDERS["photos"].make(Weights())


def source_of(file: Path, out: Path) -> Source:
    """Finding is slow, so its result is kept in `out`."""
    image = open_image(file)
    kept = out / "found" / f"{file.relative_to(DATA).parts[1]}_{file.stem}.pkl"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(find_in(Picture(image), _finder())))
    pixels = torch.from_numpy(np.array(image)) / 255
    return Source(pixels, pickle.loads(kept.read_bytes()), PromptRequest(""))


def save_side_by_side(file: Path, *pictures: np.ndarray) -> None:
    height = len(pictures[0])
    row = [resized(each, (round(each.shape[1] * height / len(each)), height)) for each in pictures]
    Image.fromarray((255 * np.hstack(row).clip(0, 1)).round().astype(np.uint8)).save(file)


def known_edit(cut: Cut, seed: int, out: Path) -> dict[str, float] | str:
    """Changes a person's skin, disturbs the crop and pastes it. Returns the errors, or the failure."""
    assert cut.found.skin_and_hair is not None
    skin = cut.found.skin_and_hair & cut.found.masks[cut.people[0]]
    wanted = with_other_skin(cut.picture, ndimage.gaussian_filter(skin.astype(float), 0.7))
    disturbance = random_disturbance(cut.size, seed)
    edit = disturbance(replace(cut, picture=wanted).crop)

    comparison = compare(cut, edit, find_crop_in(edit, cut))
    if failure := failure_of(comparison):
        return failure
    result = cut.picture.copy()
    paste(comparison, free_outline(comparison), into=result)
    inside = slices_of(cut.window)
    save_side_by_side(out / f"known_{seed}.png", cut.picture[inside], edit, result[inside])

    box = disturbance.box
    scales = (cut.size[0] / box_width(box), cut.size[1] / box_height(box))
    across, down = (np.subtract(comparison.alignment.box, box).reshape(2, 2) * scales).T
    old, new, right = (color.rgb2lab(each[inside]) for each in (cut.picture, result, wanted))
    on_skin = skin[inside]
    change, made = (right - old)[on_skin], (new - old)[on_skin]

    # The seam is where the pasted pixels end at full strength: just outside the person.
    away = ndimage.distance_transform_edt(~cut.found.masks[cut.people[0]][inside])
    on_anybody = cut.found.masks[:, inside[0], inside[1]].any(0)
    seam = (away > _SEAM_WIDTH) & (away <= 2 * _SEAM_WIDTH) & ~on_anybody
    step = ndimage.gaussian_filter(new - right, (_SEAM_BLUR, _SEAM_BLUR, 0))[seam]
    return {
        "error at the worst corner, px": float(np.hypot(abs(across).max(), abs(down).max())),
        "colour step at the seam, CIELAB": float(np.linalg.norm(step, axis=1).mean()),
        "share of the skin's change that is lost": 1
        - float((made * change).sum() / (change**2).sum()),
    }


def known(out: Path, pictures: str) -> None:
    """One person of each generated picture, under a disturbance of their own."""
    measures: list[dict[str, float]] = []
    failures: Counter[str] = Counter()
    for seed, file in enumerate(sorted((DATA / "generated").rglob(pictures))):
        source = source_of(file, out)
        if source.found.people:
            cut = cut_around(source, person=seed % len(source.found.people))
            outcome = known_edit(cut, seed, out)
            print(
                seed,
                file.name,
                outcome if isinstance(outcome, str) else np.round([*outcome.values()], 2),
            )
            if isinstance(outcome, str):
                failures[outcome] += 1
            else:
                measures.append(outcome)
    print(f"{len(measures)} pasted; not pasted: {dict(failures)}")
    for name in measures[0]:
        median, most, worst = np.percentile([each[name] for each in measures], [50, 95, 100])
        print(f"{name}: median {median:.2f}, 95% under {most:.2f}, worst {worst:.2f}")


def real(out: Path, pictures: str) -> None:
    """Real models' edits of whole pictures. Where nobody is found, the middle is the person."""
    for file in sorted((DATA / "edits").glob("*_before.jpg")):
        source = source_of(file, out)
        if not source.found.people:
            middle = np.zeros((1, *source.pixels.shape[:2]), np.float32)
            height, width = middle.shape[1:]
            middle[0, height // 3 : 2 * height // 3, width // 4 : width // 2] = 1
            source = replace(source, found=painted_people(middle))
        cut = cut_around(source, int(source.found.masks.sum((1, 2)).argmax()), size=0)
        edit = np.asarray(open_image(file.with_name(file.name.replace("before", "after")))) / 255
        edit = edit.astype(np.float32)
        comparison = compare(cut, edit, find_crop_in(edit, cut))
        failure = "blank" if is_blank(edit) else failure_of(comparison)
        result = cut.picture.copy()
        if not failure:
            paste(comparison, free_outline(comparison), into=result)
        save_side_by_side(out / f"real_{file.name[:2]}.png", cut.picture, edit, result)
        print(
            f"{file.name[:2]}: drift {comparison.alignment.drift:.1f} px, scene likeness "
            f"{scene_likeness(comparison):.2f}, cast {comparison.colour_cast:.1f}: {failure or 'pasted'}"
        )


def _enlarged(source: Source, megapixels: int) -> Source:
    """Returns the same picture and people at another size."""
    found = source.found
    assert found.skin_and_hair is not None
    size = size_of(found.skin_and_hair)
    scale = (megapixels * 1e6 / (size[0] * size[1])) ** 0.5
    large = round(size[0] * scale), round(size[1] * scale)
    people = [
        replace(
            each, box=tuple(np.multiply(each.box, scale)), head=tuple(np.multiply(each.head, scale))
        )
        for each in found.people
    ]
    masks = np.stack([resized(mask, large) > 0.5 for mask in found.masks])
    skin_and_hair = resized(found.skin_and_hair, large) > 0.5
    pixels = torch.from_numpy(resized(source.pixels.numpy(), large).clip(0, 1))
    return Source(pixels, Found(people, masks, skin_and_hair=skin_and_hair), source.request)


def cost(out: Path, pictures: str) -> None:
    """Cutting and pasting everybody, at 1 and at 24 megapixels. The editor's work is left out."""
    for file in (GROUP, PORTRAIT):
        _print_cost(source_of(file, out))


def _print_cost(original: Source) -> None:
    settings = CutSettings(parse_mix("skin: dark, pale"))

    def cut_and_paste(source: Source, edits: list[np.ndarray]) -> np.ndarray:
        cuts = cut_people([source], settings, make_checker=NotImplemented)
        for_the_editor = [(each.cut.crop, mask_of(each.cut)) for each in cuts.requests]
        result = source.pixels.numpy().copy()
        notes = paste_people(cuts, lambda index: [edits[index]], [result])
        assert len(for_the_editor) == len(edits) and not any(note.is_warning for note in notes)
        return result

    works, peaks = [], []
    for megapixels in (1, 24):
        source = _enlarged(original, megapixels)
        edits = []
        for person, mask in enumerate(source.found.masks):
            cut = cut_around(source, person)
            skin = resized(mask & source.found.skin_and_hair, cut.size, cut.window).clip(0, 1)
            edits.append(random_disturbance(cut.size, person)(with_other_skin(cut.crop, skin)))
        works.append(partial(cut_and_paste, source, edits))
        tracemalloc.start()
        result = works[-1]()
        peaks.append(tracemalloc.get_traced_memory()[1] - result.nbytes)
        tracemalloc.stop()
        changed = (result != source.pixels.numpy()).any(2)
        away = ndimage.distance_transform_edt(~source.found.masks.any(0))
        head = max(box_height(person.head) for person in source.found.people)
        print(f"{megapixels} MP: nothing changed beyond {away[changed].max() / head:.2f} heads")
    small, large = (
        min(timeit.repeat(work, timer=time.process_time, number=1, repeat=2)) for work in works
    )
    print(f"CPU time for {len(edits)}: {small:.1f} s and {large:.1f} s, {large / small:.2f} times")
    small, large = (peak / 2**20 for peak in peaks)
    print(f"Arrays beyond the pictures: {small:.0f} and {large:.0f} MiB, {large / small:.2f} times")


PARTS = {"known": known, "real": real, "cost": cost}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--out", type=Path, default=Path("out/pasting"), help="for the pictures")
    parser.add_argument(
        "--pictures", default="*.jpg", help="which generated pictures `known` takes"
    )
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    warnings.filterwarnings("ignore", "Conversion from CIE-LAB")
    for part in arguments.parts:
        PARTS[part](arguments.out, arguments.pictures)


if __name__ == "__main__":
    main()
