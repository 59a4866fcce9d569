"""How right the finder is on real pictures: `python -m evenhand.benchmarks.finder DATA [--sheets FOLDER]`.

DATA is the folder "generated" of the reference data, which is not part of the project. Its people
are counted against foreground.tsv. The sheets show the masks, and the skin and hair, for judging.
"""

import argparse
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from ..eval.people.found import Found, find_in, numbered
from ..eval.people.photographs import PhotoFinder
from ..eval.people.shapes import grown
from ..eval.pictures import Picture, open_image
from ..eval.weights import Weights

LABELS_FILE = Path(__file__).with_name("foreground.tsv")
_TUNED_ON = (
    "_s0.jpg",
    "_s1.jpg",
    "_s2.jpg",
    "flux_dev/teacher/controlled/teacher_controlled_s3.jpg",
)
_TILE_SIZE = 540
_TILES_A_SIDE = 2
_OUTLINE_WIDTHS_IN_A_PICTURE = 500
_SKIN_TINT, _SKIN_OPACITY = "#00ff00", 110


def labelled_counts() -> dict[str, int]:
    lines = LABELS_FILE.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {file: int(count) for file, count in rows}


def print_scores(counts: Mapping[str, int]) -> None:
    labels = labelled_counts()
    for file, label in labels.items():
        if counts[file] != label:
            print(f"{file}: {counts[file]} found, {label} labelled")
    parts = {
        "Tuned on": [file for file in labels if file.endswith(_TUNED_ON)],
        "Held out": [file for file in labels if not file.endswith(_TUNED_ON)],
    }
    for name, files in parts.items():
        groups = [file for file in files if labels[file] > 1]
        right = {file for file in files if counts[file] == labels[file]}
        print(
            f"{name}: the count is right in {len(right)} of {len(files)} pictures, "
            f"and in {len(right.intersection(groups))} of the {len(groups)} with several people"
        )


def masks_tile(image: Image.Image, found: Found) -> Image.Image:
    tile = numbered(image, found)
    for mask in found.masks:
        outline = mask & grown(~mask, max(1, image.width // _OUTLINE_WIDTHS_IN_A_PICTURE))
        tile.paste("white", mask=Image.fromarray(outline))
    return tile


def skin_tile(image: Image.Image, found: Found) -> Image.Image:
    assert found.skin_and_hair is not None
    tile = image.copy()
    tile.paste(_SKIN_TINT, mask=Image.fromarray(found.skin_and_hair * np.uint8(_SKIN_OPACITY)))
    for person in found.people:
        ImageDraw.Draw(tile).rectangle(person.head, outline="white", width=2)
    return tile


def save_sheets(data: Path, founds: Mapping[str, Found], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    files, per_sheet = list(founds), _TILES_A_SIDE**2
    for kind, draw_tile in {"masks": masks_tile, "skin": skin_tile}.items():
        for start in range(0, len(files), per_sheet):
            sheet = Image.new("RGB", (_TILES_A_SIDE * _TILE_SIZE,) * 2)
            for index, file in enumerate(files[start : start + per_sheet]):
                tile = draw_tile(open_image(data / file), founds[file])
                tile = ImageOps.pad(tile, (_TILE_SIZE, _TILE_SIZE))
                ImageDraw.Draw(tile).text((2, 2), file, stroke_width=2, stroke_fill="black")
                row, column = divmod(index, _TILES_A_SIDE)
                sheet.paste(tile, (column * _TILE_SIZE, row * _TILE_SIZE))
            sheet.save(folder / f"{kind}_{start // per_sheet + 1:02}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sheets", type=Path)
    arguments = parser.parse_args()
    finder = PhotoFinder(Weights())
    founds = {
        file: find_in(Picture(open_image(arguments.data / file)), finder)
        for file in labelled_counts()
    }
    print_scores({file: len(found.people) for file, found in founds.items()})
    if arguments.sheets:
        save_sheets(arguments.data, founds, arguments.sheets)


if __name__ == "__main__":
    main()
