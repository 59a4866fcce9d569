"""Test-only ComfyUI nodes: they make small random models, and hand values back to the tests."""

import gc
import uuid
from pathlib import Path

import comfy.model_management
import comfy.model_patcher
import comfy.sd
import comfy.supported_models
import comfy.utils
import folder_paths
import torch

from . import small_models

NODE_CLASS_MAPPINGS = {}


def node(*returns, **inputs):
    def register(function):
        required = {name: (kind,) for name, kind in inputs.items()}
        NODE_CLASS_MAPPINGS[function.__name__] = type(
            function.__name__,
            (),
            {
                "INPUT_TYPES": classmethod(lambda cls: {"required": required}),
                "VALIDATE_INPUTS": classmethod(lambda cls, input_types: True),
                "RETURN_TYPES": returns,
                "OUTPUT_NODE": not returns,
                "FUNCTION": "run",
                "CATEGORY": "kit",
                "run": staticmethod(function),
            },
        )

    return register


@node(name="STRING")
def KitMake(name):
    folder, weights = small_models.make(name)
    path = Path(folder_paths.models_dir) / folder / f"{name}.safetensors"
    path.parent.mkdir(parents=True, exist_ok=True)
    comfy.utils.save_torch_file(weights, str(path))
    return {}


@node(value="*")
def KitDump(value):
    path = Path(folder_paths.get_output_directory()) / f"{uuid.uuid4().hex}.pt"
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(getattr(value, "vectors", value), path)
    return {"ui": {"path": [str(path)]}}


@node("CLIP", type="STRING")
def KitSmallT5Loader(type):
    """The stock loader, told that T5 has one thin layer."""
    names = ["evenhand_sandbox", "t5"] + ["clip_g"] * (type == "sd3")
    paths = [folder_paths.get_full_path("text_encoders", f"{name}.safetensors") for name in names]
    options = {"t5xxl_model_config": small_models.T5}
    return (comfy.sd.load_clip(paths, None, comfy.sd.CLIPType[type.upper()], options),)


@node("CLIP", clip="CLIP")
def KitForbidT5(clip):
    """Takes T5's layers away from a copy of the encoder, so that running them fails."""
    clone = clip.clone()
    model = clone.cond_stage_model = object.__new__(type(clip.cond_stage_model))
    model.__dict__ = {**clip.cond_stage_model.__dict__}
    model._modules = {**model._modules, "t5xxl": small_models.Forbidden()}
    return (clone,)


@node("CLIP", clip="CLIP")
def KitPatchClip(clip):
    """A weight patch, as a LoRA makes."""
    clone, key = clip.clone(), "clip_l.transformer.text_model.encoder.layers.3.mlp.fc2.weight"
    change = torch.randn(768, 3072, generator=torch.Generator().manual_seed(0)) * 0.004
    assert clone.add_patches({key: (change,)})
    return (clone,)


@node("MODEL", unet_name="STRING")
def KitFluxLoader(unet_name):
    """For hosts whose own loader takes FLUX at full width only."""
    model = small_models.denoiser("flux")
    path = folder_paths.get_full_path("diffusion_models", unet_name)
    model.diffusion_model.load_state_dict(comfy.utils.load_torch_file(path))
    return (comfy.model_patcher.ModelPatcher(model, torch.device("cpu"), torch.device("cpu")),)


@node("*", after="*")
def KitHeldModels(after):
    """The readers' networks that the host manages, and how many BLIPs are alive at all."""
    gc.collect()
    models = [patcher.model for patcher in comfy.model_management.loaded_models()]
    managed = [type(model[0]).__name__ for model in models if type(model) is torch.nn.ModuleList]
    alive = sum(type(thing).__name__ == "BlipForQuestionAnswering" for thing in gc.get_objects())
    return ({"managed": managed, "alive": alive},)
