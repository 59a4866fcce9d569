"""Mix Prompt and Mix Prompt Text: the typed mix from one node."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..casting.cast import Cast
from ..casting.guard.dealing import Request
from ..casting.mix import Mix, parse_mix
from ..casting.script import Part, notes_on, write_script
from ..casting.starters import STARTERS
from ..common.errors import MAX_BATCH, EvenhandError
from ..common.progress import in_chunks
from ..vectors.conditioning import Conditioning, one_per_image
from ..vectors.methods import Method, Models
from ..vectors.methods.record import text_method, text_methods
from .adults import AppliesRoles, check_words_in_graph
from .host.denoiser import host_models
from .latents import Latent, batch_of, picked_images, repeated, whole_batch
from .lists import joined, side_by_side, single
from .node import NodeWithNotes
from .queued import Queued, half_wired
from .schema import (
    CAST,
    CLIP,
    GUARD,
    MIX,
    PICK,
    RUN,
    SHUFFLE,
    SUBJECT,
    WORDS,
    integer,
    link,
    listed,
    prompt_box,
    shown,
    switch,
)

METHOD = listed(
    lambda: [name for name in text_methods() if name not in ("default", "prompt")],
    "words writes each role into the prompt, and works with every model. The others change the "
    "encoded prompt, and first learn the mix's words, once.",
)

_PROMPT = prompt_box(
    "a photo of a nurse in a park",
    "Your prompt, or a list of prompts. What it already says of a person is kept.",
)
_MIX = (MIX[0], {**MIX[1], "starters": STARTERS})
_READING = {
    "each_line": switch(False, "On, every line of `prompt` is a prompt of its own."),
    "guard": GUARD,
    "subject": SUBJECT,
    "words": WORDS,
}
_ONE_BATCH = switch(
    False,
    "On, a prompt's images are sampled together, as ancestral and SDE samplers need. Prompts of "
    "unequal token length then cost more passes.",
)
_ADDS_NOISE = re.compile(r"ancestral|sde|lcm|ddpm|seeds_|sa_solver")
_NOTES = "Who is in each image, and what was left alone. The node shows it too."


def _script(
    mix: Mix,
    batches: Sequence[int],
    run: list[int],
    shuffle: list[int],
    pick: Sequence[int] | None,
    everybody: bool,
    prompt: list[str],
    each_line: Sequence[bool] = (False,),
    guard: Sequence[bool] = (True,),
    words: Sequence[str] = ("",),
    subject: Sequence[str] = ("",),
) -> list[Part]:
    given = side_by_side(prompt=prompt, batch=batches, guard=guard, words=words, subject=subject)
    if not all(isinstance(text, str) for text in prompt):
        raise EvenhandError("`prompt` takes text, or a list of texts. Check the node wired to it.")
    settings = single("run", run), single("shuffle", shuffle), single("each_line", each_line)
    return write_script(
        mix, [Request(**each, everybody=everybody) for each in given], *settings, pick
    )


class MixPrompt(NodeWithNotes, AppliesRoles):
    """Takes the place of the positive CLIP Text Encode, and gives each image of the batch a person
    from the mix. Wire both its conditioning and its latent to the sampler."""

    CATEGORY = "evenhand"
    FUNCTION = "encode"
    INPUT_IS_LIST = True
    OUTPUTS = {
        "conditioning": (["CONDITIONING"], "For the sampler's positive input: one for each image."),
        "latent": (
            ["LATENT"],
            "For the same sampler: each image alone, with the noise that it has in the batch.",
        ),
        "cast": ([CAST], "Each image's role, for Report."),
        "prompts": ("STRING", "Each image's prompt with its role written in, one a line."),
        "notes": ("STRING", _NOTES),
    }
    INPUTS = {
        "clip": CLIP,
        "prompt": _PROMPT,
        "mix": _MIX,
        "latent": link("LATENT", "The empty latent. Each prompt gets a batch of its size."),
        "run": RUN,
        "shuffle": SHUFFLE,
    }
    OPTIONAL = {"method": METHOD, **_READING, "one_batch": _ONE_BATCH, "pick": PICK}
    FOLDED = ("shuffle", *_READING, "one_batch")

    def encode(
        self,
        clip: list[Any],
        mix: list[str],
        latent: list[Latent],
        run: list[int],
        shuffle: list[int],
        method: Sequence[str] = ("words",),
        one_batch: Sequence[bool] = (False,),
        pick: list[Latent] | None = None,
        graph: Sequence[Any] = (None,),
        node: Sequence[Any] = (None,),
        **reading: Any,
    ) -> dict[str, Any]:
        models, chosen = host_models(single("clip", clip)), text_method(single("method", method))
        wanted, batches = parse_mix(single("mix", mix)), list(map(batch_of, latent))
        images = [image for each in pick for image in picked_images(each)] if pick else None
        if len(latent) == 1 and not pick:  # it may itself come from Latent From Batch
            batches[0], own = whole_batch(latent[0], None, single("run", run))
            images = None if own is None else list(own)
        script = _script(wanted, batches, run, shuffle, images, chosen.each_subject, **reading)
        check_words_in_graph(Queued.of(graph, node), reading["prompt"], wanted)
        written = [text for part in script for text in part.written()]
        outputs: list[tuple[Conditioning, Latent, Cast]] = []
        each, together = _steered(models, chosen, wanted, script), single("one_batch", one_batch)
        for part in script:
            source, whole = latent[min(part.source, len(latent) - 1)], range(len(part.cast))
            for group in [list(whole)] if together else [[image] for image in whole]:
                own_images = [part.images[image] for image in group] if pick else group
                joint = one_per_image(list(islice(each, len(group)))) if together else next(each)
                outputs.append((joint, repeated(source, own_images), part.cast.picked(group)))
        as_list = len(outputs) > len(script)
        slips = half_wired(Queued.of(graph[0], node[0]), as_list)
        noise = _warn_of_shared_noise(graph[0]) if as_list else ""
        notes = notes_on(script, [*slips, noise, chosen.note])
        lines = "\n".join(" ".join(text.split()) for text in written)
        return shown(notes, *map(list, zip(*outputs, strict=True)), lines, notes)


def _warn_of_shared_noise(graph: dict[str, Any] | None) -> str:
    """A sampler seeds the noise that it adds at each step alike for every item of a list."""
    for node in (graph or {}).values():
        sampler = node["inputs"].get("sampler_name", node["class_type"])
        if "sampler" in node["class_type"].lower() and _ADDS_NOISE.search(str(sampler).lower()):
            return f"Warning: with {sampler}, these images share one layout. Turn `one_batch` on."
    return ""


def _steered(
    models: Models, method: Method, mix: Mix, script: list[Part]
) -> Iterator[Conditioning]:
    for (part,) in in_chunks(script, 1, models.progress):
        yield from method.for_each_role(models, part.request.prompt, part.cast, mix)


class MixPromptText(NodeWithNotes, AppliesRoles):
    """Writes the prompt out once for each person of the mix, as a list. For any node that takes
    text: another encoder, an API model, or a file."""

    CATEGORY = "evenhand"
    FUNCTION = "write"
    INPUT_IS_LIST = True
    OUTPUTS = {
        "prompts": (
            ["STRING"],
            "A list. The next node runs once for each, so give its sampler a batch of 1.",
        ),
        "cast": (CAST, "Each prompt's role, for Report."),
        "notes": ("STRING", _NOTES),
    }
    INPUTS = {
        "prompt": _PROMPT,
        "mix": _MIX,
        "count": integer(8, 1, MAX_BATCH, "How many times each prompt is written out."),
        "run": RUN,
        "shuffle": SHUFFLE,
    }
    OPTIONAL = dict(_READING)
    FOLDED = ("shuffle", "guard", "subject", "words")

    def write(
        self,
        mix: list[str],
        count: list[int],
        run: list[int],
        shuffle: list[int],
        graph: Any = None,
        node: Any = None,
        **reading: Any,
    ) -> dict[str, Any]:
        wanted = parse_mix(single("mix", mix))
        script = _script(wanted, count, run, shuffle, None, True, **reading)
        check_words_in_graph(Queued.of(graph, node), reading["prompt"], wanted)
        written, notes = [text for part in script for text in part.written()], notes_on(script)
        return shown(notes, written, joined([part.cast for part in script]), notes)
