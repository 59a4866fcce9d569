"""Checked Sampler: draws a picture again when a reader sees that it misses its role."""

from dataclasses import replace
from itertools import chain, islice
from typing import Any

import torch
from torch import Tensor

from ..backends.comfy.latents import Latent
from ..backends.comfy.memory import HostWeights
from ..backends.comfy.progress import RunDisplay, announce
from ..backends.comfy.sampler import HostSampler
from ..backends.comfy.stopping import saving_if_stopped
from ..common.notes import notes_text
from ..sets.checked_sampling import Batch, CheckedRun
from .shared.inputs import CAST, MODEL, READINGS, VAE
from .shared.lists import ListInputs
from .shared.node import NodeWithNotes, with_notes
from .shared.sampling_inputs import (
    CHOOSING_READER,
    HOST_SAMPLER_FIELDS,
    READER_SETTINGS,
    SAMPLER_INPUTS,
    TRIES,
    make_checker,
)
from .shared.widgets import link, number, switch


class CheckedSampler(NodeWithNotes):
    """Takes the place of KSampler and VAE Decode. It reads each picture, and draws again those that
    clearly miss their role. A reader that selects pictures also selects its own idea of how a group
    looks, and leaves out people who do not fit it. So it redraws only when it is sure of a miss or
    finds nobody. Keep `tries` low, and look at what it keeps."""

    SEARCH_ALIASES = ("diversity", "verify", "retry", "reroll", "rejection sampling")
    FUNCTION = "sample"
    INPUT_IS_LIST = True
    INPUTS = {
        "model": MODEL,
        "positive": link("CONDITIONING", "From Mix Prompt, or from any method."),
        "negative": link("CONDITIONING", "As for KSampler."),
        "latent_image": link(
            "LATENT", "From Mix Prompt, or the latent that the cast was dealt for."
        ),
        "vae": VAE,
        "cast": link(CAST, "The role that each picture is checked against."),
        **SAMPLER_INPUTS,
        "denoise": number(1.0, 0.01, 1, "As for KSampler."),
        "reader": CHOOSING_READER,
        "tries": TRIES,
    }
    OPTIONAL = {
        "early": switch(
            True, "Read the model's estimate early on, and abandon a clear miss there."
        ),
        "swap": switch(
            False,
            "A miss that shows a later role of the same prompt fills that role. It saves a little, but "
            "puts the reader's mistakes into the set.",
        ),
        **READER_SETTINGS,
    }
    ADVANCED = ("denoise", "reader", *OPTIONAL)
    OUTPUTS = {
        "images": (["IMAGE"], "The best attempt for each role, whether or not it is met."),
        "latent": (["LATENT"], "The same before decoding."),
        "readings": (READINGS, "For Report. They hold each picture's role, seed and batch index."),
        "notes": ("STRING", "The unmet roles, and each picture's try. The node shows it too."),
    }

    def sample(self, **lists: list[Any]) -> dict[str, Any]:
        inputs = ListInputs(type(self), lists)
        display = RunDisplay()
        batches = _batches(inputs, display)
        cast = inputs.joined("cast")
        weights = HostWeights()
        checker = make_checker(inputs, cast.writable_mix, weights)
        self.weights = weights  # so that they stay loaded for as long as the node is in the graph
        run = CheckedRun(batches, cast, checker, inputs.one("early"), inputs.one("swap"))
        announce(run.warnings)

        attempts = run.attempts(display.report)
        images: list[Tensor] = []
        latents = []
        with saving_if_stopped(lambda: [*enumerate(chain(*images)), *run.unfinished_batch.items()]):
            for batch in batches:
                kept = list(islice(attempts, len(batch)))
                images.append(torch.stack([attempt.pixels for attempt in kept]))
                latents.append(_sampled(batch.latent, [attempt.samples for attempt in kept]))
        notes = run.notes()
        return with_notes(notes, images, latents, run.readings(), notes_text(notes))


def _batches(inputs: ListInputs, display: RunDisplay) -> list[Batch]:
    """Returns a batch for each run that KSampler would make of these lists."""
    sampler_fields = ("negative", *HOST_SAMPLER_FIELDS)
    batches = []
    for row in inputs.side_by_side("positive", "latent_image", "seed", *sampler_fields):
        sampler = HostSampler(**{name: row[name] for name in sampler_fields}, display=display)
        batches.append(Batch(sampler, row["positive"], row["latent_image"], row["seed"]))
    casts = inputs.all("cast")
    if len(casts) != len(batches):
        return batches
    return [replace(batch, prompt=cast.prompt) for batch, cast in zip(batches, casts, strict=True)]


def _sampled(latent: Latent, samples: list[Tensor]) -> Latent:
    """Like KSampler, it drops the keys that only describe an empty latent."""
    kept = {key: value for key, value in latent.items() if not key.startswith("downscale_ratio")}
    return kept | {"samples": torch.stack(samples)}
