"""Mix Prompt and Mix Prompt Text: the typed mix from one node."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ..casting.cast import Cast
from ..casting.errors import MAX_BATCH, EvenhandError
from ..casting.guard.dealing import Request
from ..casting.mix import Mix, parse_mix
from ..casting.progress import in_chunks
from ..casting.script import Part, notes_on, write_script
from ..casting.starters import STARTERS
from ..vectors.conditioning import Conditioning, copied, one_per_image
from ..vectors.methods import FITTED, what_to_fit
from .host.encoder import HostEncoder
from .host.memo import Memo
from .host.progress import host_progress
from .latents import Latent, batch_of, picked_images, repeated, whole_batch
from .lists import joined, side_by_side, single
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
    Inputs,
    choice,
    integer,
    link,
    prompt_box,
    shown,
    switch,
)

METHODS = ("words", *FITTED)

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
_fits: Memo[Any] = Memo(8)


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


class MixPrompt:
    DESCRIPTION = (
        "Takes the place of the positive CLIP Text Encode, and gives each image of the batch a "
        "person from the mix. Wire both its conditioning and its latent to the sampler."
    )
    CATEGORY = "evenhand"
    FUNCTION = "encode"
    INPUT_IS_LIST = True
    RETURN_TYPES = ("CONDITIONING", "LATENT", CAST, "STRING", "STRING")
    RETURN_NAMES = ("conditioning", "latent", "cast", "prompts", "notes")
    OUTPUT_IS_LIST = (True, True, True, False, False)
    OUTPUT_TOOLTIPS = (
        "For the sampler's positive input: one for each image.",
        "For the same sampler: each image alone, with the noise that it has in the batch.",
        "Each image's role, for Report.",
        "Each image's prompt with its role written in, one a line.",
        _NOTES,
    )

    @classmethod
    def INPUT_TYPES(cls) -> dict[str, Any]:
        method = choice(
            METHODS,
            "words writes each role into the prompt, and works with every model. rice and table "
            "change the encoded prompt, and first learn the mix's words, once.",
        )
        return {
            "required": {
                "clip": CLIP,
                "prompt": _PROMPT,
                "mix": _MIX,
                "latent": link("LATENT", "The empty latent. Each prompt gets a batch of its size."),
                "run": RUN,
                "shuffle": SHUFFLE,
            },
            "optional": {"method": method, **_READING, "one_batch": _ONE_BATCH, "pick": PICK},
            "hidden": {"graph": "PROMPT"},
        }

    def encode(
        self,
        clip: list[Any],
        mix: list[str],
        latent: list[Latent],
        run: list[int],
        shuffle: list[int],
        method: Sequence[str] = METHODS[:1],
        one_batch: Sequence[bool] = (False,),
        pick: list[Latent] | None = None,
        graph: Sequence[Any] = (None,),
        **reading: Any,
    ) -> dict[str, Any]:
        encoder, name = HostEncoder(single("clip", clip)), single("method", method)
        if name not in METHODS:
            raise EvenhandError(f"`method` is one of {', '.join(METHODS)}, not {name!r}.")
        wanted, batches = parse_mix(single("mix", mix)), list(map(batch_of, latent))
        images = [image for each in pick for image in picked_images(each)] if pick else None
        if len(latent) == 1 and not pick:  # it may itself come from Latent From Batch
            batches[0], own = whole_batch(latent[0], None, single("run", run))
            images = None if own is None else list(own)
        script = _script(wanted, batches, run, shuffle, images, name not in FITTED, **reading)
        written = [text for part in script for text in part.written()]
        if name in FITTED:
            conditionings = list(_steered(encoder, name, wanted, script))
        else:
            texts = in_chunks(written, 1, host_progress())
            conditionings = encoder.encode_all(text for (text,) in texts)
        outputs: list[tuple[Conditioning, Latent, Cast]] = []
        each, together = iter(conditionings), single("one_batch", one_batch)
        for part in script:
            source, whole = latent[min(part.source, len(latent) - 1)], range(len(part.cast))
            for group in [list(whole)] if together else [[image] for image in whole]:
                own_images = [part.images[image] for image in group] if pick else group
                joint = one_per_image(list(islice(each, len(group)))) if together else next(each)
                outputs.append((joint, repeated(source, own_images), part.cast.picked(group)))
        warning = _warn_of_shared_noise(graph[0]) if len(outputs) > len(script) else ""
        notes = notes_on(script, [warning, FITTED[name].note if name in FITTED else ""])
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
    encoder: HostEncoder, name: str, mix: Mix, script: list[Part]
) -> Iterator[Conditioning]:
    method, words, progress = FITTED[name], what_to_fit(mix), host_progress()
    for part in script:
        part.cast.check_one_subject(method.title)
    fitted = _fits.get(encoder.clip, (name, words), lambda: method.fit(encoder, words, progress))
    for (part,) in in_chunks(script, 1, progress):
        encoded = encoder.encode_streams(part.request.prompt)
        steered = {
            role: method.apply(encoded, fitted, replace(part.cast, roles=(role,)))
            for role in set(part.cast.roles)
        }
        yield from (copied(steered[role]) for role in part.cast.roles)


class MixPromptText:
    DESCRIPTION = (
        "Writes the prompt out once for each person of the mix, as a list. For any node that takes "
        "text: another encoder, an API model, or a file."
    )
    CATEGORY = "evenhand"
    FUNCTION = "write"
    INPUT_IS_LIST = True
    RETURN_TYPES = ("STRING", CAST, "STRING")
    RETURN_NAMES = ("prompts", "cast", "notes")
    OUTPUT_IS_LIST = (True, False, False)
    OUTPUT_TOOLTIPS = (
        "A list. The next node runs once for each, so give its sampler a batch of 1.",
        "Each prompt's role, for Report.",
        _NOTES,
    )

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "prompt": _PROMPT,
                "mix": _MIX,
                "count": integer(8, 1, MAX_BATCH, "How many times each prompt is written out."),
                "run": RUN,
                "shuffle": SHUFFLE,
            },
            "optional": dict(_READING),
        }

    def write(
        self, mix: list[str], count: list[int], run: list[int], shuffle: list[int], **reading: Any
    ) -> dict[str, Any]:
        script = _script(parse_mix(single("mix", mix)), count, run, shuffle, None, True, **reading)
        written, notes = [text for part in script for text in part.written()], notes_on(script)
        return shown(notes, written, joined([part.cast for part in script]), notes)
