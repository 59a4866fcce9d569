"""The artist's templates: a mix, a recast and a check."""

from typing import Any

from evenhand.study.graph import Link, output

from .canvas import Canvas, Column
from .families import FLUX, SCENES, Example
from .subgraph import Subgraph, SubgraphInput

_NURSE = "a photo of a nurse in a park"
_NEEDS_SCENES = (
    "Run the template **01_install_sample_model** first. That miniature model runs on any CPU, and "
    "knows only a few skins, hair lengths, jobs and places."
)


def packed_model(graph: Example, prompt: Link | str, seed: Link | int) -> Link:
    """Packs the model and its sampler into one node with a prompt and a seed, like a stock template."""
    positive = graph.add("CLIPTextEncode", "Positive", clip=graph.clip, text=prompt)
    graph.negative = graph.negative_for(None)
    graph.latent = graph.empty_latent(1)
    images = graph.sample(positive, seed=seed, cfg=4.0)  # which obeys more often than the usual 2
    sampler = graph.nodes[images[0]]["inputs"]["samples"][0]
    typed_prompt = prompt if isinstance(prompt, str) else ""
    typed_seed = seed if isinstance(seed, int) else 0
    inputs = [
        SubgraphInput("prompt", positive[0], "text", "STRING", typed_prompt),
        SubgraphInput("seed", sampler, "seed", "INT", typed_seed),
    ]
    node_ids = list(graph.columns[-1].node_ids)
    graph.subgraph = Subgraph("Text to Image (sample model)", node_ids, inputs)
    return images


def mixed() -> Example:
    graph = Example(
        SCENES,
        "## Your mix, on any CPU\n\n**Mix Prompt Text** gives each picture a prompt, a seed and a file "
        "name. In any other workflow, right-click the node with the prompt and choose **Mix this "
        f"prompt**. {_NEEDS_SCENES}",
    )
    model_column = graph.columns.pop()
    graph.column("Prompt and mix", 460)
    mix_node = graph.add("EvenhandPromptText", mix=SCENES.mix)
    graph.columns.append(Column("Draw", 460, model_column.node_ids))
    images = packed_model(graph, mix_node, output(mix_node, 3))
    graph.add("SaveImage", images=images, filename_prefix=output(mix_node, 4))
    graph.column("Did it work?", 440)
    readings = graph.move_to_column(graph.read(images), 1)
    graph.add("EvenhandReport", readings=readings, cast=output(mix_node, 1))
    return graph


def unmixed() -> Example:
    graph = Example(
        SCENES,
        "## Try the one click\n\nRun the template **01_install_sample_model** first, once. Run this a few "
        "times, and see who the nurse is. Then right-click **Text to Image**, choose **Mix this prompt**, "
        "and run it again.",
    )
    images = packed_model(graph, _NURSE, 1)
    graph.column("Result", 640)
    graph.add("SaveImage", images=images, filename_prefix="nurse")
    return graph


def _result(graph: Example, images: Link, cast: Link, before: Link | None = None) -> None:
    """Only the scenes model's reader needs no download, so only its templates have a report."""
    graph.column("Result", 420 if graph.family is SCENES else 640)
    if before:
        graph.add("PreviewImage", "Before", images=before)
    graph.add("SaveImage", images=images)
    if graph.family is SCENES:
        wired = {"readings": graph.move_to_column(graph.read(images), 0)}
        if before:
            wired["baseline"] = graph.move_to_column(graph.read(before), 0)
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
    typed = {"prompt": "a photo of a doctor on a beach", "mix": SCENES.mix}
    mixed = graph.add("EvenhandPrompt", clip=graph.clip, latent=latent, **typed)
    graph.column("Sample and check", 340)
    images = graph.add(
        "EvenhandCheckedSampler",
        model=graph.model,
        positive=mixed,
        negative=negative,
        vae=graph.vae,
        latent_image=output(mixed, 1),
        cast=output(mixed, 2),
        reader="scenes_colours",
        **_sampling(graph) | {"seed": 2},  # on which one picture misses, and is drawn again
    )
    graph.column("Result", 420)
    graph.add("SaveImage", images=images, filename_prefix=output(mixed, 5))
    graph.column("Did it work?", 420)
    graph.add("EvenhandReport", readings=output(images, 2), cast=output(mixed, 2))
    return graph


def _sampling(graph: Example) -> dict[str, Any]:
    usual = {"seed": 1, "cfg": 1.0, "sampler_name": "euler", "scheduler": "simple"}
    return usual | graph.family.sampling


def _recast(graph: Example, images: Link, **inputs: Any) -> Link:
    graph.column("Recast", 380)
    loaded = {"model": graph.model, "clip": graph.clip, "vae": graph.vae, "mix": graph.family.mix}
    return graph.add("EvenhandRecast", images=images, **loaded, **_sampling(graph) | inputs)


def recast_group() -> Example:
    graph = Example(
        SCENES,
        "## Draw a group, and recast it\n\n**Recast** gives each person a role from the mix, from left to "
        "right, and keeps the rest of the picture. `who`, under **more settings**, picks who changes. "
        f"{_NEEDS_SCENES}",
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
        "describe it in **Recast**. **Find People** numbers its people, for `who`; it downloads 410 MB when "
        "first run. Any model's loaders will do. No real image model has been tried yet.",
    )
    graph.column("Your picture", 380)
    picture = graph.add("LoadImage")
    people = graph.add("EvenhandFindPeople", images=picture)
    recast = _recast(graph, picture, people=people, versions=2, steps=20)
    _result(graph, recast, output(recast, 1))
    return graph


def installer() -> Canvas:
    graph = Canvas(
        "## Install a sample model\n\nRun this once. Then open the template **06_try_one_click**."
        "\n\nLeave `model` on **scenes**, which draws small cartoons and downloads 242 MB. The other "
        "choice, **sandbox**, is only for the templates of the research papers.",
        {},
    )
    graph.column("Install", 900)
    graph.add("EvenhandInstallModel")
    return graph


def artists_examples() -> dict[str, Canvas]:
    return {
        "01_install_sample_model": installer(),
        "02_mix_any_cpu": mixed(),
        "03_recast_a_group": recast_group(),
        "04_check_the_pictures": checked(),
        "05_recast_your_picture": recast_picture(),
        "06_try_one_click": unmixed(),
    }
