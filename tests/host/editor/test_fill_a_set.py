"""Filling a set in the real editor, and overruling the reader there."""

import json
import os
import uuid
from collections import Counter

from playwright.sync_api import expect

from evenhand import audit
from evenhand.eval.pictures import Picture, open_image
from evenhand.sandbox.scenes.reader import ScenesReader
from evenhand.sets.folder import SetFolder
from support import using
from support.examples import shipped
from support.graphs import Stock, register_kit_readers
from support.patches import LOOKS, MIX
from support.sets import looks_in_folder, painting
from support.using import MIXER

PICTURES = int(os.environ.get("EVENHAND_PICTURES", 8))
KEEP = "app.graph.findNodesByType('EvenhandKeep')[0]"
_IN_VIEW = f"""() => {{
    const keep = {KEEP};
    keep.pos = [5000, 0];
    keep.setSize([600, 1000]);
    app.canvas.ds.scale = 0.7;
    [app.canvas.ds.offset[0], app.canvas.ds.offset[1]] = [-4500, 220];
    app.canvas.setDirty(true, true);
}}"""


def open_graph(server, page, graph):
    register_kit_readers(server)
    page.evaluate("app.refreshComboInNodes()")
    name = uuid.uuid4().hex
    page.evaluate("([nodes, name]) => app.loadApiJson(nodes, name)", [graph.nodes, name])
    page.wait_for_function(f"app.extensionManager.workflow.activeWorkflow.filename == '{name}'")
    page.evaluate(_IN_VIEW)


def press(page, name):
    page.locator(".evenhand-board").get_by_role("button", name=name).first.click()


def status(page, holding, seconds=60):
    shown = page.locator(".evenhand-board .status")
    expect(shown).to_contain_text(holding, timeout=1000 * seconds)
    return shown.inner_text()


def folder_of(server, name):
    return server.base / "output/evenhand/sets" / name


def test_one_press_fills_a_set_from_a_subgraph_and_writes_the_report(server, page):
    """`EVENHAND_PICTURES` is its size. The reader `scenes` judges, and takes no part in choosing."""
    Stock.of(server, "scenes")
    page.evaluate("app.refreshComboInNodes()")
    using.open_template(page, shipped("06_try_one_click"))
    using.choose_in_menu(page, 100, "Mix this prompt")
    using.set_values(page, MIXER, count=PICTURES, at_once=max(4, PICTURES // 6), base_seed=1)
    using.set_values(page, MIXER, filename_prefix="all drawn/nurse")
    using.choose_in_menu(page, page.evaluate(f"{MIXER}.id"), "Keep a set")
    named = page.evaluate(f"{MIXER}.widgets.find(widget => widget.name == 'set').value")
    assert named.startswith("all_drawn_nurse_20")
    using.set_values(page, MIXER, set="one press")  # a name with no date, since the seeds follow it
    press(page, "Fill the set")
    status(page, "The set is full", seconds=30 * PICTURES)
    using.notes_of(page, "app.graph.findNodesByType('EvenhandReport')[0]", f"{PICTURES}")
    expect(page.locator(".evenhand-board .tile.kept")).to_have_count(PICTURES)

    folder = folder_of(server, "one press")
    in_role, shares = 0, Counter()
    for file in folder.glob("*.png"):
        labels = [
            each.label for each in ScenesReader().read(Picture(open_image(file))).beliefs.values()
        ]
        in_role += "_{}-{}_".format(*labels) in file.name
        shares.update(labels[:2])
    words = audit(server.base / "output/all drawn").whole.summary.hit_rate
    print(f"{in_role} of {PICTURES} in their role; {dict(shares)}")
    print(f"{words.total} drawn; h = {words.share:.3f} allows {1.05 * PICTURES / words.share:.1f}")
    hits = audit(folder).whole.summary.hit_rate
    assert (hits.count, hits.total) == (in_role, PICTURES)
    assert words.total == len(SetFolder(folder).look().stored.entries)
    assert in_role >= 0.85 * PICTURES


def test_it_stops_at_the_budget_and_the_user_has_the_last_word(server, page):
    open_graph(server, page, painting("stubborn", never="azure", keep={"budget": 11}))
    press(page, "Fill the set")
    assert status(page, "missed it in 7 of 7").splitlines() == [
        "The budget of 11 pictures is spent. Still missing:",
        "Unmet: 2 x azure. The model missed it in 7 of 7 tries, mostly: read as scarlet.",
    ]
    folder = folder_of(server, "stubborn")
    assert len(list(folder.rglob("*.png"))) == 11
    board = page.locator(".evenhand-board")
    expect(board.locator(".tile.open")).to_have_text(["azure", "azure"])
    page.wait_for_function(
        "[...document.querySelectorAll('.tile.kept img')].every(i => i.naturalWidth)"
    )

    press(page, "Accept")
    expect(board.locator(".headline")).to_have_text("stubborn. 5 of 6 pictures kept")
    press(page, "Turn down")
    expect(board.locator(".tile.open")).to_have_text(["scarlet", "azure"])
    expect(board.locator(".tile.turned-down").last).to_contain_text("scarlet: by you")
    next(folder.glob("*emerald*")).unlink()
    expect(board.locator(".tile.open")).to_have_count(3)
    using.notes_of(page, MIXER, "The next queue makes 3 pictures.")


def test_stop_cancel_and_another_tab_interrupt_it_and_it_goes_on(server, page):
    open_graph(server, page, painting("paused", 12, at_once=2, seconds=0.5))
    press(page, "Fill the set")
    press(page, "Stop")
    status(page, "Stopped.")
    folder = folder_of(server, "paused")
    assert 0 < len(looks_in_folder(folder)) < 12

    press(page, "Fill the set")
    server.wait_until_in("KitPaint")
    server.fetch("/interrupt", {})
    status(page, "The last queue did not finish")

    press(page, "Fill the set")
    page.evaluate("window.filling = app.extensionManager.workflow.activeWorkflow")
    using.open_template(page, shipped("01_install_sample_model"))
    page.wait_for_timeout(4000)
    newest = json.loads(server.fetch("/history?max_items=1"))
    assert "EvenhandInstallModel" not in json.dumps(newest)
    page.evaluate("app.loadGraphData(filling.activeState, true, true, filling)")
    status(page, "The set is full")
    assert looks_in_folder(folder) == sorted(LOOKS * 4)


def test_a_workflow_that_repeats_its_picture_is_not_run_for_ever(server, page):
    graph = painting("", keep={"set": "repeats", "mix": MIX, "count": 30})
    del graph.nodes["1"], graph.nodes["3"]["inputs"]["cast"]
    graph.nodes["2"]["inputs"] |= {"prompt": "azure", "seed": 1}
    open_graph(server, page, graph)
    painter = "app.graph.findNodesByType('KitPaint')[0]"
    using.set_values(page, painter, control_after_generate="fixed")
    press(page, "Fill the set")
    status(page, "The workflow repeats its pictures")
    assert looks_in_folder(folder_of(server, "repeats")) == ["azure"]
