"""Workflows in ComfyUI's API format."""

from copy import deepcopy
from typing import Any

Nodes = dict[str, dict[str, Any]]
Link = list[Any]
"""A node's id and the index of one of its outputs."""


def output(link: Link, index: int) -> Link:
    """Another output of the same node."""
    return [link[0], index]


class Graph:
    def __init__(self, nodes: Nodes | None = None) -> None:
        self.nodes: Nodes = deepcopy(nodes or {})

    def add(self, class_type: str, /, **inputs: Any) -> Link:
        """Add a node, and give its first output."""
        number = len(self.nodes) + 1
        while str(number) in self.nodes:
            number += 1
        self.nodes[str(number)] = {"class_type": class_type, "inputs": inputs}
        return [str(number), 0]

    def needed_for(self, key: str) -> Nodes:
        """That node and all that it depends on."""
        needed: Nodes = {}
        queue = [key]
        while queue:
            if (key := queue.pop()) not in needed:
                needed[key] = self.nodes[key]
                queue += [value[0] for value in needed[key]["inputs"].values() if is_link(value)]
        return needed


def is_link(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str)
