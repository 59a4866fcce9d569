"""Models that users have, and that differ from the plain ones where the pack touches them."""

import tempfile

import comfy.model_management as management
import comfy.sd
import comfy.utils
import folder_paths
import torch


def _encoder(name):
    path = folder_paths.get_full_path("text_encoders", f"{name}.safetensors")
    return comfy.utils.load_torch_file(path)


def clip(kind, long):
    """CLIP-L and CLIP-G, three layers each. Long-CLIP has 248 positions."""
    small, key = _encoder("evenhand_sandbox"), "text_model.embeddings.position_embedding.weight"
    if long:
        small[key] = small[key].repeat(4, 1)[:248]
    weights = [small, _encoder("clip_g")]
    layers = {"num_hidden_layers": 3}
    options = {f"clip_{key}_model_config": dict(layers) for key in "lg"}
    original = comfy.text_encoders.long_clipl.model_options_long_clip

    def keeping_thin(*arguments):
        data, found = original(*arguments)
        return data, found | {key: found[key] | layers for key in options}

    comfy.text_encoders.long_clipl.model_options_long_clip = keeping_thin
    try:
        return comfy.sd.load_text_encoder_state_dicts(
            weights, None, comfy.sd.CLIPType[kind], options
        )
    finally:
        comfy.text_encoders.long_clipl.model_options_long_clip = original


def scaled_fp8(name):
    """Through the stock loader, from a file laid out as the fp8_scaled checkpoints are."""
    weights = comfy.utils.load_torch_file(folder_paths.get_full_path("diffusion_models", name))
    for key, weight in list(weights.items()):
        if key.endswith(".weight") and weight.ndim == 2:
            scale = weight.float().abs().max() / 400
            weights[key] = (weight.float() / scale).to(torch.float8_e4m3fn)
            weights[key.removesuffix("weight") + "scale_weight"] = scale
    weights["scaled_fp8"] = torch.zeros(0, dtype=torch.float8_e4m3fn)
    with tempfile.TemporaryDirectory() as folder:
        comfy.utils.save_torch_file(weights, f"{folder}/fp8.safetensors")
        return comfy.sd.load_diffusion_model(f"{folder}/fp8.safetensors")


def without_gradients(model, part):
    """The output passes none where a kernel computes in fp8, and the attention none under Sage."""
    clone, ending = model.clone(), {"output": "final_layer", "attention": "attn.qkv"}[part]
    for name, layer in model.model.named_modules():
        if name.endswith(ending):
            clone.add_object_patch(f"{name}.forward", _detached(layer.forward))
    return clone


def _detached(forward):
    return lambda *args, **more: forward(*args, **more).detach()


def devices_without_vram(memory):
    """Where a reader is told to run, and where its weights are, on a GPU under --novram."""
    before = management.vram_state, management.get_torch_device
    management.vram_state = management.VRAMState.NO_VRAM
    management.get_torch_device = lambda: torch.device("meta")
    try:
        chosen = memory.host_device()
    finally:
        management.vram_state, management.get_torch_device = before
    return chosen.type
