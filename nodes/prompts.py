"""Mix Prompt: the typed mix as conditioning, in place of CLIP Text Encode."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ..casting.cast import Cast, Take
from ..casting.cast_file import CastFile
from ..casting.mix import Mix, parse_mix
from ..casting.script import Part, notes_on
from ..common.errors import EvenhandError
from ..common.progress import in_chunks
from ..vectors.conditioning import Conditioning, one_per_image
from ..vectors.methods import Method, Models
from ..vectors.methods.record import text_method, text_methods
from .host.denoiser import host_models
from .latents import Latent, batch_of, picked_images, repeated, whole_batch
from .lists import joined, single
from .naming import FILENAME_PREFIX, model_files, named, store
from .node import NodeWithNotes
from .queued import Queued
from .schema import CAST, CLIP, PICK, RUN, SHUFFLE, link, listed, shown, switch
from .scripts import HIDDEN_WITH_METADATA, MIX_WITH_STARTERS, NOTES, PROMPT, READING, script_of
from .texts import ReadsGraph, check_words_in_graph
from .wiring import sampling_after, typed_seed

METHOD = listed(
    lambda: [name for name in text_methods() if name not in ("default", "prompt")],
    "words writes each role into the prompt, and works with every model. The others change the "
    "encoded prompt, and first learn the mix's words, once.",
)

_ONE_BATCH = switch(
    False,
    "On, a prompt's images are sampled together, which some GPUs do faster. For an ancestral or SDE "
    "sampler they always are. Prompts of unequal token length then cost more passes.",
)
_NAMES_OUTPUT = 5


class MixPrompt(NodeWithNotes, ReadsGraph):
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
        "notes": ("STRING", NOTES),
        "names": (
            ["STRING"],
            "For Save Image's `filename_prefix`, so that each file says who is in it.",
        ),
    }
    INPUTS = {
        "clip": CLIP,
        "prompt": PROMPT,
        "mix": MIX_WITH_STARTERS,
        "latent": link("LATENT", "The empty latent. Each prompt gets a batch of its size."),
        "run": RUN,
        "shuffle": SHUFFLE,
    }
    OPTIONAL = {
        "method": METHOD,
        **READING,
        "one_batch": _ONE_BATCH,
        "pick": PICK,
        "filename_prefix": FILENAME_PREFIX,
    }
    FOLDED = ("shuffle", *READING, "one_batch", "filename_prefix")
    HIDDEN = HIDDEN_WITH_METADATA

    @classmethod
    def seen(cls, here: Queued) -> object:
        is_named = bool(here.users(_NAMES_OUTPUT))
        return sampling_after(here), is_named and (typed_seed(here), model_files(here))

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
        filename_prefix: Sequence[str] = (FILENAME_PREFIX[1]["default"],),
        png_info: Sequence[Any] = (None,),
        graph: Any = None,
        node: Any = None,
        **reading: Any,
    ) -> dict[str, Any]:
        here = Queued.of(graph, node)
        if (sampling := sampling_after(here)).mistake:
            raise EvenhandError(sampling.mistake)
        models, chosen = host_models(single("clip", clip)), text_method(single("method", method))
        wanted, batches = parse_mix(single("mix", mix)), list(map(batch_of, latent))
        images = [image for each in pick for image in picked_images(each)] if pick else None
        if len(latent) == 1 and not pick:  # it may itself come from Latent From Batch
            batches[0], own = whole_batch(latent[0], None, single("run", run))
            images = None if own is None else list(own)
        script = script_of(wanted, batches, run, shuffle, images, chosen.each_subject, **reading)
        check_words_in_graph(here, reading["prompt"], wanted)
        together = single("one_batch", one_batch) or sampling.as_one_batch
        each, seed = _steered(models, chosen, wanted, script), typed_seed(here)
        conditionings, latents, casts = [], [], []
        for part in script:
            source, whole = latent[min(part.source, len(latent) - 1)], range(len(part.cast))
            written = part.written()
            for group in [list(whole)] if together else [[image] for image in whole]:
                steered = list(islice(each, len(group)))
                conditionings.append(one_per_image(steered) if together else steered[0])
                latents.append(repeated(source, [part.images[i] for i in group] if pick else group))
                noises = zip(group, latents[-1]["batch_index"], strict=True)
                takes = tuple(Take(written[image], seed, noise) for image, noise in noises)
                casts.append(replace(part.cast.picked(group), takes=takes))
        stored = CastFile(joined(casts), model_files(here))
        casts = _named_each(stored, casts, single("filename_prefix", filename_prefix), run[0])
        if here.users(_NAMES_OUTPUT):
            store(here, stored, png_info[0], reading["prompt"])
        notes = notes_on(script, [chosen.note])
        lines = "\n".join(" ".join(take.prompt.split()) for take in stored.cast.takes)
        names = [cast.takes[0].name for cast in casts]
        return shown(notes, conditionings, latents, casts, lines, notes, names)


def _named_each(stored: CastFile, casts: list[Cast], prefix: str, run: int) -> list[Cast]:
    takes = iter(named(stored, prefix, run, list(map(len, casts))).takes)
    return [replace(cast, takes=tuple(islice(takes, len(cast)))) for cast in casts]


def _steered(
    models: Models, method: Method, mix: Mix, script: list[Part]
) -> Iterator[Conditioning]:
    for (part,) in in_chunks(script, 1, models.progress):
        yield from method.for_each_role(models, part.request.prompt, part.cast, mix)
