"""Node definitions in the shape of the host's /object_info, made without the host.

Stock nodes are described only as far as the examples need. A host test compares them with the
real ones.
"""

from typing import Any

from evenhand import NODE_CLASS_MAPPINGS, NODE_DISPLAY_NAME_MAPPINGS

Definition = dict[str, Any]

_SEED = ("INT", {"default": 0, "min": 0, "max": 2**53, "control_after_generate": True})
_TEXT = ("STRING", {"default": "", "multiline": True})
_CLIP_TYPES = ["sd3", "stable_audio", "lumina2", "qwen_image", "flux2"]
_SIZE = {"width": 1024, "height": 1024, "batch_size": 1}

# The inputs and the output types of each stock node.
# An input is a link's type, a list of choices, a widget's default, or a whole definition.
_STOCK: dict[str, tuple[dict[str, Any], list[str]]] = {
    "UNETLoader": ({"unet_name": [], "weight_dtype": ["default"]}, ["MODEL"]),
    "CLIPLoader": ({"clip_name": [], "type": _CLIP_TYPES, "device": ["default"]}, ["CLIP"]),
    "DualCLIPLoader": (
        {"clip_name1": [], "clip_name2": [], "type": ["flux"], "device": ["default"]},
        ["CLIP"],
    ),
    "VAELoader": ({"vae_name": []}, ["VAE"]),
    "CheckpointLoaderSimple": ({"ckpt_name": []}, ["MODEL", "CLIP", "VAE"]),
    "CLIPTextEncode": ({"text": _TEXT, "clip": "CLIP"}, ["CONDITIONING"]),
    "FluxGuidance": ({"conditioning": "CONDITIONING", "guidance": 3.5}, ["CONDITIONING"]),
    "ConditioningZeroOut": ({"conditioning": "CONDITIONING"}, ["CONDITIONING"]),
    "EmptySD3LatentImage": (_SIZE, ["LATENT"]),
    "KSampler": (
        {
            "model": "MODEL",
            "seed": _SEED,
            "steps": 20,
            "cfg": 1.0,
            "sampler_name": ["euler", "res_multistep"],
            "scheduler": ["simple", "sgm_uniform"],
            "positive": "CONDITIONING",
            "negative": "CONDITIONING",
            "latent_image": "LATENT",
            "denoise": 1.0,
        },
        ["LATENT"],
    ),
    "VAEDecode": ({"samples": "LATENT", "vae": "VAE"}, ["IMAGE"]),
    "VAEEncode": ({"pixels": "IMAGE", "vae": "VAE"}, ["LATENT"]),
    "SetLatentNoiseMask": ({"samples": "LATENT", "mask": "MASK"}, ["LATENT"]),
    "SaveImage": ({"images": "IMAGE", "filename_prefix": ("STRING", {"default": "evenhand"})}, []),
    "LoadImage": ({"image": ["example.png"]}, ["IMAGE", "MASK"]),
    "PreviewImage": ({"images": "IMAGE"}, []),
    "StringConcatenate": (
        {"string_a": _TEXT, "string_b": _TEXT, "delimiter": ("STRING", {"default": ""})},
        ["STRING"],
    ),
    "StringReplace": ({"string": _TEXT, "find": _TEXT, "replace": _TEXT}, ["STRING"]),
    "PreviewAny": ({"source": "*"}, []),
    "PrimitiveStringMultiline": ({"value": _TEXT}, ["STRING"]),
}


def definitions() -> dict[str, Definition]:
    """Returns the definitions of our nodes and of the stock ones, by node id."""
    stock = {node_id: _stock_definition(node_id) for node_id in _STOCK}
    return stock | {node_id: _our_definition(node_id) for node_id in NODE_CLASS_MAPPINGS}


def inputs_of(definition: Definition) -> dict[str, tuple[Any, dict[str, Any]]]:
    """Returns the type and the options of each input, the required ones first."""
    return {**definition["input"]["required"], **definition["input"].get("optional", {})}


def is_widget(kind: Any) -> bool:
    return isinstance(kind, list) or kind in ("INT", "FLOAT", "STRING", "BOOLEAN", "COMBO")


def default_of(kind: Any, options: dict[str, Any]) -> Any:
    """Returns a widget's first value. That of a list of choices is its first choice."""
    return options["default"] if "default" in options else kind[0]


def _stock_definition(node_id: str) -> Definition:
    inputs, outputs = _STOCK[node_id]
    return {
        "name": node_id,
        "display_name": node_id,
        "description": "",
        "category": "stock",
        "python_module": "nodes",
        "input": {"required": {name: _in_full(short) for name, short in inputs.items()}},
        "output": outputs,
        "output_name": outputs,
        "output_is_list": [False] * len(outputs),
        "output_node": not outputs,
    }


def _in_full(short: Any) -> tuple[Any, dict[str, Any]]:
    """Turns an input as `_STOCK` gives it into a type and options."""
    if isinstance(short, tuple):
        return short
    if isinstance(short, int | float):
        return "INT" if isinstance(short, int) else "FLOAT", {"default": short, "max": 10_000}
    return short, {}


def _our_definition(node_id: str) -> Definition:
    node = NODE_CLASS_MAPPINGS[node_id]
    return {
        "name": node_id,
        "display_name": NODE_DISPLAY_NAME_MAPPINGS[node_id],
        "description": node.DESCRIPTION,
        "category": node.CATEGORY,
        "search_aliases": node.SEARCH_ALIASES,
        "python_module": "custom_nodes.evenhand",
        "input": node.INPUT_TYPES(),
        "output": list(node.RETURN_TYPES),
        "output_name": list(node.RETURN_NAMES),
        "output_is_list": list(node.OUTPUT_IS_LIST),
        "output_node": node.OUTPUT_NODE,
    }
