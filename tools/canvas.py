"""Lays a graph out in titled columns, and writes it in the editor's own format."""

from typing import Any

from evenhand.study.graph import Graph, Link, Nodes, is_link

from .definitions import definitions, inputs_of, is_widget
from .packing import Packing, pack

_DEFINITIONS = definitions()
_TITLE, _GAP, _MARGIN = 30, 14, 10
_NOTE, _WINDOW = 120, (1480, 760)  # what the editor's bars leave of 1600 x 900
_DISPLAY_HEIGHTS = {"SaveImage": 340, "PreviewImage": 300, "PreviewAny": 170, "LoadImage": 380}
_ADDED_HEIGHTS = {"EvenhandReport": 520, "EvenhandCast": 180, "EvenhandFindPeople": 80}
_ADDED_HEIGHTS |= dict.fromkeys(("EvenhandSaveTable", "EvenhandSavePlugin"), 100)
_ADDED_HEIGHTS |= dict.fromkeys(("EvenhandInstallModel", "EvenhandCheckedSampler"), 180)
_ADDED_HEIGHTS |= {"EvenhandRecast": 210, "EvenhandPrompt": 340, "EvenhandPromptText": 350}
"""For what the editor's scripts add to a node."""
_OURS = {"color": "#233", "bgcolor": "#355"}


class Canvas(Graph):
    """A graph in which every widget has its value, and every node a place."""

    def __init__(self, note: str, downloads: dict[str, tuple[str, str]]) -> None:
        super().__init__()
        self.note, self.downloads = note, downloads
        self.columns: list[tuple[str, int, list[str]]] = []
        self.titles: dict[str, str] = {}
        self.packing: Packing | None = None

    def column(self, title: str, width: int = 310) -> None:
        self.columns.append((title, width, []))

    def add(self, class_type: str, /, title: Any = "", **inputs: Any) -> Link:
        for name, (kind, options) in inputs_of(_DEFINITIONS[class_type]).items():
            if is_widget(kind) and name not in inputs:
                inputs[name] = options["default"] if "default" in options else kind[0]
        link = super().add(class_type, **inputs)
        self.columns[-1][2].append(link[0])
        self.titles[link[0]] = title
        return link

    def moved(self, link: Link, column: int) -> Link:
        """The node that was last added, now at the foot of an earlier column."""
        self.columns[column][2].append(self.columns[-1][2].pop())
        return link

    def queued(self) -> Nodes:
        """The graph as the editor queues it, with the ids that nodes have inside a subgraph."""
        rename = self.packing.queued_key if self.packing else str
        return {
            rename(key): {
                "class_type": node["class_type"],
                "inputs": {
                    name: [rename(value[0]), value[1]] if is_link(value) else value
                    for name, value in node["inputs"].items()
                },
            }
            for key, node in self.nodes.items()
        }

    def to_editor(self) -> dict[str, Any]:
        nodes = {key: self._node(key) for key in self.nodes}
        links: list[list[Any]] = []
        for key, node in nodes.items():
            for slot, socket in enumerate(node["inputs"]):
                if source := self.nodes[key]["inputs"].get(socket["name"]):
                    socket["link"] = len(links) + 1
                    origin = nodes[source[0]]["outputs"][source[1]]
                    origin["links"].append(socket["link"])
                    ends = [int(source[0]), source[1], int(key), slot]
                    links.append([socket["link"], *ends, origin["type"]])
        last_link, definitions = len(links), {}
        if self.packing:
            subgraph, nodes[self.packing.keys[-1]] = pack(self.packing, nodes, links)
            last_link, definitions = subgraph["state"]["lastLinkId"], {"subgraphs": [subgraph]}
        groups = self._place(nodes)
        width = max(group["bounding"][0] + group["bounding"][2] for group in groups)
        height = max(group["bounding"][1] + group["bounding"][3] for group in groups)
        scale = round(min(1, _WINDOW[0] / width, _WINDOW[1] / height), 2)
        view = {"scale": scale, "offset": [round(85 / scale), round(100 / scale)]}
        title, _, text = self.note.removeprefix("## ").partition("\n\n")
        note = {
            "id": max(node["id"] for node in nodes.values()) + 1,
            "type": "MarkdownNote",
            "title": title,
            "flags": {},
        }
        note |= {
            "pos": [0, _TITLE],
            "size": [width, _NOTE],
            "mode": 0,
            "order": 0,
            "properties": {},
        }
        note |= {
            "widgets_values": [f"# {' '.join(text.split())}"],
            "color": "#432",
            "bgcolor": "#653",
        }
        return {
            "last_node_id": note["id"],
            "last_link_id": last_link,
            "groups": groups,
            "nodes": [*nodes.values(), note],
            "links": links,
            **({"definitions": definitions} if definitions else {}),
            "config": {},
            "extra": {"ds": view, "evenhand_first_view": view},
            "version": 0.4,
        }

    def _node(self, key: str) -> dict[str, Any]:
        kind, given = self.nodes[key]["class_type"], self.nodes[key]["inputs"]
        definition = _DEFINITIONS[kind]
        sockets, linked_widgets, values, height = [], [], [], 0
        for name, (type_, options) in inputs_of(definition).items():
            socket = {"name": name, "type": type_, "link": None}
            if not is_widget(type_):
                sockets.append(socket)
                continue
            linked = isinstance(given[name], list)
            linked_widgets += [socket | {"widget": {"name": name}}] * linked
            values.append(options["default"] if linked else given[name])
            if linked and options.get("multiline"):
                values[-1] = ""  # the editor shows it greyed, as if it were the text that arrives
            if not options.get("folded") or values[-1] != options.get("default", type_[0]):
                height += 84 if options.get("multiline") else 24
            if control := options.get("control_after_generate"):
                # Samplers that start on one seed stay on one, and each queue gives new pictures.
                values.append("increment" if control is True else control)
                height += 24
        height += 20 * max(len(sockets), len(definition["output"])) + 16
        outputs = zip(definition["output_name"], definition["output"], strict=True)
        properties: dict[str, Any] = {"Node name for S&R": kind}
        if files := [value for value in values if value in self.downloads]:
            properties["models"] = [
                {"name": file, "directory": self.downloads[file][0], "url": self.downloads[file][1]}
                for file in files
            ]
        return {
            "id": int(key),
            "type": kind,
            **({"title": self.titles[key]} if self.titles[key] else {}),
            "size": [0, _DISPLAY_HEIGHTS.get(kind, height + _ADDED_HEIGHTS.get(kind, 0))],
            "flags": {},
            "order": int(key),
            "mode": 0,
            "inputs": sockets + linked_widgets,
            "outputs": [{"name": name, "type": type_, "links": []} for name, type_ in outputs],
            "properties": properties,
            "widgets_values": values,
            **(_OURS if kind.startswith("Evenhand") else {}),
        }

    def _place(self, nodes: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
        groups, left, below = [], 0, _TITLE + _NOTE + _MARGIN
        for number, (title, width, keys) in enumerate(self.columns, 1):
            top = below + 2 * _TITLE + _MARGIN
            for key in filter(nodes.__contains__, keys):
                nodes[key]["pos"], nodes[key]["size"][0] = [left + _MARGIN, top], width
                top += nodes[key]["size"][1] + _TITLE + _GAP
            bounding = [left, below, width + 2 * _MARGIN, top - _TITLE - below]
            groups.append({"id": number, "title": title, "bounding": bounding, "color": "#3f789e"})
            left += width + 2 * _MARGIN + _GAP
        return groups
