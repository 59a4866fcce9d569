"""Mix Prompt and the batch nodes on every kind of text encoder."""

import pytest
import torch
from safetensors.torch import save_file

from evenhand.study.graph import output
from support.graphs import Stock
from support.server import HostError

MIX = "look: old, very well dressed"  # of unequal token length
WRITTEN = ("an old cook", "a very well dressed cook", "an old cook")
LANGUAGE_MODELS = ["flux2", "qwen_image", "z_image"]


def same(first, second):
    """Equal conditionings, to the bit."""
    for (tokens, options), (wanted, stock) in zip(first, second, strict=True):
        assert torch.equal(tokens, wanted)
        assert options.keys() == stock.keys()
        for key, value in options.items():
            assert torch.equal(value, stock[key]) if torch.is_tensor(value) else value == stock[key]
    return True


def each_as_typed(graph, latent, change=lambda positive: positive):
    """Stock nodes alone: the whole batch with each written-out prompt."""
    typed = {text: graph.sample(change(graph.encode(text)), latent, cfg=2.0) for text in WRITTEN}
    return [typed[text] for text in WRITTEN]


def assert_each_image(batch, typed):
    wanted = torch.stack([one[0]["samples"][image] for image, one in enumerate(typed)])
    other = typed[1][0]["samples"][0]
    assert (torch.cat([b["samples"] for b in batch]) - wanted).abs().max() < (
        wanted[0] - other
    ).abs().max() / 50


@pytest.mark.parametrize(
    "family", ["flux", "sd35", "sdxl", "sd15", "chroma", *LANGUAGE_MODELS, "anima"]
)
def test_each_image_is_what_its_written_out_prompt_gives(server, family):
    graph = Stock.of(server, family)
    latent = graph.latent(3)
    mixed = graph.mix_prompt(latent, prompt="a cook", mix=MIX)
    cast = graph.cast(latent, mix=MIX)
    rewritten = graph.add("EvenhandRewritePrompt", clip=graph.clip, cast=cast, prompt="a cook")
    listed, batched, (prompts,), *typed = server.lists(
        graph,
        graph.sample(mixed, output(mixed, 1), cfg=2.0),
        graph.sample(rewritten, latent, cfg=2.0),
        output(mixed, 3),
        *each_as_typed(graph, latent),
    )
    assert prompts.splitlines() == list(WRITTEN)
    assert_each_image(listed, typed)
    assert_each_image(batched, typed)


@pytest.mark.parametrize("family", ["ovis", "omnigen2", "longcat", "hidream_o1"])
def test_other_encoders_give_the_stock_conditioning(server, family):
    graph = Stock.of(server, family)
    mixed = graph.mix_prompt(graph.latent(3), prompt="a cook", mix=MIX)
    ours, *typed = server.lists(graph, mixed, *map(graph.encode, WRITTEN))
    assert all(same(one, stock) for one, (stock,) in zip(ours, typed, strict=True))


def concat(graph):
    extra = graph.encode("soft light")
    return lambda c: graph.add("ConditioningConcat", conditioning_to=c, conditioning_from=extra)


def redux(graph, strength=1.0, kind="multiply"):
    style = graph.add("KitRedux")
    links = {"style_model": style, "clip_vision_output": output(style, 1)}
    return lambda c: graph.add(
        "StyleModelApply", conditioning=c, strength=strength, strength_type=kind, **links
    )


def beside_another(graph, node, **inputs):
    return lambda c: graph.add(
        "ConditioningCombine",
        conditioning_1=graph.add(node, conditioning=c, **inputs),
        conditioning_2=graph.encode("fog"),
    )


def mask(graph):
    half = graph.add("SolidMask", value=0.5, width=64, height=64)
    return beside_another(graph, "ConditioningSetMask", mask=half)


def area(graph):
    return beside_another(graph, "ConditioningSetArea", width=64, height=64, strength=0.6)


@pytest.mark.parametrize(
    ("family", "node"),
    [("flux", redux), ("flux", concat), ("chroma", concat), ("chroma", mask), ("chroma", area)],
)
def test_stock_nodes_work_after_a_conditioning_for_each_image(server, family, node):
    graph = Stock.of(server, family)
    latent, change = graph.latent(3), node(graph)
    mixed = graph.mix_prompt(latent, prompt="a cook", mix=MIX)
    cast = graph.cast(latent, mix=MIX)
    rewritten = graph.add("EvenhandRewritePrompt", clip=graph.clip, cast=cast, prompt="a cook")
    listed, batched, *typed = server.lists(
        graph,
        graph.sample(change(mixed), output(mixed, 1), cfg=2.0),
        graph.sample(change(rewritten), latent, cfg=2.0),
        *each_as_typed(graph, latent, change),
    )
    assert_each_image(listed, typed)
    assert_each_image(batched, typed)


@pytest.mark.parametrize(("strength", "kind"), [(1.0, "multiply"), (0.5, "attn_bias")])
def test_mute_keeps_reduxs_tokens_on_either_side_of_it(server, strength, kind):
    graph = Stock.of(server, "flux")
    styled = redux(graph, strength, kind)
    shared = {"table": graph.table(), "cast": graph.cast(graph.latent(2)), "tokens": "mute"}

    def muted(conditioning):
        return graph.add("EvenhandApplyCast", conditioning=conditioning, **shared)

    before, after = server.values(
        graph, muted(styled(graph.encode())), styled(muted(graph.encode()))
    )
    assert before[0][0].shape[1] == 512 + 729
    assert same(before, after)


@pytest.mark.parametrize("family", LANGUAGE_MODELS)
def test_rice_writes_inside_the_users_turn(server, family):
    graph = Stock.of(server, family)
    recipe = {"attributes": "age: young, old", "concepts": "cook", "templates": "the {concept}"}
    inputs = {"cast": graph.cast(graph.latent(2), mix="age: young, old"), "prompt": "the pilot"}
    rice = graph.add("EvenhandFitRice", clip=graph.clip, **recipe)
    steered = graph.add("EvenhandApplyRice", clip=graph.clip, rice=rice, **inputs)
    mixed = graph.mix_prompt(graph.latent(2), prompt="a cook", mix="age: young, old", method="rice")
    (((tokens, options),),), (((written, _),),), (((plain, _),),), images = server.lists(
        graph,
        steered,
        graph.encode("the old cook"),
        graph.encode("the pilot"),
        graph.sample(mixed, output(mixed, 1)),
    )
    first = 0 if family == "qwen_image" else 3  # <|im_start|>user\n, unless the host drops it
    assert torch.equal(tokens[1, :first], plain[0, :first])
    for row in range(first + 2, first + 5):  # after "the pilot", and before <|im_end|>
        torch.testing.assert_close(tokens[1, row], written[0, first + 1])
    assert torch.equal(tokens[1, first + 5 : first + 9], plain[0, first + 2 : first + 6])
    assert tokens.shape[1] == (512 if family == "flux2" else plain.shape[1] + 3)
    assert options.get("attention_mask", tokens).shape[1] == tokens.shape[1]
    assert [bool(image["samples"].isfinite().all()) for image in images] == [True, True]


@pytest.mark.parametrize(
    ("family", "method", "name"),
    [
        ("z_image", "table", "Z-Image"),
        ("qwen_image", "table", "Qwen-Image"),
        ("flux2", "table", "FLUX.2"),
        ("chroma", "table", "Chroma"),
        ("anima", "rice", "Anima"),
        ("longcat", "rice", "LongCat"),
        ("hidream_o1", "rice", "HiDream-O1"),
    ],
)
def test_a_method_that_cannot_work_names_one_that_can(server, family, method, name):
    graph = Stock.of(server, family)
    with pytest.raises(HostError, match=f"{name}.*the method `words`"):
        server.values(graph, graph.mix_prompt(graph.latent(2), method=method))


@pytest.mark.parametrize("node", ["Mix Prompt", "Apply Cast", "Steer", "Apply Method"])
def test_a_table_on_fluxs_encoders_is_refused_by_chroma(server, node):
    graph = Stock.of(server, "flux")
    file = server.base / "models/diffusion_models/any name.safetensors"
    file.parent.mkdir(exist_ok=True)
    save_file({"distilled_guidance_layer.norms.0.scale": torch.ones(1)}, file)
    graph.model = graph.add("KitThinDenoiser", family="chroma", unet_name=file.name)
    latent = graph.latent(1)
    links = {"conditioning": graph.encode(), "table": graph.table()}
    if node == "Mix Prompt":
        steered = graph.mix_prompt(latent, mix="age: old", method="table")
        latent = output(steered, 1)
    elif node == "Apply Method":
        links = {"model": graph.model, "clip": graph.clip, "cast": graph.cast(latent)}
        steered = graph.add("EvenhandApplyMethod", method="table", **links)
    elif node == "Steer":
        steered = graph.add("EvenhandSteer", **links)
    else:
        steered = graph.add("EvenhandApplyCast", cast=graph.cast(latent), **links)
    guided = graph.add("FluxGuidance", conditioning=steered)
    with pytest.raises(HostError, match=r"Chroma, which ignores the pooled vector.*`words`"):
        server.values(graph, graph.sample(guided, latent))
