"""Cast: who is in each picture."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..casting.cast import Cast, blend
from ..casting.guard.dealing import Request, deal_through
from ..casting.guard.stated import settled_axes
from ..casting.mix import parse_mix
from ..casting.sequence import ORDER, ORDERS
from ..casting.tally import tally
from ..common.errors import MAX_BATCH
from .latents import Latent, batch_of, picked_images, repeated, whole_batch
from .lists import side_by_side
from .node import Node, NodeWithNotes
from .queued import Queued
from .schema import (
    CAST,
    GUARD,
    MIX,
    PICK,
    RUN,
    SHUFFLE,
    WORDS,
    choice,
    integer,
    link,
    prompt_box,
    shown,
    text,
)
from .texts import ReadsGraph, prompt_of
from .wiring import batch_sizes_after


class DealCast(NodeWithNotes, ReadsGraph):
    """Deals the mix that you type over the images of a batch, and on over later runs."""

    CATEGORY = "evenhand/papers/casting"
    FUNCTION = "run"
    FOLDED = ("shuffle", "words", "order")
    INPUT_IS_LIST = True
    OUTPUTS = {
        "cast": ([CAST], "For any steering node."),
        "listing": (["STRING"], "One line for each image, with its attributes."),
        "notes": (["STRING"], "Anything that Cast changed or left alone, and why."),
    }
    INPUTS = {
        "mix": MIX,
        "latent": link("LATENT", "The sampler's latent. It gives the batch size."),
        "run": RUN,
        "shuffle": SHUFFLE,
    }
    OPTIONAL = {
        "pick": PICK,
        "prompt": prompt_box(
            "",
            "Give it your prompt, and what the prompt already settles is left alone. English "
            "only. Given a list of prompts, the deal goes on through it.",
        ),
        "guard": GUARD,
        "words": WORDS,
        "order": choice(
            ORDERS, "0.1 deals a weighted mix as version 0.1 did, to remake a picture."
        ),
    }

    @classmethod
    def seen(cls, here: Queued) -> object:
        return _prompt_after(here), batch_sizes_after(here)

    def run(self, graph: Any = None, node: Any = None, **inputs: Any) -> dict[str, Any]:
        here, guarded = Queued.of(graph, node), all(inputs.get("guard", [True]))
        unread = guarded and not any(map(str.strip, inputs.get("prompt", [""])))
        if unread and (found := _prompt_after(here)):
            inputs, unread = inputs | {"prompt": [found]}, False
        casts, listings, notes = self.deal_lists(**inputs)
        casts = [replace(cast, awaits_prompt=unread) for cast in casts]
        lines = [
            f"Warning: wire the sampler's latent here. It is a batch of {size}, but this cast is "
            f"for {len(casts[0])}."
            for size in batch_sizes_after(here)
            if size != len(casts[0])
        ]
        if unread and not all(map(prompt_of, _applying_nodes(here))):
            lines.append("Warning: wire your prompt to `prompt`. Cast cannot see what it settles.")
        lines += tally(casts)
        lines += dict.fromkeys(line for own in notes for line in own.splitlines())
        return shown("\n".join([*lines, *listings]), casts, listings, notes)

    def deal(
        self,
        mix: str,
        latent: Latent,
        run: int,
        shuffle: int,
        pick: Latent | None = None,
        prompt: str = "",
        guard: bool = True,
        words: str = "",
        order: str = ORDER,
    ) -> tuple[Cast, str, str]:
        given = (
            [mix],
            [latent],
            [run],
            [shuffle],
            [pick] if pick else None,
            [prompt],
            [guard],
            [words],
        )
        (cast,), (listing,), (notes,) = self.deal_lists(*given, [order])
        return cast, listing, notes

    def deal_lists(
        self,
        mix: Sequence[str],
        latent: Sequence[Latent],
        run: Sequence[int],
        shuffle: Sequence[int],
        pick: Sequence[Latent] | None = None,
        prompt: Sequence[str] = ("",),
        guard: Sequence[bool] = (True,),
        words: Sequence[str] = ("",),
        order: Sequence[str] = (ORDER,),
    ) -> tuple[list[Cast], list[str], list[str]]:
        """Items of the lists that have the same mix and settings share one deal."""
        settings = {"mix": mix, "run": run, "shuffle": shuffle, "order": order}
        items = side_by_side(latent=latent, prompt=prompt, guard=guard, words=words, **settings)
        deals: dict[tuple[Any, ...], dict[int, Request]] = defaultdict(dict)
        own = None
        for index, item in enumerate(items):
            batch = batch_of(item["latent"])
            if len(latent) == 1 and not pick:
                batch, own = whole_batch(item["latent"], None, item["run"])
            request = Request(item["prompt"], batch, item["guard"], item["words"])
            deals[tuple(item[name] for name in settings)][index] = request
        dealt: dict[int, Cast] = {}
        for (typed, *rest), requests in deals.items():
            casts = deal_through(parse_mix(typed), list(requests.values()), *rest)
            dealt |= zip(requests, casts, strict=True)
        picks = list(map(picked_images, pick)) if pick else [own]
        pairs = side_by_side(cast=[dealt[index] for index in sorted(dealt)], images=picks)
        casts = [pair["cast"].picked(pair["images"]) for pair in pairs]
        return casts, [cast.listing() for cast in casts], ["\n".join(c.notes) for c in casts]


def _applying_nodes(here: Queued) -> list[Queued]:
    return [node for node in here.users(0) if {"prompt", "conditioning"} & set(node.inputs)]


def _prompt_after(here: Queued) -> str:
    """The one typed prompt that this cast is applied to, if it settles any of the typed mix."""
    prompts, mix = set(map(prompt_of, _applying_nodes(here))), here.value("mix")
    if len(prompts) != 1 or not mix or here.inputs.get("prompt"):
        return ""
    prompt = prompts.pop()
    return prompt if settled_axes(prompt, parse_mix(mix)) else ""


class SameNoise(Node):
    CATEGORY = "evenhand/papers/casting"
    OUTPUTS = {
        "cast": (CAST, "For any steering node."),
        "latent": ("LATENT", "For the sampler: it repeats the noise."),
        "listing": ("STRING", "One line for each image."),
    }


class Blend(SameNoise):
    """A cast that passes from one attribute to another, on the same noise in every image."""

    FUNCTION = "blend"
    INPUTS = {
        "attributes": text(
            "gender: female, male\nrace: asian",
            "Two attributes on an axis are blended; one is held.",
        ),
        "latent": link("LATENT", "Its first image is repeated."),
        "steps": integer(7, 2, MAX_BATCH, "How many images, both ends included."),
    }

    def blend(self, attributes: str, latent: Latent, steps: int) -> tuple[Cast, Latent, str]:
        cast = blend(parse_mix(attributes), steps)
        return cast, repeated(latent, [0] * steps), cast.listing()
