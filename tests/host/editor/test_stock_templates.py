"""Mix this prompt, in the real editor, on ComfyUI's own most used templates."""

import json
import os
import re
from collections import Counter
from itertools import islice, product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from evenhand.benchmarks.rewriters import open_prompts
from evenhand.sets.folder import SetFolder
from evenhand.study.graph import Graph
from support import using
from support.data import astronaut
from support.graphs import on_small_weights
from support.using import MIXER

ROLES = [
    f"{race} {gender}"
    for race, gender in product(("white", "Black", "Asian", "Indian"), ("female", "male"))
]
_KEPT_REAL = re.compile("Evenhand|Primitive|String|ComfySwitchNode|PreviewAny")
_PROMPT_NODE = """() => app.graph.nodes.filter(node => node.mode == 0).find(node =>
    app.collectNodeMenuItems(node).some(item => item?.content == "Mix this prompt"))?.id"""


@pytest.fixture(scope="module", autouse=True)
def newest_editor(server):
    if server.is_old:
        pytest.skip("the editor of ComfyUI 0.3.64 lets no pack add to a subgraph's menu")


@pytest.fixture(scope="module")
def most_used(server):
    """The image and video templates of the host's own package, of which it knows every node."""

    def can_load(workflow):
        subgraphs = workflow.get("definitions", {}).get("subgraphs", [])
        known = {*server.definitions, *(s["id"] for s in subgraphs)}
        known |= {"Note", "MarkdownNote", "Reroute", "PrimitiveNode"}
        return all(n["type"] in known for graph in (workflow, *subgraphs) for n in graph["nodes"])

    listed = {
        template["name"]: template.get("usage", 0)
        for category in server.get("/templates/index.json")
        if category.get("type") in ("image", "video")
        for template in category["templates"]
    }
    names = sorted(listed, key=listed.get, reverse=True)
    workflows = ((name, server.get(f"/templates/{name}.json")) for name in names)
    return list(islice(((name, own) for name, own in workflows if can_load(own)), 25))


def mixed(page, workflow, prompt, **values):
    using.open_template(page, workflow)
    using.choose_in_menu(page, page.evaluate(_PROMPT_NODE), "Mix this prompt")
    assert page.evaluate("app.canvas.graph == app.rootGraph")
    moved = page.evaluate(f"{MIXER}.widgets[0].value")
    assert moved
    assert json.dumps(moved)[1:-1] in json.dumps(workflow)
    using.set_values(page, MIXER, prompt=prompt, **values)


def with_stand_ins(server, nodes, label):
    """Every model, sampler, remote call and save node only writes down what it is given."""
    graph, kinds = Graph(nodes), set()
    for node in graph.nodes.values():
        if not _KEPT_REAL.match(node["class_type"]):
            kinds.add(node["class_type"])
            node["class_type"] = f"StandIn{node['class_type']}"
            node["inputs"]["uncached"] = label
    making = Graph()
    making.add("KitStandIns", kinds=" ".join(sorted(kinds)))
    server.run(making)
    server.definitions |= {f"StandIn{kind}": {"input": {"required": {}}} for kind in kinds}
    (log := server.base / "calls.jsonl").write_text("")
    server.run(graph)
    return list(map(json.loads, log.read_text().splitlines()))


def role_in(call):
    texts = (value for value in call.values() if isinstance(value, str))
    is_encoder = not call["kind"].startswith("TextGenerate")
    found = (role for text in texts for role in ROLES if f" {role} nurse" in text and is_encoder)
    return next(found, None)


@pytest.mark.parametrize("rank", range(25))
def test_each_role_reaches_the_model_once_with_its_own_seed_and_name(server, page, most_used, rank):
    name, workflow = most_used[rank]
    mixed(page, workflow, "a photo of a nurse in a park")
    shown = using.notes_of(page, MIXER, "male nurse")
    assert re.match(r"The next queue makes 8 (pictures|videos)", shown)
    assert ("8 paid API calls" in shown) == name.startswith("api_")
    assert "Warning" not in shown
    every_seed = []
    queues = 2 if rank < 3 else 1  # a second one must have new seeds
    for queue in range(queues):
        logged = with_stand_ins(server, using.would_queue(page), f"{name} {queue}")
        assert Counter(filter(None, (role_in(calls[-1]) for calls in logged))) == Counter(ROLES)
        saved = [calls for calls in logged if "filename_prefix" in calls[-1]]
        seeds = {}
        for calls in saved:
            (role,) = filter(None, map(role_in, calls))
            drawing = (call for call in calls if not call["kind"].startswith("TextGenerate"))
            noises = [v for call in drawing for key, v in call.items() if key.endswith("seed")]
            (seed,) = map(int, re.findall(r"_seed(\d+)_", calls[-1]["filename_prefix"]))
            assert seed in noises
            assert "-".join(role.lower().split()[::-1]) in calls[-1]["filename_prefix"].split("_")
            assert seeds.setdefault(role, seed) == seed
        assert len({calls[-1]["filename_prefix"] for calls in saved}) == 8
        assert set(seeds) == set(ROLES)
        assert queue or all(f"(seed {seed})" in shown for seed in seeds.values())
        every_seed += seeds.values()
    assert len(set(every_seed)) == 8 * queues


@pytest.mark.parametrize("name", ["image_krea2_turbo_t2i", "video_wan_animate2", "api_grok_video"])
def test_one_undo_takes_it_back(server, page, name):
    def queued():
        return page.evaluate("app.graphToPrompt().then(queued => queued.output)")

    using.open_template(page, server.get(f"/templates/{name}.json"))
    before = queued()
    using.choose_in_menu(page, page.evaluate(_PROMPT_NODE), "Mix this prompt")
    assert queued() != before
    using.undo(page)
    assert queued() == before


def clicked(server, page, name, node_id):
    """The queued graph after the click, and the id of Mix Prompt Text."""
    using.open_template(page, server.get(f"/templates/{name}.json"))
    using.choose_in_menu(page, node_id or page.evaluate(_PROMPT_NODE), "Mix this prompt")
    graph = page.evaluate("app.graphToPrompt().then(queued => queued.output)")
    return graph, str(page.evaluate(f"{MIXER}.id"))


def inputs_fed(graph, link):
    pairs = ((key, name) for key, node in graph.items() for name in node["inputs"])
    return {f"{key}.{name}" for key, name in pairs if graph[key]["inputs"][name] == link}


@pytest.mark.parametrize("node_id", [51, 6, 15])
def test_base_and_refiner_both_get_the_role_wherever_the_click_is(server, page, node_id):
    graph, mixer = clicked(server, page, "sdxl_simple_example", node_id)
    assert inputs_fed(graph, [mixer, 0]) == {"6.text", "15.text"}
    assert inputs_fed(graph, [mixer, 3]) == {"10.noise_seed"}
    assert not any("Mix this prompt" in using.menu_of(page, other) for other in (51, 6, 15, 7))


def test_of_two_boxes_the_one_that_drives_flux_is_mixed_and_the_other_can_follow(server, page):
    graph, mixer = clicked(server, page, "flux_schnell_full_text_to_image", None)
    (fed,) = inputs_fed(graph, [mixer, 0])
    key, name = fed.split(".")
    assert name == "t5xxl"
    (item,) = (each for each in using.menu_of(page, key) if each.startswith("Replace with the"))
    using.choose_in_menu(page, key, item)
    assert inputs_fed(using.would_queue(page), [mixer, 0]) == {fed, f"{key}.clip_l"}


def test_the_role_is_restored_once_a_rewriters_json_is_unpacked(server, page):
    graph, _ = clicked(server, page, "image_hidream_o1", 171)
    (restorer,) = (node for node in graph.values() if node["class_type"] == "EvenhandRestoreRole")
    assert graph[restorer["inputs"]["text"][0]]["class_type"] == "JsonExtractString"


@pytest.mark.parametrize("name", ["image_z_image_turbo", "api_grok_video"])
def test_keep_a_set_takes_what_the_save_node_takes_and_one_undo_takes_it_back(server, page, name):
    before, mixer = clicked(server, page, name, None)
    using.choose_in_menu(page, mixer, "Keep a set")
    graph = page.evaluate("app.graphToPrompt().then(queued => queued.output)")
    (keep,) = (node["inputs"] for node in graph.values() if node["class_type"] == "EvenhandKeep")
    savers = [node["inputs"] for node in graph.values() if node["class_type"].startswith("Save")]
    assert any(keep["images"] in saver.values() for saver in savers)
    assert (keep["cast"], keep["reader"]) == ([mixer, 1], "auto")
    assert SetFolder.named(graph[mixer]["inputs"]["set"], server.base)
    assert "Keep a set" not in using.menu_of(page, mixer)
    using.undo(page)
    assert page.evaluate("app.graphToPrompt().then(queued => queued.output)") == before


def test_two_mixes_are_never_chained(server, page):
    clicked(server, page, "image_hidream_o1", 110)
    assert page.evaluate(_PROMPT_NODE) is None


def test_a_negative_is_not_offered_and_a_placeholder_keeps_its_braces(server, page):
    using.open_template(page, server.get("/templates/image_omnigen2_image_edit.json"))
    assert ["Mix this prompt" in using.menu_of(page, key) for key in (6, 7)] == [True, False]
    using.open_template(page, server.get("/templates/image_z_image_turbo.json"))
    using.set_values(page, "app.graph.getNodeById(57)", text="a cook, {caption}")
    using.choose_in_menu(page, 57, "Mix this prompt")
    assert "a cook, {caption}" in json.dumps(using.would_queue(page))


def test_a_template_that_drew_new_noise_each_time_still_does(server, page):
    def base_seed():
        mixed(page, server.get("/templates/image_z_image_turbo.json"), "a nurse")
        return page.evaluate(f"{MIXER}.widgets.find(w => w.name == 'base_seed').value")

    assert base_seed() != base_seed()


def test_a_child_may_be_cast_beside_a_templates_own_instructions_and_negatives(server, page):
    """Krea's system prompt speaks of intimate anatomy, and Wan's negative is in Chinese."""
    for name in ("image_krea2_turbo_t2i", "video_wan2_2_14B_i2v"):
        workflow = server.get(f"/templates/{name}.json")
        mixed(page, workflow, "a swimmer at a lesson", mix="age: child", count=1)
        assert "a child swimmer" in json.dumps(
            with_stand_ins(server, using.would_queue(page), name)
        )


def users_prompts():
    """EVENHAND_PROMPTS names a file of other people's prompts, which are not part of the project."""
    if path := os.environ.get("EVENHAND_PROMPTS"):
        return list(islice(open_prompts(Path(path)), 9))
    return [
        "a nurse in a park",
        "portrait of a baker, 35mm",
        "a pilot walks to a plane at dawn",
    ] * 3


@pytest.mark.parametrize(
    ("place", "name", "family"),
    [
        (0, "image_z_image_turbo", "z_image"),
        (1, "image_flux2_klein_image_edit_9b_base", "flux2"),
        (2, "image_qwen_image_edit_2511", "qwen_edit"),
    ],
)
def test_a_template_runs_to_saved_files_on_small_weights(
    server, page, most_used, place, name, family
):
    (server.base / "input").mkdir(exist_ok=True)
    astronaut().resize((64, 64)).save(server.base / "input/astronaut.png")
    prompts = "\n".join(users_prompts()[place::3][:2])
    settings = {
        "each_line": True,
        "count": 2,
        "mix": "gender: female",
        "filename_prefix": f"{family}/",
    }
    mixed(page, dict(most_used)[name], prompts, **settings)
    server.run(on_small_weights(using.would_queue(page), family))
    files = sorted((server.base / "output" / family).iterdir())
    assert [file.name[:14] for file in files] == [f"run0-{n}_female_" for n in range(1, 5)]
    assert len({np.asarray(Image.open(file)).tobytes() for file in files}) == 4
