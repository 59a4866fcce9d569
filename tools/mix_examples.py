"""The templates for the main job: stock loaders, Mix Prompt and a sampler."""

from evenhand.study.graph import Link, output

from .canvas import Canvas
from .families import FLUX, FLUX2, QWEN_IMAGE, SCENES, SD35, Z_IMAGE, Example, Family

_HOW = """Type your prompt and your mix in **Mix Prompt**, or choose a mix under *start from*. \
After a run it shows who is in each image.

`run` goes up by one each time, so the mix holds over many runs at any batch size.

In your own graph, put Mix Prompt in place of the positive CLIP Text Encode, and pass the empty \
latent through it."""
_NEEDS_SCENES = (
    "A miniature model that runs on any CPU. Run the template **install_sample_model** first. "
    "It knows only the skins and hair of this mix, a few jobs and places, and this picture size."
)


def mix(family: Family, title: str, extra: str = "") -> Example:
    graph = Example(family, f"## Your mix on {title}\n\n{_HOW}\n\n{extra}".strip())
    graph.scale, graph.offset = 0.68, [110, 150]
    latent = graph.empty_latent(8)
    graph.column("Prompt and mix", 420)
    mixed = graph.add("EvenhandPrompt", clip=graph.clip, mix=family.mix, latent=latent)
    graph.column("Sample", 290)
    graph.latent, graph.negative = output(mixed, 1), graph.negative_for(mixed)
    images = _sample_flux2(graph, mixed) if family is FLUX2 else graph.sample(mixed)
    reading = (
        graph.add("EvenhandScenesReader", images=images, concept="") if family is SCENES else None
    )
    graph.column("Result", 560)
    graph.add("SaveImage", images=images)
    if reading:
        graph.add("EvenhandReport", "Did it work?", readings=reading, cast=output(mixed, 2))
    return graph


def _sample_flux2(graph: Example, positive: Link) -> Link:
    size = {"width": FLUX2.side, "height": FLUX2.side}
    samples = graph.add(
        "SamplerCustomAdvanced",
        noise=graph.add("RandomNoise", noise_seed=1),
        guider=graph.add(
            "CFGGuider", model=graph.model, positive=positive, negative=graph.negative
        ),
        sampler=graph.add("KSamplerSelect"),
        sigmas=graph.add("Flux2Scheduler", **FLUX2.sampling, **size),
        latent_image=graph.latent,
    )
    return graph.add("VAEDecode", samples=samples, vae=graph.vae)


def installer() -> Canvas:
    graph = Canvas(
        "## Install a sample model\n\nRun this once, and press R. Then open the template **scenes**."
        "\n\nThe scenes model downloads t5-small (242 MB), and needs a current ComfyUI. The sandbox "
        "downloads nothing, and serves the templates whose names start with **sandbox**.",
        {},
    )
    graph.scale, graph.offset = 1.0, [110, 130]
    graph.column("Install", 480)
    graph.add("EvenhandInstallModel")
    return graph


def mix_examples() -> dict[str, Example]:
    return {
        "scenes": mix(SCENES, "the scenes model", _NEEDS_SCENES),
        "mix_flux": mix(FLUX, "FLUX.1-dev"),
        "mix_sd35": mix(SD35, "SD3.5"),
        "mix_z_image": mix(Z_IMAGE, "Z-Image Turbo"),
        "mix_qwen_image": mix(QWEN_IMAGE, "Qwen-Image"),
        "mix_flux2": mix(FLUX2, "FLUX.2 klein"),
    }
