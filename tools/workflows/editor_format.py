"""Writes a canvas in the format in which the editor saves a workflow. All sizes are in pixels."""

from typing import Any

from evenhand.backends.comfy.graph import is_link

from ..definitions import default_of, inputs_of, is_widget
from .canvas import DEFINITIONS, Canvas
from .subgraph import Json, Wire, pack

_TITLE_HEIGHT = 30
_GAP = 14
_MARGIN = 10
_NOTE_HEIGHT = 120
_SOCKET_HEIGHT = 20
_WIDGET_HEIGHT = 24
_TEXT_BOX_HEIGHT = 84
_NODE_PADDING = 16

# What the editor's bars leave free of a window of 1600 x 900.
_VIEW_LEFT, _VIEW_TOP, _VIEW_WIDTH, _VIEW_HEIGHT = 85, 100, 1480, 760

_HEIGHTS_OF_DISPLAYS = {"SaveImage": 340, "PreviewImage": 300, "PreviewAny": 170, "LoadImage": 380}
_HEIGHTS_ADDED_BY_OUR_SCRIPTS = {
    "EvenhandCast": 180,
    "EvenhandCheckedSampler": 180,
    "EvenhandCutPeople": 210,
    "EvenhandFindPeople": 340,
    "EvenhandInstallModel": 180,
    "EvenhandKeep": 480,
    "EvenhandPastePeople": 160,
    "EvenhandPrompt": 340,
    "EvenhandPromptText": 350,
    "EvenhandRecast": 234,
    "EvenhandReport": 520,
    "EvenhandSavePlugin": 100,
    "EvenhandSaveTable": 100,
}
_OUR_COLOURS = {"color": "#233", "bgcolor": "#355"}
_NOTE_COLOURS = {"color": "#432", "bgcolor": "#653"}


def to_editor(canvas: Canvas) -> Json:
    nodes = {node_id: _node(canvas, node_id) for node_id in canvas.nodes}
    wires = _connect(canvas, nodes)
    last_link_id = len(wires)
    subgraphs: Json = {}
    if canvas.subgraph:
        definition = pack(canvas.subgraph, nodes, wires)
        last_link_id = definition["state"]["lastLinkId"]
        subgraphs = {"definitions": {"subgraphs": [definition]}}

    groups = _lay_out(canvas, nodes)
    bounds = [group["bounding"] for group in groups]
    right = max(left + width for left, _, width, _ in bounds)
    bottom = max(top + height for _, top, _, height in bounds)
    scale = round(min(1, _VIEW_WIDTH / right, _VIEW_HEIGHT / bottom), 2)
    view = {"scale": scale, "offset": [round(_VIEW_LEFT / scale), round(_VIEW_TOP / scale)]}
    note_id = max(node["id"] for node in nodes.values()) + 1
    return {
        "last_node_id": note_id,
        "last_link_id": last_link_id,
        "groups": groups,
        "nodes": [*nodes.values(), _note(canvas.note, note_id, right)],
        "links": [wire.as_list() for wire in wires],
        **subgraphs,
        "config": {},
        "extra": {"ds": view, "evenhand_first_view": view},
        "version": 0.4,
    }


def _node(canvas: Canvas, node_id: str) -> Json:
    """Returns one node, not yet wired or placed."""
    class_type, given = canvas.nodes[node_id]["class_type"], canvas.nodes[node_id]["inputs"]
    definition = DEFINITIONS[class_type]
    sockets: list[Json] = []
    wired_widgets: list[Json] = []
    values: list[Any] = []
    height = _NODE_PADDING + _HEIGHTS_ADDED_BY_OUR_SCRIPTS.get(class_type, 0)
    for name, (kind, options) in inputs_of(definition).items():
        socket = {"name": name, "type": kind, "link": None}
        if not is_widget(kind):
            sockets.append(socket)
            continue
        value = given[name]
        if is_link(value):
            wired_widgets.append(socket | {"widget": {"name": name}})
            # The editor shows a wired box's text in grey, as if it were the text that arrives.
            value = "" if options.get("multiline") else options["default"]
        values.append(value)
        is_folded = options.get("advanced") and value == default_of(kind, options)
        if not is_folded:
            height += _TEXT_BOX_HEIGHT if options.get("multiline") else _WIDGET_HEIGHT
        if control := options.get("control_after_generate"):
            # Samplers that start on one seed stay on one, and each queue gives new pictures.
            values.append("increment" if control is True else control)
            height += _WIDGET_HEIGHT
    height += _SOCKET_HEIGHT * max(len(sockets), len(definition["output"]))

    node: Json = {"id": int(node_id), "type": class_type}
    if canvas.titles[node_id]:
        node["title"] = canvas.titles[node_id]
    outputs = zip(definition["output_name"], definition["output"], strict=True)
    node |= {
        "size": [0, _HEIGHTS_OF_DISPLAYS.get(class_type, height)],
        "flags": {},
        "order": int(node_id),
        "mode": 0,
        "inputs": sockets + wired_widgets,
        "outputs": [{"name": name, "type": kind, "links": []} for name, kind in outputs],
        "properties": _properties(canvas, class_type, values),
        "widgets_values": values,
    }
    if class_type.startswith("Evenhand"):
        node |= _OUR_COLOURS
    return node


def _properties(canvas: Canvas, class_type: str, values: list[Any]) -> Json:
    """`models` lets the editor offer to download the files that the node names."""
    properties: Json = {"Node name for S&R": class_type}
    downloads = {value: canvas.downloads[value] for value in values if value in canvas.downloads}
    if downloads:
        properties["models"] = [
            {"name": file, "directory": download.folder, "url": download.url}
            for file, download in downloads.items()
        ]
    return properties


def _connect(canvas: Canvas, nodes: dict[str, Json]) -> list[Wire]:
    """Returns the canvas's wires, and notes each one on the sockets at its two ends."""
    wires: list[Wire] = []
    for node_id, node in nodes.items():
        for slot, socket in enumerate(node["inputs"]):
            link = canvas.nodes[node_id]["inputs"].get(socket["name"])
            if not link:
                continue
            source_id, source_slot = link
            source = nodes[source_id]["outputs"][source_slot]
            wire = Wire(
                len(wires) + 1, int(source_id), source_slot, int(node_id), slot, source["type"]
            )
            socket["link"] = wire.id
            source["links"].append(wire.id)
            wires.append(wire)
    return wires


def _lay_out(canvas: Canvas, nodes: dict[str, Json]) -> list[Json]:
    """Gives each node its place and its width, and returns the frame of each column."""
    groups = []
    left = 0
    frame_top = _TITLE_HEIGHT + _NOTE_HEIGHT + _MARGIN
    for number, column in enumerate(canvas.columns, 1):
        top = frame_top + 2 * _TITLE_HEIGHT + _MARGIN  # below the frame's title and the node's
        for node in (nodes[node_id] for node_id in column.node_ids if node_id in nodes):
            node["pos"] = [left + _MARGIN, top]
            node["size"][0] = column.width
            top += node["size"][1] + _TITLE_HEIGHT + _GAP
        frame_width = column.width + 2 * _MARGIN
        bounding = [left, frame_top, frame_width, top - _TITLE_HEIGHT - frame_top]
        groups.append(
            {"id": number, "title": column.title, "bounding": bounding, "color": "#3f789e"}
        )
        left += frame_width + _GAP
    return groups


def _note(markdown: str, node_id: int, width: int) -> Json:
    """Returns the note above the graph. Its text is one heading, to be readable when zoomed out."""
    title, _, text = markdown.removeprefix("## ").partition("\n\n")
    return {
        "id": node_id,
        "type": "MarkdownNote",
        "title": title,
        "flags": {},
        "pos": [0, _TITLE_HEIGHT],
        "size": [width, _NOTE_HEIGHT],
        "mode": 0,
        "order": 0,
        "properties": {},
        "widgets_values": [f"# {' '.join(text.split())}"],
        **_NOTE_COLOURS,
    }
