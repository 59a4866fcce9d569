"""Uses the editor as a person does: by the menu, the keyboard and the Run button."""

import json

from .server import HostError

MIXER = "app.graph.findNodesByType('EvenhandPromptText')[0]"
_RUN = """() => new Promise(done => {
    const ended = ({type, detail}) => done(type == "execution_error" ? detail.exception_message : null);
    for (const kind of ["execution_error", "execution_success"]) app.api.addEventListener(kind, ended);
    app.queuePrompt(0).then(() => {
        if (Object.keys(app.lastNodeErrors ?? {}).length) done(JSON.stringify(app.lastNodeErrors));
    });
})"""


def open_template(page, workflow):
    """As the Templates menu does, which fits the view to the graph."""
    page.evaluate(
        "w => app.loadGraphData(w, true, true, `template ${Math.random()}`, {openSource: 'template'})",
        workflow,
    )


def choose_in_menu(page, node_id, item):
    place = """id => {
        const node = app.canvas.graph.getNodeById(id);
        app.canvas.ds.scale = 1;
        app.canvas.ds.offset[0] = 500 - node.pos[0];
        app.canvas.ds.offset[1] = 300 - node.pos[1];
        app.canvas.draw(true, true);
        return [...app.canvasPosToClientPos([node.pos[0] + 60, node.pos[1] - 12])];
    }"""
    page.mouse.click(*page.evaluate(place, node_id), button="right")
    page.get_by_role("menuitem", name=item, exact=True).click(timeout=10_000)


def menu_of(page, node_id):
    """The items that extensions add."""
    script = "id => app.collectNodeMenuItems(app.canvas.graph.getNodeById(id)).map(i => i?.content)"
    return [item for item in page.evaluate(script, node_id) if item]


def set_values(page, node, **values):
    script = f"([name, value]) => {node}.widgets.find(w => w.name == name).value = value"
    for pair in values.items():
        page.evaluate(script, list(pair))


def notes_of(page, node, holding):
    """The text in a node's box, once it holds those words."""
    box = f"{node}.widgets.find(w => w.name == 'notes').element.value"
    page.wait_for_function(f"words => {box}.includes(words)", arg=holding)
    return page.evaluate(box)


def run(page):
    if error := page.evaluate(_RUN):
        raise HostError(error)


def would_queue(page):
    """Presses Run, and gives the graph that the editor sends, which goes no further."""
    sent = []

    def keep(route):
        if route.request.method != "POST":  # the editor also asks there how long the queue is
            route.fallback()
            return
        sent.append(json.loads(route.request.post_data)["prompt"])
        route.fulfill(json={"prompt_id": "kept", "number": 0, "node_errors": {}})

    page.route("**/api/prompt", keep)
    try:
        page.evaluate("app.queuePrompt(0)")
    finally:
        page.unroute("**/api/prompt")
    return sent[0]


def undo(page):
    page.evaluate("app.extensionManager.command.execute('Comfy.Undo')")
