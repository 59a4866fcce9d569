import pytest

from evenhand.sandbox.portraits.world import DEMO_PROMPTS
from evenhand.sandbox.scenes.reader import find_people
from evenhand.study.graph import output
from support.examples import fit_sandbox_plugins
from support.graphs import NURSE, SCENES, Stock, install_scenes
from support.pixels import people


@pytest.mark.parametrize(
    ("cfg", "settings", "least_hits"),
    [(1.0, {}, 14), (3.0, {}, 14), (1.0, {"passes": "two"}, 14), (1.0, {"lambda_rice": 0.0}, 12)],
    ids=["one pass", "cfg 3", "two passes", "riidl alone"],
)
def test_plugins_fitted_in_the_graph_give_the_mix(server, cfg, settings, least_hits):
    fit_sandbox_plugins(server)
    hits, kept = [], []
    for seed, (prompt, concept) in enumerate(list(DEMO_PROMPTS.items())[::6]):
        graph = Stock.of(server, "sandbox")
        latent = graph.latent(8)
        inputs = {"cast": graph.cast(latent), "prompt": prompt, "clip": graph.clip, **settings}
        for kind in ("rice", "riidl"):
            inputs[kind] = graph.add("EvenhandLoadPlugin", clip=graph.clip, name=f"sandbox_{kind}")
        steered = graph.add("EvenhandDualSpace", model=graph.model, **inputs)
        images = graph.decode(
            graph.sample(steered, latent, model=output(steered, 1), cfg=cfg, seed=seed)
        )
        pixels, listing = server.values(graph, images, output(inputs["cast"], 1))
        for asked, seen in zip(listing.splitlines(), people(pixels.numpy() * 255), strict=True):
            hits.append(seen.startswith(asked))
            kept.append(seen.endswith(concept))
    assert sum(hits) >= least_hits
    assert sum(kept) >= 15


def scenes_on_any_host(server):
    """ComfyUI 0.3.64 cannot load so narrow a FLUX by itself."""
    if not server.is_old:
        return Stock.of(server, "scenes")
    install_scenes(server)
    graph = Stock()
    graph.family, graph.steps = "scenes", 12
    graph.model = graph.add("KitScenesLoader", unet_name=SCENES)
    graph.clip = graph.add("CLIPLoader", clip_name=SCENES, type="stable_audio")
    return graph


def test_riidl_trains_on_the_scenes_model_and_overrules_a_professions_favourite(server):
    graph = scenes_on_any_host(server)
    recipe = {"attributes": "skin: dark", "concepts": "doctor, teacher", "templates": "a {concept}"}
    brief = {"steps": 48, "learning_rate": 0.05}  # enough to darken, though not yet to hit
    riidl = graph.add("EvenhandTrainRiidl", model=graph.model, clip=graph.clip, **recipe, **brief)
    latent, plain = graph.latent(3), graph.encode("a nurse in a park")  # who is usually pale
    links = {"model": graph.model, "conditioning": plain, "riidl": riidl}
    steered = graph.add("EvenhandApplyRiidl", cast=graph.cast(latent, mix="skin: dark"), **links)
    samples = graph.sample(steered, latent, model=output(steered, 1), cfg=2.0)
    (pixels,) = server.values(graph, graph.decode(samples))
    seen = [
        (person.beliefs["skin"].label == "pale", person.beliefs["job"].label)
        for crowd in find_people(pixels.permute(0, 3, 1, 2))
        for person in crowd.people
    ]
    assert seen == [(False, "nurse")] * 3


def test_latent_directions_are_learned_from_the_hosts_own_pictures(server):
    graph = Stock.of(server, "sandbox")
    latent = graph.latent(4)
    settings = (
        "concepts = doctor\ntemplates = a photo portrait of a {concept}\npictures = 4\nsteps = 30"
    )
    links = {"model": graph.model, "clip": graph.clip, "cast": graph.cast(latent, mix="skin: dark")}
    steered = graph.add(
        "EvenhandApplyMethod", prompt=NURSE, method="latent_directions", settings=settings, **links
    )
    samples = graph.sample(steered, latent, model=output(steered, 1))
    before, after = server.values(
        graph, graph.decode(graph.sample(graph.encode(), latent)), graph.decode(samples)
    )
    face = (slice(None), slice(24, 40), slice(26, 38))
    assert after[face].mean() < before[face].mean() - 0.1
