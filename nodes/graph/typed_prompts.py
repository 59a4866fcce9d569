"""Finds the text that is typed in other nodes of the graph, and reaches the same pictures."""

import re

from ...backends.comfy.definitions import gives_text
from ...backends.comfy.graph import GraphNode

_NEGATIVE_INPUT = re.compile(r"neg|uncond", re.IGNORECASE)
_NOT_A_PROMPT_INPUT = re.compile(r"neg|uncond|system|file|name$|path", re.IGNORECASE)
_PROMPT_INPUT = re.compile(r"text|prompt|clip_[lg]$|t5xxl|llama")
_FILE_NAME = re.compile(
    r"[^\n]*\.(?:safetensors|sft|ckpt|pt|pth|bin|gguf|png|jpe?g|webp|mp4|mp3|wav)"
)
_OUR_PROMPT_INPUTS = ("prompt", "mix", "attribute")


def text_around(node: GraphNode) -> str:
    """Returns the typed text that goes into the same pictures as this node's result.

    What leads to the node's own `prompt` is left out, since the node is given the result.
    """
    return _text_besides(node, left_out=[node, *node.source("prompt").upstream()])


def text_added_after(node: GraphNode) -> str:
    """Returns that part of `text_around` which played no part in the node's own inputs."""
    return _text_besides(node, left_out=[node, *node.upstream()])


def _text_besides(node: GraphNode, left_out: list[GraphNode]) -> str:
    contributors = [each for end in node.ends() for each in _positive_side(end)]
    texts = []
    for other in dict.fromkeys(contributors):
        if other not in left_out:
            texts += [value for name, value in other.inputs.items() if _describes(other, name)]
    return "\n".join(texts)


def prompt_of(node: GraphNode) -> str:
    """Returns the typed prompt of a node that applies a cast, or else that of its conditioning."""
    if "conditioning" not in node.inputs:
        return node.value("prompt") or ""
    texts = []
    for encoder in _positive_side(node.source("conditioning")):
        texts += [encoder.value(name) for name in prompt_inputs_of(encoder)]
    return "\n".join(dict.fromkeys(text for text in texts if text and isinstance(text, str)))


def prompt_inputs_of(node: GraphNode) -> list[str]:
    """Returns the names of the inputs through which a text encoder's node takes its prompt."""
    return [name for name in node.inputs if _PROMPT_INPUT.match(name)]


def _positive_side(end: GraphNode) -> list[GraphNode]:
    """Returns the node and all that it needs, other than through a negative input."""
    input_names = {name for node in end.all_nodes() for name in node.inputs}
    return end.upstream(skipped_inputs=set(filter(_NEGATIVE_INPUT.search, input_names)))


def _describes(node: GraphNode, input_name: str) -> bool:
    """Says whether an input is text about the picture, and not a negative, a file or a setting."""
    value = node.inputs[input_name]
    if not isinstance(value, str) or _NOT_A_PROMPT_INPUT.search(input_name):
        return False
    if node.class_type.startswith("Evenhand") and input_name not in _OUR_PROMPT_INPUTS:
        return False
    return not _FILE_NAME.fullmatch(value) and not _is_system_prompt(node, value)


def _is_system_prompt(node: GraphNode, text: str) -> bool:
    """Says whether the text is an instruction on its way to a language model."""
    if not text.lstrip().startswith("You are"):
        return False
    return any(map(_is_language_model, [node, *node.downstream()]))


def _is_language_model(node: GraphNode) -> bool:
    return gives_text(node.class_type) and ("clip" in node.inputs or "model" in node.inputs)
