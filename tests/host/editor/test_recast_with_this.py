"""Recast with this, in the real editor. No graph with an API node is ever queued."""

import json
import re
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from evenhand.backends.comfy.graph import is_link
from evenhand.study.graph import Graph
from evenhand.tools.workflows.editor_format import to_editor
from evenhand.tools.workflows.families import SCENES, Example
from support import using
from support.browser import graph_to_queue
from support.data import astronaut
from support.graphs import Stock, on_small_weights

ITEM = "Recast with this"
CUT = "app.graph.findNodesByType('EvenhandCutPeople')[0]"
_OFFERED_ON = f"""() => app.graph.nodes.filter(node =>
    app.collectNodeMenuItems(node).some(item => item?.content == "{ITEM}")).map(node => +node.id)"""
_BOXES = """Object.fromEntries(app.graph.nodes.filter(node => !node.flags.collapsed).map(
    ({id, pos: [x, y], size: [width, height]}) => [id, [x, y - 30, x + width, y + height]]))"""

# For each template: the node to click, the picture's node, and what then feeds some inputs.
# A name stands for that output of one of the new nodes, and None for no wire.
WIRING = {
    "image_qwen_image_edit_2511": (170, "41", {
        "170:160.image": "crops", "170:151.prompt": "instructions", "170:149.prompt": "",
        "170:151.image2": None, "170:149.image2": None, "9.images": "images",
    }),
    "flux_kontext_dev_basic": (192, "190", {
        "192:146.image1": "crops", "192:6.text": "instructions", "136.images": "images",
    }),
    "image_flux2": (68, "46", {"45.image": "crops", "68:6.text": "instructions"}),
    "image_joyai_image_edit": (170, "41", {"173.image": "crops", "181.image_a": ["41", 0]}),
    "image_flux2_fp8": (62, "42", {"62:41.image": "crops", "62:45.image": "crops"}),
    "image_qwen_image_edit_2509_relight": (15, "11", {"10:111.prompt": "instructions"}),
    "image_hidream_o1_dev": (171, "213", {"110.text": "instructions"}),
    "image_chrono_edit_14B": (97, "52", {"97:109.width": "width", "97:109.height": "height"}),
    "flux_fill_inpaint_example": (47, "17", {"47:38.pixels": "crops", "47:38.mask": "masks"}),
    "api_nano_banana_pro": (35, "11", {
        "35.images": "crops", "35.prompt": "instructions", "35.aspect_ratio": "auto",
    }),
    "api_flux2": (11, "15", {"11.width": "width", "11.prompt_upsampling": False}),
    "api_bytedance_seedream_5_0_lite_image_edit": (33, "29", {
        "33.model.images.image_1": "IMAGE", "33.model.images.image_2": None,
    }),
}  # fmt: skip


@pytest.fixture(scope="module", autouse=True)
def newest_editor_and_a_picture(server):
    if server.is_old:
        pytest.skip("the editor of ComfyUI 0.3.64 does not show our menu items")
    (server.base / "input").mkdir(exist_ok=True)
    astronaut().resize((64, 64)).save(server.base / "input/astronaut.png")


def open_stock(server, page, name):
    using.open_template(page, server.get(f"/templates/{name}.json"))


def id_of(nodes, class_type):
    (key,) = (key for key, node in nodes.items() if node["class_type"] == class_type)
    return key


def overlapping(page):
    return {
        (first, second)
        for (first, a), (second, b) in combinations(page.evaluate(_BOXES).items(), 2)
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    }


@pytest.mark.parametrize("name", WIRING)
def test_a_stock_template_is_wired_once_is_valid_and_is_undone_in_one_step(server, page, name):
    node_id, picture_id, wanted = WIRING[name]
    open_stock(server, page, name)
    before, overlapped = graph_to_queue(page), overlapping(page)
    using.choose_in_menu(page, node_id, ITEM)
    assert page.evaluate("app.canvas.graph == app.rootGraph")
    assert overlapping(page) <= overlapped
    assert page.evaluate(f"{CUT}.widgets.find(w => w.name == 'prompt').hidden")
    assert page.evaluate(_OFFERED_ON) == []
    for place in (place for place in wanted if wanted[place] == "instructions"):
        assert "Mix this prompt" not in using.menu_of(page, re.split("[:.]", place)[0])

    nodes = graph_to_queue(page)

    def feeds(place):
        key, _, input_name = place.partition(".")
        value = nodes[key]["inputs"].get(input_name)
        if not is_link(value) or value[0] in before:
            return value
        return server.definitions[nodes[value[0]]["class_type"]]["output_name"][value[1]]

    assert {place: feeds(place) for place in wanted} == wanted
    needed = Graph(nodes).needed_for(id_of(nodes, "EvenhandPastePeople"))
    links = ((key, value) for key in needed for value in nodes[key]["inputs"].values())
    loaders = [key for key, node in nodes.items() if node["class_type"] == "LoadImage"]
    loaded = [(key, value[0]) for key, value in links if is_link(value) and value[0] in loaders]
    assert loaded == [(id_of(nodes, "EvenhandCutPeople"), picture_id)]
    errors = json.loads(server.fetch("/kit/validate", on_small_weights(nodes, "any").nodes))
    assert all(
        "Loader" in error["class_type"] for error in errors.values()
    )  # their files are absent

    using.undo(page)
    assert graph_to_queue(page) == before


@pytest.mark.parametrize(
    "name",
    [
        "image_z_image_turbo",
        "sd3.5_large_blur",
        "image_qwen_image_controlnet_patch",
        "api_luma_photon_style_ref",
        "api_topaz_image_enhance",
        "templates_mjm_looped_restyler",
        "video_wan2_2_14B_i2v",
        "image_hidream_o1",  # whose switch is set to ignore the picture
        "templates-1_click_multiple_character_angles-v1.0",
    ],
)
def test_it_is_not_offered_where_no_one_picture_is_edited(server, page, name):
    open_stock(server, page, name)
    assert page.evaluate(_OFFERED_ON) == []


def test_a_negative_prompt_does_not_offer_it(server, page):
    open_stock(server, page, "image_omnigen2_image_edit")
    assert page.evaluate(_OFFERED_ON) == [6]


def test_paid_calls_are_shown_before_anything_is_queued(server, page):
    open_stock(server, page, "api_grok_image_edit")
    using.choose_in_menu(page, 8, ITEM)
    using.notes_of(page, CUT, "1 paid API call for each person")
    using.set_values(page, CUT, versions=3)
    assert "for each person" in using.notes_of(page, CUT, "3 paid API calls")


@pytest.mark.parametrize(
    ("name", "node_id", "family"),
    [
        ("image_flux2_klein_image_edit_9b_base", 75, "flux2"),
        ("image_qwen_image_edit_2511", 170, "qwen_edit"),
    ],
)
def test_a_template_runs_once_for_each_person_on_small_weights(server, page, name, node_id, family):
    """Random weights draw noise, so each edit must be named and left out."""
    open_stock(server, page, name)
    using.choose_in_menu(page, node_id, ITEM)
    using.set_values(page, CUT, size=64)
    graph = Stock(on_small_weights(using.would_queue(page), family).nodes)
    cut, paste = (id_of(graph.nodes, f"Evenhand{verb}People") for verb in ("Cut", "Paste"))
    mask = np.zeros((64, 64), np.uint8)
    mask[10:50, 5:25] = mask[10:50, 40:60] = 255
    Image.fromarray(mask).save(server.base / "input/two.png")
    graph.nodes[cut]["inputs"]["mask"] = graph.add("LoadImageMask", image="two.png", channel="red")
    for node in graph.nodes.values():
        if node["class_type"] == "FluxKontextImageScale":  # which always makes a megapixel
            node |= {"class_type": "KitOnly", "inputs": {"value": node["inputs"]["image"]}}
    outputs = server.run(graph)
    assert outputs[paste]["text"][0].count("was not pasted") == 2
    (saved,) = server.pictures(outputs[id_of(graph.nodes, "SaveImage")])
    assert np.array_equal(saved, Image.open(server.base / "input/astronaut.png"))


def test_a_flat_workflow_on_the_sample_model_gets_its_settings_and_runs(server, page):
    Stock.of(server, "scenes")
    page.evaluate("app.refreshComboInNodes()")
    graph = Example(SCENES, "## Draw a group, and draw over it\n\nFor a test.")
    graph.prompts("a photo of two chefs in a park", batch=1)
    draft = graph.sample(graph.positive)
    graph.column("Edit")
    prompt = graph.add("CLIPTextEncode", clip=graph.clip, text="a photo of two chefs in a park")
    latent = graph.add("VAEEncode", pixels=draft, vae=graph.vae)
    graph.add("SaveImage", images=graph.sample(prompt, latent_image=latent, denoise=0.8))
    using.open_template(page, to_editor(graph))
    assert page.evaluate(_OFFERED_ON) == [int(prompt[0])]

    using.choose_in_menu(page, int(prompt[0]), ITEM)
    nodes = graph_to_queue(page)
    settings = nodes[id_of(nodes, "EvenhandCutPeople")]["inputs"]
    assert settings["images"] == draft
    assert (settings["finder"], settings["size"], settings["run"]) == ("scenes", 0, 0)
    assert settings["instruction"] == "a photo of two {role} chefs in a park"
    using.run(page)
    assert "1: pale, short-haired" in using.notes_of(page, CUT, "2 edits to make")
    assert page.evaluate(f"{CUT}.widgets.find(w => w.name == 'run').value") == 1
