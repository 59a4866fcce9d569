"""The template in which the scenes model is the edit model between Cut People and Paste People."""

from evenhand.study.graph import output

from .families import SCENES, Example

_GROUP = "a photo of three teachers in a park"
_EDITOR_CFG = 4.0  # which obeys more often than the usual 2


def cut_and_paste() -> Example:
    graph = Example(
        SCENES,
        "## Recast with an edit model\n\n**Cut People** gives a crop and an instruction for each "
        "person, and **Paste People** puts the edits back. In a real edit template, right-click the "
        "node with the prompt and choose **Recast with this**. Here the sample model stands in: run "
        "the template **01_install_sample_model** first.",
    )
    graph.latent = graph.empty_latent(1)
    graph.column("Draw a group")
    positive = graph.add("CLIPTextEncode", "Positive", clip=graph.clip, text=_GROUP)
    graph.negative = graph.negative_for(None)
    draft = graph.sample(positive)

    graph.column("Cut", 380)
    crops = graph.add(
        "EvenhandCutPeople",
        images=draft,
        mix=SCENES.mix,
        instruction="a photo of three {role}s in a park",
        size=0,
        finder="scenes",
    )
    # The model was never taught the word "person", and draws nobody for it.
    job = {"find": "person", "replace": "teacher"}
    text = graph.add("StringReplace", "This model needs a job", string=output(crops, 1), **job)

    graph.column("Edit each crop")
    instruction = graph.add("CLIPTextEncode", "Instruction", clip=graph.clip, text=text)
    latent = graph.add("VAEEncode", pixels=crops, vae=graph.vae)
    masked = graph.add("SetLatentNoiseMask", samples=latent, mask=output(crops, 2))
    edited = graph.sample(instruction, latent_image=masked, cfg=_EDITOR_CFG)

    graph.column("Paste", 420)
    pasted = graph.add("EvenhandPastePeople", cuts=output(crops, 3), edited=edited)
    graph.add("PreviewImage", "Before", images=draft)
    graph.add("SaveImage", images=pasted)
    return graph
