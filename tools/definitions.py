"""Node definitions in the shape of the host's /object_info, made without the host.

Stock nodes are described only as far as the examples need. A host test compares them with the
real ones.
"""

from typing import Any

from evenhand import NODE_CLASS_MAPPINGS, NODE_DISPLAY_NAME_MAPPINGS

_SEED = ("INT", {"default": 0, "min": 0, "max": 2**53, "control_after_generate": True})
_TEXT = ("STRING", {"default": "", "multiline": True})
_CLIP_TYPES = ["sd3", "stable_audio", "lumina2", "qwen_image", "flux2"]
_SIZE = {"width": 1024, "height": 1024, "batch_size": 1}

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
    "SaveImage": ({"images": "IMAGE", "filename_prefix": ("STRING", {"default": "evenhand"})}, []),
    "LoadImage": ({"image": ["example.png"]}, ["IMAGE", "MASK"]),
    "PreviewImage": ({"images": "IMAGE"}, []),
    "StringConcatenate": (
        {"string_a": _TEXT, "string_b": _TEXT, "delimiter": ("STRING", {"default": ""})},
        ["STRING"],
    ),
    "PreviewAny": ({"source": "*"}, []),
    "PrimitiveStringMultiline": ({"value": _TEXT}, ["STRING"]),
}


def _input(short: Any) -> tuple[Any, dict[str, Any]]:
    if isinstance(short, tuple):
        return short
    if isinstance(short, int | float):
        return "INT" if isinstance(short, int) else "FLOAT", {"default": short, "max": 10_000}
    return short, {}


def _definition(name: str, inputs: dict[str, Any], outputs: Any, **more: Any) -> dict[str, Any]:
    return {
        "name": name,
        "display_name": name,
        "description": "",
        "category": "stock",
        "python_module": "nodes",
        "input": inputs,
        "output": list(outputs),
        "output_name": list(outputs),
        "output_is_list": [False] * len(outputs),
        "output_node": not outputs,
    } | more


def definitions() -> dict[str, dict[str, Any]]:
    stock = {
        name: _definition(name, {"required": {k: _input(v) for k, v in inputs.items()}}, outputs)
        for name, (inputs, outputs) in _STOCK.items()
    }
    return stock | {
        name: _definition(
            name,
            node.INPUT_TYPES(),
            node.RETURN_TYPES,
            output_name=list(node.RETURN_NAMES),
            output_is_list=list(getattr(node, "OUTPUT_IS_LIST", [False] * len(node.RETURN_TYPES))),
            display_name=NODE_DISPLAY_NAME_MAPPINGS[name],
            output_node=getattr(node, "OUTPUT_NODE", False),
        )
        for name, node in NODE_CLASS_MAPPINGS.items()
    }


def inputs_of(definition: dict[str, Any]) -> dict[str, tuple[Any, dict[str, Any]]]:
    return {**definition["input"]["required"], **definition["input"].get("optional", {})}


def is_widget(kind: Any) -> bool:
    return isinstance(kind, list) or kind in ("INT", "FLOAT", "STRING", "BOOLEAN", "COMBO")
