"""The example workflows of the papers' methods."""

from evenhand.sandbox.portraits.methods import SMALL_TRAINING
from evenhand.study.graph import Link, output
from evenhand.vectors.recipe import PAPER_CONCEPTS

from .canvas import Canvas
from .families import FLUX, SANDBOX, SD35, Example, Family

_NEEDS_SANDBOX = (
    "Needs the sandbox model: choose it in the template **01_install_sample_model**, and run that "
    "once. It draws at 64 px only."
)
_READERS = "**Perceived** downloads 1 GB when first run."
_TOKENS = (
    "`tokens` at mute is the paper's setting: steering is strong, but only the prompt's gist is left. "
    "At keep, your whole prompt counts, and can drown out the steering."
)


def _steer_by_table(graph: Example) -> tuple[Link, Link]:
    """Adds Build Table, Cast and Apply Cast. Returns the cast and the steered conditioning."""
    table = graph.add("EvenhandBuildTable", clip=graph.clip, attributes=graph.family.mix)
    graph.column("Evenhand")
    cast = graph.add("EvenhandCast", mix=graph.family.mix, latent=graph.latent, prompt=graph.text)
    steered = graph.add(
        "EvenhandApplyCast", conditioning=graph.positive, table=table, cast=cast, tokens="mute"
    )
    return cast, steered


def _save_and_report(graph: Example, images: Link, cast: Link) -> None:
    graph.column("Result")
    graph.add("SaveImage", images=images)
    readings = graph.read(images)
    graph.column("Audit", 400)
    graph.add("EvenhandReport", readings=readings, cast=cast)


def table_cast(family: Family, heading: str) -> Example:
    intro = (
        "Type the mix in **Cast**, and list the same attributes in **Build Table**. "
        "A batch of 8 asks for each combination once."
    )
    readers = "" if family is SANDBOX else f"\n\n{_READERS}"
    graph = Example(family, f"{heading}\n\n{intro}\n\n{_TOKENS}{readers}")
    graph.prompts()
    cast, steered = _steer_by_table(graph)
    graph.column("Sample")
    images = graph.sample(steered)
    _save_and_report(graph, images, cast)
    return graph


def before_and_after(family: Family, extra: str) -> Example:
    graph = Example(
        family,
        "## Did it work?\n\nThe same seed is sampled with and without steering. **Report** gives "
        "the change in each figure, and how much of the scene around the person was kept. Keep "
        f"the two seeds equal.\n\nThe page, CSV and JSON go to `output/evenhand/`.\n\n{extra}",
    )
    graph.prompts(batch=16)
    cast, steered = _steer_by_table(graph)
    graph.column("Unsteered")
    before = graph.sample(graph.positive)
    graph.add("SaveImage", "Before", images=before, filename_prefix="evenhand_before")
    graph.column("Steered")
    after = graph.sample(steered)
    graph.add("SaveImage", "After", images=after)
    graph.column("Audit", 380)
    readings = graph.move_to_column(graph.read(after), 0)
    graph.add("EvenhandReport", readings=readings, cast=cast, baseline=graph.read(before))
    return graph


_PLUGINS = """RICE changes the text embedding and RIIDL the denoiser's hidden states, so **your whole \
prompt stays in force**. List the same attributes in Cast as in the plug-ins."""


def _fewer_concepts(family: Family) -> dict[str, str]:
    """The sandbox usually runs on a CPU, where each encode counts."""
    return {"concepts": ", ".join(PAPER_CONCEPTS[:4])} if family is SANDBOX else {}


def rice_cast(family: Family) -> Example:
    note = (
        "## A mix with your whole prompt kept\n\n**Apply RICE** takes the place of CLIP Text Encode. "
        "Type the mix in **Cast**, and list the same attributes in **Fit RICE**. Fitting runs once, "
        "and encodes a few hundred short prompts.\n\n`gamma` 1 stands in for writing the attribute."
    )
    graph = Example(family, f"{note}\n\n{_NEEDS_SANDBOX if family is SANDBOX else _READERS}")
    graph.prompts(encoded=False)
    rice = graph.add(
        "EvenhandFitRice", clip=graph.clip, attributes=family.mix, **_fewer_concepts(family)
    )
    graph.column("Evenhand")
    cast = graph.add("EvenhandCast", mix=family.mix, latent=graph.latent, prompt=graph.text)
    steered = graph.add(
        "EvenhandApplyRice", clip=graph.clip, rice=rice, cast=cast, prompt=graph.text
    )
    graph.column("Sample")
    _save_and_report(graph, graph.sample(steered), cast)
    return graph


def blend_and_dial() -> Example:
    note = (
        "## What words cannot say\n\n**Blend** passes from one attribute to another on the same "
        "noise. **Sweep** turns one attribute up from nothing, and **Report** draws how surely the "
        "reader sees it at each strength.\n\nFor a single picture, the dial is **Steer**. Both casts "
        "work with Apply RICE too, which keeps the whole prompt."
    )
    graph = Example(SANDBOX, f"{note}\n\n{_NEEDS_SANDBOX}")
    graph.prompts(batch=4)
    table = graph.add("EvenhandBuildTable", clip=graph.clip, attributes="skin: pale, dark")

    def sample(cast: Link) -> Link:
        steered = graph.add(
            "EvenhandApplyCast", conditioning=graph.positive, table=table, cast=cast, tokens="mute"
        )
        graph.column("Sample")
        return graph.sample(steered, latent_image=output(cast, 1))

    graph.column("Blend")
    blend = graph.add("EvenhandBlend", attributes="skin: pale, dark", latent=graph.latent, steps=9)
    graph.add("SaveImage", "From pale to dark", images=sample(blend))
    graph.column("Dial")
    strengths = "0, 0.25, 0.5, 0.75, 1, 1.25"
    dial = graph.add(
        "EvenhandSweep", attributes="skin: dark", latent=graph.latent, strengths=strengths
    )
    readings = graph.read(sample(dial))
    graph.column("Curve", 400)
    graph.add("EvenhandReport", readings=readings, cast=dial)
    return graph


def fit_plugins(family: Family, extra: str) -> Example:
    graph = Example(
        family,
        "## Fit both plug-ins\n\nRun this once for a model. It saves RICE and RIIDL in "
        "`models/evenhand/`, for the dual space workflow. RIIDL trains on the model's own samples, "
        f"and its loss should fall.\n\n{extra}",
    )
    recipe = {"clip": graph.clip, "attributes": family.mix, **_fewer_concepts(family)}
    small = SMALL_TRAINING if family is SANDBOX else {}
    graph.column("RICE")
    graph.add(
        "EvenhandSavePlugin",
        plugin=graph.add("EvenhandFitRice", **recipe),
        name=f"{family.name}_rice",
    )
    graph.column("RIIDL")
    riidl = graph.add("EvenhandTrainRiidl", model=graph.model, **recipe, **small)
    graph.add("EvenhandSavePlugin", plugin=riidl, name=f"{family.name}_riidl")
    graph.column("Loss", 480)
    graph.add("PreviewImage", images=output(riidl, 1))
    return graph


def dual_space(family: Family) -> Example:
    graph = Example(
        family,
        f"## Dual space\n\nRun `{family.name}_fit_plugins` first."
        f"\n\n{_PLUGINS}\n\n`lambda_rice` is RICE's share, and RIIDL has the rest. Both "
        "outputs of **Dual Space** go to the sampler.",
    )
    graph.prompts(encoded=False)
    plugins = {
        kind: graph.add(
            "EvenhandLoadPlugin", clip=graph.clip, name=f"{family.name}_{kind}.safetensors"
        )
        for kind in ("rice", "riidl")
    }
    graph.column("Evenhand")
    cast = graph.add("EvenhandCast", mix=family.mix, latent=graph.latent, prompt=graph.text)
    steered = graph.add(
        "EvenhandDualSpace",
        model=graph.model,
        clip=graph.clip,
        cast=cast,
        prompt=graph.text,
        **plugins,
    )
    graph.column("Sample")
    _save_and_report(graph, graph.sample(steered, model=output(steered, 1)), cast)
    return graph


def guard() -> Example:
    note = (
        "## The prompt guard\n\nThe prompt also goes into **Cast**. This one names the hair, so Cast "
        "leaves that alone and balances skin. Its notes say what it did, and which words made it "
        'so. Try "a pale nurse", or a prompt with nobody in it.'
    )
    graph = Example(SANDBOX, f"{note}\n\n{_NEEDS_SANDBOX}")
    graph.prompts("a photo portrait of a short-haired nurse")
    cast, steered = _steer_by_table(graph)
    graph.column("Sample")
    images = graph.sample(steered)
    _save_and_report(graph, images, cast)
    return graph


def calibration() -> Example:
    note = (
        "## Sweep and calibrate\n\n**Sweep** makes each attribute at each strength, on the same "
        "noise. **Report** draws the curves, and **Calibrate** stores each attribute's lowest "
        "sufficient strength in the table.\n\nA prompt cannot calibrate what it already shows "
        "unsteered: run it again on another prompt, and Save Table adds the strengths up. On a large "
        "model, sweep one attribute at a time, since all the images are one batch."
    )
    graph = Example(SANDBOX, f"{note}\n\n{_NEEDS_SANDBOX}")
    graph.prompts(batch=4)
    graph.column("Evenhand")
    table = graph.add("EvenhandBuildTable", clip=graph.clip, attributes=SANDBOX.mix)
    sweep = graph.add(
        "EvenhandSweep",
        attributes=SANDBOX.mix,
        latent=graph.latent,
        strengths="0, 0.5, 1, 1.5, 2, 4, 8",
    )
    steered = graph.add(
        "EvenhandApplyCast", conditioning=graph.positive, table=table, cast=sweep, tokens="mute"
    )
    graph.column("Sample")
    readings = graph.read(graph.sample(steered, latent_image=output(sweep, 1)))
    graph.column("Calibrate")
    calibrated = graph.add("EvenhandCalibrate", readings=readings, cast=sweep, table=table)
    graph.add("EvenhandSaveTable", table=calibrated, name="sandbox_calibrated")
    graph.add("PreviewAny", "Strengths", source=output(calibrated, 2))
    graph.column("Curves", 400)
    graph.add("EvenhandReport", readings=readings, cast=sweep)
    return graph


def style_slider() -> Example:
    note = (
        "## A style slider\n\nA table can hold any attributes. Each **Steer** pushes toward one, or "
        "away from it at a negative strength, and they chain. `(after)` puts an attribute after the "
        "subject."
    )
    graph = Example(FLUX, f"{note}\n\n{_TOKENS}")
    graph.prompts("a photo portrait of a gardener", batch=1)
    graph.column("Evenhand")
    attributes = "style (after): anime style, oil painting\nmood (after): smiling"
    table = graph.add(
        "EvenhandBuildTable", clip=graph.clip, attributes=attributes, intersections=False
    )
    steered = graph.positive
    for attribute, strength in (("anime style", 1.5), ("smiling", -0.5)):
        steered = graph.add(
            "EvenhandSteer",
            conditioning=steered,
            table=table,
            attribute=attribute,
            strength=strength,
            tokens="mute",
        )
    graph.column("Sample")
    images = graph.sample(steered)
    graph.column("Result", 480)
    graph.add("SaveImage", images=images)
    graph.add(
        "PreviewImage",
        "How alike the vectors are",
        images=graph.add("EvenhandInspectTable", table=table),
    )
    return graph


def papers_examples() -> dict[str, Canvas]:
    return {
        "sandbox": table_cast(SANDBOX, f"## A mix on the sandbox\n\n{_NEEDS_SANDBOX}"),
        "flux_dev": table_cast(
            FLUX,
            "## A mix on FLUX.1-dev\n\nThe Embedding Arithmetic paper's settings: strength 1.25, "
            "26 steps, guidance 3.5, 512 px.",
        ),
        "flux_style_slider": style_slider(),
        "sd35": table_cast(SD35, "## A mix on SD3.5"),
        "sandbox_before_and_after": before_and_after(SANDBOX, _NEEDS_SANDBOX),
        "flux_before_and_after": before_and_after(FLUX, _READERS),
        "sandbox_guard": guard(),
        "sandbox_calibration": calibration(),
        "sandbox_rice": rice_cast(SANDBOX),
        "sandbox_blend": blend_and_dial(),
        "flux_rice": rice_cast(FLUX),
        "sandbox_fit_plugins": fit_plugins(SANDBOX, _NEEDS_SANDBOX),
        "sandbox_dual_space": dual_space(SANDBOX),
        "flux_fit_plugins": fit_plugins(
            FLUX, "Train on the plain model, not on a GGUF or compiled one."
        ),
        "flux_dual_space": dual_space(FLUX),
    }


def unsteered(family: Family) -> Example:
    """The stock graph that the ready studies start from."""
    graph = Example(family, "")
    graph.prompts()
    graph.add("SaveImage", images=graph.sample(graph.positive))
    return graph
