"""The three nodes among other people's, on the sandbox, where the pictures can be read."""

import pytest

from evenhand.study.graph import output
from support.graphs import Stock
from support.pixels import people


def img2img(graph, steer):
    start = graph.decode(graph.sample(graph.encode(), graph.latent(8), seed=9))
    latent = graph.add(
        "VAEEncode",
        pixels=start,
        vae=graph.add("VAELoader", vae_name="evenhand_sandbox.safetensors"),
    )
    return graph.sample(steer(graph.encode(), latent), latent, denoise=0.9)


def masks_and_timestep_ranges(graph, steer):
    early = graph.add(
        "ConditioningSetTimestepRange", conditioning=graph.encode(), start=0.0, end=0.4
    )
    late = graph.add(
        "ConditioningSetTimestepRange",
        conditioning=graph.encode("a nurse at work"),
        start=0.4,
        end=1.0,
    )
    mask = graph.add("SolidMask", value=0.5, width=64, height=64)
    masked = graph.add("ConditioningSetMask", conditioning=late, mask=mask)
    latent = graph.latent(8)
    return graph.sample(
        steer(
            graph.add("ConditioningCombine", conditioning_1=early, conditioning_2=masked), latent
        ),
        latent,
    )


def lora(graph, steer):
    latent = graph.latent(8)
    model = graph.add(
        "LoraLoaderModelOnly",
        model=graph.model,
        lora_name="sandbox.safetensors",
        strength_model=0.05,
    )
    return graph.sample(steer(graph.encode(), latent), latent, model=model)


def custom_sampler(graph, steer):
    latent = graph.latent(8)
    return graph.sample_custom(
        graph.add("BasicGuider", model=graph.model, conditioning=steer(graph.encode(), latent)),
        latent,
    )


@pytest.mark.parametrize("build", [img2img, masks_and_timestep_ranges, lora, custom_sampler])
def test_the_mix_comes_through(server, build):
    graph, casts = Stock.of(server, "sandbox"), []
    server.values(graph, graph.add("KitMakeLora", model=graph.model, name="sandbox.safetensors"))

    def steer(conditioning, latent):
        casts.append(graph.cast(latent))
        return graph.add(
            "EvenhandApplyCast",
            conditioning=conditioning,
            table=graph.table(),
            cast=casts[0],
            tokens="mute",
        )

    pixels, listing = server.values(graph, graph.decode(build(graph, steer)), output(casts[0], 1))
    seen = people(pixels.numpy() * 255)
    assert (
        sum(f"{asked}, nurse" == one for asked, one in zip(listing.splitlines(), seen, strict=True))
        >= 6
    )
