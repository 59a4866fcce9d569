"""What the graph shows of how a report's pictures were made."""

from typing import Any

from ...backends.comfy.graph import GraphNode
from ...backends.comfy.models import AUTO_CFG

_INPUTS_BY_FACT = {
    "Mix": ("mix",),
    "Model": ("ckpt_name", "unet_name"),
    "LoRA": ("lora_name",),
    "Method": ("method",),
    "Seed": ("seed", "noise_seed"),
    "Run": ("run",),
    "Steps": ("steps",),
    "Sampler": ("sampler_name",),
    "CFG": ("cfg",),
}
# These lead to prompts and settings that are not those of the pictures in the report.
_UNRELATED_INPUTS = ("negative", "baseline", "table", "rice", "riidl", "plugin")


def facts_behind(report: GraphNode) -> dict[str, str]:
    """Returns facts such as {"Seed": "5", "Model": "flux1-dev.safetensors"}, for the report's page."""
    nodes = report.upstream(_UNRELATED_INPUTS)
    facts = {"Prompt": _listed([_prompt_of(node) for node in nodes], "\n")}
    for fact, input_names in _INPUTS_BY_FACT.items():
        values = [node.value(name) for node in nodes for name in input_names]
        if fact == "CFG":
            values = ["automatic" if value == AUTO_CFG else value for value in values]
        facts[fact] = _listed(values, "\n" if fact == "Mix" else ", ")
    return {fact: text for fact, text in facts.items() if text}


def _prompt_of(node: GraphNode) -> Any:
    return node.value("text" if node.class_type.startswith("CLIPTextEncode") else "prompt")


def _listed(values: list[Any], separator: str) -> str:
    texts = [str(value) for value in values if value is not None and value != ""]
    return separator.join(dict.fromkeys(texts))
