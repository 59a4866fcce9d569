"""Cast: who is in each picture."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ..casting.cast import Cast, blend
from ..casting.guard.dealing import Request, deal_through
from ..casting.mix import parse_mix
from ..casting.sequence import ORDER, ORDERS
from ..common.errors import MAX_BATCH
from .latents import Latent, batch_of, picked_images, repeated, whole_batch
from .lists import side_by_side
from .node import Node, NodeWithNotes
from .queued import HIDDEN, Queued, other_batches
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


class DealCast(NodeWithNotes):
    """Deals the mix that you type over the images of a batch, and on over later runs."""

    CATEGORY = "evenhand/papers/casting"
    FUNCTION = "run"
    HIDDEN = HIDDEN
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

    def run(self, graph: Any = None, node: Any = None, **inputs: Any) -> dict[str, Any]:
        casts, listings, notes = self.deal_lists(**inputs)
        lines = other_batches(Queued.of(graph, node), len(casts[0]))
        if any(inputs.get("guard", [True])) and not all(map(str.strip, inputs.get("prompt", [""]))):
            lines.append("Warning: wire your prompt to `prompt`, or what it settles is overridden.")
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
