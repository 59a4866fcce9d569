"""What Mix Prompt costs inside ComfyUI, on the scenes model's encoder. Run it with ComfyUI's Python."""

import sys
import tempfile
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import torch

if TYPE_CHECKING:
    from .timing import best_seconds, start_host
else:
    from timing import best_seconds, start_host

PROMPTS = {
    "8 words": "a photo of a nurse in a park",
    "240 words": "a photo of a nurse in a park" + ", with soft light on the old trees" * 33,
}
MIXES = {"even": "Gender and race, even", "weighted": "United States, 2020 census"}
"""Two of the editor's starter mixes, by their names in its menu."""
_CACHES = {
    "mix.dealing": ["role_sequence"],
    "prompting.minors.ages": ["sexual_word", "minor_word", "girl_or_boy", "_searchable"],
    "prompting.reading.parsed_prompt": ["parse_prompt"],
    "prompting.reading.references": ["reference_words", "_text"],
    "prompting.reading.syntax": ["prose_of"],
}
"""The functions that remember a whole prompt or a deal."""


def queue(clip: Any, prompt: str, mix: str) -> list[str]:
    """Runs Mix Prompt for a batch of 8, and returns the prompts that it wrote."""
    node = sys.modules["evenhand"].NODE_CLASS_MAPPINGS["EvenhandPrompt"]
    latent = {"samples": torch.zeros(8, 16, 128, 128)}
    outputs = node().encode(
        clip=[clip], mix=[mix], latent=[latent], run=[0], shuffle=[0], prompt=[prompt]
    )
    return outputs["result"][node.RETURN_NAMES.index("prompts")].splitlines()


def queue_unread(clip: Any, prompt: str, mix: str) -> None:
    """Queues with the encodes remembered, but neither the deal nor the reading of the prompt."""
    for module, functions in _CACHES.items():
        for function in functions:
            getattr(import_module(f"evenhand.{module}"), function).cache_clear()
    queue(clip, prompt, mix)


def encode_as_stock(clip: Any, prompt: str) -> None:
    clip.encode_from_tokens_scheduled(clip.tokenize(prompt))


def cost(clip: Any, prompt: str, mix: str) -> str:
    """Counts the encodes of a first and a second queue, and times the rest of the node's work."""
    stock = clip.encode_from_tokens_scheduled
    with patch.object(clip, "encode_from_tokens_scheduled", wraps=stock) as encodes:
        distinct = len(set(queue(clip, prompt, mix)))
        first = encodes.call_count
        queue(clip, prompt, mix)
        second = encodes.call_count - first
    besides, one_encode = best_seconds(
        partial(queue_unread, clip, prompt, mix), partial(encode_as_stock, clip, prompt), repeats=5
    )
    return (
        f"{distinct} distinct prompts, {first} new encodes, then {second}; "
        f"besides them {1000 * besides:.1f} ms, {besides / one_encode:.1%} of one encode"
    )


def cache_growth(clip: Any, mix: str) -> float:
    """Returns the bytes remembered after 30 batches of 8, over those after 3."""
    cache = import_module("evenhand.backends.comfy.encoder")._prompts
    cache.limit = 2**23  # so that the bound shows with this encoder's small conditionings
    sizes = []
    for number in range(30):
        queue(clip, f"a nurse, take {number}", mix)
        sizes.append(cache.total_size())
    return sizes[-1] / sizes[2]


def main() -> None:
    with tempfile.TemporaryDirectory() as base, torch.inference_mode():
        call = start_host(Path(base))
        call("EvenhandInstallModel")
        clip = call("CLIPLoader", clip_name="evenhand_scenes.safetensors", type="stable_audio")
        starters = import_module("evenhand.mix.starters").STARTERS
        for kind, starter in MIXES.items():
            for length, prompt in PROMPTS.items():
                print(f"{length}, {kind} mix: {cost(clip, prompt, starters[starter])}")
        growth = cache_growth(clip, starters[MIXES["even"]])
        print(f"Bytes remembered after 240 prompts / after 24: {growth:.2f}")


if __name__ == "__main__":
    main()
