"""The host's own model classes, as small as its loaders accept, with random weights."""

import comfy.cldm.cldm
import comfy.controlnet
import comfy.ops
import comfy.sdxl_clip
import comfy.supported_models
import comfy.text_encoders.sd3_clip
import torch

THIN_LAYERS = 3
T5 = {"num_layers": 1, "num_heads": 2, "d_ff": 64}

_UNET = {
    "image_size": 32, "in_channels": 4, "out_channels": 4, "model_channels": 320,
    "use_spatial_transformer": True, "legacy": False, "transformer_depth_middle": 1,
    "use_temporal_attention": False, "use_temporal_resblock": False,
}  # fmt: skip
_DENOISERS = {
    "sd15": ("SD15", _UNET | {
        "num_res_blocks": [1], "channel_mult": [1], "transformer_depth": [1],
        "transformer_depth_output": [1, 1], "context_dim": 768,
        "use_linear_in_transformer": False, "adm_in_channels": None,
    }),
    "sdxl": ("SDXL", _UNET | {
        "num_res_blocks": [2, 2, 2], "channel_mult": [1, 1, 1], "context_dim": 2048,
        "transformer_depth": [0, 0, 2, 2, 10, 10], "transformer_depth_output": [0] * 8 + [1],
        "use_linear_in_transformer": True, "adm_in_channels": 2816, "num_classes": "sequential",
    }),
    "sd35": ("SD3", {
        "in_channels": 16, "patch_size": 2, "depth": 2, "input_size": None, "qk_norm": "rms",
        "adm_in_channels": 2048, "num_patches": 64 * 64, "pos_embed_max_size": 64,
        "pos_embed_scaling_factor": None,
        "context_embedder_config": {
            "target": "torch.nn.Linear", "params": {"in_features": 4096, "out_features": 128},
        },
    }),
    "flux": ("Flux", {
        "image_model": "flux", "in_channels": 16, "out_channels": 16, "patch_size": 2,
        "vec_in_dim": 768, "context_in_dim": 4096, "hidden_size": 128, "mlp_ratio": 4.0,
        "num_heads": 1, "depth": 2, "depth_single_blocks": 2, "axes_dim": [16, 56, 56],
        "theta": 10000, "qkv_bias": True, "guidance_embed": True,
    }),
}  # fmt: skip


class Forbidden(torch.nn.Module):
    def set_clip_options(self, options):
        pass

    def reset_clip_options(self):
        pass

    def encode_token_weights(self, tokens):
        raise AssertionError("T5 was run")


def denoiser(name, **changes):
    family, settings = _DENOISERS[name]
    settings = settings | changes
    if name == "flux" and hasattr(comfy.supported_models, "Flux2"):
        settings = settings | {"txt_ids_dims": []}
    config = getattr(comfy.supported_models, family)(settings)
    config.set_inference_dtype(torch.float32, None)
    return config.get_model({})


def control_net():
    """For the small SD1.5."""
    settings = _DENOISERS["sd15"][1] | {"num_heads": 8, "hint_channels": 3}
    network = comfy.cldm.cldm.ControlNet(**settings)
    network.load_state_dict(randomised(network))
    return comfy.controlnet.ControlNet(network, load_device=torch.device("cpu"))


def make(name):
    """The models folder that the file belongs in, and its weights."""
    if name == "clip_g":
        model = comfy.sdxl_clip.SDXLClipG(dtype=torch.float16).transformer
        del model.text_model.encoder.layers[THIN_LAYERS:]
        marker = "text_model.encoder.layers.30.mlp.fc1.weight"  # how CLIP-G is recognised
        return "text_encoders", randomised(model) | {marker: torch.zeros(5120, 1280).half()}
    if name == "t5":
        options = {"t5xxl_model_config": T5}
        model = comfy.text_encoders.sd3_clip.T5XXLModel(dtype=torch.float16, model_options=options)
        weights = randomised(model.transformer)
        marker = "encoder.block.23.layer.1.DenseReluDense.wi_1.weight"  # how T5-XXL is recognised
        return "text_encoders", weights | {marker: torch.zeros(10240, 4096, dtype=torch.float16)}
    return "diffusion_models", randomised(denoiser(name).diffusion_model)


def randomised(model):
    generator = torch.Generator().manual_seed(0)
    pool = torch.randn(2**23 + 4099, generator=generator).half()  # sliced, which is quicker
    weights = {}
    for key, tensor in model.state_dict().items():
        if tensor.ndim <= 1:
            weights[key] = torch.full_like(
                tensor, float(not key.endswith("bias")), dtype=torch.half
            )
            continue
        start = int(torch.randint(4099, (), generator=generator))
        values = pool[start:].repeat(tensor.numel() // 2**23 + 1)[: tensor.numel()]
        weights[key] = (values * (0.7 * tensor[0].numel() ** -0.5)).reshape(tensor.shape)
    return weights
