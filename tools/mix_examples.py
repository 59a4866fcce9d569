"""The artist's templates: a mix, a recast and a check."""

from typing import Any

from evenhand.study.graph import Link, output

from .canvas import Canvas
from .families import FLUX, FLUX2, QWEN_IMAGE, SCENES, SD35, Z_IMAGE, Example, Family

_HOW = """Type your prompt and your mix in **Mix Prompt**, or choose a mix under *start from*. \
After a run it shows who is in each image.

`run` goes up by one each time, so the mix holds over many runs at any batch size.

In your own graph, put Mix Prompt in place of the positive CLIP Text Encode, and pass the empty \
latent through it."""
_NEEDS_SCENES = (
    "Run the template **01_install_sample_model** first. That miniature model runs on any CPU, and "
    "knows only the skins and hair of this mix, a few jobs and places, and this picture size."
)


def mix(family: Family, title: str, extra: str = "") -> Example:
    graph = Example(family, f"## Your mix on {title}\n\n{_HOW}\n\n{extra}".strip())
    latent = graph.empty_latent(8)
    graph.column("Prompt and mix", 420)
    mixed = graph.add("EvenhandPrompt", clip=graph.clip, mix=family.mix, latent=latent)
    graph.column("Sample")
    graph.latent, graph.negative = output(mixed, 1), graph.negative_for(mixed)
    images = _sample_flux2(graph, mixed) if family is FLUX2 else graph.sample(mixed)
    _result(graph, images, output(mixed, 2))
    return graph


def _result(graph: Example, images: Link, cast: Link, before: Link | None = None) -> None:
    """Only the scenes model's reader needs no download, so only its templates have a report."""
    graph.column("Result", 420 if graph.family is SCENES else 640)
    if before:
        graph.add("PreviewImage", "Before", images=before)
    graph.add("SaveImage", images=images)
    if graph.family is SCENES:
        pictures = {"readings": images} | ({"baseline": before} if before else {})
        wired = {name: graph.moved(graph.read(own), 0) for name, own in pictures.items()}
        graph.column("Did it work?", 420)
        graph.add("EvenhandReport", cast=cast, **wired)


def checked() -> Example:
    graph = Example(
        SCENES,
        "## The mix in the pictures\n\n**Checked Sampler** takes the place of KSampler and VAE Decode. "
        "It reads each picture, and draws a clear miss again. With a real model, set `reader` to auto. "
        f"{_NEEDS_SCENES}",
    )
    latent, negative = graph.empty_latent(8), graph.negative_for(None)
    graph.column("Prompt and mix", 380)
    mixed = graph.add("EvenhandPrompt", clip=graph.clip, mix=SCENES.mix, latent=latent)
    graph.column("Sample and check", 340)
    images = graph.add(
        "EvenhandCheckedSampler", model=graph.model, positive=mixed, negative=negative, vae=graph.vae,
        latent_image=output(mixed, 1), cast=output(mixed, 2), reader="scenes_colours", **_sampling(graph),
    )  # fmt: skip
    graph.column("Result", 420)
    graph.add("SaveImage", images=images)
    graph.column("Did it work?", 420)
    graph.add("EvenhandReport", readings=output(images, 2), cast=output(mixed, 2))
    return graph


def _sampling(graph: Example) -> dict[str, Any]:
    usual = {"seed": 1, "cfg": 1.0, "sampler_name": "euler", "scheduler": "simple"}
    return usual | graph.family.sampling


def _recast(graph: Example, images: Link, **inputs: Any) -> Link:
    graph.column("Recast", 380)
    loaded = {"model": graph.model, "clip": graph.clip, "vae": graph.vae, "mix": graph.family.mix}
    return graph.add("EvenhandRecast", images=images, **loaded, **_sampling(graph), **inputs)


def recast_group() -> Example:
    graph = Example(
        SCENES,
        "## Draw a group, and recast it\n\n**Recast** gives each person a role from the mix, from left to "
        f"right, and keeps the rest of the picture. `who` picks who changes. {_NEEDS_SCENES}",
    )
    graph.prompts("a photo of three teachers in a park", batch=1)
    draft = graph.sample(graph.positive)
    recast = _recast(graph, draft, prompt=graph.text, finder="scenes")
    _result(graph, recast, output(recast, 1), draft)
    return graph


def recast_picture() -> Example:
    graph = Example(
        FLUX,
        "## Recast your own picture\n\nLoad a generated picture, or one that you are licensed to change, and "
        "describe it in **Recast**. **Find People** numbers its people, for `who`; it downloads 540 MB when "
        "first run. Any model's loaders will do. No real image model has been tried yet.",
    )
    graph.column("Your picture", 380)
    picture = graph.add("LoadImage")
    people = graph.add("EvenhandFindPeople", images=picture)
    recast = _recast(graph, picture, people=people)
    _result(graph, recast, output(recast, 1))
    graph.add("PreviewImage", "Who is who", images=output(people, 2))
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
        "## Install a sample model\n\nRun this once, and press R. Then open the template **02_mix_any_cpu**."
        "\n\nThe scenes model downloads t5-small (242 MB), and needs a current ComfyUI. The sandbox "
        "downloads nothing, and serves the templates whose names have **sandbox** in them.",
        {},
    )
    graph.column("Install", 900)
    graph.add("EvenhandInstallModel")
    return graph


def mix_examples() -> dict[str, Canvas]:
    return {
        "01_install_sample_model": installer(),
        "02_mix_any_cpu": mix(SCENES, "the scenes model", _NEEDS_SCENES),
        "03_recast_a_group": recast_group(),
        "04_check_the_pictures": checked(),
        "05_recast_your_picture": recast_picture(),
        "06_mix_flux": mix(FLUX, "FLUX.1-dev"),
        "07_mix_flux2": mix(FLUX2, "FLUX.2 klein"),
        "08_mix_qwen_image": mix(QWEN_IMAGE, "Qwen-Image"),
        "09_mix_z_image": mix(Z_IMAGE, "Z-Image Turbo"),
        "10_mix_sd35": mix(SD35, "SD3.5"),
    }
