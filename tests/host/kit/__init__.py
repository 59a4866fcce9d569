"""Test-only ComfyUI nodes: they make small random models, and hand values back to the tests."""

import gc
import json
import sys
import time
import traceback
import uuid
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import comfy.clip_model
import comfy.model_management
import comfy.model_patcher
import comfy.sd
import comfy.supported_models
import comfy.utils
import execution
import folder_paths
import numpy as np
import torch
from aiohttp import web
from server import PromptServer

from . import odd_models, placements, readers, small_models, spies, stand_ins, thin_families

NODE_CLASS_MAPPINGS = {}

gc.freeze()  # or the host's collection after a job walks through all that it has imported


async def stacks(_request):
    """The file and the function of every frame of every thread."""
    threads = sys._current_frames().values()
    frames = [frame for top in threads for frame, _ in traceback.walk_stack(top)]
    return web.json_response([f"{f.f_code.co_filename} {f.f_code.co_name}" for f in frames])


async def validate(request):
    """The host's checks on a graph, which is not queued. Gives the errors, by node."""
    _, error, _, errors = await execution.validate_prompt("kit", await request.json(), None)
    return web.json_response(errors or error or {}, dumps=partial(json.dumps, default=str))


if hasattr(PromptServer, "instance"):  # the benchmarks load these nodes with no server
    PromptServer.instance.routes.get("/kit/stacks")(stacks)
    PromptServer.instance.routes.post("/kit/validate")(validate)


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
    torch.save(getattr(value, "vectors", getattr(value, "losses", value)), path)
    return {"ui": {"path": [str(path)]}}


@node("CLIP", type="STRING", files="STRING")
def KitThinClipLoader(type, files):
    """The stock loader, with each encoder cut down to a few layers."""
    paths = [folder_paths.get_full_path("text_encoders", f"{n}.safetensors") for n in files.split()]
    options = {"t5xxl_model_config": small_models.T5}
    clip = comfy.sd.load_clip(paths, None, comfy.sd.CLIPType[type.upper()], options)
    # The loader overwrites a CLIP's configuration, so its layers can only go afterwards.
    for part in list(clip.cond_stage_model.modules()):
        if isinstance(part, comfy.clip_model.CLIPTextModel):
            del part.text_model.encoder.layers[small_models.THIN_LAYERS :]
            part.num_layers = small_models.THIN_LAYERS
    return (clip,)


@node("CLIP", family="STRING")
def KitThinEncoder(family):
    return (thin_families.encoder(family),)


@node("MODEL", family="STRING")
def KitThinDenoiser(family):
    return (thin_families.denoiser(family),)


@node("CLIP", clip="CLIP", name="STRING")
def KitLogEncodes(clip, name):
    """A copy that adds a line to a file for each encode."""
    clone, path = clip.clone(), Path(folder_paths.base_path) / name
    encode = clone.encode_from_tokens_scheduled
    path.touch()

    def logged(tokens):
        with path.open("a") as log:
            log.write("encode\n")
        return encode(tokens)

    clone.encode_from_tokens_scheduled = logged
    return (clone,)


@node("STRING", lines="STRING")
def KitList(lines):
    return (lines.splitlines(),)


NODE_CLASS_MAPPINGS["KitList"].OUTPUT_IS_LIST = (True,)


@node("LATENT", batch="INT")
def KitNestedLatent(batch):
    from comfy.nested_tensor import NestedTensor

    return ({"samples": NestedTensor([torch.zeros(batch, 4, 2, 8, 8), torch.zeros(batch, 8, 16)])},)


@node("*", latent="LATENT")
def KitNestedShapes(latent):
    return ([latent["batch_index"], *(list(part.shape) for part in latent["samples"].unbind())],)


@node("STYLE_MODEL", "CLIP_VISION_OUTPUT")
def KitRedux():
    """For the stock Apply Style Model: 729 tokens, as Redux makes of one picture."""
    tokens = torch.randn(1, 729, 4096, generator=torch.Generator().manual_seed(0))
    return SimpleNamespace(get_cond=lambda _: tokens.clone()), None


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


@node("MODEL", unet_name="STRING")
def KitScenesLoader(unet_name):
    """The same for the scenes model. Such a host's FLUX always has an input for a pooled vector."""
    model = small_models.denoiser("flux", context_in_dim=768, depth_single_blocks=4)
    weights = comfy.utils.load_torch_file(folder_paths.get_full_path("diffusion_models", unet_name))
    weights = {key.replace("_norm.weight", "_norm.scale"): value for key, value in weights.items()}
    for key, value in model.diffusion_model.vector_in.state_dict().items():
        weights[f"vector_in.{key}"] = torch.zeros_like(value)
    model.diffusion_model.load_state_dict(weights)
    return (comfy.model_patcher.ModelPatcher(model, torch.device("cpu"), torch.device("cpu")),)


@node("*", after="*")
def KitHeldModels(after):
    """The readers' networks that the host manages, and how many BLIPs are alive at all."""
    gc.collect()
    models = [patcher.model for patcher in comfy.model_management.loaded_models()]
    managed = [type(model[0]).__name__ for model in models if type(model) is torch.nn.ModuleList]
    alive = sum(type(thing).__name__ == "BlipForQuestionAnswering" for thing in gc.get_objects())
    return ({"managed": managed, "alive": alive},)


@node("MODEL", model="MODEL")
def KitWrapBlocks(model):
    """Another pack's patch, on the hooks that do not stack."""
    clone = model.clone()

    def scaled(args, extra):
        out = extra["original_block"](args)
        return {**out, "img": out["img"] * 1.1}

    clone.set_model_patch_replace(scaled, "dit", "double_block", 1)
    clone.set_model_output_block_patch(lambda h, skip, _: (h * 1.1, skip))
    clone.set_model_unet_function_wrapper(lambda run, a: run(a["input"], a["timestep"], **a["c"]))
    return (clone,)


@node("*", model="MODEL", name="STRING")
def KitMakeLora(model, name):
    """Writes a LoRA for the stock loader, on the model's last feed-forward layer."""
    weights = model.model.state_dict()
    key = [k for k, w in weights.items() if w.ndim == 2 and ("mlp" in k or "ff." in k)][-1]
    (rows, columns), generator = weights[key].shape, torch.Generator().manual_seed(0)
    path = Path(folder_paths.models_dir) / "loras" / name
    path.parent.mkdir(exist_ok=True)
    lora = {
        key.replace(".weight", ".lora_up.weight"): torch.randn(rows, 2, generator=generator) / 4,
        key.replace(".weight", ".lora_down.weight"): torch.randn(2, columns, generator=generator)
        / 4,
    }
    comfy.utils.save_torch_file(lora, str(path))
    return (name,)


@node("*", model="MODEL", after="*")
def KitFingerprint(model, after):
    """All that training could leave behind: changed weights, gradients, hooks and patched blocks."""
    network = model.model.diffusion_model
    return (
        {
            "weights": [float(weight.double().sum()) for weight in network.parameters()],
            "gradients": sum(weight.grad is not None for weight in network.parameters()),
            "patched": sum(
                len(part._forward_hooks) + len(part._forward_pre_hooks) + ("forward" in vars(part))
                for part in network.modules()
            ),
            "in_training": getattr(comfy.model_management, "in_training", False),
        },
    )


@node("*", model="MODEL", conditioning="CONDITIONING")
def KitGradientCheck(model, conditioning):
    """The loss's slope along its own gradient, by autograd and by a finite difference."""
    pack = next(
        name for name in sys.modules if name.endswith("backends.comfy.denoiser")
    ).rpartition(".")[0]
    denoiser = sys.modules[f"{pack}.denoiser"].HostDenoiser(model, 64)
    with sys.modules[f"{pack}.gradients"].training(model), torch.inference_mode(False):
        latent, sigma = denoiser.noise(1, torch.Generator().manual_seed(0)), denoiser.sigmas(2)[1:2]
        is_unet = denoiser.sites == ["middle"]
        offset = torch.zeros((1, 320) if is_unet else (1, 8, 128), requires_grad=True)
        trained_site = "middle" if is_unet else f"{denoiser.sites[0]}.text"

        def loss(offset):
            edit = lambda site, _: offset if site == trained_site else None  # noqa: E731
            return denoiser.slope(latent, sigma, conditioning, edit).double().square().mean()

        loss(offset).backward()
        with torch.no_grad():
            # 0.01 in each channel. A shorter step changes SDXL's loss by little more than rounding.
            length = 0.01 * offset.numel() ** 0.5
            step = length * offset.grad / offset.grad.norm()
            return ([float(offset.grad.norm()), float(loss(step) - loss(-step)) / (2 * length)],)


@node("CLIP", kind="STRING", long="BOOLEAN")
def KitOddClip(kind, long):
    return (odd_models.clip(kind, long),)


@node("MODEL", name="STRING")
def KitScaledFp8(name):
    return (odd_models.scaled_fp8(name),)


@node("MODEL", model="MODEL", part="STRING")
def KitWithoutGradients(model, part):
    return (odd_models.without_gradients(model, part),)


@node("STRING")
def KitDeviceWithoutVram():
    memory = next(m for name, m in sys.modules.items() if name.endswith("backends.comfy.memory"))
    return (odd_models.devices_without_vram(memory),)


@node()
def KitRegisterReaders():
    readers.register()
    return {}


@node("IMAGE", prompt="STRING", seed="INT", obeys="FLOAT", never="STRING", seconds="FLOAT")
def KitPaint(prompt, seed, obeys, never, seconds):
    time.sleep(seconds)
    return (
        torch.tensor(np.array(readers.patches()["paint"](prompt, seed, obeys, never)))[None] / 255,
    )


@node("CONTROL_NET")
def KitControlNet():
    return (small_models.control_net(),)


@node("VAE", family="STRING")
def KitVae(family):
    return (thin_families.PixelVae(family),)


@node("IMAGE", path="STRING")
def KitImages(path):
    return (torch.load(path),)


@node("MASK", path="STRING")
def KitMask(path):
    return (torch.load(path),)


@node("MODEL", model="MODEL", name="STRING")
def KitCountPasses(model, name):
    """A copy that adds a character to a file for each picture that it is run on."""
    clone, path = model.clone(), Path(folder_paths.base_path) / name
    path.write_text("")

    def counted(run, given):
        with path.open("a") as log:
            log.write("." * len(given["input"]))
        return run(given["input"], given["timestep"], **given["c"])

    clone.set_model_unet_function_wrapper(counted)
    return (clone,)


@node(name="STRING")
def KitPlace(name):
    placements.place(name)
    return {}


@node("*", value="*")
def KitOnly(value):
    return (value,)


@node("*", value="*")
def KitOnDevice(value):
    """Where the host keeps results, as its own nodes would have put it."""
    return (value.to(comfy.model_management.intermediate_device()),)


@node("*", model="MODEL", conditioning="CONDITIONING", images="IMAGE")
def KitDevices(model, conditioning, images):
    largest = max(model.model.diffusion_model.parameters(), key=torch.numel)
    devices = {"runs on": model.load_device, "weights": largest.device}
    devices |= {"text": conditioning[0][0].device, "images": images.device}
    return ({name: str(device) for name, device in devices.items()},)


@node("*")
def KitMixDevices():
    return (torch.ones(2) + torch.ones(2, device=comfy.model_management.get_torch_device()),)


@node(kinds="STRING")
def KitStandIns(kinds):
    stand_ins.register(kinds.split())
    return {}


@node("VAE", family="STRING")
def KitExactVae(family):
    return (spies.ExactVae(family),)


@node("MODEL", model="MODEL", name="STRING")
def KitRecordSampling(model, name):
    return (spies.recording(model, Path(folder_paths.base_path) / name),)


@node("MODEL_PATCH")
def KitQwenControlPatch():
    return (spies.qwen_control_patch(),)


@node("MODEL", model="MODEL")
def KitEncodedPatch(model):
    clone = model.clone()
    clone.set_model_patch(spies.EncodedPatch(), "middle_block_after_patch")
    return (clone,)


@node("MODEL", model="MODEL")
def KitAsNunchaku(model):
    return (spies.as_nunchaku(model),)


@node("MODEL", model="MODEL", name="STRING")
def KitStartPreviews(model, name):
    spies.PREVIEWS.start()
    return (model,)


@node("*", after="*")
def KitStopPreviews(after):
    return (spies.PREVIEWS.stop(),)
