"""Presents ComfyUI's MODEL, VAE and KSampler settings as a `Sampler` and as an `Inpainter`."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor

from ...common.errors import EvenhandError
from ...recasting.editing import Edit, PromptName, count_passes, gain_of, held_steps, hold_to_source
from ...recasting.inpainter import GUESS_NOISE
from ...recasting.schedule import noise_share
from ...sets.sampler import Latent, Watch
from ...vectors.conditioning import Conditioning, marked
from ...vectors.rows import for_one_image, image_row
from .between_steps import BetweenSteps
from .controlnets import with_changed_hints
from .guides import GuideCutter
from .marks import put_into_effect
from .models import (
    AUTO_CFG,
    masked_attention_patch,
    side_of,
    sigmas_from,
    usual_cfg,
    without_step_caches,
)
from .progress import RunDisplay

_CARRIED_OPTIONS = ("guidance", "reference_", "concat_", "control", "hooks")  # starts of names
_SMALLEST_MULTIPLE = 16  # a DiT's patch of 2 latent cells, each of 8 pixels


def sampler_names() -> list[str]:
    """Returns KSampler's samplers. Outside ComfyUI, as for the help pages, only one is known."""
    samplers = sys.modules.get("comfy.samplers")
    return list(samplers.KSampler.SAMPLERS) if samplers else ["euler"]


def scheduler_names() -> list[str]:
    """Returns KSampler's schedulers. Outside ComfyUI, only one is known."""
    samplers = sys.modules.get("comfy.samplers")
    return list(samplers.KSampler.SCHEDULERS) if samplers else ["simple"]


def carried_from(conditioning: Conditioning | None) -> dict[str, Any]:
    """Returns the options that other nodes added to a conditioning, such as its ControlNet."""
    options = conditioning[0][1] if conditioning else {}
    return {key: value for key, value in options.items() if key.startswith(_CARRIED_OPTIONS)}


@dataclass(frozen=True)
class HostSampler:
    """Samples as KSampler does. The fields are named after its inputs."""

    model: Any
    vae: Any
    negative: Conditioning
    steps: int
    cfg: float
    sampler_name: str
    scheduler: str
    denoise: float
    display: RunDisplay
    carried: dict[str, Any] = field(default_factory=dict)
    """Options that every prompt of an edit gets. See `carried_from`."""

    @property
    def cfg_in_use(self) -> float:
        return usual_cfg(self.model) if self.cfg == AUTO_CFG else self.cfg

    @property
    def multiple(self) -> int:
        return math.lcm(_SMALLEST_MULTIPLE, self.vae.spacial_compression_encode())

    @property
    def side(self) -> int:
        return side_of(self.model)

    def encode(self, pixels: Tensor) -> Tensor:
        samples = self.vae.encode(pixels)
        channels = self.model.get_model_object("latent_format").latent_channels
        if samples.shape[1] != channels:
            raise EvenhandError(
                f"Load the model's own VAE: `model` takes latents of {channels} "
                f"channels, and `vae` makes {samples.shape[1]}."
            )
        return self._samples_for_model({"samples": samples.float()})

    def decode(self, samples: Tensor) -> Tensor:
        pixels = self.vae.decode(samples)
        return pixels.flatten(0, -4).cpu()  # a video VAE gives an axis of frames too

    def token_grid(self, samples: Tensor) -> tuple[int, int] | None:
        """A mask would neither bind a ControlNet nor cover a reference picture."""
        patch = masked_attention_patch(self.model)
        if patch is None or set(self.carried) - {"guidance"}:
            return None
        return math.ceil(samples.shape[2] / patch), math.ceil(samples.shape[3] / patch)

    def sample(
        self,
        positive: Conditioning,
        latent: Latent,
        seed: int,
        watch: Watch,
        only: int | None = None,
    ) -> Tensor:
        import comfy.sample

        samples = self._samples_for_model(latent)
        mask = latent.get("noise_mask")
        negative = self.negative
        if only is not None and len(samples) > 1:
            samples = samples[only, None]
            if mask is not None and mask.ndim != 2:  # a mask of two axes serves every image
                mask = image_row(mask, only)
            positive, negative = with_changed_hints(
                [for_one_image(positive, only), for_one_image(negative, only)],
                lambda hint: image_row(hint, only),
            )
        noise_indices = latent.get("batch_index") if only is None else None
        return comfy.sample.sample(
            self.model,
            comfy.sample.prepare_noise(samples, seed, noise_indices),
            self.steps,
            self.cfg_in_use,
            self.sampler_name,
            self.scheduler,
            positive,
            negative,
            samples,
            denoise=self.denoise,
            noise_mask=mask,
            callback=self._step_callback(watch, samples),
            disable_pbar=True,
            seed=seed,
        )

    def count_passes(self, edit: Edit) -> int:
        GuideCutter(edit, self.vae).check(self._prompts(edit.roles, edit.neutral), self.model)
        return count_passes(edit, self.steps, 0 if self.cfg_in_use == 1 else len(self.negative))

    def edit(self, edit: Edit, seed: int, watch: Watch) -> Tensor:
        import comfy.sample
        import comfy.samplers

        cutter = GuideCutter(edit, self.vae)
        roles, patcher = put_into_effect(edit.roles, without_step_caches(self.model))
        prompts = self._prompts(roles, edit.neutral)
        cutter.check(prompts, patcher)
        positive, neutral, negative = cutter.cut_conditionings(prompts)
        patcher = cutter.cut_model(patcher)
        guider = comfy.samplers.CFGGuider(patcher)
        guider.inner_set_conds({"positive": positive, "neutral": neutral, "negative": negative})
        guider.set_cfg(self.cfg_in_use)
        return guider.sample(
            comfy.sample.prepare_noise(edit.samples, seed),
            edit.samples,
            _editing_sampler(self.sampler_name, gain_of(edit.push, self.cfg_in_use)),
            sigmas_from(patcher, self.scheduler, noise_share(self.denoise), self.steps),
            denoise_mask=edit.mask,
            callback=self._step_callback(watch, edit.samples),
            disable_pbar=True,
            seed=seed,
        )

    def guess(self, positive: Conditioning, samples: Tensor, seed: int) -> Tensor:
        import comfy.sample
        import comfy.samplers

        guess = comfy.samplers.sample(
            self.model,
            comfy.sample.prepare_noise(samples, seed),
            marked(positive, self.carried),
            self.negative,
            cfg=1.0,
            device=None,
            sampler=comfy.samplers.sampler_object("euler"),
            sigmas=sigmas_from(self.model, "simple", GUESS_NOISE, steps=1),
            latent_image=samples,
            disable_pbar=True,
            seed=seed,
        )
        return guess.to(samples)

    def _prompts(self, roles: Conditioning, neutral: Conditioning) -> list[Conditioning]:
        return [marked(roles, self.carried), marked(neutral, self.carried), self.negative]

    def _samples_for_model(self, latent: Latent) -> Tensor:
        """Returns the latent's samples. An empty latent is given the model's channels and scale."""
        import comfy.sample

        if latent["samples"].is_nested:
            raise EvenhandError("Use KSampler for video. This node takes still pictures.")
        ratios = {key: value for key, value in latent.items() if key.startswith("downscale_ratio")}
        return comfy.sample.fix_empty_latent_channels(self.model, latent["samples"], **ratios)

    def _step_callback(self, watch: Watch, samples: Tensor) -> Callable[..., None]:
        between_steps = BetweenSteps(self.model, samples)

        def after_step(step: int, finished: Tensor, state: Tensor, steps: int) -> None:
            def estimate() -> Tensor:
                return self.decode(self.model.model.process_latent_out(finished.float()))

            self.display.preview(self.model, finished)
            with between_steps.pause():
                watch(step + 1, steps, estimate)

        return after_step


def _editing_sampler(sampler_name: str, gain: float) -> Any:
    """Returns a sampler object that runs `hold_to_source`, and then hands over to the named sampler."""
    import comfy.samplers

    named_sampler = comfy.samplers.sampler_object(sampler_name)

    def sample(
        masked_model: Any,
        start: Tensor,
        sigmas: Tensor,
        extra_args: dict[str, Any],
        callback: Any,
        **more: Any,
    ) -> Tensor:
        guider = masked_model.inner_model
        model = guider.inner_model
        source = masked_model.latent_image
        held = held_steps(len(sigmas) - 1)

        def noised(sigma: Tensor) -> Tensor:
            return model.model_sampling.noise_scaling(sigma, masked_model.noise, source)

        def estimate(prompt: PromptName, state: Tensor, sigma: Tensor) -> Tensor:
            conds = [guider.conds["positive" if prompt == "roles" else "neutral"]]
            options = extra_args["model_options"]
            return comfy.samplers.calc_cond_batch(model, conds, state, sigma[None], options)[0]

        def after_held_step(step: int, finished: Tensor, state: Tensor) -> None:
            callback({"i": step, "denoised": finished, "x": state})

        def after_later_step(report: dict[str, Any]) -> None:
            callback({**report, "i": held + report["i"]})

        mask = extra_args["denoise_mask"]
        state = hold_to_source(source, mask, sigmas, gain, noised, estimate, after_held_step)
        if held == len(sigmas) - 1:
            return state
        return named_sampler.sampler_function(
            masked_model,
            state,
            sigmas[held:],
            extra_args=extra_args,
            callback=after_later_step,
            **more,
            **named_sampler.extra_options,
        )

    return comfy.samplers.KSAMPLER(sample)
