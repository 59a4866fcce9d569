"""Packs nodes of a saved workflow into a subgraph, as ComfyUI's own templates do."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
_INPUTS, _OUTPUTS = -10, -20
_LINK_FIELDS = ("id", "origin_id", "origin_slot", "target_id", "target_slot", "type")


@dataclass(frozen=True)
class Packing:
    """Nodes are given by their keys. The subgraph's one output is the pictures of the last."""

    name: str
    keys: Sequence[str]
    shown: Mapping[str, tuple[str, str, str, Any]]
    """For each box on the subgraph's node: a node, its input, its type and the value."""
    node_id: int = 100

    def queued_key(self, key: str) -> str:
        return f"{self.node_id}:{key}" if key in self.keys else key


def _id(*names: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, " ".join(("evenhand", *names))))


def pack(packing: Packing, nodes: dict[str, Json], links: list[list[Any]]) -> tuple[Json, Json]:
    """Takes the nodes and their links out, and gives the subgraph's definition and its node."""
    inside = {int(key): nodes.pop(key) for key in packing.keys}
    inner = [link for link in links if link[1] in inside and link[3] in inside]
    next_id, sockets, inputs = len(links) + 1, [], []
    links[:] = [link for link in links if link not in inner]

    for slot, (name, (key, own_name, kind, _)) in enumerate(packing.shown.items()):
        own = inside[int(key)]["inputs"]
        if not (socket := next((each for each in own if each["name"] == own_name), None)):
            own.append(socket := _widget_socket(own_name, kind, None))
        sockets.append(_widget_socket(name, kind, socket["link"]))
        for link in links:
            if link[0] == socket["link"]:
                link[3:5] = packing.node_id, slot
        socket["link"] = next_id + slot
        inner.append([socket["link"], _INPUTS, slot, int(key), own.index(socket), kind])
        inputs.append({"id": _id(name), "name": name, "type": kind, "linkIds": [socket["link"]]})

    last, leaving = int(packing.keys[-1]), next_id + len(inputs)
    output = inside[last]["outputs"][0]
    outputs = [dict(output)]
    for link in links:
        if link[1] == last:
            link[1] = packing.node_id
    output["links"] = [leaving]
    inner.append([leaving, last, 0, _OUTPUTS, 0, "IMAGE"])

    for number, node in enumerate(inside.values()):
        node["pos"], node["size"][0] = [360 * (number // 3), 330 * (number % 3)], 320
    right = 360 * ((len(inside) + 2) // 3)
    definition = {
        "id": _id(packing.name),
        "version": 1,
        "state": {"lastGroupId": 0, "lastNodeId": packing.node_id, "lastLinkId": leaving, "lastRerouteId": 0},
        "revision": 0,
        "name": packing.name,
        "inputNode": {"id": _INPUTS, "bounding": [-200, 300, 120, 80]},
        "outputNode": {"id": _OUTPUTS, "bounding": [right, 300, 120, 60]},
        "inputs": inputs,
        "outputs": [{"id": _id("IMAGE"), "name": "IMAGE", "type": "IMAGE", "linkIds": [leaving]}],
        "widgets": [],
        "nodes": list(inside.values()),
        "groups": [],
        "links": [dict(zip(_LINK_FIELDS, link, strict=True)) for link in inner],
    }  # fmt: skip
    node = {
        "id": packing.node_id,
        "type": definition["id"],
        "size": [0, 220],
        "flags": {},
        "order": last,
        "mode": 0,
        "inputs": sockets,
        "outputs": outputs,
        "properties": {},
        "widgets_values": [value for *_, value in packing.shown.values()],
    }
    return definition, node


def _widget_socket(name: str, kind: str, link: int | None) -> Json:
    return {"name": name, "type": kind, "widget": {"name": name}, "link": link}
