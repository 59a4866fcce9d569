"""Families that no stock loader opens at a small size: the host's own classes and tokenizers."""

import importlib
from types import SimpleNamespace

import comfy.model_patcher
import comfy.sd
import comfy.supported_models
import torch

from .small_models import T5, randomised

WIDTH = 32
_LLM = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "num_attention_heads": 1}
_LLM |= {"num_key_value_heads": 1, "num_hidden_layers": 3}
_FLUX = {
    "hidden_size": 128, "num_heads": 1, "depth": 1, "depth_single_blocks": 1, "mlp_ratio": 2.0,
    "theta": 10000, "vec_in_dim": None,
}  # fmt: skip

ENCODERS = {  # the module, its tokenizer and its encoder's factory
    "chroma": ("pixart_t5", "PixArtTokenizer", "pixart_te"),
    "flux2": ("flux", "KleinTokenizer", "klein_te"),
    "qwen_image": ("qwen_image", "QwenImageTokenizer", "te"),
    "qwen_edit": ("qwen_image", "QwenImageTokenizer", "te"),
    "z_image": ("z_image", "ZImageTokenizer", "te"),
    "anima": ("anima", "AnimaTokenizer", "te"),
    "ovis": ("ovis", "OvisTokenizer", "te"),
    "omnigen2": ("omnigen2", "Omnigen2Tokenizer", "te"),
    "longcat": ("longcat_image", "LongCatImageTokenizer", "te"),
    "hidream_o1": ("hidream_o1", "HiDreamO1Tokenizer", None),
}
DENOISERS = {
    "chroma": ("Chroma", _FLUX | {
        "image_model": "chroma", "in_channels": 64, "out_channels": 64, "context_in_dim": 4096,
        "axes_dim": [16, 56, 56], "patch_size": 2, "qkv_bias": True, "in_dim": 64, "out_dim": 128,
        "hidden_dim": 64, "n_layers": 1, "txt_ids_dims": [],
    }),
    "flux2": ("Flux2", _FLUX | {
        "image_model": "flux2", "in_channels": 128, "out_channels": 128, "patch_size": 1,
        "context_in_dim": 3 * WIDTH, "axes_dim": [32] * 4, "qkv_bias": False, "ops_bias": False,
        "global_modulation": True, "mlp_silu_act": True, "txt_ids_dims": [3],
        "guidance_embed": False,
    }),
    "qwen_image": ("QwenImage", {
        "image_model": "qwen_image", "num_layers": 1, "num_attention_heads": 1,
        "joint_attention_dim": WIDTH,
    }),
    "z_image": ("ZImage", {
        "image_model": "lumina2", "patch_size": 2, "in_channels": 16, "dim": 256, "n_layers": 1,
        "cap_feat_dim": WIDTH, "n_heads": 2, "n_kv_heads": 2, "axes_dims": [32, 48, 48],
        "axes_lens": [1536, 512, 512], "qk_norm": True, "z_image_modulation": True,
        "time_scale": 1000.0, "pad_tokens_multiple": 32, "ffn_dim_multiplier": 1.0,
    }),
    "anima": ("Anima", {
        "image_model": "anima", "max_img_h": 240, "max_img_w": 240, "max_frames": 128,
        "in_channels": 16, "out_channels": 16, "patch_spatial": 2, "patch_temporal": 1,
        "model_channels": 128, "num_blocks": 1, "num_heads": 1, "crossattn_emb_channels": 1024,
        "pos_emb_cls": "rope3d", "use_adaln_lora": True, "adaln_lora_dim": 16,
    }),
}  # fmt: skip
DENOISERS["qwen_edit"] = DENOISERS["qwen_image"]


def encoder(name):
    module, tokenizer, factory = ENCODERS[name]
    module = importlib.import_module(f"comfy.text_encoders.{module}")
    model = getattr(module, factory)() if factory else module.HiDreamO1TE
    target = SimpleNamespace(tokenizer=getattr(module, tokenizer), clip=model, params={})
    sizes = _LLM | {"flux2": {"num_hidden_layers": 28}, "anima": {"hidden_size": 1024}}.get(
        name, {}
    )
    sizes |= {"vocab_size": 152064}
    keys = ("qwen3_4b", "qwen25_7b", "qwen3_06b", "qwen3_2b", "qwen25_3b")
    options = {f"{key}_model_config": sizes for key in keys} | {"t5xxl_model_config": T5}
    clip = comfy.sd.CLIP(target, model_options=options | {"dtype": torch.float16})
    for part in list(clip.cond_stage_model.modules()):
        if hasattr(part, "visual") and name == "qwen_edit":  # which looks at its reference pictures
            del part.visual.blocks[1:]
        elif hasattr(part, "visual"):
            part.visual = None
    clip.cond_stage_model.load_state_dict(randomised(clip.cond_stage_model))
    return clip


def denoiser(name):
    family, settings = DENOISERS[name]
    if name == "chroma" and not hasattr(comfy.supported_models, "Flux2"):
        settings = {k: v for k, v in settings.items() if k not in ("txt_ids_dims", "vec_in_dim")}
    config = getattr(comfy.supported_models, family)(settings)
    config.set_inference_dtype(torch.float32, None)
    model = config.get_model({})
    model.diffusion_model.load_state_dict(randomised(model.diffusion_model))
    return comfy.model_patcher.ModelPatcher(model, torch.device("cpu"), torch.device("cpu"))


class PixelVae:
    """Latents of a family's shape, whose first three channels are the picture made smaller."""

    def __init__(self, family):
        self.channels, self.ratio = {"flux2": (128, 16), "sd15": (4, 8), "sdxl": (4, 8)}.get(
            family, (16, 8)
        )
        self.has_frames = family in ("qwen_image", "qwen_edit", "anima")

    def spacial_compression_encode(self):
        return self.ratio

    def encode(self, pixels):
        small = torch.nn.functional.avg_pool2d(pixels.movedim(-1, 1), self.ratio)
        samples = small.repeat(1, self.channels, 1, 1)[:, : self.channels]
        return samples[:, :, None] if self.has_frames else samples

    def decode(self, samples):
        large = samples[:, :3].repeat_interleave(self.ratio, -1).repeat_interleave(self.ratio, -2)
        return (large / 8).sigmoid().movedim(1, -1)
