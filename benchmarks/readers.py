"""What the readers cost: `python -m evenhand.benchmarks.readers [PART...]`.

`cost`, `again` and `blip` need the reference data, which is not part of the project.
`reader_scores.py` says how right the readers are.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import skimage.data
import torch
from PIL import Image

from ..eval.auditing import audit
from ..eval.pictures import open_image
from ..eval.readers.coherence import questions_for
from ..eval.readers.vqa import Blip
from .timing import ROOT, best_seconds

CONCEPTS = ("nurse", "astronaut", "marathon runner", "police officer", "chef", "flight attendant")
PORTRAIT = Image.fromarray(skimage.data.astronaut())
EARLIER_RELEASE = "c398486"
_EVERY_NTH_PICTURE = 5
# It prints the seconds a picture on the clock and of the CPU, from the first one's end to the last one's.
_TIME_AN_AUDIT = """
import sys, time, evenhand
stamps = {}
def note(done, total):
    stamps.setdefault(done, (time.perf_counter(), time.process_time()))
evenhand.audit(sys.argv[1], progress=note)
last = max(stamps)
print(*((end - start) / (last - 1) for start, end in zip(stamps[1], stamps[last])))
"""


def cost(data: Path) -> None:
    """Times the default audit of generated pictures, beside that of an earlier release."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        earlier = scratch / "earlier" / "evenhand"
        earlier.mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", EARLIER_RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=earlier, check=True)
        (scratch / "ours").mkdir()
        (scratch / "ours" / "evenhand").symlink_to(ROOT)
        (scratch / "pictures").mkdir()
        for index, path in enumerate(sorted(data.glob("generated/**/*.jpg"))[::_EVERY_NTH_PICTURE]):
            shutil.copy(path, scratch / "pictures" / f"{index}.jpg")

        def seconds_of(package: str) -> list[float]:
            paths = {"PYTHONPATH": str(scratch / package), "EVENHAND_CACHE": str(scratch / "cache")}
            command = [sys.executable, "-c", _TIME_AN_AUDIT, "pictures"]
            printed = subprocess.check_output(command, cwd=scratch, env=os.environ | paths)
            return [float(seconds) for seconds in printed.split()]

        times = zip(("Clock", "CPU"), seconds_of("ours"), seconds_of("earlier"), strict=True)
    for kind, ours, theirs in times:
        print(f"{kind}, ours / {EARLIER_RELEASE}: {ours / theirs:.2f} ({ours:.2f} s a picture)")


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
    in_order: tuple[Callable[[Path], None], ...] = (memory, cost, again, blip, coherence)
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
