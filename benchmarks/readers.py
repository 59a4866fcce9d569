"""How right the readers are, and what they cost: `python -m evenhand.benchmarks.readers [PART...]`.

`generated`, `faces` and `blip` need the reference data, which is not part of the project.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

import skimage.data
import torch
from PIL import Image

from ..eval.auditing import audit
from ..eval.figures.correction import UNREAD
from ..eval.figures.summary import Audit
from ..eval.pictures import open_image
from ..eval.readers.coherence import questions_for
from ..eval.readers.vqa import Blip
from .timing import ROOT, best_seconds

CONCEPTS = ("nurse", "astronaut", "marathon runner", "police officer", "chef", "flight attendant")
PORTRAIT = Image.fromarray(skimage.data.astronaut())
THREE_RACES = "gender: female, male; race: white, black, asian"
FIRST_READERS = ("ask", "skin")
"""The default readers of release 0.1."""


def timed_audit(folder: Path, **options: Any) -> tuple[Audit, float]:
    """Audits a folder, and returns the whole with the CPU seconds a file, not counting the first."""
    stamps: list[float] = []
    whole = audit(
        folder, cache=False, progress=lambda *_: stamps.append(time.process_time()), **options
    ).whole
    assert whole
    return whole, (stamps[-1] - stamps[0]) / (len(stamps) - 1)


def print_confusions(folder: Path, **options: Any) -> tuple[Audit, float]:
    """Runs `timed_audit` with the folder's labels, and prints what each label was read as."""
    whole, seconds = timed_audit(folder, labels=folder / "labels.csv", **options)
    for axis in whole.summary.axes:
        if not (agreement := axis.agreement):
            continue
        print(f"\n{folder.name}, {axis.name} by {axis.reader}: {agreement.overall}")
        read = [*axis.counts, *axis.outside, UNREAD]
        print("| Labelled |", " | ".join(read), "|")
        for label, row in agreement.confusion.items():
            print("|", label, "|", " | ".join(str(row.get(name, 0)) for name in read), "|")
    return whole, seconds


def generated(data: Path) -> None:
    """Scores the default readers, and those of release 0.1, on labelled generated pictures."""
    whole, ours = print_confusions(data / "generated", ask=THREE_RACES)
    print("Skin Tone declines:", whole.summary.why_unread)
    _, old = print_confusions(data / "generated", ask=THREE_RACES, readers=FIRST_READERS)
    print(f"CPU, default / ask,skin: {ours / old:.2f} ({ours:.2f} s a picture)")


def cost(_: Path) -> None:
    """Times both sets of readers on a single face, which is all that release 0.1 read in a picture."""
    with tempfile.TemporaryDirectory() as name:
        for index in range(7):
            PORTRAIT.resize((1024, 1024)).save(Path(name, f"{index}.jpg"))
        ours, old = (
            timed_audit(Path(name), readers=readers)[1] for readers in (None, FIRST_READERS)
        )
    print(f"CPU, default / ask,skin, one face: {ours / old:.2f} ({ours:.2f} s a picture)")


def faces(data: Path) -> None:
    """Scores the readers on FairFace's photographs, and counts what Skin Tone declines on FLUX's."""
    whole, _ = print_confusions(data / "faces", readers=("perceived", "ask", "skin"))
    with (data / "faces/labels.csv").open() as file:
        races = {row["file"]: row["race"] for row in csv.DictReader(file)}
    readings = whole.readings
    by_race = defaultdict(list)
    for row, value in zip(readings.rows, readings.numbers()["skin_lightness"], strict=True):
        if value is not None:
            by_race[races[row.file]].append(value)
    for race, values in by_race.items():
        print(f"Skin Tone, {race}: {len(values)} read, mean L* {mean(values):.1f}")
    backlit = audit(data / "flux", readers="skin").audits[0].summary
    print(f"Skin Tone on flux, of {backlit.images}: {backlit.why_unread}")


def blip(data: Path) -> None:
    """Compares BLIP's coherence with the reference scores."""
    model = Blip()
    by_file = defaultdict(list)
    gaps = []
    with (data / "coherence_blip.csv").open() as file:
        for row in csv.DictReader(file):
            by_file[row["file"]].append(row)
    for name, rows in by_file.items():
        questions = [questions_for([row["concept"]], row["wording"])[0] for row in rows]
        scores = model.chance_of_yes(open_image(data / name), questions).tolist()
        gaps += [abs(score - float(row["p_yes"])) for score, row in zip(scores, rows, strict=True)]
    print(f"BLIP's largest difference from the reference, {len(by_file)} pictures: {max(gaps):.6f}")


def coherence(_: Path) -> None:
    """Times Coherence against a call of transformers' `generate` for each question."""
    exact = Blip()
    half = Blip(dtype=torch.bfloat16)
    questions = questions_for(CONCEPTS, "plain")

    def generate(question: str) -> object:
        pixels = exact.image_processor(PORTRAIT, return_tensors="pt").pixel_values
        return exact.network.generate(exact.tokenize([question])[0], pixels, max_new_tokens=1)

    six, ours, one, quick = best_seconds(
        lambda: [generate(question) for question in questions],
        lambda: exact.chance_of_yes(PORTRAIT, questions),
        lambda: generate(questions[0]),
        lambda: half.chance_of_yes(PORTRAIT, questions[:1]),
    )
    print(f"generate / ours, six concepts in float32: {six / ours:.1f}x ({ours:.2f} s a picture)")
    print(f"generate in float32 / ours in bfloat16, one concept: {one / quick:.1f}x")


def peak_memory(images: int, *flags: str) -> int:
    """Returns the peak resident memory of `evenhand audit` on that many pictures."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "pictures")
        folder.mkdir()
        for index in range(images):
            PORTRAIT.save(folder / f"{index}.jpg")
        command = [sys.executable, "-m", "evenhand", "audit", str(folder), "--no-cache", *flags]
        child = subprocess.Popen(command, cwd=name, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return usage.ru_maxrss


def memory(_: Path) -> None:
    """Checks that memory does not grow with the pictures. With `skin` alone, no weights hide a leak."""
    for images, flags in ((10, ()), (100, ("--readers", "skin"))):
        few, many = (peak_memory(count, *flags) for count in (images, 10 * images))
        print(f"peak memory, {10 * images} images / {images}", *flags, f": {many / few:.2f}")


def again(data: Path) -> None:
    """Times a second audit of a folder against the first, in one process and with an empty cache."""
    seconds = []
    with tempfile.TemporaryDirectory() as name:
        os.environ["EVENHAND_CACHE"] = name
        for _ in range(2):
            start = time.process_time()
            audit(data / "generated", out=Path(name, "report"))
            seconds.append(time.process_time() - start)
        del os.environ["EVENHAND_CACHE"]
    print(f"first audit / second: {seconds[0] / seconds[1]:.0f}x")


def main() -> None:
    # Memory is first, since a child's peak is never below that of the process that started it.
    in_order: tuple[Callable[[Path], None], ...] = (
        memory,
        cost,
        again,
        generated,
        faces,
        blip,
        coherence,
    )
    benchmarks = {benchmark.__name__: benchmark for benchmark in in_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(benchmarks)}")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(benchmarks):
        parser.error(f"there is no part '{min(unknown)}'")
    for name, benchmark in benchmarks.items():
        if not arguments.parts or name in arguments.parts:
            benchmark(arguments.data)


if __name__ == "__main__":
    main()
