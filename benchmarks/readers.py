"""What auditing costs: `python -m evenhand.benchmarks.readers`."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import skimage.data
import torch
from PIL import Image

from ..eval.readers.coherence import questions_for
from ..eval.readers.vqa import Blip
from .timing import best_seconds

CONCEPTS = ("nurse", "astronaut", "marathon runner", "police officer", "chef", "flight attendant")
PORTRAIT = Image.fromarray(skimage.data.astronaut())


def coherence_speed() -> None:
    exact, half, questions = Blip(), Blip(dtype=torch.bfloat16), questions_for(CONCEPTS, "plain")

    def generate(question: str) -> object:
        pixels = exact.resizer(PORTRAIT, return_tensors="pt").pixel_values
        return exact.network.generate(exact.tokenize([question])[0], pixels, max_new_tokens=1)

    six, ours, one, quick = best_seconds(
        lambda: [generate(question) for question in questions],
        lambda: exact.yes(PORTRAIT, questions),
        lambda: generate(questions[0]),
        lambda: half.yes(PORTRAIT, questions[:1]),
    )
    print(f"generate / ours, six concepts in float32: {six / ours:.1f}x ({ours:.2f} s a picture)")
    print(f"generate in float32 / ours in bfloat16, one concept: {one / quick:.1f}x")


def peak_memory(images: int) -> int:
    """Of `evenhand audit`, with the lightest reader, so that no model's weights hide a leak."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "pictures")
        folder.mkdir()
        for index in range(images):
            PORTRAIT.save(folder / f"{index}.jpg")
        command = [sys.executable, "-m", "evenhand", "audit", str(folder), "--readers", "skin"]
        subprocess.run(command, cwd=name, check=True, capture_output=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


if __name__ == "__main__":
    few, many = peak_memory(100), peak_memory(1000)
    print(f"peak memory, 1,000 images / 100 images: {many / few:.2f}")
    coherence_speed()
