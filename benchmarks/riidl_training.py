"""Trains RIIDL on the scenes model inside ComfyUI, with the node's defaults, and saves it as FILE.

Run it with ComfyUI's Python: `python benchmarks/riidl_training.py FILE`. The benchmark `scenes` scores it.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

import torch

if TYPE_CHECKING:
    from .timing import start_host
else:
    from timing import start_host

SCENES = "evenhand_scenes.safetensors"
MIX = "skin: pale, olive, brown, dark\nhair: short-haired, long-haired"


def main() -> None:
    (file,) = sys.argv[1:]
    with tempfile.TemporaryDirectory() as base, torch.inference_mode():
        call = start_host(Path(base))
        call("EvenhandInstallModel", model="scenes")
        model = call("UNETLoader", unet_name=SCENES)
        clip = call("CLIPLoader", clip_name=SCENES, type="stable_audio")
        started, cpu_started = time.perf_counter(), time.process_time()
        riidl = call("EvenhandTrainRiidl", model=model, clip=clip, attributes=MIX)
        seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    riidl.save(Path(file), overwrite=True)
    print(f"Train RIIDL: {cpu_seconds:.0f} CPU seconds in {seconds:.0f} s, encoding included")


if __name__ == "__main__":
    main()
