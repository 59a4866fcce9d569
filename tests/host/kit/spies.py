"""Shows the tests what a sampler is given, and stands in for the models of other packs."""

from unittest import mock

import comfy.model_patcher
import comfy.ops
import comfy.utils
import latent_preview
import torch

from .small_models import denoiser, randomised
from .thin_families import PixelVae


class ExactVae(PixelVae):
    """Decodes what it encoded, but for the detail."""

    def decode(self, samples):
        large = samples[:, :3].repeat_interleave(self.ratio, -1).repeat_interleave(self.ratio, -2)
        return large.movedim(1, -1)


def recording(model, path):
    """A copy that saves what its last sampling was given. Guides are [..., height, width]."""

    def record(proceed, noise, source, sampler, sigmas, *more, **named):
        guider = proceed.class_obj
        guides = {}
        for side in ("positive", "negative"):
            entry = guider.conds[side][0]
            for name in ("concat_latent_image", "concat_mask"):
                guides[f"{side} {name}"] = entry.get(name)
            for number, latent in enumerate(entry.get("reference_latents", ())):
                guides[f"{side} reference {number}"] = latent
            guides[f"{side} hint"] = getattr(entry.get("control"), "cond_hint_original", None)
        for site, patches in guider.model_options["transformer_options"].get("patches", {}).items():
            guides[site] = getattr(patches[0], "patch", patches[0]).image.movedim(-1, 1)
        guides = {name: guide for name, guide in guides.items() if guide is not None}
        torch.save({"source": source, "sigmas": sigmas, "cfg": guider.cfg, "guides": guides}, path)
        return proceed(noise, source, sampler, sigmas, *more, **named)

    clone = model.clone()
    clone.add_wrapper_with_key("outer_sample", "recording", record)
    return clone


def qwen_control_patch():
    """For the stock Qwen Image DiffSynth ControlNet node."""
    from comfy_extras.nodes_model_patch import QwenImageBlockWiseControlNet

    network = QwenImageBlockWiseControlNet(1, dim=128, operations=comfy.ops.manual_cast)
    network.load_state_dict(randomised(network))
    return comfy.model_patcher.ModelPatcher(network, torch.device("cpu"), torch.device("cpu"))


class EncodedPatch:
    """Keeps its picture only as a latent, as SUPIR's does."""

    hint_latent = torch.zeros(1, 4, 8, 8)


class NunchakuWrapper(torch.nn.Module):
    """As in ComfyUI-nunchaku, it has `config` in place of FLUX's attributes, and ignores a mask."""

    def __init__(self, network):
        super().__init__()
        self.model, self.dtype, self.config = network, network.dtype, {"patch_size": 2}

    def forward(self, x, timestep, context, y, guidance, control=None, **ignored):
        return self.model(x, timestep, context, y, guidance, control=control)


def as_nunchaku(flux):
    model = denoiser("flux")
    model.diffusion_model.load_state_dict(flux.model.diffusion_model.state_dict())
    model.diffusion_model = NunchakuWrapper(model.diffusion_model)
    return comfy.model_patcher.ModelPatcher(model, torch.device("cpu"), torch.device("cpu"))


class PreviewLog:
    """Turns previews on until `stop`, which returns the size of each that went to the editor."""

    def start(self):
        self.sizes, send = [], comfy.utils.PROGRESS_BAR_HOOK

        def logged(value, total, preview, **more):
            self.sizes += [list(preview[1].size)] if preview else []
            send(value, total, preview, **more)

        quick = latent_preview.LatentPreviewMethod.Latent2RGB
        self.patches = [
            mock.patch.object(comfy.utils, "PROGRESS_BAR_HOOK", logged),
            mock.patch.object(latent_preview.args, "preview_method", quick),
        ]
        for patch in self.patches:
            patch.start()

    def stop(self):
        for patch in self.patches:
            patch.stop()
        return self.sizes


PREVIEWS = PreviewLog()
