import json
from itertools import combinations
from urllib.parse import unquote

import pytest

from evenhand import NODE_CLASS_MAPPINGS
from evenhand.mix.starters import STARTERS
from support import ROOT, using
from support.browser import editor_without_comfyui, graph_to_queue, load
from support.examples import MEANT, shipped
from support.using import MIXER

V1 = ROOT / "tests/contract/v1"
RELEASED = json.loads((V1 / "examples_api.json").read_text())
RECAST = "app.graph.findNodesByType('EvenhandRecast')[0]"
_ON_SCREEN = """app.graph.nodes.map(({pos: [x, y], size: [width, height]}) =>
    [[x, y - 30], [x + width, y + height]].flatMap(corner => [...app.canvasPosToClientPos(corner)]))"""


@pytest.fixture(scope="module")
def page():
    with editor_without_comfyui() as page:
        yield page


def without_previews(graph):
    """The editor adds its own display widgets to Preview Any."""
    for node in graph.values():
        if node["class_type"] == "PreviewAny":
            node["inputs"] = {"source": node["inputs"]["source"]}
    return graph


@pytest.mark.parametrize("name", MEANT)
def test_an_example_opens_as_the_graph_that_was_meant(page, name):
    using.open_template(page, shipped(name))
    assert without_previews(graph_to_queue(page)) == MEANT[name].queued()
    boxes = page.evaluate(_ON_SCREEN)
    assert not page.evaluate("app.canvas.low_quality")  # below that zoom, the editor draws no text
    assert all(
        left > 55 and top > 90 and right < 1600 and foot < 900 for left, top, right, foot in boxes
    )
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_example_keeps_each_value_under_its_name(page, name):
    opened = load(page, json.loads((V1 / f"examples/{name}.json").read_text()))
    for key, node in RELEASED[name].items():
        assert node["inputs"].items() <= opened[key]["inputs"].items()


def visible_widgets(page, node):
    return page.evaluate(f"{node}.widgets.filter(w => !w.hidden).map(w => w.name)")


def test_recast_opens_with_what_a_first_use_needs(page):
    settings = ["prompt", "mix", "versions", "seed", "steps", "cfg", "run"]
    controls = ["randomize", "run after a queue", "start from", "fold"]
    shown = visible_widgets(page, "LiteGraph.createNode('EvenhandRecast')")
    assert sorted(shown) == sorted([*settings, *controls, "notes"])


def test_cut_people_folds_its_settings_and_makes_choices_in_its_prompt_only(page):
    shown = visible_widgets(page, "LiteGraph.createNode('EvenhandCutPeople')")
    controls = ["increment", "start from", "fold", "notes"]
    assert sorted(shown) == sorted(["mix", "versions", "who", "run", *controls])
    load(page, shipped("07_cut_edit_and_paste"))
    cut = "app.graph.findNodesByType('EvenhandCutPeople')[0]"
    using.set_values(page, cut, prompt="two {nuns|monks}", instruction="{role} {a|b}")
    queued = graph_to_queue(page)[str(page.evaluate(f"{cut}.id"))]["inputs"]
    assert queued["prompt"] in ("two nuns", "two monks")
    assert queued["instruction"] == "{role} {a|b}"


def test_settings_are_folded_until_asked_for_or_changed(page):
    load(page, shipped("03_recast_a_group"))
    assert {"push", "aliases"}.isdisjoint(visible_widgets(page, RECAST))
    page.evaluate(f"{RECAST}.widgets.find(w => w.name == 'fold').callback()")
    assert {"push", "aliases"} <= set(visible_widgets(page, RECAST))
    using.set_values(page, RECAST, push=3)
    load(page, page.evaluate("app.graph.serialize()"))
    assert {"push", "aliases"} & set(visible_widgets(page, RECAST)) == {"push"}


def test_nodes_2_folds_the_same_settings_with_its_own_button(page):
    def use_nodes_2(is_on):
        page.evaluate("on => app.extensionManager.setting.set('Comfy.VueNodes.Enabled', on)", is_on)

    use_nodes_2(True)
    try:
        load(page, shipped("03_recast_a_group"))
        node = page.locator(f"[data-node-id='{page.evaluate(f'{RECAST}.id')}']").first
        node.get_by_text("finder", exact=True).wait_for()  # which the template has changed
        assert not node.get_by_text("push", exact=True).count()
        assert not node.get_by_text("more settings").count()
        node.get_by_text("Show advanced inputs").dispatch_event("click")
        node.get_by_text("push", exact=True).wait_for(state="attached")
    finally:
        use_nodes_2(False)


def test_a_text_box_keeps_its_label(page):
    load(page, shipped("03_recast_a_group"))
    label = page.evaluate(
        f"{RECAST}.widgets.find(w => w.name == 'mix').element.style.backgroundImage"
    )
    assert ">mix<" in unquote(label)


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("diversity", "Mix Prompt Text"),
        ("bias", "Mix Prompt Text"),
        ("wildcard", "Mix Prompt Text"),
        ("audit", "Report"),
        ("replace person", "Recast"),
    ],
)
def test_the_search_box_finds_a_node_by_what_it_is_for(page, typed, wanted):
    page.evaluate("app.extensionManager.command.execute('Workspace.SearchBox.Toggle')")
    page.get_by_role("combobox").fill(typed)
    try:
        page.get_by_role("option").filter(has_text=f"{wanted} (Evenhand)").first.wait_for(
            timeout=5000
        )
    finally:
        page.keyboard.press("Escape")
        page.get_by_role("combobox").wait_for(state="detached")


def test_the_menus_first_level_holds_the_everyday_nodes_alone():
    first_level = {key for key, node in NODE_CLASS_MAPPINGS.items() if node.CATEGORY == "evenhand"}
    everyday = (
        "PromptText Keep Prompt Recast CutPeople PastePeople CheckedSampler Report InstallModel"
    )
    assert first_level == {f"Evenhand{name}" for name in everyday.split()}


def test_a_workflow_of_the_first_release_keeps_each_value_under_its_name(page):
    workflow, meant = (
        json.loads((ROOT / f"tests/contract/v1/{n}.json").read_text())
        for n in ("workflow", "workflow_api")
    )
    opened = load(page, workflow)
    for key, node in meant.items():
        assert opened[key]["class_type"] == node["class_type"]
        assert node["inputs"].items() <= opened[key]["inputs"].items()


@pytest.mark.parametrize("node", ["EvenhandCast", "EvenhandPrompt", "EvenhandPromptText"])
def test_a_new_node_starts_on_increment(page, node):
    widgets = page.evaluate(f"LiteGraph.createNode('{node}').widgets.map(w => [w.name, w.value])")
    run = widgets.index(["run", 0])
    assert [value for _, value in widgets[run : run + 3]] == [0, "increment", 0]


def test_recast_goes_on_with_the_deal_in_a_released_workflow_unless_that_is_turned_off(page):
    def run_of_next_queue():
        return nodes_of(using.would_queue(page), "EvenhandRecast")[0]["run"]

    released = json.loads((V1 / "examples/03_recast_a_group.json").read_text())
    load(page, released)
    assert [run_of_next_queue(), run_of_next_queue()] == [0, 1]
    control = f"{RECAST}.widgets.find(w => w.name == 'run after a queue')"
    page.evaluate(f"{control}.callback({control}.value = 'fixed')")
    saved = json.loads(page.evaluate("JSON.stringify(app.graph.serialize())"))
    load(page, saved)
    assert [run_of_next_queue(), run_of_next_queue()] == [2, 2]
    then, now = (
        next(node["widgets_values"] for node in each["nodes"] if node["type"] == "EvenhandRecast")
        for each in (released, saved)
    )
    assert len(now) == len(then)


def test_a_starting_mix_fills_the_box_and_gives_the_typed_one_back_after_an_undo(page):
    load(page, shipped("02_mix_any_cpu"))
    choose = f"""name => {{
        const [mix, starters] = ["mix", "start from"].map(n => {MIXER}.widgets.find(w => w.name == n));
        starters.callback(name);
        return mix.value;
    }}"""
    using.set_values(page, MIXER, mix="hat: fez")
    census = "United States, 2020 census"
    assert page.evaluate(choose, census) == STARTERS[census]
    load(page, page.evaluate("app.graph.serialize()"))  # as an undo or a change of tab does
    assert page.evaluate(choose, "your own") == "hat: fez"


def test_a_released_mix_prompt_text_keeps_each_value_under_its_name(page):
    values = ["a cook", "hat: fez", 3, 4, "fixed", 5, True, False, "cook", "ignore: x"]
    node = {"id": 1, "type": "EvenhandPromptText", "pos": [0, 0], "size": [400, 400], "flags": {}}
    node |= {"order": 0, "mode": 0, "properties": {}, "widgets_values": values}
    names = "prompt mix count run control shuffle each_line guard subject words".split()
    wanted = dict(zip(names, values, strict=True))
    del wanted["control"]
    opened = load(page, {"nodes": [node], "links": [], "version": 0.4})["1"]["inputs"]
    added = {"filename_prefix": "evenhand", "base_seed": 0, "only": 0}
    added |= {"distinct": False, "same_cast": False, "at_once": 8, "set": ""}
    assert opened == wanted | added


JSON_PROMPT = (
    '{"subject": {"who": "a nurse", "see": "http://a.example // b"}, "tags": ["a|b"], "more": {}}'
)


@pytest.mark.parametrize("kind", ["EvenhandPromptText", "EvenhandPrompt", "EvenhandRecast"])
@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        (JSON_PROMPT, {JSON_PROMPT}),
        (
            '{\n "hat": "a {red|blue} fez"\n}',
            {f'{{\n "hat": "a {c} fez"\n}}' for c in ("red", "blue")},
        ),
        ("a {cook|{old|young} pilot} // note", {"a cook ", "a old pilot ", "a young pilot "}),
        (r"{{sharp}} \{a\|b\} \(x\)", {r"sharp {a|b} \(x\)"}),
    ],
)
def test_a_json_prompt_arrives_whole_and_a_choice_is_still_made(page, kind, typed, sent):
    script = """([kind, typed]) => {
        const node = LiteGraph.createNode(kind);
        const [prompt, run] = ["prompt", "run"].map(n => node.widgets.find(w => w.name == n));
        prompt.value = typed;
        return Array.from({length: 80}, (_, number) => (run.value = number, prompt.serializeValue(node, 0)));
    }"""
    assert set(page.evaluate(script, [kind, typed])) == sent


def nodes_of(queued, kind):
    return [node["inputs"] for node in queued.values() if node["class_type"] == kind]


def queued(page):
    return page.evaluate("app.graphToPrompt().then(queued => queued.output)")


def test_only_a_positive_prompt_box_offers_the_mix_and_only_once(page):
    flat = json.loads((V1 / "mix_prompt.json").read_text())
    load(page, flat)
    assert not any(
        using.menu_of(page, node["id"]).count("Mix this prompt") for node in flat["nodes"]
    )
    load(page, shipped("06_try_one_click"))
    assert "Mix this prompt" in using.menu_of(page, 100)
    using.choose_in_menu(page, 100, "Mix this prompt")
    assert "Mix this prompt" not in using.menu_of(page, 100)


def test_a_prompt_and_a_seed_that_a_subgraph_hides_are_wired_from_inside_it(page):
    load(page, shipped("06_try_one_click"))
    inner = page.evaluate("""() => {
        const {subgraph} = app.graph.getNodeById(100);
        for (const input of [...subgraph.inputs]) subgraph.removeInput(input);
        const encoder = subgraph.nodes.find(node => node.title == "Positive");
        encoder.widgets[0].value = "a chef";
        app.canvas.setGraph(subgraph);
        return encoder.id;
    }""")
    using.choose_in_menu(page, inner, "Mix this prompt")
    graph, mixer = queued(page), str(page.evaluate(f"{MIXER}.id"))
    assert graph[mixer]["inputs"]["prompt"] == "a chef"
    assert graph[f"100:{inner}"]["inputs"]["text"] == [mixer, 0]
    assert nodes_of(graph, "KSampler")[0]["seed"] == [mixer, 3]


def test_each_save_node_keeps_its_own_prefix_with_its_date(page):
    load(page, shipped("06_try_one_click"))
    page.evaluate("""() => {
        const second = LiteGraph.createNode("SaveImage");
        app.graph.add(second);
        second.pos = [1500, 300];
        second.widgets[0].value = "%date:yyyy%/copy";
        app.graph.getNodeById(100).connect(0, second, 0);
    }""")
    using.choose_in_menu(page, 100, "Mix this prompt")
    graph, year = queued(page), page.evaluate("new Date().getFullYear()")
    joined = [graph[save["filename_prefix"][0]]["inputs"] for save in nodes_of(graph, "SaveImage")]
    assert {inputs["string_a"] for inputs in joined} == {"nurse", f"{year}/copy"}
    assert {inputs["string_b"][1] for inputs in joined} == {4}


def test_unwired_seeds_are_shown_before_a_queue_and_wired_from_the_menu(page):
    wanted = load(page, shipped("02_mix_any_cpu"))
    page.evaluate(f"[3, 4].forEach(output => {MIXER}.disconnectOutput(output))")
    using.notes_of(page, MIXER, "Warning: `seeds` is not wired")
    using.choose_in_menu(page, page.evaluate(f"{MIXER}.id"), "Wire seeds and names")
    for kind in ("KSampler", "SaveImage"):
        assert nodes_of(queued(page), kind) == nodes_of(wanted, kind)


def test_the_count_of_pictures_includes_the_workflows_own_batch(page):
    load(page, shipped("02_mix_any_cpu"))
    latent = "app.graph.getNodeById(100).subgraph.findNodesByType('EmptySD3LatentImage')[0]"
    using.set_values(page, latent, batch_size=3)
    assert using.notes_of(page, MIXER, "24 pictures").startswith(
        "The next queue makes 24 pictures."
    )


def test_perceiveds_finder_is_chosen_from_a_list(page):
    load(page, {"nodes": [], "links": [], "version": 0.4})
    kind, value, choices = page.evaluate("""() => {
        const node = LiteGraph.createNode('EvenhandPerceived');
        const {type, value, options} = node.widgets.find(widget => widget.name == 'finder');
        return [type, value, options.values instanceof Function ? options.values() : options.values];
    }""")
    assert (kind, value) == ("combo", "photos")
    assert {"photos", "scenes"} <= set(choices)
