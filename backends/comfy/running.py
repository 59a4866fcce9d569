"""Finds ComfyUI's server, and the node that it is running."""

import sys
from typing import Any

from .graph import GraphNode


def host_server() -> Any:
    """Returns ComfyUI's `PromptServer`, or None outside ComfyUI."""
    server_class = getattr(sys.modules.get("server"), "PromptServer", None)
    return getattr(server_class, "instance", None)


def running_node() -> GraphNode:
    """Returns the running node within its whole graph, which ComfyUI does not give to `IS_CHANGED`."""
    from comfy_execution.utils import get_executing_context

    server, running = host_server(), get_executing_context()
    if not running:
        return GraphNode({}, "")
    if server:
        running_jobs, _ = server.prompt_queue.get_current_queue_volatile()
        for _, prompt_id, graph, *_ in running_jobs:
            if prompt_id == running.prompt_id:
                return GraphNode(graph, running.node_id)
    return GraphNode({}, running.node_id)


def skipped_output() -> Any:
    """Returns a value that makes the host silently skip each node that is wired to it."""
    from comfy_execution.graph import ExecutionBlocker

    return ExecutionBlocker(None)
