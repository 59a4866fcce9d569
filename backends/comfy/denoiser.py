"""Presents ComfyUI's MODEL as a `Denoiser`, and its CLIP and MODEL together as `Models`."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor

from ...common.errors import EvenhandError
from ...vectors.conditioning import Conditioning
from ...vectors.denoiser import Edit, HookPoint, editing, is_text_site, text_site
from ...vectors.families import FAMILIES
from ...vectors.methods import Models
from .encoder import HostEncoder
from .entries import as_sampler_entries
from .gradients import differentiable, training
from .models import usual_cfg
from .progress import host_progress

_UNET_SITE = "middle"
_PIXELS_PER_LATENT_CELL = 8
_SD3_WIDTH_PER_BLOCK = 64  # its config gives no width
_TRAINING_MEMORY = 3  # as a multiple of what sampling needs
_LEAST_WIDTH = 64
_USUAL_SIZE = (512, 512)
_FIXED_SIZES = {"Flux (6 blocks of width 128)": (128, 256), "SD3 (2 blocks of width 128)": (64, 64)}
"""The height and width of the two sample models, which draw at no other size."""


def hook_points_of(network: Any, text_tokens: int = 0) -> dict[str, HookPoint]:
    """Returns the network's sites in order, or none if RIIDL does not support it.

    `text_tokens` is the length of the prompt, which some blocks take before the image's tokens.
    """
    class_name = type(network).__name__
    family = next((family for family in FAMILIES if family.network_class == class_name), None)
    # FLUX.2, Ovis and LongCat share FLUX.1's class. Only they give their text rows a position.
    is_later_flux = bool(getattr(getattr(network, "params", None), "txt_ids_dims", None))
    if family is None or is_later_flux:
        return {}
    if not family.block_lists:
        return {_UNET_SITE: HookPoint(network.middle_block[-1])} if network.middle_block else {}
    hook_points = {}
    for blocks in family.block_lists:
        is_joined = blocks.argument == blocks.text_argument
        for index, block in enumerate(getattr(network, blocks.attribute)):
            site = f"{blocks.site_prefix}.{index}"
            hook_points[site] = HookPoint(block, blocks.argument, text_tokens if is_joined else 0)
            text_end = text_tokens if is_joined else None
            hook_points[text_site(site)] = HookPoint(block, blocks.text_argument, 0, text_end)
    return hook_points


def _picture_sites(network: Any) -> list[str]:
    return [site for site in hook_points_of(network) if not is_text_site(site)]


def family_of(model: Any) -> str:
    """Returns the name that RIIDL's files store, such as 'Flux (57 blocks of width 3072)'."""
    name = type(model.model_config).__name__
    config = model.model_config.unet_config
    sites = _picture_sites(model.diffusion_model)
    if not sites:
        return name
    if _UNET_SITE in sites:
        return f"{name} (UNet of width {config['model_channels'] * config['channel_mult'][-1]})"
    width = config.get("hidden_size") or _SD3_WIDTH_PER_BLOCK * config["depth"]
    return f"{name} ({len(sites)} blocks of width {width})"


def _training_size(family: str, width: int) -> tuple[int, int]:
    """Returns the height and width of a model's training pictures. A width of 0 is its usual one."""
    usual_height, usual_width = _FIXED_SIZES.get(family, _USUAL_SIZE)
    width = width or usual_width
    if width < _LEAST_WIDTH:
        raise EvenhandError(f"`size` is 0, or at least {_LEAST_WIDTH}, and not {width}.")
    return width * usual_height // usual_width, width


class HostDenoiser:
    """Runs a MODEL on pictures `width` pixels wide. It loads the model, but never changes it."""

    def __init__(self, patcher: Any, width: int) -> None:
        self._patcher = patcher
        self._model = patcher.model
        self.family = family_of(self._model)
        self.sites = _picture_sites(self._model.diffusion_model)
        self.has_text_sites = _UNET_SITE not in self.sites
        self.cfg = usual_cfg(patcher)
        self._sampling = patcher.get_model_object("model_sampling")
        cells = [pixels // _PIXELS_PER_LATENT_CELL for pixels in _training_size(self.family, width)]
        self._latent_shape = (self._model.latent_format.latent_channels, *cells)
        self._loaded_for_batch = 0
        if not self.sites or self._model.concat_keys:
            raise EvenhandError(
                f"RIIDL trains on text-to-image SD1.x, SDXL, SD3.5 and FLUX.1, but `model` is "
                f"{self.family}. RICE needs no training, and works with other models."
            )

    def sigmas(self, steps: int) -> Tensor:
        import comfy.samplers

        return comfy.samplers.calculate_sigmas(self._sampling, "simple", steps).cpu()

    def noise(self, count: int, generator: torch.Generator) -> Tensor:
        noise = torch.randn(count, *self._latent_shape, generator=generator)
        highest_sigma = self.sigmas(1)[0]
        empty = torch.zeros_like(noise)
        return self._sampling.noise_scaling(highest_sigma, noise, empty, max_denoise=True)

    def add_noise(self, latent: Tensor, noise: Tensor, sigma: Tensor) -> Tensor:
        # Some versions of ComfyUI scale the noise in place.
        return self._sampling.noise_scaling(sigma, noise.clone(), latent)

    def slope(
        self, latent: Tensor, sigma: Tensor, conditioning: Conditioning, edit: Edit | None = None
    ) -> Tensor:
        self._load(len(latent))
        latent = latent.to(self._patcher.load_device)
        sigma = sigma.to(self._patcher.load_device)
        with torch.no_grad():
            inputs = self._model_inputs(latent, conditioning)
        network = self._model.diffusion_model
        text_tokens = inputs["c_crossattn"].shape[1]
        hooks = editing(hook_points_of(network, text_tokens), edit) if edit else nullcontext()
        with differentiable(network), hooks:
            denoised = self._model.apply_model(latent, sigma, transformer_options={}, **inputs)
        return ((latent - denoised) / sigma.view(-1, 1, 1, 1)).cpu()

    def _load(self, batch: int) -> None:
        import comfy.model_management

        if batch <= self._loaded_for_batch:
            return
        with torch.inference_mode():  # ComfyUI patches weights in that mode
            memory = _TRAINING_MEMORY * self._model.memory_required([batch, *self._latent_shape])
            comfy.model_management.load_models_gpu([self._patcher], memory)
        self._loaded_for_batch = batch

    def _model_inputs(self, latent: Tensor, conditioning: Conditioning) -> dict[str, Any]:
        (entry,) = as_sampler_entries(self._model, conditioning, latent)
        return {
            name: cond.process_cond(batch_size=len(latent), area=None).cond.to(latent.device)
            for name, cond in entry["model_conds"].items()
        }


def host_models(clip: Any, patcher: Any = None) -> Models:
    """Returns a node's CLIP, and its MODEL if it has one, in the form that methods take."""
    encoder = HostEncoder(clip)
    if patcher is None:
        return Models(encoder, progress=host_progress(), owners=(clip,))

    @contextmanager
    def open_for_training(width: int) -> Iterator[HostDenoiser]:
        denoiser = HostDenoiser(patcher, width)
        with training(patcher):
            yield denoiser

    return Models(encoder, open_for_training, host_progress(), owners=(clip, patcher))
