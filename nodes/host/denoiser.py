"""The host's MODEL as a `Denoiser`."""

from typing import Any

import torch
from torch import Tensor

from ...casting.errors import EvenhandError
from ...vectors.conditioning import Conditioning
from ...vectors.denoiser import Edit, Tap, editing
from .gradients import differentiable


def taps_of(network: Any, text_tokens: int = 0) -> dict[str, Tap]:
    """By exact class name, since other families subclass these."""
    match type(network).__name__:
        case "UNetModel" if network.middle_block is not None:
            return {"middle": Tap(network.middle_block[-1])}
        case "OpenAISignatureMMDITWrapper":
            return {f"joint.{i}": Tap(block, 1) for i, block in enumerate(network.joint_blocks)}
        case "Flux" if getattr(network, "vector_in", None) is not None:
            double = {
                f"double.{i}": Tap(block, "img") for i, block in enumerate(network.double_blocks)
            }
            return double | {
                f"single.{i}": Tap(block, 0, text_tokens)
                for i, block in enumerate(network.single_blocks)
            }
    return {}


def family_of(model: Any) -> str:
    """Such as 'Flux (57 blocks of width 3072)'."""
    config, taps = model.model_config.unet_config, taps_of(model.diffusion_model)
    name = type(model.model_config).__name__
    if not taps:
        return name
    if "middle" in taps:
        return f"{name} (UNet of width {config['model_channels'] * config['channel_mult'][-1]})"
    return (
        f"{name} ({len(taps)} blocks of width {config.get('hidden_size') or 64 * config['depth']})"
    )


class HostDenoiser:
    """Latents of `side` pixels. The patcher is only read, and is loaded on the first pass."""

    def __init__(self, patcher: Any, side: int) -> None:
        self.patcher, self.model = patcher, patcher.model
        self.family, self.sites = family_of(self.model), list(taps_of(self.model.diffusion_model))
        self.sampling = patcher.get_model_object("model_sampling")
        self.shape = (self.model.latent_format.latent_channels, side // 8, side // 8)
        self.loaded_for = 0
        if not self.sites or self.model.concat_keys:
            raise EvenhandError(
                f"RIIDL trains on text-to-image SD1.x, SDXL, SD3.5 and FLUX.1, but `model` is "
                f"{self.family}. RICE needs no training, and works with other models."
            )

    def sigmas(self, steps: int) -> Tensor:
        import comfy.samplers

        return comfy.samplers.calculate_sigmas(self.sampling, "simple", steps).cpu()

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        noise = torch.randn(count, *self.shape, generator=generator)
        return self.sampling.noise_scaling(self.sigmas(1)[0], noise, torch.zeros_like(noise), True)

    def slope(
        self, latent: Tensor, sigma: Tensor, conditioning: Conditioning, edit: Edit | None = None
    ) -> Tensor:
        self._load(len(latent))
        latent, sigma = latent.to(self.patcher.load_device), sigma.to(self.patcher.load_device)
        with torch.no_grad():
            inputs = self._inputs(latent, conditioning)
        network = self.model.diffusion_model
        taps = taps_of(network, inputs["c_crossattn"].shape[1]) if edit else {}
        with differentiable(network), editing(taps, edit or (lambda *_: None)):
            denoised = self.model.apply_model(latent, sigma, transformer_options={}, **inputs)
        return ((latent - denoised) / sigma.view(-1, 1, 1, 1)).cpu()

    def _load(self, batch: int) -> None:
        import comfy.model_management

        if batch > self.loaded_for:
            with torch.inference_mode():  # patching the weights is the host's own business
                memory = 3 * self.model.memory_required([batch, *self.shape])
                comfy.model_management.load_models_gpu([self.patcher], memory)
            self.loaded_for = batch

    def _inputs(self, latent: Tensor, conditioning: Conditioning) -> dict[str, Any]:
        ((tokens, options),) = conditioning
        height, width = (8 * side for side in latent.shape[2:])
        conds = self.model.extra_conds(
            **options,
            cross_attn=tokens,
            noise=latent,
            device=latent.device,
            width=width,
            height=height,
            prompt_type="positive",
        )
        return {
            name: cond.process_cond(batch_size=len(latent), area=None).cond.to(latent.device)
            for name, cond in conds.items()
        }
