"""Cast: who is in each picture."""

from typing import Any

from ..casting.cast import Cast, blend
from ..casting.errors import MAX_BATCH, EvenhandError
from ..casting.guard.dealing import deal_guarded
from ..casting.mix import parse_mix
from ..casting.phrasing import PAPER_ATTRIBUTES
from .schema import CAST, MAX_SEED, Inputs, integer, link, switch, text

Latent = dict[str, Any]


class DealCast:
    DESCRIPTION = "Deals the mix that you type over the images of a batch, and on over later runs."
    CATEGORY = "evenhand/casting"
    FUNCTION = "deal"
    RETURN_TYPES = (CAST, "STRING", "STRING")
    RETURN_NAMES = ("cast", "listing", "notes")
    OUTPUT_TOOLTIPS = (
        "For any steering node.",
        "One line for each image, with its attributes.",
        "Anything that Cast changed or left alone, and why.",
    )

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "mix": text(
                    PAPER_ATTRIBUTES,
                    "One axis a line. Shares are equal unless you give weights: "
                    "'age: young 25%, elderly 75%'.",
                ),
                "latent": link("LATENT", "The sampler's latent. It gives the batch size."),
                "run": integer(
                    0, 0, MAX_SEED,
                    "Which batch of the sequence to deal. Leave it on increment, and the mix "
                    "holds over many runs, even one image at a time.",
                    after_run="increment",
                ),
                "shuffle": integer(0, 0, MAX_SEED, "Changes the order of the deal. Keep it fixed."),
            },
            "optional": {
                "pick": link("LATENT", "From Latent From Batch, to make some images of a batch again."),
                "prompt": text("", ("Give it your prompt, and what the prompt already settles is left "
        "alone. English only.")),
                "guard": switch(True, "Off, every axis is steered whatever the prompt says."),
                "words": text("", ("Corrections, one a line: 'hair: bald', 'person: orc', 'ignore: "
        "Jordan', 'always: age'.")),
            },
        }  # fmt: skip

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
    ) -> tuple[Cast, str, str]:
        batch, images = _images(latent, pick, run)
        cast = deal_guarded(
            parse_mix(mix), prompt if guard else "", batch, run, shuffle, images, words
        )
        return cast, cast.listing(), "\n".join(cast.notes)


class SameNoise:
    CATEGORY = "evenhand/casting"
    RETURN_TYPES = (CAST, "LATENT", "STRING")
    RETURN_NAMES = ("cast", "latent", "listing")
    OUTPUT_TOOLTIPS = (
        "For any steering node.",
        "For the sampler: it repeats the noise.",
        "One line for each image.",
    )


class Blend(SameNoise):
    DESCRIPTION = (
        "A cast that passes from one attribute to another, on the same noise in every image."
    )
    FUNCTION = "blend"

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "attributes": text(
                    "gender: female, male\nrace: asian",
                    "Two attributes on an axis are blended; one is held.",
                ),
                "latent": link("LATENT", "Its first image is repeated."),
                "steps": integer(7, 2, MAX_BATCH, "How many images, both ends included."),
            }
        }

    def blend(self, attributes: str, latent: Latent, steps: int) -> tuple[Cast, Latent, str]:
        cast = blend(parse_mix(attributes), steps)
        return cast, repeated(latent, [0] * steps), cast.listing()


def repeated(latent: Latent, images: list[int]) -> Latent:
    """These images of a batch, each with the noise that it has in that batch."""
    noises = latent.get("batch_index") or range(len(latent["samples"]))
    result = {
        **latent,
        "samples": latent["samples"][images],
        "batch_index": [noises[i] for i in images],
    }
    if (mask := latent.get("noise_mask")) is not None:
        result["noise_mask"] = mask[[image % len(mask) for image in images]]
    return result


def _images(latent: Latent, pick: Latent | None, run: int) -> tuple[int, list[int] | None]:
    """The size of the full batch, and which of its images are sampled.

    A latent whose noise indices repeat is a whole batch that shares noise.
    """
    batch, own = len(latent["samples"]), latent.get("batch_index")
    if pick is not None:
        if "batch_index" not in pick:
            raise EvenhandError(
                "`pick` takes the output of Latent From Batch. Wire that, or nothing."
            )
        return batch, pick["batch_index"]
    if own is None or len(set(own)) < batch or list(own) == list(range(batch)):
        return batch, None
    if run:
        raise EvenhandError(
            "`latent` is part of a batch, so Cast cannot tell where this run starts. Wire the "
            "full latent to `latent`, and Latent From Batch's output to `pick`."
        )
    return max(own) + 1, own
