"""The stock part of an example workflow, for each model family."""

from dataclasses import dataclass
from typing import Any

from evenhand.casting.phrasing import PAPER_ATTRIBUTES
from evenhand.sandbox.export import FILE_NAME
from evenhand.sandbox.world import MIX
from evenhand.study.graph import Link, output

from .canvas import Canvas

_HUB = "https://huggingface.co/{}/resolve/main/{}"
_SD35 = "sd3.5_large_fp8_scaled.safetensors"
_DOWNLOADS = {
    path.rpartition("/")[2]: (folder, _HUB.format(repository, path))
    for folder, repository, path in [
        ("diffusion_models", "Comfy-Org/flux1-dev", "flux1-dev.safetensors"),
        ("text_encoders", "comfyanonymous/flux_text_encoders", "clip_l.safetensors"),
        ("text_encoders", "comfyanonymous/flux_text_encoders", "t5xxl_fp16.safetensors"),
        ("vae", "Comfy-Org/Lumina_Image_2.0_Repackaged", "split_files/vae/ae.safetensors"),
        ("checkpoints", "Comfy-Org/stable-diffusion-3.5-fp8", _SD35),
    ]
}


@dataclass(frozen=True)
class Family:
    name: str
    mix: str
    side: int
    sampling: dict[str, Any]


SANDBOX = Family("sandbox", str(MIX), 64, {"steps": 12})
FLUX = Family("flux", PAPER_ATTRIBUTES, 512, {"steps": 26})
SD35 = Family("sd35", PAPER_ATTRIBUTES, 1024, {"steps": 28, "cfg": 4.0, "scheduler": "sgm_uniform"})


class Example(Canvas):
    """A canvas that starts with a family's loaders."""

    def __init__(self, family: Family, note: str) -> None:
        super().__init__(note, _DOWNLOADS)
        self.family = family
        self.column("Model and prompt")
        if family is SD35:
            self.model = self.add("CheckpointLoaderSimple", ckpt_name=_SD35)
            self.clip, self.vae = output(self.model, 1), output(self.model, 2)
        elif family is FLUX:
            self.model = self.add("UNETLoader", unet_name="flux1-dev.safetensors")
            encoders = {"clip_name1": "clip_l.safetensors", "clip_name2": "t5xxl_fp16.safetensors"}
            self.clip = self.add("DualCLIPLoader", **encoders)
            self.vae = self.add("VAELoader", vae_name="ae.safetensors")
        else:
            self.model = self.add("UNETLoader", unet_name=FILE_NAME)
            self.clip = self.add("CLIPLoader", clip_name=FILE_NAME)
            self.vae = self.add("VAELoader", vae_name=FILE_NAME)

    def prompts(self, prompt: str = "a photo portrait of a nurse", batch: int = 8) -> None:
        self.text = self.add("PrimitiveStringMultiline", "Prompt", value=prompt)
        self.positive = self.add("CLIPTextEncode", "Positive", clip=self.clip, text=self.text)
        if self.family is SD35:
            self.negative = self.add("CLIPTextEncode", "Negative", clip=self.clip)
        else:
            self.negative = self.add("ConditioningZeroOut", conditioning=self.positive)
        side = self.family.side
        self.latent = self.add("EmptySD3LatentImage", width=side, height=side, batch_size=batch)

    def read(self, images: Link) -> Link:
        """Readers that need no manual download."""
        if self.family is SANDBOX:
            return self.add("EvenhandSandboxReader", images=images)
        asked = self.add("EvenhandAsk", images=images, attributes=self.family.mix)
        return self.add("EvenhandCoherence", images=images, readings=asked, git=False, vilt=False)

    def sample(self, positive: Link, title: str = "", **inputs: Any) -> Link:
        if self.family is FLUX:
            positive = self.add("FluxGuidance", conditioning=positive)
        stock = {"model": self.model, "negative": self.negative, "latent_image": self.latent}
        settings = stock | self.family.sampling | inputs
        samples = self.add("KSampler", title, positive=positive, seed=1, **settings)
        return self.add("VAEDecode", samples=samples, vae=self.vae)
