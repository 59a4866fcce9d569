"""Diffusers' own pipelines, with small random weights."""

from functools import cache

import diffusers as df
import torch
import transformers as hf

from evenhand.sandbox.pipeline import clip_tokenizer

_tokenizer = cache(clip_tokenizer)


def _clip(kind):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "projection_dim": 16}
    return kind(hf.CLIPTextConfig(num_hidden_layers=3, num_attention_heads=2, **sizes)).eval()


def small_pipeline(family):
    torch.manual_seed(0)
    vae = df.AutoencoderKL(block_out_channels=(32,), latent_channels=4, shift_factor=0.0)
    flow, clip = df.FlowMatchEulerDiscreteScheduler(), _tokenizer()
    t5 = hf.T5EncoderModel(
        hf.T5Config(d_model=48, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
    ).eval()
    t5_tokenizer = hf.AutoTokenizer.from_pretrained("google-t5/t5-small")
    projected = [_clip(hf.CLIPTextModelWithProjection) for _ in range(2)]
    heads = {"attention_head_dim": 8, "num_attention_heads": 2, "joint_attention_dim": 48}
    if family == "flux":
        network = df.FluxTransformer2DModel(
            in_channels=16, num_layers=1, num_single_layers=1, pooled_projection_dim=16,
            axes_dims_rope=(2, 2, 4), **heads,
        )  # fmt: skip
        return df.FluxPipeline(flow, vae, _clip(hf.CLIPTextModel), clip, t5, t5_tokenizer, network)
    if family == "sd3":
        network = df.SD3Transformer2DModel(
            8, in_channels=4, out_channels=4, num_layers=2, caption_projection_dim=16,
            pooled_projection_dim=32, **heads,
        )  # fmt: skip
        encoders = projected[0], clip, projected[1], clip, t5, t5_tokenizer
        return df.StableDiffusion3Pipeline(network, flow, vae, *encoders)
    network = df.UNet2DConditionModel(
        8, block_out_channels=(32,), down_block_types=("CrossAttnDownBlock2D",),
        up_block_types=("CrossAttnUpBlock2D",), cross_attention_dim=32,
        addition_embed_type="text_time", addition_time_embed_dim=8,
        projection_class_embeddings_input_dim=64,
    )  # fmt: skip
    encoders = _clip(hf.CLIPTextModel), projected[1], clip, clip
    return df.StableDiffusionXLPipeline(
        vae, *encoders, network, df.EulerDiscreteScheduler(steps_offset=1)
    )
